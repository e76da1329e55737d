package metric

import (
	"dossier/internal/num"
	"dossier/model"
)

// A tie is the weight, inside and outside a class, of the rows that share one score.
type tie struct{ inside, outside float64 }

// ties groups rows by score, highest first, so that row order changes nothing.
func ties(t model.Target, scores []float64, class int) (groups []tie, total tie) {
	order := num.Order(scores)
	groups = make([]tie, 0, len(order))
	for i := len(order) - 1; i >= 0; i-- {
		row := order[i]
		if i == len(order)-1 || scores[row] != scores[order[i+1]] {
			groups = append(groups, tie{})
		}
		w := num.Weight(t.Weights, row)
		inside := float64(w * float64(num.Bit(int(t.Values[row]) == class)))
		group := &groups[len(groups)-1]
		group.inside, group.outside = group.inside+inside, group.outside+(w-inside)
		total.inside, total.outside = total.inside+inside, total.outside+(w-inside)
	}
	return groups, total
}

// perClass scores the positive class, or averages each class that occurs against the rest.
func perClass(score func(groups []tie, total tie) float64) func(model.Target, model.Predictions) float64 {
	return func(t model.Target, p model.Predictions) float64 {
		if t.Task == model.Binary {
			return score(ties(t, p[0], 1))
		}
		var scores []float64
		for class := range p {
			if groups, total := ties(t, p[class], class); total.inside > 0 {
				scores = append(scores, score(groups, total))
			}
		}
		return num.Mean(scores, nil)
	}
}

// auc is the share of (inside, outside) pairs in the right order; a tied pair counts half.
func auc(groups []tie, total tie) float64 {
	var above, pairs float64
	for _, g := range groups {
		pairs += float64(g.outside * (above + g.inside/2))
		above += g.inside
	}
	return ratio(pairs, total.inside*total.outside)
}

// averagePrecision is Σ (gain in recall) × precision, over the thresholds.
func averagePrecision(groups []tie, total tie) float64 {
	var found, selected, sum float64
	for _, g := range groups {
		found, selected = found+g.inside, selected+g.inside+g.outside
		if g.inside > 0 {
			sum += g.inside * found / selected
		}
	}
	return ratio(sum, total.inside)
}
