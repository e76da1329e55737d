package tuning

import (
	"math"
	"slices"

	"dossier/analyses"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/model"
)

func (s search) narrate(r *analyses.Result, in *analyses.Input) error {
	best := s.Candidates[s.Chosen]
	score := s.metric.Label + " is " + s.format(best.Score)
	if !math.IsNaN(best.SD) {
		score += ", with a standard deviation of " + s.format(best.SD) + " between folds"
	}
	if len(s.varied) == 0 {
		r.Say("There is one candidate. Under %s, its %s.", s.Scheme, score)
	} else {
		r.Say("The best of %s has %s. Its cross-validated %s.", words.Count(len(s.Candidates), "candidate"), words.And(settings(best, s.varied)), score)
		s.narrateRivals(r)
		if err := s.narrateFreshScore(r, in); err != nil {
			return err
		}
		s.cautionAtLimit(r)
	}
	if s.Undefined > 0 {
		r.Caution("%s is undefined in %d of the %s, which are left out of every score.", words.Capital(s.metric.Label), s.Undefined, words.Count(s.Folds, "fold"))
	}
	return nil
}

func (s search) narrateRivals(r *analyses.Result) {
	scored := slices.DeleteFunc(slices.Clone(s.ranked), func(i int) bool { return math.IsNaN(s.Candidates[i].Score) })
	best, worst := s.Candidates[s.Chosen], s.Candidates[scored[len(scored)-1]]
	switch {
	case len(scored) < 2:
	case math.Abs(best.Score-worst.Score) < best.SD/2:
		r.Say("The choice matters little: even the worst candidate scores %s.", s.format(worst.Score))
	default:
		r.Say("The worst, with %s, scores %s.", words.And(settings(worst, s.varied)), s.format(worst.Score))
	}
}

// narrateFreshScore gives the winner's score on rows or folds that did not pick it.
func (s search) narrateFreshScore(r *analyses.Result, in *analyses.Input) error {
	holdout, err := in.Holdout()
	if err != nil {
		return err
	}
	if holdout.Caution != "" {
		r.Caution("%s", holdout.Caution)
		return nil
	}
	var scores []float64
	for _, trial := range slices.Concat(holdout.Rounds...) { // fold by fold, as the candidates were scored
		scores = append(scores, s.metric.Score(trial.Target, trial.Predictions))
	}
	where := "freshly drawn folds"
	if in.Test {
		where = holdout.Source
	}
	r.Say("A winner tends to look better than it is; on %s, its %s is %s.", where, s.metric.Label, s.format(num.Mean(slices.DeleteFunc(scores, math.IsNaN), nil)))
	return nil
}

// cautionAtLimit speaks up when the most trees won, and the last of them still helped.
func (s search) cautionAtLimit(r *analyses.Result) {
	best := s.Candidates[s.Chosen]
	trees := best.Params[0].Value
	if s.name(s.varied[0]) != "trees" || slices.ContainsFunc(s.Candidates, func(c model.Candidate) bool { return c.Params[0].Value > trees }) {
		return
	}
	for _, c := range slices.Backward(s.Candidates[:s.Chosen]) {
		if c.Params[0].Value <= 0.8*trees && slices.Equal(c.Params[1:], best.Params[1:]) {
			if math.Abs(best.Score-c.Score) > best.SD/4 {
				r.Caution("The score was still improving at %s, the most that were tried. More trees may do better.", words.Count(int(trees), "tree"))
			}
			return
		}
	}
}
