package trees

import (
	"context"
	"slices"

	"dossier/internal/num"
	"dossier/internal/work"
	"dossier/model"
	"dossier/table"
)

const (
	// tableRows is how many rows it takes to repay making tables.
	tableRows = 2 * integralRows
	// batchNodes bounds the trees that are explained together, and so their tables' memory.
	batchNodes = 1 << 13
)

// Exact reports whether the trees carry the covers that TreeSHAP needs.
func (e *Ensemble) Exact() bool {
	return !slices.ContainsFunc(e.Trees, func(t Tree) bool { return len(t.Nodes) > 1 && !(t.Nodes[0].Cover > 0) })
}

// Attribute computes path-dependent TreeSHAP (Lundberg and others, 2020), on the raw scale.
func (e *Ensemble) Attribute(ctx context.Context, rows *table.Table, _ model.Trial) (*model.Attribution, error) {
	columns, err := Match(e.Features, rows)
	if err != nil {
		return nil, err
	}
	a := model.NewAttribution(len(e.Base), len(rows.Columns), rows.Len())
	a.Scale, a.Method = e.Link.Scale, "exact, path-dependent TreeSHAP"
	copy(a.Base, e.Base)
	values, place := make([][][]float64, len(e.Base)), num.Finder(rows.Names())
	for _, f := range e.Features {
		j := place(f.Name)
		for output := range values {
			values[output] = append(values[output], a.Values[output][j])
		}
	}
	var batches [][]Tree
	nodes := batchNodes
	for _, tree := range e.Trees {
		a.Base[tree.Output] += tree.expected(0)
		if nodes += len(tree.Nodes); nodes > batchNodes {
			batches, nodes = append(batches, nil), len(tree.Nodes)
		}
		batches[len(batches)-1] = append(batches[len(batches)-1], tree)
	}
	tick := work.Step(ctx, "Shapley values", len(batches))
	for _, batch := range batches {
		var low, high []Tree
		for _, tree := range batch {
			if rows.Len() >= tableRows && tree.height(0) <= pathBits {
				low = append(low, tree)
			} else {
				high = append(high, tree)
			}
		}
		s := newSieve(low, len(columns))
		if err := s.lookUpValues(ctx, columns, rows.Len(), values); err != nil {
			return nil, err
		}
		if err := integrateValues(ctx, append(high, s.listed...), columns, rows.Len(), values); err != nil {
			return nil, err
		}
		tick()
	}
	return a, nil
}

// integrateValues adds some trees' parts to values[output][feature][row].
func integrateValues(ctx context.Context, trees []Tree, columns [][]float64, rows int, values [][][]float64) error {
	widths := make([]int, len(trees))
	for t, tree := range trees {
		widths[t] = tree.width(0, make([]int32, 0, 32))
	}
	blocks := work.Blocks{Rows: rows, Size: integralRows}
	workers := make([]*integrator, work.Workers(blocks.Len()))
	work.Share(blocks.Len()*min(1, len(trees)), len(workers), func(worker, i int) {
		if workers[worker] == nil {
			workers[worker] = newIntegrator(len(columns))
		}
		w := workers[worker]
		start, end := blocks.Bounds(i)
		w.rows = end - start
		w.turn = func(at int32, right []uint8) { turnRight(&w.nodes[at], columns[w.nodes[at].Feature][start:end], right) }
		for t := 0; t < len(trees) && ctx.Err() == nil; t++ {
			if t == 0 || trees[t].Output != trees[t-1].Output {
				w.values = window(values[trees[t].Output], start, end)
			}
			w.integrate(trees[t].Nodes, widths[t])
		}
	})
	return ctx.Err()
}

// share returns the part of a split's cover that goes left.
func share(nodes []Node, n *Node) float64 {
	if total := nodes[n.Left].Cover + nodes[n.Right].Cover; total > 0 {
		return nodes[n.Left].Cover / total
	}
	return 0.5
}

// expected returns the mean leaf below a node, by cover.
func (t Tree) expected(at int32) float64 {
	n := &t.Nodes[at]
	if n.IsLeaf() {
		return n.Value
	}
	left := share(t.Nodes, n)
	return left*t.expected(n.Left) + (1-left)*t.expected(n.Right)
}
