package analyses

import (
	"cmp"

	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/model"
	"dossier/table"
)

// Data is the rows that cells read: the test rows if there are any, and otherwise all.
type Data struct {
	Features *table.Table
	// Target's task is empty if there is none, or if a fault in the spec hides it.
	Target model.Target
	// Positions has each row's place among its file's data rows, from 1.
	Positions []int
	// Test is whether these are test rows.
	Test bool
	// Labels has the reader's names for columns.
	Labels map[string]string
	// LeftOut says why each other column is not a feature.
	LeftOut map[string]string
	// Sources lists, for a derived column, all the columns that went into it.
	Sources map[string][]string
	// Tuned is whether cross-validation chooses the model's settings.
	Tuned bool
}

// Input is everything that a cell may read.
type Input struct {
	*Data
	Model model.Model
	// Tuning is nil unless the model is Tuned.
	Tuning *model.Tuning
	// Holdout returns the rows on which the model may be scored. The first call may train.
	Holdout func() (*model.Holdout, error)
	// Ranking lists features by the report's first importance cell, or is nil.
	Ranking []string
	// Seed is the spec's. Derive a separate stream from it for each purpose.
	Seed uint64
}

// Label returns the reader's name for a column.
func (d *Data) Label(column string) string { return cmp.Or(d.Labels[column], column) }

// LabelAll returns the reader's names for columns.
func (d *Data) LabelAll(columns []string) []string {
	labels := make([]string, len(columns))
	for i, column := range columns {
		labels[i] = d.Label(column)
	}
	return labels
}

// Response names an output's class and scale, as in "probability that class is malignant".
func (d *Data) Response(output int) string {
	switch d.Target.Task {
	case model.Binary:
		output = 1
	case model.Regression:
		return "predicted " + d.Label(d.Target.Name)
	case model.Multiclass:
	}
	return "probability that " + d.Label(d.Target.Name) + " is " + d.Target.Classes[output]
}

// Subject is [Data.Response] for use in a sentence, where a regression's is just "prediction".
func (d *Data) Subject(output int) string {
	if d.Target.Task == model.Regression {
		return "prediction"
	}
	return d.Response(output)
}

// Scope names the rows, as in "all 1,346 rows" or "a seeded sample of 100 of the 250 test rows".
func (d *Data) Scope(used int) string {
	all := words.Count(d.Features.Len(), "row")
	if d.Test {
		all = words.Count(d.Features.Len(), "test row")
	}
	if used < d.Features.Len() {
		return "a seeded sample of " + words.Whole(used) + " of the " + all
	}
	if d.Test {
		return "the " + all
	}
	return "all " + all
}

// Rows is the option by which a cell explains a sample: a number, or all.
type Rows struct {
	Count int    `spec:",bare" range:"[1, inf]"`
	All   string `spec:",bare" enum:"all"`
}

// Of returns how many of n rows are explained.
func (r Rows) Of(n int) int {
	if r.Count == 0 {
		return n
	}
	return min(r.Count, n)
}

// Sample returns count of a trial's rows, with their weights. Rows of weight
// 0 are drawn last, as they would tell nothing.
func Sample(all model.Trial, count int, seed uint64) model.Trial {
	n := all.Features.Len()
	if count >= n {
		return all
	}
	var weighty, weightless []int
	for _, row := range num.Seed(seed).For("rows").Stream().Permutation(n) {
		if num.Weight(all.Target.Weights, row) > 0 {
			weighty = append(weighty, row)
		} else {
			weightless = append(weightless, row)
		}
	}
	rows := append(weighty, weightless...)[:count]
	return model.Trial{Model: all.Model, Features: all.Features.Take(rows), Target: all.Target.Take(rows)}
}
