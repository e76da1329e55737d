package metric

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"dossier/internal/check"
	"dossier/model"
	"dossier/table"
)

func scores(t model.Target, p model.Predictions) map[string]float64 {
	t.Threshold = 0.5
	t.Classes = []string{"a", "b", "c"}[:max(2, len(p))]
	all := map[string]float64{}
	for _, m := range For(t) {
		all[m.Name] = m.Score(t, p)
	}
	return all
}

func TestScoresMatchScikitLearnInAnyRowOrder(t *testing.T) {
	for _, c := range check.Reference[[]struct {
		Task   model.Task
		Y, W   []float64
		P      model.Predictions
		Scores map[string]float64
	}](t, "metrics.json") {
		order := rand.New(rand.NewPCG(1, 1)).Perm(len(c.Y))
		for output := range c.P {
			c.P[output] = table.Take(c.P[output], order)
		}
		got := scores(model.Target{Task: c.Task, Values: c.Y, Weights: c.W}.Take(order), c.P)
		check.Equal(t, "number of metrics", len(got), len(c.Scores))
		for name, want := range c.Scores {
			check.Near(t, string(c.Task)+" "+name, []float64{got[name]}, []float64{want}, 1e-12)
		}
	}
}

func TestAConstantScoreIsNoBetterThanGuessing(t *testing.T) {
	got := scores(model.Target{Task: model.Binary, Values: []float64{1, 0, 0, 0, 0}}, model.Predictions{slices.Repeat([]float64{0.3}, 5)})
	check.Near(t, "auc and average precision", []float64{got["auc"], got["average_precision"]}, []float64{0.5, 0.2}, 1e-15)
}

func TestUndefinedScoresAreNotZero(t *testing.T) {
	for _, c := range []struct {
		task      model.Task
		y, p      []float64
		undefined string
	}{
		{model.Binary, []float64{0, 0}, []float64{0.1, 0.9}, "auc average_precision mcc recall"},
		{model.Binary, []float64{0, 1}, []float64{0.1, 0.2}, "mcc precision"},
		{model.Regression, []float64{0, 1}, []float64{1, 2}, "mape"},
		{model.Regression, []float64{0.1, 0.1, 0.1}, []float64{1, 2, 3}, "r2"},
	} {
		var undefined []string
		for name, score := range scores(model.Target{Task: c.task, Values: c.y}, model.Predictions{c.p}) {
			if math.IsNaN(score) {
				undefined = append(undefined, name)
			}
		}
		slices.Sort(undefined)
		check.Equal(t, "undefined", strings.Join(undefined, " "), c.undefined)
	}
}

func TestEachScoreStaysWithItsClassWhenOneIsAbsent(t *testing.T) {
	// The first class never occurs and is never picked; the others are told apart perfectly.
	got := scores(model.Target{Task: model.Multiclass, Values: []float64{1, 2}}, model.Predictions{{0.2, 0.2}, {0.7, 0.1}, {0.1, 0.7}})
	check.Near(t, "scores", []float64{got["auc"], got["recall"], got["log_loss"]}, []float64{1, 1, -math.Log(0.7)}, 1e-15)
}
