package report_test

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"dossier/internal/check"
)

type rReference struct {
	Hypertension struct {
		Rows  int
		Curve struct{ Grid, Mean []float64 } `json:"pd_BPVar"`
	}
	Biopsy struct {
		Rows int
		Held map[string][]float64 `json:"held_quantiles"`
		V1   [][]float64          `json:"V1_profile_by_quantile"`
	}
}

func TestBiopsyAgreesWithCaret(t *testing.T) {
	want := check.Reference[rReference](t, "r-gbm.json").Biopsy
	for seed := range 3 {
		b := build(t, fmt.Sprintf(`
seed: %d
data: {path: d.csv, target: class, positive: malignant, drop: [ID], missing: drop}
model:
  gbm: {trees: [50, 100, 150], splits: [1, 2, 3], learning_rate: 0.1}
  cv: {folds: 5, repeats: 5, metric: auc}
analyses: [tuning, metrics, {sensitivity: {quantiles: [0.2, 0.4, 0.6, 0.8, 1.0], smooth: true}}]
`, seed), string(check.Read(t, "examples/biopsy/biopsy.csv")))
		check.Equal(t, "rows", b.Data.Rows, want.Rows)
		check.Equal(t, "candidates", len(b.numbers("tuning.candidates.score")), 9)
		check.Near(t, "chosen", b.numbers("tuning.candidates.score", "chosen", "true"), []float64{slices.Max(b.numbers("tuning.candidates.score"))}, 0)
		check.Within(t, "tuned AUC", b.numbers("tuning.chosen.score")[0], 0.99, 0.996)
		check.Within(t, "out-of-fold AUC", b.metric("auc"), 0.99, 0.996)
		for feature, held := range want.Held {
			check.Near(t, feature, b.numbers("sensitivity.held.value", "feature", feature), held, 0)
		}
		check.Near(t, "V1", b.numbers("sensitivity.curves.response", "feature", "V1"), slices.Concat(want.V1...), 0.3)
		check.Says(t, b.page(), "ID looks like an identifier, and has 630 values in 683 rows", "data.group")
	}
}

// The Framingham table may not be passed on; examples/hypertension says how to export it.
func TestHypertensionAgreesWithRsGBM(t *testing.T) {
	path := os.Getenv("DOSSIER_FRAMINGHAM")
	if path == "" {
		t.Skip("DOSSIER_FRAMINGHAM does not name the table")
	}
	csv, err := os.ReadFile(path)
	check.OK(t, err)
	want := check.Reference[rReference](t, "r-gbm.json").Hypertension
	const spec = `
seed: %d
data: {path: d.csv, where: outcome = 1, target: time_outcome, drop: [outcome]}
model: {gbm: {trees: 200, splits: 2, learning_rate: 0.05}, %s}
analyses: [{importance: {method: influence}}, %s]
`
	for seed := range 5 {
		b := build(t, fmt.Sprintf(spec, seed, "cv: {folds: 5}", "tuning, {pdp: {grid: 99}}"), string(csv))
		check.Equal(t, "rows", b.Data.Rows, want.Rows)
		check.Within(t, "trees", b.Model.Params["trees"], 40, 120)
		check.Within(t, "RMSE", b.numbers("tuning.chosen.score")[0], 5.85, 5.98)
		check.Equal(t, "first", b.column("importance.scores.feature").At(0).Text, "BPVar")
		check.Within(t, "influence", b.numbers("importance.scores.score")[0], 48, 70)
		grid := slices.Compact(slices.Clone(want.Curve.Grid))
		check.Near(t, "grid", b.numbers("pdp.curves.value", "feature", "BPVar"), grid, 1e-9)
		for i, mean := range b.numbers("pdp.curves.mean", "feature", "BPVar") {
			check.Near(t, "curve", []float64{mean}, []float64{want.Curve.Mean[slices.Index(want.Curve.Grid, grid[i])]}, 0.75)
		}
		for _, feature := range []string{"BPVar", "age"} {
			check.Equal(t, "shape of "+feature, b.texts("pdp.shapes.shape", "feature", feature), "falling")
		}
		b = build(t, fmt.Sprintf(spec, seed, "", ""), string(csv))
		check.Within(t, "influence over all trees", b.numbers("importance.scores.score", "feature", "BPVar")[0], 38, 46)
	}
}
