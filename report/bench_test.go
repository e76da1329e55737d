package report_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"dossier/internal/check"
	"dossier/report"
	"dossier/table"
)

// benchSizes are a small table, and 10 and 100 times that.
var benchSizes = []int{10_000, 100_000, 1_000_000}

// benchTable has 18 numbers, two categories, a value and an event.
func benchTable(rows int, seed uint64) *table.Table {
	r, t := rand.New(rand.NewPCG(seed, 0)), table.New()
	value, event := make([]float64, rows), make([]float64, rows)
	for j := range 20 {
		c := table.Numbers(fmt.Sprint("x", j), make([]float64, rows))
		if j >= 18 {
			c.Kind, c.Levels = table.Text, []string{"a", "b", "c", "d", "e"}
		}
		for row := range rows {
			if c.Numbers[row] = r.NormFloat64(); j >= 18 {
				c.Numbers[row] = float64(r.IntN(5))
			}
			value[row] += math.Sin(c.Numbers[row]) / math.Sqrt(float64(j+1))
		}
		t = t.With(c)
	}
	for row := range rows {
		value[row] += r.NormFloat64()
		event[row] = math.Floor(r.Float64() + sigmoid(value[row]))
	}
	return t.With(table.Numbers("value", value)).With(table.Numbers("event", event))
}

// benchModel trains 300 trees of 32 leaves, and returns the path of a spec beside their file.
func benchModel(b *testing.B, target, other string) string {
	doc, err := report.Build(b.Context(), "r.yaml", report.Options{Data: benchTable(20_000, 1), Spec: fmt.Sprintf("{data: {target: %s, drop: %s}, model: {gbm: {trees: 300, splits: 31, learning_rate: 0.03}}}", target, other)})
	check.OK(b, err)
	return save(b, "", "model.txt", built{doc, b}.write(report.Model)["model.txt"])
}

// BenchmarkCells builds a report of one cell on a loaded model. The case "none" is what all have to do first.
func BenchmarkCells(b *testing.B) {
	paths := map[string]string{"event": benchModel(b, "event", "value"), "value": benchModel(b, "value", "event")}
	for _, rows := range benchSizes {
		data := benchTable(rows, 2)
		for _, c := range [][2]string{
			{"none", ""}, {"profile"}, {"drift"}, {"metrics"}, {"roc"}, {"calibration"}, {"confusion"}, {"thresholds"}, {"residuals"}, {"slices"},
			{"slices-by", "slices: {by: [x0, x18]}"}, {"compare", "compare: {models: {same: {path: model.txt}}}"},
			{"importance"}, {"shap"}, {"interactions"}, {"pdp"}, {"ale"}, {"sensitivity"}, {"explain"}, {"predictions"},
			{"sql", "sql: 'SELECT x18, avg(prediction) FROM data GROUP BY 1'"}, {"chart", "chart: {mark: box, x: x18, y: x0}"}, {"card"},
		} {
			name, target, test, rest := c[0], "event", "all", "analyses: ["+c[0]+"]"
			switch {
			case name == "card":
				rest = "card: {factors: [x18, x19]}"
			case name == "none" || c[1] != "":
				rest = "analyses: [" + c[1] + "]"
			case name == "residuals":
				target = "value"
			case name == "drift":
				test = "{where: x0 > 0}"
			}
			b.Run(fmt.Sprint(name, "/", rows), func(b *testing.B) {
				spec := fmt.Sprintf("data: {target: %s, test: %s}\nmodel: {path: model.txt}\n%s", target, test, rest)
				for b.Loop() {
					_, err := report.Build(b.Context(), paths[target], report.Options{Spec: spec, Data: data})
					check.OK(b, err)
				}
			})
		}
	}
}

// BenchmarkFormats writes and reads a report that has each row's prediction.
func BenchmarkFormats(b *testing.B) {
	path := benchModel(b, "event", "value")
	for _, rows := range benchSizes {
		doc, err := report.Build(b.Context(), path, report.Options{Data: benchTable(rows, 2), Spec: "{data: {target: event, test: all}, model: {path: model.txt}, analyses: [metrics, predictions, pdp: {rows: 1000}]}"})
		check.OK(b, err)
		dir := b.TempDir()
		for _, format := range slices.DeleteFunc(report.Formats(), func(f report.Format) bool { return f == report.Model }) {
			b.Run(fmt.Sprint(format, "/", rows), func(b *testing.B) {
				for b.Loop() {
					_, err := report.Write(b.Context(), doc, dir, format)
					check.OK(b, err)
				}
			})
		}
		b.Run(fmt.Sprint("read/", rows), func(b *testing.B) {
			_, err := report.Write(b.Context(), doc, dir, report.JSON)
			for b.Loop() && err == nil {
				_, err = report.Read(dir)
			}
			check.OK(b, err)
		})
	}
}

// BenchmarkSpec builds the spec that DOSSIER_SPEC names, without the cost of starting a process.
func BenchmarkSpec(b *testing.B) {
	path := os.Getenv("DOSSIER_SPEC")
	if path == "" {
		b.Skip("DOSSIER_SPEC is not set")
	}
	for b.Loop() {
		_, err := report.Build(b.Context(), path, report.Options{})
		check.OK(b, err)
	}
}
