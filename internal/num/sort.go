package num

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"sync"
)

// Sorted returns the values in ascending order, without NaN.
func Sorted(values []float64) (sorted []float64) {
	withSorted(values, func(entries []entry) {
		sorted = make([]float64, len(entries))
		for i, e := range entries {
			sorted[i] = values[e.row()]
		}
	})
	return sorted
}

// Order returns the positions of the values from least to greatest, without
// those of NaN. Ties keep their order.
func Order(values []float64) (order []int) {
	withSorted(values, func(entries []entry) {
		order = make([]int, len(entries))
		for i, e := range entries {
			order[i] = e.row()
		}
	})
	return order
}

// Descending is [Order] reversed, in half the memory.
func Descending(values []float64) (order []int32) {
	withSorted(values, func(entries []entry) {
		order = make([]int32, len(entries))
		for i, e := range entries {
			order[len(order)-1-i] = int32(e.row())
		}
	})
	return order
}

// An entry has a value's position in its low half, and some of its key in the high one.
type entry uint64

func (e entry) row() int { return int(uint32(e)) }

// SortKey returns a value's bits, flipped so that keys sort as values do.
func SortKey(x float64) uint64 {
	bits := math.Float64bits(x + 0) // −0 + 0 is 0
	return bits ^ (uint64(int64(bits)>>63) | 1<<63)
}

// spareEntries saves a sort from asking the system for fresh memory, which costs as much as the sorting.
var spareEntries = sync.Pool{New: func() any { return new([]entry) }}

func withSorted(values []float64, use func([]entry)) {
	memory := spareEntries.Get().(*[]entry)
	defer spareEntries.Put(memory)
	if len(*memory) < 2*len(values) {
		*memory = Matrix[entry](1, 2*len(values))[0]
	}
	entries, present := *memory, 0
	for row, x := range values {
		entries[present] = entry(row)
		present += Bit(!math.IsNaN(x))
	}
	sortEntries(entries[:present], entries[present:], values)
	use(entries[:present])
}

// sortEntries sorts by the first 32 bits in which the keys differ, and then each run that those leave tied.
func sortEntries(entries, spare []entry, values []float64) {
	low, high := uint64(math.MaxUint64), uint64(0)
	for _, e := range entries {
		k := SortKey(values[e.row()])
		low, high = min(low, k), max(high, k)
	}
	if low >= high {
		return
	} else if len(entries) < 100 {
		slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(values[a.row()], values[b.row()]) })
		return
	}
	shift := uint(max(0, bits.Len64(high-low)-32)) % 64
	for i, e := range entries {
		entries[i] = entry((SortKey(values[e.row()])-low)>>shift<<32) | entry(e.row())
	}
	radixSort(entries, spare)
	for start, end := 0, 1; end <= len(entries); end++ {
		if end == len(entries) || entries[end]>>32 != entries[start]>>32 {
			if end-start > 1 {
				sortEntries(entries[start:end], spare, values)
			}
			start = end
		}
	}
}

// radixSort goes by the entries' high halves. It is several times faster than
// comparing, and sorting is most of the cost of quantiles, binning and AUC.
func radixSort(entries, spare []entry) {
	const width, digits = 11, 1 << 11
	var counts [3][digits]uint32
	for _, e := range entries {
		counts[0][e>>32%digits]++
		counts[1][e>>(32+width)%digits]++
		counts[2][e>>(32+2*width)]++
	}
	from, to := entries, spare[:len(entries)]
	for place := range counts {
		next, shift := &counts[place], uint(32+width*place)%64
		if int(next[from[0]>>shift%digits]) == len(from) {
			continue
		}
		var start uint32
		for digit, count := range next {
			next[digit], start = start, start+count
		}
		for _, e := range from {
			digit := e >> shift % digits
			to[next[digit]] = e
			next[digit]++
		}
		from, to = to, from
	}
	copy(entries, from)
}

// Ends returns the k-th least and the k-th greatest of the values, without NaN.
// K falls to half their number, rounded up, and if that is 0 both are NaN.
func Ends(values []float64, k int) (low, high float64) {
	var least, negated []float64
	keep := func(kept []float64, x float64) []float64 {
		at, _ := slices.BinarySearch(kept, x)
		return slices.Insert(kept, at, x)[:min(k, len(kept)+1)]
	}
	present := 0
	for _, x := range values {
		if math.IsNaN(x) {
			continue
		}
		if present < k || x < least[k-1] {
			least = keep(least, x)
		}
		if present < k || -x < negated[k-1] {
			negated = keep(negated, -x)
		}
		present++
	}
	if k = min(k, (present+1)/2); k == 0 {
		return math.NaN(), math.NaN()
	}
	return least[k-1], -negated[k-1]
}
