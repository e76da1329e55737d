package linear

import (
	"math"

	"dossier/internal/num"
)

// A factor is the Cholesky factor of a symmetric matrix, in its lower triangle.
// A term that the ones before it determine has a zero column, and is left out.
type factor [][]float64

// factorise works in place, from the lower triangle.
func factorise(a [][]float64) factor {
	for j := range a {
		pivot := a[j][j] - dot(a[j][:j], a[j][:j])
		if !(pivot > 1e-12*a[j][j]) {
			for i := j; i < len(a); i++ {
				a[i][j] = 0
			}
			continue
		}
		a[j][j] = math.Sqrt(pivot)
		for i := j + 1; i < len(a); i++ {
			a[i][j] = (a[i][j] - dot(a[i][:j], a[j][:j])) / a[j][j]
		}
	}
	return a
}

// rank counts the terms that are not left out.
func (l factor) rank() (rank int) {
	for i := range l {
		rank += num.Bit(l[i][i] > 0)
	}
	return rank
}

// solve returns x with Ax = b, and 0 for the terms left out.
func (l factor) solve(b []float64) []float64 {
	x := make([]float64, len(b))
	for i := range l {
		if l[i][i] > 0 {
			x[i] = (b[i] - dot(l[i][:i], x[:i])) / l[i][i]
		}
	}
	for i := len(l) - 1; i >= 0; i-- {
		if l[i][i] == 0 {
			x[i] = 0
			continue
		}
		x[i] /= l[i][i]
		addScaled(x, l[i][:i], -x[i])
	}
	return x
}
