package trees

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/integrate/quad"

	"dossier/internal/num"
	"dossier/internal/work"
	"dossier/model"
	"dossier/table"
)

// mostOnPath is how many distinct features a path may test: one for each bit of a pattern.
const mostOnPath = 64

// Exact reports whether the trees carry the covers that TreeSHAP needs.
func (e *Ensemble) Exact() bool {
	for _, tree := range e.Trees {
		depths := make([]int, len(tree.Nodes))
		for i, n := range tree.Nodes {
			if !n.IsLeaf() {
				depths[n.Left], depths[n.Right] = depths[i]+1, depths[i]+1
			}
		}
		if len(tree.Nodes) > 1 && !(tree.Nodes[0].Cover > 0) || min(slices.Max(depths), len(e.Features)) > mostOnPath {
			return false
		}
	}
	return true
}

// Attribute computes path-dependent TreeSHAP (Lundberg and others, 2020), on the raw scale.
//
// Take a leaf of value v. For each feature k on its path, let z_k be the share
// of the cover that its tests let through, and o_k be 1 if the row passes them.
// The leaf gives feature j
//
//	v·(o_j − z_j)·∫₀¹ Π_{k≠j} (z_k + t·(o_k − z_k)) dt,
//
// which Gauss–Legendre quadrature gets exactly. That depends on the row only
// through its pattern of passes, so a short path's values are looked up.
func (e *Ensemble) Attribute(ctx context.Context, rows *table.Table, _ model.Trial) (*model.Attribution, error) {
	columns, err := Match(e.Features, rows)
	if err != nil {
		return nil, err
	}
	a := model.NewAttribution(len(e.Base), len(rows.Columns), rows.Len())
	a.Scale, a.Method = e.Link.Scale, "exact, path-dependent TreeSHAP"
	copy(a.Base, e.Base)
	for _, tree := range e.Trees {
		a.Base[tree.Output] += tree.expected(0)
	}
	names, blocks := rows.Names(), work.Blocks{Rows: rows.Len(), Size: blockRows}
	tick := work.Step(ctx, "Shapley values", blocks.Len())
	return a, work.Each(ctx, blocks.Len(), func(i int) error {
		start, end := blocks.Bounds(i)
		w := &attributer{columns: window(columns, start, end), patterns: [][]uint64{make([]uint64, end-start)}}
		for _, tree := range e.Trees {
			w.nodes, w.values = tree.Nodes, w.values[:0]
			for _, f := range e.Features {
				w.values = append(w.values, a.Values[tree.Output][slices.Index(names, f.Name)][start:end])
			}
			if w.visit(0, 0); ctx.Err() != nil {
				return ctx.Err()
			}
		}
		tick()
		return nil
	})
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

// An attributer works on one block of rows.
type attributer struct {
	// columns and values are indexed by feature and row.
	columns, values [][]float64
	nodes           []Node
	// The path so far: its distinct features, and the share of the cover that each lets through.
	features []int32
	shares   []float64
	// patterns[depth][row] has bit k set if the row fails a test of the path's feature k.
	patterns [][]uint64

	lookup []float64
	rules  [mostOnPath/2 + 1]struct{ points, weights []float64 }
}

func (w *attributer) visit(at int32, depth int) {
	n := &w.nodes[at]
	if n.IsLeaf() {
		w.credit(n.Value, w.patterns[depth])
		return
	}
	k, length := slices.Index(w.features, n.Feature), len(w.features)
	if k < 0 {
		k, w.features, w.shares = length, append(w.features, n.Feature), append(w.shares, 1)
	}
	if len(w.patterns) == depth+1 {
		w.patterns = append(w.patterns, make([]uint64, len(w.patterns[0])))
	}
	before, left, column := w.shares[k], share(w.nodes, n), w.columns[n.Feature]
	above, below, bit := w.patterns[depth][:len(column)], w.patterns[depth+1][:len(column)], uint64(1)<<k
	switch threshold := n.Threshold; {
	case n.LeftLevels != nil:
		for row, x := range column {
			below[row] = above[row] | bit&uint64(num.Bit(n.GoesLeft(x))-1)
		}
	case n.MissingLeft:
		for row, x := range column {
			below[row] = above[row] | bit&-uint64(num.Bit(x > threshold))
		}
	default:
		for row, x := range column {
			below[row] = above[row] | bit&uint64(num.Bit(x <= threshold)-1)
		}
	}
	w.shares[k] = before * left
	w.visit(n.Left, depth+1)
	for row, pattern := range above { // a row fails on the right if it passed on the left
		below[row] = below[row] ^ bit | pattern
	}
	w.shares[k] = before * (1 - left)
	w.visit(n.Right, depth+1)
	w.shares[k] = before
	w.features, w.shares = w.features[:length], w.shares[:length]
}

// credit adds a leaf's values for each row.
func (w *attributer) credit(value float64, patterns []uint64) {
	d := len(w.features)
	var one [mostOnPath]float64
	if d > 12 || 1<<d > len(patterns) {
		for row, pattern := range patterns {
			w.contributions(one[:d], pattern)
			for k, feature := range w.features {
				w.values[feature][row] += value * one[k]
			}
		}
		return
	}
	w.lookup = slices.Grow(w.lookup[:0], d<<d)[:d<<d]
	for pattern := range 1 << d {
		w.contributions(one[:d], uint64(pattern))
		for k := range d {
			w.lookup[k<<d+pattern] = value * one[k]
		}
	}
	for k, feature := range w.features {
		lookup, values := w.lookup[k<<d:][:1<<d], w.values[feature][:len(patterns)]
		for row, pattern := range patterns {
			values[row] += lookup[pattern]
		}
	}
}

// contributions computes the formula for a leaf of value 1. It divides by nothing, since a cover may be 0.
func (w *attributer) contributions(out []float64, pattern uint64) {
	rule := &w.rules[(len(out)+1)/2]
	if count := (len(out) + 1) / 2; rule.points == nil && count > 0 {
		rule.points, rule.weights = make([]float64, count), make([]float64, count)
		quad.Legendre{}.FixedLocations(rule.points, rule.weights, 0, 1)
	}
	clear(out)
	var gaps, factors, before [mostOnPath]float64
	for k, z := range w.shares {
		gaps[k] = float64(^pattern>>k&1) - z
	}
	for q, t := range rule.points {
		product := rule.weights[q]
		for k, z := range w.shares {
			factors[k], before[k] = z+t*gaps[k], product
			product *= factors[k]
		}
		after := 1.0
		for k := len(out) - 1; k >= 0; k-- {
			out[k] += gaps[k] * before[k] * after
			after *= factors[k]
		}
	}
}
