package saved

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"dossier/internal/models/trees"
	"dossier/internal/words"
	"dossier/model"
	"dossier/table"
)

// The limits on a model, which docs/limits.md states.
const (
	maxInputs = 100_000
	maxDepth  = 5000
	// A categorical split keeps a byte for each level, and a slot a value.
	maxSplitLevels, maxSlotLevels = 500_000_000, 50_000_000
)

// CheckCounts refuses too many inputs or classes. A reader calls it before it makes room for them.
func CheckCounts(inputs, classes int) error {
	switch {
	case inputs > maxInputs:
		return fmt.Errorf("it has %s, and the limit is %s", words.Count(inputs, "input"), words.Whole(maxInputs))
	case classes > model.MaxClasses:
		return fmt.Errorf("it has %s classes, and the limit is %d", words.Whole(classes), model.MaxClasses)
	}
	return nil
}

var errSplitLevels = errors.New("its categorical splits times their levels are past the limit of 500 million")

// ReserveNodes counts nodes that a reader is about to make.
func (m *Model) ReserveNodes(count int) error {
	if m.nodes += count; m.nodes > trees.MaxNodes {
		return errors.New("its trees are past the limit of 50 million nodes")
	}
	return nil
}

// ReserveLevels counts the levels of a categorical split that a reader is about to make, from any goroutine.
func (m *Model) ReserveLevels(count int) error {
	if m.levels.Add(int64(count)) > maxSplitLevels {
		return errSplitLevels
	}
	return nil
}

// Check refuses a model that was read, if it is past a limit or has trees that cannot be summed.
func (m *Model) Check() error {
	err := CheckCounts(max(len(m.Inputs), len(m.Slots)), max(len(m.Classes), m.Outputs()))
	if m.Trees == nil {
		return err
	}
	faults := make([]error, len(m.Trees.Trees))
	m.Trees.Each(func(i int, tree trees.Tree) { faults[i] = checkTree(tree, m.Outputs()) })
	return cmp.Or(err, cmp.Or(faults...))
}

func checkTree(t trees.Tree, outputs int) error {
	if t.Output < 0 || t.Output >= outputs {
		return errors.New("a tree is for an output that the model lacks")
	}
	for i := range t.Nodes {
		if !(math.Abs(t.Nodes[i].Value) < 1e100) {
			return errors.New("a leaf's value is not a finite number")
		}
	}
	if len(t.Nodes) <= maxDepth {
		return nil
	}
	depths := make([]int32, len(t.Nodes))
	for at := range t.Nodes {
		if n := &t.Nodes[at]; depths[at] > maxDepth {
			return errors.New("a tree is past the limit of 5,000 levels deep")
		} else if !n.IsLeaf() {
			depths[n.Left], depths[n.Right] = depths[at]+1, depths[at]+1
		}
	}
	return nil
}

// checkLevels refuses features with too many levels to work out each input, slot and split for each.
func (w *Wiring) checkLevels(features *table.Table) error {
	byName := map[string]int{}
	for _, c := range features.Columns {
		byName[c.Name] = len(c.Levels)
	}
	levels := func(input int) int { return byName[w.sources[input].column] }
	var ofInputs, ofSlots, ofSplits int
	for input := range w.sources {
		ofInputs += levels(input)
	}
	bySlot := make([]int, len(w.Slots))
	for i, slot := range w.Slots {
		bySlot[i] = levels(slot.Input)
		ofSlots += bySlot[i]
	}
	for _, tree := range cmp.Or(w.Trees, &trees.Ensemble{}).Trees {
		for i := 0; ofSlots > 0 && i < len(tree.Nodes); i++ {
			if n := &tree.Nodes[i]; !n.IsLeaf() {
				ofSplits += bySlot[n.Feature]
			}
		}
	}
	err := errSplitLevels
	if max(ofInputs, ofSlots) > maxSlotLevels {
		err = errors.New("its indicators times their columns' levels are past the limit of 50 million")
	} else if ofSplits <= maxSplitLevels {
		return nil
	}
	widest := slices.MaxFunc(features.Columns, func(a, b *table.Column) int { return len(a.Levels) - len(b.Levels) })
	return fmt.Errorf("the model cannot take the %s of column %q: %w", words.Count(len(widest.Levels), "level"), widest.Name, err)
}
