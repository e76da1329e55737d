package linear

import "golang.org/x/sys/cpu"

func init() {
	if cpu.X86.HasAVX {
		addCentred, dotLanes, dotTile, multiply = addCentredAVX, dotLanesAVX, dotTileAVX, multiplyAVX
		addFour, dotFour, addRounded, dotRounded = addFourAVX, dotFourAVX, addRoundedAVX, dotRoundedAVX
	}
}

//go:noescape
func addCentredAVX(sums, x []float64, centre, scale float64)

//go:noescape
func dotLanesAVX(a, b []float64, centre float64) float64

//go:noescape
func dotTileAVX(products *[2][4]float64, a *[2]strip, b *[4]strip, n int)

//go:noescape
func multiplyAVX(products, a, b []float64)

//go:noescape
func addFourAVX(sums *strip, q *quartet, scales *[4]float64)

//go:noescape
func dotFourAVX(sums *[4]float64, a *strip, q *quartet)

//go:noescape
func addRoundedAVX(sums *strip, x *roundedStrip, scale float64)

//go:noescape
func dotRoundedAVX(a *strip, b *roundedStrip) float64
