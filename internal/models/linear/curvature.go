package linear

import (
	"dossier/internal/num"
	"dossier/model"
)

// A triangle is a symmetric matrix, kept as its rows up to the diagonal. They come in bands
// of four, each with room for whole tiles of four by four, so what lies past the diagonal does not count.
type triangle []float64

// triangleCells returns how many numbers the triangle of so many rows holds.
func triangleCells(rows int) int {
	bands := (rows + 3) / 4
	return 8 * bands * (bands + 1)
}

// band returns the four rows from a multiple of four on, end to end. Each has first+4 numbers.
func (t triangle) band(first int) []float64 { return t[triangleCells(first):triangleCells(first+4)] }

func (t triangle) row(i int) []float64 { return t.band(i &^ 3)[i%4*(i&^3+4):][:i+1] }

// curve adds the second derivatives to a triangle of slots for each pair of
// free outputs k and l ≤ k: Σ c·x·xᵀ, with c = w·p_k·([k = l] − p_l), or w for least squares and a flat fit.
func (b *batch) curve(pairs []triangle) {
	if b.centre(); len(b.slots) > 0 {
		b.transpose()
	}
	responses := b.responses[len(b.responses)-b.free:]
	for k := range responses {
		for l := range k + 1 {
			b.curvatures = b.weights
			clear(b.curvatures[b.n:])
			for row, same := 0, float64(num.Bit(k == l)); b.target.Task != model.Regression && !b.flat && row < b.n; row++ {
				b.curvatures[row] *= responses[k][row] * (same - responses[l][row])
			}
			b.curveDense(pairs[0])
			b.curveLevels(pairs[0])
			if pairs = pairs[1:]; len(pairs) == 0 {
				return
			}
		}
	}
}

func (b *batch) centre() {
	if b.values == nil {
		b.values, b.scaled = make([]strip, (b.dense+3)&^3), new([4]strip) // by themselves, they start at a cache line
	}
	for slot := range b.dense {
		values, centre := b.run(slot, b.start, b.n)
		clear(b.values[slot][:])
		addCentred(b.values[slot][:], values, centre, 1)
	}
}

// panelStrips is how many strips stay in the second cache, while four scaled ones at a time stay in the first.
const panelStrips = 128

func (b *batch) curveDense(t triangle) {
	for first := 0; first < b.dense; first += panelStrips {
		for i := first; i < b.dense; i += 4 {
			for at := range b.scaled {
				multiply(b.scaled[at][:], b.values[i+at][:b.padded], b.curvatures[:])
			}
			for j, band := first, t.band(i); j < first+panelStrips && j <= i; j += 4 {
				addTile(band[j:], i+4, b.scaled, (*[4]strip)(b.values[j:]), b.padded)
			}
		}
	}
}

func (b *batch) transpose() {
	if b.byRow == nil {
		b.byRow = num.Matrix[float64](stripRows, b.dense)
	}
	for row, values := range b.byRow[:b.n] {
		for slot := range values {
			values[slot] = b.values[slot][row]
		}
	}
}

func (b *batch) curveLevels(t triangle) {
	for i, slots := range b.slots {
		for row, slot := range slots {
			line, curvature := t.row(int(slot)), b.curvatures[row]
			addScaled(line, b.byRow[row], curvature)
			for _, others := range b.slots[:i+1] {
				line[others[row]] += curvature
			}
		}
	}
}
