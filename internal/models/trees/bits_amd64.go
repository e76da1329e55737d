package trees

import (
	"math/bits"

	"golang.org/x/sys/cpu"
)

func init() {
	if cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasPOPCNT {
		gather, number, divide, move, branch, join = gatherAVX2, numberAVX2, divideAVX2, moveAVX2, branchAVX2, joinAVX2
	}
}

// setBits lists the positions of each byte's ones.
var setBits = func() (all [256][8]uint8) { //nolint:unused // read by the assembly
	for b := range all {
		for i, rest := 0, uint8(b); rest != 0; i, rest = i+1, rest&(rest-1) {
			all[b][i] = uint8(bits.TrailingZeros8(rest))
		}
	}
	return all
}()

//go:noescape
func gatherAVX2(sets []rowSet, ranks *[blockRows]int32, nested int)

//go:noescape
func numberAVX2(out *numbers, steps []step, sets []rowSet, d *descent)

//go:noescape
func divideAVX2(left, right, rows, passing, gaps *rowSet) (count int)

// moveAVX2 touches only the rows whose numbers differ. Those past the end of a short block never do.
//
//go:noescape
func moveAVX2(scores []float64, from, to *numbers, leaves *lookupTable)

//go:noescape
func branchAVX2(left, right *products, states []uint8, ratios *sides)

//go:noescape
func joinAVX2(left, right *products, states []uint8, gains *sides, values []float64)
