package trees

import (
	"math/bits"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/combin"
	"pgregory.net/rapid"

	"dossier/internal/check"
	"dossier/model"
)

// cover gives each leaf some rows, perhaps none, and each split the sum of its branches'.
func (w world) cover(nodes []Node, at int32) float64 {
	n := &nodes[at]
	if n.Cover = float64(w.random.IntN(9)); !n.IsLeaf() {
		n.Cover = w.cover(nodes, n.Left) + w.cover(nodes, n.Right)
	}
	return n.Cover
}

// worth is a tree's mean value for a row when only the features in a set are known.
func (w world) worth(nodes []Node, at int32, row int, known uint) float64 {
	n := &nodes[at]
	if n.IsLeaf() {
		return n.Value
	}
	left := 0.5
	switch {
	case known>>n.Feature&1 == 1 && n.GoesLeft(w.features.Columns[n.Feature].Numbers[row]):
		left = 1
	case known>>n.Feature&1 == 1:
		left = 0
	case n.Cover > 0:
		left = nodes[n.Left].Cover / n.Cover
	}
	return left*w.worth(nodes, n.Left, row, known) + (1-left)*w.worth(nodes, n.Right, row, known)
}

func TestTreeSHAPMatchesShapleysFormula(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorld(t)
		for _, tree := range w.Trees {
			w.cover(tree.Nodes, 0)
		}
		got, err := w.Attribute(t.Context(), w.features, model.Trial{})
		check.OK(t, err)

		width, row := len(w.Features), w.random.IntN(w.features.Len())
		want := model.NewAttribution(len(w.Base), width, 1)
		want.Base = slices.Clone(w.Base)
		for _, tree := range w.Trees {
			want.Base[tree.Output] += w.worth(tree.Nodes, 0, row, 0)
			for j := range width {
				for known := range uint(1) << width {
					if known>>j&1 == 0 {
						gain := w.worth(tree.Nodes, 0, row, known|1<<j) - w.worth(tree.Nodes, 0, row, known)
						want.Values[tree.Output][j][0] += gain / float64(width*combin.Binomial(width-1, bits.OnesCount(known)))
					}
				}
			}
		}
		check.Near(t, "base", got.Base, want.Base, 1e-12)
		for output := range want.Values {
			for j := range width {
				check.Near(t, "value", got.Values[output][j][row:row+1], want.Values[output][j], 1e-12)
			}
		}
	})
}
