package query

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"dossier/internal/check"
	"dossier/table"
)

var data = table.New(
	table.Numbers("a", []float64{7, math.NaN(), 1}),
	table.Numbers("rowid", []float64{2, 2, 4}),
	table.Texts("my text", []string{"x", "9007199254740993", ""}),
	table.Texts("day", []string{"2024-02-29", "", "now"}),
	table.Values("ok", []table.Value{table.FlagValue(true), table.FlagValue(false), table.FlagValue(true)}),
	table.Texts("month", []string{"01", "12", "06"}),
	table.Numbers("z", make([]float64, 3)),
	table.Numbers("Z", make([]float64, 3)),
)

func params(name string) (table.Value, error) {
	if name == "evil" {
		return table.TextValue("x' OR 1=1 --"), nil
	}
	return table.Value{}, errors.New("unknown param")
}

func TestExpressions(t *testing.T) {
	for expression, want := range map[string]string{
		"a / rowid":                               "3.5||0.25",
		"7 / 2 + ('/' = '*1.0/') -- 1/2":          "3.5|3.5|3.5",
		"a || '-01'":                              "7-01||1-01",
		"month <= 6":                              "1|0|1",
		"month = '06' OR month = 12":              "0|1|1",
		"a > 2 -- a comment":                      "1||0",
		`"my text" = 9007199254740992`:            "0|0|",
		`"my text" = 9007199254740993`:            "0|1|",
		`"my text" = :evil`:                       "0|0|",
		"iif(ok, 'yes', 'no')":                    "yes|no|yes",
		"ok = true":                               "1|0|1",
		"rank() OVER (ORDER BY a)":                "3|1|2",
		"a - (SELECT median(a) FROM data)":        "3||-3",
		"log(100) + ln(1)":                        "2|2|2",
		"strftime('%m', nullif(day, 'now'))":      "02||",
		"date(nullif(day, 'now'), '+1 day')":      "2024-03-01||",
		"unixepoch('1970-01-02') / (rowid * 100)": "432|432|216",
	} {
		result, err := Evaluate(t.Context(), data, expression, params)
		check.OK(t, err)
		var got []string
		for row := range data.Len() {
			got = append(got, result.Column.At(row).String())
		}
		check.Equal(t, expression, strings.Join(got, "|"), want)
	}
}

func TestAConditionKnowsWhatItReadsAndWhereItIsOpen(t *testing.T) {
	result, err := Test(t.Context(), data, "A * ok - 1", params)
	check.OK(t, err)
	check.Near(t, "values", result.Column.Numbers, []float64{1, math.NaN(), 0}, 0)
	check.Equal(t, "reads", strings.Join(result.Reads, " "), "a ok")
}

func TestRefusals(t *testing.T) {
	for expression, want := range map[string]string{
		"rowidd + 1":               `unknown column "rowidd"; did you mean "rowid"?`,
		`day = "Monday"`:           "text goes in 'single quotes'",
		"a +":                      "incomplete",
		"a b":                      `near "b"`,
		"sqr(a)":                   "no function sqr",
		"a - avg(a)":               "one value for the whole table",
		"iif(a > 2, a, 'low')":     "numbers in some rows and text in others",
		"ok = 'True'":              "without quotes",
		"z + 1":                    `cannot tell column "z" from "Z"`,
		"day >= 2020-07-01":        "put the value in 'single quotes'",
		"strftime('%m', day) <= 6": "strftime gives text",
		`CAST(nullif("my text", 'x') AS INTEGER)`: "too long",
		":nothing":                          "unknown param",
		"random()":                          "from one build to the next",
		"CURRENT_DATE":                      "from one build to the next",
		"date()":                            "may not read the clock",
		"julianday(day)":                    "may not read the clock",
		"time(0, 'localtime')":              "may not read the clock",
		"readfile('report.yaml')":           "no function",
		"1); ATTACH 'x.db' AS x; SELECT (1": "column",
		"(WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT max(i) FROM n)": "recursive",
		"(SELECT count(*) FROM pragma_database_list)":                                        "only read",
	} {
		_, err := Evaluate(t.Context(), data, expression, params)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", expression, err, want)
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Evaluate(ctx, data, "a", params)
	check.Equal(t, "cancelled", errors.Is(err, context.Canceled), true)
}
