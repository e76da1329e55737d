package model

import (
	"context"
	"slices"

	"dossier/internal/num"
	"dossier/table"
)

// A Sweeper computes partial dependence faster than [Joint] does.
type Sweeper interface {
	// Sweep returns, for each grid, what [Dependence] defines. It calls tick once per grid.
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
		var err error
		if curves[g], err = Joint(ctx, m, features, weights, table.New(grid)); err != nil {
			return nil, err
		}
		tick()
	}
	return curves, nil
}

// Joint returns, for each row of points, the weighted mean prediction with
// its features set to those values in every row.
func Joint(ctx context.Context, m Model, features *table.Table, weights []float64, points *table.Table) (Predictions, error) {
	var means Predictions
	err := WhatIf(ctx, m, features, points, func(_ int, p Predictions) {
		mean := make(Predictions, len(p))
		for output, values := range p {
			mean[output] = []float64{num.Mean(values, weights)}
		}
		means = means.Append(mean)
	})
	return means, err
}

// stackedValues bounds the table that is made for one call to Predict.
const stackedValues = 1 << 20

// WhatIf visits, for each row of points in turn, the predictions with its features set to those values in every row.
func WhatIf(ctx context.Context, m Model, features, points *table.Table, visit func(point int, p Predictions)) error {
	n := features.Len()
	// Several points go in one table, since each call may be a request to a server.
	for batch := range slices.Chunk(num.Sequence(points.Len()), max(1, stackedValues/(n*len(features.Columns)))) {
		stacked := table.New()
		for _, c := range features.Columns {
			set := points.Column(c.Name)
			if set == nil {
				stacked.Columns = append(stacked.Columns, c.Like(slices.Repeat(c.Numbers, len(batch))))
				continue
			}
			values := make([]float64, 0, n*len(batch))
			for _, point := range batch {
				values = append(values, slices.Repeat(set.Numbers[point:point+1], n)...)
			}
			stacked.Columns = append(stacked.Columns, set.Like(values))
		}
		p, err := m.Predict(ctx, stacked)
		if err != nil {
			return err
		}
		for i, point := range batch {
			one := make(Predictions, len(p))
			for output := range p {
				one[output] = p[output][i*n:][:n]
			}
			visit(point, one)
		}
	}
	return nil
}
