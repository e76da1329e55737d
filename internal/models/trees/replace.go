package trees

import (
	"context"
	"slices"

	"dossier/internal/num"
	"dossier/internal/work"
	"dossier/model"
	"dossier/table"
)

// Replace predicts with each column in place of its feature, without walking every tree again.
//
// A row's leaf changes only if the new value fails a test on the row's own
// path. From the first such test, the row goes down the other branch.
func (e *Ensemble) Replace(ctx context.Context, features *table.Table, replacements []*table.Column) ([]model.Predictions, error) {
	columns, err := Match(e.Features, features)
	if err != nil {
		return nil, err
	}
	results, values, byFeature := make([]model.Predictions, len(replacements)), make([][]float64, len(replacements)), make([][]int, len(e.Features))
	for r, c := range replacements {
		results[r], values[r] = num.Matrix[float64](len(e.Base), features.Len()), c.Numbers
		if j := Index(e.Features, c.Name); j >= 0 {
			if values[r], err = e.Features[j].Encode(c); err != nil {
				return nil, err
			}
			byFeature[j] = append(byFeature[j], r)
		}
	}
	blocks := work.Blocks{Rows: features.Len(), Size: blockRows}
	return results, work.Each(ctx, blocks.Len(), func(i int) error {
		start, end := blocks.Bounds(i)
		w := &replacer{block: newBlock(columns, start, end), values: window(values, start, end), byFeature: byFeature}
		for _, result := range results {
			w.changes = append(w.changes, window(result, start, end))
		}
		w.run(e)
		return nil
	})
}

// A replacer works on one block.
type replacer struct {
	*block
	// values has each replacement's column, and byFeature each feature's replacements.
	values    [][]float64
	byFeature [][]int
	// changes[replacement][output][row] is the change in raw score, and at last the response.
	changes [][][]float64

	tree *Tree
	// own has each row's leaf in the tree, and path the nodes above the current one.
	own  []float64
	path []step
}

type step struct {
	node *Node
	left bool
}

func (w *replacer) run(e *Ensemble) {
	raw := e.start(len(w.rows))
	w.own = make([]float64, len(w.rows))
	for t := range e.Trees {
		w.tree = &e.Trees[t]
		clear(w.own)
		w.add(w.tree.Nodes, 0, 0, w.rows, w.own, 1)
		for row, value := range w.own {
			raw[w.tree.Output][row] += value
		}
		w.visit(0, 0, w.rows)
	}
	for _, change := range w.changes {
		for output, scores := range raw {
			for row, score := range scores {
				change[output][row] += score
			}
		}
		e.Link.Apply(change)
	}
}

// visit takes rows along their own paths.
func (w *replacer) visit(at int32, depth int, rows []uint16) {
	n := &w.tree.Nodes[at]
	if n.IsLeaf() || len(rows) == 0 {
		return
	}
	left, right := w.split(n, depth, rows, w.columns[n.Feature])
	for _, r := range w.byFeature[n.Feature] {
		_, turned := w.split(n, depth+1, left, w.values[r])
		w.detour(r, n, n.Right, depth+2, turned)
		turned, _ = w.split(n, depth+1, right, w.values[r])
		w.detour(r, n, n.Left, depth+2, turned)
	}
	w.path = append(w.path, step{n, true})
	w.visit(n.Left, depth+1, left)
	w.path[len(w.path)-1].left = false
	w.visit(n.Right, depth+1, right)
	w.path = slices.Delete(w.path, len(w.path)-1, len(w.path))
}

// detour moves rows that a replacement turns at a node to their new leaves, unless it turned them earlier.
func (w *replacer) detour(r int, from *Node, to int32, depth int, rows []uint16) {
	for _, above := range w.path {
		if above.node.Feature == from.Feature {
			left, right := w.split(above.node, depth, rows, w.values[r])
			if rows, depth = right, depth+1; above.left {
				rows = left
			}
		}
	}
	change := w.changes[r][w.tree.Output]
	for _, row := range rows {
		change[row] -= w.own[row]
	}
	original := w.columns[from.Feature]
	w.columns[from.Feature] = w.values[r]
	w.add(w.tree.Nodes, to, depth, rows, change, 1)
	w.columns[from.Feature] = original
}
