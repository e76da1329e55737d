package lightgbm

import (
	"cmp"
	"errors"

	"dossier/internal/models/saved"
	"dossier/internal/models/trees"
)

// The bits of a node's decision_type.
const (
	categoricalBit = 1
	defaultLeftBit = 2
	zeroIsMissing  = 1 << 2
	nanIsMissing   = 2 << 2
)

type treeReader struct {
	*saved.Model
	// kinds gathers the ways in which each feature's splits recognise a gap.
	kinds []uint8
}

// treeLists has a tree's numbers by split, by leaf and by categorical split, or its fault.
type treeLists struct {
	feature, threshold, decision, gain, left, right []float64
	values, counts                                  []float64
	bounds, bitsets                                 []float64
	err                                             error
}

func readLists(s *section) (l treeLists) {
	if s.values["is_linear"] == "1" {
		return treeLists{err: errors.New("linear trees (linear_tree) are not supported; save the model with joblib, and pass --trust")}
	}
	splits := s.count("num_leaves") - 1
	if splits < 0 {
		return treeLists{err: cmp.Or(s.err, errors.New("it has no leaves"))}
	}
	l.values, l.counts = s.numbers("leaf_value", splits+1), s.numbers("leaf_count", -1)
	l.feature, l.threshold, l.decision, l.gain = s.numbers("split_feature", splits), s.numbers("threshold", splits), s.numbers("decision_type", splits), s.numbers("split_gain", splits)
	l.left, l.right = s.numbers("left_child", splits), s.numbers("right_child", splits)
	l.bounds, l.bitsets = s.numbers("cat_boundaries", -1), s.numbers("cat_threshold", -1)
	l.err = s.err
	return l
}

// read numbers a tree's splits first, and its leaves after them.
func (r *treeReader) read(l *treeLists) (trees.Tree, error) {
	splits := len(l.values) - 1
	if err := cmp.Or(l.err, r.ReserveNodes(2*splits+1)); err != nil {
		return trees.Tree{}, err
	}
	child := func(c float64) int {
		if !(-float64(splits+1) <= c && c < float64(splits)) {
			return 2*splits + 1 // no such node
		} else if c < 0 {
			return splits + ^int(c)
		}
		return int(c)
	}
	nodes, err := trees.Assemble(0, 2*splits+1, len(r.Inputs), func(id int, d *trees.Draft) (err error) {
		if id >= splits {
			if d.Value = l.values[id-splits]; len(l.counts) == len(l.values) {
				d.Cover = l.counts[id-splits]
			}
			return nil
		}
		j, bits := int(l.feature[id]), uint8(l.decision[id])
		d.Left, d.Right, d.Feature, d.Threshold, d.Gain = child(l.left[id]), child(l.right[id]), int32(j), l.threshold[id], l.gain[id]
		switch {
		case j < 0 || j >= len(r.Inputs):
		case bits&categoricalBit != 0:
			r.Inputs[j].Categorical = true
			d.LeftLevels, err = r.levelSet(l.bounds, l.bitsets, int(d.Threshold))
		case bits&(zeroIsMissing|nanIsMissing) == 0: // a gap is read as 0
			d.MissingLeft = d.Threshold >= 0
		default:
			d.MissingLeft = bits&defaultLeftBit != 0
			r.Slots[j].ZeroIsMissing = bits&zeroIsMissing != 0
			if r.kinds[j] |= bits & (zeroIsMissing | nanIsMissing); r.kinds[j] == zeroIsMissing|nanIsMissing {
				err = errors.New("zero_as_missing holds for only some of a feature's splits, which is not supported; save the model with joblib, and pass --trust")
			}
		}
		return err
	})
	tree := trees.Tree{Nodes: nodes}
	tree.SumCovers()
	return tree, err
}

func (r *treeReader) levelSet(bounds, bitsets []float64, index int) ([]uint8, error) {
	if index < 0 || index >= len(bounds)-1 || !(0 <= bounds[index] && bounds[index] <= bounds[index+1] && bounds[index+1] <= float64(len(bitsets))) {
		return nil, errors.New("a categorical split has no categories")
	}
	if err := r.ReserveLevels(32 * int(bounds[index+1]-bounds[index])); err != nil {
		return nil, err
	}
	var codes []int
	for i, word := range bitsets[int(bounds[index]):int(bounds[index+1])] {
		for bit := range 32 {
			if uint32(word)>>bit&1 == 1 {
				codes = append(codes, 32*i+bit)
			}
		}
	}
	return trees.LevelSet(codes)
}
