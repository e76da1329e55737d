package report_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"dossier/internal/check"
	"dossier/internal/num"
	"dossier/report"
)

// given writes a spec for the target y of d.csv, whose predictions are in the column p.
func given(data string, cells ...string) string {
	return fmt.Sprintf("data: {path: d.csv, target: y, test: all, %s}\nmodel: {column: p}\nanalyses: [%s]\n", data, strings.Join(cells, ", "))
}

// said returns a cell's findings.
func (b built) said(id string) string {
	var texts []string
	for _, f := range b.cell(id).Findings {
		texts = append(texts, f.Text)
	}
	return strings.Join(texts, " ")
}

// refusal returns the error of building a spec beside the file d.csv.
func refusal(t *testing.T, spec, csv string) error {
	t.Helper()
	_, err := report.Build(t.Context(), save(t, spec, "d.csv", csv), report.Options{})
	return err
}

// At thresholds from 0.9 down, ranked selects a weight of 1, 2, 5, 5, 6, 6 in the class, and 0, 2, 2, 4, 4, 6 outside it.
const ranked = "p,y,w\n0.4,0,1\n0.9,1,1\n0.8,0,2\n0.1,0,2\n0.8,1,1\n0.6,1,3\n0.4,0,1\n0.3,1,1\n"

func TestROCAndPrecisionRecallPoints(t *testing.T) {
	b, nan := build(t, given("weight: w", "roc"), ranked), math.NaN()
	check.Near(t, "thresholds", b.numbers("roc.curves.threshold"), []float64{nan, 0.9, 0.8, 0.6, 0.4, 0.3, 0.1}, 0)
	check.Near(t, "fpr", b.numbers("roc.curves.fpr"), []float64{0, 0, 2. / 6, 2. / 6, 4. / 6, 4. / 6, 1}, 1e-12)
	check.Near(t, "recall", b.numbers("roc.curves.recall"), []float64{0, 1. / 6, 2. / 6, 5. / 6, 5. / 6, 1, 1}, 1e-12)
	check.Near(t, "precision", b.numbers("roc.curves.precision"), []float64{nan, 1, 0.5, 5. / 7, 5. / 9, 0.6, 0.5}, 1e-12)
	// scikit-learn's roc_auc_score and average_precision_score.
	check.Near(t, "areas", append(b.numbers("roc.areas.auc"), b.numbers("roc.areas.average_precision")...), []float64{0.6944444444, 0.7071428571}, 1e-9)
	check.Says(t, b.said("roc"), "To find 83% of the rows where y is 1, the model also flags 33% of the others, for a precision of 71%.")
}

func TestConfusionCountsRowsAndWeights(t *testing.T) {
	b := build(t, given("weight: w", "confusion"), ranked)
	check.Equal(t, "pairs", b.texts("confusion.counts.actual")+", "+b.texts("confusion.counts.predicted"), "0 0 1 1, 0 1 0 1")
	check.Equal(t, "rows", b.texts("confusion.counts.rows"), "3 1 1 3")
	check.Near(t, "shares", b.numbers("confusion.counts.share"), []float64{4. / 6, 2. / 6, 1. / 6, 5. / 6}, 1e-12)
	check.Says(t, b.said("confusion"), "to predict 1 where y is 0 (1 row, 33% of that class by weight)")

	b = build(t, strings.Replace(given("drop: w", "confusion"), "column: p", "column: p, threshold: 0.4", 1), ranked)
	check.Equal(t, "rows on the threshold are positive", b.texts("confusion.counts.rows"), "1 3 1 3")
}

func TestThresholdsWithCostsAndLift(t *testing.T) {
	b := build(t, given("weight: w", "thresholds", "{thresholds: {id: c, costs: {false_negative: 5}}}", "{thresholds: {id: free, costs: {false_negative: 0}}}"), ranked)
	check.Near(t, "F1", b.numbers("thresholds.cuts.f1"), []float64{2. / 7, 4. / 10, 10. / 13, 10. / 15, 12. / 16, 12. / 18}, 1e-12)
	check.Near(t, "lift", b.numbers("thresholds.cuts.lift"), []float64{2, 1, 10. / 7, 10. / 9, 1.2, 1}, 1e-12)
	check.Near(t, "costs", b.numbers("c.cuts.cost"), []float64{25. / 12, 22. / 12, 7. / 12, 9. / 12, 4. / 12, 6. / 12}, 1e-12)
	check.Equal(t, "best by F1 and by cost", b.texts("thresholds.best.threshold")+" "+b.texts("c.best.threshold"), "0.6 0.3")
	check.Near(t, "cost at 0.5", b.numbers("c.current.cost"), []float64{7. / 12}, 1e-12)
	check.Says(t, b.said("free"), "best to flag no row")
}

func TestCalibrationBins(t *testing.T) {
	// Ten rows at 0.2 of which 3 are positive, and thirty at 0.7 of which 12 are.
	csv := simulate(1, 40, "p,y", func(i int, _ *rand.Rand) []any { return []any{label(i < 10, "0.2", "0.7"), num.Bit(i < 3 || i >= 28)} })
	b := build(t, given("", "calibration"), csv)
	check.Equal(t, "equal probabilities share a bin", b.texts("calibration.bins.rows"), "10 30")
	check.Near(t, "observed", b.numbers("calibration.bins.observed"), []float64{0.3, 0.4}, 1e-12)
	check.Near(t, "error", b.numbers("calibration.errors.error"), []float64{(10*0.1 + 30*0.3) / 40}, 1e-12)
	// scipy's binomtest(k, n).proportion_ci(method="wilson").
	check.Near(t, "low", b.numbers("calibration.bins.low"), []float64{0.1077912674, 0.2459062812}, 1e-9)
	check.Near(t, "high", b.numbers("calibration.bins.high"), []float64{0.6032218525, 0.5767963975}, 1e-9)
	check.Says(t, b.said("calibration"), "25.0 percentage points", "more than chance explains: where the model predicts 70%, 40% is observed")

	b = build(t, quick("", "{calibration: {bins: 7}}"), classes("a", "b"))
	check.Equal(t, "rows in all bins", num.Total(b.numbers("calibration.bins.rows"), 7), 400)
}

func TestAConstantScore(t *testing.T) {
	csv := simulate(1, 100, "p,y", func(i int, _ *rand.Rand) []any { return []any{0.3, num.Bit(i < 20)} })
	b := build(t, given("", "metrics", "roc", "calibration", "thresholds"), csv)
	check.Near(t, "AUC, average precision and precision", []float64{b.metric("auc"), b.metric("average_precision"), b.metric("precision")}, []float64{0.5, 0.2, math.NaN()}, 1e-12)
	check.Equal(t, "ROC", b.texts("roc.curves.fpr")+", "+b.texts("roc.curves.recall"), "0 1, 0 1")
	check.Equal(t, "bins", b.texts("calibration.bins.rows"), "100")
	check.Says(t, b.page(), "No row reaches the threshold", "Precision and MCC are undefined", "not clearly better", "flag every row")
}

func TestOrderLabelsAndRepeatedRowsChangeNoScore(t *testing.T) {
	const repeated = "p,y\n0.3,1\n0.4,0\n0.4,0\n0.6,1\n0.6,1\n0.6,1\n0.8,1\n0.8,0\n0.8,0\n0.1,0\n0.1,0\n0.9,1\n"
	cells := []string{"metrics", "roc", "confusion", "thresholds", "{calibration: {bins: 100}}"}
	weighted := build(t, given("weight: w", cells...), ranked)
	renamed := build(t, given("positive: a", cells...), strings.NewReplacer(",1\n", ",a\n", ",0\n", ",z\n").Replace(repeated))
	for _, name := range []string{"metrics.scores.value", "roc.curves.recall", "roc.curves.precision", "confusion.counts.weight", "thresholds.cuts.lift", "calibration.bins.observed", "calibration.errors.error"} {
		check.Near(t, name, renamed.numbers(name), weighted.numbers(name), 1e-12)
	}
	check.Says(t, renamed.said("roc")+renamed.said("thresholds")+renamed.said("calibration"), "where y is a", "threshold for a", "probability of a")
}

func TestAClassThatTheLabelsLack(t *testing.T) {
	const csv = "a,b,c,y\n.6,.1,.3,a\n.2,.7,.1,a\n.3,.2,.5,c\n.1,.1,.8,c\n.5,.1,.4,c\n"
	b := build(t, strings.Replace(given("", "roc", "confusion", "calibration", "{thresholds: {class: b}}"), "column: p", "column: {a: a, b: b, c: c}", 1), csv)
	check.Equal(t, "classes", b.texts("roc.areas.class"), "a c")
	check.Near(t, "AUC", b.numbers("roc.areas.auc"), []float64{4. / 6, 1}, 1e-12)
	check.Equal(t, "counts", b.texts("confusion.counts.rows"), "1 1 0 0 0 0 1 0 2")
	check.Near(t, "shares of no rows", b.numbers("confusion.counts.share", "actual", "b", "predicted", "b"), []float64{math.NaN()}, 0)
	check.Equal(t, "b is never observed", num.Mean(b.numbers("calibration.bins.observed", "class", "b"), nil), 0)
	check.Says(t, b.page(), "no curve for b", "none of the 5 test rows are b")
	b.write(allFormats...)
}

func TestScoresAreNeverCalledProbabilities(t *testing.T) {
	csv := simulate(1, 200, "p,q,g,y", func(i int, r *rand.Rand) []any {
		x := r.NormFloat64()
		return []any{3 * x, sigmoid(x), i % 2, num.Bit(r.Float64() < sigmoid(x))}
	})
	b := build(t, given("", "metrics", "roc", "thresholds", "slices", "{slices: {by: g}}"), csv)
	check.Equal(t, "metrics", b.texts("metrics.scores.metric"), "auc average_precision")
	for _, c := range b.Cells {
		for _, word := range []string{"probabilit", "log loss", "accuracy", "threshold of"} {
			check.Equal(t, c.ID+" speaks of "+word, strings.Contains(b.said(c.ID), word), false)
		}
	}
	check.Fails(t, refusal(t, given("", "calibration", "confusion"), csv), "no calibration", "no threshold")

	b = build(t, strings.Replace(given("", "{compare: {metric: brier, models: {raw: {column: p}}}}"), "model: {column: p}", "model: {column: q}", 1), csv)
	check.Near(t, "the same ranking", b.numbers("compare.differences.difference"), []float64{0, 0}, 1e-12)
	check.Says(t, b.said("compare"), "goes by AUC", "only the rankings are compared")
}

func TestARegressionThatGivesOnlyScoresHasNoMetric(t *testing.T) {
	trained := build(t, quick("", "predictions"), linear).write(report.Model)["model.txt"]
	custom := strings.Replace(trained, "objective=regression", "objective=custom", 1)
	for _, rest := range []string{
		"model: {path: m.txt}\nanalyses: [metrics]", "model: {path: m.txt}\nanalyses: [slices]", "model: {path: m.txt}\nanalyses: [residuals]",
		"model: {path: m.txt}\nanalyses: [calibration]", "model: {column: z}\nanalyses: [{compare: {models: {m: {path: m.txt}}}}]",
	} {
		_, err := report.Build(t.Context(), save(t, "data: {path: d.csv, target: y, task: regression, test: all}\n"+rest, "d.csv", linear, "m.txt", custom), report.Options{})
		check.Fails(t, err, "report.yaml:3", "scores")
	}
}

func TestResiduals(t *testing.T) {
	// The residuals are 1 … 100, rising with the prediction.
	csv := simulate(1, 100, "p,w,y", func(i int, _ *rand.Rand) []any { return []any{10 * i, num.Bit(i < 20), 11*i + 1} })
	b := build(t, given("", "residuals"), csv)
	summary := func() string {
		return b.texts("residuals.summary.mean") + " " + b.texts("residuals.summary.low") + " " + b.texts("residuals.summary.high")
	}
	check.Equal(t, "mean and percentiles", summary(), "50.5 5 95")
	check.Near(t, "standard error", b.numbers("residuals.summary.se"), []float64{math.Sqrt(101. / 12)}, 1e-12)
	check.Near(t, "bins", b.numbers("residuals.bins.mean"), []float64{17, 50, 83.5}, 1e-12)
	counts := b.numbers("residuals.histogram.rows")
	check.Equal(t, "rows in the histogram", num.Total(counts, len(counts)), 100)
	check.Says(t, b.said("residuals"), "too low by 50.5")

	b = build(t, given("weight: w", "residuals"), csv)
	check.Equal(t, "with weights", summary(), "10.5 1 19")
}

func TestCompareTakesPairedDifferences(t *testing.T) {
	// The errors vary widely, yet those of the rival q are larger by 0.1 in every row.
	csv := simulate(1, 200, "p,q,same,y", func(i int, r *rand.Rand) []any {
		p := float64(i) + 10*r.Float64()
		return []any{p, p + 0.1, p, i}
	})
	b := build(t, given("", "metrics", "{compare: {metric: mae, models: {q: {column: q}, same: {column: same}}}}"), csv)
	for _, column := range []string{"difference", "low", "high"} {
		check.Near(t, column, b.numbers("compare.scores."+column, "metric", "mae")[1:], []float64{0.1, 0}, 1e-9)
	}
	check.Near(t, "values", b.numbers("compare.scores.value", "metric", "mae"), []float64{b.metric("mae"), b.metric("mae") + 0.1, b.metric("mae")}, 1e-9)
	check.Says(t, b.said("compare"), "q is clearly worse", "same is not clearly different")
	check.Fails(t, refusal(t, given("", "{compare: {models: {this model: {column: q}}}}"), csv), "another name")
}

func TestATrainedRivalScoresAsItWouldAlone(t *testing.T) {
	for _, data := range []string{"", "test: 0.3", "test: {where: z > 2}", "weight: z"} {
		csv := classes("a", "b")
		b := build(t, quick(data, "{compare: {models: {simple: {linear: {}}, twin: {gbm: {trees: 30}}}}}"), csv)
		alone := build(t, strings.Replace(quick(data, "metrics"), "gbm: {trees: 30}", "linear: {}", 1), csv)
		check.Near(t, data, b.numbers("compare.scores.value", "model", "simple"), alone.numbers("metrics.scores.value"), 1e-12)
		check.Near(t, "the same model", b.numbers("compare.scores.difference", "model", "twin", "metric", "log_loss"), []float64{0}, 0)
	}
}

func TestWhereAllRowsAreTestRowsATrainedRivalIsScoredOutOfFold(t *testing.T) {
	csv := simulate(1, 300, "x,p,y", func(_ int, r *rand.Rand) []any { return []any{r.Float64(), r.Float64(), r.NormFloat64()} })
	b := build(t, given("", "{compare: {models: {deep: {gbm: {splits: 30, min_leaf: 1}}}}}"), csv)
	check.Within(t, "R² on noise", b.numbers("compare.scores.value", "model", "deep", "metric", "r2")[0], -2, 0)
	check.Says(t, b.said("compare"), "scored out of fold")
}

func TestIntervalsFollowRowsAndGroupsNotWeights(t *testing.T) {
	// Each of 100 groups is the same row eight times.
	csv := simulate(1, 800, "g,copy,w,p,y", func(i int, _ *rand.Rand) []any {
		return []any{i / 8, i % 8, 1000, i / 8, i/8 + i/8%10}
	})
	// The errors 0 … 9 have a variance of 8.25.
	for data, units := range map[string]float64{"": 800, "weight: w": 800, "group: g": 100, "where: copy = 0": 100} {
		b := build(t, given(data, "metrics", "{slices: {by: w}}", "{compare: {models: {exact: {column: y}}}}"), csv)
		for _, table := range []string{"metrics.scores", "slices.scores", "compare.differences"} {
			width := b.numbers(table+".high", "metric", "mae")[0] - b.numbers(table+".low", "metric", "mae")[0]
			check.Within(t, data+" "+table, width/(2*1.96*math.Sqrt(8.25/units)), 0.88, 1.12)
		}
	}
}

func TestAPerfectScoreIsNotCertain(t *testing.T) {
	csv := simulate(1, 40, "p,y", func(i int, _ *rand.Rand) []any { return []any{label(i < 10, "0.9", "0.1"), num.Bit(i < 10)} })
	b := build(t, given("", "metrics"), csv)
	// Wilson's interval for n of n starts at n / (n + z²).
	for name, low := range map[string]float64{"accuracy": 40 / 43.8415, "recall": 10 / 13.8415, "auc": math.NaN()} {
		check.Near(t, name, b.numbers("metrics.scores.low", "metric", name), []float64{low}, 1e-5)
	}
	check.Near(t, "without resamples", build(t, given("", "{metrics: {resamples: 0}}"), csv).numbers("metrics.scores.low", "metric", "recall"), []float64{math.NaN()}, 0)
}
