package trees

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// MaxNodes is the limit on the nodes in all of a model's trees.
const MaxNodes = 50_000_000

// A Draft is a node as a file has it. It starts as a leaf, whose children are negative.
type Draft struct {
	*Node
	Left, Right int
}

// Swap exchanges the children. Gaps go to the same one as before.
func (d *Draft) Swap() { d.Left, d.Right, d.MissingLeft = d.Right, d.Left, !d.MissingLeft }

// Assemble builds a tree from a file's nodes, numbered below count, starting at
// the root. It refuses whatever is no tree over the given number of features.
func Assemble(root, count, features int, fill func(id int, d *Draft) error) ([]Node, error) {
	nodes := make([]Node, 0, count)
	seen, d := make([]bool, count), new(Draft)
	for queue := append(make([]int, 0, count), root); len(nodes) < len(queue); {
		id := queue[len(nodes)]
		if id < 0 || id >= count {
			return nil, fmt.Errorf("a tree refers to node %d of %d", id, count)
		} else if seen[id] {
			return nil, fmt.Errorf("a tree is cyclic: it reaches node %d twice", id)
		}
		seen[id], nodes = true, nodes[:len(nodes)+1]
		*d = Draft{&nodes[len(nodes)-1], -1, -1}
		switch err := fill(id, d); {
		case err != nil:
			return nil, err
		case d.Left < 0 && d.Right < 0:
			if !(math.Abs(d.Value) < 1e100) {
				return nil, errors.New("a leaf's value is not a finite number")
			}
		case d.Feature < 0 || int(d.Feature) >= features:
			return nil, fmt.Errorf("a tree tests feature %d of %d", d.Feature, features)
		case math.IsNaN(d.Threshold):
			return nil, errors.New("a split's threshold is not a number")
		default:
			d.Node.Left, d.Node.Right = int32(len(queue)), int32(len(queue)+1)
			queue = append(queue, d.Left, d.Right)
		}
	}
	return nodes, nil
}

// maxCode bounds a category's code, and so the memory for a split.
const maxCode = 1 << 20

// LevelSet returns the LeftLevels that send the given codes left.
func LevelSet(codes []int) ([]uint8, error) {
	if len(codes) == 0 {
		return []uint8{}, nil
	}
	if slices.Min(codes) < 0 || slices.Max(codes) > maxCode {
		return nil, errors.New("a category's code is negative or over a million")
	}
	set := make([]uint8, slices.Max(codes)+1)
	for _, code := range codes {
		set[code] = 1
	}
	return set, nil
}

// Scale multiplies a tree's leaves.
func (t Tree) Scale(factor float64) {
	for i := range t.Nodes {
		t.Nodes[i].Value *= factor
	}
}

// SumCovers sets each split's cover to that of its leaves.
func (t Tree) SumCovers() {
	for i, n := range slices.Backward(t.Nodes) {
		if !n.IsLeaf() {
			t.Nodes[i].Cover = t.Nodes[n.Left].Cover + t.Nodes[n.Right].Cover
		}
	}
}
