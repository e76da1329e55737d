package metric

import (
	"slices"

	"dossier/internal/num"
	"dossier/model"
)

// Without returns the scores with each block of rows left out in turn. A mean over
// the other blocks is the mean of their means, so those take one pass for all.
func (s *Scorer) Without(blockOf []uint8) [][]float64 {
	own, totals := s.target.Weights, make([]float64, Blocks)
	for row, block := range blockOf {
		totals[block] += num.Weight(own, row)
	}
	meansOf := func(values []float64) []float64 {
		means := make([]float64, Blocks)
		for row, x := range values {
			if w := num.Weight(own, row); w != 0 {
				means[blockOf[row]] += float64(w * x)
			}
		}
		for block, total := range totals {
			if total > 0 {
				means[block] /= total
			}
		}
		return means
	}
	losses := make([][]float64, len(s.losses))
	for i, byRow := range s.losses {
		losses[i] = meansOf(byRow)
	}
	var centres, within []float64
	if s.target.Task == model.Regression { // only R² needs the truth's spread
		centres, within = spreads(s.target.Values, blockOf, meansOf)
	}
	var confusions []confusion
	if s.decisions != nil {
		confusions = tallyBlocks(s.target, s.decisions, own, blockOf, Blocks)
	}
	areas := num.Matrix[Areas](Blocks, len(s.rankings))
	s.share(len(s.rankings), func(output int) {
		for block, a := range s.rankings[output].areasWithout(own, blockOf) {
			areas[block][output] = a
		}
	})
	without := make([][]float64, Blocks)
	for block := range without {
		shares := slices.Clone(totals)
		shares[block] = 0
		without[block] = s.scores(makings{
			areas:     areas[block],
			confusion: func() confusion { return sumOf(slices.Concat(confusions[:block], confusions[block+1:])) },
			loss:      func(i int) float64 { return meanLoss(losses[i], shares) },
			spread:    func() float64 { return num.Mean(within, shares) + variance(centres, shares) },
		})
	}
	return without
}

// spreads returns each block's mean value, and the variance around that.
func spreads(values []float64, blockOf []uint8, meansOf func([]float64) []float64) (centres, within []float64) {
	// The second pass takes the rounding errors out of the centres, so that equal values have no spread.
	centres, offsets := meansOf(values), num.Vector[float64](len(values))
	for row, y := range values {
		offsets[row] = y - centres[blockOf[row]]
	}
	for block, offset := range meansOf(offsets) {
		centres[block] += offset
	}
	for row, y := range values {
		offsets[row] = (y - centres[blockOf[row]]) * (y - centres[blockOf[row]])
	}
	return centres, meansOf(offsets)
}
