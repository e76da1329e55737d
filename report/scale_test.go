package report_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"dossier/internal/check"
	"dossier/report"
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

func TestAQueryFindsEachResultHoweverItIsNamed(t *testing.T) {
	long := strings.Repeat("x", 64)
	for _, from := range []string{"a_b", "A_B_Result", `"a-b"`, "[a-b_result]", "a_b--note", "main.a_b", "/**/a_b/**/", long, long + "_result"} {
		cells := "- sql: {id: a, query: SELECT 1 AS n}\n"
		for _, id := range []string{"a_b", "a-b", long} {
			cells += "- sql: {id: " + id + ", query: SELECT 2 AS n}\n"
		}
		b := build(t, "data: {path: d.csv}\nanalyses:\n"+cells+"- sql: 'SELECT n FROM "+from+"'", sales)
		check.Equal(t, from, b.texts("sql.result.n"), "2")
	}
}

func TestInlineValuesFindTheirRowsAmongMany(t *testing.T) {
	csv := simulate(1, 300, "group,part,square,flag", func(i int, _ *rand.Rand) []any {
		return []any{fmt.Sprint("g", i/15), -1 - i%15, i * i, i == 7}
	})
	text, want := "{{ sql.result.square[true] }}", "49"
	for i := range 300 {
		row := fmt.Sprintf([]string{"g%d, %d", "group=g%d,part=%d.0", "%[2]d, 'g%[1]d'"}[i%3], i/15, -1-i%15)
		text, want = text+" {{ sql.result.square["+row+"]:.0f }}", fmt.Sprint(want, " ", i*i)
	}
	b := build(t, "data: {path: d.csv}\nanalyses: [sql: SELECT * FROM data, text: {path: t.md}]", csv, "t.md", text)
	check.Equal(t, "text", b.cell("text").Markdown, want)
}

// BenchmarkLong shows how a report grows with its cells, inline values and footnotes.
func BenchmarkLong(b *testing.B) {
	for _, n := range []int{10, 100, 1000} {
		var queries, values, marks, notes string
		for i := range n {
			queries += fmt.Sprintf("- sql: {id: q%d, query: SELECT n + 1 AS n FROM q%d}\n", i+1, i)
			values += fmt.Sprintf("{{ sql.result.x[k%d] }}\n\n", i)
			marks, notes = marks+fmt.Sprintf("One.[^a%d] Two.[^b%[1]d]\n\n", i), notes+fmt.Sprintf("[^a%d]: A.\n[^b%[1]d]: B.\n", i)
		}
		csv := simulate(1, 20*n, "key,x", func(i int, r *rand.Rand) []any { return []any{fmt.Sprint("k", i), r.Float64()} })
		for _, job := range [][3]string{
			{"queries", strings.Replace(queries, "n + 1 AS n FROM q0", "0 AS n", 1)},
			{"values", "- sql: SELECT * FROM data\n- text: {path: t.md}", values},
			{"footnotes", "- text: {path: t.md}", marks + notes},
		} {
			b.Run(fmt.Sprint(job[0], "/", n), func(b *testing.B) {
				for b.Loop() {
					build(b, "data: {path: d.csv}\nanalyses:\n"+job[1], csv, "t.md", job[2]).write(report.HTML)
				}
			})
		}
	}
}
