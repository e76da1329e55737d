// Package lightgbm reads and writes LightGBM's text format.
package lightgbm

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"dossier/internal/files"
	"dossier/internal/lazy"
	"dossier/internal/models/link"
	"dossier/internal/models/saved"
	"dossier/internal/models/trees"
	"dossier/internal/words"
	"dossier/table"
)

// Recognises reports whether a file starts as LightGBM's do.
func Recognises(content []byte) bool {
	content = bytes.TrimPrefix(content, []byte("\ufeff"))
	return bytes.HasPrefix(content, []byte("tree\n")) || bytes.HasPrefix(content, []byte("tree\r"))
}

// A section is a run of key=value lines. It remembers its first fault.
type section struct {
	values map[string]string
	err    error
}

func newSection(text string) *section {
	s := &section{values: map[string]string{}}
	for line := range strings.Lines(text) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		s.values[key] = value
	}
	return s
}

// numbers returns the n numbers under a key. If n is negative, there may be any number.
func (s *section) numbers(key string, n int) []float64 {
	var numbers []float64
	for field := range strings.FieldsSeq(s.values[key]) {
		x, err := strconv.ParseFloat(field, 64)
		if err != nil && !errors.Is(err, strconv.ErrRange) {
			s.err = cmp.Or(s.err, fmt.Errorf("%s has %q, which is no number", key, field))
		}
		numbers = append(numbers, x)
	}
	if n >= 0 && len(numbers) != n {
		s.err = cmp.Or(s.err, fmt.Errorf("%s has %s, not %d", key, words.Count(len(numbers), "value"), n))
		return []float64{0}
	}
	return numbers
}

func (s *section) count(key string) int { return int(s.numbers(key, 1)[0]) }

// Read reads a model.
func Read(content []byte) (*saved.Model, error) {
	decoded, err := files.Text(content, nil)
	if err != nil {
		return nil, err
	}
	body, trailer, whole := strings.Cut(string(decoded), "\nend of trees")
	if !whole || strings.Contains(trailer, "\nparameters:") && !strings.Contains(trailer, "\nend of parameters") {
		return nil, errors.New("it is cut short")
	}
	parts := strings.Split(body, "\nTree=")
	header := newSection(parts[0])
	names, outputs := strings.Split(header.values["feature_names"], " "), header.count("num_tree_per_iteration")
	if sizes, listed := header.values["tree_sizes"]; header.count("max_feature_idx") != len(names)-1 || outputs < 1 ||
		(len(parts)-1)%outputs != 0 || listed && len(strings.Fields(sizes)) != len(parts)-1 {
		return nil, cmp.Or(header.err, errors.New("its header disagrees with its features or trees"))
	}
	if err := saved.CheckCounts(len(names), outputs); err != nil {
		return nil, err
	}
	m := &saved.Model{Kind: "lightgbm", Summary: "LightGBM, " + words.Count(len(parts)-1, "tree"), Spell: saved.Underscored, Trees: &trees.Ensemble{Base: make([]float64, outputs)}}
	if err := readObjective(m, header.values["objective"], trailer); err != nil {
		return nil, err
	}
	infos := strings.Split(header.values["feature_infos"], " ")
	for j, name := range names {
		if names[0] == "Column_0" {
			name = ""
		}
		m.Inputs = append(m.Inputs, saved.Input{Name: name, Categorical: j < len(infos) && infos[j] != "none" && !strings.HasPrefix(infos[j], "[")})
		m.Slots = append(m.Slots, saved.Slot{Input: j, Apply: flushed})
	}
	r := &treeReader{Model: m, kinds: make([]uint8, len(names))}
	for i, text := range parts[1:] {
		tree, err := r.read(newSection(text))
		if err != nil {
			return nil, fmt.Errorf("tree %d: %w", i, err)
		}
		if _, forest := header.values["average_output"]; forest {
			tree.Scale(float64(outputs) / float64(len(parts)-1))
		}
		tree.Output = i % outputs
		m.Trees.Trees = append(m.Trees.Trees, tree)
	}
	return m, readCategories(m, trailer, infos)
}

func flushed(v table.Value) float64 {
	if math.Abs(v.Number) <= trees.Zero {
		return 0
	}
	return v.Number
}

var reweighting = lazy.Regexp(`\[(is_unbalance): 1\]|\[(scale_pos_weight): (?:[^1]|1[^\]])`)

func readObjective(m *saved.Model, line, trailer string) error {
	name, options, _ := strings.Cut(line, " ")
	slope := 1.0
	if _, text, found := strings.Cut(options, "sigmoid:"); found {
		if _, err := fmt.Sscan(text, &slope); err != nil || !(slope > 0) {
			return fmt.Errorf("its objective %q is damaged", line)
		}
	}
	switch name {
	case "binary", "multiclassova", "cross_entropy", "xentropy":
		m.Link, m.Output = link.ScaledSigmoid(slope), saved.Probabilities
	case "multiclass":
		m.Link, m.Output = link.Softmax, saved.Probabilities
	case "cross_entropy_lambda", "xentlambda": // an intensity, which may pass 1
		m.Link, m.Output = link.Softplus, saved.Scores
	case "poisson", "gamma", "tweedie":
		m.Link, m.Output = link.Exp, saved.Values
	case "regression", "regression_l1", "huber", "fair", "quantile", "mape":
		if m.Output = saved.Values; slices.Contains(strings.Fields(options), "sqrt") {
			m.Link = link.SignedSquare
		}
	case "lambdarank", "rank_xendcg", "custom", "":
		m.Output = saved.Scores
	default:
		return fmt.Errorf("the objective %q is not supported; save the model with joblib, and pass --trust", name)
	}
	if match := reweighting().FindStringSubmatch(trailer); match != nil && (name == "binary" || name == "multiclassova") {
		m.Cautions = append(m.Cautions, saved.Reweighted(match[1]+match[2]))
	}
	return nil
}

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

// read numbers a tree's splits first, and its leaves after them.
func (r *treeReader) read(s *section) (trees.Tree, error) {
	if s.values["is_linear"] == "1" {
		return trees.Tree{}, errors.New("linear trees (linear_tree) are not supported; save the model with joblib, and pass --trust")
	}
	splits := s.count("num_leaves") - 1
	if splits < 0 {
		return trees.Tree{}, cmp.Or(s.err, errors.New("it has no leaves"))
	}
	values, counts := s.numbers("leaf_value", splits+1), s.numbers("leaf_count", -1)
	feature, threshold, decision, gain := s.numbers("split_feature", splits), s.numbers("threshold", splits), s.numbers("decision_type", splits), s.numbers("split_gain", splits)
	left, right := s.numbers("left_child", splits), s.numbers("right_child", splits)
	bounds, bitsets := s.numbers("cat_boundaries", -1), s.numbers("cat_threshold", -1)
	if err := cmp.Or(s.err, r.ReserveNodes(2*len(values)-1)); err != nil {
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
	nodes, err := trees.Assemble(0, 2*splits+1, len(r.Inputs), func(id int) (d trees.Draft, err error) {
		if id >= splits {
			if d = trees.Leaf(values[id-splits], 0); len(counts) == len(values) {
				d.Cover = counts[id-splits]
			}
			return d, nil
		}
		j, bits := int(feature[id]), uint8(decision[id])
		d = trees.Draft{Left: child(left[id]), Right: child(right[id]), Node: trees.Node{Feature: int32(j), Threshold: threshold[id], Gain: gain[id]}}
		switch {
		case j < 0 || j >= len(r.Inputs):
		case bits&categoricalBit != 0:
			r.Inputs[j].Categorical = true
			d.LeftLevels, err = r.levelSet(bounds, bitsets, int(d.Threshold))
		case bits&(zeroIsMissing|nanIsMissing) == 0: // a gap is read as 0
			d.MissingLeft = d.Threshold >= 0
		default:
			d.MissingLeft = bits&defaultLeftBit != 0
			r.Slots[j].ZeroIsMissing = bits&zeroIsMissing != 0
			if r.kinds[j] |= bits & (zeroIsMissing | nanIsMissing); r.kinds[j] == zeroIsMissing|nanIsMissing {
				err = errors.New("zero_as_missing holds for only some of a feature's splits, which is not supported; save the model with joblib, and pass --trust")
			}
		}
		return d, err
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
