package report_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"dossier/internal/check"
	"dossier/internal/num"
)

// exact writes a spec whose one tree fits a small table perfectly.
func exact(data, cell string) string {
	return fmt.Sprintf("data: {path: d.csv, target: y, task: regression, %s}\nmodel: {gbm: {trees: 1, splits: 99, learning_rate: 1, subsample: 1, min_leaf: 1}}\nanalyses: [%s]", data, cell)
}

// product has y = x·z for every pair, with gaps in x counting as 10.
const product = "x,z,w,y\n1,1,1,1\n2,1,1,2\n4,1,1,4\nNA,1,1,10\n1,3,3,3\n2,3,3,6\n4,3,3,12\nNA,3,3,30\n"

func TestPartialDependenceIsTheMeanPrediction(t *testing.T) {
	b := build(t, exact("drop: w", "pdp"), product)
	check.Near(t, "grid", b.numbers("pdp.curves.value", "feature", "x"), []float64{1, 2, 4}, 0)
	check.Near(t, "means", b.numbers("pdp.curves.mean", "feature", "x"), []float64{2, 4, 8}, 1e-12)
	check.Near(t, "missing", b.numbers("pdp.missing.mean"), []float64{20}, 1e-12)

	// With weights, z averages (1 + 3·3)/4. The listed values are fractional, and used as they are.
	b = build(t, exact("weight: w", "{pdp: {features: x, grid: {x: [3.1, 1.5, 1.6]}}}"), product)
	check.Near(t, "listed grid", b.numbers("pdp.curves.value"), []float64{1.5, 1.6, 3.1}, 0)
	check.Near(t, "weighted means", b.numbers("pdp.curves.mean"), []float64{2.5, 5, 10}, 1e-12)
}

func TestGrids(t *testing.T) {
	csv := simulate(1, 1000, "whole,mostly_zero,nearly_all,constant,c,y", func(i int, r *rand.Rand) []any {
		return []any{i % 10, max(0, i-969) % 3, max(0, i-900), 5, []string{"b", "a"}[i%2], r.Float64()}
	})
	b := build(t, quick("", "{pdp: {grid: 3, rows: 20}}"), csv)
	// Type 7 at a quarter, a half and three quarters of a hundred each of 0 … 9.
	check.Equal(t, "quantiles", b.texts("pdp.curves.value", "feature", "whole"), "2 4.5 7")
	check.Equal(t, "distinct values", b.texts("pdp.curves.value", "feature", "mostly_zero"), "0 1 2")
	check.Equal(t, "spread over distinct values", b.texts("pdp.curves.value", "feature", "nearly_all"), "0 33 66")
	check.Equal(t, "levels", b.texts("pdp.curves.value", "feature", "c"), "a b")
	check.Equal(t, "constant", b.texts("pdp.curves.value", "feature", "constant"), "")
	check.Says(t, b.page(), "no panel for constant", "a seeded sample of 20 of the 1,000 rows")
}

func TestProbabilitiesAreAveragedNotLogOdds(t *testing.T) {
	// With z the same in all rows of a half, the curve's mean over both values of z is the mean prediction.
	csv := simulate(1, 600, "x,z,y", func(i int, r *rand.Rand) []any {
		x := float64(i / 2 % 10)
		return []any{x, i % 2, label(r.Float64() < sigmoid(x-7+2*float64(i%2)), "sick", "well")}
	})
	b := build(t, quick("", "{pdp: {features: z}}", "predictions"), csv)
	check.Near(t, "mean", []float64{num.Mean(b.numbers("pdp.curves.mean"), nil)}, []float64{num.Mean(b.numbers("predictions.values.prediction"), nil)}, 1e-12)
	check.Says(t, b.cell("pdp").Figures[0].YLabel+b.cell("pdp").Findings[0].Text, "Mean probability that y is sick", "The mean probability that y is sick rises")
}

func TestMulticlassTablesHaveARowPerClass(t *testing.T) {
	b := build(t, strings.Replace(quick("", "predictions", "pdp", "sensitivity", "metrics"), "target: y", "target: species", 1), string(check.Read(t, "testdata/penguins.csv")))
	check.Equal(t, "classes", b.texts("predictions.values.class", "row", "200"), "Adelie Chinstrap Gentoo")
	check.Within(t, "a Gentoo's own class", b.numbers("predictions.values.prediction", "row", "200", "class", "Gentoo")[0], 0.9, 1)
	check.Near(t, "curves add up", []float64{3 * num.Mean(b.numbers("pdp.curves.mean", "feature", "island", "value", "Dream"), nil)}, []float64{1}, 1e-12)
	check.Equal(t, "sensitivity figures", len(b.cell("sensitivity").Figures), 3)
	check.Within(t, "accuracy", b.metric("accuracy"), 0.95, 1)
}

func TestSensitivityHoldsTheOthersAtQuantiles(t *testing.T) {
	b := build(t, exact("drop: w", "{sensitivity: {quantiles: [1, 0], smooth: true}}"), product)
	check.Equal(t, "whole sweep", b.texts("sensitivity.curves.value", "feature", "x", "quantile", "1"), "1 2 3 4")
	check.Near(t, "z at its top", b.numbers("sensitivity.curves.response", "feature", "x", "quantile", "1"), []float64{3, 6, 6, 12}, 1e-12)
	check.Near(t, "x at its bottom, gaps ignored", b.numbers("sensitivity.curves.response", "feature", "z", "quantile", "0"), []float64{1, 1, 3}, 1e-12)

	b = build(t, exact("drop: w, categorical: z", "{sensitivity: {features: x, quantiles: 0.9, points: 3}}"), product)
	check.Equal(t, "even sweep", b.texts("sensitivity.curves.value"), "1 2.5 4")
	check.Near(t, "z at the first of its commonest levels", b.numbers("sensitivity.curves.response"), []float64{1, 2, 4}, 1e-12)
}

func TestCurvesCarryTheirCautions(t *testing.T) {
	b := build(t, quick("derive: {cube: x * x * x}", "pdp", "sensitivity"), linear)
	check.Says(t, b.page(), "combinations that do not occur", "rank correlation of 1.00")
	for _, id := range []string{"pdp", "sensitivity"} {
		check.Says(t, b.cell(id).Figures[0].Caption, "cube is derived from x", "held fixed")
	}
	check.Equal(t, "caution on unrelated features", strings.Contains(build(t, quick("", "pdp"), linear).page(), "do not occur"), false)
}

func TestPanelsFollowTheImportanceCellWhereverItStands(t *testing.T) {
	b := build(t, strings.Replace(quick("", "pdp", "importance"), "target: y", "target: Class", 1), string(check.Read(t, "testdata/german-credit.csv")))
	check.Equal(t, "order", strings.Join(slices.Compact(strings.Fields(b.texts("pdp.curves.feature"))), " "), b.texts("importance.scores.feature"))
}

func TestPermutationImportance(t *testing.T) {
	for _, metric := range []string{"auc", "log_loss", "accuracy", "brier"} {
		b := build(t, quick("derive: {unused: '1'}", "{importance: {metric: "+metric+"}}"), classes("a", "b"))
		check.Equal(t, "first", b.column("importance.scores.feature").At(0).Text, "x")
		check.Within(t, metric, b.numbers("importance.scores.score")[0], 0.05, 1)
		check.Near(t, "unused", b.numbers("importance.scores.score", "feature", "unused"), []float64{0}, 0)
	}
	// For y = 2x, a shuffle leaves an error of 2(x − x′), whose RMS is 2√2, less what the model shrinks.
	b := build(t, quick("", "importance", "metrics"), linear)
	check.Within(t, "RMSE with x shuffled", b.numbers("importance.scores.score")[0]+b.metric("rmse"), 2.4, 2*math.Sqrt2+0.2)
}

func TestInfluenceSumsToAHundredAndPermutationIgnoresManyValuedNoise(t *testing.T) {
	csv := simulate(5, 600, "x,noise,fine,y", func(_ int, r *rand.Rand) []any {
		x := r.IntN(2)
		return []any{x, fmt.Sprint("level", r.IntN(50)), r.Float64(), float64(x) + r.NormFloat64()}
	})
	b := build(t, strings.Replace(quick("", "importance", "{importance: {method: influence}}"), "30", "200", 1), csv)
	check.Near(t, "influence", []float64{3 * num.Mean(b.numbers("importance_2.scores.score"), nil)}, []float64{100}, 1e-10)
	scores := b.numbers("importance.scores.score")
	check.Equal(t, "first", b.column("importance.scores.feature").At(0).Text, "x")
	check.Within(t, "noise relative to signal", scores[1]/scores[0], -0.2, 0.2)
}

func TestRenamingTheLabelsChangesNoNumber(t *testing.T) {
	spec := "data: {path: d.csv, target: y}\nmodel: {gbm: {trees: 20}, cv: {}}\nanalyses: [metrics, pdp, importance]"
	first, last := build(t, spec, classes("a", "m")), build(t, spec, classes("z", "m"))
	for _, name := range []string{"metrics.scores.value", "pdp.curves.mean", "importance.scores.score"} {
		check.Near(t, name, first.numbers(name), last.numbers(name), 0)
	}
	curve := first.numbers("pdp.curves.mean", "feature", "x")
	check.Within(t, "rise with x", curve[len(curve)-1]-curve[0], 0.4, 1)
}

func TestScoresOnNoiseAreThoseOfGuessing(t *testing.T) {
	const tables = 40
	var winner, fresh float64
	for seed := range uint64(tables) {
		noise := simulate(seed, 200, "a,b,c,y", func(i int, r *rand.Rand) []any {
			return []any{r.Float64(), r.Float64(), r.Float64(), num.Bit(i%4 == 0)}
		})
		b := build(t, "data: {path: d.csv, target: y}\nmodel: {gbm: {trees: 30, splits: [1, 3]}, cv: {metric: auc}}\nanalyses: [tuning, metrics]", noise)
		winner, fresh = winner+b.numbers("tuning.chosen.score")[0]/tables, fresh+b.metric("auc")/tables
	}
	check.Within(t, "the winner's own AUC", winner, 0.53, 0.7)
	check.Within(t, "the reported AUC", fresh, 0.475, 0.525)
}

func TestGroupsStopAModelFromRecognisingItsRows(t *testing.T) {
	csv := simulate(1, 400, "g,x,y", func(i int, _ *rand.Rand) []any {
		r := rand.New(rand.NewPCG(uint64(i/10), 1))
		return []any{i / 10, r.Float64(), r.NormFloat64()}
	})
	spec := "data: {path: d.csv, target: y, %s}\nmodel: {gbm: {splits: 20, min_leaf: 2}}\nanalyses: [metrics]"
	check.Within(t, "R² without groups", build(t, fmt.Sprintf(spec, "drop: g"), csv).metric("r2"), 0.9, 1)
	check.Within(t, "R² with groups", build(t, fmt.Sprintf(spec, "group: g"), csv).metric("r2"), -3, 0.1)
}

func TestRarePositivesLeadWithRanking(t *testing.T) {
	csv := simulate(1, 2000, "x,y", func(_ int, r *rand.Rand) []any {
		x := r.NormFloat64()
		return []any{x, r.Float64() < sigmoid(x/2-3)}
	})
	b := build(t, quick("", "metrics"), csv)
	check.Says(t, b.cell("metrics").Findings[0].Text, "AUC", "average precision")
	check.Says(t, b.page(), "lower model.threshold")
	lowered := build(t, strings.Replace(quick("", "metrics"), "model: {", "model: {threshold: 0.05, ", 1), csv)
	check.Within(t, "recall gained", lowered.metric("recall")-b.metric("recall"), 0.3, 1)
}

func TestTreesAreALimitOnlyUnderCV(t *testing.T) {
	for model, want := range map[string]string{
		"gbm: {trees: 4}, cv: {}":                                  "1 2 3 4",
		"gbm: {trees: [4]}, cv: {}":                                "4",
		"gbm: {trees: [9, 3]}":                                     "3 9",
		"gbm: {trees: 4, splits: [1, 2], learning_rate: [0.1, 1]}": "4 4 4 4",
	} {
		b := build(t, "data: {path: d.csv, target: y}\nmodel: {"+model+"}\nanalyses: [tuning]", linear)
		check.Equal(t, model, b.texts("tuning.candidates.trees"), want)
		check.Near(t, "chosen", b.numbers("tuning.chosen.score"), []float64{slices.Min(b.numbers("tuning.candidates.score"))}, 0)
		check.Equal(t, "model", b.Model.Params["trees"], b.numbers("tuning.chosen.trees")[0])
	}
}

func TestTextTakesValuesFromLaterCells(t *testing.T) {
	b := build(t, exact("drop: w", `{text: {title: Intro, body: "{{ p.curves.feature }} at {{p.missing.mean}}"}}, {pdp: {id: p, features: x, title: '', caption: Mine}}`), product)
	check.Says(t, b.page(), "## Intro\n\nx at 20\n\nThe mean prediction", "**Figure 1.** Mine. The mean prediction over all 8 rows")
}
