package report_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// wide returns a table of so many features, and a target y that follows the first.
func wide(rows, features int) string {
	var header strings.Builder
	for j := range features {
		fmt.Fprintf(&header, "x%d,", j)
	}
	return simulate(1, rows, header.String()+"y", func(_ int, r *rand.Rand) (row []any) {
		for range features {
			row = append(row, float64(r.IntN(400))/8)
		}
		return append(row, row[0].(float64)+r.Float64())
	})
}

// Counted with repeats, the sources of the last column would be a Fibonacci number of names.
func TestDerivedColumnsMayShareTheirSources(t *testing.T) {
	derive := "d0: x0, d1: x1"
	for i := 2; i < 80; i++ {
		derive += fmt.Sprintf(", d%d: (d%d + d%d) / 2", i, i-1, i-2)
	}
	b := build(t, "{data: {path: d.csv, target: y, features: [x0, d79], derive: {"+derive+"}}, model: {linear: {}}, analyses: [sensitivity]}", wide(40, 2))
	if caption := b.cell("sensitivity").Figures[0].Caption; !strings.Contains(caption, ". d79 is derived from x0, but") {
		t.Errorf("the caption is %q", caption)
	}
}

// All 124,750 pairs have a correlation of 1, so the table is the first 200.
func TestProfileKeepsTheFirstOfEqualCorrelations(t *testing.T) {
	var header, want []string
	for b := range 500 {
		header = append(header, fmt.Sprint("x", b))
		for a := 0; a < b && len(want) < 200; a++ {
			want = append(want, fmt.Sprintf("x%d and x%d", a, b))
		}
	}
	csv := simulate(1, 30, strings.Join(header, ","), func(_ int, r *rand.Rand) []any { return slices.Repeat([]any{r.Float64()}, len(header)) })
	pairs := build(t, "{data: {path: d.csv}, analyses: [profile]}", csv).cell("profile").Tables["correlations"].Column("pair")
	var got []string
	for row := range pairs.Len() {
		got = append(got, pairs.At(row).Text)
	}
	if !slices.Equal(got, want) {
		t.Errorf("the pairs are %q", got)
	}
}

// BenchmarkWide shows how the cells grow with the columns. Only the correlations of profile and pdp need to grow as their square.
func BenchmarkWide(b *testing.B) {
	for _, features := range []int{500, 5000} {
		csv := wide(100, features)
		for _, cell := range []string{"metrics", "profile", "importance", "pdp: {bands: false}", "ale: {bands: false}", "sensitivity: {points: 10}"} {
			name, _, _ := strings.Cut(cell, ":")
			b.Run(fmt.Sprint(name, "/", features), func(b *testing.B) {
				for b.Loop() {
					build(b, "{data: {path: d.csv, target: y, test: 0.3}, model: {gbm: {trees: 10}}, analyses: ["+cell+"]}", csv)
				}
			})
		}
	}
}
