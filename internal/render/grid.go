package render

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"dossier/document"
	"dossier/internal/lazy"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/table"
)

// A grid is a table as the reader sees it.
type grid struct {
	Number  int
	Caption string
	Folded  bool
	Columns []column
	Rows    []row
}

type column struct {
	Header         string
	Numeric        bool
	Optional, hash bool
	// Ranks orders the rows by their unrounded values, with a dash for a gap.
	Ranks string
}

type row struct {
	Entries []entry
	Total   bool
}

type entry struct{ Text, Class string }

var isDate = lazy.Regexp(`^\d{4}-\d\d(-\d\d([T ][\d:]+Z?)?)?$`)

// add appends a row with a text for each column.
func (g *grid) add(texts ...string) {
	var r row
	for j, text := range texts {
		e := entry{Text: text}
		switch c := g.Columns[j]; {
		case c.Numeric:
			e.Class = "number"
		case c.hash:
			e.Class = "hash"
		case tones[text] != "":
			e.Class = tones[text]
		case isDate().MatchString(text):
			e.Class = "date"
		case slices.ContainsFunc(strings.Fields(text), func(word string) bool { return utf8.RuneCountInString(word) > 14 }):
			e.Class = "long" // may break anywhere, which would look crude in short words
		}
		if g.Columns[j].Optional {
			e.Class = strings.TrimSpace(e.Class + " optional")
		}
		r.Entries = append(r.Entries, e)
	}
	g.Rows = append(g.Rows, r)
}

func listed(l document.Listing, t *table.Table) *grid {
	if l.Rows != nil {
		t = t.Take(l.Rows)
	}
	g := &grid{Caption: l.Caption, Folded: l.Folded}
	texts := num.Matrix[string](t.Len(), len(l.Fields))
	for j, field := range l.Fields {
		c := t.Column(field.Column)
		g.Columns = append(g.Columns, column{Header: field.Header, Numeric: c.Kind == table.Number && field.Names == nil && t.Len() > 0, Optional: field.Optional})
		if g.Columns[j].Numeric {
			g.Columns[j].Ranks = ranks(c.Numbers)
		}
		g.Columns[j].Numeric = g.Columns[j].Numeric || field.Figures
		format, to := numberFormat(field.Digits, c), t.Column(field.To)
		for i := range texts {
			value := c.At(i)
			if name, ok := field.Names[value.String()]; ok {
				texts[i][j] = name
			} else if to != nil {
				if !value.Missing() {
					texts[i][j] = format(value.Number) + " to " + format(to.Numbers[i])
				}
			} else if value.Missing() && field.Digits != document.Separate {
				texts[i][j] = ""
			} else if value.Kind == table.Number && (c.Kind == table.Number || !value.Missing()) {
				texts[i][j] = format(value.Number)
			} else {
				texts[i][j] = value.String()
			}
		}
	}
	for _, r := range texts {
		g.add(r...)
	}
	return g
}

func ranks(values []float64) string {
	sorted, texts := slices.Sorted(slices.Values(values)), make([]string, len(values))
	for i, x := range values {
		rank, _ := slices.BinarySearch(sorted, x)
		if texts[i] = strconv.Itoa(rank); math.IsNaN(x) {
			texts[i] = "-"
		}
	}
	return strings.Join(texts, " ")
}

// numberFormat by default shows three digits of a column's largest number, and
// up to two more where its numbers would otherwise look alike.
func numberFormat(digits document.Digits, c *table.Column) func(float64) string {
	switch {
	case digits == document.Given:
		return givenFormat(c)
	case digits == document.Exact || digits == "" && c.Whole():
		return words.Exact
	case digits == document.Separate || digits == document.Sparse:
		return words.Number
	}
	low, high := num.Range(c.Numbers)
	decimals := words.Decimals(max(math.Abs(low), math.Abs(high)), 3)
	decimals = min(max(decimals, words.Decimals(high-low, 2)), decimals+2)
	return func(x float64) string { return words.Fixed(x, decimals) }
}

var codeName = lazy.Regexp(`(?i)(^|[^a-z])(id|code|zip|key|row)$`)

// givenFormat shows every place of numbers that have been rounded to four or
// fewer. Others share their places, with three digits of the smallest if that takes at most three more.
func givenFormat(c *table.Column) func(float64) string {
	largest, smallest, places := 0.0, math.Inf(1), 0
	for _, x := range c.Numbers {
		if x = math.Abs(x); x > 0 && !math.IsInf(x, 0) {
			_, fraction, _ := strings.Cut(strconv.FormatFloat(x, 'f', -1, 64), ".")
			largest, smallest, places = max(largest, x), min(smallest, x), max(places, len(fraction))
		}
	}
	if places == 0 && (smallest >= 1700 && largest <= 2200 || codeName().MatchString(c.Name)) {
		return words.Scale{Plain: true}.Format
	} else if places > 4 {
		if places = words.Decimals(smallest, 3); places > words.Decimals(largest, 3)+3 {
			return words.Number
		}
		low, high := num.Range(c.Numbers)
		places = min(max(places, words.Decimals(high-low, 2)), places+2)
	}
	return func(x float64) string { return words.Fixed(x, places) }
}
