package report_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"dossier/internal/check"
	"dossier/internal/num"
)

// chanceOf is the true probability in the simulated classifications, where x is standard normal.
func chanceOf(x float64) float64 { return sigmoid(1.5*x - 0.5) }

// trueScores integrates the scores of predicting chanceOf(x).
func trueScores() map[string]float64 {
	const step = 0.001
	var positives, negatives, pairs, logLoss, brier, right, found float64
	for x := -8.0; x < 8; x += step {
		mass, p := math.Exp(-x*x/2)/math.Sqrt(2*math.Pi)*step, chanceOf(x)
		pairs += mass * p * (negatives + mass*(1-p)/2)
		positives, negatives = positives+mass*p, negatives+mass*(1-p)
		logLoss -= mass * (p*math.Log(p) + (1-p)*math.Log(1-p))
		brier, right, found = brier+mass*p*(1-p), right+mass*max(p, 1-p), found+mass*p*float64(num.Bit(p >= 0.5))
	}
	return map[string]float64{"auc": pairs / (positives * negatives), "log_loss": logLoss, "brier": brier, "accuracy": right, "recall": found / positives}
}

// A design is a way to simulate rows, each with four features, a group, a weight, a prediction and the truth.
type design struct {
	name, data string
	// outcome returns the prediction and the truth. Noise is standard normal, and half of its variance may be the group's.
	outcome func(x, noise float64) (p, y float64)
}

func regressionOutcome(x, noise float64) (p, y float64) { return 2 * x, 2*x + noise }

func binaryOutcome(x, noise float64) (p, y float64) {
	return chanceOf(x), float64(num.Bit(math.Erfc(noise/math.Sqrt2)/2 < chanceOf(x)))
}

var designs = []design{
	{"binary", "", binaryOutcome},
	{"regression", "", regressionOutcome},
	{"weights", "weight: w", regressionOutcome},
	{"groups", "group: g", regressionOutcome},
	{"binary groups", "group: g", binaryOutcome},
}

func (d design) binary() bool { return strings.HasPrefix(d.name, "binary") }

// report simulates rows in groups of four. The prediction follows x, and is as good as can be, unless weak
// is set: then the noise is doubled, or the probability reversed, in the fifth of the rows where b is k0.
func (d design) report(t *testing.T, seed uint64, rows int, weak bool, cells ...string) built {
	var shared, a float64
	csv := simulate(seed, rows, "x,a,b,c,g,w,p,y", func(i int, r *rand.Rand) []any {
		if i%4 == 0 || !strings.Contains(d.data, "group") {
			shared, a = r.NormFloat64(), r.NormFloat64()
		}
		x, level, noise := r.NormFloat64(), r.IntN(5), (shared+r.NormFloat64())/math.Sqrt2
		p, y := d.outcome(x, noise)
		if weak && level == 0 && d.binary() {
			p = 1 - p
		} else if weak && level == 0 {
			y += noise
		}
		return []any{float32(x), float32(a), fmt.Sprint("k", level), r.IntN(2), i / 4, 10 + r.IntN(90), float32(p), float32(y)}
	})
	return build(t, given("features: [x, a, b, c], "+d.data, cells...), csv)
}

func TestSimulatedIntervalsCoverTheTruth(t *testing.T) {
	const runs, rows = 500, 240
	for _, d := range designs[:4] {
		truths, covered := map[string]float64{"rmse": 1, "mae": math.Sqrt(2 / math.Pi), "r2": 0.8}, map[string]int{}
		if d.binary() {
			truths = trueScores()
		}
		for seed := range uint64(runs) {
			b := d.report(t, seed, rows, false, "{metrics: {resamples: 400}}")
			for name, truth := range truths {
				covered[name] += num.Bit(b.numbers("metrics.scores.low", "metric", name)[0] <= truth && truth <= b.numbers("metrics.scores.high", "metric", name)[0])
			}
		}
		for _, name := range slices.Sorted(maps.Keys(truths)) {
			share := 100 * float64(covered[name]) / runs
			if t.Logf("%s, %s: %.1f%% of %d intervals cover the truth", d.name, name, share, runs); share < 92 || share > 98 {
				t.Errorf("%s, %s: want 92%% to 98%%", d.name, name)
			}
		}
	}
}

func TestSimulatedNoiseRarelyGivesAFinding(t *testing.T) {
	const runs, rows = 200, 300
	alarms := map[string]int{}
	for _, d := range designs {
		before := alarms["weak segment"]
		for seed := range uint64(runs) {
			b := d.report(t, 1000+seed, rows, false, "{slices: {resamples: 0}}", "{slices: {id: named, by: b, resamples: 0}}", "calibration")
			alarms["weak segment"] += num.Bit(b.cell("slices").Tables["segments"].Len() > 0)
			alarms["weak named group"] += num.Bit(!strings.Contains(b.said("named"), "no group is weaker"))
			alarms["miscalibration"] += num.Bit(strings.Contains(b.said("calibration"), "more than chance"))
		}
		share := 100 * float64(alarms["weak segment"]-before) / runs
		t.Logf("%s: %.1f%% of %d reports name a weak segment", d.name, share, runs)
		if share > 8 { // two standard errors above 5%
			t.Errorf("%s: want about 5%% or fewer", d.name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(alarms)) {
		share := 100 * float64(alarms[name]) / float64(runs*len(designs))
		t.Logf("%s: a false alarm in %.1f%% of all %d reports", name, share, runs*len(designs))
		check.Within(t, name, share, 0, 6)
	}
}

func TestSimulatedWeakSegmentsAreFound(t *testing.T) {
	const runs, rows = 25, 600
	for _, d := range designs {
		found := 0
		for seed := range uint64(runs) {
			b := d.report(t, 2000+seed, rows, true, "{slices: {resamples: 0}}")
			found += num.Bit(b.cell("slices").Tables["segments"].Len() > 0 && strings.Contains(b.column("slices.segments.segment").At(0).Text, "b is k0"))
		}
		t.Logf("%s: %d of %d reports name the planted segment first", d.name, found, runs)
		check.Within(t, d.name, float64(found), 0.9*runs, runs)
	}
}
