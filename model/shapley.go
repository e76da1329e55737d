package model

import (
	"context"
	"iter"
	"slices"

	"dossier/internal/num"
	"dossier/table"
)

// An Attribution splits predictions among the features: for each output and
// row, the base plus the features' values is the prediction on its scale.
type Attribution struct {
	Base []float64
	// Values is indexed by output, feature and row. Features are in the table's order.
	Values [][][]float64
	// Scale names the unit, as in "log-odds". It is empty for the response's own.
	Scale string
	// Method says how the values were computed.
	Method string
}

// NewAttribution returns one of zeros.
func NewAttribution(outputs, features, rows int) *Attribution {
	a := &Attribution{Base: make([]float64, outputs)}
	for range outputs {
		a.Values = append(a.Values, num.Matrix[float64](features, rows))
	}
	return a
}

// An Attributer computes exact Shapley values.
type Attributer interface {
	// Exact reports whether Attribute can be called.
	Exact() bool
	// Attribute explains rows. The population's rows stand for an unknown feature, unless the model records its own.
	Attribute(ctx context.Context, rows *table.Table, population Trial) (*Attribution, error)
}

// SampledShapley estimates interventional Shapley values (Štrumbelj and
// Kononenko, 2014). Starting from each background row, it brings in the
// explained row's features in a random order, and credits each with the change.
// The changes add up along every path, so the values add up exactly.
func SampledShapley(ctx context.Context, m Model, rows *table.Table, background Trial, seed uint64, tick func()) (*Attribution, error) {
	width, paths := len(rows.Columns), background.Features.Len()
	a := NewAttribution(len(background.Predictions), width, rows.Len())
	total := num.Total(background.Target.Weights, paths)
	for output, p := range background.Predictions {
		a.Base[output] = num.Mean(p, background.Target.Weights)
	}
	before := make([]float64, len(a.Base))
	for batch := range legs(rows.Len(), paths, width, seed) {
		p, err := m.Predict(ctx, mix(batch, rows, background.Features))
		if err != nil {
			return nil, err
		}
		at := 0
		for _, l := range batch {
			for output := range p {
				if l.start == 0 {
					before[output] = background.Predictions[output][l.path]
				}
				for step, j := range l.order[l.start:l.end] {
					after := p[output][at+step]
					a.Values[output][j][l.row] += num.Weight(background.Target.Weights, l.path) / total * (after - before[output])
					before[output] = after
				}
			}
			if at += l.end - l.start; l.end == width && l.path == paths-1 {
				tick()
			}
		}
	}
	return a, nil
}

// A leg is some of the steps from one background row to one explained row, which bring in order[start:end].
type leg struct {
	row, path  int
	order      []int
	start, end int
}

// legs cuts all the paths into batches of at most stackedValues. Whole, one row's would have paths × width² values.
func legs(rows, paths, width int, seed uint64) iter.Seq[[]leg] {
	return func(yield func([]leg) bool) {
		var batch []leg
		var order []int
		most, steps := max(1, stackedValues/width), 0
		for row := range rows {
			stream := num.Seed(seed).For("shapley", row).Stream()
			for path := range paths {
				last := order
				if order = stream.Permutation(width); path%2 == 1 { // an order and its reverse cancel much of each other's error
					copy(order, last)
					slices.Reverse(order)
				}
				for start := 0; start < width; {
					end := min(width, start+most-steps)
					batch, steps, start = append(batch, leg{row, path, order, start, end}), steps+end-start, end
					if steps == most || end == width && path == paths-1 && row == rows-1 {
						if !yield(batch) {
							return
						}
						batch, steps = nil, 0
					}
				}
			}
		}
	}
}

// mix returns a row for each step: the background row, with the features brought in so far.
func mix(batch []leg, rows, background *table.Table) *table.Table {
	steps := 0
	for _, l := range batch {
		steps += l.end - l.start
	}
	stacked, at := num.Matrix[float64](len(rows.Columns), steps), 0
	for _, l := range batch {
		for step, j := range l.order {
			values, own, other := stacked[j][at:][:l.end-l.start], rows.Columns[j].Numbers[l.row], background.Columns[j].Numbers[l.path]
			for i := range values {
				if values[i] = own; l.start+i < step {
					values[i] = other
				}
			}
		}
		at += l.end - l.start
	}
	mixed := table.New()
	for j, c := range rows.Columns {
		mixed.Columns = append(mixed.Columns, c.Like(stacked[j]))
	}
	return mixed
}
