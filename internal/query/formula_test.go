package query

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"dossier/internal/check"
	"dossier/table"
)

// everyPair has each combination of some awkward numbers.
func everyPair() *table.Table {
	values := []float64{0, math.Copysign(0, -1), 1, -1, 2, 7, 0.1, -2.5, 1e-300, 94906267, math.NaN()}
	var a, b, flags []float64
	for i, x := range values {
		for j, y := range values {
			a, b, flags = append(a, x), append(b, y), append(flags, []float64{0, 1, math.NaN()}[(i+j)%3])
		}
	}
	return table.New(table.Numbers("a", a), table.Numbers("B b", b), &table.Column{Name: "ok", Kind: table.Flag, Numbers: flags})
}

func numberParams(name string) (table.Value, error) {
	if name != "Cut" {
		return table.Value{}, errors.New("unknown param")
	}
	return table.NumberValue(0.1), nil
}

// drawSQL leaves most brackets out, so that precedence counts.
func drawSQL(t *rapid.T, depth int) string {
	pick := func(words ...string) string { return rapid.SampledFrom(words).Draw(t, "word") }
	if depth == 0 {
		return pick("a", "data.A", `"b B"`, "[B b]", "ok", "0", "1", "2", "0.1", "2.", ".5", ":Cut")
	}
	inner := drawSQL(t, depth-1)
	if rapid.IntRange(0, 2).Draw(t, "kind") == 0 {
		return fmt.Sprintf(pick("(%s)", "NOT %s", "- %s", "abs(%s)", "%s IS NULL", "%s is not null", "%s BETWEEN 0 AND 1", "CASE WHEN %s THEN 1 END", "%s NOT NULL"), inner)
	}
	return inner + pick(" OR ", " and ", "=", " == ", " != ", "<>", " < ", " <= ", " > ", ">=", " + ", " - ", " * ", "/", " /* + */ - ") + drawSQL(t, rapid.IntRange(0, depth-1).Draw(t, "depth"))
}

func TestFormulasGiveWhatSQLiteDoes(t *testing.T) {
	data, computed := everyPair(), 0
	rapid.Check(t, func(r *rapid.T) {
		for range 10 {
			e := evaluation{rapid.SampledFrom([]string{"", "NOT NOT "}).Draw(r, "operator"), drawSQL(r, rapid.IntRange(1, 4).Draw(r, "depth")), numberParams}
			want, err := e.plainly(t.Context(), data)
			got := compute(e.inBrackets(), data, numberParams)
			if err != nil || got == nil {
				continue
			}
			computed++
			for row, x := range got.Numbers {
				if y := want.Column.Numbers[row]; math.Float64bits(x) != math.Float64bits(y) && (!math.IsNaN(x) || !math.IsNaN(y)) {
					r.Fatalf("%s in row %d: got %v, want %v", e.inBrackets(), row, x, y)
				}
			}
		}
	})
	check.Equal(t, fmt.Sprint(computed, " formulas are many"), computed > 300, true)
}

func TestSQLiteReadsShortNumbersAsGoDoes(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		written := rapid.SliceOfN(rapid.StringMatching(`\d{0,6}\.\d{1,8}|\.\d{14}|\d{15}`), 100, 100).Draw(r, "numbers")
		got, err := Select(t.Context(), nil, "VALUES ("+strings.Join(written, "), (")+")", nil)
		check.OK(t, err)
		for row, text := range written {
			if want, _ := strconv.ParseFloat(text, 64); got.Columns[0].Numbers[row] != want {
				r.Fatalf("%s: got %v", text, got.Columns[0].Numbers[row])
			}
		}
	})
}
