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

// unmodelled writes a spec with no model.
func unmodelled(data string, cells ...string) string {
	return fmt.Sprintf("data: {path: d.csv, %s}\nanalyses: [%s]\n", data, strings.Join(cells, ", "))
}

func TestProfileCountsGapsAndDuplicates(t *testing.T) {
	const csv = "x,c,same,y\n1,a,7,2\n1,a,7,2\n1,a,7,3\nNA,b,7,5\nNA,b,7,5\n5,b,7,9\n"
	b := build(t, unmodelled("target: y", "profile", "{profile: {id: one, features: c}}"), csv)
	for column, want := range map[string]string{"missing": "2", "distinct": "2", "mean": "2", "sd": "2", "min": "1", "median": "1", "max": "5"} {
		check.Equal(t, column, b.texts("profile.columns."+column, "column", "x"), want)
	}
	check.Equal(t, "duplicates, whichever columns are shown", b.texts("profile.duplicates.rows")+" "+b.texts("one.duplicates.rows"), "2 2")
	check.Says(t, b.said("profile"), "only x has gaps, in 33% of the 6 rows", "2 rows repeat", "only one value or none in same")
	check.Says(t, build(t, quick("", "profile"), linear+strings.SplitN(linear, "\n", 2)[1]).said("profile"), "50% of the rows are duplicates")
}

func TestProfileCorrelatesRanks(t *testing.T) {
	b := build(t, unmodelled("", "profile"), "a,b\n1.5,20\n2,10\n3,4000\n4,30\n500,5000\n")
	// 1 − 6·Σd² / (n³ − n), with four ranks one place apart.
	check.Near(t, "Spearman", b.numbers("profile.correlations.correlation"), []float64{1 - 24./120}, 1e-12)
}

func TestProfileFindsLeaks(t *testing.T) {
	for _, share := range []float64{0.4, 0.013} {
		csv := simulate(1, 2000, "honest,many,number,gap,word,y", func(_ int, r *rand.Rand) []any {
			y := r.Float64() < share
			bit := float64(num.Bit(y))
			return []any{bit + r.NormFloat64(), fmt.Sprint("c", r.IntN(700)), bit + r.Float64(), label(y, "", fmt.Sprint(r.Float64())), label(y, "closed", "open"), y}
		})
		b := build(t, unmodelled("target: y", "profile"), csv)
		for feature, want := range map[string]string{"honest": "false", "many": "false", "number": "true", "gap": "true", "word": "true"} {
			check.Equal(t, fmt.Sprint(feature, " at ", share), b.texts("profile.leakage.likely", "feature", feature), want)
		}
		check.Says(t, b.said("profile"), "Likely leakage")
	}
	check.Says(t, build(t, unmodelled("target: y, derive: {twice: 2 * x}", "profile"), linear).said("profile"), "No feature gives y away")
}

func TestDriftIsThePopulationStabilityIndex(t *testing.T) {
	levels := func(first int) string {
		return simulate(1, 1000, "c,still", func(i int, _ *rand.Rand) []any { return []any{label(i < first, "a", "b"), i % 2} })
	}
	b := build(t, unmodelled("", "{drift: {against: new.csv}}"), levels(500), "new.csv", levels(800))
	check.Near(t, "PSI less chance", b.numbers("drift.columns.psi"), []float64{0.3*math.Log(0.8/0.5) - 0.3*math.Log(0.2/0.5) - 2./1000, 0}, 1e-12)
	check.Equal(t, "verdicts", b.texts("drift.columns.verdict"), "large little")

	b = build(t, unmodelled("derive: {d: 1 - still}", "{drift: {against: new.csv}}"), levels(500), "new.csv", "still\n0\n1\n0\n1\n")
	check.Equal(t, "four rows", b.texts("drift.columns.verdict"), "unclear unclear")
	check.Says(t, b.said("drift"), "no column for c", "too few rows")
	check.Fails(t, refusal(t, unmodelled("", "drift"), levels(500)), "needs two tables")
}

func TestDriftGivesTheSameVerdictAtAnySize(t *testing.T) {
	for _, rows := range []int{1000, 500_000} {
		csv := simulate(1, 2*rows, "late,none,small,medium,big,gaps", func(i int, r *rand.Rand) []any {
			late := float64(i % 2)
			draw := func(shift float64) float32 { return float32(r.NormFloat64() + shift*late) }
			return []any{late, draw(0), draw(0.1), draw(0.42), draw(1), label(r.Float64() < 0.3*late, "", "1")}
		})
		b := build(t, unmodelled("test: {where: late = 1}, drop: late", "drift"), csv)
		for column, want := range map[string]string{"none": "little", "small": "little", "medium": "moderate", "big": "large", "gaps": "large"} {
			check.Equal(t, fmt.Sprint(column, " at ", rows), b.texts("drift.columns.verdict", "column", column), want)
		}
		check.Near(t, "shift", b.numbers("drift.columns.shift", "column", "big"), []float64{1}, 0.15)
	}
}

func TestScoringAndDataCellsHoldOnlyAggregates(t *testing.T) {
	csv := simulate(1, 50_000, "x,p,y", func(_ int, r *rand.Rand) []any {
		p := r.Float32()
		return []any{r.Float32(), p, r.Float32() < p}
	})
	files := build(t, given("", "roc", "calibration", "confusion", "thresholds", "{slices: {by: x, resamples: 0}}", "profile", "{drift: {against: d.csv}}"), csv).write(report.HTML, report.JSON)
	check.Within(t, "bytes", float64(len(files["report.html"])+len(files["report.json"])), 1, 400_000)
}
