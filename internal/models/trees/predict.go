package trees

import (
	"context"
	"slices"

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
	return raw, e.advance(ctx, e.Trees, columns, raw, raw)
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
		if err := e.advance(ctx, e.Trees[done:upTo], columns, raw, responses); err != nil {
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

// advance adds trees to the raw scores, and writes their responses.
func (e *Ensemble) advance(ctx context.Context, trees []Tree, columns, raw, responses [][]float64) error {
	blocks := work.Blocks{Rows: len(raw[0]), Size: blockRows}
	if blocks.Rows >= sieveRows && len(trees) >= sieveTrees*len(columns) {
		for batch := range slices.Chunk(trees, sieveBatch) {
			sift(ctx, batch, columns, raw)
		}
		trees = nil
	}
	return work.Each(ctx, blocks.Len(), func(i int) error {
		start, end := blocks.Bounds(i)
		scores, out := window(raw, start, end), window(responses, start, end)
		newBlock(columns, start, end).addTrees(trees, scores)
		for output := range out {
			copy(out[output], scores[output])
		}
		e.Link.Apply(out)
		return nil
	})
}

// sift adds trees to the raw scores by way of a sieve, unless the context ends.
func sift(ctx context.Context, trees []Tree, columns, raw [][]float64) {
	s, blocks := newSieve(trees, len(columns)), work.Blocks{Rows: len(raw[0]), Size: blockRows}
	workers := make([]*sifter, work.Workers(blocks.Len()))
	work.Share(blocks.Len(), len(workers), func(worker, i int) {
		if ctx.Err() != nil {
			return
		}
		if workers[worker] == nil {
			workers[worker] = s.newSifter(len(raw))
		}
		start, end := blocks.Bounds(i)
		workers[worker].addTrees(newBlock(columns, start, end), window(raw, start, end))
	})
}

func window(columns [][]float64, start, end int) [][]float64 {
	parts := make([][]float64, len(columns))
	for j, c := range columns {
		parts[j] = c[start:end]
	}
	return parts
}
