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
	tasks []model.Task

	// A metric is a mean of losses, a score of a ranking, or a score of decisions.
	loss    *rowLoss
	ranking func(Areas) float64
	decided func(confusion) float64
	// among gives the weight of which the metric is a share, if it is one.
	among func(outcomes) float64
}

var (
	regression  = []model.Task{model.Regression}
	binary      = []model.Task{model.Binary}
	classifiers = []model.Task{model.Binary, model.Multiclass}
)

var all = []Metric{
	{Name: "auc", Label: "AUC", Meaning: "Chance that a row of the class is ranked above a row outside it", Sign: 1, tasks: classifiers, ranking: func(a Areas) float64 { return a.AUC }},
	{Name: "average_precision", Label: "average precision", Meaning: "Precision averaged over all levels of recall", Sign: 1, tasks: classifiers, ranking: func(a Areas) float64 { return a.AveragePrecision }},
	{Name: "log_loss", Label: "log loss", Meaning: "Mean of −ln(probability given to the true class)", Sign: -1, tasks: classifiers, loss: &logLoss},
	{Name: "brier", Label: "Brier score", Meaning: "Mean squared error of the probabilities", Sign: -1, tasks: classifiers, loss: &squaredError},
	{Name: "accuracy", Label: "accuracy", Meaning: "Share of rows given the right class", Sign: 1, tasks: classifiers, decided: confusion.accuracy, among: outcomes.all},
	{Name: "precision", Label: "precision", Meaning: "Share of rows predicted to be in the class that are", Sign: 1, tasks: classifiers, decided: perClass(outcomes.precision), among: outcomes.flagged},
	{Name: "recall", Label: "recall", Meaning: "Share of the class's rows that are found", Sign: 1, tasks: classifiers, decided: perClass(outcomes.recall), among: outcomes.inside},
	{Name: "fpr", Label: "false positive rate", Meaning: "Share of negative rows predicted positive", Sign: -1, tasks: binary, decided: perClass(outcomes.falsePositiveRate), among: outcomes.outside},
	{Name: "selection_rate", Label: "selection rate", Meaning: "Share of all rows predicted positive", tasks: binary, decided: perClass(outcomes.selectionRate), among: outcomes.all},
	{Name: "f1", Label: "F1", Meaning: "Harmonic mean of precision and recall", Sign: 1, tasks: classifiers, decided: perClass(outcomes.f1)},
	{Name: "mcc", Label: "MCC", Meaning: "Correlation between predicted and true classes", Sign: 1, tasks: classifiers, decided: confusion.mcc},
	{Name: "rmse", Label: "RMSE", Meaning: "Root of the mean squared error", Sign: -1, tasks: regression, loss: &squaredError},
	{Name: "mae", Label: "MAE", Meaning: "Mean absolute error", Sign: -1, tasks: regression, loss: &absoluteError},
	{Name: "mape", Label: "MAPE", Meaning: "Mean absolute error as a share of the true value", Sign: -1, tasks: regression, loss: &relativeError},
	{Name: "r2", Label: "R²", Meaning: "Share of the variance that the model accounts for", Sign: 1, tasks: regression, loss: &squaredError},
}

// Names returns the metrics' names, and a map from each to the reader's.
func Names(metrics []Metric) (names []string, labels map[string]string) {
	labels = map[string]string{}
	for _, m := range metrics {
		names, labels[m.Name] = append(names, m.Name), words.Capital(m.Label)
	}
	return names, labels
}

// Pick returns those of the named metrics that suit a target, in the order given.
func Pick(t model.Target, names ...string) (picked []Metric) {
	suited := For(t)
	for _, name := range names {
		if i := slices.IndexFunc(suited, func(m Metric) bool { return m.Name == name }); i >= 0 {
			picked = append(picked, suited[i])
		}
	}
	return picked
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
