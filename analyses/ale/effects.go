package ale

import (
	"cmp"
	"context"
	"math"
	"slices"

	"dossier/analyses"
	"dossier/analyses/internal/curve"
	"dossier/internal/num"
	"dossier/internal/work"
	"dossier/model"
	"dossier/table"
)

// pathOf returns the order in which a grid's points are passed through. Levels
// have none, so they go by their rows' mean prediction, which makes neighbours alike.
func pathOf(p *curve.Panel, all model.Trial) []int {
	path, means := num.Sequence(p.Grid.Len()), make([]float64, p.Grid.Len())
	if p.Grid.Kind != table.Text {
		return path
	}
	for row, i := range curve.Nearest(p.Grid, p.Feature.Numbers) {
		if i >= 0 {
			means[i] += all.Predictions[0][row] / float64(p.Rows[i])
		}
	}
	slices.SortStableFunc(path, func(a, b int) int { return cmp.Compare(means[a], means[b]) })
	return path
}

// effects returns each panel's centred effect at each grid point. Features
// share a call, since trees then find each row's own leaf only once.
func effects(ctx context.Context, t model.Trial, panels []*curve.Panel, paths map[string][]int) (all []model.Predictions, _ error) {
	features := t.Features.ByName()
	for batch := range slices.Chunk(panels, max(1, analyses.BatchValues/(3*t.Features.Len()*t.Target.Outputs()))) {
		walks, err := work.Map(ctx, len(batch), func(j int) (walk, error) {
			grid := batch[j].Grid
			return newWalk(features[grid.Name], grid, paths[grid.Name]), nil
		})
		if err != nil {
			return nil, err
		}
		var columns []*table.Column
		for _, w := range walks {
			columns = append(columns, w.columns...)
		}
		predictions, err := model.Replaced(ctx, t.Model, t.Features, columns)
		if err != nil {
			return nil, err
		}
		for _, w := range walks {
			all, predictions = append(all, w.effects(predictions[:len(w.columns)], t.Target.Weights)), predictions[len(w.columns):]
		}
	}
	return all, nil
}

// A walk moves each row by one step along a feature's path. A number lies in the
// step that ends at or above it. A level's rows count in the steps on both sides of it.
type walk struct {
	path []int
	// places has each row's position on the path, or −1 if it has none.
	places []int
	// columns has the values below and above each row, and then a categorical's own.
	columns     []*table.Column
	categorical bool
}

func newWalk(own, grid *table.Column, path []int) walk {
	w := walk{path: path, places: make([]int, own.Len()), categorical: grid.Kind == table.Text}
	rank, last := num.Order(num.Floats(path)), len(path)-1
	lower, upper := slices.Clone(own.Numbers), slices.Clone(own.Numbers)
	for row, below := range curve.Below(grid, own.Numbers) {
		x, point := own.Numbers[row], min(int(below), last)
		switch place := min(max(point, 1), last); {
		case math.IsNaN(x) || w.categorical && grid.Numbers[point] != x:
			w.places[row] = -1
		case w.categorical:
			place = rank[point]
			w.places[row], lower[row], upper[row] = place, grid.Numbers[path[max(place-1, 0)]], grid.Numbers[path[min(place+1, last)]]
		default:
			w.places[row], lower[row], upper[row] = place, grid.Numbers[max(place-1, 0)], grid.Numbers[place]
		}
	}
	if w.columns = []*table.Column{own.Like(lower), own.Like(upper)}; w.categorical {
		w.columns = append(w.columns, own)
	}
	return w
}

// effects takes the predictions for each of the walk's columns.
func (w walk) effects(p []model.Predictions, weights []float64) model.Predictions {
	n := len(w.path)
	result := num.Matrix[float64](len(p[0]), n)
	for output := range result {
		// steps[k] is the change from place k−1 to place k.
		steps, stepWeights, counts := make([]float64, n+1), make([]float64, n+1), make([]float64, n)
		for row, place := range w.places {
			if place < 0 {
				continue
			}
			weight, reached := num.Weight(weights, row), p[len(p)-1][output][row]
			counts[place] += weight
			steps[place], stepWeights[place] = steps[place]+weight*(reached-p[0][output][row]), stepWeights[place]+weight
			if w.categorical {
				steps[place+1], stepWeights[place+1] = steps[place+1]+weight*(p[1][output][row]-reached), stepWeights[place+1]+weight
			}
		}
		for place, value := range accumulate(steps, stepWeights, counts, w.categorical) {
			result[output][w.path[place]] = value
		}
	}
	return result
}

// accumulate sums the mean steps, and centres them so that the rows' mean effect is zero. A bin's rows count at its middle.
func accumulate(steps, stepWeights, counts []float64, categorical bool) []float64 {
	sums, middles := make([]float64, len(counts)), make([]float64, len(counts))
	for k := 1; k < len(sums); k++ {
		sums[k] = sums[k-1] + steps[k]/cmp.Or(stepWeights[k], 1)
		if middles[k] = (sums[k-1] + sums[k]) / 2; categorical {
			middles[k] = sums[k]
		}
	}
	if centre := num.Mean(middles, counts); !math.IsNaN(centre) {
		for k := range sums {
			sums[k] -= centre
		}
	}
	return sums
}
