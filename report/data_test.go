package report_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"dossier/internal/check"
	"dossier/report"
	"dossier/table"
)

func TestEveryRowIsAccountedFor(t *testing.T) {
	csv := simulate(1, 100, "keep,x,w,y", func(i int, r *rand.Rand) []any {
		return []any{label(i < 10, label(i < 3, "", "0"), "1"), label(i >= 95, "NA", fmt.Sprint(r.Float64())), label(i == 50, "0", "2"), label(i == 20 || i == 21, "", fmt.Sprint(r.Float64()))}
	})
	b := build(t, quick("where: keep, weight: w, missing: drop, drop: keep", "predictions"), csv)
	check.Equal(t, "account", fmt.Sprint(b.Data.Read, b.Data.Removed, b.Data.Rows, b.Data.Unused, b.Data.Features),
		"100 [{7 Filtered out by keep} {3 Filtered out, as a gap leaves the condition open} {2 Dropped for a gap in the target, y} {5 Dropped for a gap in x}] 83 [{1 Neither, as the weight is 0}] [x]")
	check.Says(t, b.texts("predictions.values.row"), "11 12 13 14 15 16 17 18 19 20 23 24")
	check.Says(t, b.page(), "| Filtered out by keep | −7 |", "| For training | 82 |")
}

func TestAShortRunOfMeasurementsIsAFeature(t *testing.T) {
	csv := simulate(1, 15, "n,serial,height,y", func(i int, r *rand.Rand) []any { return []any{1 + i, 1001 + i, 58 + i, r.Float64()} })
	check.Equal(t, "features", strings.Join(build(t, "data: {path: d.csv, target: y}", csv).Data.Features, " "), "height")
}

func TestColumnsThatWouldMisleadAreNotFeatures(t *testing.T) {
	order := rand.New(rand.NewPCG(1, 1)).Perm(400)
	csv := simulate(2, 200, ",PassengerId,number,name,day,site,when,w,store_id,income,paid,price", func(i int, r *rand.Rand) []any {
		return []any{i, i / 2, order[i], fmt.Sprint("person", i), fmt.Sprintf("2024-01-%02d", 1+i%28), i % 20, i, 1, i % 4, r.IntN(1e7), r.IntN(2), r.Float64()}
	})
	b := build(t, `
data:
  path: d.csv
  derive: {dear: price > 0.5, y: dear, cents: price * 100, not_y: 1 - y, rich: income > 5e6}
  target: y
  weight: w
  group: site
  time: when`, csv)
	check.Equal(t, "features", strings.Join(b.Data.Features, " "), "store_id income paid rich")
	check.Says(t, b.page(), "Unnamed: 0, PassengerId, number and name are not features. The reason for each is that it only identifies rows", "day is not a feature, as it holds dates", "the target is derived from it")

	b = build(t, "data: {path: d.csv, features: [name, number]}", csv)
	check.Equal(t, "listed features", strings.Join(b.Data.Features, " "), "name number")
}

func TestThePositiveClass(t *testing.T) {
	for _, c := range []struct{ rare, common, keys, want string }{
		{"a", "b", "", "a"},
		{"z", "b", "", "z"},
		{"No", "Yes", "", "Yes"},
		{"0", "1.0", "", "1"},
		{"FALSE", "TRUE", "", "true"},
		{"FALSE", "TRUE", "positive: False", "false"},
		{"1", "2", "positive: 2.0", "2"},
		{"a", "b", "positive: b", "b"},
	} {
		b := build(t, quick(c.keys), classes(c.rare, c.common))
		check.Equal(t, "positive", b.Model.Positive, c.want)
		check.Says(t, b.page(), "**Positive class:** "+c.want)
	}
}

func TestTheTask(t *testing.T) {
	grades := simulate(1, 90, "x,y", func(i int, r *rand.Rand) []any { return []any{r.Float64(), 8 + i%3} })
	check.Equal(t, "numbers", build(t, quick(""), grades).Model.Task, "regression")
	check.Equal(t, "classes", fmt.Sprint(build(t, quick("task: classification"), grades).Model.Classes), "[8 9 10]")
	check.Equal(t, "two values", build(t, quick("task: regression"), classes("1", "0")).Model.Task, "regression")
}

func TestTestRowsNeverTrain(t *testing.T) {
	// Late rows are 100 higher. A model that saw any of them would know.
	rows := func(from, to int) string {
		return simulate(1, to-from, "day,x,c,y", func(i int, r *rand.Rand) []any {
			i += from
			return []any{fmt.Sprintf("2024-%02d-01", 1+i/20), float64(i) + 0.5, label(i%9 == 0 || i >= 150, "007", "abc"), label(i >= 160, "100", "0") + fmt.Sprint(".", r.IntN(9))}
		})
	}
	for keys, firstRow := range map[string]float64{"test: 0.2, time: day": 161, "test: {where: x > 160}": 161, "test: late.csv": 1} {
		main := label(firstRow == 1, rows(0, 160), rows(0, 200))
		b := build(t, quick(keys, "metrics", "predictions", "pdp"), main, "late.csv", rows(160, 200))
		check.Equal(t, "rows", fmt.Sprint(b.Data.Rows, b.Data.TestRows, len(b.numbers("predictions.values.row"))), "200 40 40")
		check.Equal(t, "first row", b.numbers("predictions.values.row")[0], firstRow)
		check.Within(t, "error", b.metric("mae"), 99, 101)
		check.Equal(t, "first grid point", b.numbers("pdp.curves.value", "feature", "x")[0], 160.5)
	}
}

func TestParams(t *testing.T) {
	elsewhere := filepath.Join(filepath.Dir(save(t, "", "other.csv", linear)), "other.csv")
	path := save(t, `
title: Above {{ params.least }}
params: {file: d.csv, least: 0, note: "*as typed*"}
data: {path: "{{ params.file }}", where: "x > :least"}
analyses: [{text: "{{ params.note }} from {{ params.file }}"}]`)
	doc, err := report.Build(t.Context(), path, report.Options{Params: map[string]string{"file": elsewhere, "least": "-99"}})
	check.OK(t, err)
	check.Equal(t, "rows", doc.Data.Rows, 400)
	check.Says(t, built{doc, t}.page(), "# Above -99", `\*as typed\* from other.csv`, "file = other.csv")
	for name, content := range (built{doc, t}).write(allFormats...) {
		check.Equal(t, name+" shows the folder", strings.Contains(content, filepath.Dir(elsewhere)), false)
	}
}

func TestBadDataIsRefusedByName(t *testing.T) {
	with := func(row string) string { return linear + row + "\n" }
	for _, c := range []struct{ spec, csv, want string }{
		{quick(""), with("1,oops,2"), `d.csv: line 402: column "z" has "oops" among numbers`},
		{quick("where: z > 0, drop: z"), with("1,oops,2"), `"oops" among numbers`},
		{quick(""), with("inf,1,2"), `column "x" is infinite or beyond 1e100 in data row 401`},
		{quick("derive: {day: 'nullif(z, z)'}"), linear, "this gives a gap in every row"},
		{quick("derive: {day: date(z || ' March')}"), linear, "March') has no value"},
		{quick("weight: z"), linear, "a weight may not be negative"},
		{quick("weight: z, features: [x, z]"), linear, `"z" cannot be a feature: it holds the weights`},
		{quick("features: [x], drop: [z]"), linear, "either features or drop"},
		{quick("drop: [x, z]"), linear, "no column is left as a feature"},
		{quick("where: x > 99"), linear, "leaves none of the 400 rows"},
		{quick("where: x > 1.7"), linear, "too few for two leaves of 10"},
		{quick("derive: {y: '1'}"), linear, "the target has only one value, 1"},
		{quick("positive: a"), linear, "this task is regression"},
		{quick("positive: sik"), classes("sick", "well"), `unknown class "sik"; did you mean "sick"?`},
		{quick("task: regression"), classes("sick", "well"), "regression needs numbers"},
		{quick(""), classes("sick", "well") + "1,1,Sick\n", `has both "Sick" and "sick"`},
		{quick("test: all"), linear, "leaves no rows to train on"},
		{quick("test: d.csv"), linear, "the test file is the same"},
		{quick("test: short.csv"), linear, `short.csv has no column "z"`},
		{quick("test: {where: x > 99}"), linear, "400 rows for training and 0 for testing"},
		{quick("time: d, derive: {d: \"'03/04/2025'\"}"), linear, "dates written year first"},
		{quick("group: g, derive: {g: x > 0}", "metrics"), linear, "2 g groups cannot be cut into 5 parts"},
		{quick("", "tuning"), linear, "add cv: {folds: 5}"},
		{quick("drop: z", "{pdp: {features: [z]}}"), linear, `"z" is not a feature: it is in data.drop`},
		{quick("", "{pdp: {grid: {x: [1, big]}}}"), linear, `x holds numbers, and "big" is not one`},
		{quick("", "{importance: {metric: auc}}"), linear, "auc cannot rank regression models"},
		{quick("", "pdp", "{text: '{{ pdp.missing.mean }}'}"), linear, "pdp.missing.mean has no value"},
		{quick("", "{pdp: {id: a}}", "{metrics: {id: A}}"), linear, `another cell has the id "A"`},
		{"data: {path: d.csv}\nanalyses: [pdp]", linear, "pdp needs a model"},
		{"data: {path: d.csv}\nmodel: {gbm: {}}", linear, "target is missing"},
		{"data: {path: ../d.csv}", linear, "--trust"},
	} {
		_, err := report.Build(t.Context(), save(t, c.spec, "d.csv", c.csv, "short.csv", "x,y\n1,2\n"), report.Options{})
		if !errors.Is(err, report.ErrInput) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s\ngot %v\nwant %q", c.spec, err, c.want)
		}
	}
	check.Equal(t, "rows, with the stray word in an unused column", build(t, quick("drop: z"), with("1,oops,2")).Data.Rows, 401)
}

func TestTestRowsThatLeakAreRefusedOrCautioned(t *testing.T) {
	_, err := report.Build(t.Context(), save(t, quick("test: again.csv", "metrics"), "d.csv", linear, "again.csv", linear+"1,2,3\n"), report.Options{})
	check.Fails(t, err, "400 of the 401 test rows are copies of training rows")
	check.Says(t, build(t, quick("time: z, test: {where: z < 0}", "metrics"), linear).page(), "Some training rows are later in z than some test rows")
}

func TestAYearIsAFeatureThoughItNeverRepeats(t *testing.T) {
	csv := simulate(1, 100, "season,y", func(i int, r *rand.Rand) []any { return []any{1900 + i, r.Float64()} })
	check.Equal(t, "features", strings.Join(build(t, quick(""), csv).Data.Features, " "), "season")
}

func TestATestFileIsNotWrittenIntoAProgramsTable(t *testing.T) {
	x, y := []float64{1, 2, 3, 4, -1, -1}, []float64{2, 4, 6, 8, -1, -1}
	data := table.New(table.Numbers("x", x[:4]), table.Numbers("y", y[:4]))
	path := save(t, "data: {target: y, features: [x], test: t.csv}\nanalyses: [sql: SELECT sum(x) AS x FROM data]", "t.csv", "x,y\n50,1\n60,2\n")
	doc, err := report.Build(t.Context(), path, report.Options{Data: data})
	check.OK(t, err)
	check.Equal(t, "rows", doc.Data.Rows, 6)
	check.Equal(t, "the program's table", fmt.Sprint(data.Len(), x, y), "4 [1 2 3 4 -1 -1] [2 4 6 8 -1 -1]")
}
