package analyses

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/table"
)

// CheckFeatures finds the names under an option's key that are no features.
func (d *Data) CheckFeatures(key string, names []string) []Problem {
	if names != nil && len(names) == 0 {
		return []Problem{{[]string{key}, key + " is empty; leave it out to use every feature"}}
	}
	var problems []Problem
	features := d.Features.ByName()
	for _, name := range names {
		if features[name] != nil {
			continue
		}
		message := words.Unknown("feature", name, d.Features.Names())
		if reason, known := d.LeftOut[name]; known {
			message = fmt.Sprintf("%q is not a feature: %s", name, reason)
		}
		problems = append(problems, Problem{[]string{key, name}, message})
	}
	return problems
}

// Select returns the named features. No names means all.
func (d *Data) Select(names []string) []*table.Column {
	if names == nil {
		return slices.Clone(d.Features.Columns)
	}
	columns, features := make([]*table.Column, len(names)), d.Features.ByName()
	for i, name := range names {
		columns[i] = features[name]
	}
	return columns
}

// Varying returns the selected features that have more than one value, counting a gap as one, and notes the others.
func (d *Data) Varying(names []string) (varying []*table.Column, note string) {
	var constant, private []string
	for _, c := range d.Select(names) {
		shown := d.Shown(c)
		if shown != c {
			private = append(private, d.Label(c.Name))
		}
		if shown != c && shown.Gaps() == c.Len() {
			continue
		} else if Varies(c) {
			varying = append(varying, c)
		} else {
			constant = append(constant, d.Label(c.Name))
		}
	}
	if n := len(constant); n > 0 {
		note = fmt.Sprintf("There is no panel for %s, which %s only one value or none in these rows.", words.Some(constant, 8), words.Plural(n, "has", "have"))
	}
	if private != nil {
		note = strings.TrimSpace(note + " Levels of " + words.Some(private, 8) + " that only one row holds are not shown.")
	}
	return varying, note
}

// fewLevels is how many a categorical may have before a level of one row could be somebody's name.
const fewLevels = 20

// Shown returns a feature with gaps for the levels that a report must not name, or the feature itself if it has none.
func (d *Data) Shown(c *table.Column) *table.Column {
	if c.Kind != table.Text || len(c.Levels) <= fewLevels {
		return c
	}
	rows, shown := d.Whole.LevelRows(c.Name), c
	for row, code := range c.Numbers {
		if !math.IsNaN(code) && rows[c.Levels[int(code)]] == 1 {
			if shown == c {
				shown = c.Like(slices.Clone(c.Numbers))
			}
			shown.Numbers[row] = math.NaN()
		}
	}
	return shown
}

// Order sorts panels by the report's importance cell, and otherwise by their
// own strength. It returns the words for that order, given those for strength.
func Order[Panel any](in *Input, panels []Panel, describe func(Panel) (feature string, strength float64), strengthWords string) string {
	rank := num.Finder(in.Ranking)
	ranked := in.Ranking != nil && !slices.ContainsFunc(panels, func(p Panel) bool {
		feature, _ := describe(p)
		return rank(feature) < 0
	})
	slices.SortStableFunc(panels, func(a, b Panel) int {
		featureA, strengthA := describe(a)
		featureB, strengthB := describe(b)
		if ranked {
			return rank(featureA) - rank(featureB)
		}
		return cmp.Compare(strengthB, strengthA)
	})
	if ranked {
		return "importance"
	}
	return strengthWords
}

// Show writes a point of an ascending grid for a sentence, no finer than the grid's range needs.
func Show(grid *table.Column, point int) string {
	if grid.Kind == table.Text {
		return grid.At(point).Text
	}
	x := grid.Numbers[point]
	scale := words.ScaleOf(grid.Numbers[0], grid.Numbers[grid.Len()-1])
	if x == math.Trunc(x) {
		scale.Unit = 0
		scale.Decimals = 0
	} else if math.Abs(x) < (grid.Numbers[grid.Len()-1]-grid.Numbers[0])/20 && grid.Numbers[0] >= 0 {
		scale.Decimals = max(scale.Decimals, words.Decimals(x, 2)) // a skewed feature's small values
	}
	return scale.Format(x)
}

// Formatter returns the way to write responses that run from low to high.
func (d *Data) Formatter(low, high float64) func(float64) string {
	if !d.Probabilities() {
		return words.ScaleOf(low, high).Format
	}
	return words.ScaleOf(low, high).Probability
}

// HeldFixed names, for a caption, the features that would change with a swept
// one in the data, but that a sweep leaves as they are. It is empty if there are none.
func (d *Data) HeldFixed(swept []*table.Column) string {
	derived := map[string][]string{}
	for _, c := range d.Features.Columns {
		for _, source := range d.Sources[c.Name] {
			derived[source] = append(derived[source], c.Name)
		}
	}
	var pairs []string
	for _, c := range swept {
		for _, other := range derived[c.Name] {
			if other != c.Name {
				pairs = append(pairs, fmt.Sprintf("%s is derived from %s", d.Label(other), d.Label(c.Name)))
			}
		}
	}
	if len(pairs) == 0 {
		return ""
	}
	return " " + words.Some(pairs, 6) + ", but each is held fixed while the other is swept."
}
