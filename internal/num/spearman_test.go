package num

import (
	"math"
	"math/rand/v2"
	"testing"
)

// gappy returns whole numbers with ties, and with a share of gaps.
func gappy(random *rand.Rand, rows int, gaps float64) []float64 {
	values := make([]float64, rows)
	for i := range values {
		if values[i] = float64(random.IntN(rows/2 + 1)); random.Float64() < gaps {
			values[i] = math.NaN()
		}
	}
	return values
}

func TestRankingCorrelatesAsTheRanksDo(t *testing.T) {
	random, shares := rand.New(rand.NewPCG(1, 2)), []float64{0, 0.1, 0.7, 1}
	for _, rows := range []int{0, 1, 2, 7, 100, 20_000} {
		for _, a := range shares {
			for _, b := range shares {
				x, y := gappy(random, rows, a), gappy(random, rows, b)
				got, want := NewRanking(x).Correlation(NewRanking(y)), Correlation(Ranks(x), Ranks(y))
				if got != want && !(math.IsNaN(got) && math.IsNaN(want)) {
					t.Errorf("%d rows with gaps of %v and %v: got %v, want %v", rows, a, b, got, want)
				}
			}
		}
	}
}
