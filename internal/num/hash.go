package num

import (
	"math"
	"math/bits"

	"dossier/internal/work"
)

// Where the CPU allows, this is assembly. It does a leading part of the values, and returns its length.
var hashSome = func([]uint64, []float64, Seed) (done int) { return 0 }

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

// HashRows mixes the bits of each row's values into one number.
func HashRows(columns [][]float64, rows int) []uint64 {
	hashes, blocks := Vector[uint64](rows), work.Blocks{Rows: rows, Size: 4096}
	work.Share(blocks.Len(), work.Workers(blocks.Len()), func(_, i int) {
		start, end := blocks.Bounds(i)
		own := hashes[start:end]
		clear(own) // to read fresh memory first would fault each page twice
		for _, c := range columns {
			for row, x := range c[start:end] {
				own[row] = mix((own[row] + golden) ^ math.Float64bits(x))
			}
		}
	})
	return hashes
}

// MayRepeat returns, in order, the positions of all the hashes that occur more than
// once, and of about one in twenty others. A map then has little left to do.
func MayRepeat(hashes []uint64) (positions []int) {
	type word struct{ once, again uint64 }
	words := Vector[word](1 << bits.Len(uint(len(hashes)/4)))
	clear(words) // to read fresh memory first would fault each page twice
	mask := uint64(len(words) - 1)
	for _, hash := range hashes {
		w, bit := &words[hash>>6&mask], uint64(1)<<(hash%64)
		w.once, w.again = w.once|bit, w.again|w.once&bit
	}
	for i, hash := range hashes {
		if words[hash>>6&mask].again>>(hash%64)&1 == 1 {
			positions = append(positions, i)
		}
	}
	return positions
}
