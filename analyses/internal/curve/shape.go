package curve

import (
	"math"
	"slices"

	"dossier/internal/num"
)

type shape int

const (
	irregular shape = iota
	flat
	rising
	falling
	peak
	valley
)

func (s shape) String() string {
	return [...]string{"irregular", "flat", "rising", "falling", "peak", "valley"}[s]
}

// classify names the simplest shape that leaves at most 5% of a curve's
// variance unexplained, and returns that fit. Sentences come from the fit, so
// they make nothing of small wiggles.
func classify(curve, weights []float64) (shape, []float64) {
	allowed := 0.05 * num.Variance(curve, weights)
	for _, group := range [][]shape{{rising, falling}, {peak, valley}} {
		best, least := irregular, allowed
		var bestFit []float64
		for _, s := range group {
			fit := s.fit(curve, weights)
			if loss := meanSquaredError(curve, fit, weights); loss <= least {
				best, least, bestFit = s, loss, fit
			}
		}
		if best != irregular {
			return best, bestFit
		}
	}
	return irregular, curve
}

// fit returns the least-squares curve of the shape.
func (s shape) fit(curve, weights []float64) []float64 {
	switch s {
	case falling:
		return negated(rising.fit(negated(curve), weights))
	case valley:
		return negated(peak.fit(negated(curve), weights))
	case peak:
		_, up := isotonic(curve, weights)
		_, down := isotonic(reversed(curve), reversed(weights))
		n, top := len(curve), 0
		for i := range n + 1 {
			if up[i]+down[n-i] < up[top]+down[n-top] {
				top = i
			}
		}
		return append(rising.fit(curve[:top], weights[:top]), falling.fit(curve[top:], weights[top:])...)
	default:
		fit, _ := isotonic(curve, weights)
		return fit
	}
}

// isotonic pools adjacent violators into the best non-decreasing fit. It also
// returns losses[i], the squared error of the best such fit to the first i points.
func isotonic(curve, weights []float64) (fit, losses []float64) {
	type pool struct {
		mean, weight float64
		points       int
	}
	var pools []pool
	losses = []float64{0}
	for i, y := range curve {
		last, loss := pool{y, weights[i], 1}, losses[i]
		for len(pools) > 0 && pools[len(pools)-1].mean > last.mean {
			before := pools[len(pools)-1]
			pools = pools[:len(pools)-1]
			weight, step := before.weight+last.weight, last.mean-before.mean
			loss += before.weight * last.weight / weight * step * step
			last = pool{before.mean + step*last.weight/weight, weight, before.points + last.points}
		}
		pools, losses = append(pools, last), append(losses, loss)
	}
	for _, p := range pools {
		fit = append(fit, slices.Repeat([]float64{p.mean}, p.points)...)
	}
	return fit, losses
}

// middle returns the grid points that bound the middle 80% of a fit's change, up and down together.
func middle(fit []float64) (from, to int) {
	travelled := make([]float64, len(fit))
	for i := 1; i < len(fit); i++ {
		travelled[i] = travelled[i-1] + math.Abs(fit[i]-fit[i-1])
	}
	reached := func(share float64) int {
		return slices.IndexFunc(travelled, func(d float64) bool { return d > share*travelled[len(fit)-1] })
	}
	return max(0, reached(0.1)-1), max(0, reached(0.9))
}

func meanSquaredError(curve, fit, weights []float64) float64 {
	squares := make([]float64, len(curve))
	for i := range curve {
		squares[i] = (curve[i] - fit[i]) * (curve[i] - fit[i])
	}
	return num.Mean(squares, weights)
}

func negated(values []float64) []float64 {
	out := make([]float64, len(values))
	for i, v := range values {
		out[i] = -v
	}
	return out
}

func reversed(values []float64) []float64 {
	out := slices.Clone(values)
	slices.Reverse(out)
	return out
}
