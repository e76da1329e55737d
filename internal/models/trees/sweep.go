package trees

import (
	"context"
	"slices"

	"dossier/internal/num"
	"dossier/internal/work"
	"dossier/model"
	"dossier/table"
)

// sweepRows keeps a block's scores at every grid point in the cache.
const sweepRows = 512

// Sweep computes exact partial dependence without predicting at each point.
//
// A row's score can change only below a split on the swept feature. There the
// row gives up its own leaf and takes both branches, each for the grid points
// that go that way. A leaf so adds to a run of points: two entries of a
// difference array. Running sums then give the row's score at every point,
// and the link is applied before the mean.
func (e *Ensemble) Sweep(ctx context.Context, features *table.Table, weights []float64, grids []*table.Column, tick func()) ([]model.Predictions, error) {
	columns, err := Match(e.Features, features)
	if err != nil {
		return nil, err
	}
	raw := e.start(features.Len())
	if err := e.advance(ctx, e.Trees, columns, raw, e.start(features.Len())); err != nil {
		return nil, err
	}
	return work.Map(ctx, len(grids), func(g int) (model.Predictions, error) {
		defer tick()
		s, err := e.newSweep(grids[g])
		if err != nil {
			return nil, err
		}
		return s.means(ctx, columns, raw, weights)
	})
}

// A sweep is one feature's grid.
type sweep struct {
	*Ensemble
	feature int32
	grid    []float64
	// tests[tree][node] is whether the node, or one below it, tests the feature.
	tests [][]bool
}

func (e *Ensemble) newSweep(grid *table.Column) (*sweep, error) {
	s := &sweep{Ensemble: e, feature: int32(Index(e.Features, grid.Name)), grid: grid.Numbers}
	if s.feature >= 0 {
		var err error
		if s.grid, err = e.Features[s.feature].Encode(grid); err != nil {
			return nil, err
		}
	}
	for _, tree := range e.Trees {
		tests := make([]bool, len(tree.Nodes))
		for i, n := range slices.Backward(tree.Nodes) {
			tests[i] = !n.IsLeaf() && (n.Feature == s.feature || tests[n.Left] || tests[n.Right])
		}
		s.tests = append(s.tests, tests)
	}
	return s, nil
}

// means returns the weighted mean response by output and grid point.
func (s *sweep) means(ctx context.Context, columns, raw [][]float64, weights []float64) (model.Predictions, error) {
	blocks := work.Blocks{Rows: len(raw[0]), Size: sweepRows}
	workers := make([]*sweeper, work.Workers(blocks.Len()))
	sums := make([][][]float64, blocks.Len())
	work.Share(blocks.Len(), len(workers), func(worker, i int) {
		if ctx.Err() != nil {
			return
		}
		if workers[worker] == nil {
			workers[worker] = s.newSweeper()
		}
		start, end := blocks.Bounds(i)
		w := workers[worker]
		if w.weights = weights; weights != nil {
			w.weights = weights[start:end]
		}
		w.fill(newBlock(columns, start, end))
		sums[i] = w.sum(window(raw, start, end))
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	total := num.Total(weights, blocks.Rows)
	means := num.Matrix[float64](len(raw), len(s.grid))
	for output, curve := range means {
		for point := range curve {
			for _, sum := range sums {
				curve[point] += sum[output][point]
			}
			curve[point] /= total
		}
	}
	return means, nil
}

// A sweeper is one worker's scratch space.
type sweeper struct {
	*sweep
	block   *block
	weights []float64
	// steps[output][point][row] is the change in raw score from the point before. With
	// the identity link, the rows are summed at once, into the place of the first.
	steps [][][]float64
	// stepped marks the points at which any row's score changes.
	stepped []bool
}

func (s *sweep) newSweeper() *sweeper {
	w := &sweeper{sweep: s, stepped: make([]bool, len(s.grid)+1)}
	rows := sweepRows
	if s.Link.IsIdentity() {
		rows = 1
	}
	for range s.Base {
		w.steps = append(w.steps, num.Matrix[float64](len(s.grid)+1, rows))
	}
	return w
}

func (w *sweeper) fill(b *block) {
	w.block = b
	for t := range w.Trees {
		w.seek(t, 0, 0, b.rows)
	}
}

// seek takes rows along their own paths to the first split on the feature.
func (w *sweeper) seek(t int, at int32, depth int, rows []uint16) {
	if len(rows) == 0 || !w.tests[t][at] {
		return
	}
	tree := &w.Trees[t]
	n := &tree.Nodes[at]
	if n.Feature == w.feature {
		w.leave(tree, at, depth, rows)
		w.fork(tree, at, depth, rows, 0, len(w.grid))
		return
	}
	left, right := w.block.split(n, depth, rows, w.block.columns[n.Feature])
	w.seek(t, n.Left, depth+1, left)
	w.seek(t, n.Right, depth+1, right)
}

// leave takes away the rows' own leaves below a node.
func (w *sweeper) leave(tree *Tree, at int32, depth int, rows []uint16) {
	if n := &tree.Nodes[at]; n.IsLeaf() {
		w.step(tree.Output, 0, rows, -n.Value)
	} else if len(rows) > 0 {
		left, right := w.block.split(n, depth, rows, w.block.columns[n.Feature])
		w.leave(tree, n.Left, depth+1, left)
		w.leave(tree, n.Right, depth+1, right)
	}
}

// step changes some rows' scores from a grid point on.
func (w *sweeper) step(output, point int, rows []uint16, change float64) {
	w.stepped[point] = true
	switch steps := w.steps[output][point]; {
	case point == len(w.grid):
	case !w.Link.IsIdentity():
		addTo(steps, rows, change)
	case w.weights == nil:
		steps[0] += change * float64(len(rows))
	default:
		for _, row := range rows {
			steps[0] += change * w.weights[row]
		}
	}
}

// fork adds the leaves that rows reach with the feature at grid[from:to].
func (w *sweeper) fork(tree *Tree, at int32, depth int, rows []uint16, from, to int) {
	switch n := &tree.Nodes[at]; {
	case len(rows) == 0:
	case n.IsLeaf():
		w.step(tree.Output, from, rows, n.Value)
		w.step(tree.Output, to, rows, -n.Value)
	case n.Feature != w.feature:
		left, right := w.block.split(n, depth, rows, w.block.columns[n.Feature])
		w.fork(tree, n.Left, depth+1, left, from, to)
		w.fork(tree, n.Right, depth+1, right, from, to)
	default:
		for from < to {
			left, end := n.GoesLeft(w.grid[from]), from+1
			for end < to && n.GoesLeft(w.grid[end]) == left {
				end++
			}
			child := n.Right
			if left {
				child = n.Left
			}
			w.fork(tree, child, depth, rows, from, end)
			from = end
		}
	}
}

// sum returns the block's weighted sum of responses by output and point, and clears the steps.
func (w *sweeper) sum(raw [][]float64) [][]float64 {
	weights := w.weights
	if w.Link.IsIdentity() {
		total, rows := num.Total(weights, len(raw[0])), raw
		raw, weights = nil, nil
		for _, scores := range rows {
			raw = append(raw, []float64{num.Mean(scores, w.weights) * total})
			if total == 0 {
				raw[len(raw)-1][0] = 0
			}
		}
	}
	sums := num.Matrix[float64](len(raw), len(w.grid))
	scores, responses := num.Matrix[float64](len(raw), len(raw[0])), num.Matrix[float64](len(raw), len(raw[0]))
	for output := range scores {
		copy(scores[output], raw[output])
	}
	for point := range w.grid {
		if point > 0 && !w.stepped[point] {
			for _, sum := range sums {
				sum[point] = sum[point-1]
			}
			continue
		}
		for output, score := range scores {
			steps, response := w.steps[output][point], responses[output]
			for row := range score {
				score[row] += steps[row]
				response[row], steps[row] = score[row], 0
			}
		}
		w.Link.Apply(responses)
		for output, response := range responses {
			sum := 0.0
			for row, value := range response {
				sum += float64(num.Weight(weights, row) * value)
			}
			sums[output][point] = sum
		}
	}
	clear(w.stepped)
	return sums
}
