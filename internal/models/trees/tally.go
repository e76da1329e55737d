package trees

import (
	"context"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"dossier/internal/num"
	"dossier/internal/work"
)

// tally sums raw scores by counting. On each route, rows take both branches at
// the feature's splits. A point's sum is then that of each leaf which its value
// allows, times the rows that arrived there.
func (j *sweeping) tally(ctx context.Context, e *Ensemble) ([][][]float64, error) {
	wholes := make([]route, len(j.meshes))
	for i, m := range j.meshes {
		wholes[i] = m.whole
	}
	tasks := [][]route{wholes}
	for _, s := range j.sweeps {
		tasks = append(tasks, s.routes)
	}
	counts, err := j.countLeft(ctx, tasks)
	if err != nil {
		return nil, err
	}
	// A subtree off a route has the same sum as with the rows' own values.
	own, totals := map[*mesh][]float64{}, make([]float64, len(e.Base))
	for i, r := range wholes {
		own[r.mesh] = make([]float64, len(r.Nodes))
		own[r.mesh][0] = r.Nodes[0].Value * float64(j.rows)
		r.weighLeaves(own[r.mesh], counts[0][i], j.rows)
		totals[r.Output] += r.sumAt(own[r.mesh], course{})
	}
	return work.Map(ctx, len(j.sweeps), func(task int) ([][]float64, error) {
		s := &j.sweeps[task]
		curves, n := num.Matrix[float64](len(totals), len(s.grid)), newNavigator(s.grid)
		var sums []float64
		for i := range s.routes {
			r := &s.routes[i]
			usual, curve := own[r.mesh], curves[r.Output]
			sums = append(sums[:0], usual...)
			r.weighLeaves(sums, counts[1+task][i], j.rows)
			for _, l := range n.legs(r) {
				floats.AddConst(r.sumAt(sums, l.course)-usual[0], curve[l.start:l.end])
			}
		}
		for output, total := range totals {
			floats.AddConst(total+float64(e.Base[output]*float64(j.rows)), curves[output])
		}
		return curves, nil
	})
}

// countLeft counts the rows that go left, by task, route and step.
func (j *sweeping) countLeft(ctx context.Context, tasks [][]route) ([][][]int, error) {
	counts, locks := make([][][]int, len(tasks)), make([]sync.Mutex, len(tasks))
	for task, routes := range tasks {
		counts[task] = make([][]int, len(routes))
		for i := range routes {
			counts[task][i] = make([]int, len(routes[i].steps))
		}
	}
	return counts, j.each(ctx, len(tasks), func(w *sifter) func(int) {
		var found []int
		return func(task int) {
			found = found[:0]
			for i := range tasks[task] {
				found = w.countLeft(found, &tasks[task][i])
			}
			locks[task].Lock()
			defer locks[task].Unlock()
			rest := found
			for _, steps := range counts[task] {
				for i := range steps {
					steps[i] += rest[i]
				}
				rest = rest[len(steps):]
			}
		}
	})
}

// countLeft appends the count for each step. That of a step on the route's feature is 0.
func (w *sifter) countLeft(counts []int, r *route) []int {
	// Both branches of such a step share its rows, so a slot may stand for a lower one.
	own, slots := r.own, &w.slots
	slots[0] = &w.stack[0]
	for i, s := range r.steps {
		rows, to, count := slots[s.from], int(s.to), 0
		if len(own) > 0 && own[0] == i {
			slots[to+1], slots[to], own = rows, rows, own[1:]
		} else {
			slots[to+1], slots[to] = &w.stack[to+1], &w.stack[to]
			count = divide(slots[to+1], slots[to], rows, &w.sets[s.passing], &w.sets[s.gaps])
		}
		counts = append(counts, count)
	}
	return counts
}

// weighLeaves sets the sum of each leaf on the route: its value times the rows that arrive.
func (r *route) weighLeaves(sums []float64, lefts []int, rows int) {
	var arrived [2 * sieveLeaves]int
	arrived[0] = rows
	own := r.own
	for i, s := range r.steps {
		n := &r.Nodes[s.node]
		arrived[n.Left], arrived[n.Right] = lefts[i], arrived[s.node]-lefts[i]
		if len(own) > 0 && own[0] == i {
			arrived[n.Left], own = arrived[s.node], own[1:]
		}
		for _, child := range [2]int32{n.Left, n.Right} {
			if r.Nodes[child].IsLeaf() {
				sums[child] = r.Nodes[child].Value * float64(arrived[child])
			}
		}
	}
}

// sumAt adds up the nodes' sums along the route, on a course, and returns the root's.
func (r *route) sumAt(sums []float64, c course) float64 {
	own := len(r.own) - 1
	for i, s := range slices.Backward(r.steps) {
		switch n := &r.Nodes[s.node]; {
		case own < 0 || r.own[own] != i:
			sums[s.node] = sums[n.Left] + sums[n.Right]
		case c.goesLeft(own):
			sums[s.node], own = sums[n.Left], own-1
		default:
			sums[s.node], own = sums[n.Right], own-1
		}
	}
	return sums[0]
}
