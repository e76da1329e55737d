package num

import "golang.org/x/sys/cpu"

func init() {
	if cpu.X86.HasAVX2 {
		surveySome, hashSome, place = surveyAVX2, hashAVX2, placeAVX2
	}
}

//go:noescape
func surveyAVX2(values []float64) (done, gaps int, largest float64)

// hashAVX2 stops before the first four values that have one of 2²⁴ or more.
//
//go:noescape
func hashAVX2(sums []uint64, values []float64, s Seed) (done int)

//go:noescape
func placeAVX2(r *Ruler, counts []int32, values []float64)
