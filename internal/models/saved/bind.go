package saved

import (
	"context"
	"math"
	"slices"

	"dossier/internal/models/linear"
	"dossier/internal/models/link"
	"dossier/internal/models/trees"
	"dossier/internal/num"
	"dossier/model"
	"dossier/table"
)

// An Arrangement turns a model's outputs into the report's.
type Arrangement struct {
	// Order has the model's class for each of the report's. It is nil for a
	// regression. Two classes give one output, for the report's second.
	Order []int
	// Transform turns a regression's outputs back into the target's units.
	Transform link.Link
}

// Bind returns the model as a function of the features. Trees and linear
// models are rewritten over them, so that their fast paths still apply.
// Trees are rewritten in place, so a model can be bound only once.
func (w *Wiring) Bind(features *table.Table, a Arrangement) (model.Model, error) {
	if err := w.checkLevels(features); err != nil {
		return nil, err
	}
	feeds, err := w.feeds(features)
	if err != nil {
		return nil, err
	}
	schema := trees.SchemaOf(features)
	if w.Opaque != nil {
		return &adapted{schema, w.Opaque, w.inputTable(feeds), func(p model.Predictions) model.Predictions { return w.arrange(p, a) }}, nil
	}
	terms := make([]linear.Term, len(w.Slots))
	for i, slot := range w.Slots {
		terms[i] = linear.Term{Feature: feeds[slot.Input].feature, Apply: slot.over(feeds[slot.Input])}
	}
	mix, finish := w.mix(a)
	if w.Linear != nil {
		for i := range terms {
			terms[i].Weights = make([]float64, len(mix))
			for output, from := range mix {
				for k, share := range from {
					terms[i].Weights[output] += share * w.Linear.Weights[k][i]
				}
			}
		}
		return &linear.Model{Schema: schema, Terms: terms, Bias: mixed(mix, w.Linear.Bias), Link: finish}, nil
	}
	e := w.mixTrees(mix, finish)
	if slices.ContainsFunc(w.Slots, func(s Slot) bool { return s.Jumps && feeds[s.Input].byLevel == nil }) {
		e.Features = make([]trees.Feature, len(terms))
		return &adapted{schema, e, slotTable(terms), func(p model.Predictions) model.Predictions { return p }}, nil
	}
	w.rewrite(e, schema, terms)
	return e, nil
}

// over returns the slot as a function of its feature's numbers or codes.
func (s Slot) over(f feed) func(float64) float64 {
	apply := func(x float64) float64 {
		v := f.value(x)
		if x = v.Number; s.Apply != nil {
			x = s.Apply(v)
		} else if s.Single {
			x = Single(v)
		}
		if x == 0 && s.ZeroIsMissing && f.byLevel != nil {
			return math.NaN()
		}
		return x
	}
	if f.byLevel == nil {
		return apply
	}
	byCode, gap := make([]float64, len(f.byLevel)-1), apply(math.NaN())
	for code := range byCode {
		byCode[code] = apply(float64(code))
	}
	return func(code float64) float64 {
		if math.IsNaN(code) {
			return gap
		}
		return byCode[int(code)]
	}
}

// mix returns each of the report's raw scores as a weighted sum of the model's, and their link.
func (w *Wiring) mix(a Arrangement) (mix [][]float64, finish link.Link) {
	finish = w.Link.Then(a.Transform)
	if a.Order == nil {
		return [][]float64{{1}}, finish
	}
	mix = num.Matrix[float64](len(a.Order), w.Outputs())
	switch {
	case len(a.Order) > 2:
		for output, class := range a.Order {
			mix[output][class] = 1
		}
		return mix, finish
	case w.Outputs() == 1 && a.Order[1] == 1:
		mix[0][0] = 1
	case w.Outputs() == 1:
		mix[0][0], finish = -1, finish.Mirror(float64(num.Bit(w.Output == Probabilities)))
	case w.Link.Scale == link.Softmax.Scale: // over two classes, it is the sigmoid of their difference
		mix[0][a.Order[1]], mix[0][a.Order[0]], finish = 1, -1, link.Sigmoid
	default:
		mix[0][a.Order[1]] = 1
	}
	return mix[:1], finish
}

func mixed(mix [][]float64, raw []float64) []float64 {
	out := make([]float64, len(mix))
	for output, from := range mix {
		for k, share := range from {
			out[output] += share * raw[k]
		}
	}
	return out
}

// An adapted model computes another's inputs before it, and arranges its outputs after.
type adapted struct {
	schema []trees.Feature
	inner  model.Model
	before func(columns [][]float64) *table.Table
	after  func(model.Predictions) model.Predictions
}

func (a *adapted) Predict(ctx context.Context, features *table.Table) (model.Predictions, error) {
	columns, err := trees.Match(a.schema, features)
	if err != nil {
		return nil, err
	}
	p, err := a.inner.Predict(ctx, a.before(columns))
	if err != nil {
		return nil, err
	}
	return a.after(p), nil
}

func slotTable(terms []linear.Term) func([][]float64) *table.Table {
	return func(columns [][]float64) *table.Table {
		t := table.New()
		for _, term := range terms {
			values := slices.Clone(columns[term.Feature])
			for row, x := range values {
				values[row] = term.Apply(x)
			}
			t.Columns = append(t.Columns, table.Numbers("", values))
		}
		return t
	}
}

// inputTable gives each input under the model's name, and as the kind of value that it takes.
func (w *Wiring) inputTable(feeds []feed) func([][]float64) *table.Table {
	lookups := make([]*table.Column, len(feeds))
	for i, f := range feeds {
		lookups[i] = table.Values(w.Inputs[i].Name, f.byLevel)
		if w.Inputs[i].Flag && f.byLevel != nil {
			lookups[i].Kind = table.Flag
		}
	}
	return func(columns [][]float64) *table.Table {
		t := table.New()
		for i, f := range feeds {
			values := columns[f.feature]
			if f.byLevel != nil {
				values = slices.Clone(values)
				for row, code := range values {
					if math.IsNaN(code) {
						code = float64(len(f.byLevel) - 1)
					}
					values[row] = lookups[i].Numbers[int(code)]
				}
			}
			t.Columns = append(t.Columns, lookups[i].Like(values))
		}
		return t
	}
}

// arrange puts an opaque model's predictions on the report's scale. They must have been checked.
func (w *Wiring) arrange(p model.Predictions, a Arrangement) model.Predictions {
	switch {
	case a.Order == nil:
		a.Transform.Apply(p)
	case len(a.Order) > 2:
		return table.Take(p, a.Order)
	case len(p) == 2:
		return p[a.Order[1]:][:1]
	case a.Order[1] == 0:
		link.Each("", func(x float64) float64 { return float64(num.Bit(w.Output != Scores)) - x }).Apply(p)
	}
	return p
}
