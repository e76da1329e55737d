package trees

import (
	"context"
	"runtime"

	"dossier/internal/work"
)

// A sifter is one worker's scratch space, with the sets of the block in hand.
type sifter struct {
	*descent
	*sieve
	*block
	// index is the block's, and start and end bound its rows.
	index, start, end int
	sets              []rowSet
	variant           []step
	// known has the raw scores, once they are asked for.
	known [][]float64
}

// sift does each of some tasks for each block of rows, in parallel. A worker
// calls begin once, for the function that does a task on its sifter's block.
func (s *sieve) sift(ctx context.Context, columns [][]float64, rows, tasks int, begin func(*sifter) func(task int)) error {
	blocks := work.Blocks{Rows: rows, Size: blockRows}
	// With few blocks, several workers take each, and share its tasks.
	shares := min(tasks, max(1, 8*runtime.GOMAXPROCS(0)/max(1, blocks.Len())))
	workers := work.Workers(blocks.Len() * shares)
	sifters, do := make([]*sifter, workers), make([]func(int), workers)
	work.Share(blocks.Len()*shares, workers, func(worker, job int) {
		if sifters[worker] == nil {
			sifters[worker] = &sifter{sieve: s, index: -1}
			do[worker] = begin(sifters[worker])
		}
		for task := job % shares; task < tasks && ctx.Err() == nil; task += shares {
			if w := sifters[worker]; w.index != job/shares {
				w.index = job / shares
				w.start, w.end = blocks.Bounds(w.index)
				w.load(columns)
			}
			do[worker](task)
		}
	})
	return ctx.Err()
}

func (w *sifter) load(columns [][]float64) {
	w.block, w.known = newBlock(columns, w.start, w.end), nil
	if w.meshes == nil {
		return
	}
	if w.descent == nil {
		w.descent = &descent{}
		w.reserve(0)
	}
	if w.stack[0] = fullSet; len(w.rows) < blockRows {
		w.stack[0] = firstRows(len(w.rows))
	}
	w.sets[allRows] = w.stack[0]
	for j := range w.gauges {
		if g := &w.gauges[j]; g.meshes != nil {
			g.fill(w.sets[g.first:], w.columns[j], &w.ranks)
		}
	}
}

// reserve makes room for spare sets after the sieve's own.
func (w *sifter) reserve(spare int) {
	if more := w.sieve.sets + spare - len(w.sets); more > 0 {
		w.sets = append(w.sets, make([]rowSet, more)...)
	}
}

// follow numbers the rows' leaves.
func (w *sifter) follow(out *numbers, steps []step) { number(out, steps, w.sets, w.descent) }

// vary is follow with other sets for the tests of a route's feature.
func (w *sifter) vary(out *numbers, r *route, change func(k int, own *step)) {
	w.variant = append(w.variant[:0], r.steps...)
	for k, i := range r.own {
		change(k, &w.variant[i])
	}
	w.follow(out, w.variant)
}

// addMeshes adds the meshes to the block's raw scores.
func (w *sifter) addMeshes(raw [][]float64) {
	var lookups []lookup
	for i, m := range w.meshes {
		out := &w.four[len(lookups)]
		w.follow(out, m.whole.steps)
		lookups = append(lookups, lookup{out, &m.leaves})
		if len(lookups) == len(w.four) || i+1 == len(w.meshes) || w.meshes[i+1].Output != m.Output {
			addUp(raw[m.Output], lookups)
			lookups = lookups[:0]
		}
	}
}

// raw returns the block's raw scores, which are not to be changed.
func (w *sifter) raw(e *Ensemble) [][]float64 {
	if w.known == nil {
		w.known = e.start(len(w.rows))
		w.addMeshes(w.known)
		w.addTrees(w.listed, w.known)
	}
	return w.known
}
