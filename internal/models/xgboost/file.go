package xgboost

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"

	"dossier/internal/lazy"
	"dossier/internal/models/saved"
)

// The parts of XGBoost's file that prediction needs. Its numeric settings are strings.
type file struct {
	Version []int `json:"version"`
	Learner struct {
		Attributes struct {
			BestIteration string `json:"best_iteration"`
			Wrapper       string `json:"scikit_learn"`
		} `json:"attributes"`
		FeatureNames []string `json:"feature_names"`
		FeatureTypes []string `json:"feature_types"`
		Booster      booster  `json:"gradient_booster"`
		Params       struct {
			BaseScore string `json:"base_score"`
			Classes   count  `json:"num_class"`
			Features  count  `json:"num_feature"`
			Targets   count  `json:"num_target"`
		} `json:"learner_model_param"`
		Objective struct {
			Name string `json:"name"`
			Loss struct {
				PositiveWeight string `json:"scale_pos_weight"`
			} `json:"reg_loss_param"`
		} `json:"objective"`
	} `json:"learner"`
}

type booster struct {
	Name string `json:"name"`
	// Dart keeps its weights in one of three places, by version.
	Inner   *booster  `json:"gbtree"`
	Weights []float64 `json:"weight_drop"`
	Model   struct {
		Weights []float64 `json:"weight_drop"`
		Params  struct {
			Parallel count `json:"num_parallel_tree"`
			Trees    count `json:"num_trees"`
		} `json:"gbtree_model_param"`
		RoundStarts []int  `json:"iteration_indptr"`
		Outputs     []int  `json:"tree_info"`
		Trees       []tree `json:"trees"`
		Categories  struct {
			Encodings []encoding `json:"enc"`
		} `json:"cats"`
	} `json:"model"`
}

type tree struct {
	Left        []int32   `json:"left_children"`
	Right       []int32   `json:"right_children"`
	Feature     []int32   `json:"split_indices"`
	Condition   []float64 `json:"split_conditions"`
	DefaultLeft []flag    `json:"default_left"`
	Categorical []flag    `json:"split_type"`
	Cover       []float64 `json:"sum_hessian"`
	Gain        []float64 `json:"loss_changes"`
	// A vector leaf's values are in one of these two, by version.
	BaseWeights []float64 `json:"base_weights"`
	LeafWeights []float64 `json:"leaf_weights"`

	// Packed is the number of its packed lists, from 1.
	Packed int `json:"packed"`

	Categories       []int `json:"categories"`
	CategoryNodes    []int `json:"categories_nodes"`
	CategorySegments []int `json:"categories_segments"`
	CategorySizes    []int `json:"categories_sizes"`
	Params           struct {
		LeafSize count `json:"size_leaf_vector"`
	} `json:"tree_param"`
}

// An encoding lists a feature's categories: whole numbers, or text as offsets into signed bytes.
type encoding struct {
	Offsets []int   `json:"offsets"`
	Values  []int64 `json:"values"`
}

// wrapper is what the scikit-learn interface stored before 2.0.
type wrapper struct {
	Missing *float64      `json:"missing"`
	Classes []saved.Label `json:"classes_"`
	Forest  int           `json:"num_parallel_tree"`
}

type count int

func (c *count) UnmarshalJSON(text []byte) error {
	n, err := strconv.Atoi(strings.Trim(string(text), `"`))
	*c = count(n)
	return err
}

// A flag is true or false through 1.5, and 0 or 1 since.
type flag bool

func (f *flag) UnmarshalJSON(text []byte) error {
	*f = text[0] == 't' || text[0] == '1'
	return nil
}

// notFinite stands for NaN and the infinities, which JSON cannot write. It is beyond any float32.
const notFinite = "1e300"

var bareWord = lazy.Regexp(`"(?:[^"\\]|\\.)*"|NaN|Infinity`)

// decode reads XGBoost's JSON, which may have a bare NaN or Infinity.
func decode(text []byte, into any) error {
	if bytes.Contains(text, []byte("NaN")) || bytes.Contains(text, []byte("Infinity")) {
		text = bareWord().ReplaceAllFunc(text, func(match []byte) []byte {
			if match[0] == '"' {
				return match
			}
			return []byte(notFinite)
		})
	}
	return json.Unmarshal(text, into)
}
