package model_test

import (
	"context"
	"fmt"
	"testing"

	"dossier/internal/check"
	"dossier/model"
	"dossier/table"
)

// In a sum, a feature's Shapley value is its own term less that term's mean over the background, in any order.
func TestSampledShapleyAsksAboutWideRowsInSmallTables(t *testing.T) {
	const width = 1500
	rows, background := table.New(), table.New()
	var want [2][]float64
	for j := range width {
		name, x := fmt.Sprint("x", j), float64(j)
		rows.Columns = append(rows.Columns, table.Numbers(name, []float64{x, -x}))
		background.Columns = append(background.Columns, table.Numbers(name, []float64{0, 1, 2 + 3*x}))
		want[0], want[1] = append(want[0], -1), append(want[1], -2*x-1)
	}
	largest, ticks := 0, 0
	sum := model.Func(func(_ context.Context, features *table.Table) (model.Predictions, error) {
		largest = max(largest, features.Len()*len(features.Columns))
		sums := make([]float64, features.Len())
		for _, c := range features.Columns {
			for row, x := range c.Numbers {
				sums[row] += x
			}
		}
		return model.Predictions{sums}, nil
	})
	predictions, err := sum.Predict(t.Context(), background)
	check.OK(t, err)
	a, err := model.SampledShapley(t.Context(), sum, rows, model.Trial{Features: background, Predictions: predictions}, 1, func() { ticks++ })
	check.OK(t, err)
	for row := range want {
		var got []float64
		for _, values := range a.Values[0] {
			got = append(got, values[row])
		}
		check.Near(t, "the values", got, want[row], 1e-9)
	}
	check.Equal(t, "ticks", ticks, 2)
	check.Within(t, "the values in one call", float64(largest), 1, 1<<20)
}
