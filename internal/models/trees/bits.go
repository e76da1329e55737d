package trees

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// A rowSet has a bit for each row of a block. Of each 256 rows, row 32j + i has
// bit j of byte i, so that a shift and a mask give 32 neighbours a byte each.
type rowSet [blockRows / 64]uint64

func (s *rowSet) add(row uint) { s[(row/256*4+row/8%4)%uint(len(s))] |= 1 << (row%8*8 + row/32%8) }

func firstRows(count int) (s rowSet) {
	for row := range count {
		s.add(uint(row))
	}
	return s
}

var fullSet = firstRows(blockRows)

// flip changes the bits that another set has.
func (s *rowSet) flip(other *rowSet) {
	for i := 0; i < len(s); i += 4 {
		a, b := (*[4]uint64)(s[i:]), (*[4]uint64)(other[i:])
		a[0], a[1], a[2], a[3] = a[0]^b[0], a[1]^b[1], a[2]^b[2], a[3]^b[3]
	}
}

type (
	// numbers has a byte for each row of a block, by which to look up a value.
	numbers     [blockRows]uint8
	lookupTable [sieveLeaves]float64
)

// A descent is the scratch space for following steps.
type descent struct {
	// planes[k] has bit k of each row's number.
	planes [8]rowSet
	// The stack's first slot has all the block's rows.
	stack [sieveLeaves + 1]rowSet
	slots [sieveLeaves + 1]*rowSet
	four  [4]numbers
	ranks [blockRows]int32
}

// Where the CPU allows, assembly that gives the same bits takes the place of these.
var gather, number, divide, move, branch, join = gatherPlain, numberPlain, dividePlain, movePlain, branchPlain, joinPlain

// gatherPlain puts each row in the empty set of its rank, and then in all later ones of the first few.
func gatherPlain(sets []rowSet, ranks *[blockRows]int32, nested int) {
	for row, rank := range ranks {
		sets[rank].add(uint(row))
	}
	for k := 1; k < nested; k++ {
		sets[k].flip(&sets[k-1])
	}
}

// numberPlain gives each row the xor of the flips of the steps at which it goes right.
func numberPlain(out *numbers, steps []step, sets []rowSet, d *descent) {
	clear(d.planes[:])
	for _, s := range steps {
		right := &d.stack[s.to]
		dividePlain(&d.stack[int(s.to)+1], right, &d.stack[s.from], &sets[s.passing], &sets[s.gaps])
		for flips := s.flips; flips != 0; flips &= flips - 1 {
			d.planes[bits.TrailingZeros8(flips)].flip(right)
		}
	}
	const lowBits = 0x0101010101010101
	for i := range len(rowSet{}) {
		p := &d.planes
		p0, p1, p2, p3, p4, p5, p6, p7 := p[0][i], p[1][i], p[2][i], p[3][i], p[4][i], p[5][i], p[6][i], p[7][i]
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
		for j, eight := range [8]uint64{p0, p1, p2, p3, p4, p5, p6, p7} {
			binary.LittleEndian.PutUint64(out[i/4*256+32*j+i%4*8:], eight)
		}
	}
}

// swap exchanges b's masked bits with those that lie a shift higher in a.
func swap(a, b uint64, shift int, mask uint64) (uint64, uint64) {
	differ := (a>>shift ^ b) & mask
	return a ^ differ<<shift, b ^ differ
}

// dividePlain sends left the rows that are in either of two sets, and counts them. Right may be rows.
func dividePlain(left, right, rows, passing, gaps *rowSet) (count int) {
	_, _, _, _, _ = left[0], right[0], rows[0], passing[0], gaps[0]
	for i := range rows {
		passed := rows[i] & (passing[i] | gaps[i])
		left[i], right[i] = passed, rows[i]^passed
		count += bits.OnesCount64(passed)
	}
	return count
}

// movePlain changes the score of each row whose leaf has changed.
func movePlain(scores []float64, from, to *numbers, leaves *lookupTable) {
	for row := range scores {
		scores[row] += leaves[to[row]] - leaves[from[row]]
	}
}

// A lookup gives each row a value from a table.
type lookup struct {
	numbers *numbers
	table   *lookupTable
}

// nothing is the lookup that fills a group of four.
var nothing = lookup{&numbers{}, &lookupTable{}}

// addUp adds each lookup to the scores, four in one pass.
func addUp(scores []float64, lookups []lookup) {
	for some := range slices.Chunk(lookups, 4) {
		four := [4]lookup{nothing, nothing, nothing, nothing}
		switch copy(four[:], some) {
		case 1:
			addOne(scores, four[0])
		case 2:
			addTwo(scores, four[0], four[1])
		default:
			addFour(scores, &four)
		}
	}
}

func addOne(scores []float64, l lookup) {
	i, a := l.numbers[:len(scores)], l.table
	_ = a[0]
	for row := range scores {
		scores[row] += a[i[row]]
	}
}

func addTwo(scores []float64, first, second lookup) {
	i, j, a, b := first.numbers[:len(scores)], second.numbers[:len(scores)], first.table, second.table
	_, _ = a[0], b[0]
	for row := range scores {
		scores[row] += a[i[row]] + b[j[row]]
	}
}

func addFour(scores []float64, l *[4]lookup) {
	n := len(scores)
	i, j, k, m := l[0].numbers[:n], l[1].numbers[:n], l[2].numbers[:n], l[3].numbers[:n]
	a, b, c, d := l[0].table, l[1].table, l[2].table, l[3].table
	_, _, _, _ = a[0], b[0], c[0], d[0]
	for row := range scores {
		scores[row] += (a[i[row]] + b[j[row]]) + (c[k[row]] + d[m[row]])
	}
}
