package model

import (
	"context"
	"slices"

	"dossier/internal/num"
	"dossier/table"
)

// A Sweeper computes partial dependence faster than [Dependence]'s plain loop.
type Sweeper interface {
	// Sweep returns, for each grid, what [Dependence] defines. It calls tick
	// once per grid, spread over its work.
	Sweep(ctx context.Context, features *table.Table, weights []float64, grids []*table.Column, tick func()) ([]Predictions, error)
}

// Dependence returns partial dependence (Friedman, 2001). Each grid is named
// after a feature. For each of its values, the result has the weighted mean
// prediction with the feature set to that value in every row.
func Dependence(ctx context.Context, m Model, features *table.Table, weights []float64, grids []*table.Column, tick func()) ([]Predictions, error) {
	if fast, ok := m.(Sweeper); ok {
		return fast.Sweep(ctx, features, weights, grids, tick)
	}
	curves := make([]Predictions, len(grids))
	for g, grid := range grids {
		for point, value := range grid.Numbers {
			p, err := m.Predict(ctx, features.With(grid.Like(slices.Repeat([]float64{value}, features.Len()))))
			if err != nil {
				return nil, err
			}
			if point == 0 {
				curves[g] = num.Matrix[float64](len(p), grid.Len())
			}
			for output, values := range p {
				curves[g][output][point] = num.Mean(values, weights)
			}
		}
		tick()
	}
	return curves, nil
}
