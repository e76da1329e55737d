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
	curves, longest := make([]Predictions, len(grids)), 0
	for _, grid := range grids {
		longest = max(longest, grid.Len())
	}
	s := newStack(features, longest)
	for g, grid := range grids {
		var err error
		if curves[g], err = s.joint(ctx, m, weights, table.New(grid)); err != nil {
			return nil, err
		}
		tick()
	}
	return curves, nil
}

// Joint returns, for each row of points, the weighted mean prediction with
// its features set to those values in every row.
func Joint(ctx context.Context, m Model, features *table.Table, weights []float64, points *table.Table) (Predictions, error) {
	return newStack(features, points.Len()).joint(ctx, m, weights, points)
}

// WhatIf visits, for each row of points in turn, the predictions with its features set to those values in every row.
func WhatIf(ctx context.Context, m Model, features, points *table.Table, visit func(point int, p Predictions)) error {
	return newStack(features, points.Len()).whatIf(ctx, m, points, visit)
}

// A stack is some rows, repeated so that several points go in one table, since
// each call may be a request to a server. All calls share the columns that they do not set.
type stack struct {
	columns      []*table.Column
	rows, copies int
}

// stackedValues bounds the table that is made for one call to Predict.
const stackedValues = 1 << 20

func newStack(features *table.Table, points int) stack {
	s := stack{columns: slices.Clone(features.Columns), rows: features.Len()}
	if s.copies = max(1, min(points, stackedValues/(s.rows*len(s.columns)))); s.copies > 1 {
		for j, c := range s.columns {
			s.columns[j] = c.Like(slices.Repeat(c.Numbers, s.copies))
		}
	}
	return s
}

func (s stack) joint(ctx context.Context, m Model, weights []float64, points *table.Table) (Predictions, error) {
	var means Predictions
	err := s.whatIf(ctx, m, points, func(_ int, p Predictions) {
		mean := make(Predictions, len(p))
		for output, values := range p {
			mean[output] = []float64{num.Mean(values, weights)}
		}
		means = means.Append(mean)
	})
	return means, err
}

func (s stack) whatIf(ctx context.Context, m Model, points *table.Table, visit func(point int, p Predictions)) error {
	n := s.rows
	for batch := range slices.Chunk(num.Sequence(points.Len()), s.copies) {
		stacked := table.New(slices.Clone(s.columns)...)
		for j, c := range s.columns {
			if set := points.Column(c.Name); set != nil {
				values := make([]float64, 0, n*len(batch))
				for _, point := range batch {
					values = append(values, slices.Repeat(set.Numbers[point:point+1], n)...)
				}
				stacked.Columns[j] = set.Like(values)
			} else if len(batch) < s.copies {
				stacked.Columns[j] = c.Like(slices.Clip(c.Numbers[:n*len(batch)]))
			}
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
