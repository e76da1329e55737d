// Package metric scores predictions, with weights, as scikit-learn defines
// the scores. A score that is undefined is NaN, never 0.
package metric

import (
	"errors"
	"fmt"
	"slices"

	"dossier/internal/words"
	"dossier/model"
)

// A Metric is one way to score predictions.
type Metric struct {
	// Name is the spec's name, and Label the reader's.
	Name, Label string
	Meaning     string
	// Sign is 1 if larger is better, −1 if smaller is, and 0 if neither.
	Sign  float64
	Score func(model.Target, model.Predictions) float64
	tasks []model.Task
}

var (
	regression  = []model.Task{model.Regression}
	binary      = []model.Task{model.Binary}
	classifiers = []model.Task{model.Binary, model.Multiclass}
)

var all = []Metric{
	{"auc", "AUC", "Chance that a row of the class is ranked above a row outside it", 1, perClass(auc), classifiers},
	{"average_precision", "average precision", "Precision averaged over all levels of recall", 1, perClass(averagePrecision), classifiers},
	{"log_loss", "log loss", "Mean of −ln(probability given to the true class)", -1, logLoss, classifiers},
	{"brier", "Brier score", "Mean squared error of the probabilities", -1, brier, classifiers},
	{"accuracy", "accuracy", "Share of rows given the right class", 1, decided(confusion.accuracy), classifiers},
	{"precision", "precision", "Share of rows predicted to be in the class that are", 1, perDecision(outcomes.precision), classifiers},
	{"recall", "recall", "Share of the class's rows that are found", 1, perDecision(outcomes.recall), classifiers},
	{"fpr", "false positive rate", "Share of negative rows predicted positive", -1, perDecision(outcomes.falsePositiveRate), binary},
	{"selection_rate", "selection rate", "Share of all rows predicted positive", 0, perDecision(outcomes.selectionRate), binary},
	{"f1", "F1", "Harmonic mean of precision and recall", 1, perDecision(outcomes.f1), classifiers},
	{"mcc", "MCC", "Correlation between predicted and true classes", 1, decided(confusion.mcc), classifiers},
	{"rmse", "RMSE", "Root of the mean squared error", -1, rmse, regression},
	{"mae", "MAE", "Mean absolute error", -1, mae, regression},
	{"mape", "MAPE", "Mean absolute error as a share of the true value", -1, mape, regression},
	{"r2", "R²", "Share of the variance that the model accounts for", 1, r2, regression},
}

// For lists the metrics that suit a target. Raw scores have only those of ranking. With no task, all suit.
func For(t model.Target) []Metric {
	return slices.DeleteFunc(slices.Clone(all), func(m Metric) bool {
		return t.Task != "" && !slices.Contains(m.tasks, t.Task) || t.Raw && m.Name != "auc" && m.Name != "average_precision"
	})
}

// Objective returns the named metric, by which models of the target can be
// ranked. No name means RMSE, log loss, or for raw scores AUC.
func Objective(name string, t model.Target) (Metric, error) {
	switch {
	case name != "":
	case t.Raw:
		name = "auc"
	case t.Task == model.Regression:
		name = "rmse"
	default:
		name = "log_loss"
	}
	var suited []string
	for _, m := range For(t) {
		if m.Sign != 0 {
			suited = append(suited, m.Name)
		}
	}
	i := slices.IndexFunc(all, func(m Metric) bool { return m.Name == name })
	switch {
	case len(suited) == 0:
		return Metric{}, errors.New("the model gives scores that are not in the target's units, so no metric applies")
	case i < 0:
		return Metric{}, errors.New(words.Unknown("metric", name, suited))
	case !slices.Contains(suited, name) && t.Raw:
		return Metric{}, fmt.Errorf("the model gives scores and not probabilities, so use %s", words.Or(suited))
	case !slices.Contains(suited, name):
		return Metric{}, fmt.Errorf("%s cannot rank %s models; use %s", name, t.Task, words.Or(suited))
	}
	return all[i], nil
}

// Direction says which way is better.
func (m Metric) Direction() string {
	switch {
	case m.Sign > 0:
		return "higher"
	case m.Sign < 0:
		return "lower"
	}
	return ""
}
