package num

import (
	"math"
	"math/bits"
)

// A Numbering numbers values in the order in which they first come. It is much
// quicker than a map, above all for a few values. Its zero value is ready to use.
type Numbering struct {
	Values []float64
	// slots has a value's number plus 1, or 0. Its length is a power of two, and most are free.
	slots []int32
	shift uint
}

// Number returns the number of a value that is not NaN.
func (n *Numbering) Number(x float64) int {
	if 4*len(n.Values) >= len(n.slots) {
		n.grow()
	}
	key := math.Float64bits(x + 0) // −0 + 0 is 0
	for at := int((key ^ key>>32) * golden >> (n.shift % 64)); ; at++ {
		if slot := &n.slots[at&(len(n.slots)-1)]; *slot == 0 {
			n.Values = append(n.Values, x)
			*slot = int32(len(n.Values))
			return len(n.Values) - 1
		} else if n.Values[*slot-1] == x {
			return int(*slot - 1)
		}
	}
}

func (n *Numbering) grow() {
	known, size := n.Values, max(256, 4*len(n.slots))
	*n = Numbering{Values: known[:0], slots: make([]int32, size), shift: uint(bits.LeadingZeros64(uint64(size - 1)))}
	for _, x := range known {
		n.Number(x)
	}
}
