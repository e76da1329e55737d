package model

import (
	"dossier/table"
)

// A Trial is a model, some rows, and its predictions for them.
type Trial struct {
	// Model is nil if the predictions came with the data.
	Model       Model
	Features    *table.Table
	Target      Target
	Predictions Predictions
}

// A Round holds each scored row once: the test rows, or all folds of one repeat.
type Round []Trial

// A Holdout is the evidence on which a model may be scored.
type Holdout struct {
	Rounds []Round
	// Source says where the rows came from, as in "the 250 test rows".
	Source string
	// Caution says why the scores may still be too good, or is empty.
	Caution string
}

// Take returns the trial of the given rows.
func (t Trial) Take(rows []int) Trial {
	return Trial{t.Model, t.Features.Take(rows), t.Target.Take(rows), t.Predictions.Take(rows)}
}

// Predictions returns the predictions for the rows of [Round.Target].
func (r Round) Predictions() (pooled Predictions) {
	for _, trial := range r {
		pooled = pooled.Append(trial.Predictions)
	}
	return pooled
}

// Target returns the truth for the rows of all trials, one trial after another.
func (r Round) Target() Target {
	pooled := r[0].Target
	pooled.Values, pooled.Weights = nil, nil
	for _, trial := range r {
		pooled.Values = append(pooled.Values, trial.Target.Values...)
		pooled.Weights = append(pooled.Weights, trial.Target.Weights...)
	}
	return pooled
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
