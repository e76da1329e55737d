package report_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"dossier/internal/check"
	"dossier/report"
)

func TestCoefficientsMatchStatsmodelsAndScikitLearn(t *testing.T) {
	csv := string(check.Read(t, "testdata/penguins.csv"))
	for _, c := range check.Reference[[]struct {
		Data, Linear string
		Columns      map[string][]float64
		Predictions  []float64
	}](t, "linear.json") {
		t.Run(c.Data+c.Linear, func(t *testing.T) {
			b := build(t, fmt.Sprintf("data: {path: d.csv, where: sex IS NOT NULL, %s}\nmodel: {linear: {%s}}\nanalyses: [coefficients, predictions]", c.Data, c.Linear), csv)
			for name, want := range c.Columns {
				got := b.numbers("coefficients.estimates." + name)
				check.Equal(t, "terms", len(got), len(want))
				for i := range want {
					check.Near(t, name, got[i:i+1], want[i:i+1], 1e-7*(1+math.Abs(want[i])))
				}
			}
			check.Near(t, "predictions", b.numbers("predictions.values.prediction")[:len(c.Predictions)], c.Predictions, 1e-6)
		})
	}
}

func TestLinearModelsSayWhatTheyCannotEstimate(t *testing.T) {
	spec := func(data, cells string) string {
		return "data: {path: d.csv, target: y, " + data + "}\nmodel: {linear: {}}\nanalyses: [" + cells + "]"
	}
	b := build(t, spec("derive: {twice: 2 * x + 1}", "coefficients"), linear)
	check.Says(t, b.page(), "no estimate for twice")
	check.Near(t, "the others", b.numbers("coefficients.estimates.estimate")[:3], build(t, spec("", "coefficients"), linear).numbers("coefficients.estimates.estimate"), 1e-10)
	check.Says(t, build(t, spec("categorical: z", "coefficients"), classes("a", "b")+"0,9,b\n").page(), "estimates for z=9 mean nothing")

	_, err := report.Build(t.Context(), save(t, spec("", ""), "d.csv", "x,y\n1.5,a\n2,a\n3,b\n4,b\n"), report.Options{})
	check.Fails(t, err, "separate the classes perfectly", "l2: 1")
	check.Fails(t, report.Validate(t.Context(), save(t, spec("", ""), "d.csv", linear+"NA,1,1\n"), report.Options{}), `1 gap in column "x"`, "missing: drop")
}

func TestALinearModelsCurveIsItsMeanPrediction(t *testing.T) {
	const spec = "data: {path: d.csv, target: y, categorical: z, %s}\nmodel: {linear: {l2: [0.1, 1000]}}\nanalyses: [%s]"
	b := build(t, fmt.Sprintf(spec, "", "tuning, coefficients, {pdp: {grid: {x: [0.25]}}}, predictions"), classes("a", "b"))
	check.Equal(t, "chosen penalty", b.Model.Params["l2"], 0.1)
	estimates, want := b.numbers("coefficients.estimates.estimate"), 0.0
	for _, line := range strings.Fields(classes("a", "b"))[1:] {
		score := estimates[0] + 0.25*estimates[1]
		if z := int(strings.Split(line, ",")[1][0] - '0'); z > 0 {
			score += estimates[1+z]
		}
		want += sigmoid(score) / 400
	}
	check.Near(t, "mean", b.numbers("pdp.curves.mean", "feature", "x"), []float64{want}, 1e-12)
}
