package trees

import (
	"context"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"

	"dossier/internal/num"
	"dossier/internal/work"
	"dossier/model"
	"dossier/table"
)

// sweepScores bounds the outputs times the grid points in one sweep, and so a forker's memory, at 32 MB.
const sweepScores = 2048

// A sweep is all or part of one feature's grid.
type sweep struct {
	// of is the grid's position. Feature is −1 if the model has none of its name.
	of, feature int
	grid        []float64
	routes      []route
	// changes is set by [sweep.findChanges].
	changes [][]change
}

// findChanges lists, for each point, the routes whose course differs from that at the point before. At the first, all do.
func (s *sweep) findChanges() {
	n := newNavigator(s.grid)
	s.changes = make([][]change, len(s.grid))
	for i := range s.routes {
		for _, l := range n.legs(&s.routes[i]) {
			s.changes[l.start] = append(s.changes[l.start], change{i, l.course})
		}
	}
}

type change struct {
	route  int
	course course
}

// Sweep computes exact partial dependence without predicting at each point.
//
// From one point of a grid to the next, only the trees with a split between
// them are visited, and only the rows that change their leaf. The link is
// applied before the mean. With no link and no weights, counts of rows will do.
func (e *Ensemble) Sweep(ctx context.Context, features *table.Table, weights []float64, grids []*table.Column, tick func()) ([]model.Predictions, error) {
	columns, err := Match(e.Features, features)
	if err != nil {
		return nil, err
	}
	s, places := e.sieve(features.Len() >= varyRows), Places(e.Features, grids)
	byGrid, err := work.Map(ctx, len(grids), func(g int) ([]sweep, error) { return e.sweeps(s, g, places[g], grids[g]) })
	if err != nil {
		return nil, err
	}
	job := sweeping{sieve: s, sweeps: slices.Concat(byGrid...), columns: columns, rows: features.Len(), weights: weights, ticks: len(grids), tick: tick}
	sum := job.respond
	if e.Link.IsIdentity() && weights == nil && s.listed == nil {
		sum = job.tally
	}
	sums, err := sum(ctx, e)
	if err != nil {
		return nil, err
	}
	curves, total := make([]model.Predictions, len(grids)), num.Total(weights, job.rows)
	for g := range curves {
		curves[g] = make(model.Predictions, len(e.Base))
	}
	for i, part := range job.sweeps {
		for output, curve := range sums[i] {
			for _, sum := range curve {
				curves[part.of][output] = append(curves[part.of][output], sum/total)
			}
		}
	}
	return curves, nil
}

func (e *Ensemble) sweeps(s *sieve, g, feature int, grid *table.Column) (parts []sweep, err error) {
	values := grid.Numbers
	if feature >= 0 {
		if values, err = e.Features[feature].Encode(grid); err != nil {
			return nil, err
		}
	}
	for points := range slices.Chunk(values, max(1, sweepScores/len(e.Base))) {
		parts = append(parts, sweep{of: g, feature: feature, grid: points, routes: s.routes(feature)})
	}
	return parts, nil
}

// sweeping is one call to Sweep. Its methods return sums over the rows, by sweep, output and point.
type sweeping struct {
	*sieve
	sweeps  []sweep
	columns [][]float64
	rows    int
	weights []float64
	ticks   int
	tick    func()
}

// each is [sieve.sift], and spreads the ticks over the work.
func (j *sweeping) each(ctx context.Context, tasks int, begin func(*sifter) func(task int)) error {
	var done atomic.Int64
	all := tasks * work.Blocks{Rows: j.rows, Size: blockRows}.Len()
	return j.sift(ctx, j.columns, j.rows, tasks, func(w *sifter) func(int) {
		do := begin(w)
		return func(task int) {
			do(task)
			now := int(done.Add(1))
			for range now*j.ticks/all - (now-1)*j.ticks/all {
				j.tick()
			}
		}
	})
}

// respond finds each row's response at each point.
func (j *sweeping) respond(ctx context.Context, e *Ensemble) ([][][]float64, error) {
	work.Share(len(j.sweeps), work.Workers(len(j.sweeps)), func(_, i int) { j.sweeps[i].findChanges() })
	points, routes := 0, 0
	for _, s := range j.sweeps {
		points, routes = max(points, len(s.grid)), max(routes, len(s.routes))
	}
	tested, rows := testedFeatures(j.listed), min(j.rows, blockRows)
	byBlock := num.Matrix[[][]float64](len(j.sweeps), work.Blocks{Rows: j.rows, Size: blockRows}.Len())
	err := j.each(ctx, len(j.sweeps), func(sifter *sifter) func(int) {
		w := &sweeper{sifter: sifter, e: e, lists: forker{trees: j.listed, tested: tested, stepped: make([]bool, points)}, leaves: make([]*numbers, routes)}
		w.scores, w.responses = e.start(rows), e.start(rows)
		for range len(e.Base) * min(1, len(j.listed)) {
			w.lists.steps = append(w.lists.steps, num.Matrix[float64](points, rows))
		}
		return func(task int) { byBlock[task][w.index] = w.sum(&j.sweeps[task], j.weights) }
	})
	if err != nil {
		return nil, err
	}
	sums := make([][][]float64, len(j.sweeps))
	for i, s := range j.sweeps {
		sums[i] = num.Matrix[float64](len(e.Base), len(s.grid))
		for _, block := range byBlock[i] {
			for output := range block {
				floats.Add(sums[i][output], block[output])
			}
		}
	}
	return sums, nil
}

// A sweeper is one worker's scratch space.
type sweeper struct {
	*sifter
	e                 *Ensemble
	lists             forker
	scores, responses [][]float64
	// leaves has the rows' numbers on each route, at the point in hand.
	leaves []*numbers
}

// sum returns the block's weighted sum of responses by output and point.
func (w *sweeper) sum(s *sweep, weights []float64) [][]float64 {
	scores, responses := window(w.scores, 0, len(w.rows)), window(w.responses, 0, len(w.rows))
	for output, raw := range w.raw(w.e) {
		copy(scores[output], raw)
	}
	if weights != nil {
		weights = weights[w.start:w.end]
	}
	w.lists.fill(w.block, s)
	sums := num.Matrix[float64](len(scores), len(s.grid))
	for point := range s.grid {
		if changed := w.advance(s, point, scores); point > 0 && !changed {
			for _, sum := range sums {
				sum[point] = sum[point-1]
			}
			continue
		}
		for output := range scores {
			copy(responses[output], scores[output])
		}
		w.e.Link.Apply(responses)
		for output, response := range responses {
			sums[output][point] = num.Sum(response, weights)
		}
	}
	return sums
}

// advance brings the scores to a point from the one before, or at first from the rows' own values.
func (w *sweeper) advance(s *sweep, point int, scores [][]float64) (changed bool) {
	for _, c := range s.changes[point] {
		i, r, next := c.route, &s.routes[c.route], &w.four[0]
		if w.leaves[i] == nil {
			w.leaves[i] = &numbers{}
		}
		if point == 0 {
			w.follow(w.leaves[i], r.steps)
		}
		w.vary(next, r, func(k int, own *step) {
			own.passing, own.gaps = int32(allRows*num.Bit(c.course.goesLeft(k))), noRows
		})
		move(scores[r.Output], w.leaves[i], next, &r.leaves)
		*w.leaves[i], changed = *next, true
	}
	if w.lists.stepped[point] {
		for output, steps := range w.lists.steps {
			floats.Add(scores[output], steps[point][:len(w.rows)])
			clear(steps[point])
		}
		w.lists.stepped[point], changed = false, true
	}
	return changed
}
