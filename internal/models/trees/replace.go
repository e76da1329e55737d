package trees

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"dossier/internal/num"
	"dossier/model"
	"dossier/table"
)

// varyRows is how many rows it takes for changing a feature to repay making a sieve.
const varyRows = 48

// Replace predicts with each column in place of its feature. It visits only the
// parts of trees that test the feature, and only the rows that change their leaf.
func (e *Ensemble) Replace(ctx context.Context, features *table.Table, replacements []*table.Column) ([]model.Predictions, error) {
	columns, err := Match(e.Features, features)
	if err != nil {
		return nil, err
	}
	results, values, byFeature := make([]model.Predictions, len(replacements)), make([][]float64, len(replacements)), make([][]int, len(e.Features))
	var unused []int
	places := Places(e.Features, replacements)
	for r, c := range replacements {
		results[r], values[r] = num.Matrix[float64](len(e.Base), features.Len()), c.Numbers
		if j := places[r]; j >= 0 {
			if values[r], err = e.Features[j].Encode(c); err != nil {
				return nil, err
			}
			byFeature[j] = append(byFeature[j], r)
		} else {
			unused = append(unused, r)
		}
	}
	s := e.sieve(features.Len() >= varyRows)
	if err := replaceListed(ctx, s.listed, columns, values, byFeature, results); err != nil {
		return nil, err
	}
	tasks := s.exchanges(byFeature, unused)
	return results, s.sift(ctx, columns, features.Len(), len(tasks), func(w *sifter) func(int) {
		return func(task int) {
			x := &tasks[task]
			var own [][]float64
			var changes [][][]float64
			for _, r := range x.replacements {
				own, changes = append(own, values[r][w.start:w.end]), append(changes, window(results[r], w.start, w.end))
			}
			w.exchange(x, own, changes)
			for _, change := range changes {
				for output, scores := range w.raw(e) {
					floats.Add(change[output], scores)
				}
				e.Link.Apply(change)
			}
		}
	})
}

// An exchange is a few replacements of one feature, or of none if that is −1, which share the work of finding the rows' own leaves.
type exchange struct {
	feature      int
	replacements []int
}

// exchangeSize keeps an exchange's sets and scores in the cache.
const exchangeSize = 5

func (s *sieve) exchanges(byFeature [][]int, unused []int) (all []exchange) {
	for j, replacements := range byFeature {
		for few := range slices.Chunk(replacements, exchangeSize) {
			all = append(all, exchange{j, few})
		}
	}
	if unused != nil {
		all = append(all, exchange{-1, unused})
	}
	return all
}

// exchange adds to changes[replacement][output][row] what each column of values does to the meshes.
func (w *sifter) exchange(x *exchange, values [][]float64, changes [][][]float64) {
	routes := w.routes(x.feature)
	if len(routes) == 0 {
		return
	}
	g := &w.gauges[x.feature]
	w.reserve(len(values) * g.size())
	for i, column := range values {
		g.fill(w.sets[w.sieve.sets+i*g.size():], column, &w.ranks)
	}
	own, other := &w.four[0], &w.four[1]
	for _, r := range routes {
		w.follow(own, r.steps)
		for i, change := range changes {
			shift := int32(w.sieve.sets + i*g.size() - g.first)
			w.vary(other, &r, func(_ int, s *step) {
				if s.passing += shift; s.gaps != noRows {
					s.gaps += shift
				}
			})
			move(change[r.Output], own, other, &r.leaves)
		}
	}
}
