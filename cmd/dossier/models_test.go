package main

import (
	"fmt"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"dossier/internal/check"
)

func saved(says, content string) input {
	return spec(says, "data: {path: d.csv, features: [x]}\nmodel: {path: m}\nanalyses: [predictions, pdp, shap]", "m", content)
}

// xgboost writes a model of one tree, with other values in place of some.
func xgboost(tree string, replacements ...string) string {
	return strings.NewReplacer(replacements...).Replace(`{"learner": {"attributes": {}, "objective": {"name": "reg:squarederror"},
		"learner_model_param": {"base_score": "0", "num_class": "0", "num_feature": "1"},
		"gradient_booster": {"name": "gbtree", "model": {"gbtree_model_param": {"num_trees": "1"}, "tree_info": [0], "trees": [{` + tree + `}]}}}}`)
}

// comb writes a tree in which each split has a leaf on its left.
func comb(splits int) string {
	child := func(step int) string {
		return series(splits, "", func(i int) string { return fmt.Sprint(2*i+step, ", -1, ") }) + "-1"
	}
	n := 2*splits + 1
	return fmt.Sprintf(`"left_children": [%s], "right_children": [%s], "split_indices": [%s], "default_left": [%[3]s], "split_conditions": [%s], "sum_hessian": [%s]`,
		child(1), child(2), times(n, "0"), numbered(n, "%de-3"), times(n, "1"))
}

// field writes one of a protocol buffer's.
func field(number protowire.Number, parts ...string) string {
	return string(protowire.AppendString(protowire.AppendTag(nil, number, protowire.BytesType), strings.Join(parts, "")))
}

// onnx writes a linear model of an input of some width, after steps of an operator that each take the last one's output twice.
func onnx(width uint64, operator string, steps int, attributes ...string) string {
	name := func(i int) string { return fmt.Sprint("t", i) }
	nodes := series(steps, "", func(i int) string {
		return field(1, field(1, name(i)), field(1, name(i)), field(2, name(i+1)), field(4, operator), field(5, field(1, "axis"), "\x18\x01"))
	})
	last := field(1, field(1, name(steps)), field(2, "y"), field(4, "LinearRegressor"), field(5, field(1, "coefficients"), field(7, "\x00\x00\x80\x3f")), strings.Join(attributes, ""))
	shape := field(2, field(1), field(1, "\x08"+string(protowire.AppendVarint(nil, width))))
	return "\x08\x08" + field(7, nodes, last, field(11, field(1, name(0)), field(2, field(1, "\x08\x01", shape))), field(12, field(1, "y"))) + field(8)
}

func lightgbm(outputs int, tree string) string {
	return fmt.Sprintf("tree\nnum_tree_per_iteration=%d\nmax_feature_idx=0\nfeature_names=x\nobjective=regression\n%s\nend of trees\n", outputs, tree)
}

func TestAModelPastALimitIsRefused(t *testing.T) {
	const splits = 20_000
	categories := comb(splits) + fmt.Sprintf(`, "split_type": [%s], "categories": [1000000], "categories_nodes": [%s], "categories_segments": [%s], "categories_sizes": [%s]`,
		times(2*splits, "1"), series(splits, ",", func(i int) string { return fmt.Sprint(2 * i) }), times(splits, "0"), times(splits, "1"))
	const trees = 20_000
	stump := comb(1) + `, "split_type": [1], "categories": [1000000], "categories_nodes": [0], "categories_segments": [0], "categories_sizes": [1]`
	forest := xgboost(strings.Repeat(stump+"}, {", trees-1)+stump, `"num_trees": "1"`, fmt.Sprintf(`"num_trees": "%d"`, trees), `"tree_info": [0]`, `"tree_info": [`+times(trees, "0")+`]`)
	spaced := func(list string) string { return strings.ReplaceAll(list, ",", "") }
	bitsets := spaced(fmt.Sprintf("Tree=0\nnum_leaves=%d\nleaf_value=0 %s\nsplit_feature=%[2]s\nthreshold=%[2]s\nsplit_gain=%[2]s\ndecision_type=%s\nleft_child=%s\nright_child=%s -%[1]d\ncat_boundaries=0 30000\ncat_threshold=%[6]s",
		splits+1, times(splits, "0"), times(splits, "1"), numbered(splits, "-%d"), numbered(splits-1, "%d"), times(30_000, "0")))
	catboost := `{"features_info": {"float_features": [{}]}, "model_info": {"params": {"loss_function": {"type": "%s"}}}, "scale_and_bias": [1, [%s]], "oblivious_trees": [{"splits": [%s]}]}`
	refuseAll(t, map[string]input{
		"features":         saved("limit is 100,000", xgboost(comb(1), `"num_feature": "1"`, `"num_feature": "2000000000"`)),
		"classes":          saved("limit is 100", xgboost(comb(1), `"num_class": "0"`, `"num_class": "2000000000"`)),
		"leaf size":        saved("output that the model lacks", xgboost(comb(1)+`, "tree_param": {"size_leaf_vector": "9223372036854775807"}`, `"tree_info": [0]`, `"tree_info": [1]`)),
		"cycle":            saved("cyclic", xgboost(comb(2), "[1, -1, 3", "[1, -1, 0")),
		"shared node":      saved("twice", xgboost(comb(2), "[1, -1, 3", "[1, -1, 1")),
		"no children":      saved("node -2", xgboost(comb(1), "[1, -1, -1]", "[-2, -1, -1]", "[2, -1, -1]", "[-2, -1, -1]")),
		"depth":            saved("5,000 levels", xgboost(comb(100_000))),
		"categories":       saved("500 million", xgboost(categories)),
		"trees' levels":    saved("model: its categorical splits", forest), // and no tree, which would depend on the threads
		"unclosed list":    saved("damaged", xgboost(comb(1)+`, "parents": [0, 0, 0, "split_type": [1, 0, 0]`)),
		"UBJSON length":    saved("damaged", "{i\x07learner[$d#L\x7f\xff\xff\xff\xff\xff\xff\xff"),
		"UBJSON nesting":   saved("damaged", "{i\x07learner"+strings.Repeat("[", 1_000_000)),
		"UBJSON nulls":     saved("damaged", "{i\x07learner["+strings.Repeat("[$Z#l\x00\x08\x00\x00", 200_000)),
		"LightGBM classes": saved("limit is 100", lightgbm(2_000_000_000, "")),
		"LightGBM leaves":  saved("not 2000000000", lightgbm(1, "Tree=0\nnum_leaves=2000000000")),
		"LightGBM bitsets": saved("500 million", lightgbm(1, bitsets)),
		"CatBoost depth":   saved("limit is 16", fmt.Sprintf(catboost, "RMSE", "0", times(64, "{}"))),
		"CatBoost classes": saved("limit is 100", fmt.Sprintf(catboost, "MultiClass", times(100_000, "0"), "")),
		"ONNX attributes":  saved("damaged", onnx(1, "", 0, strings.Repeat(field(5), 1_000_000))),
		"ONNX width":       saved("limit is 100,000", onnx(2_000_000_000, "", 0)),
		"ONNX widening":    saved("2 million columns", onnx(1, "Concat", 60)),
		"ONNX doubling":    saved("1,000 steps", onnx(1, "Add", 60)),
		"ONNX chain":       saved("1,000 steps", onnx(1, "Identity", 100_000)),
	})
}

func TestInputsUpToTheLimitsAreBuilt(t *testing.T) {
	needCaps(t)
	wide := strings.ReplaceAll(numbered(5000, "x%d")+"\n"+numbered(5000, "%d")+"\n"+times(5000, "0"), " ", "")
	for name, in := range map[string]input{
		"deep tree":  saved("", xgboost(comb(5000))),
		"late best":  saved("", xgboost(comb(1), `"attributes": {}`, `"attributes": {"best_iteration": "9223372036854775807"}`)),
		"cells":      spec("", plain+"analyses: ["+numbered(1000, "sql: SELECT %d AS n")+"]"),
		"wide table": spec("", "data: {path: w.csv, where: x4999 > 0}\nanalyses: [sql: 'SELECT count(*) AS n, x1 * x5000 AS p FROM data', text: '{{ sql.result.p }}']", "w.csv", wide),
		"prose":      spec("", plain+"analyses: [text: {path: f}]", "f", strings.Repeat("# A\n\n`b` *c*! ![d](//e)\n\n", 10_000)+"|a|b|\n|-|-|\n"+strings.Repeat("|**a_b**|[c](d)|\n", 5000)),
	} {
		t.Run(name, func(t *testing.T) {
			output, code := in.run(t)
			check.Equal(t, "exit code after "+output[:min(len(output), 1000)], code, exitDone)
		})
	}
}
