package num

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"sync"
)

// Sorted returns the values in ascending order, without NaN.
func Sorted(values []float64) []float64 {
	s := valueSorters.Get().(*sorter[struct{}])
	defer valueSorters.Put(s)
	entries := s.run(values, nil)
	sorted := Vector[float64](len(entries))
	for i, e := range entries {
		sorted[i] = math.Float64frombits(e.key ^ (uint64(int64(^e.key)>>63) | 1<<63))
	}
	return sorted
}

// Order returns the positions of the values from least to greatest, without
// those of NaN. Ties keep their order.
func Order(values []float64) []int { return OrderOf[int](values) }

// OrderOf is [Order], with a choice of size.
func OrderOf[T int | int32](values []float64) []T {
	s := rowSorters.Get().(*sorter[int32])
	defer rowSorters.Put(s)
	entries := s.run(values, func(row int) int32 { return int32(row) })
	order := Vector[T](len(entries))
	for i, e := range entries {
		order[i] = T(e.tag)
	}
	return order
}

// SortRows sorts rows by each key in turn, with NaN first. Ties keep their order.
func SortRows(rows []int, keys ...[]float64) {
	if len(keys) == 0 || len(rows) < 2 {
		return
	}
	key := keys[0]
	compare := func(a, b int) int { return cmp.Compare(key[a], key[b]) }
	if len(rows) <= fewEntries {
		slices.SortStableFunc(rows, compare)
	} else {
		before, values, gaps := slices.Clone(rows), Vector[float64](len(rows)), 0
		for i, row := range before {
			if values[i] = key[row]; math.IsNaN(values[i]) {
				rows[gaps], gaps = row, gaps+1
			}
		}
		for i, at := range Order(values) {
			rows[gaps+i] = before[at]
		}
	}
	for len(rows) > 0 && len(keys) > 1 {
		tied := 1
		for tied < len(rows) && compare(rows[0], rows[tied]) == 0 {
			tied++
		}
		SortRows(rows[:tied], keys[1:]...)
		rows = rows[tied:]
	}
}

// SortKey returns a value's bits, flipped so that keys sort as values do.
func SortKey(x float64) uint64 {
	bits := math.Float64bits(x + 0) // −0 + 0 is 0
	return bits ^ (uint64(int64(bits)>>63) | 1<<63)
}

type entry[Tag any] struct {
	tag Tag
	key uint64
}

// A sorter deals entries into buckets by the first bits in which their keys differ, and then each bucket's again.
// That is several times faster than comparing, and sorting is most of the cost of quantiles, binning and AUC.
type sorter[Tag any] struct {
	entries, spare []entry[Tag]
	// ends is a stack, with those of the buckets at each level under way.
	ends []int32
}

// Sorters are kept, since fresh memory costs as much as the sorting.
var (
	valueSorters = sync.Pool{New: func() any { return new(sorter[struct{}]) }}
	rowSorters   = sync.Pool{New: func() any { return new(sorter[int32]) }}
)

// run returns the entries that are not NaN, in order. TagOf may be nil.
func (s *sorter[Tag]) run(values []float64, tagOf func(row int) Tag) []entry[Tag] {
	if len(s.entries) < len(values) {
		both := Matrix[entry[Tag]](2, len(values))
		s.entries, s.spare = both[0], both[1]
	}
	entries, present := s.entries, 0
	for row, x := range values {
		if entries[present].key = SortKey(x); tagOf != nil {
			entries[present].tag = tagOf(row)
		}
		present += Bit(!math.IsNaN(x))
	}
	if entries = entries[:present]; present > fewEntries {
		s.deal(entries)
	}
	for i, e := range entries { // each is now among its few neighbours
		for ; i > 0 && entries[i-1].key > e.key; i-- {
			entries[i] = entries[i-1]
		}
		entries[i] = e
	}
	return entries
}

const fewEntries, mostBucketBits = 24, 15

func (s *sorter[Tag]) deal(entries []entry[Tag]) {
	low, high := uint64(math.MaxUint64), uint64(0)
	for _, e := range entries {
		low, high = min(low, e.key), max(high, e.key)
	}
	if low == high {
		return
	}
	shift := uint(max(0, bits.Len64(high-low)-min(mostBucketBits, bits.Len(uint(len(entries)))+1))) % 64
	below, buckets := len(s.ends), int((high-low)>>shift)+1
	s.ends = slices.Grow(s.ends, buckets)[:below+buckets]
	next := s.ends[below:]
	clear(next)
	for _, e := range entries {
		next[(e.key-low)>>shift]++
	}
	var start, fullest int32
	for bucket, count := range next {
		next[bucket], start, fullest = start, start+count, max(fullest, count)
	}
	spare := s.spare
	for _, e := range entries {
		at := &next[(e.key-low)>>shift]
		spare[*at] = e
		*at++
	}
	if copy(entries, spare); fullest > fewEntries {
		start = 0
		for _, end := range next {
			if end-start > fewEntries {
				s.deal(entries[start:end])
			}
			start = end
		}
	}
	s.ends = s.ends[:below]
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
