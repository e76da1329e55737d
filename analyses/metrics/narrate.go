package metrics

import (
	"math"
	"slices"

	"dossier/analyses"
	"dossier/internal/metric"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/model"
)

func narrate(r *analyses.Result, in *analyses.Input, holdout *model.Holdout, scores map[string]float64) {
	switch target := holdout.Rounds[0].Target(); target.Task {
	case model.Regression:
		narrateRegression(r, in, holdout.Source, scores)
	case model.Binary:
		narrateBinary(r, in, holdout.Source, scores, target)
	case model.Multiclass:
		shares := classShares(target)
		commonest := slices.Index(shares, slices.Max(shares))
		r.Say("On %s, the model picks the right %s %s of the time; always picking %s would be right %s of the time.",
			holdout.Source, in.Label(target.Name), words.Percent(scores["accuracy"]), target.Classes[commonest], words.Percent(shares[commonest]))
		r.Say("Its log loss is %s.", words.Number(scores["log_loss"]))
	}
	var undefined []string
	for _, m := range metric.For(in.Target) {
		if math.IsNaN(scores[m.Name]) {
			undefined = append(undefined, m.Label)
		}
	}
	if n := len(undefined); n > 0 {
		reason := "a class never occurs in these rows, or is never predicted"
		if in.Target.Task == model.Regression {
			reason = "a true value is 0, or all are equal"
		}
		r.Say("%s %s undefined here: %s.", words.Capital(words.And(undefined)), words.Plural(n, "is", "are"), reason)
	}
	if holdout.Caution != "" {
		r.Caution("%s", holdout.Caution)
	}
}

func narrateRegression(r *analyses.Result, in *analyses.Input, source string, scores map[string]float64) {
	r.Say("On %s, the model misses %s by %s on average, with an RMSE of %s.",
		source, in.Label(in.Target.Name), words.Number(scores["mae"]), words.Number(scores["rmse"]))
	if r2 := scores["r2"]; r2 > 0 {
		r.Say("It accounts for %s of the variance.", words.Percent(r2))
	} else if r2 <= 0 {
		r.Caution("The model does no better than always predicting these rows' mean: its R² is %s.", words.Number(r2))
	}
}

// narrateBinary leads with the scores that need no threshold, since 0.5 misleads when a class is rare.
func narrateBinary(r *analyses.Result, in *analyses.Input, source string, scores map[string]float64, target model.Target) {
	positives := "rows where " + in.Label(target.Name) + " is " + target.Classes[1]
	prevalence, threshold := classShares(target)[1], words.Exact(target.Threshold)
	if math.IsNaN(scores["auc"]) {
		r.Say("On %s, which are all of one class, the model's accuracy is %s.", source, words.Percent(scores["accuracy"]))
		return
	}
	r.Say("On %s, the model ranks %s with an AUC of %s and an average precision of %s; guessing would score 0.5 and %s.",
		source, positives, words.Number(scores["auc"]), words.Number(scores["average_precision"]), words.Number(prevalence))
	if precision := scores["precision"]; math.IsNaN(precision) {
		r.Say("At a threshold of %s it finds %s of them.", threshold, words.Percent(scores["recall"]))
	} else {
		r.Say("At a threshold of %s it finds %s of them, and %s of the rows that it flags are right.", threshold, words.Percent(scores["recall"]), words.Percent(precision))
	}
	if prevalence < target.Threshold/2 && scores["recall"] < 0.5 {
		r.Caution("Only %s of the rows are positive, and few reach a probability of %s. Judge the model by AUC and average precision, or lower model.threshold.",
			words.Percent(prevalence), threshold)
	}
}

func classShares(t model.Target) []float64 {
	shares, total := make([]float64, len(t.Classes)), 0.0
	for row, class := range t.Values {
		shares[int(class)] += num.Weight(t.Weights, row)
		total += num.Weight(t.Weights, row)
	}
	for class := range shares {
		shares[class] /= total
	}
	return shares
}
