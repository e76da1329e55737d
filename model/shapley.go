package model

import (
	"context"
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
	for batch := range slices.Chunk(num.Sequence(rows.Len()), max(1, stackedValues/(paths*width*width))) {
		orders, stacked := make([][]int, 0, len(batch)*paths), num.Matrix[float64](width, len(batch)*paths*width)
		for _, row := range batch {
			stream := num.Seed(seed).For("shapley", row).Stream()
			for path := range paths {
				order := stream.Permutation(width)
				if path%2 == 1 { // an order and its reverse cancel much of each other's error
					order = slices.Clone(orders[len(orders)-1])
					slices.Reverse(order)
				}
				for step, j := range order {
					values := stacked[j][len(orders)*width:][:width]
					for i := range values {
						if values[i] = rows.Columns[j].Numbers[row]; i < step {
							values[i] = background.Features.Columns[j].Numbers[path]
						}
					}
				}
				orders = append(orders, order)
			}
		}
		mixed := table.New()
		for j, c := range rows.Columns {
			mixed.Columns = append(mixed.Columns, c.Like(stacked[j]))
		}
		p, err := m.Predict(ctx, mixed)
		if err != nil {
			return nil, err
		}
		for i, order := range orders {
			row, path := batch[i/paths], i%paths
			for output := range p {
				before := background.Predictions[output][path]
				for step, j := range order {
					after := p[output][i*width+step]
					a.Values[output][j][row] += num.Weight(background.Target.Weights, path) / total * (after - before)
					before = after
				}
			}
		}
		for range batch {
			tick()
		}
	}
	return a, nil
}
