package model

import (
	"dossier/internal/num"
	"dossier/table"
)

// A Trial is a model, some rows, and its predictions for them.
type Trial struct {
	// Model is nil if the predictions came with the data.
	Model       Model
	Features    *table.Table
	Target      Target
	Predictions Predictions
	// Rows has each row's position among those that cells read.
	Rows []int
}

// Take returns the trial of the given rows.
func (t Trial) Take(rows []int) Trial {
	return Trial{t.Model, t.Features.Take(rows), t.Target.Take(rows), t.Predictions.Take(rows), table.Take(t.Rows, rows)}
}

// A Round holds each scored row once: the test rows, or all folds of one repeat.
type Round []Trial

// A Holdout is the evidence on which a model may be scored: rows that it was not trained on.
type Holdout struct {
	Rounds []Round
	// Source says where the rows came from, as in "the 250 test rows", and Scheme how they were folded, if they were.
	Source, Scheme string
	// Caution says why the scores may still be too good, or is empty.
	Caution string
}

// Joined returns the rows of all trials, one trial after another, with no model and no features.
func (r Round) Joined() Trial {
	joined := Trial{Features: table.New(), Target: r[0].Target}
	t := &joined.Target
	t.Values, t.Weights, t.Groups = nil, nil, nil
	for _, trial := range r {
		t.Values, t.Weights, t.Groups = append(t.Values, trial.Target.Values...), append(t.Weights, trial.Target.Weights...), append(t.Groups, trial.Target.Groups...)
		joined.Predictions, joined.Rows = joined.Predictions.Append(trial.Predictions), append(joined.Rows, trial.Rows...)
	}
	return joined
}

// Features returns those of [Round.Joined]'s rows.
func (r Round) Features() *table.Table {
	if len(r) == 1 {
		return r[0].Features
	}
	joined := table.New()
	for j, c := range r[0].Features.Columns {
		var values []float64
		for _, trial := range r {
			values = append(values, trial.Features.Columns[j].Numbers...)
		}
		joined.Columns = append(joined.Columns, c.Like(values))
	}
	return joined
}

// Pooled is [Round.Joined] in the data's order, which is the same in every round.
func (r Round) Pooled() Trial {
	if len(r) == 1 {
		return r[0]
	}
	joined := r.Joined()
	return joined.Take(num.Order(num.Floats(joined.Rows)))
}

// A Tuning is the outcome of choosing a model's settings by cross-validation.
type Tuning struct {
	Metric string
	// Scheme describes the folds, as in "5-fold cross-validation, stratified by class".
	Scheme     string
	Candidates []Candidate
	// Chosen is the position of the winner in Candidates.
	Chosen int
	// Folds counts the folds of all repeats, and Undefined those in which the
	// metric has no value, which are left out of every score.
	Folds, Undefined int
}

// A Candidate is one combination of settings, with the mean and the standard
// deviation of its scores over the folds.
type Candidate struct {
	Params    []Param
	Score, SD float64
}
