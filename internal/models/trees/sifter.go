package trees

import (
	"math"
	"math/bits"

	"dossier/internal/num"
)

// A sifter is one worker's scratch space.
type sifter struct {
	*sieve
	sets  []rowSet
	stack [sieveLeaves]rowSet
	// planes[k] has bit k of each row's leaf number.
	planes [8]rowSet
	scores [][blockRows]float64
}

func (s *sieve) newSifter(outputs int) *sifter {
	return &sifter{sieve: s, sets: make([]rowSet, s.first[len(s.cuts)]), scores: make([][blockRows]float64, outputs)}
}

// addTrees is [block.addTrees] for the sieve's trees.
func (w *sifter) addTrees(b *block, raw [][]float64) {
	clear(w.sets)
	for j, cuts := range w.cuts {
		if len(cuts) > 0 {
			fillSets(w.sets[w.first[j]:w.first[j+1]], cuts, b.columns[j])
		}
	}
	for output := range raw {
		copy(w.scores[output][:], raw[output])
	}
	for t, tree := range w.trees {
		if m, scores := w.meshes[t], &w.scores[tree.Output]; m == nil {
			b.add(tree.Nodes, 0, 0, b.rows, scores[:], 1)
		} else {
			w.number(m)
			addLeaves(scores, &w.planes, &m.leaves)
		}
	}
	for output := range raw {
		copy(raw[output], w.scores[output][:])
	}
}

// fillSets puts each row in the set of the first cut that is no smaller, and then in all later ones.
func fillSets(sets []rowSet, cuts, column []float64) {
	var ranks [blockRows]int32
	// The searches advance together, so that none waits for its own last step.
	for span := len(cuts) + 1; span > 1; span -= span / 2 {
		half := int32(span / 2)
		for row, x := range column {
			ranks[row] += half & -int32(num.Bit(cuts[ranks[row]+half-1] < x))
		}
	}
	for row, x := range column {
		set := int(ranks[row]) + (len(cuts)+1)*num.Bit(math.IsNaN(x))
		sets[set][row/64] |= 1 << (row%8*8 + row/8%8)
	}
	for k := 1; k < len(cuts); k++ {
		set, before := &sets[k], &sets[k-1]
		for i := range set {
			set[i] |= before[i]
		}
	}
}

// number finds each row's leaf. It starts at the leftmost, and each turn to the right flips some bits.
func (w *sifter) number(m *mesh) {
	clear(w.planes[:])
	for i := range w.stack[0] {
		w.stack[0][i] = math.MaxUint64
	}
	for _, s := range m.splits {
		plane := &w.planes[bits.TrailingZeros8(s.flips)]
		divide(&w.stack[s.slot], &w.stack[s.slot+1], &w.sets[s.atMost], &w.sets[s.gaps], plane)
		for flips := s.flips & (s.flips - 1); flips != 0; flips &= flips - 1 {
			plane, right := &w.planes[bits.TrailingZeros8(flips)], &w.stack[s.slot]
			for i := range plane {
				plane[i] ^= right[i]
			}
		}
	}
}

// divide moves the rows that pass a test to the left, and flips the others in a plane.
//
//go:noinline
func divide(rows, left, atMost, gaps, plane *rowSet) {
	_, _, _, _, _ = rows[0], left[0], atMost[0], gaps[0], plane[0]
	for i := range rows {
		passed := rows[i] & (atMost[i] | gaps[i])
		right := rows[i] ^ passed
		left[i], rows[i] = passed, right
		plane[i] ^= right
	}
}

func addLeaves(scores *[blockRows]float64, planes *[8]rowSet, leaves *[sieveLeaves]float64) {
	const lowBits = 0x0101010101010101
	for i := range len(rowSet{}) {
		p0, p1, p2, p3, p4, p5, p6, p7 := planes[0][i], planes[1][i], planes[2][i], planes[3][i], planes[4][i], planes[5][i], planes[6][i], planes[7][i]
		// Three rounds of swaps transpose the 8 × 8 bits in each byte of the eight words.
		p0, p4 = swap(p0, p4, 4, 0x0f*lowBits)
		p1, p5 = swap(p1, p5, 4, 0x0f*lowBits)
		p2, p6 = swap(p2, p6, 4, 0x0f*lowBits)
		p3, p7 = swap(p3, p7, 4, 0x0f*lowBits)
		p0, p2 = swap(p0, p2, 2, 0x33*lowBits)
		p1, p3 = swap(p1, p3, 2, 0x33*lowBits)
		p4, p6 = swap(p4, p6, 2, 0x33*lowBits)
		p5, p7 = swap(p5, p7, 2, 0x33*lowBits)
		p0, p1 = swap(p0, p1, 1, 0x55*lowBits)
		p2, p3 = swap(p2, p3, 1, 0x55*lowBits)
		p4, p5 = swap(p4, p5, 1, 0x55*lowBits)
		p6, p7 = swap(p6, p7, 1, 0x55*lowBits)
		for j, numbers := range [8]uint64{p0, p1, p2, p3, p4, p5, p6, p7} {
			eight := (*[8]float64)(scores[64*i+8*j:])
			eight[0] += leaves[uint8(numbers)]
			eight[1] += leaves[uint8(numbers>>8)]
			eight[2] += leaves[uint8(numbers>>16)]
			eight[3] += leaves[uint8(numbers>>24)]
			eight[4] += leaves[uint8(numbers>>32)]
			eight[5] += leaves[uint8(numbers>>40)]
			eight[6] += leaves[uint8(numbers>>48)]
			eight[7] += leaves[uint8(numbers>>56)]
		}
	}
}

// swap exchanges b's masked bits with those that lie a shift higher in a.
func swap(a, b uint64, shift int, mask uint64) (uint64, uint64) {
	differ := (a>>shift ^ b) & mask
	return a ^ differ<<shift, b ^ differ
}
