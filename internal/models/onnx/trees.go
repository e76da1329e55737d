package onnx

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"dossier/internal/models/saved"
	"dossier/internal/models/trees"
	"dossier/internal/words"
	"dossier/internal/work"
	"dossier/table"
)

func (g *graph) readTrees(n *node, e *estimator) error {
	prefix, outputs := "target_", int(n.value("n_targets", table.NumberValue(1)).Number)
	if n.op == "TreeEnsembleClassifier" {
		prefix, outputs = "class_", len(n.list("classlabels"))
	}
	voteTrees, voteNodes, voteOutputs, votes := n.numbers(prefix+"treeids"), n.numbers(prefix+"nodeids"), n.numbers(prefix+"ids"), n.numbers(prefix+"weights")
	if len(votes) == 0 || len(voteTrees) != len(votes) || len(voteNodes) != len(votes) || len(voteOutputs) != len(votes) ||
		!(0 <= slices.Min(voteOutputs) && slices.Max(voteOutputs) < float64(outputs)) {
		return errors.New("its lists of leaves are damaged")
	} else if err := saved.CheckCounts(0, outputs); err != nil {
		return err
	}
	base := n.numbers("base_values")
	if prefix == "class_" {
		post := n.value("post_transform", table.TextValue("NONE")).Text
		e.votes = post == "NONE" && slices.Min(votes) >= 0 && !slices.ContainsFunc(base, func(b float64) bool { return b != 0 })
		// With two classes, one vote per leaf stands for the second, whatever its id.
		if e.mirrored = outputs == 2 && slices.Min(voteOutputs) == slices.Max(voteOutputs); e.mirrored {
			outputs, base = 1, base[max(0, len(base)-1):]
			clear(voteOutputs)
		}
	}
	if len(base) > outputs {
		return errors.New("its base values are damaged")
	}
	g.Trees = &trees.Ensemble{Base: append(base, make([]float64, outputs-len(base))...)}
	f, err := newForest(n, len(g.Slots))
	if err != nil {
		return err
	}
	// A tree that votes for several outputs becomes one tree for each.
	type part struct {
		*tree
		output int
	}
	var parts []part
	for i, vote := range votes {
		t, output := f.trees[voteTrees[i]], int(voteOutputs[i])
		if t == nil || t.place(voteNodes[i]) == t.size {
			return errors.New("a vote is for a leaf that is not there")
		}
		if t.votes[output] == nil {
			if err := g.ReserveNodes(t.size); err != nil {
				return err
			}
			parts, t.votes[output] = append(parts, part{t, output}), make([]float64, t.size)
		}
		t.votes[output][t.place(voteNodes[i])] += vote
	}
	factor := 1.0
	if how := n.value("aggregate_function", table.TextValue("SUM")).Text; how == "AVERAGE" {
		factor /= float64(len(f.trees))
	} else if how != "SUM" {
		return fmt.Errorf("the aggregate_function %s is not supported%s", how, wayOut)
	}
	g.Trees.Trees, err = work.Map(context.Background(), len(parts), func(i int) (built trees.Tree, err error) {
		built.Output = parts[i].output
		built.Nodes, err = f.assemble(parts[i].tree, built.Output)
		built.Scale(factor)
		return built, err
	})
	g.Summary = "ONNX, " + words.Count(len(f.trees), "tree")
	return err
}

// A forest is the parallel lists of all trees' nodes. A tree's nodes stand together, its root first.
type forest struct {
	tree, feature, threshold, yes, no, missingIsYes []float64
	modes                                           []string
	trees                                           map[float64]*tree
	columns                                         int
}

// A tree is a run of a forest's nodes.
type tree struct {
	root, size int
	// moved has the place of each id that is not that place itself, as nearly all are.
	moved map[float64]int
	ids   []float64
	// votes has each node's, by output.
	votes map[int][]float64
}

// place counts from the root to the node with an id. If there is none, it returns the tree's size.
func (t *tree) place(id float64) int {
	if at := int(id); 0 <= at && at < t.size && t.ids[at] == id {
		return at
	} else if at, found := t.moved[id]; found {
		return at
	}
	return t.size
}

func newForest(n *node, columns int) (*forest, error) {
	f := &forest{
		tree: n.numbers("nodes_treeids"), feature: n.numbers("nodes_featureids"), threshold: n.numbers("nodes_values"),
		yes: n.numbers("nodes_truenodeids"), no: n.numbers("nodes_falsenodeids"), missingIsYes: n.numbers("nodes_missing_value_tracks_true"),
		modes: n.attributes["nodes_modes"].texts, trees: map[float64]*tree{}, columns: columns,
	}
	ids := n.numbers("nodes_nodeids")
	if slices.ContainsFunc([]int{len(f.tree), len(f.feature), len(f.threshold), len(f.yes), len(f.no), len(f.modes)}, func(n int) bool { return n != len(ids) }) {
		return nil, errors.New("its lists of nodes differ in length")
	}
	var t *tree
	for i, id := range ids {
		fresh := i == 0 || f.tree[i] != f.tree[i-1]
		if fresh && f.trees[f.tree[i]] == nil {
			t = &tree{root: i, ids: ids[i:], moved: map[float64]int{}, votes: map[int][]float64{}}
			f.trees[f.tree[i]] = t
		}
		if t.place(id) < t.size || fresh && t.root != i {
			return nil, errors.New("a tree's nodes do not stand together, or two have one id")
		} else if id != float64(t.size) {
			t.moved[id] = t.size
		}
		t.size++
	}
	return f, nil
}

func (f *forest) assemble(t *tree, output int) ([]trees.Node, error) {
	votes := t.votes[output]
	return trees.Assemble(0, t.size, f.columns, func(id int, d *trees.Draft) error {
		i := t.root + id
		mode := f.modes[i]
		if mode == "LEAF" {
			d.Value = votes[id]
			return nil
		}
		d.Left, d.Right = t.place(f.yes[i]), t.place(f.no[i])
		d.Feature, d.Threshold, d.MissingLeft = int32(f.feature[i]), f.threshold[i], i < len(f.missingIsYes) && f.missingIsYes[i] != 0
		if mode == "BRANCH_LT" || mode == "BRANCH_GTE" {
			d.Threshold = math.Nextafter(d.Threshold, math.Inf(-1))
		}
		switch mode {
		case "BRANCH_LEQ", "BRANCH_LT":
		case "BRANCH_GT", "BRANCH_GTE":
			d.Swap()
		default:
			return fmt.Errorf("the node mode %s is not supported%s", mode, wayOut)
		}
		return nil
	})
}
