// Package linear is linear and logistic regression: the model, and its trainer.
package linear

import (
	"context"
	"math"
	"slices"

	"dossier/internal/models/link"
	"dossier/internal/models/trees"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/internal/work"
	"dossier/model"
	"dossier/table"
)

// A Model predicts Link(Bias + Σ weight × term).
type Model struct {
	Schema []trees.Feature
	Terms  []Term
	// Bias has one raw score per output.
	Bias []float64
	Link link.Link
}

// A Term is a number computed from one feature, with its weight in each output.
type Term struct {
	Feature int
	Apply   func(x float64) float64
	Weights []float64
}

const blockRows = 4096

// Predict returns each row's response.
func (m *Model) Predict(ctx context.Context, features *table.Table) (model.Predictions, error) {
	_, raw, err := m.scores(ctx, features)
	if err == nil {
		m.Link.Apply(raw)
	}
	return raw, err
}

func (m *Model) scores(ctx context.Context, features *table.Table) (columns, raw [][]float64, err error) {
	if columns, err = trees.Match(m.Schema, features); err != nil {
		return nil, nil, err
	}
	for _, bias := range m.Bias {
		raw = append(raw, slices.Repeat([]float64{bias}, features.Len()))
	}
	effects := m.effects()
	blocks := work.Blocks{Rows: features.Len(), Size: blockRows}
	return columns, raw, work.Each(ctx, blocks.Len(), func(i int) error {
		start, end := blocks.Bounds(i)
		for j, e := range effects {
			for output := range raw {
				e.add(raw[output][start:end], output, columns[j][start:end], 1)
			}
		}
		return nil
	})
}

// An effect is one feature's part of the raw scores.
type effect struct {
	terms []Term
	// byLevel[output] has a categorical's part for each level, and last for a gap.
	byLevel [][]float64
}

// effects returns each feature's.
func (m *Model) effects() []effect {
	effects := make([]effect, len(m.Schema))
	for _, term := range m.Terms {
		effects[term.Feature].terms = append(effects[term.Feature].terms, term)
	}
	for j, f := range m.Schema {
		if f.Categorical {
			codes := append(num.Floats(num.Sequence(len(f.Levels))), math.NaN())
			byLevel := num.Matrix[float64](len(m.Bias), len(codes))
			for output := range byLevel {
				effects[j].add(byLevel[output], output, codes, 1)
			}
			effects[j].byLevel = byLevel
		}
	}
	return effects
}

// add adds sign × the effect of each value to its score.
func (e effect) add(scores []float64, output int, values []float64, sign float64) {
	if e.byLevel != nil {
		parts := e.byLevel[output]
		for row, code := range values {
			if math.IsNaN(code) {
				code = float64(len(parts) - 1)
			}
			scores[row] += sign * parts[int(code)]
		}
		return
	}
	for _, term := range e.terms {
		weight := sign * term.Weights[output]
		for row, x := range values {
			scores[row] += float64(weight * term.Apply(x))
		}
	}
}

// Sweep computes partial dependence from each row's score without the feature.
func (m *Model) Sweep(ctx context.Context, features *table.Table, weights []float64, grids []*table.Column, tick func()) ([]model.Predictions, error) {
	columns, raw, err := m.scores(ctx, features)
	if err != nil {
		return nil, err
	}
	places, effects := trees.Places(m.Schema, grids), m.effects()
	return work.Map(ctx, len(grids), func(g int) (model.Predictions, error) {
		defer tick()
		others, means := make([][]float64, len(raw)), num.Matrix[float64](len(raw), grids[g].Len())
		for output := range raw {
			others[output] = slices.Clone(raw[output])
		}
		if j := places[g]; j >= 0 {
			values, err := m.Schema[j].Encode(grids[g])
			if err != nil {
				return nil, err
			}
			for output, e := 0, effects[j]; output < len(raw); output++ {
				e.add(others[output], output, columns[j], -1)
				e.add(means[output], output, values, 1)
			}
		}
		return means, m.average(ctx, means, others, weights)
	})
}

// average turns each grid point's own effect into the mean response, given the other features' scores.
func (m *Model) average(ctx context.Context, means, others [][]float64, weights []float64) error {
	if m.Link.IsIdentity() { // the mean of the scores then stands for them all
		for output := range others {
			others[output] = []float64{num.Mean(others[output], weights)}
		}
		weights = nil
	}
	responses := num.Matrix[float64](len(others), len(others[0]))
	for point := 0; point < len(means[0]) && ctx.Err() == nil; point++ {
		for output, scores := range others {
			for row, score := range scores {
				responses[output][row] = score + means[output][point]
			}
		}
		m.Link.Apply(responses)
		for output := range means {
			means[output][point] = num.Mean(responses[output], weights)
		}
	}
	return ctx.Err()
}

// Exact is always true.
func (*Model) Exact() bool { return true }

// Attribute gives each feature its effect, less its mean effect in the population. On the raw scale, that is its Shapley value.
func (m *Model) Attribute(_ context.Context, rows *table.Table, population model.Trial) (*model.Attribution, error) {
	columns, err := trees.Match(m.Schema, rows)
	if err != nil {
		return nil, err
	}
	usual, err := trees.Match(m.Schema, population.Features)
	if err != nil {
		return nil, err
	}
	a := model.NewAttribution(len(m.Bias), len(rows.Columns), rows.Len())
	a.Scale, a.Method = m.Link.Scale, "exact interventional Shapley values, with all "+words.Count(population.Features.Len(), "row")+" as the background"
	copy(a.Base, m.Bias)
	place := num.Finder(rows.Names())
	for j, e := range m.effects() {
		for output := range m.Bias {
			effects, values := make([]float64, len(usual[j])), a.Values[output][place(m.Schema[j].Name)]
			e.add(effects, output, usual[j], 1)
			mean := num.Mean(effects, population.Target.Weights)
			a.Base[output] += mean
			for row := range values {
				values[row] = -mean
			}
			e.add(values, output, columns[j], 1)
		}
	}
	return a, nil
}
