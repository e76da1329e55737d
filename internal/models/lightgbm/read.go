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
	"dossier/internal/work"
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
	numbers := make([]float64, 0, strings.Count(s.values[key], " ")+1)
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
	lists := make([]treeLists, len(parts)-1)
	work.Share(len(lists), work.Workers(len(lists)), func(_, i int) { lists[i] = readLists(newSection(parts[i+1])) })
	for i := range lists {
		tree, err := r.read(&lists[i])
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
