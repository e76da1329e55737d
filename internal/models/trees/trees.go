// Package trees is the one representation of a tree ensemble, and the kernels
// that predict and explain with it.
package trees

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"dossier/internal/models/link"
	"dossier/internal/work"
	"dossier/model"
)

// An Ensemble predicts Link(Base + the sum of its trees' leaves). It must not change once it has been used.
type Ensemble struct {
	Features []Feature
	// Base has one raw score per output.
	Base []float64
	Link link.Link
	// In a boosted model of ours, trees come round by round, with one for each output.
	Trees []Tree

	sieving sync.Once
	sieved  atomic.Pointer[sieve]
}

// A Tree adds to one output. Its first node is the root, and children come after their parents.
type Tree struct {
	Output int
	Nodes  []Node
}

// A Node is a split, or a leaf if it has no children.
type Node struct {
	Left, Right int32
	Feature     int32
	MissingLeft bool
	// Threshold is the largest number that goes left.
	Threshold float64
	// LeftLevels is nil for a numeric split. Otherwise it is 1 for each level that goes left.
	LeftLevels []uint8
	// Value is a leaf's raw score.
	Value float64
	// Gain is the fall in loss that the split brought in training, and Cover
	// the weight of the training rows that reached the node. Either may be unknown, and 0.
	Gain, Cover float64
}

// IsLeaf reports whether the node has no children.
func (n *Node) IsLeaf() bool { return n.Left == 0 }

// GoesLeft tests a number, or a level's code.
func (n *Node) GoesLeft(x float64) bool {
	switch {
	case math.IsNaN(x):
		return n.MissingLeft
	case n.LeftLevels != nil:
		return x > -1 && x < float64(len(n.LeftLevels)) && n.LeftLevels[int(x)] == 1
	}
	return x <= n.Threshold
}

// splits yields each node that is no leaf, with its position.
func (t Tree) splits(yield func(int, *Node) bool) {
	for at := range t.Nodes {
		if n := &t.Nodes[at]; !n.IsLeaf() && !yield(at, n) {
			return
		}
	}
}

// height returns the most splits on a path from a node down.
func (t Tree) height(at int32) int {
	n := &t.Nodes[at]
	if n.IsLeaf() {
		return 0
	}
	return 1 + max(t.height(n.Left), t.height(n.Right))
}

// Align rounds the leaves, in their last few bits, to multiples of one power
// of two. Every sum of them is then exact, so the fast paths, which add and
// take away leaves in other orders, keep ties between rows as Predict does.
func (e *Ensemble) Align() {
	reach := max(slices.Max(e.Base), -slices.Min(e.Base))
	largest := make([]float64, len(e.Trees))
	e.Each(func(t int, tree Tree) {
		var size uint64 // sizes sort as their bits do
		for i := range tree.Nodes {
			size = max(size, math.Float64bits(math.Abs(tree.Nodes[i].Value)))
		}
		largest[t] = math.Float64frombits(size)
	})
	for _, size := range largest {
		reach += size
	}
	_, exponent := math.Frexp(reach)
	unit := math.Ldexp(1, max(exponent-51, -1000)) // two bits to spare for differences of sums
	perUnit := 1 / unit
	for output, base := range e.Base {
		e.Base[output] = math.Round(base*perUnit) * unit
	}
	e.Each(func(_ int, tree Tree) {
		for i := range tree.Nodes {
			if units := tree.Nodes[i].Value * perUnit; units != float64(int64(units)) { // most float32s are multiples already
				tree.Nodes[i].Value = math.Round(units) * unit
			}
		}
	})
}

// Each visits the trees, in parallel if they have many nodes.
func (e *Ensemble) Each(visit func(i int, tree Tree)) {
	work.Share(len(e.Trees), work.Workers(countNodes(e.Trees)>>13), func(_, i int) { visit(i, e.Trees[i]) })
}

func countNodes(trees []Tree) (nodes int) {
	for _, tree := range trees {
		nodes += len(tree.Nodes)
	}
	return nodes
}

// First returns the ensemble of the first rounds.
func (e *Ensemble) First(rounds int) model.Model { return e.part(0, rounds*len(e.Base)) }

func (e *Ensemble) part(from, to int) *Ensemble {
	return &Ensemble{Features: e.Features, Base: e.Base, Link: e.Link, Trees: e.Trees[from:to]}
}

// Influence returns the summed gain of the splits on a feature.
func (e *Ensemble) Influence(feature string) float64 {
	j, gain := slices.IndexFunc(e.Features, func(f Feature) bool { return f.Name == feature }), 0.0
	for _, tree := range e.Trees {
		for _, n := range tree.splits {
			if int(n.Feature) == j {
				gain += n.Gain
			}
		}
	}
	return gain
}
