package sensitivity

import (
	"context"
	"slices"

	"dossier/internal/num"
	"dossier/internal/work"
	"dossier/model"
	"dossier/table"
)

// byLength groups the panels whose sweeps are equally long.
func byLength(panels []*panel) (groups [][]*panel) {
	places := map[int]int{}
	for _, p := range panels {
		i, known := places[p.sweep.Len()]
		if !known {
			i, places[p.sweep.Len()], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], p)
	}
	return groups
}

// sweepAt predicts sweeps of one length with the other features at each row of held. They share one table of those.
func sweepAt(ctx context.Context, m model.Model, panels []*panel, held *table.Table, quantiles []float64) error {
	var rows []int
	n := panels[0].sweep.Len()
	for q := range quantiles {
		rows = append(rows, slices.Repeat([]int{q}, n)...)
	}
	others := held.Take(rows)
	return work.Each(ctx, len(panels), func(j int) error {
		p := panels[j]
		predictions, err := m.Predict(ctx, others.With(p.sweep.Like(slices.Repeat(p.sweep.Numbers, len(quantiles)))))
		if err != nil {
			return err
		}
		for output, responses := range predictions {
			for q, quantile := range quantiles {
				p.profiles = append(p.profiles, profile{output, quantile, responses[q*n:][:n]})
			}
		}
		return nil
	})
}

// holdAt returns a feature's type-7 quantiles, or a categorical's commonest level, the first on a tie.
func holdAt(c *table.Column, quantiles []float64) *table.Column {
	if c.Kind == table.Text && c.Gaps() < c.Len() {
		counts := c.Counts()
		return c.Like(slices.Repeat([]float64{float64(slices.Index(counts, slices.Max(counts)))}, len(quantiles)))
	}
	sorted, values := num.Sorted(c.Numbers), make([]float64, len(quantiles))
	for q, quantile := range quantiles {
		values[q] = num.Quantile(sorted, quantile)
	}
	return c.Like(values)
}

// sweepOf returns a categorical's levels; else every whole number in range, if
// the feature is whole and they fit; else evenly spaced values, ends included.
func sweepOf(c *table.Column, points int) *table.Column {
	if c.Kind == table.Text {
		return c.Like(c.Distinct(c.Len()))
	}
	low, high := num.Range(c.Numbers)
	if low == high {
		return c.Like([]float64{low})
	}
	if high-low < float64(points) && c.Whole() {
		points = int(high-low) + 1
	}
	values, step := make([]float64, points), (high-low)/float64(points-1)
	for i := range values {
		values[i] = low + float64(float64(i)*step)
	}
	values[points-1] = high
	return c.Like(values)
}
