package table

import (
	"math"
	"slices"
	"strings"

	"dossier/internal/num"
)

// A TextBuilder collects a text column. Its zero value is ready to use.
type TextBuilder struct {
	codes   map[string]int
	levels  []string
	numbers []float64
}

// Add appends a row. The empty string is missing.
func (b *TextBuilder) Add(text string) {
	if text == "" {
		b.numbers = append(b.numbers, math.NaN())
		return
	}
	code, known := b.codes[text]
	if !known {
		if b.codes == nil {
			b.codes = map[string]int{}
		}
		text = strings.Clone(text) // do not keep the caller's larger buffer alive
		code = len(b.levels)
		b.codes[text] = code
		b.levels = append(b.levels, text)
	}
	b.numbers = append(b.numbers, float64(code))
}

// Column returns the rows added, with their levels sorted.
func (b *TextBuilder) Column(name string) *Column {
	unsorted := &Column{Name: name, Kind: Text, Numbers: b.numbers, Levels: b.levels}
	return unsorted.Recode(slices.Sorted(slices.Values(b.levels)))
}

// Map returns f of each row's text, calling f once per level. Gaps stay NaN.
func (c *Column) Map(f func(level string) float64) []float64 {
	byLevel := make([]float64, len(c.Levels))
	for i, level := range c.Levels {
		byLevel[i] = f(level)
	}
	mapped := num.Vector[float64](c.Len())
	for i, code := range c.Numbers {
		if math.IsNaN(code) {
			mapped[i] = code
		} else {
			mapped[i] = byLevel[int(code)]
		}
	}
	return mapped
}

// Recode returns a text column over other levels, matched by name. Text that
// they lack becomes missing.
func (c *Column) Recode(levels []string) *Column {
	if slices.Equal(c.Levels, levels) {
		return c
	}
	codes := make(map[string]int, len(levels))
	for i, level := range levels {
		codes[level] = i
	}
	numbers := c.Map(func(level string) float64 {
		if code, known := codes[level]; known {
			return float64(code)
		}
		return math.NaN()
	})
	return &Column{Name: c.Name, Kind: Text, Numbers: numbers, Levels: levels}
}

// Counts returns the number of rows at each level of a text column.
func (c *Column) Counts() []int {
	counts := make([]int, len(c.Levels))
	for _, code := range c.Numbers {
		if !math.IsNaN(code) {
			counts[int(code)]++
		}
	}
	return counts
}

// Distinct returns the distinct entries of Numbers in order, without gaps.
// It stops once it has found limit of them.
func (c *Column) Distinct(limit int) []float64 {
	var seen num.Numbering
	for _, v := range c.Numbers {
		if len(seen.Values) == limit {
			break
		} else if !math.IsNaN(v) {
			seen.Number(v)
		}
	}
	slices.Sort(seen.Values)
	return seen.Values
}

// Categorical returns c as text, with only the levels that occur, in the
// order of the values that they came from.
func (c *Column) Categorical() *Column {
	out := &Column{Name: c.Name, Kind: Text, Numbers: append(num.Vector[float64](c.Len())[:0], c.Numbers...)}
	if c.Kind == Text && len(c.Levels) <= c.Len() && !slices.Contains(c.Counts(), 0) {
		out.Levels = slices.Clone(c.Levels)
		return out
	}
	var seen num.Numbering
	for row, v := range c.Numbers {
		if !math.IsNaN(v) {
			out.Numbers[row] = float64(seen.Number(v))
		}
	}
	codes := make([]float64, len(seen.Values))
	for code, first := range num.Order(seen.Values) {
		codes[first], out.Levels = float64(code), append(out.Levels, c.Decode(seen.Values[first]).String())
	}
	for row, first := range out.Numbers {
		if !math.IsNaN(first) {
			out.Numbers[row] = codes[int(first)]
		}
	}
	return out
}
