package metrics

import (
	"math"

	"dossier/analyses"
	"dossier/internal/metric"
	"dossier/internal/words"
	"dossier/model"
)

// String writes a score, with its interval if it has one.
func (s score) String() string {
	if math.IsNaN(s.Low) {
		return words.Number(s.Value)
	}
	return words.Number(s.Value) + " (95% interval " + words.Number(s.Low) + " to " + words.Number(s.High) + ")"
}

func narrate(r *analyses.Result, in *analyses.Input, s analyses.Scored, scores map[string]score) {
	lead, target := scores["auc"], in.Label(in.Target.Name)
	switch {
	case in.Target.Task == model.Regression:
		lead = scores["r2"]
		r.Say("On %s, the model predicts %s with an RMSE of %s; always predicting the mean would give %s.", s.Source, target, scores["rmse"], words.Number(scores["rmse"].Baseline))
		if lead.Value > 0 {
			r.Say("It misses by %s on average, and accounts for %s of the variance.", words.Number(scores["mae"].Value), words.Percent(lead.Value))
		}
	case in.Target.Task == model.Multiclass && !in.Target.Raw:
		r.Say("On %s, the model picks the right %s with an accuracy of %s; always picking the commonest would give %s.", s.Source, target, scores["accuracy"], words.Number(scores["accuracy"].Baseline))
		r.Say("Its log loss is %s, against %s from the classes' shares alone.", words.Number(scores["log_loss"].Value), words.Number(scores["log_loss"].Baseline))
	case math.IsNaN(lead.Value):
		r.Say("All of %s are of one class, so the model's ranking cannot be judged.", s.Source)
	default:
		narrateRanking(r, in, s.Source, scores)
	}
	if floor := lead.Value; !math.IsNaN(floor) {
		if !math.IsNaN(lead.Low) {
			floor = lead.Low
		}
		if floor <= lead.Baseline {
			r.Caution("The model is not clearly better than one that ignores the features, so what it seems to rely on may be chance.")
		}
	}
	narrateUndefined(r, in, scores)
}

// narrateRanking leads with the scores that need no threshold, since 0.5 misleads when a class is rare.
func narrateRanking(r *analyses.Result, in *analyses.Input, source string, scores map[string]score) {
	t, ranked, prevalence := in.Target, "the classes", scores["average_precision"].Baseline
	if t.Task == model.Binary {
		ranked = "rows where " + in.Label(t.Name) + " is " + t.Classes[1]
	}
	r.Say("On %s, the model ranks %s with an AUC of %s and an average precision of %s; guessing would score 0.5 and %s.",
		source, ranked, scores["auc"], words.Number(scores["average_precision"].Value), words.Number(prevalence))
	if t.Raw {
		return
	}
	threshold, recall := words.Exact(t.Threshold), scores["recall"].Value
	if precision := scores["precision"].Value; math.IsNaN(precision) {
		r.Say("No row reaches the threshold of %s.", threshold)
	} else {
		r.Say("At a threshold of %s it finds %s of them, and %s of the rows that it flags are right.", threshold, words.Percent(recall), words.Percent(precision))
	}
	if prevalence < t.Threshold/2 && recall < 0.5 {
		r.Caution("Only %s of the rows are positive, and few reach a probability of %s. Judge the model by AUC and average precision, or lower model.threshold.",
			words.Percent(prevalence), threshold)
	}
}

func narrateUndefined(r *analyses.Result, in *analyses.Input, scores map[string]score) {
	var undefined []string
	for _, m := range metric.For(in.Target) {
		if math.IsNaN(scores[m.Name].Value) {
			undefined = append(undefined, m.Label)
		}
	}
	if n := len(undefined); n > 0 {
		reason := "a class never occurs in these rows, or is never predicted"
		if in.Target.Task == model.Regression {
			reason = "a true value is 0"
			if math.IsNaN(scores["r2"].Value) {
				reason = "all true values are equal"
			}
		}
		r.Say("%s %s undefined here: %s.", words.Capital(words.And(undefined)), words.Plural(n, "is", "are"), reason)
	}
}
