package query

import (
	"math"
	"testing"
	"time"

	"dossier/internal/check"
	"dossier/table"
)

func TestRepeatedValuesGiveEachRowItsOwnResult(t *testing.T) {
	const rows = 10 * trialRows
	days, counts, months, positions := make([]string, rows), make([]float64, rows), make([]float64, rows), make([]float64, rows)
	for row := range rows {
		day := time.Date(2025, 1, 1+row*row%1009, 0, 0, 0, 0, time.UTC)
		if days[row], counts[row] = day.Format(time.DateOnly), float64(row%2); row == rows-1 {
			counts[row] = math.NaN()
		}
		months[row], positions[row] = float64(day.Month())+counts[row], float64(row+1)+counts[row]
	}
	data := table.New(table.Texts("day", days), table.Numbers("n", counts), table.Numbers("one", make([]float64, rows)))
	for expression, want := range map[string][]float64{
		"CAST(strftime('%m', day) AS INTEGER) + n": months,
		`"rowid" + n`:                positions,
		"n) + (row_number() OVER ()": positions,
		"row_number() OVER () + n":   positions,
	} {
		result, err := Evaluate(t.Context(), data, expression, params)
		check.OK(t, err)
		check.Near(t, expression, result.Column.Numbers, want, 0)
	}
	_, err := Evaluate(t.Context(), data, "sum(one)", params)
	check.Fails(t, err, "one value for the whole table")
}
