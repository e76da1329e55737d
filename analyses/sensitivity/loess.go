package sensitivity

import (
	"math"
	"slices"
)

// span is the share of the points in each local fit, as in R's loess.
const span = 0.75

// A loess smooths responses at fixed x values (Cleveland, 1979): at each, it
// fits a parabola to the nearest points, with tricube weights. The fit is
// linear in the responses, so loess[i][j] is response j's weight in value i.
// Nil changes nothing.
type loess [][]float64

// newLoess returns nil for under six points, where the parabolas would not be determined.
func newLoess(x []float64) loess {
	if len(x) < 6 {
		return nil
	}
	l := make(loess, len(x))
	distances := make([]float64, len(x))
	for i, centre := range x {
		for j := range x {
			distances[j] = math.Abs(x[j] - centre)
		}
		slices.Sort(distances)
		radius := distances[int(span*float64(len(x)))-1]

		// With u = (x − centre)/radius and moments m[k] = Σ w·uᵏ, the value at
		// the centre is the intercept: the first row of the moment matrix's inverse.
		weights := make([]float64, len(x))
		var m [5]float64
		for j := range x {
			u := (x[j] - centre) / radius
			near := max(0, 1-math.Abs(u*u*u))
			weights[j] = near * near * near
			for k, term := 0, weights[j]; k < len(m); k, term = k+1, term*u {
				m[k] += term
			}
		}
		a, b, c := m[2]*m[4]-m[3]*m[3], m[2]*m[3]-m[1]*m[4], m[1]*m[3]-m[2]*m[2]
		determinant := m[0]*a + m[1]*b + m[2]*c
		for j := range x {
			u := (x[j] - centre) / radius
			weights[j] *= (a + b*u + c*u*u) / determinant
		}
		l[i] = weights
	}
	return l
}

// smooth returns the fitted values, held within the responses' range so that none is a prediction the model never made.
func (l loess) smooth(responses []float64) []float64 {
	if l == nil {
		return responses
	}
	low, high := slices.Min(responses), slices.Max(responses)
	fitted := make([]float64, len(responses))
	for i, weights := range l {
		for j, w := range weights {
			fitted[i] += w * responses[j]
		}
		fitted[i] = min(max(fitted[i], low), high)
	}
	return fitted
}
