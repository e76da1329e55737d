package metric

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"dossier/internal/check"
	"dossier/internal/num"
	"dossier/model"
)

func TestLeavingOutABlockIsGivingItNoWeight(t *testing.T) {
	const rows = 300 // in four blocks, so that the others are empty
	r := rand.New(rand.NewPCG(1, 1))
	draw := func(f func(row int) float64) (values []float64) {
		for row := range rows {
			values = append(values, f(row))
		}
		return values
	}
	blockOf, p := make([]uint8, rows), model.Predictions{draw(func(int) float64 { return r.Float64() })}
	for row := range blockOf {
		blockOf[row] = uint8(row % 4)
	}
	weights := draw(func(row int) float64 { return float64(row % 3) })
	for name, target := range map[string]model.Target{
		"binary":                {Task: model.Binary, Classes: []string{"a", "b"}, Threshold: 0.5, Values: draw(func(int) float64 { return float64(r.IntN(2)) }), Weights: weights},
		"far from zero":         {Task: model.Regression, Values: draw(func(int) float64 { return 10 + r.Float64() })},
		"with zeros":            {Task: model.Regression, Values: draw(func(row int) float64 { return float64(row * (row - 1)) }), Weights: weights},
		"constant but in block": {Task: model.Regression, Values: draw(func(row int) float64 { return 0.1 + float64(num.Bit(row == 1)) })},
	} {
		s := NewScorer(target, p, For(target)...)
		for block, got := range s.Without(blockOf) {
			want := s.Scores(draw(func(row int) float64 { return num.Weight(target.Weights, row) * float64(num.Bit(row%4 != block)) }))
			check.Near(t, name, got, want, 1e-9)
		}
	}
}

func TestLeavingOutABlockKeepsTiesAndLosesClasses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows, classes := rapid.IntRange(1, 60).Draw(t, "rows"), rapid.IntRange(2, 4).Draw(t, "classes")
		among := func(label string, values ...float64) []float64 {
			return rapid.SliceOfN(rapid.SampledFrom(values), rows, rows).Draw(t, label)
		}
		target := model.Target{
			Task: model.Multiclass, Classes: make([]string, classes), Threshold: 0.5,
			Values: among("truth", []float64{0, 1, 2, 3}[:classes]...), Weights: among("weights", 0, 0.1, 1, 1, 1e4),
		}
		if classes == 2 {
			target.Task = model.Binary
		}
		var p model.Predictions
		for range target.Outputs() {
			p = append(p, among("scores", 0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1))
		}
		blockOf := rapid.SliceOfN(rapid.Uint8Range(0, 3), rows, rows).Draw(t, "blocks")
		s := NewScorer(target, p, For(target)...)
		for block, got := range s.Without(blockOf)[:5] {
			weights := slices.Clone(target.Weights)
			for row := range weights {
				weights[row] *= float64(num.Bit(int(blockOf[row]) != block))
			}
			check.Near(t, "scores", got, s.Scores(weights), 1e-9)
		}
	})
}
