package num

import "math"

// Where the CPU allows, these are assembly. Each does a leading part of the values, and returns its length.
var (
	surveySome = func([]float64) (done, gaps int, largest float64) { return 0, 0, 0 }
	hashSome   = func([]uint64, []float64, Seed) (done int) { return 0 }
)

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

// AddHashes adds a hash of each value to its sum. Stored reports are paired by these, so they may not change.
func (s Seed) AddHashes(sums []uint64, values []float64) {
	for i := hashSome(sums[:len(values)], values, s); i < len(values); i++ {
		switch x := values[i]; {
		case math.Abs(x) < 1<<24: // seven digits survive any way of saving a number
			sums[i] += uint64(s.With(uint64(math.Float32bits(float32(x) + 0))))
		case math.IsNaN(x):
			sums[i] += uint64(s)
		default: // it may be an identifier
			sums[i] += uint64(s.With(math.Float64bits(math.Round(x))))
		}
	}
}
