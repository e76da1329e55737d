// Package resample measures chance by drawing units again: rows, or whole groups of them.
package resample

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"dossier/internal/num"
	"dossier/internal/work"
	"dossier/model"
)

// Units says which rows stand or fall together.
type Units struct {
	// Of has each row's unit, and Count their number.
	Of    []int
	Count int
}

// UnitsOf returns the target's groups, or else its rows.
func UnitsOf(t model.Target) Units {
	if t.Groups == nil {
		return Units{num.Sequence(len(t.Values)), len(t.Values)}
	}
	var seen num.Numbering
	of := make([]int, len(t.Groups))
	for row, group := range t.Groups {
		of[row] = seen.Number(group)
	}
	return Units{of, len(seen.Values)}
}

// Draw returns how often each row is in a draw of as many units, with replacement.
func (u Units) Draw(seed num.Seed) []float64 {
	// Small counts stay in the cache. No unit is drawn 65,536 times.
	stream, times := seed.Stream(), make([]uint16, u.Count)
	for range u.Count {
		unit, _ := bits.Mul64(stream.Uint64(), uint64(u.Count))
		times[unit]++
	}
	byRow := make([]float64, len(u.Of))
	for row, unit := range u.Of {
		byRow[row] = float64(times[unit])
	}
	return byRow
}

// Default returns the number of resamples for so many rows: 1,000, or fewer where each takes long and all agree.
func Default(rows int) int { return min(max(20_000_000/max(rows, 1), 50), 1000) }

// An Estimate is a value and its 95% interval. Any of them may be NaN.
type Estimate struct{ Value, Low, High float64 }

// Bootstrap returns each of a statistic's values with its interval. The
// statistic is given the rows' weights: their own, times how often they are drawn.
func Bootstrap(ctx context.Context, t model.Target, resamples int, seed num.Seed, statistic func(weights []float64) []float64) ([]Estimate, error) {
	var units Units
	if resamples > 0 {
		units = UnitsOf(t)
	}
	draws, err := work.Map(ctx, resamples, func(i int) ([]float64, error) {
		weights := units.Draw(seed.For("bootstrap", i))
		for row, w := range t.Weights {
			weights[row] *= w
		}
		return statistic(weights), nil
	})
	if err != nil {
		return nil, err
	}
	values := statistic(t.Weights)
	estimates, drawn := make([]Estimate, len(values)), make([]float64, resamples)
	for i, value := range values {
		for d := range drawn {
			drawn[d] = draws[d][i]
		}
		estimates[i] = interval(value, num.Sorted(drawn), resamples, units.Count)
	}
	return estimates, nil
}

// interval takes percentiles, moved outward when units are few (Hesterberg,
// 2015). Few resamples show a spread better than its tails, so they give ± t·SD.
func interval(value float64, sorted []float64, resamples, units int) Estimate {
	e := Estimate{value, math.NaN(), math.NaN()}
	if math.IsNaN(value) || units < 3 || len(sorted) < max(10, resamples/2) {
		return e
	}
	// Losses have heavy tails: at a kurtosis of 9, their spread has a quarter of the usual degrees of freedom.
	reach := student(max(2, (units-1)/4)) * math.Sqrt(float64(units)/float64(units-1))
	if len(sorted) < 200 {
		reach *= student(len(sorted)-1) / distuv.UnitNormal.Quantile(0.975) * num.SD(sorted)
		e.Low, e.High = value-reach, value+reach
		if sorted[0] >= 0 && sorted[len(sorted)-1] <= 1 && value >= 0 && value <= 1 { // it is most likely a share
			e.Low, e.High = max(e.Low, 0), min(e.High, 1)
		}
		return e
	}
	// The kth of n draws has k/(n + 1) of their distribution below it, on average.
	n := float64(len(sorted))
	tail := max(0, (distuv.UnitNormal.CDF(-reach)*(n+1)-1)/(n-1))
	e.Low, e.High = min(value, num.Quantile(sorted, tail)), max(value, num.Quantile(sorted, 1-tail))
	return e
}

// Jackknife returns a value with its interval, given its values without each of g blocks:
// ± t·√((g − 1)/g · Σ(θᵢ − θ̄)²). It has none if the blocks are under three, or the value rests on one.
func Jackknife(value float64, without []float64) Estimate {
	reach := math.NaN()
	if g := len(without); g >= 3 {
		reach = student(g-1) * math.Sqrt(float64(g-1)*num.Variance(without, nil))
	}
	return Estimate{value, value - reach, value + reach}
}

// Wilson returns a share of n independent rows with Wilson's interval.
func Wilson(share, n float64) Estimate {
	const z = 1.959963984540054
	centre, reach := (share+z*z/(2*n))/(1+z*z/n), z*math.Sqrt(share*(1-share)/n+z*z/(4*n*n))/(1+z*z/n)
	return Estimate{share, min(share, max(0, centre-reach)), max(share, min(1, centre+reach))}
}

// Widen mends a metric's interval where resampling fails, as it cannot draw a
// mistake that the rows lack. A share of n rows, with under ten on one side,
// also covers Wilson's interval. Any other perfect score, whose n is NaN, has none.
func (e Estimate) Widen(n float64) Estimate {
	switch {
	case n*min(e.Value, 1-e.Value) < 10:
		w := Wilson(e.Value, n)
		e.Low, e.High = min(e.Low, w.Low), max(e.High, w.High)
	case e.Value == 1 && e.Low == 1:
		e.Low, e.High = math.NaN(), math.NaN()
	}
	return e
}

// Worth returns how many rows of equal weight are as precise as n rows with these weights (Kish, 1965).
func Worth(weights []float64, n int) float64 {
	if weights == nil {
		return float64(n)
	}
	return num.Total(weights, n) / num.Mean(weights, weights)
}

func student(freedom int) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: float64(freedom)}.Quantile(0.975)
}

// MeanError returns the weighted mean of the values, and its standard error over the target's units.
func MeanError(values []float64, t model.Target) (mean, se float64) {
	units := UnitsOf(t)
	mean = num.Mean(values, t.Weights)
	sums, total, squares := make([]float64, units.Count), 0.0, 0.0
	for row, x := range values {
		sums[units.Of[row]] += num.Weight(t.Weights, row) * (x - mean)
		total += num.Weight(t.Weights, row)
	}
	for sum := range slices.Values(sums) {
		squares += sum * sum
	}
	return mean, math.Sqrt(squares*float64(units.Count)/float64(units.Count-1)) / total
}
