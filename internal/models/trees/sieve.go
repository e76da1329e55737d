package trees

import (
	"math"
	"slices"

	"dossier/internal/num"
)

const (
	// sieveRows and sieveTrees, per feature, are how many it takes to repay ranking each value.
	sieveRows  = 2 * blockRows
	sieveTrees = 2
	// sieveBatch bounds the trees in a sieve, and so its sets' memory.
	sieveBatch = 512
	// sieveLeaves is how many leaves a byte can number.
	sieveLeaves = 256
)

// A rowSet has a bit for each row of a block. Row 8j + i of a word has bit 8i + j,
// so that a shift and a mask give eight neighbours a byte each.
type rowSet [blockRows / 64]uint64

// A sieve sends 64 rows through a split at once. Each threshold's set of rows
// is made once per block, and serves every tree.
type sieve struct {
	trees []Tree
	// cuts has each feature's distinct thresholds, ascending. Its sets start at
	// first[feature]: one per cut, one for larger values, and one for gaps.
	cuts  [][]float64
	first []int
	// meshes has nil for a tree that is too large, or has a categorical split.
	meshes []*mesh
}

// A mesh is a tree with its leaves numbered from the left.
type mesh struct {
	// splits are in depth-first order.
	splits []meshSplit
	leaves [sieveLeaves]float64
	count  int
}

type meshSplit struct {
	// The sets atMost and gaps go left together. Set 0 is empty.
	atMost, gaps int32
	// The rows come from a slot of the stack. The right ones stay there, and the left ones go in the next.
	slot uint8
	// flips is the first leaf number on the right, xor that on the left.
	flips uint8
}

func newSieve(trees []Tree, features int) *sieve {
	s := &sieve{trees: trees, cuts: make([][]float64, features), first: []int{1}, meshes: make([]*mesh, len(trees))}
	for t, tree := range trees {
		if len(tree.Nodes) >= 2*sieveLeaves || slices.ContainsFunc(tree.Nodes, func(n Node) bool { return n.LeftLevels != nil || math.IsNaN(n.Threshold) }) {
			continue
		}
		s.meshes[t] = &mesh{}
		for i := range tree.Nodes {
			if n := &tree.Nodes[i]; !n.IsLeaf() {
				s.cuts[n.Feature] = append(s.cuts[n.Feature], n.Threshold)
			}
		}
	}
	for j, cuts := range s.cuts {
		s.cuts[j] = slices.Compact(num.Sorted(cuts))
		s.first = append(s.first, s.first[j]+len(s.cuts[j])+2)
	}
	for t, m := range s.meshes {
		if m != nil {
			s.weave(m, trees[t].Nodes, 0, 0)
		}
	}
	return s
}

func (s *sieve) weave(m *mesh, nodes []Node, at int32, slot uint8) {
	n := &nodes[at]
	if n.IsLeaf() {
		m.leaves[m.count], m.count = n.Value, m.count+1
		return
	}
	cut, _ := slices.BinarySearch(s.cuts[n.Feature], n.Threshold)
	own, firstLeft := len(m.splits), m.count
	m.splits = append(m.splits, meshSplit{atMost: int32(s.first[n.Feature] + cut), gaps: int32((s.first[n.Feature+1] - 1) * num.Bit(n.MissingLeft)), slot: slot})
	s.weave(m, nodes, n.Left, slot+1)
	m.splits[own].flips = uint8(firstLeft ^ m.count)
	s.weave(m, nodes, n.Right, slot)
}
