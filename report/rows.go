package report

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/table"
)

// A resultName is a cell's id and one of its tables.
type resultName struct{ cell, table string }

// A rowFinder finds the rows that inline values name in one table. It learns
// what they will ask while the spec is checked, so that one pass serves them all.
type rowFinder struct {
	expected map[string]bool
	// texts and numbers list the rows that have a value, in any column.
	texts   map[string][]int
	numbers map[float64][]int
}

func (j *job) finder(name resultName) *rowFinder {
	if j.finders[name] == nil {
		j.finders[name] = &rowFinder{expected: map[string]bool{}}
	}
	return j.finders[name]
}

func (f *rowFinder) expect(wanted string) {
	if wanted != "" && !f.expected[wanted] {
		f.expected[wanted], f.texts = true, nil
	}
}

// gather lists the rows of each value that is expected.
func (f *rowFinder) gather(t *table.Table) {
	f.texts, f.numbers = map[string][]int{}, map[float64][]int{}
	for wanted := range f.expected {
		for _, term := range termsOf(t, wanted) {
			f.texts[term.text], f.numbers[term.number] = nil, nil
		}
	}
	for row := range t.Len() {
		for _, c := range t.Columns {
			if v := c.At(row); isNumber(v) {
				addRow(f.numbers, v.Number, row)
			} else {
				addRow(f.texts, v.String(), row)
			}
		}
	}
}

func addRow[K comparable](lists map[K][]int, value K, row int) {
	if rows, expected := lists[value]; expected {
		lists[value] = append(rows, row)
	}
}

// find returns the first row, or else the only one that has each of some values, which it was told to expect.
func (f *rowFinder) find(t *table.Table, wanted string) (int, error) {
	if wanted == "" {
		return 0, nil
	} else if f.texts == nil {
		f.gather(t)
	}
	terms := termsOf(t, wanted)
	rarest := slices.MinFunc(terms, func(a, b term) int {
		return len(f.texts[a.text]) + len(f.numbers[a.number]) - len(f.texts[b.text]) - len(f.numbers[b.number])
	})
	rows := slices.Concat(f.texts[rarest.text], f.numbers[rarest.number])
	slices.Sort(rows)
	rows = slices.Compact(rows)
	for _, term := range terms {
		rows = slices.DeleteFunc(rows, term.misses)
	}
	switch len(rows) {
	case 0:
		return 0, unknownRow(t, terms)
	case 1:
		return rows[0], nil
	}
	return 0, fmt.Errorf("[%s] fits %s; add another of the row's values after a comma, or name the column, as in [COLUMN=VALUE]", wanted, words.Count(len(rows), "row"))
}

// unknownRow blames the first term that no row has along with those before it.
func unknownRow(t *table.Table, terms []term) error {
	rows, blamed := num.Sequence(t.Len()), terms[0]
	for _, next := range terms[1:] {
		left := slices.DeleteFunc(slices.Clone(rows), blamed.misses)
		if len(left) == 0 {
			break
		}
		rows, blamed = left, next
	}
	var texts []string
	for _, row := range rows {
		for _, c := range blamed.columns {
			if v := c.At(row); v.Kind == table.Text && len(texts) < 100 && !slices.Contains(texts, v.Text) {
				texts = append(texts, v.Text)
			}
		}
	}
	return errors.New(words.Unknown("row", blamed.text, texts))
}

// A term is a value that a row must have in one of some columns. Its number is NaN if it spells none.
type term struct {
	columns []*table.Column
	text    string
	number  float64
}

// termsOf reads values with commas between. One may name its column, as in metric=auc.
func termsOf(t *table.Table, wanted string) (terms []term) {
	for text := range strings.SplitSeq(wanted, ",") {
		columns := t.Columns
		if name, value, named := strings.Cut(text, "="); named && t.Column(strings.TrimSpace(name)) != nil {
			columns, text = []*table.Column{t.Column(strings.TrimSpace(name))}, value
		}
		text = strings.Trim(strings.TrimSpace(text), `"'`)
		number, err := strconv.ParseFloat(text, 64)
		if err != nil {
			number = math.NaN()
		}
		terms = append(terms, term{columns, text, number})
	}
	return terms
}

func (t term) misses(row int) bool {
	return !slices.ContainsFunc(t.columns, func(c *table.Column) bool {
		v := c.At(row)
		if isNumber(v) {
			return v.Number == t.number
		}
		return v.String() == t.text
	})
}

func isNumber(v table.Value) bool { return v.Kind == table.Number && !v.Missing() }
