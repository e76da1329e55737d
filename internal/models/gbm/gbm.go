// Package gbm trains gradient-boosted trees (Friedman, 2001 and 2002) on histograms.
//
// Each round fits a tree by least squares to the residuals of a random
// subsample, growing best first, and gives each leaf one Newton step. The
// residuals are summed as fixed-point integers, so a histogram is exact and
// the same in any order, at any thread count and on any CPU.
package gbm

import (
	"context"

	"dossier/internal/models/link"
	"dossier/internal/models/trees"
	"dossier/internal/num"
	"dossier/model"
)

// Settings are the parameters of a fit, other than its number of trees.
type Settings struct {
	Splits       int
	LearningRate float64
	Subsample    float64
	MinLeaf      int
}

// A Trainer fits models with its settings to rows of its data.
type Trainer struct {
	Data *Data
	Settings
	// Transform turns a regression's predictions back into the target's units.
	Transform link.Link
}

// Params returns the settings under the spec's names.
func (t Trainer) Params(rounds int) []model.Param {
	return []model.Param{
		{Name: "trees", Value: float64(rounds)},
		{Name: "splits", Value: float64(t.Splits)},
		{Name: "learning_rate", Value: t.LearningRate},
		{Name: "subsample", Value: t.Subsample},
		{Name: "min_leaf", Value: float64(t.MinLeaf)},
	}
}

// Train boosts on the given rows, whose weights must be positive.
func (t Trainer) Train(ctx context.Context, rows []int, rounds int, seed uint64, tick func()) (model.Staged, error) {
	target := t.Data.target.Take(rows)
	e := &trees.Ensemble{Base: baseScores(target), Link: link.For(target.Task).Then(t.Transform)}
	for _, f := range t.Data.features {
		e.Features = append(e.Features, f.Feature)
	}
	g := newGrower(t, rows, target, e.Base, num.Seed(seed))
	for range rounds {
		g.startRound()
		for output := range e.Base {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			e.Trees = append(e.Trees, g.grow(output))
		}
		tick()
	}
	e.Align()
	return e, nil
}
