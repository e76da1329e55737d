package table

import (
	"math"
	"slices"

	"dossier/internal/num"
)

// Kind says what a column or a value holds.
type Kind uint8

// The kinds. Only results have Mixed columns.
const (
	Number Kind = iota
	Text
	Flag
	Mixed
)

// A Column is a named list of values.
type Column struct {
	Name string
	Kind Kind
	// Numbers has one entry per row: the number, 0 or 1 for a flag, or the
	// position of the row's text in Levels. NaN is missing in every kind.
	Numbers []float64
	// Levels lists a text column's distinct values. Some may occur in no row.
	Levels []string

	mixed []Value
}

// Numbers returns a numeric column. NaN is missing.
func Numbers(name string, values []float64) *Column {
	return &Column{Name: name, Numbers: values}
}

// Texts returns a text column. The empty string is missing.
func Texts(name string, values []string) *Column {
	var b TextBuilder
	for _, v := range values {
		b.Add(v)
	}
	return b.Column(name)
}

// Values returns a column of the kind that its values share, or else Mixed.
func Values(name string, values []Value) *Column {
	c := &Column{Name: name, Numbers: make([]float64, len(values))}
	texts := make([]string, len(values))
	var kinds []Kind
	for i, v := range values {
		c.Numbers[i], texts[i] = v.Number, v.Text
		if !v.Missing() && !slices.Contains(kinds, v.Kind) {
			kinds = append(kinds, v.Kind)
		}
	}
	switch {
	case len(kinds) > 1:
		c.Kind, c.mixed = Mixed, values
	case slices.Contains(kinds, Text):
		return Texts(name, texts)
	case slices.Contains(kinds, Flag):
		c.Kind = Flag
	}
	return c
}

// Len returns the number of rows.
func (c *Column) Len() int { return len(c.Numbers) }

// At returns the value in a row.
func (c *Column) At(row int) Value {
	if c.Kind == Mixed {
		return c.mixed[row]
	}
	return c.Decode(c.Numbers[row])
}

// Decode returns the value that an entry of Numbers stands for.
func (c *Column) Decode(number float64) Value {
	switch {
	case math.IsNaN(number):
		return Value{Number: number}
	case c.Kind == Text:
		return TextValue(c.Levels[int(number)])
	}
	return Value{Kind: c.Kind, Number: number}
}

// Like returns a column with c's name, kind and levels, and other rows.
func (c *Column) Like(numbers []float64) *Column {
	return &Column{Name: c.Name, Kind: c.Kind, Levels: c.Levels, Numbers: numbers}
}

// Take returns the given rows, in the given order.
func (c *Column) Take(rows []int) *Column {
	taken := c.Like(Take(c.Numbers, rows))
	taken.mixed = Take(c.mixed, rows)
	return taken
}

// Gaps counts the missing values.
func (c *Column) Gaps() int {
	gaps, _ := num.Survey(c.Numbers)
	return gaps
}

// Whole reports whether every number present is a whole number.
func (c *Column) Whole() bool {
	return !slices.ContainsFunc(c.Numbers, func(v float64) bool { return v != math.Trunc(v) && !math.IsNaN(v) })
}

// Concat stacks columns of one kind. A part with no values may be of any kind.
func Concat(parts ...*Column) *Column {
	whole := &Column{Name: parts[0].Name}
	var levels []string
	rows := 0
	for _, part := range parts {
		whole.Kind = max(whole.Kind, part.Kind)
		levels = append(levels, part.Levels...)
		rows += part.Len()
	}
	slices.Sort(levels)
	whole.Levels = slices.Compact(levels)
	whole.Numbers = make([]float64, 0, rows)
	for _, part := range parts {
		numbers := part.Numbers
		if part.Kind == Text {
			numbers = part.Map(func(level string) float64 {
				i, _ := slices.BinarySearch(whole.Levels, level)
				return float64(i)
			})
		}
		whole.Numbers = append(whole.Numbers, numbers...)
	}
	return whole
}
