package report_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"dossier/document"
	"dossier/internal/check"
	"dossier/internal/num"
	"dossier/report"
)

func TestLocalEffectsAreSummedAtTheEdgesAndCentred(t *testing.T) {
	// y = x·z. The rows with x up to 2 have a mean z of 2, and so do those with x = 4: the steps
	// are 2 and 4. The sums 0, 2, 6 have bin middles 1 and 4, with 4 and 2 rows, so the centre is 2.
	b := build(t, exact("drop: w", "{ale: {features: x, bins: 3}}"), product)
	check.Near(t, "edges", b.numbers("ale.curves.value"), []float64{1, 2, 4}, 0)
	check.Near(t, "effects", b.numbers("ale.curves.effect"), []float64{-2, 0, 4}, 1e-12)

	// With weights, z averages 2.5.
	b = build(t, exact("weight: w", "{ale: {features: x, bins: 3}}"), product)
	check.Near(t, "weighted effects", b.numbers("ale.curves.effect"), []float64{-2.5, 0, 5}, 1e-12)

	b = build(t, exact("", "ale"), "c,y\na,5\nb,1\nc,3\nb,1\n")
	check.Near(t, "levels, less the mean of 2.5", b.numbers("ale.curves.effect"), []float64{2.5, -1.5, 0.5}, 1e-12)

	check.Equal(t, "edges of 10 bins", len(build(t, quick("", "{ale: {bins: 10}}"), linear).numbers("ale.curves.value", "feature", "x")), 11)
}

func TestInteractionsFollowFriedman(t *testing.T) {
	// On a full grid, what is left of x·z after both main effects is (x − x̄)(z − z̄).
	x, z := []float64{1, 2, 4, 10}, []float64{1, 3}
	numerator := num.Variance(x, nil) * num.Variance(z, nil)
	b := build(t, exact("drop: w", "interactions"), product)
	check.Near(t, "H²", b.numbers("interactions.pairs.h2"), []float64{numerator / num.Variance([]float64{1, 2, 4, 10, 3, 6, 12, 30}, nil)}, 1e-12)
	check.Near(t, "strength", b.numbers("interactions.pairs.strength"), []float64{math.Sqrt(numerator)}, 1e-12)

	b = build(t, "data: {path: d.csv, target: y}\nmodel: {gbm: {splits: 1}}\nanalyses: [interactions]", linear)
	check.Near(t, "H² of stumps", b.numbers("interactions.pairs.h2"), []float64{0}, 0)
	check.Says(t, b.page(), "No two of these features interact")
}

func TestSingleCurvesGroupsAndPairsFollowTheDefinition(t *testing.T) {
	b := build(t, exact("drop: w", "{pdp: {features: x, ice: true, by: z, pairs: [[x, z]]}}"), product)
	check.Near(t, "the first row", b.numbers("pdp.ice.prediction", "row", "1"), []float64{1, 2, 4}, 1e-12)
	check.Near(t, "the last row", b.numbers("pdp.ice.prediction", "row", "8"), []float64{3, 6, 12}, 1e-12)
	check.Near(t, "groups", b.numbers("pdp.groups.mean"), []float64{1, 2, 4, 3, 6, 12}, 1e-12)
	check.Near(t, "surface", b.numbers("pdp.surfaces.mean"), []float64{1, 2, 4, 3, 6, 12}, 1e-12)
}

func TestCurvesThatCancelOrRestOnFewRowsAreCautioned(t *testing.T) {
	const disagree, few = "disagree with the mean for", "rests on few rows"
	crossed := simulate(1, 1500, "x,side,y", func(i int, r *rand.Rand) []any {
		x := r.NormFloat64()
		return []any{x, label(i%2 == 0, "left", "right"), x*float64(i%2*2-1) + float64(i%2) + r.NormFloat64()/4}
	})
	check.Says(t, build(t, "data: {path: d.csv, target: y}\nmodel: {gbm: {}}\nanalyses: [{pdp: {features: x}}]", crossed).page(), disagree+" x")

	rare := simulate(1, 500, "c,y", func(i int, r *rand.Rand) []any {
		return []any{label(i < 15, "rare", label(i%2 == 0, "a", "b")), float64(i%2) + r.NormFloat64()/4}
	})
	check.Says(t, build(t, quick("", "pdp"), rare).page(), few, "c at rare")

	page := build(t, quick("", "pdp"), linear).page()
	check.Equal(t, "cautions about a plain line", strings.Contains(page, disagree) || strings.Contains(page, few), false)
}

func TestABandIsTwoStandardErrorsEachWay(t *testing.T) {
	width := func(rows int) float64 {
		b := build(t, "data: {path: d.csv, target: y}\nmodel: {linear: {}}\nanalyses: [{pdp: {bands: 400, grid: {x: [0]}}}]", simulate(1, rows, "x,y", func(_ int, r *rand.Rand) []any {
			x := r.NormFloat64()
			return []any{x, x + r.NormFloat64()}
		}))
		return b.numbers("pdp.curves.high")[0] - b.numbers("pdp.curves.low")[0]
	}
	// At the mean of x, a line's standard error is σ/√n.
	check.Near(t, "widths, in standard errors", []float64{width(400) * 20, width(2500) * 50}, []float64{4, 4}, 0.6)
}

// addsUp checks that the base and the features' values give each of the first rows' predictions.
func addsUp(b built, rows int, link func(float64) float64) {
	b.t.Helper()
	for row := range rows {
		sum := b.numbers("shap.base.value")[0]
		for _, value := range b.numbers("shap.values.shap", "row", strconv.Itoa(row+1)) {
			sum += value
		}
		check.Near(b.t, "sum", []float64{link(sum)}, b.numbers("predictions.values.prediction")[row:row+1], 1e-10)
	}
}

func TestShapleyValuesAddUpToThePrediction(t *testing.T) {
	const cells = "{shap: {export: true, rows: all, background: 30}}, predictions"
	for _, model := range []string{"gbm", "linear"} {
		addsUp(build(t, "data: {path: d.csv, target: y}\nmodel: {"+model+": {}}\nanalyses: ["+cells+"]", classes("yes", "no")), 20, sigmoid)
	}

	url := serve(t, func(_ int, request split, w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, request.answer("objects"))
	})
	b, err := trusted(t, save(t, fmt.Sprintf("data: {path: d.csv, target: y}\nmodel: {url: %q, classes: [b, a]}\nanalyses: [%s]", url, cells), "d.csv", classes("a", "b")))
	check.OK(t, err)
	addsUp(b, 20, func(x float64) float64 { return x })
	check.Near(t, "a feature that the server ignores", b.numbers("shap.importance.mean_abs", "feature", "z"), []float64{0}, 0)
	check.Says(t, b.page(), "30 ", "background")
}

func TestExplainAccountsForChosenRowsAndTheWorstErrors(t *testing.T) {
	b := build(t, exact("drop: w", "{explain: {rows: [7]}}"), product)
	parts := b.numbers("explain.contributions.contribution")
	check.Near(t, "base, the mean of y", b.numbers("explain.rows.base"), []float64{8.5}, 1e-12)
	check.Near(t, "sum", []float64{8.5 + parts[0] + parts[1]}, []float64{12}, 1e-12)
	check.Near(t, "what if x differed", b.numbers("explain.curves.response", "feature", "x"), []float64{3, 6, 12}, 1e-12)

	outliers := simulate(1, 300, "x,y", func(i int, r *rand.Rand) []any {
		x := r.NormFloat64()
		return []any{x, x + map[int]float64{40: -20, 200: 30}[i+1]}
	})
	b = build(t, quick("", "{explain: {worst: 2}}"), outliers)
	check.Near(t, "rows", b.numbers("explain.rows.row"), []float64{200, 40}, 0)
	check.Says(t, b.page(), "The largest error is in row 200")
	check.Equal(t, "calls the second error the largest", strings.Contains(build(t, quick("", "{explain: {rows: [200], worst: 1}}"), outliers).page(), "largest error"), false)
}

func TestGroupedFeaturesAreShuffledTogether(t *testing.T) {
	// y = a − b hardly varies, as b follows a. Shuffled as one, they keep their small difference.
	twins := simulate(1, 2000, "a,b,y", func(_ int, r *rand.Rand) []any {
		a, y := r.NormFloat64(), r.NormFloat64()/10
		return []any{a, a - y, y + r.NormFloat64()/1000}
	})
	b := build(t, "data: {path: d.csv, target: y}\nmodel: {linear: {}}\nanalyses: [{importance: {id: each}}, {importance: {groups: {both: [a, b]}}}]", twins)
	check.Near(t, "alone, √2·sd(a)", b.numbers("each.scores.score"), []float64{math.Sqrt2, math.Sqrt2}, 0.08)
	check.Near(t, "together, √2·sd(y)", b.numbers("importance.scores.score"), []float64{math.Sqrt2 / 10}, 0.01)
}

func TestTheSummaryLinksMainFindingsAndEveryCaution(t *testing.T) {
	b := build(t, quick("derive: {twice: 2 * x + z / 9}", "summary", "metrics", "pdp", "ale"), linear)
	var sources []string
	for _, f := range b.cell("summary").Findings {
		check.Equal(t, "found in its cell", slices.ContainsFunc(b.cell(f.From).Findings, func(own document.Finding) bool { return own.Text == f.Text }), true)
		sources = append(sources, f.From+label(f.Caution, "!", ""))
	}
	check.Equal(t, "sources", strings.Join(slices.Compact(sources), " "), "metrics pdp pdp! ale")
	check.Says(t, b.write(report.HTML)["report.html"], ">Figure 1</a>")
}

func TestALongSummaryLeavesOutDetail(t *testing.T) {
	b := build(t, quick("", "summary", "profile", "metrics", "roc", "confusion", "calibration", "importance", "shap", "pdp", "ale"), classes("yes", "no"))
	var sources []string
	for _, f := range b.cell("summary").Findings {
		if !f.Caution {
			sources = append(sources, f.From)
		}
	}
	check.Equal(t, "sources", strings.Join(sources, " "), "profile metrics calibration importance pdp")
}

func TestShapleyDotsCannotBeJoinedIntoRows(t *testing.T) {
	// The second column names each row's first, so dots in one order would give every row away.
	csv := simulate(1, 200, "x,z,y", func(i int, _ *rand.Rand) []any { return []any{float64(i) / 2, float64(i*77%200) / 2, i + i*77%200} })
	b := build(t, quick("", "shap"), csv)
	xs, zs, joined := b.numbers("shap.points.value", "feature", "x"), b.numbers("shap.points.value", "feature", "z"), 0
	for i := range xs {
		joined += num.Bit(int(2*xs[i])*77%200 == int(2*zs[i]))
	}
	check.Within(t, "rows recovered, of 200", float64(joined), 0, 8)
}

func TestAFeatureOfAGroupOrAPeriodIsNotTakenForNoise(t *testing.T) {
	csv := simulate(1, 1000, "site,t,level,x,y", func(i int, r *rand.Rand) []any {
		x, level := r.NormFloat64(), i/200%2
		return []any{fmt.Sprint("site", i/200), i, level, x, 30*float64(level) + x}
	})
	b := build(t, quick("group: site, features: [level, x]", "importance", "pdp"), csv)
	check.Equal(t, "ranking", b.texts("importance.scores.feature"), "level x")
	check.Equal(t, "shape", b.texts("pdp.shapes.shape", "feature", "level"), "rising")

	b = build(t, quick("time: t, test: 0.1, features: [level, x]", "importance"), csv)
	check.Says(t, b.page(), "only one value of level, so a shuffle cannot show")
}

func TestLocalEffectsOfASampleKeepTheirSlope(t *testing.T) {
	csv := simulate(1, 400, "x,w,y", func(i int, r *rand.Rand) []any {
		return []any{float64(i) / 8, num.Bit(i/100 != 1), 3*float64(i)/8 + r.NormFloat64()/1e6}
	})
	for _, c := range [][2]string{{"drop: w", "rows: 20, bins: 50"}, {"weight: w", ""}} {
		b := build(t, "data: {path: d.csv, target: y, "+c[0]+"}\nmodel: {linear: {}}\nanalyses: [{ale: {"+c[1]+"}}]", csv)
		x, effect := b.numbers("ale.curves.value"), b.numbers("ale.curves.effect")
		check.Near(t, "slope", []float64{(slices.Max(effect) - effect[0]) / (slices.Max(x) - x[0])}, []float64{3}, 1e-6)
	}
}

func TestACurveThatNewRowsContradictKeepsItsShape(t *testing.T) {
	csv := simulate(1, 800, "new,x,y", func(i int, r *rand.Rand) []any {
		x := r.NormFloat64()
		return []any{i % 2, x, x * float64(1-i%2*2)}
	})
	b := build(t, quick("features: x, test: {where: new = 1}", "pdp"), csv)
	check.Equal(t, "shape", b.texts("pdp.shapes.shape"), "rising")
	check.Says(t, b.page(), "those rows contradict that curve")
}

func TestAGapThatOutweighsItsCurveIsTheFinding(t *testing.T) {
	csv := simulate(1, 600, "x,y", func(i int, r *rand.Rand) []any {
		return []any{label(i%3 == 0, "", fmt.Sprint(r.Float64())), 30*float64(num.Bit(i%3 == 0)) + r.NormFloat64()/100}
	})
	check.Says(t, build(t, "data: {path: d.csv, target: y}\nmodel: {gbm: {}}\nanalyses: [pdp]", csv).page(), "is 30 with x missing, and otherwise 0")
}

func TestALevelOfOneRowIsNeverNamed(t *testing.T) {
	const cells = "summary, profile, drift, slices, shap, interactions, {pdp: {ice: 3, pairs: [[x, who]]}}, ale, sensitivity, {compare: {features: who, models: {less: {gbm: {trees: 5}}}}}"
	for _, every := range []int{1, 2} {
		csv := simulate(1, 400, "who,x,y", func(i int, r *rand.Rand) []any {
			x := r.NormFloat64()
			return []any{label(i%every == 0, fmt.Sprint("person", i), fmt.Sprint("town", i%3)), x, x + float64(i%3)}
		})
		files := build(t, quick("features: [who, x], test: 0.3", cells), csv).write(report.JSON)
		check.Equal(t, "names a person", strings.Contains(files["report.json"], "person"), false)
		check.Equal(t, "names a town", strings.Contains(files["report.json"], "town"), every == 2)
		check.Says(t, files["report.json"], "that only one row holds are not shown")
	}
}
