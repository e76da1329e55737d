package num

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// A Ranking is a column's ranks, ready to be correlated with those of many others.
// Ranks are halves, so up to 100,000 rows their sums are exact in any order.
type Ranking struct {
	// Both ranks and present have 0 for each of the gaps.
	ranks        []float64
	present      []uint8
	gaps         []int
	sum, squares float64
}

// NewRanking ranks the values that are present.
func NewRanking(values []float64) *Ranking {
	r := &Ranking{ranks: Ranks(values), present: make([]uint8, len(values))}
	for row, rank := range r.ranks {
		if math.IsNaN(rank) {
			r.ranks[row], r.gaps = 0, append(r.gaps, row)
		} else {
			r.present[row] = 1
		}
	}
	r.sum, r.squares = floats.Sum(r.ranks), floats.Dot(r.ranks, r.ranks)
	return r
}

// Correlation returns what [Correlation] does for the two columns' ranks, at the cost of one dot product.
func (r *Ranking) Correlation(other *Ranking) float64 {
	n, sx, sxx := r.without(other.gaps)
	_, sy, syy := other.without(r.gaps)
	return pearson(n, sx, sy, sxx, syy, floats.Dot(r.ranks, other.ranks))
}

// without counts the ranks outside some rows, and sums them and their squares.
func (r *Ranking) without(rows []int) (n, sum, squares float64) {
	count, sum, squares := len(r.ranks)-len(r.gaps), r.sum, r.squares
	for _, row := range rows {
		count, sum, squares = count-int(r.present[row]), sum-r.ranks[row], squares-r.ranks[row]*r.ranks[row]
	}
	return float64(count), sum, squares
}
