package spec

import (
	"fmt"
	"strings"
	"testing"

	"dossier/internal/check"
)

type example struct {
	Params *Node             `spec:"params"`
	Name   string            `spec:"name"`
	Count  int               `spec:"count" default:"3" range:"[1, 10]" foreign:"n" help:"how many"`
	Rates  []float64         `spec:"rates" range:"(0, 1]"`
	Mode   string            `spec:"mode" enum:"keep drop"`
	Labels map[string]string `spec:"labels"`
	Inner  *struct {
		Size int    `spec:"size,bare" default:"5"`
		Word string `spec:"word"`
	} `spec:"inner"`
}

func decode(text string, typed map[string]string) (e example, err error) {
	f, err := Parse("s.yaml", text)
	if err != nil {
		return e, err
	}
	f.SetParams(typed)
	f.Root.Decode(&e)
	return e, f.Err()
}

func TestValuesAreReadAsWritten(t *testing.T) {
	e, err := decode("name: no\ncount: 010\nrates: 0.5\nlabels: {<<: [{a: 1.10, b: x}], b: y}\ninner:\n", nil)
	check.OK(t, err)
	check.Equal(t, "values", fmt.Sprint(e.Name, " ", e.Count, e.Rates, e.Labels, e.Inner.Size), "no 10 [0.5] map[a:1.10 b:y] 5")
}

func TestParamsKeepTheirTypeAndCannotAddKeys(t *testing.T) {
	const text = "params: {n: 2, r: [0.1], who: me}\ncount: {{ params.n }}\nrates: '{{params.r}}'\nname: by {{ params.who }}\ninner: '{{ params.n }}'\n"
	e, err := decode(text, map[string]string{"n": "7", "r": "[0.2, 1]", "who": "a\nmode: drop"})
	check.OK(t, err)
	check.Equal(t, "values", fmt.Sprintf("%v %v %q %q %v", e.Count, e.Rates, e.Name, e.Mode, e.Inner.Size), `7 [0.2 1] "by a\nmode: drop" "" 7`)
	_, err = decode(text, map[string]string{"whom": "x", "n": "many"})
	check.Fails(t, err, `s.yaml:1:1: -p: unknown param "whom"; did you mean "who"?`, `s.yaml:2:8: count takes a whole number from 1 to 10, not "many"`)
}

func TestAllProblemsComeAtOnceInOrder(t *testing.T) {
	_, err := decode("nmae: 地域\ncount: 2.7\nlabels: {地域: [x]}\n", nil)
	check.Fails(t, err)
	check.Equal(t, "message", err.Error(), `s.yaml:1:1: unknown key "nmae"; did you mean "name"?
    1 | nmae: 地域
      | ^^^^

s.yaml:2:8: count takes a whole number from 1 to 10, not 2.7
    2 | count: 2.7
      |        ^^^

s.yaml:3:10: 地域 takes text, not a list
    3 | labels: {地域: [x]}
      |          ^^^^`)
}

func TestProblems(t *testing.T) {
	bomb := "a: &a [x, x, x, x, x, x, x, x, x, x]\n"
	for c := 'b'; c < 'k'; c++ {
		bomb += fmt.Sprintf("%c: &%[1]c [%s]\n", c, strings.Repeat("*"+string(c-1)+", ", 10))
	}
	for text, want := range map[string]string{
		"":                             "1:1: the spec is empty",
		"n: 4":                         `1:1: unknown key "n"; Dossier uses "count": how many`,
		"count: 1\ncount: 2":           `2:1: "count" is already given on line 1`,
		"count:":                       "1:1: count takes a whole number from 1 to 10, not nothing",
		"rates: [0.5, 0]":              "1:14: expected a number above 0 and at most 1, not 0",
		"rates: [0.5, 0.50]":           "1:14: 0.5 is in this list twice",
		"rates: []":                    "at least one number",
		"mode: kep":                    `1:7: unknown mode "kep"; did you mean "keep"?`,
		"inner: big":                   `inner takes a whole number or a map such as {size: …}, not "big"`,
		"inner: {size:4}":              "put a space after the colon",
		"labels: {a: Height, in cm}":   "a comma ends a value",
		"name: Report: March":          `1:13: not valid YAML`,
		"inner:\n\tsize: 2":            "2:1: not valid YAML: found character that cannot start any token; indent with spaces",
		"rates: [1\nname: x":           "1:8: not valid YAML",
		"name: !important":             "as a tag",
		"name: a\n---\nname: b":        "2:1: a spec is one YAML document",
		"name: x {{ params.y }}":       `1:9: unknown param "y"`,
		"params: {file: }":             "give it with -p file=VALUE",
		"labels: &a {x: *a}":           "contains itself",
		"labels: {<<: {a: b}, [1]: c}": "a key must be a name",
		bomb:                           "over 500,000 values",
	} {
		if _, err := decode(text, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzAProblemHasAPosition(f *testing.F) {
	for _, seed := range []string{"name: {{ params.x }}", "a: &a [*a]", "inner: {<<: 1}", "params: {a: {b: [1]}}\nlabels: '{{params.a}}'"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := decode(text, nil); err != nil {
			var line, column int
			_, scanErr := fmt.Sscanf(err.Error(), "s.yaml:%d:%d:", &line, &column)
			check.Equal(t, "has a position", scanErr == nil && line > 0 && column > 0, true)
		}
	})
}
