// Package xgboost reads XGBoost's JSON and UBJSON models, from 1.0 on.
package xgboost

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"dossier/internal/lazy"
	"dossier/internal/models/link"
	"dossier/internal/models/saved"
	"dossier/internal/models/trees"
	"dossier/internal/words"
	"dossier/table"
)

var start = lazy.Regexp(`^\s*\{(\s*"(learner|version)"|(?s:.{2,9})(learner|version)[{\[])`)

// Recognises reports whether a file starts as XGBoost's do.
func Recognises(content []byte) bool { return start().Match(content[:min(len(content), 200)]) }

// Read reads a model, up to its best iteration if it has one.
func Read(content []byte) (*saved.Model, error) {
	var f file
	var lists packed
	var err error
	if bytes.HasPrefix(content, []byte("{L")) || bytes.HasPrefix(content, []byte("{i")) || bytes.HasPrefix(content, []byte("{U")) {
		if content, lists, err = fromUBJSON(content); err != nil {
			return nil, err
		}
	} else {
		content, lists = fromJSON(content)
	}
	if err := decode(content, &f); err != nil {
		return nil, fmt.Errorf("its JSON is damaged or cut short: %w", err)
	}
	params, b := f.Learner.Params, &f.Learner.Booster
	switch {
	case b.Name != "gbtree" && b.Name != "dart":
		return nil, fmt.Errorf("the booster %q is not supported; save the model with joblib, and pass --trust", b.Name)
	case params.Targets > 1:
		return nil, fmt.Errorf("the model has %d targets or quantiles, and a report is about one; train a model for each", params.Targets)
	case params.Features < 1:
		return nil, errors.New("its number of features is impossible")
	}
	if err := saved.CheckCounts(int(params.Features), int(params.Classes)); err != nil {
		return nil, err
	}
	var w wrapper
	if text := f.Learner.Attributes.Wrapper; text != "" {
		if err := decode([]byte(text), &w); err != nil {
			return nil, fmt.Errorf("its scikit_learn attribute is damaged: %w", err)
		}
	}
	m := &saved.Model{Kind: "xgboost", Trees: &trees.Ensemble{}, Classes: saved.Strings(w.Classes)}
	if err := cmp.Or(f.readObjective(m), f.readTrees(m, w, lists), f.readInputs(m, w)); err != nil {
		return nil, err
	}
	m.Summary = "XGBoost, " + words.Count(len(m.Trees.Trees), "tree")
	return m, nil
}

func (f *file) readObjective(m *saved.Model) error {
	logit := func(p float64) float64 { return math.Log(p / (1 - p)) }
	margin := func(b float64) float64 { return b }
	switch name := f.Learner.Objective.Name; name {
	case "binary:logistic", "reg:logistic":
		m.Link, m.Output, margin = link.Sigmoid, saved.Probabilities, logit
	case "multi:softprob", "multi:softmax":
		m.Link, m.Output = link.Softmax, saved.Probabilities
	case "count:poisson", "reg:gamma", "reg:tweedie", "survival:aft":
		m.Link, m.Output, margin = link.Exp, saved.Values, math.Log
	case "survival:cox":
		m.Link, m.Output, margin = link.Exp, saved.Scores, math.Log
	case "binary:logitraw":
		if m.Output = saved.Scores; slices.Compare(f.Version, []int{1, 3, 1}) < 0 {
			margin = logit
		}
	case "binary:hinge":
		m.Link, m.Output = link.Step, saved.Scores
	case "rank:pairwise", "rank:ndcg", "rank:map":
		m.Output = saved.Scores
	case "reg:squarederror", "reg:linear", "reg:squaredlogerror", "reg:pseudohubererror", "reg:absoluteerror", "reg:quantileerror", "reg:expectileerror":
		m.Output = saved.Values
	default:
		return fmt.Errorf("the objective %q is not supported; save the model with joblib, and pass --trust", name)
	}
	outputs := max(1, int(f.Learner.Params.Classes))
	for text := range strings.SplitSeq(strings.Trim(f.Learner.Params.BaseScore, "[]"), ",") {
		b, err := strconv.ParseFloat(strings.TrimSpace(text), 32)
		if b = margin(b); err != nil || !(math.Abs(b) < 1e100) {
			return fmt.Errorf("its base_score %q is impossible", text)
		}
		m.Trees.Base = append(m.Trees.Base, b)
	}
	if len(m.Trees.Base) == 1 {
		m.Trees.Base = slices.Repeat(m.Trees.Base, outputs)
	} else if len(m.Trees.Base) != outputs {
		return fmt.Errorf("it has %d base scores for %s", len(m.Trees.Base), words.Count(outputs, "output"))
	}
	if outputs > 1 && m.Output == saved.Values { // a custom objective is saved under the default's name
		m.Output = saved.Scores
	}
	m.MaybeScores = f.Learner.Objective.Name == "reg:squarederror"
	if weight, err := strconv.ParseFloat(f.Learner.Objective.Loss.PositiveWeight, 64); err == nil && weight != 1 && m.Output == saved.Probabilities {
		m.Cautions = append(m.Cautions, saved.Reweighted("scale_pos_weight "+words.Number(weight)))
	}
	return nil
}

func (f *file) readInputs(m *saved.Model, w wrapper) error {
	n, names, types := int(f.Learner.Params.Features), f.Learner.FeatureNames, f.Learner.FeatureTypes
	b := cmp.Or(f.Learner.Booster.Inner, &f.Learner.Booster)
	encodings := b.Model.Categories.Encodings
	if len(names) > 0 && len(names) != n || len(types) > 0 && len(types) != n || len(encodings) > 0 && len(encodings) != n {
		return fmt.Errorf("its lists of features do not all have %d entries", n)
	}
	m.Inputs, m.Slots = make([]saved.Input, n), make([]saved.Slot, n)
	for j := range n {
		in, slot := &m.Inputs[j], &m.Slots[j]
		*slot = saved.Slot{Input: j, Single: true}
		if len(names) > 0 {
			in.Name = names[j]
		}
		in.Categorical = len(types) > 0 && (types[j] == "c" || types[j] == "categorical")
		if len(encodings) > 0 && (len(encodings[j].Values) > 0 || len(encodings[j].Offsets) > 1) {
			levels, err := encodings[j].levels()
			if err != nil {
				return err
			}
			in.Categorical, in.Text, in.Closed, in.Levels, slot.Apply = true, true, true, levels, saved.Coded(levels)
		} else if w.Missing != nil && math.Abs(*w.Missing) < math.MaxFloat32 {
			slot.Jumps, slot.Apply = true, func(v table.Value) float64 {
				if float32(v.Number) == float32(*w.Missing) {
					return math.NaN()
				}
				return saved.Single(v)
			}
		}
	}
	for _, tree := range m.Trees.Trees {
		for i := range tree.Nodes {
			if node := &tree.Nodes[i]; node.LeftLevels != nil {
				m.Inputs[node.Feature].Categorical = true
			}
		}
	}
	return nil
}

func (e encoding) levels() (levels []string, err error) {
	if len(e.Offsets) == 0 {
		for _, value := range e.Values {
			levels = append(levels, strconv.FormatInt(value, 10))
		}
		return levels, nil
	}
	text := make([]byte, len(e.Values))
	for i, value := range e.Values {
		text[i] = byte(value)
	}
	garbled := errors.New("its category names are garbled, as XGBoost before 3.4 does to names that are not ASCII; train it again with 3.4, or on codes")
	if !slices.IsSorted(e.Offsets) || e.Offsets[0] != 0 || e.Offsets[len(e.Offsets)-1] != len(text) {
		return nil, garbled
	}
	for i, end := range e.Offsets[1:] {
		if levels = append(levels, string(text[e.Offsets[i]:end])); !utf8.ValidString(levels[i]) {
			return nil, garbled
		}
	}
	return levels, nil
}
