package catboost

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/bits"

	"dossier/internal/models/saved"
	"dossier/internal/models/trees"
)

// An oblivious tree makes the same test all across a level. Split d sets bit d of the leaf's number.
type oblivious struct {
	Splits  []split   `json:"splits"`
	Values  []float64 `json:"leaf_values"`
	Weights []float64 `json:"leaf_weights"`
}

type nested struct {
	Split  *split  `json:"split"`
	Left   *nested `json:"left"`
	Right  *nested `json:"right"`
	Value  numbers `json:"value"`
	Weight float64 `json:"weight"`
}

type split struct {
	Type        string  `json:"split_type"`
	Numeric     int     `json:"float_feature_index"`
	Border      float64 `json:"border"`
	Categorical int     `json:"cat_feature_index"`
	Hash        int64   `json:"value"`
}

// numbers is a list, or one number.
type numbers []float64

func (n *numbers) UnmarshalJSON(text []byte) error {
	if text[0] != '[' {
		text = []byte("[" + string(text) + "]")
	}
	return json.Unmarshal(text, (*[]float64)(n))
}

type treeReader struct {
	*saved.Model
	numeric, categorical []feature
	// oneHot has the slot of each categorical test. The numeric features' slots come first.
	oneHot map[oneHot]int
}

// maxSlots lets trees refer to slots that are added as they are read.
const maxSlots = math.MaxInt32

func (r *treeReader) readTrees(f *file) error {
	scale, bias := 1.0, numbers{0}
	if f.ScaleAndBias[0] != nil {
		if err := errors.Join(json.Unmarshal(f.ScaleAndBias[0], &scale), json.Unmarshal(f.ScaleAndBias[1], &bias)); err != nil {
			return fmt.Errorf("its scale_and_bias is damaged: %w", err)
		}
	}
	outputs := 1
	if loss := f.Info.Params.Loss.Type; loss == "MultiClass" || loss == "MultiClassOneVsAll" {
		outputs = max(len(r.Classes), len(bias))
	}
	if len(bias) > outputs || len(f.Oblivious)+len(f.Nested) == 0 {
		return errors.New("it has no trees, or more than one target")
	}
	if err := saved.CheckCounts(len(r.Inputs), outputs); err != nil {
		return err
	}
	r.Trees.Base = append(bias, make([]float64, outputs-len(bias))...)
	for i := range len(f.Oblivious) + len(f.Nested) {
		for k := range outputs {
			tree := trees.Tree{Output: k}
			var err error
			if i < len(f.Oblivious) {
				tree.Nodes, err = r.unfold(f.Oblivious[i], outputs, k)
			} else {
				tree.Nodes, err = r.flatten(f.Nested[i-len(f.Oblivious)], outputs, k)
			}
			if err != nil {
				return fmt.Errorf("tree %d: %w", i, err)
			}
			tree.Scale(scale)
			tree.SumCovers()
			r.Trees.Trees = append(r.Trees.Trees, tree)
		}
	}
	return nil
}

// unfold numbers the nodes as a heap from 1, with the last split at the root.
func (r *treeReader) unfold(t oblivious, outputs, k int) ([]trees.Node, error) {
	depth := len(t.Splits)
	if depth > 16 {
		return nil, fmt.Errorf("it is %d levels deep, and CatBoost's limit is 16", depth)
	} else if len(t.Values) != outputs<<depth {
		return nil, errors.New("its leaves do not match its splits")
	} else if err := r.ReserveNodes(2 << depth); err != nil {
		return nil, err
	}
	return trees.Assemble(1, 2<<depth, maxSlots, func(id int, d *trees.Draft) error {
		leaf := id - 1<<depth
		if leaf < 0 {
			return r.test(d, &t.Splits[depth-bits.Len(uint(id))], 2*id)
		}
		if d.Value = t.Values[leaf*outputs+k]; len(t.Weights) == 1<<depth {
			d.Cover = t.Weights[leaf]
		}
		return nil
	})
}

func (r *treeReader) flatten(root *nested, outputs, k int) ([]trees.Node, error) {
	all := []*nested{root}
	for i := 0; i < len(all); i++ {
		if all[i] != nil && all[i].Split != nil {
			all = append(all, all[i].Left, all[i].Right)
		}
	}
	if err := r.ReserveNodes(len(all)); err != nil {
		return nil, err
	}
	next := 1 // Assemble visits the nodes in this same order
	return trees.Assemble(0, len(all), maxSlots, func(id int, d *trees.Draft) error {
		switch n := all[id]; {
		case n != nil && n.Split != nil:
			next += 2
			return r.test(d, n.Split, next-2)
		case n == nil || len(n.Value) != outputs:
			return errors.New("a leaf has no value")
		default:
			d.Value, d.Cover = n.Value[k], n.Weight
			return nil
		}
	})
}

// test sends a row right if its number is above the border, or its label is the one tested.
func (r *treeReader) test(d *trees.Draft, s *split, left int) error {
	d.Left, d.Right = left, left+1
	switch {
	case s.Type == "FloatFeature" && s.Numeric >= 0 && s.Numeric < len(r.numeric):
		f := &r.numeric[s.Numeric]
		d.Feature, d.Threshold, d.MissingLeft = int32(s.Numeric), float64(float32(s.Border)), !f.HasNaN || f.NaN != "AsTrue"
	case s.Type == "OneHotFeature" && s.Categorical >= 0 && s.Categorical < len(r.categorical):
		d.Feature, d.Threshold = int32(r.slotFor(oneHot{s.Categorical, s.Hash})), 0.5
	default:
		return fmt.Errorf("a split of type %q is damaged or not supported%s", s.Type, wayOut)
	}
	return nil
}
