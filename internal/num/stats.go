// Package num holds the arithmetic that must give the same answer on every
// machine: quantiles, sums, the exponential and random streams.
//
// Here and in its callers, float64(a*b)+c is written with the conversion
// wherever a result decides a split or a grid point. The conversion stops the
// compiler from fusing the two operations, which it does on some CPUs only.
package num

import (
	"math"
	"slices"

	"dossier/internal/work"
)

// Sequence returns 0, 1 … n−1.
func Sequence(n int) []int {
	s := Vector[int](n)
	for i := range s {
		s[i] = i
	}
	return s
}

// Floats converts whole numbers.
func Floats(values []int) []float64 {
	floats := make([]float64, len(values))
	for i, v := range values {
		floats[i] = float64(v)
	}
	return floats
}

// IsRun reports whether there are positions, and each is one more than the last.
func IsRun(positions []int) bool {
	for i, position := range positions {
		if position != positions[0]+i {
			return false
		}
	}
	return len(positions) > 0
}

// Vector returns n zeros, in huge pages if they are many and the system has those.
func Vector[T any](n int) []T {
	values := make([]T, n)
	preferHugePages(values)
	return values
}

// Matrix returns zeroed rows. Short ones share allocations of about half a million entries, which are cleared in parallel.
func Matrix[T any](rows, columns int) [][]T {
	matrix, blocks := make([][]T, rows), work.Blocks{Rows: rows, Size: 1 + 1<<19/max(1, columns)}
	work.Share(blocks.Len(), work.Workers(blocks.Len()), func(_, block int) {
		start, end := blocks.Bounds(block)
		flat := Vector[T]((end - start) * columns)
		for i := range end - start {
			matrix[start+i] = flat[i*columns : (i+1)*columns : (i+1)*columns]
		}
	})
	return matrix
}

// Bit returns 1 for true and 0 for false, without a branch.
func Bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// Weight returns a row's weight. Nil weights are all 1.
func Weight(weights []float64, row int) float64 {
	if weights == nil {
		return 1
	}
	return weights[row]
}

// Total returns the weight of n rows.
func Total(weights []float64, n int) (total float64) {
	for row := range n {
		total += Weight(weights, row)
	}
	return total
}

// Sum returns Σwx. It keeps four running sums, so that no addition waits for the last.
func Sum(values, weights []float64) float64 {
	var a, b, c, d float64
	i := 0
	for ; weights == nil && i+4 <= len(values); i += 4 {
		x := values[i : i+4]
		a, b, c, d = a+x[0], b+x[1], c+x[2], d+x[3]
	}
	for ; i+4 <= len(values); i += 4 {
		x, w := values[i:i+4], weights[i:i+4]
		a, b, c, d = a+float64(w[0]*x[0]), b+float64(w[1]*x[1]), c+float64(w[2]*x[2]), d+float64(w[3]*x[3])
	}
	for ; i < len(values); i++ {
		a += float64(Weight(weights, i) * values[i])
	}
	return (a + b) + (c + d)
}

// Mean returns Σwx / Σw, or NaN if there is no weight.
func Mean(values, weights []float64) float64 {
	var sum, total float64
	for i, x := range values {
		w := Weight(weights, i)
		sum += float64(w * x)
		total += w
	}
	return sum / total
}

// Variance returns Σw(x − mean)² / Σw.
func Variance(values, weights []float64) float64 {
	if len(values) > 0 && !slices.ContainsFunc(values, func(x float64) bool { return x != values[0] }) {
		return 0 // the mean of equal values can be off by a rounding error
	}
	mean := Mean(values, weights)
	var sum, total float64
	for i, x := range values {
		w := Weight(weights, i)
		sum += float64(w * (x - mean) * (x - mean))
		total += w
	}
	return sum / total
}

// SD returns the sample standard deviation, or NaN for fewer than two values.
func SD(values []float64) float64 {
	n := float64(len(values))
	return math.Sqrt(Variance(values, nil) * n / (n - 1))
}

// Range returns the least and the greatest value, without NaN. For none, they are +Inf and −Inf.
func Range(values []float64) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if v < low {
			low = v
		}
		if v > high {
			high = v
		}
	}
	return low, high
}

// RoundStep returns the least of 1, 2 or 5 times a power of ten that is at least x.
func RoundStep(x float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(x))))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= x*(1-1e-9) {
			return factor * power
		}
	}
	return 10 * power
}

// Multiple returns k round steps as a decimal would be typed: 3 × 0.1 is 0.3.
func Multiple(k, step float64) float64 {
	if step < 1 {
		return k/math.Round(1/step) + 0
	}
	return k*step + 0
}

// Quantile returns R's type-7 quantile of sorted values: with h = (n−1)p, the
// line between sorted[⌊h⌋] and sorted[⌈h⌉]. It is NaN if there are none.
func Quantile(sorted []float64, p float64) float64 {
	if len(sorted) == 0 {
		return math.NaN()
	}
	h := float64(float64(len(sorted)-1) * p)
	// A rounding error in h must not move the result off a data value.
	if nearest := math.Round(h); math.Abs(h-nearest) <= 1e-14*h {
		return sorted[int(nearest)]
	}
	below, fraction := math.Modf(h)
	a, b := sorted[int(below)], sorted[int(below)+1]
	return a + float64(fraction*(b-a))
}

// Ranks returns each value's rank from 0. Ties share their mean rank, and NaN stays NaN.
func Ranks(values []float64) []float64 {
	ranks := slices.Clone(values)
	order := Order(values)
	for start := 0; start < len(order); {
		end := start + 1
		for end < len(order) && values[order[end]] == values[order[start]] {
			end++
		}
		for _, row := range order[start:end] {
			ranks[row] = float64(start+end-1) / 2
		}
		start = end
	}
	return ranks
}

// Correlation returns Pearson's r over the rows where both values are present.
func Correlation(x, y []float64) float64 {
	var n, sx, sy, sxx, syy, sxy float64
	for i, a := range x {
		if b := y[i]; !math.IsNaN(a + b) {
			n, sx, sy = n+1, sx+a, sy+b
			sxx, syy, sxy = sxx+float64(a*a), syy+float64(b*b), sxy+float64(a*b)
		}
	}
	return pearson(n, sx, sy, sxx, syy, sxy)
}

func pearson(n, sx, sy, sxx, syy, sxy float64) float64 {
	return (sxy - sx*sy/n) / math.Sqrt((sxx-sx*sx/n)*(syy-sy*sy/n))
}

// Evenly reads a curve of two or more rising values at n evenly spaced values. Sparklines and Mermaid space
// their points evenly, while a grid of quantiles crowds where the rows do.
func Evenly(values, means []float64, n int) []float64 {
	even, last := make([]float64, n), len(values)-1
	for i := range even {
		x := values[0] + (values[last]-values[0])*float64(i)/float64(n-1)
		right, _ := slices.BinarySearch(values, x)
		right = min(max(right, 1), last)
		share := min(1, (x-values[right-1])/(values[right]-values[right-1]))
		even[i] = means[right-1] + share*(means[right]-means[right-1])
	}
	return even
}
