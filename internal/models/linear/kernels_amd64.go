package linear

import "golang.org/x/sys/cpu"

func init() {
	if cpu.X86.HasAVX {
		addCentred, dotLanes, addTile, multiply = addCentredAVX, dotLanesAVX, addTileAVX, multiplyAVX
		addFour, dotFour, roundFour, addRounded, dotRounded = addFourAVX, dotFourAVX, roundFourAVX, addRoundedAVX, dotRoundedAVX
	}
	if cpu.X86.HasAVX512F {
		addTile = addTileAVX512
	}
}

//go:noescape
func addCentredAVX(sums, x []float64, centre, scale float64)

//go:noescape
func dotLanesAVX(a, b []float64, centre float64) float64

//go:noescape
func addTileAVX(sums []float64, stride int, a, b *[4]strip, n int)

//go:noescape
func addTileAVX512(sums []float64, stride int, a, b *[4]strip, n int)

//go:noescape
func multiplyAVX(products, a, b []float64)

//go:noescape
func addFourAVX(sums *strip, q *quartet, scales *[4]float64)

//go:noescape
func dotFourAVX(sums *[4]float64, a *strip, q *quartet)

//go:noescape
func roundFourAVX(rounded *roundedQuartet, q *quartet)

//go:noescape
func addRoundedAVX(sums *strip, q *roundedQuartet, scales *[4]float64)

//go:noescape
func dotRoundedAVX(sums *[4]float64, a *strip, q *roundedQuartet)
