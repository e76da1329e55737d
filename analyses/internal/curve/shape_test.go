package curve

import (
	"slices"
	"testing"

	"dossier/internal/check"
)

func TestShapes(t *testing.T) {
	for want, curve := range map[shape][]float64{
		rising:    {0, 1, 0.9, 4, 8, 8.2, 8},
		falling:   {8, 8.2, 8, 4, 0.9, 1, 0},
		peak:      {0, 3, 6, 8, 5, 2, 1},
		valley:    {8, 3, 0, 1, 5, 6, 7},
		irregular: {0, 8, 0, 8, 0, 8, 0},
	} {
		got, _ := classify(curve, slices.Repeat([]float64{1}, len(curve)))
		check.Equal(t, "shape", got, want)
	}
}

func TestIsotonicPoolsByWeight(t *testing.T) {
	// 4 and 1 pool to (4 + 2·1)/3 = 2, which leaves (4 − 2)² + 2·(1 − 2)² = 6.
	fit, losses := isotonic([]float64{0, 4, 1, 5}, []float64{1, 1, 2, 1})
	check.Near(t, "fit", fit, []float64{0, 2, 2, 5}, 1e-15)
	check.Near(t, "losses", losses, []float64{0, 0, 0, 6, 6}, 1e-14)
}

func TestMiddleBoundsMostOfTheChange(t *testing.T) {
	from, to := middle([]float64{10, 10, 9.5, 6, 2, 0.5, 0, 0})
	check.Equal(t, "bounds", [2]int{from, to}, [2]int{2, 5})
}
