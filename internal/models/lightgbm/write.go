package lightgbm

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"dossier/internal/models/saved"
	"dossier/internal/models/trees"
	"dossier/internal/num"
	"dossier/model"
	"dossier/table"
)

// An Export is an ensemble of ours, with what LightGBM needs to know of it.
type Export struct {
	*trees.Ensemble
	Task model.Task
	// Transform is the spec's, or empty.
	Transform string
	// Kinds has each feature's kind in the data. Flags are not pandas categories.
	Kinds []table.Kind
	// Generator goes in the header, where LightGBM ignores it.
	Generator string
}

// MarshalText writes the model so that LightGBM predicts the same.
func (e Export) MarshalText() ([]byte, error) {
	objective := map[model.Task]string{model.Regression: "regression", model.Binary: "binary sigmoid:1", model.Multiclass: fmt.Sprint("multiclass num_class:", len(e.Base))}[e.Task]
	switch e.Transform {
	case "log":
		objective = "gamma" // for its link alone
	case "log1p":
		return nil, errors.New("LightGBM has no objective that undoes log1p; use transform: log, or derive the target")
	}
	var names, infos []string
	categories := [][]json.RawMessage{}
	for j, f := range e.Features {
		name := strings.Join(strings.Fields(saved.Underscored(f.Name)), "_")
		if i := slices.Index(names, name); i >= 0 {
			return nil, fmt.Errorf("LightGBM spells the columns %q and %q alike; rename one", e.Features[i].Name, f.Name)
		}
		info := "[-1e300:1e300]"
		if f.Categorical {
			info = "-1"
			for level := range f.Levels {
				info += ":" + strconv.Itoa(e.code(j, level))
			}
		}
		names, infos = append(names, name), append(infos, info)
		if f.Categorical && e.Kinds[j] != table.Flag {
			categories = append(categories, labels(f.Levels, e.Kinds[j]))
		}
	}
	var body strings.Builder
	var sizes []string
	for i := range e.Trees {
		text := e.tree(i)
		body.WriteString(text)
		sizes = append(sizes, strconv.Itoa(len(text)))
	}
	pandas, err := json.Marshal(categories)
	return fmt.Appendf(nil, "tree\ngenerator=%s\nversion=v4\nnum_class=%d\nnum_tree_per_iteration=%[2]d\nlabel_index=0\nmax_feature_idx=%d\nobjective=%s\n"+
		"feature_names=%s\nfeature_infos=%s\ntree_sizes=%s\n\n%send of trees\n%s%s\n",
		e.Generator, len(e.Base), len(names)-1, objective, strings.Join(names, " "), strings.Join(infos, " "), strings.Join(sizes, " "), body.String(), pandasPrefix, pandas), err
}

func labels(levels []string, kind table.Kind) []json.RawMessage {
	raw := []json.RawMessage{}
	for _, level := range levels {
		text := []byte(level)
		if kind == table.Text {
			text, _ = json.Marshal(level) // a string always encodes
		}
		raw = append(raw, text)
	}
	return raw
}

// code returns the number that LightGBM is given for a level.
func (e Export) code(feature, level int) int {
	if e.Kinds[feature] == table.Flag {
		x, _ := saved.Number(e.Features[feature].Levels[level])
		return int(x)
	}
	return level
}

// tree writes one tree. Each output's first also carries its base score.
func (e Export) tree(i int) string {
	nodes, base := e.Trees[i].Nodes, 0.0
	if i < len(e.Base) {
		base = e.Base[e.Trees[i].Output]
	}
	// Splits count up from 0, and leaves down from −1.
	ids, splits, leaves := make([]float64, len(nodes)), 0.0, 0.0
	for at, n := range nodes {
		if n.IsLeaf() {
			leaves++
			ids[at] = -leaves
		} else {
			ids[at] = splits
			splits++
		}
	}
	lines := map[string][]float64{"cat_boundaries": {0}}
	add := func(key string, values ...float64) { lines[key] = append(lines[key], values...) }
	for _, n := range nodes {
		if n.IsLeaf() {
			add("leaf_value", base+n.Value)
			add("leaf_weight", n.Cover)
			add("leaf_count", max(1, math.Round(n.Cover)))
			continue
		}
		threshold, decision := min(n.Threshold, 1e300), nanIsMissing+defaultLeftBit*num.Bit(n.MissingLeft)
		if n.LeftLevels != nil {
			threshold, decision = float64(len(lines["cat_boundaries"])-1), nanIsMissing+categoricalBit
			add("cat_threshold", e.bitset(n)...)
			add("cat_boundaries", float64(len(lines["cat_threshold"])))
			if n.MissingLeft {
				n.Left, n.Right = n.Right, n.Left
			}
		}
		add("split_feature", float64(n.Feature))
		add("split_gain", n.Gain)
		add("threshold", threshold)
		add("decision_type", float64(decision))
		add("left_child", ids[n.Left])
		add("right_child", ids[n.Right])
		add("internal_value", 0)
		add("internal_weight", n.Cover)
		add("internal_count", max(1, math.Round(n.Cover)))
	}
	keys := strings.Fields("split_feature split_gain threshold decision_type left_child right_child leaf_value leaf_weight leaf_count internal_value internal_weight internal_count")
	if len(lines["cat_boundaries"]) > 1 {
		keys = append(keys, "cat_boundaries", "cat_threshold")
	}
	text := fmt.Sprintf("Tree=%d\nnum_leaves=%.0f\nnum_cat=%d\n", i, leaves, len(lines["cat_boundaries"])-1)
	for _, key := range keys {
		var fields []string
		for _, x := range lines[key] {
			fields = append(fields, table.NumberValue(x).String())
		}
		text += key + "=" + strings.Join(fields, " ") + "\n"
	}
	return text + "is_linear=0\nshrinkage=1\n\n\n"
}

// bitset marks the levels that go the other way from gaps, which LightGBM always sends right.
func (e Export) bitset(n trees.Node) []float64 {
	words := make([]float64, len(n.LeftLevels)/32+1)
	for level, left := range n.LeftLevels {
		if code := e.code(int(n.Feature), level); (left == 1) != n.MissingLeft {
			words[code/32] += float64(uint32(1) << (code % 32))
		}
	}
	return words
}
