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
	curves, n := make([]Predictions, len(grids)), features.Len()
	for g, grid := range grids {
		// Several points go in one table, since each call may be a request to a server.
		for points := range slices.Chunk(grid.Numbers, max(1, stackedValues/(n*len(features.Columns)))) {
			var values []float64
			for _, value := range points {
				values = append(values, slices.Repeat([]float64{value}, n)...)
			}
			p, err := m.Predict(ctx, features.Take(slices.Repeat(num.Sequence(n), len(points))).With(grid.Like(values)))
			if err != nil {
				return nil, err
			}
			means := make(Predictions, len(p))
			for output := range p {
				for one := range slices.Chunk(p[output], n) {
					means[output] = append(means[output], num.Mean(one, weights))
				}
			}
			curves[g] = curves[g].Append(means)
		}
		tick()
	}
	return curves, nil
}

// stackedValues bounds the table that is made for one call to Predict.
const stackedValues = 1 << 20
