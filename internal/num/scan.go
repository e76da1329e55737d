package num

import "math"

// Where the CPU allows, this is assembly. It does a leading part of the values, and returns its length.
var surveySome = func([]float64) (done, gaps int, largest float64) { return 0, 0, 0 }

// Survey counts the NaN, and finds the largest size among the other values.
func Survey(values []float64) (gaps int, largest float64) {
	done, gaps, largest := surveySome(values)
	for _, x := range values[done:] {
		if gaps += Bit(math.IsNaN(x)); math.Abs(x) > largest {
			largest = math.Abs(x)
		}
	}
	return gaps, largest
}
