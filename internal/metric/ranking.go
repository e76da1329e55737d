package metric

import (
	"slices"

	"dossier/internal/num"
	"dossier/model"
)

// A Ranking is rows in order of one output's score, highest first.
type Ranking struct {
	// scores is by row, and the others by place in the order.
	scores []float64
	rows   []int32
	marks  []mark
}

// A mark says whether a row is in the class, and whether it is the last with its score.
type mark uint8

const (
	inClass mark = 1 << iota
	endsTie
)

// A Tie is the weight, inside and outside a class, of some rows.
type Tie struct{ Inside, Outside float64 }

// sides spares add a branch that could not be predicted.
var sides = [2]Tie{{0, 1}, {1, 0}}

func (t Tie) add(weight float64, m mark) Tie {
	side := sides[m&inClass]
	return Tie{t.Inside + float64(weight*side.Inside), t.Outside + float64(weight*side.Outside)}
}

// Rank ranks the rows for an output's class.
func Rank(t model.Target, p model.Predictions, output int) Ranking {
	scores, class := p[output], 1.0
	if t.Task == model.Multiclass {
		class = float64(output)
	}
	rows := num.OrderOf[int32](scores)
	slices.Reverse(rows)
	marks := make([]mark, len(rows))
	for i, row := range rows {
		last := i+1 == len(rows) || scores[rows[i+1]] != scores[row]
		marks[i] = inClass*mark(num.Bit(t.Values[row] == class)) | endsTie*mark(num.Bit(last))
	}
	return Ranking{scores, rows, marks}
}

// Areas sum up a ranking.
type Areas struct {
	// AUC is the share of (inside, outside) pairs in the right order; a tied pair counts half.
	AUC float64
	// AveragePrecision is Σ (gain in recall) × precision, over the thresholds.
	AveragePrecision float64
	Total            Tie
}

// tiny keeps a precision at 0 while nothing is selected.
const tiny = 1e-300

// Areas takes any weights. It sums the rows of a tie first, so their order changes nothing.
func (r Ranking) Areas(weights []float64) Areas {
	var tie, above Tie
	var pairs, precisions float64
	var gathered [256]float64 // in a loop of their own, many fetches from memory overlap
	for start := 0; start < len(r.rows); start += len(gathered) {
		rows := r.rows[start:min(start+len(gathered), len(r.rows))]
		for i, row := range rows {
			gathered[i] = num.Weight(weights, int(row))
		}
		for i, m := range r.marks[start:][:len(rows)] {
			if tie = tie.add(gathered[i], m); m&endsTie != 0 {
				pairs += float64(tie.Outside * (above.Inside + tie.Inside/2))
				above = Tie{above.Inside + tie.Inside, above.Outside + tie.Outside}
				precisions += tie.Inside * above.Inside / (above.Inside + above.Outside + tiny)
				tie = Tie{}
			}
		}
	}
	return Areas{ratio(pairs, above.Inside*above.Outside), ratio(precisions, above.Inside), above}
}

// areasWithout leaves out each block in turn. What lies above a place without a block is all that does, less the block's own.
func (r Ranking) areasWithout(weights []float64, blockOf []uint8) (without [Blocks]Areas) {
	var above Tie
	var own, ownBefore [Blocks]Tie
	var sums [Blocks]struct{ found, wrong, precisions float64 }
	for start, end := 0, 0; start < len(r.rows); start = end {
		before, ownStart := above, &own
		if r.marks[start]&endsTie == 0 { // otherwise no row outside the class can tie with one inside
			ownBefore, ownStart = own, &ownBefore
		}
		for m := mark(0); m&endsTie == 0; end++ {
			row := int(r.rows[end])
			w, block := num.Weight(weights, row), blockOf[row]
			m = r.marks[end]
			above, own[block] = above.add(w, m), own[block].add(w, m)
		}
		if above.Inside == before.Inside {
			continue
		}
		for block := range sums {
			s, found, outside := &sums[block], above.Inside-own[block].Inside, above.Outside-own[block].Outside
			gain := found - s.found
			s.wrong += float64(gain * (outside + (before.Outside - ownStart[block].Outside)))
			s.precisions += gain * found / (found + outside + tiny)
			s.found = found
		}
	}
	for block, s := range sums {
		total := Tie{s.found, above.Outside - own[block].Outside}
		without[block] = Areas{1 - ratio(s.wrong/2, total.Inside*total.Outside), ratio(s.precisions, total.Inside), total}
	}
	return without
}
