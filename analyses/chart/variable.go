package chart

import (
	"cmp"
	"math"
	"slices"

	"dossier/internal/dates"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/table"
)

type kind int

const (
	absent kind = iota
	numbers
	instants
	categories
)

// A variable is a column as a chart sees it.
type variable struct {
	// key is where the spec names it.
	key, name, label string
	kind             kind
	// method is how its rows were combined, if they were.
	method string
	// values has numbers, seconds, or positions in levels. NaN is a gap.
	values []float64
	levels []string
	grain  dates.Step
	// flag is whether it is true or false, years whether its numbers look like them, and zoned whether its times had offsets.
	log, free, flag, years, zoned bool
}

// gap is the category of the rows that have none.
const gap = "(missing)"

func newVariable(key, label string, c *table.Column) (*variable, error) {
	if c.Kind == table.Mixed {
		c = unmix(c)
	}
	v := &variable{key: key, name: c.Name, label: label, kind: numbers, values: slices.Clone(c.Numbers), flag: c.Kind == table.Flag}
	if c.Kind != table.Text {
		for row, x := range v.values {
			if math.IsInf(x, 0) {
				v.values[row] = math.NaN()
			}
		}
		v.years = words.ScaleOf(num.Range(v.values)).Plain
		return v, nil
	}
	seconds, good, bad, stray := make([]float64, len(c.Levels)), 0, 0, ""
	for code, count := range c.Counts() {
		var ok bool
		if seconds[code], ok = dates.Parse(c.Levels[code]); ok && count > 0 {
			good, v.zoned = good+1, v.zoned || dates.Zoned(c.Levels[code])
		} else if count > 0 {
			bad, stray = bad+1, cmp.Or(stray, c.Levels[code])
		}
	}
	switch {
	case good > 0 && bad == 0:
		v.kind = instants
		v.recode(seconds)
		v.grain = dates.Grain(seconds)
	case good > bad && key == "x":
		return nil, refuse(key, "%s has dates, but %q is not one; write dates as 2025-03-01 or 2025-03-01 12:00:00", c.Name, stray)
	default:
		v.kind, v.levels, v.zoned = categories, c.Levels, false
	}
	return v, nil
}

// unmix returns numbers if a result's column has only those, and otherwise text.
func unmix(c *table.Column) *table.Column {
	texts, values, text := make([]string, c.Len()), make([]float64, c.Len()), false
	for row := range texts {
		at := c.At(row)
		texts[row], values[row], text = at.String(), at.Number, text || at.Text != ""
	}
	if text {
		return table.Texts(c.Name, texts)
	}
	return table.Numbers(c.Name, values)
}

func (v *variable) recode(to []float64) {
	for row, code := range v.values {
		if !math.IsNaN(code) {
			v.values[row] = to[int(code)]
		}
	}
}

// at returns a row's value, or NaN for a variable that the chart lacks.
func (v *variable) at(row int) float64 {
	if v.kind == absent {
		return math.NaN()
	}
	return v.values[row]
}

// decode returns what an entry of values stands for.
func (v *variable) decode(x float64) table.Value {
	switch {
	case math.IsNaN(x):
		return table.NumberValue(x)
	case v.kind == categories:
		return table.TextValue(v.levels[int(x)])
	case v.kind == instants:
		return table.TextValue(v.grain.Format(x))
	}
	return table.NumberValue(x)
}

// say writes a value for a sentence.
func (v *variable) say(x float64) string {
	switch {
	case v.kind != numbers:
		return v.decode(x).Text
	case v.years && x == math.Trunc(x):
		return v.decode(x).String()
	}
	return words.Number(x)
}

func (v *variable) distinct(rows []int) []float64 {
	return slices.Compact(num.Sorted(table.Take(v.values, rows)))
}

// categorise makes a category of each value in the rows, in order, and one of the gaps.
func (v *variable) categorise(rows []int, byAppearance bool) {
	var seen num.Numbering
	values, gaps := slices.Repeat([]float64{math.NaN()}, len(v.values)), false
	for _, row := range rows {
		if x := v.values[row]; math.IsNaN(x) {
			gaps = true
		} else {
			values[row] = float64(seen.Number(x))
		}
	}
	order := num.Sequence(len(seen.Values))
	if !byAppearance || v.kind != categories {
		order = num.Order(seen.Values)
	}
	levels, codes := make([]string, len(order)), make([]float64, len(order))
	for i, first := range order {
		x := seen.Values[first]
		if codes[first], levels[i] = float64(i), v.decode(x).String(); v.flag {
			levels[i] = table.FlagValue(x == 1).String()
		}
	}
	if gaps && !slices.Contains(levels, gap) {
		levels = append(levels, gap)
	}
	missing := float64(slices.Index(levels, gap))
	for _, row := range rows {
		if math.IsNaN(values[row]) {
			values[row] = missing
		} else {
			values[row] = codes[int(values[row])]
		}
	}
	v.kind, v.values, v.levels = categories, values, levels
}

// arrange puts the levels at the given positions first, in that order.
func (v *variable) arrange(first []int) {
	to, levels := slices.Repeat([]float64{-1}, len(v.levels)), make([]string, 0, len(v.levels))
	for _, code := range append(first, num.Sequence(len(v.levels))...) {
		if to[code] < 0 {
			to[code], levels = float64(len(levels)), append(levels, v.levels[code])
		}
	}
	v.recode(to)
	v.levels = levels
}

// classify cuts numbers or dates into ranges with about as many rows each.
func (v *variable) classify(rows []int, classes int) {
	sorted := num.Sorted(table.Take(v.values, rows))
	var starts []float64
	for i := range classes {
		starts = append(starts, sorted[i*len(sorted)/classes])
	}
	starts = slices.Compact(starts)
	levels := make([]string, len(starts))
	for i, start := range starts {
		end := len(sorted)
		if i+1 < len(starts) {
			end, _ = slices.BinarySearch(sorted, starts[i+1])
		}
		if levels[i] = v.say(start) + " to " + v.say(sorted[end-1]); v.kind == numbers && i > 0 && v.say(start) == v.say(starts[i-1]) {
			levels[i] = words.Exact(start) + " to " + words.Exact(sorted[end-1])
		}
	}
	for row, x := range v.values {
		if !math.IsNaN(x) {
			v.values[row] = float64(binOf(starts, x))
		}
	}
	v.kind, v.levels = categories, levels
}
