package report_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"dossier/internal/check"
	"dossier/report"
)

type answers struct {
	Refused, Says string
	Tolerance     float64
	Tables        map[string]struct {
		Value   string
		Partial bool
		Rows    []map[string]any
	}
}

// checkCase builds a folder's spec, and compares the tables with a library's own answers.
// The tolerance is relative to a table's largest value.
func checkCase(t *testing.T, folder string, options report.Options) {
	content, err := os.ReadFile(filepath.Join(folder, "expected.json"))
	check.OK(t, err)
	var want answers
	check.OK(t, json.Unmarshal(content, &want))
	doc, err := report.Build(t.Context(), filepath.Join(folder, "report.yaml"), options)
	if want.Refused != "" {
		check.Fails(t, err, want.Refused)
		check.Equal(t, "is bad input", errors.Is(err, report.ErrInput), true)
		return
	}
	check.OK(t, err)
	if want.Says != "" {
		check.Says(t, built{doc, t}.page(), want.Says)
	}
	for name, table := range want.Tables {
		id, tableName, _ := strings.Cut(name, ".")
		var rows []map[string]any
		check.OK(t, json.Unmarshal([]byte(encode(t, built{doc, t}.cell(id).Tables[tableName])), &rows))
		keyOf := func(row map[string]any) (key string) {
			for _, column := range slices.Sorted(maps.Keys(table.Rows[0])) {
				if x, isNumber := row[column].(float64); column != table.Value {
					key += label(isNumber, fmt.Sprintf("%.8g|", x), fmt.Sprint(row[column], "|"))
				}
			}
			return key
		}
		got, scale := map[string]float64{}, 0.0
		for _, row := range rows {
			got[keyOf(row)], _ = row[table.Value].(float64)
			scale = max(scale, math.Abs(got[keyOf(row)]))
		}
		check.Equal(t, name+" has the same rows", table.Partial || len(rows) == len(table.Rows), true)
		for _, row := range table.Rows {
			value, found := got[keyOf(row)]
			check.Equal(t, name+" has "+keyOf(row), found, true)
			if expected, given := row[table.Value].(float64); given {
				check.Near(t, name+" "+keyOf(row), []float64{value}, []float64{expected}, want.Tolerance*scale)
			}
		}
	}
}

func TestSavedModelsGiveTheirLibrariesAnswers(t *testing.T) {
	folders, err := filepath.Glob(check.Path("testdata/models/*"))
	check.OK(t, err)
	check.Within(t, "cases", float64(len(folders)), 17, 100)
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) { checkCase(t, folder, report.Options{}) })
	}
}

// A sample is one of the saved models, whose files a test may alter.
type sample struct{ csv, model string }

func sampleOf(t testing.TB, name string) sample {
	paths, err := filepath.Glob(check.Path("testdata/models/" + name + "/model.*"))
	check.OK(t, err)
	folder := "testdata/models/" + name + "/"
	return sample{string(check.Read(t, folder+"data.csv")), string(check.Read(t, folder+filepath.Base(paths[0])))}
}

func (s sample) spec(data, model string, cells ...string) string {
	return fmt.Sprintf("data: {path: d.csv, %s}\nmodel: {path: m, %s}\nanalyses: [%s]", data, model, strings.Join(cells, ", "))
}

func (s sample) build(t *testing.T, data, model string, cells ...string) built {
	t.Helper()
	return build(t, s.spec(data, model, cells...), s.csv, "m", s.model)
}

func (s sample) refusal(t testing.TB, data, model string, cells ...string) error {
	_, err := report.Build(t.Context(), save(t, s.spec(data, model, cells...), "d.csv", s.csv, "m", s.model), report.Options{})
	if err != nil && !errors.Is(err, report.ErrInput) {
		t.Fatalf("not marked as bad input: %v", err)
	}
	return err
}

func (s sample) withModel(pattern, replacement string) sample {
	at := regexp.MustCompile(pattern).FindStringIndex(s.model)
	return sample{s.csv, s.model[:at[0]] + replacement + s.model[at[1]:]}
}

func TestWhatAReportWouldGetWrongIsRefusedWithTheLineToAdd(t *testing.T) {
	credit, logged, boosted := sampleOf(t, "lightgbm-binary"), sampleOf(t, "xgboost-dummies-log"), sampleOf(t, "xgboost-regression")
	const classes, oneHot = "classes: [Bad, Good]", "one_hot: [cut, color, clarity]"
	for want, err := range map[string]error{
		"classes: [Bad, Good]":                      credit.refusal(t, "target: Class", ""),
		"the model has 2 classes, but this lists 3": credit.refusal(t, "target: Class", "classes: [a, b, c]"),
		`the target has the label "Good"`:           credit.refusal(t, "target: Class", "classes: [Bad, good]"),
		"test: all, if it has seen none":            credit.refusal(t, "target: Class", classes, "metrics"),
		"only you know":                             credit.refusal(t, "target: Class", classes, "importance"),
		"a random fraction":                         credit.refusal(t, "target: Class, test: 0.2", classes, "pdp"),
		"needs the true values":                     credit.refusal(t, "test: all", classes, "metrics"),
		"cv goes with gbm or linear":                credit.refusal(t, "target: Class", classes+", cv: 5"),
		"data.drop leaves out":                      credit.refusal(t, "target: Class, drop: Age", classes),
		`the model takes "Age", which cannot be`:    credit.refusal(t, "target: Class, weight: Age", classes),
		"one_hot: [clarity, color, cut]":            logged.refusal(t, "target: price", "transform: log"),
		"add under model: transform: log":           logged.refusal(t, "target: price", oneHot),
		"remove transform":                          boosted.refusal(t, "target: price", "transform: log"),
		"only one level can be the reference":       logged.refusal(t, `target: price, derive: {cut: "'new ' || cut"}`, oneHot+", transform: log"),
		`iif(cut = 'Very_Good', 'Very Good', cut)`:  logged.refusal(t, `target: price, derive: {cut: "replace(cut, ' ', '_')"}`, oneHot+", transform: log"),
		`nullif(Housing, 'None')`:                   sampleOf(t, "xgboost-categorical").refusal(t, `derive: {Housing: "iif(Age > 60, 'None', Housing)"}`, ""),
		`did you mean "carats"?`:                    sample{strings.Replace(boosted.csv, "carat", "carats", 1), boosted.model}.refusal(t, "target: price", ""),
		"stores no names for them":                  boosted.refusal(t, `target: price, derive: {depth: "iif(depth > 60, 'deep', 'flat')"}`, ""),
		`"Castle", which the model cannot take`:     sampleOf(t, "xgboost-categorical").refusal(t, `derive: {Housing: "iif(Age > 60, 'Castle', Housing)"}`, ""),
		"spells them alike":                         credit.withModel("Duration", "a_b").refusal(t, `derive: {a b: Duration, a_b: Age}`, ""),
		`objective "reg:new" is not supported`:      boosted.withModel("reg:squarederror", "reg:new").refusal(t, "", ""),
		`objective "new" is not supported`:          credit.withModel("binary sigmoid", "new ").refusal(t, "", ""),
		"tree 0: a tree is cyclic":                  boosted.withModel(`"left_children":\[1`, `"left_children":[0`).refusal(t, "", ""),
		"it reaches node 0 twice":                   credit.withModel(`left_child=-?\d+`, "left_child=0").refusal(t, "", ""),
		"needs --trust":                             sample{credit.csv, "\x80\x04\x95pickle"}.refusal(t, "", ""),
		`format="json"`:                             sample{credit.csv, "CBM1"}.refusal(t, "", ""),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v\nwant %q", err, want)
		}
	}
}

func TestDamagedModelFilesAreRefusedOrRead(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, name := range []string{"xgboost-regression", "xgboost-categorical", "lightgbm-regression", "catboost-regression", "onnx-pipeline", "onnx-boosting"} {
		s := sampleOf(t, name)
		data := label(name == "onnx-boosting", "features: [carat, depth, table, x, y, z]", "")
		check.OK(t, s.refusal(t, data, "", "predictions"))
		for _, share := range []float64{0, 0.01, 0.3, 0.7, 0.999} {
			check.Fails(t, sample{s.csv, s.model[:int(share*float64(len(s.model)))]}.refusal(t, data, ""), "m: ")
		}
		for range 40 { // a changed byte may still be a model, but must never panic
			changed := []byte(s.model)
			changed[random.IntN(len(changed))] = "-19[]\x00\xff"[random.IntN(7)]
			_ = sample{s.csv, string(changed)}.refusal(t, data, "", "predictions")
		}
	}
}

func TestOlderXGBoostLayouts(t *testing.T) {
	// One stump on a: −1 below 0.5 and for a gap, and otherwise 2. A second tree adds 10.
	const stump = `{"left_children":[1,-1,-1],"right_children":[2,-1,-1],"split_indices":[0,0,0],"split_conditions":[0.5,-1,2],"default_left":[true,false,false],"tree_param":{}}`
	const leaf = `{"left_children":[-1],"right_children":[-1],"split_indices":[0],"split_conditions":[10],"default_left":[false],"loss_changes":[NaN],"tree_param":{}}`
	const trees = `"model":{"gbtree_model_param":{"num_trees":"2"},"tree_info":[0,0],"trees":[` + stump + "," + leaf + "]}"
	for _, c := range []struct {
		version, objective, booster, attributes string
		want                                    []float64
	}{
		{"1,2,0", "reg:squarederror", `"name":"gbtree",` + trees, "", []float64{9.5, 12.5, 9.5}},
		{"1,2,0", "binary:logitraw", `"name":"gbtree",` + trees, "", []float64{9, 12, 9}},
		{"1,3,1", "binary:logitraw", `"name":"gbtree",` + trees, `"best_iteration":"0"`, []float64{-0.5, 2.5, -0.5}},
		{"1,7,0", "reg:linear", `"name":"dart","weight_drop":[0.5,0.25],"gbtree":{` + trees + "}", "", []float64{2.5, 4, 2.5}},
		{"3,3,0", "reg:linear", `"name":"gbtree","weight_drop":[0.5,0.25],` + trees, "", []float64{2.5, 4, 2.5}},
		{"1,5,0", "reg:linear", `"name":"gbtree",` + trees, `"scikit_learn":"{\"missing\": 0.5}"`, []float64{9.5, 9.5, 9.5}},
	} {
		model := fmt.Sprintf(`{"learner":{"attributes":{%s},"gradient_booster":{%s},"learner_model_param":{"base_score":"5E-1","num_class":"0","num_feature":"1"},"objective":{"name":%q}},"version":[%s]}`,
			c.attributes, c.booster, c.objective, c.version)
		b := sample{"a\n0.49999\n0.5\nNA\n", model}.build(t, "features: a", "", "predictions")
		check.Near(t, c.version+" "+c.objective, b.numbers("predictions.values.prediction"), c.want, 1e-12)
	}
}

func TestClassesThresholdAndTestRowsOfALoadedModel(t *testing.T) {
	credit := sampleOf(t, "lightgbm-binary")
	good := credit.build(t, "target: Class, test: all", "classes: [Bad, Good]", "metrics", "predictions")
	bad := credit.build(t, "target: Class, test: none, positive: Bad", "classes: [Bad, Good], threshold: 0.3", "metrics", "predictions")
	check.Equal(t, "positive classes", good.Model.Positive+" "+bad.Model.Positive, "Good Bad")
	check.Near(t, "AUC", []float64{bad.metric("auc")}, []float64{good.metric("auc")}, 1e-12)
	selected := 0.0
	for i, p := range bad.numbers("predictions.values.prediction") {
		check.Near(t, "complement", []float64{1 - p}, good.numbers("predictions.values.prediction")[i:i+1], 1e-12)
		selected += float64(len(label(p >= 0.3, "x", ""))) / 200
	}
	check.Near(t, "selection rate", []float64{bad.metric("selection_rate")}, []float64{selected}, 1e-12)
	check.Says(t, bad.page(), "possibly on rows that the model was trained on")
	check.Equal(t, "caution on test rows", strings.Contains(good.page(), "possibly"), false)

	coded := credit.build(t, `target: Class, test: {where: Age < 40}, derive: {Class: "iif(Class = 'Good', 'Yes', 'no')"}`, "", "metrics")
	check.Equal(t, "conventional classes", fmt.Sprint(coded.Model.Classes), "[no Yes]")
	check.Within(t, "its AUC", coded.metric("auc"), 0.6, 1)
}

func TestScoresAndReweightedProbabilitiesAreNamedAsSuch(t *testing.T) {
	credit := sampleOf(t, "lightgbm-binary")
	raw := credit.withModel("binary sigmoid:1", "custom").build(t, "target: Class, test: all", "classes: [Bad, Good]", "metrics", "pdp", "sensitivity", "predictions", "importance")
	check.Equal(t, "metrics", raw.texts("metrics.scores.metric"), "auc average_precision")
	check.Equal(t, "calls scores probabilities", strings.Contains(raw.page(), "probability"), false)
	weighted := credit.withModel(`\[is_unbalance: 0\]`, "[is_unbalance: 1]").build(t, "", "")
	check.Says(t, weighted.page(), "trained with class weights (is_unbalance)")
	check.Equal(t, "caution without weights", strings.Contains(credit.build(t, "", "").page(), "class weights"), false)
}

func TestXGBoostsDefaultObjectiveOnTwoValuesGivesScores(t *testing.T) {
	s := sampleOf(t, "xgboost-regression")
	const data = `target: dear, test: all, derive: {dear: "iif(price > 3000, 1, 0)"}`
	b := s.build(t, data, "", "metrics")
	check.Equal(t, "task and metrics", b.Model.Task+" "+b.texts("metrics.scores.metric"), "binary auc average_precision")
}

func TestAMissingTransformIsFoundAmongManyZeros(t *testing.T) {
	// Half the rows are 0, and the best prediction on each scale is a constant.
	csv := simulate(1, 200, "y,logged,mean,median", func(i int, _ *rand.Rand) []any { return []any{20 * (i % 2), math.Log1p(20) / 2, 10, 0} })
	const spec = "data: {path: d.csv, target: y, task: regression}\nmodel: {column: %s}"
	_, err := report.Build(t.Context(), save(t, fmt.Sprintf(spec, "logged"), "d.csv", csv), report.Options{})
	check.Fails(t, err, "transform: log1p")
	for _, fine := range []string{"logged, transform: log1p", "mean", "median"} {
		build(t, fmt.Sprintf(spec, fine), csv)
	}
}

func TestTheOrderOfAColumnMapDoesNotChooseThePositiveClass(t *testing.T) {
	const csv = "n,w,p,q\n1,ill,0.9,0.1\n1,well,0.2,0.8\n0,well,0.4,0.6\n"
	for _, c := range [][3]string{{"n", "{1: p, 0: q}", "1"}, {"n", "{0: q, 1: p}", "1"}, {"n", "{0: q}", "1"}, {"w", "{ill: p, well: q}", "ill"}, {"w", "{well: q, ill: p}", "ill"}} {
		b := build(t, fmt.Sprintf("data: {path: d.csv, target: %s}\nmodel: {column: %s}\nanalyses: [predictions]", c[0], c[1]), csv)
		check.Equal(t, c[1], b.Model.Positive, c[2])
		check.Near(t, c[1], b.numbers("predictions.values.prediction"), []float64{0.9, 0.2, 0.4}, 1e-12)
	}
}

func TestALevelThatNoRowHasCanBeDeclared(t *testing.T) {
	s := sampleOf(t, "xgboost-dummies-log")
	const data, model = `target: price, where: "cut != 'Ideal'", derive: {cut: "iif(cut = 'Premium', 'Other', cut)"%s}`, "one_hot: [cut, color, clarity], transform: log"
	check.Fails(t, s.refusal(t, fmt.Sprintf(data, ""), model), "is the reference and no row has")
	check.OK(t, s.refusal(t, fmt.Sprintf(data, ", cut_Premium: 0, cut_Ideal: 0"), model))
}

func TestExpect(t *testing.T) {
	s := sampleOf(t, "lightgbm-binary")
	var want answers
	check.OK(t, json.Unmarshal(check.Read(t, "testdata/models/lightgbm-binary/expected.json"), &want))
	lines := strings.Split(strings.TrimSpace(s.csv), "\n")
	lines[0] += ",mine"
	for i, row := range want.Tables["predictions.values"].Rows {
		lines[i+1] += fmt.Sprintf(",%.4f", row["prediction"])
	}
	s.csv = strings.Join(lines, "\n")
	check.Says(t, s.build(t, "target: Class", "classes: [Bad, Good], expect: mine").page(), "match all 200")
	check.Fails(t, s.refusal(t, "target: Class, derive: {mine: 1 - mine}", "classes: [Bad, Good], expect: mine"), "the other class")
	check.Fails(t, s.refusal(t, "target: Class, derive: {Amount: Amount * 2}", "classes: [Bad, Good], expect: mine"), "differ from the expected ones: in data row")
}

func TestAColumnOfPredictions(t *testing.T) {
	const csv = "y,p,a,b,c,k,v\nill,0.9,0.7,0.2,0.1,a,1\nwell,0.2,0.1,0.1,0.8,c,2\nwell,0.4,0.1,0.6,0.3,c,4\nill,0.3,0.3,0.4,0.3,b,8\n"
	spec := func(data, column, cell string) string {
		return fmt.Sprintf("data: {path: d.csv, test: all, %s}\nmodel: {column: %s}\nanalyses: [%s]", data, column, cell)
	}
	check.Equal(t, "positive's", build(t, spec("target: y, positive: ill", "p", "metrics"), csv).metric("auc"), 0.75)
	check.Equal(t, "by class", build(t, spec("target: y, positive: well", "{ill: p}", "metrics"), csv).metric("auc"), 0.75)
	check.Equal(t, "scores", build(t, spec("target: y, positive: ill", "v", "metrics"), csv).texts("metrics.scores.value"), "0.5 0.75")
	check.Equal(t, "three classes", build(t, spec("target: k", "{c: c, a: a, b: b}", "metrics"), csv).metric("accuracy"), 0.75)
	for spec, want := range map[string]string{
		spec("target: y", "p", "metrics"):                        "positive: ill, or positive: well",
		spec("target: y, positive: ill", "p", "pdp"):             "pdp needs to call the model",
		spec("target: k", "p", "metrics"):                        "a map of each class",
		spec("target: k", "{a: a, b: b, c: p}", "metrics"):       "add up to",
		spec("target: v, derive: {p: 'nullif(p, .2)'}", "p", ""): "data row 2 has no prediction",
		spec("target: v", "q", ""):                               `unknown column "q"`,
	} {
		check.Fails(t, report.Validate(t.Context(), save(t, spec, "d.csv", csv), report.Options{}), want)
	}
}

func TestIndicatorsAreOneFeatureAndATransformIsUndoneRowByRow(t *testing.T) {
	const csv = "c_a,c_b,z,y\n1,0,0,1\n0,1,0,10\n0,0,0,100\n1,0,1,3\n0,1,1,30\n0,0,1,300\n"
	b := build(t, "data: {path: d.csv, target: y}\nmodel: {linear: {}, one_hot: c, transform: log}\nanalyses: [pdp]", csv)
	check.Equal(t, "features", fmt.Sprint(b.Data.Features, b.texts("pdp.curves.value", "feature", "c")), "[z c](other) a b")
	check.Near(t, "means", b.numbers("pdp.curves.mean", "feature", "c"), []float64{200, 2, 20}, 1e-9)
	check.Fails(t, report.Validate(t.Context(), save(t, "data: {path: d.csv, target: y}\nmodel: {linear: {}, one_hot: c}", "d.csv", csv+"1,1,0,5\n"), report.Options{}), "data row 7")
}

func TestOurTreesSurviveExport(t *testing.T) {
	penguins := string(check.Read(t, "testdata/penguins.csv"))
	for _, target := range []string{"species", "sex", "body_mass"} {
		data := "target: " + target + ", categorical: year, derive: {long: flipper_len > 200}"
		ours := build(t, "data: {path: d.csv, "+data+"}\nmodel: {gbm: {splits: 6, min_leaf: 2}}\nanalyses: [predictions]", penguins)
		classes := label(ours.Model.Classes == nil, "", "classes: ["+strings.Join(ours.Model.Classes, ", ")+"]")
		back := sample{penguins, ours.write(report.Model)["model.txt"]}.build(t, data, classes, "predictions")
		check.Near(t, target, back.numbers("predictions.values.prediction"), ours.numbers("predictions.values.prediction"), 1e-9)
		_, err := report.Write(t.Context(), back.Document, t.TempDir(), report.Model)
		check.Fails(t, err, "only a gbm that Dossier trains")
	}
}

// The losses' mean is negative, and one of them has no logarithm.
func TestLogarithmsOfANegativeTargetAreNoticed(t *testing.T) {
	csv := simulate(1, 30, "y,p", func(i int, _ *rand.Rand) []any {
		y := -0.99 + float64(i)/1000
		return []any{y, math.Log1p(y)}
	}) + "-1.2,-3\n-0.5,-0.69\n"
	path := save(t, "{data: {path: d.csv, target: y, test: all}, model: {column: p}, analyses: [metrics]}", "d.csv", csv)
	_, err := report.Build(t.Context(), path, report.Options{})
	check.Fails(t, err, "add under model: transform: log1p")
}
