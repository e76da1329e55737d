package dataset

import (
	"math"
	"slices"
	"strings"

	"dossier/internal/models/saved"
	"dossier/internal/spec"
	"dossier/internal/words"
	"dossier/table"
)

// Needs is what a model asks of the data. The zero value asks nothing.
type Needs struct {
	// Features, if set, are the columns that the model reads.
	Features []string
	// Categorical lists further columns to take as categories.
	Categorical []string
	// Predictions lists the columns that hold some model's predictions, and so are no features.
	Predictions []string
	// Outcome, if set, settles the task from the target's column, which may be nil.
	Outcome   func(target *table.Column) Outcome
	Threshold float64
	// Trains is whether the model is fitted to this data, and Unread whether it reads no feature.
	Trains, Unread bool
	// Unmet is whether a fault in the model leaves its needs unknown.
	Unmet bool
}

// An Outcome is what a model predicts.
type Outcome struct {
	Regression bool
	// Classes are spelt as in the target. Of two, the second is positive by default.
	Classes []string
	// Raw is whether the predictions only rank rows.
	Raw   bool
	Unmet bool
}

// Reference is the level of the rows in which no indicator is set.
const Reference = "(other)"

// Collapse makes one categorical column from each name's COLUMN_LEVEL
// indicators, unless the data has that column too. They are then no features.
func (l *Loader) Collapse(names []string, model *spec.Node) {
	for _, name := range names {
		indicators := l.indicatorsOf(name, names)
		if base := l.table.Column(name); base != nil {
			levels := saved.NewLabels(saved.LevelsOf(base, base.Len()))
			indicators = slices.DeleteFunc(indicators, func(c *table.Column) bool { return levels.Index(c.Name[len(name)+1:]) < 0 })
		} else if len(indicators) == 0 {
			l.fault(model.At("one_hot", name), "%s; nor are there indicators named like %s_LEVEL", words.Unknown("column", name, l.table.Names()), name)
		} else {
			l.table = l.table.With(l.merge(name, indicators, model.At("one_hot", name)))
		}
		for _, c := range indicators {
			l.indicators[name], l.LeftOut[c.Name] = append(l.indicators[name], c.Name), "it is an indicator of "+name
			if i := slices.Index(l.spec.Features, c.Name); i >= 0 && slices.Contains(l.spec.Features, name) {
				l.spec.Features = slices.Delete(slices.Clone(l.spec.Features), i, i+1)
			} else if i >= 0 {
				l.spec.Features = slices.Replace(slices.Clone(l.spec.Features), i, i+1, name)
			}
		}
	}
}

// indicatorsOf returns the columns of 0 and 1 that start with the name, and with no longer one of the names.
func (l *Loader) indicatorsOf(name string, names []string) []*table.Column {
	return slices.DeleteFunc(slices.Clone(l.table.Columns), func(c *table.Column) bool {
		return !strings.HasPrefix(c.Name, name+"_") || c.Kind == table.Text || c.Name == l.spec.Target || slices.Contains(l.spec.Drop, c.Name) ||
			slices.ContainsFunc(names, func(other string) bool { return len(other) > len(name) && strings.HasPrefix(c.Name+"_", other+"_") }) ||
			slices.ContainsFunc(c.Numbers, func(x float64) bool { return x != 0 && x != 1 })
	})
}

func (l *Loader) merge(name string, indicators []*table.Column, at *spec.Node) *table.Column {
	merged := &table.Column{Name: name, Kind: table.Text, Numbers: slices.Repeat([]float64{-1}, l.table.Len())}
	for _, c := range indicators {
		code := math.NaN()
		if level := c.Name[len(name)+1:]; level != saved.GapLevel {
			code, merged.Levels = float64(len(merged.Levels)), append(merged.Levels, level)
		}
		for row, x := range c.Numbers {
			if x == 1 && merged.Numbers[row] != -1 && l.Sound {
				l.fault(at, "data row %d has %s set and another indicator of %s too, so they are not one category", l.Positions[row], c.Name, name)
			} else if x == 1 {
				merged.Numbers[row] = code
			}
		}
	}
	for row, code := range merged.Numbers {
		if code == -1 {
			merged.Numbers[row] = float64(len(merged.Levels))
		}
	}
	merged.Levels = append(merged.Levels, Reference)
	return merged.Recode(slices.Sorted(slices.Values(merged.Levels)))
}

// Indicators returns the names of a column's indicators: those in the data, or else one for each level.
func (d *Dataset) Indicators(name string) []string {
	names := slices.Clone(d.indicators[name])
	if c := d.Table.Column(name); names == nil {
		for _, level := range saved.LevelsOf(c, c.Len()) {
			names = append(names, name+"_"+level)
		}
	}
	return names
}

// Read returns the values for the rows that cells read: the test rows if there are any, and otherwise all.
func (d *Dataset) Read[T any](values []T) []T {
	if len(d.Test) == 0 || len(d.Test) == len(values) {
		return values
	}
	return table.Take(values, d.Test)
}
