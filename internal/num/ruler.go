package num

import (
	"math"
	"slices"
)

// A Ruler places many values among fixed marks. It cuts their range into equal
// buckets, so that a search has only one bucket's marks left to tell apart.
type Ruler struct {
	// marks has +Inf after the last, so that no search runs off the end.
	marks           []float64
	low, scale, top float64
	// starts counts the marks in earlier buckets, and fullest those in the fullest.
	starts  []int32
	fullest int
	gap     int32
}

// NewRuler takes ascending marks.
func NewRuler(marks []float64) *Ruler {
	const bucketsPerMark = 8
	r := &Ruler{gap: int32(len(marks) + 1)}
	inner := marks
	if len(marks) > 4 { // the ends may lie far away, and get a bucket each
		inner = marks[1 : len(marks)-1]
	}
	if n := len(inner); n > 1 {
		width := (inner[n-1] - inner[0]) / float64(bucketsPerMark*n)
		if low := inner[0] - 1.5*width; width > 1e-300 && math.Abs(low) < math.Inf(1) {
			r.low, r.scale, r.top = low, 1/width, float64(bucketsPerMark*n+2)
		}
	}
	r.starts = make([]int32, int(r.top)+1)
	for _, x := range marks {
		r.starts[bucket(x, r.low, r.scale, r.top)]++
	}
	var before int32
	for b, count := range r.starts {
		r.starts[b], r.fullest, before = before, max(r.fullest, int(count)), before+count
	}
	r.marks = slices.Concat(marks, slices.Repeat([]float64{math.Inf(1)}, r.fullest+2))
	return r
}

// bucket never falls as x rises. It clamps the number's bits, which takes no branch.
func bucket(x, low, scale, top float64) int {
	bits := min(max(int64(math.Float64bits((x-low)*scale)), 0), int64(math.Float64bits(top)))
	return int(math.Float64frombits(uint64(bits)))
}

// Place counts, for each value, the marks below it. The count for NaN is one more than all the marks.
func (r *Ruler) Place(counts []int32, values []float64) { place(r, counts[:len(values)], values) }

// Where the CPU allows, place is assembly.
var place = placePlain

func placePlain(r *Ruler, counts []int32, values []float64) {
	marks, starts, low, scale, top := r.marks, r.starts, r.low, r.scale, r.top
	for i, x := range values {
		counts[i] = starts[bucket(x, low, scale, top)]
	}
	// The searches advance together, so that none waits for its own last step.
	for span := r.fullest + 1; span > 1; span -= span / 2 {
		half := int32(span / 2)
		for i, x := range values {
			counts[i] += half & -int32(Bit(marks[counts[i]+half-1] < x))
		}
	}
	for i, x := range values {
		counts[i] = max(counts[i], r.gap&-int32(Bit(math.IsNaN(x))))
	}
}
