package xgboost

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"sync"

	"dossier/internal/models/saved"
	"dossier/internal/models/trees"
	"dossier/internal/work"
)

func (f *file) readTrees(m *saved.Model, w wrapper, lists packed) error {
	outer := &f.Learner.Booster
	b, outputs := cmp.Or(outer.Inner, outer).Model, max(1, int(f.Learner.Params.Classes))
	weights := append(outer.Weights, b.Weights...)
	if len(b.Trees) != int(b.Params.Trees) || len(b.Outputs) != len(b.Trees) || len(weights) > 0 && len(weights) != len(b.Trees) {
		return fmt.Errorf("it should have %d trees, but its lists disagree", b.Params.Trees)
	}
	used := len(b.Trees)
	if best, err := strconv.Atoi(f.Learner.Attributes.BestIteration); err == nil && best >= 0 && best < used {
		// Before 1.6, only the scikit-learn interface stored the size of a forest.
		used = min(used, (best+1)*outputs*min(used, max(1, int(b.Params.Parallel), w.Forest)))
		if best+1 < len(b.RoundStarts) {
			used = min(len(b.Trees), max(0, b.RoundStarts[best+1]))
		}
	}
	for i := range used {
		size := max(1, int(b.Trees[i].Params.LeafSize))
		if b.Outputs[i] < 0 || b.Outputs[i] > outputs-size {
			return fmt.Errorf("tree %d is for an output that the model lacks", i)
		} else if err := m.ReserveNodes(size * lists.nodes(&b.Trees[i])); err != nil {
			return err
		}
	}
	// Which tree passes the limit on levels depends on the threads, so none is named. No further one is then read.
	pastLimit := func() error { return m.ReserveLevels(0) }
	readers := sync.Pool{New: func() any { return new(listReader) }}
	read, err := work.Map(context.Background(), used, func(i int) (parts []trees.Tree, err error) {
		if err = pastLimit(); err != nil {
			return nil, err
		}
		reader := readers.Get().(*listReader)
		defer readers.Put(reader)
		t, err := reader.unpack(&b.Trees[i], lists.of(&b.Trees[i]))
		if err != nil {
			return nil, fmt.Errorf("tree %d: %w", i, err)
		}
		for k, size := 0, max(1, int(t.Params.LeafSize)); k < size; k++ {
			tree := trees.Tree{Output: b.Outputs[i] + k}
			if tree.Nodes, err = t.assemble(m, int(f.Learner.Params.Features), size, k); err != nil {
				return nil, fmt.Errorf("tree %d: %w", i, err)
			} else if len(weights) > 0 {
				tree.Scale(single(weights[i]))
			}
			parts = append(parts, tree)
		}
		return parts, nil
	})
	m.Trees.Trees = slices.Concat(read...)
	return cmp.Or(pastLimit(), err)
}

func single(x float64) float64 { return float64(float32(x)) }

// assemble builds the tree for entry k of its leaves, which hold size values.
func (t *tree) assemble(m *saved.Model, features, size, k int) ([]trees.Node, error) {
	n := len(t.Left)
	if len(t.Right) != n || len(t.Feature) != n || len(t.Condition) != n || len(t.DefaultLeft) != n ||
		len(t.CategorySegments) != len(t.CategoryNodes) || len(t.CategorySizes) != len(t.CategoryNodes) {
		return nil, errors.New("its lists differ in length")
	}
	optional := func(values []float64, id int) float64 {
		if len(values) != n {
			return 0
		}
		return single(values[id])
	}
	segments := make(map[int]int, len(t.CategoryNodes))
	for i, id := range slices.Backward(t.CategoryNodes) {
		segments[id] = i
	}
	return trees.Assemble(0, n, features, func(id int, d *trees.Draft) error {
		if d.Cover = optional(t.Cover, id); t.Left[id] == -1 {
			d.Value = t.leaf(id, size, k)
			return nil
		} else if t.Left[id] < 0 {
			return fmt.Errorf("a tree refers to node %d of %d", t.Left[id], n)
		}
		d.Left, d.Right = int(t.Left[id]), int(t.Right[id])
		d.Feature, d.MissingLeft, d.Gain = t.Feature[id], bool(t.DefaultLeft[id]), optional(t.Gain, id)/float64(size)
		if id >= len(t.Categorical) || !t.Categorical[id] {
			d.Threshold = math.Nextafter(single(t.Condition[id]), math.Inf(-1)) // left if below
			return nil
		}
		i, listed := segments[id]
		if !listed || t.CategorySegments[i] < 0 || t.CategorySizes[i] < 0 || t.CategorySizes[i] > len(t.Categories)-t.CategorySegments[i] {
			return errors.New("a categorical split has no categories")
		}
		var err error
		d.LeftLevels, err = trees.LevelSet(t.Categories[t.CategorySegments[i]:][:t.CategorySizes[i]])
		d.Swap() // the listed codes go right
		return cmp.Or(err, m.ReserveLevels(max(len(d.LeftLevels), t.CategorySizes[i])))
	})
}

// leaf returns NaN, which is refused, for a value that the file lacks.
func (t *tree) leaf(id, size, k int) float64 {
	values, at := t.Condition, id
	if size > 1 && len(t.LeafWeights) > 0 {
		values, at = t.LeafWeights, int(t.Right[id])*size+k
	} else if size > 1 {
		values, at = t.BaseWeights, id*size+k
	}
	if at < 0 || at >= len(values) {
		return math.NaN()
	}
	return single(values[at])
}
