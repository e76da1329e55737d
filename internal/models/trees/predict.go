package trees

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"dossier/internal/num"
	"dossier/internal/work"
	"dossier/model"
	"dossier/table"
)

// Predict returns each row's response.
func (e *Ensemble) Predict(ctx context.Context, features *table.Table) (model.Predictions, error) {
	columns, err := Match(e.Features, features)
	if err != nil {
		return nil, err
	}
	raw := e.start(features.Len())
	return raw, e.advance(ctx, columns, raw, raw)
}

// Stages visits the predictions after each of the ascending numbers of rounds.
func (e *Ensemble) Stages(ctx context.Context, features *table.Table, rounds []int, visit func(int, model.Predictions)) error {
	columns, err := Match(e.Features, features)
	if err != nil {
		return err
	}
	raw, responses := e.start(features.Len()), e.start(features.Len())
	done := 0
	for stage, round := range rounds {
		upTo := round * len(e.Base)
		if err := e.part(done, upTo).advance(ctx, columns, raw, responses); err != nil {
			return err
		}
		done = upTo
		visit(stage, responses)
	}
	return nil
}

// start returns the raw scores before any tree.
func (e *Ensemble) start(rows int) [][]float64 {
	raw := make([][]float64, len(e.Base))
	for output, base := range e.Base {
		raw[output] = slices.Repeat([]float64{base}, rows)
	}
	return raw
}

// For predictions to repay using a sieve, it takes sieveRows, and sieveTrees plus one for every three features.
const (
	sieveRows  = blockRows / 4
	sieveTrees = 8
)

func (e *Ensemble) worthSieving(rows int) bool {
	if len(e.Trees) < sieveTrees+len(e.Features)/3 {
		return false
	} else if e.sieved.Load() == nil { // making it takes six more for each of a tree's nodes
		rows -= 6 * countNodes(e.Trees) / len(e.Trees)
	}
	return rows >= sieveRows
}

// advance adds the trees to the raw scores, and writes their responses.
func (e *Ensemble) advance(ctx context.Context, columns, raw, responses [][]float64) error {
	rows := len(raw[0])
	s := e.sieve(e.worthSieving(rows))
	if err := addListed(ctx, s.listed, columns, raw); err != nil {
		return err
	}
	return s.sift(ctx, columns, rows, 1, func(w *sifter) func(int) {
		return func(int) {
			scores, out := window(raw, w.start, w.end), window(responses, w.start, w.end)
			w.addMeshes(scores)
			for output := range out {
				copy(out[output], scores[output])
			}
			e.Link.Apply(out)
		}
	})
}

func addListed(ctx context.Context, trees []Tree, columns, raw [][]float64) error {
	if len(trees) == 0 {
		return nil
	}
	rows := len(raw[0])
	blocks := listBlocks(trees, rows)
	if workers := work.Workers(min(len(trees), len(trees)*rows>>13)); rows <= blockRows && workers > 1 {
		addByTrees(trees, columns, raw, workers)
		return ctx.Err()
	}
	return work.Each(ctx, blocks.Len(), func(i int) error {
		start, end := blocks.Bounds(i)
		newBlock(columns, start, end).addTrees(trees, window(raw, start, end))
		return nil
	})
}

// addByTrees shares out the trees, where the rows are too few to share.
func addByTrees(trees []Tree, columns, raw [][]float64, workers int) {
	rows, parts := len(raw[0]), make([][][]float64, workers)
	work.Share(workers, workers, func(_, i int) {
		parts[i] = num.Matrix[float64](len(raw), rows)
		newBlock(columns, 0, rows).addTrees(trees[i*len(trees)/workers:(i+1)*len(trees)/workers], parts[i])
	})
	for _, part := range parts {
		for output, scores := range part {
			floats.Add(raw[output], scores)
		}
	}
}

func window(columns [][]float64, start, end int) [][]float64 {
	parts := make([][]float64, len(columns))
	for j, c := range columns {
		parts[j] = c[start:end]
	}
	return parts
}
