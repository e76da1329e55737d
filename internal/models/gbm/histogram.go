package gbm

// stride is the length of a tally. Its padding stops the features of a
// histogram from competing for the same few cache sets.
const stride = MaxBins + 1 + 8

// A tally has one feature's sums by bin.
type tally [stride]int64

// A histogram has a tally for each feature, in which an entry packs the summed
// residuals above the row count, so one addition updates both. With weights,
// a second set of tallies follows and holds the summed weights.
type histogram []int64

func (h histogram) tally(i int) *tally { return (*tally)(h[i*stride:]) }

// An octet has one row's bins for eight features, a byte each.
type octet uint64

// lanes rounds a number of features up to the tallies that addOctets writes.
func lanes(features int) int { return (features + 3) / 4 * 4 }

// addOctets adds each row's addend to its bin of the first eight tallies, or
// four if there are no more. Training spends half its time here.
//
//go:noinline
func addOctets(h histogram, rows []uint16, octets []octet, addends []int64) {
	addends = addends[:len(octets)]
	if len(h) < 8*stride {
		t := (*[4 * stride]int64)(h)
		for _, row := range rows {
			bins, addend := octets[row], addends[row]
			t[int(uint8(bins))] += addend
			t[int(uint8(bins>>8))+stride] += addend
			t[int(uint8(bins>>16))+2*stride] += addend
			t[int(uint8(bins>>24))+3*stride] += addend
		}
		return
	}
	t := (*[8 * stride]int64)(h)
	for _, row := range rows {
		bins, addend := octets[row], addends[row]
		t[int(uint8(bins))] += addend
		t[int(uint8(bins>>8))+stride] += addend
		t[int(uint8(bins>>16))+2*stride] += addend
		t[int(uint8(bins>>24))+3*stride] += addend
		t[int(uint8(bins>>32))+4*stride] += addend
		t[int(uint8(bins>>40))+5*stride] += addend
		t[int(uint8(bins>>48))+6*stride] += addend
		t[int(uint8(bins>>56))+7*stride] += addend
	}
}

// add adds sign × other, over the bins in use.
func (h histogram) add(other histogram, sign int64, used []int) {
	for i, count := range used {
		sums := h.tally(i)[:count]
		for b, sum := range other.tally(i)[:count] {
			sums[b] += sign * sum
		}
	}
}

func (h histogram) clear(used []int) {
	for i, count := range used {
		clear(h.tally(i)[:count])
	}
}
