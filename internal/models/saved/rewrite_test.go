package saved

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"dossier/internal/check"
	"dossier/internal/models/linear"
	"dossier/internal/models/trees"
)

func TestARewrittenSplitSendsEachValueToTheSameChild(t *testing.T) {
	single := func(x float64) float64 { return float64(float32(x)) }
	slots := []struct {
		Slot
		apply func(float64) float64
	}{
		{Slot{}, func(x float64) float64 { return x }},
		{Slot{Single: true}, single},
		{Slot{}, single},
		{Slot{}, func(x float64) float64 { return single((single(x) - 3.3) / 7) }},
		{Slot{}, func(x float64) float64 { return 1 - x/3 }},
	}
	child := func(n trees.Node, x float64) int32 {
		if n.GoesLeft(x) {
			return n.Left
		}
		return n.Right
	}
	var found cuts // shared, so that a threshold comes again in another slot
	rapid.Check(t, func(t *rapid.T) {
		threshold := rapid.OneOf(rapid.SampledFrom([]float64{0, 0.1, -2.5, 5e-324, -5e-324}), rapid.Float64Range(-1e9, 1e9)).Draw(t, "threshold")
		slot := rapid.IntRange(0, len(slots)-1).Draw(t, "slot")
		old := trees.Node{Feature: int32(slot), Threshold: threshold, MissingLeft: rapid.Bool().Draw(t, "gaps go left"), Left: 1, Right: 2}
		n := old
		rewriteSplit(&n, &slots[slot].Slot, &linear.Term{Apply: slots[slot].apply}, &trees.Feature{}, &found)
		for _, x := range []float64{n.Threshold, math.Nextafter(n.Threshold, math.Inf(1)), threshold, 0, -1e30, 1e30, math.NaN()} {
			check.Equal(t, "child", child(n, x), child(old, slots[slot].apply(x)))
		}
	})
}

func TestLastSingleIsWhereFloat32sRoundPastAThreshold(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		threshold := rapid.Float64Range(-farthest, farthest).Draw(t, "threshold")
		if rapid.Bool().Draw(t, "is a float32") {
			threshold = float64(float32(threshold))
		}
		last := lastSingle(threshold)
		check.Equal(t, "it passes", float64(float32(last)) <= threshold, true)
		check.Equal(t, "the next passes", float64(float32(math.Nextafter(last, math.Inf(1)))) <= threshold, false)
	})
}
