package query

import (
	"fmt"
	"math"
	"runtime"
	"testing"
	"time"

	"dossier/internal/check"
	"dossier/table"
)

func TestRepeatedValuesGiveEachRowItsOwnResult(t *testing.T) {
	const rows = 10 * runRows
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

func TestShortcutsGiveWhatSQLiteGivesRowByRow(t *testing.T) {
	const rows = 4*runRows + 3
	x, names := make([]float64, rows), make([]string, rows)
	for row := range rows {
		x[row], names[row] = float64(row), []string{"a", "", "b"}[row%3]
	}
	data := table.New(table.Numbers("x", x), table.Texts("name", names))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	for _, expression := range []string{
		"x / (x - 9000) > 2", "upper(name)", "name || x", "sqrt(x)", "CASE WHEN x > 12000 THEN name END", "CASE WHEN x < 10 THEN x END",
		"x * x * x * x + 1 - x * x * x * x", // past 2⁵³ only in the later rows
		"CASE WHEN x < 10 THEN 1 WHEN x > 12000 THEN name END",
		"CASE WHEN x < 12000 THEN name || x ELSE x END", // the message has the first text of all
		"CAST(CASE WHEN x > 12000 THEN name END AS REAL)",
	} {
		e := evaluation{"", expression, params}
		want, wantErr := e.plainly(t.Context(), data)
		got, err := e.quickly(t.Context(), data)
		check.Equal(t, expression, fmt.Sprint(err, got.Reads), fmt.Sprint(wantErr, want.Reads))
		for row := 0; err == nil && row < rows; row++ {
			if got.Column.At(row).String() != want.Column.At(row).String() {
				t.Fatalf("%s in row %d: got %v, want %v", expression, row, got.Column.At(row), want.Column.At(row))
			}
		}
	}
}
