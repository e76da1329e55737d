package linear

import "golang.org/x/sys/cpu"

func init() {
	if cpu.X86.HasAVX {
		addCentred, dotLanes, addTile, multiply = addCentredAVX, dotLanesAVX, addTileAVX, multiplyAVX
		addFour, dotFour, round, combine, project = addFourAVX, dotFourAVX, roundAVX, combineAVX, projectAVX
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
func roundAVX(rounded *roundedStrip, x []float64, centre float64)

//go:noescape
func combineAVX(sums *roundedStrip, strips []roundedStrip, scales []float32)

//go:noescape
func projectAVX(products []float32, strips []roundedStrip, a *roundedStrip)
