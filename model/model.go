// Package model says what Dossier asks of a model. Predict is all that a
// model needs; the other interfaces answer the same questions faster.
package model

import (
	"context"

	"dossier/table"
)

// Predictions are on the response scale, indexed by output and then by row.
// Regression has one output, the value. A binary classifier has one, the
// positive class's probability. A multiclass one has a probability per class.
type Predictions [][]float64

// Append returns p with more rows. P may be nil.
func (p Predictions) Append(more Predictions) Predictions {
	if p == nil {
		p = make(Predictions, len(more))
	}
	for output := range p {
		p[output] = append(p[output], more[output]...)
	}
	return p
}

// Take returns the predictions for the given rows.
func (p Predictions) Take(rows []int) (taken Predictions) {
	for _, values := range p {
		taken = append(taken, table.Take(values, rows))
	}
	return taken
}

// A Model predicts. It matches features and their levels by name, and is safe
// for concurrent use.
type Model interface {
	Predict(ctx context.Context, features *table.Table) (Predictions, error)
}

// Func makes a model of a function.
type Func func(ctx context.Context, features *table.Table) (Predictions, error)

// Predict calls the function.
func (f Func) Predict(ctx context.Context, features *table.Table) (Predictions, error) {
	return f(ctx, features)
}

// Influential is a model that knows how much its training gained from each feature.
type Influential interface {
	// Influence returns the fall in squared error from the splits on a feature.
	Influence(feature string) float64
}

// Staged is a model built in steps, such as boosting rounds. Its first steps
// are a model too, so one fit serves every smaller size.
type Staged interface {
	Model
	// First returns the model after the given number of steps.
	First(steps int) Model
	// Stages calls visit with the predictions after each of the ascending
	// numbers of steps. The predictions are valid during that call only.
	Stages(ctx context.Context, features *table.Table, steps []int, visit func(stage int, p Predictions)) error
}

// A Param is one of a model's settings, under the spec's name for it.
type Param struct {
	Name  string
	Value float64
}

// A Trainer fits a model with fixed settings to rows of the data it was made for.
type Trainer interface {
	// Params returns the settings, with the model cut to the given number of steps.
	Params(steps int) []Param
	// Train fits the given rows, and calls tick after each step.
	Train(ctx context.Context, rows []int, steps int, seed uint64, tick func()) (Staged, error)
}
