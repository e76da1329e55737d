// Package catboost reads CatBoost's JSON models with numeric and one-hot features.
package catboost

import (
	"encoding/json"
	jsonv2 "encoding/json/v2"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-faster/city"

	"dossier/internal/lazy"
	"dossier/internal/models/link"
	"dossier/internal/models/saved"
	"dossier/internal/models/trees"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/table"
)

type file struct {
	Features struct {
		Numeric     []feature         `json:"float_features"`
		Categorical []feature         `json:"categorical_features"`
		Counters    []json.RawMessage `json:"ctrs"`
		Texts       []json.RawMessage `json:"text_features"`
		Embeddings  []json.RawMessage `json:"embedding_features"`
	} `json:"features_info"`
	Info struct {
		Classes struct {
			Names  []saved.Label `json:"class_names"`
			Labels []float64     `json:"class_to_label"`
		} `json:"class_params"`
		Params struct {
			Loss struct {
				Type string `json:"type"`
			} `json:"loss_function"`
			Data struct {
				ClassWeights []float64 `json:"class_weights"`
			} `json:"data_processing_options"`
		} `json:"params"`
	} `json:"model_info"`
	Oblivious    []oblivious        `json:"oblivious_trees"`
	Nested       []*nested          `json:"trees"`
	ScaleAndBias [2]json.RawMessage `json:"scale_and_bias"`
}

type feature struct {
	Name   string  `json:"feature_id"`
	Index  int     `json:"feature_index"`
	Column int     `json:"flat_feature_index"`
	HasNaN bool    `json:"has_nans"`
	NaN    string  `json:"nan_value_treatment"`
	Hashes []int64 `json:"values"`
}

var start = lazy.Regexp(`^\s*\{\s*"(features_info|ctr_data|model_info|oblivious_trees)"`)

// Recognises reports whether a file starts as CatBoost's do.
func Recognises(content []byte) bool { return start().Match(content[:min(len(content), 200)]) }

const wayOut = "; save the model with joblib, and pass --trust"

// Read reads a model.
func Read(content []byte) (*saved.Model, error) {
	var f file
	// Legacy errors would take a pass of their own through the whole file.
	if err := jsonv2.Unmarshal(content, &f, json.DefaultOptionsV1(), json.ReportErrorsWithLegacySemantics(false)); err != nil {
		return nil, fmt.Errorf("its JSON is damaged or cut short: %w", err)
	}
	if len(f.Features.Counters) > 0 {
		return nil, errors.New("categorical features with target statistics (OnlineCtr) are not supported; train with a one_hot_max_size above their number of levels, or" + wayOut[1:])
	}
	if len(f.Features.Texts)+len(f.Features.Embeddings) > 0 {
		return nil, errors.New("text and embedding features are not supported" + wayOut)
	}
	m := &saved.Model{Kind: "catboost", Summary: "CatBoost, " + words.Count(len(f.Oblivious)+len(f.Nested), "tree"), Trees: &trees.Ensemble{}}
	if err := f.readObjective(m); err != nil {
		return nil, err
	}
	r := &treeReader{Model: m, oneHot: map[oneHot]int{}}
	if err := r.readInputs(&f); err != nil {
		return nil, err
	}
	return m, r.readTrees(&f)
}

func (f *file) readObjective(m *saved.Model) error {
	switch loss := f.Info.Params.Loss.Type; loss {
	case "Logloss", "CrossEntropy", "MultiClassOneVsAll":
		m.Link, m.Output = link.Sigmoid, saved.Probabilities
	case "MultiClass":
		m.Link, m.Output = link.Softmax, saved.Probabilities
	case "Poisson", "Tweedie":
		m.Link, m.Output = link.Exp, saved.Values
	case "RMSE", "MAE", "Quantile", "MAPE", "Huber", "Lq", "Expectile", "LogCosh":
		m.Output = saved.Values
	case "YetiRank", "YetiRankPairwise", "PairLogit", "PairLogitPairwise", "QueryRMSE", "QuerySoftMax", "LambdaMart", "StochasticRank", "PythonUserDefinedPerObject":
		m.Output = saved.Scores
	default:
		return fmt.Errorf("the loss function %q is not supported%s", loss, wayOut)
	}
	names := saved.Strings(f.Info.Classes.Names)
	for _, label := range f.Info.Classes.Labels {
		if i := int(label); i >= 0 && i < len(names) {
			m.Classes = append(m.Classes, names[i])
		} else if len(names) == 0 {
			m.Classes = append(m.Classes, table.NumberValue(label).String())
		}
	}
	if weights := f.Info.Params.Data.ClassWeights; len(weights) > 0 && slices.Min(weights) != slices.Max(weights) {
		m.Cautions = append(m.Cautions, saved.Reweighted("class_weights"))
	}
	return nil
}

func (r *treeReader) readInputs(f *file) error {
	all := slices.Concat(f.Features.Numeric, f.Features.Categorical)
	r.numeric, r.categorical, r.Inputs = f.Features.Numeric, f.Features.Categorical, make([]saved.Input, len(all))
	seen, named := make([]bool, len(all)), false
	for i, feature := range all {
		if feature.Column < 0 || feature.Column >= len(all) || seen[feature.Column] {
			return errors.New("its list of features is damaged")
		}
		categorical := i >= len(r.numeric)
		seen[feature.Column], named = true, named || feature.Name != "" && feature.Name != strconv.Itoa(feature.Column)
		r.Inputs[feature.Column] = saved.Input{Name: feature.Name, Categorical: categorical, Text: categorical, Complete: categorical}
		if !categorical {
			r.Slots = append(r.Slots, saved.Slot{Input: feature.Column, Single: true})
		}
	}
	if len(all) == 0 {
		return errors.New("it has no features")
	}
	for j := 0; j < len(all) && !named; j++ {
		r.Inputs[j].Name = ""
	}
	r.Settle = r.checkLabels
	return nil
}

// has reports whether a label has a hash: the low half of its CityHash64, in version 1.0.
// In training, a flag or a whole number may have been spelt in several ways.
func has(label string, hash int64) bool {
	spellings := []string{label}
	if x, ok := saved.Number(label); ok && (label == "true" || label == "false") {
		spellings = append(spellings, words.Capital(label), strings.ToUpper(label), fmt.Sprint(x), fmt.Sprintf("%.1f", x))
	} else if _, err := strconv.Atoi(label); err == nil {
		spellings = append(spellings, label+".0")
	}
	return slices.ContainsFunc(spellings, func(s string) bool { return uint32(city.CH64([]byte(s))) == uint32(hash) })
}

// checkLabels refuses a column that has none of the labels that the trees test. The file has only their hashes.
func (r *treeReader) checkLabels(columns []*table.Column) error {
	for _, f := range r.categorical {
		if c := columns[f.Column]; c != nil && len(f.Hashes) > 1 && !slices.ContainsFunc(saved.LevelsOf(c, c.Len()), func(level string) bool {
			return slices.ContainsFunc(f.Hashes, func(hash int64) bool { return has(level, hash) })
		}) {
			return fmt.Errorf("column %q has none of the categories that the model tests for; they must be spelt as in training", c.Name)
		}
	}
	return nil
}

// A oneHot asks whether a categorical feature has the label with some hash.
type oneHot struct {
	feature int
	hash    int64
}

func (r *treeReader) slotFor(test oneHot) int {
	if _, known := r.oneHot[test]; !known {
		r.oneHot[test] = len(r.Slots)
		r.Slots = append(r.Slots, saved.Slot{Input: r.categorical[test.feature].Column, Apply: func(v table.Value) float64 {
			return float64(num.Bit(has(v.Text, test.hash)))
		}})
	}
	return r.oneHot[test]
}
