package linear

import (
	"math/rand/v2"
	"slices"
	"testing"

	"golang.org/x/sys/cpu"

	"dossier/internal/check"
)

// A CPU with AVX-512 does not use this kernel in a fit.
func TestTheNarrowerTileHasThePlainOnesBits(t *testing.T) {
	if !cpu.X86.HasAVX {
		t.Skip("the CPU has no AVX")
	}
	r := rand.New(rand.NewPCG(1, 2))
	var a, b [4]strip
	for i := range a {
		for row := range stripRows {
			a[i][row], b[i][row] = r.NormFloat64(), r.NormFloat64()
		}
	}
	got, want := make([]float64, 4*12), make([]float64, 4*12)
	for _, n := range []int{4, 100, stripRows} {
		addTileAVX(got[4:], 12, &a, &b, n)
		addTileGo(want[4:], 12, &a, &b, n)
		check.Equal(t, "the same sums", slices.Equal(got, want), true)
	}
}
