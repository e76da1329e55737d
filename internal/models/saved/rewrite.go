package saved

import (
	"math"
	"slices"
	"sync"

	"dossier/internal/models/linear"
	"dossier/internal/models/link"
	"dossier/internal/models/trees"
	"dossier/internal/num"
)

// mixTrees gives each tree to the one output, if any, that has a share of its own.
func (w *Wiring) mixTrees(mix [][]float64, finish link.Link) *trees.Ensemble {
	e := &trees.Ensemble{Base: mixed(mix, w.Trees.Base), Link: finish}
	for _, tree := range w.Trees.Trees {
		if output := slices.IndexFunc(mix, func(from []float64) bool { return from[tree.Output] != 0 }); output >= 0 {
			if share := mix[output][tree.Output]; share != 1 {
				tree.Scale(share)
			}
			e.Trees = append(e.Trees, trees.Tree{Output: output, Nodes: tree.Nodes})
		}
	}
	e.Align()
	return e
}

// rewrite turns each test of a slot into the same test of its feature.
func (w *Wiring) rewrite(e *trees.Ensemble, schema []trees.Feature, terms []linear.Term) {
	e.Features = schema
	for i, slot := range w.Slots {
		if f := &schema[terms[i].Feature]; slot.ZeroIsMissing && !f.Categorical {
			f.ZeroIsMissing = true
		}
	}
	var found cuts
	e.Each(func(_ int, tree trees.Tree) {
		for i := range tree.Nodes {
			if n := &tree.Nodes[i]; !n.IsLeaf() {
				rewriteSplit(n, &w.Slots[n.Feature], &terms[n.Feature], &schema[terms[n.Feature].Feature], &found)
			}
		}
	})
}

func rewriteSplit(n *trees.Node, slot *Slot, term *linear.Term, f *trees.Feature, found *cuts) {
	if slot.Single && slot.Apply == nil && !f.Categorical && n.LeftLevels == nil && math.Abs(n.Threshold) < farthest {
		n.Feature, n.Threshold = int32(term.Feature), lastSingle(n.Threshold)
		return
	}
	old := *n
	left := func(x float64) bool { return old.GoesLeft(term.Apply(x)) }
	n.Feature, n.MissingLeft, n.LeftLevels = int32(term.Feature), left(math.NaN()), nil
	if f.Categorical {
		n.LeftLevels = make([]uint8, len(f.Levels))
		for code := range f.Levels {
			n.LeftLevels[code] = uint8(num.Bit(left(float64(code))))
		}
		return
	}
	lowLeft := left(-farthest)
	if !lowLeft {
		n.Left, n.Right, n.MissingLeft = old.Right, old.Left, !n.MissingLeft
	}
	n.Threshold = found.of(&old, func(x float64) bool { return left(x) == lowLeft })
}

// farthest is about the largest float32.
const farthest = 3.4e38

// lastSingle returns the largest number whose float32 is at most a threshold.
func lastSingle(threshold float64) float64 {
	below, above := float32(threshold), float32(threshold)
	if float64(above) > threshold {
		below = math.Nextafter32(above, -math.MaxFloat32)
	} else {
		above = math.Nextafter32(below, math.MaxFloat32)
	}
	halfway := (float64(below) + float64(above)) / 2
	// A tie goes to the even one. Without a branch, step down from it if that is the one above.
	down := int64(math.Float32bits(below) & 1)
	bits := int64(math.Float64bits(halfway))
	return math.Float64frombits(uint64(bits - down*(bits>>63|1)))
}

// cuts keeps the thresholds that took a search, as ensembles reuse a few many times.
type cuts struct{ known sync.Map }

// of is [lastWhere] for the test of a split. Most slots are their input or
// its float32, so it first tries the split's threshold and where float32s round past that.
func (c *cuts) of(n *trees.Node, passes func(float64) bool) float64 {
	for _, x := range [...]float64{lastSingle(n.Threshold), n.Threshold} {
		if math.Abs(x) < farthest && passes(x) && !passes(math.Nextafter(x, farthest)) {
			return x
		}
	}
	key := struct {
		slot        int32
		missingLeft bool
		threshold   float64
	}{n.Feature, n.MissingLeft, n.Threshold}
	if last, known := c.known.Load(key); known {
		return last.(float64)
	}
	last := lastWhere(passes)
	c.known.Store(key, last)
	return last
}

// lastWhere returns the largest float64 that passes a test which low numbers pass and high ones fail.
func lastWhere(passes func(float64) bool) float64 {
	if passes(farthest) {
		return math.Inf(1)
	}
	// Floats sort as these integers do.
	number := func(key int64) float64 {
		return math.Copysign(math.Float64frombits(uint64(max(key, -key))), float64(key))
	}
	high := int64(math.Float64bits(farthest))
	low := -high
	for low+1 < high {
		if middle := low + int64((uint64(high)-uint64(low))/2); passes(number(middle)) {
			low = middle
		} else {
			high = middle
		}
	}
	return number(low)
}
