package trees

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"dossier/table"
)

// comb returns a tree of so many leaves, in which every split has a leaf on one side.
func (w world) comb(leaves int, leansLeft bool) (tree Tree) {
	for i := range int32(leaves - 1) {
		n := Node{Left: 2*i + 1, Right: 2*i + 2, Threshold: float64(i) / 64, MissingLeft: w.random.IntN(2) == 0}
		if leansLeft {
			n.Left, n.Right, n.Threshold = n.Right, n.Left, 4-n.Threshold
		}
		tree.Nodes = append(tree.Nodes, n, Node{Value: w.random.NormFloat64()})
	}
	tree.Nodes = append(tree.Nodes, Node{Value: w.random.NormFloat64()})
	return tree
}

func TestASieveMatchesTheDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorld(t)
		for range sieveTrees * len(w.Features) {
			tree := Tree{Output: w.random.IntN(len(w.Base))}
			w.grow(&tree, w.random.IntN(10))
			w.Trees = append(w.Trees, tree)
		}
		w.Trees = append(w.Trees, w.comb(rapid.IntRange(sieveLeaves-2, sieveLeaves+1).Draw(t, "leaves"), rapid.Bool().Draw(t, "left")))
		w.Align()
		w.sieve(true) // so few rows would not repay making it

		features, rows := table.New(), sieveRows+w.random.IntN(200)
		for j := range w.Features {
			features.Columns = append(features.Columns, w.column(j, rows))
		}
		values := features.Columns[0].Numbers
		for row := range rows / 2 {
			values[row] = float64(w.random.IntN(300)-20) / 64
		}
		copy(values, []float64{math.Inf(1), math.Inf(-1), math.Copysign(0, -1)})
		slices.Reverse(values)
		same(t, predict(t, w, features), predict(t, plain{w.Ensemble}, features), 1e-13)
	})
}
