package report_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"dossier/internal/check"
)

// planted has an effect for each shape, of a feature that is uniform from −1 to 1.
var planted = []struct {
	shape  string
	effect func(x float64) float64
}{
	{"rising", func(x float64) float64 { return x }},
	{"falling", func(x float64) float64 { return -math.Tanh(4*x) * 0.7 }},
	{"peak", func(x float64) float64 { return -2 * x * x }},
	{"valley", func(x float64) float64 { return 2 * math.Abs(x) }},
	{"irregular", func(x float64) float64 { return math.Sin(2 * math.Pi * x) }},
}

// plant writes a table with the planted features, then four of noise: uniform, skewed,
// categorical, and one with a correlation of 0.8 with the first feature.
func plant(seed uint64, rows int, binary bool) string {
	return simulate(seed, rows, "a,b,c,d,e,uniform,skewed,level,follower,y", func(_ int, r *rand.Rand) (row []any) {
		var signal, first float64
		for j, p := range planted {
			x := 2*r.Float64() - 1
			if signal, row = signal+p.effect(x), append(row, x); j == 0 {
				first = x
			}
		}
		row = append(row, r.Float64(), r.ExpFloat64(), fmt.Sprint("level", r.IntN(6)), 0.8*first+0.6*r.NormFloat64()/math.Sqrt(3))
		if binary {
			return append(row, label(r.Float64() < sigmoid(1.5*signal), "yes", "no"))
		}
		return append(row, signal+r.NormFloat64())
	})
}

func TestPlantedShapesAreNamedAndNoiseIsNot(t *testing.T) {
	const tables = 60
	cells, right, shaped := []string{"pdp", "ale"}, make([]float64, 2), make([]float64, 2)
	for seed := range tables {
		b := build(t, "data: {path: d.csv, target: y}\nmodel: {gbm: {}}\nanalyses: [{pdp: {bands: false}}, {ale: {bands: false}}]", plant(uint64(100+seed), 1500+seed*2500/tables, seed%2 == 1))
		for k, cell := range cells {
			for j, name := range strings.Fields("a b c d e uniform skewed level follower") {
				switch shape := b.texts(cell+".shapes.shape", "feature", name); {
				case j < len(planted) && shape == planted[j].shape:
					right[k] += 1.0 / (tables * 5)
				case j >= len(planted) && shape != "flat":
					shaped[k] += 1.0 / (tables * 4)
				}
			}
		}
	}
	for k, cell := range cells {
		t.Logf("%s: %.1f%% of planted shapes named right, %.1f%% of noise given a shape", cell, 100*right[k], 100*shaped[k])
		check.Within(t, cell+": shapes named right", right[k], 0.95, 1.001)
		check.Within(t, cell+": noise given a shape", shaped[k], 0, 0.05)
	}
}
