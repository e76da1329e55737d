package sensitivity

import (
	"slices"
	"testing"

	"dossier/internal/check"
)

func TestLoessMatchesRWithinTheRawRange(t *testing.T) {
	for _, c := range check.Reference[[]struct{ X, Y, Fitted []float64 }](t, "loess.json") {
		for i, fitted := range c.Fitted {
			c.Fitted[i] = min(max(fitted, slices.Min(c.Y)), slices.Max(c.Y))
		}
		check.Near(t, "fitted", newLoess(c.X).smooth(c.Y), c.Fitted, 1e-9)
	}
}
