package gbm

// A tally has one feature's sums by bin. Its padding stops the features of a
// histogram from competing for the same few cache sets.
type tally [MaxBins + 1 + 8]int64

// A histogram has a tally for each feature, in which an entry packs the summed
// residuals above the row count, so one addition updates both. With weights,
// a second tally for each feature follows and holds the summed weights.
type histogram []tally

// accumulate adds each row's addend to its bin of every feature. Training spends most of its time here.
func accumulate(h histogram, rows []uint16, byRow []uint8, addends []int64) {
	width := len(h)
	j := 0
	for ; j+8 <= width; j += 8 {
		t := (*[8]tally)(h[j:])
		for _, row := range rows {
			bins, addend := (*[8]uint8)(byRow[int(row)*width+j:]), addends[row]
			t[0][bins[0]] += addend
			t[1][bins[1]] += addend
			t[2][bins[2]] += addend
			t[3][bins[3]] += addend
			t[4][bins[4]] += addend
			t[5][bins[5]] += addend
			t[6][bins[6]] += addend
			t[7][bins[7]] += addend
		}
	}
	for ; j+4 <= width; j += 4 {
		t := (*[4]tally)(h[j:])
		for _, row := range rows {
			bins, addend := (*[4]uint8)(byRow[int(row)*width+j:]), addends[row]
			t[0][bins[0]] += addend
			t[1][bins[1]] += addend
			t[2][bins[2]] += addend
			t[3][bins[3]] += addend
		}
	}
	for ; j < width; j++ {
		t := &h[j]
		for _, row := range rows {
			t[byRow[int(row)*width+j]] += addends[row]
		}
	}
}

// add adds sign × other, over the bins in use.
func (h histogram) add(other histogram, sign int64, used []int) {
	for j := range h {
		sums := h[j][:used[j]]
		for b, sum := range other[j][:len(sums)] {
			sums[b] += sign * sum
		}
	}
}

func (h histogram) clear(used []int) {
	for j := range h {
		clear(h[j][:used[j]])
	}
}
