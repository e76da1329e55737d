package analyses

import (
	"cmp"
	"math"
	"slices"

	"dossier/document"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/model"
	"dossier/table"
)

// Data is the rows that cells read: the test rows if there are any, and otherwise all.
type Data struct {
	// Table has every column.
	Table, Features *table.Table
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
	// Sources lists, for a derived column, all the columns that went into it, each once.
	Sources map[string][]string
	// InUTC lists the columns whose times had offsets in the file.
	InUTC []string
	// Group names the column of groups, if any. Identifiers lists the columns that only name rows.
	Group       string
	Identifiers []string
	Traits
	// Whole has all the rows in use, for cells about the data itself.
	Whole Whole
	Shelf Shelf
}

// Whole is the training rows and the test rows together.
type Whole struct {
	Table, Features *table.Table
	Target          model.Target
	// Train and Test are positions in the table.
	Train, Test []int
	// Engine is set if the table is a sample of rows in a database, and has all of those in use.
	Engine *Engine
}

// LevelRows counts the rows at each level of a categorical feature.
func (w Whole) LevelRows(feature string) map[string]int {
	c, rows := w.Features.Column(feature), map[string]int{}
	for code, count := range c.Counts() {
		rows[c.Levels[code]] = count
	}
	return rows
}

// Traits are what is known of the model before it is trained or asked.
type Traits struct {
	// Callable is whether it predicts new rows, and Slow whether that takes another program.
	Callable, Slow bool
	// Trained is whether Dossier fits it, and Tuned whether cross-validation chooses its settings.
	Trained, Tuned bool
	// These say whether it is [model.Influential] and [model.Linear].
	Influence, Coefficients bool
}

// A Subject is a model that a report is about.
type Subject struct {
	// Model is nil unless it is Callable.
	Model model.Model
	// Tuning is nil unless it is Tuned.
	Tuning *model.Tuning
	// Predictions returns those for the data's rows.
	Predictions func() (model.Predictions, error)
	// WholePredictions returns those for the training rows too. A column of them may have gaps there.
	WholePredictions func() (model.Predictions, error)
	// Holdout returns the rows on which it may be scored. The first call may train.
	Holdout func() (*model.Holdout, error)
	// Summed is set if the data is a sample of a database's rows that hold their predictions. It has all those that cells read.
	Summed *Summed
	// Integers lists the features for which it takes whole numbers only.
	Integers []string
	// Refits trains it again on resampled rows, if it is Trained. RefitsQuickly is whether that takes about a second at most.
	Refits        func(count int) ([]model.Model, error)
	RefitsQuickly bool

	ready *readyScorers
}

// A Rival is a further model on the same rows. Its data has its own features.
type Rival struct {
	Name string
	Input
}

// Input is everything that a cell may read.
type Input struct {
	*Data
	Subject
	// Ranking lists features by the report's first importance cell, or is nil.
	Ranking []string
	// Rivals are set for an analysis that Compares.
	Rivals []Rival
	// Other is the table named for an analysis that Contrasts, or nil. OtherName is its file's.
	Other     *table.Table
	OtherName string
	// Findings has those of the report's other parts, each marked with its source, for an analysis whose turn is Last.
	Findings []document.Finding
	// Kinds has the name of each cell's analysis, by the cell's id.
	Kinds map[string]string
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
	t, noun := d.Target, "probability"
	if t.Raw {
		noun = "score"
	}
	if t.Task == model.Binary {
		output = 1
	}
	switch {
	case t.Task == model.Regression && t.Raw:
		return noun
	case t.Task == model.Regression && t.Name == "":
		return "prediction"
	case t.Task == model.Regression:
		return "predicted " + d.Label(t.Name)
	case t.Name == "":
		return noun + " of class " + t.Classes[output]
	case t.Raw:
		return noun + " for " + d.Label(t.Name) + " being " + t.Classes[output]
	}
	return noun + " that " + d.Label(t.Name) + " is " + t.Classes[output]
}

// Quantity is [Data.Response] for use in a sentence, where a regression's is just "prediction".
func (d *Data) Quantity(output int) string {
	if d.Target.Task == model.Regression && !d.Target.Raw {
		return "prediction"
	}
	return d.Response(output)
}

// OnlyClass picks an output's rows for a figure: those of its class, or all if the model has one output.
func (d *Data) OnlyClass(output int) document.Match {
	if d.Target.Task != model.Multiclass {
		return document.Match{}
	}
	return document.Match{Column: "class", Value: d.Target.Class(output)}
}

// Probabilities reports whether the predictions are probabilities.
func (d *Data) Probabilities() bool { return d.Target.Task != model.Regression && !d.Target.Raw }

// Scope names the rows, as in "all 1,346 rows" or "a seeded sample of 100 of the 250 test rows".
func (d *Data) Scope(used int) string {
	all := words.Count(len(d.Positions), "row")
	if d.Test {
		all = words.Count(len(d.Positions), "test row")
	}
	if used < len(d.Positions) {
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

// AtLeast refuses a sample that is too small to show anything.
func (r Rows) AtLeast(fewest int) []Problem {
	return Refuse(r.Count > 0 && r.Count < fewest, "this needs at least "+words.Count(fewest, "row"), "rows")
}

// slowRows is how many rows a slow model explains by default.
const slowRows = 500

// Explained returns how many of n rows a cell explains: by default all, unless the model is slow.
func (d *Data) Explained(r Rows, n int) int {
	switch {
	case r.Count > 0:
		return min(r.Count, n)
	case r.All == "" && d.Slow:
		return min(slowRows, n)
	}
	return n
}

// Trial returns the data's rows with their predictions.
func (in *Input) Trial() (model.Trial, error) {
	p, err := in.Predictions()
	return model.Trial{Model: in.Model, Features: in.Features, Target: in.Target, Predictions: p, Rows: num.Sequence(len(in.Positions))}, err
}

// Varies reports whether a column has two values, or one and gaps.
func Varies(c *table.Column) bool { return len(c.Distinct(2))+min(1, c.Gaps()) >= 2 }

// Snap rounds made-up values of a feature for which the model takes whole
// numbers only, so that what a figure shows is what the model was given.
func (in *Input) Snap(c *table.Column) *table.Column {
	if !slices.Contains(in.Integers, c.Name) {
		return c
	}
	whole := slices.Clone(c.Numbers)
	for i, x := range whole {
		whole[i] = math.Round(x)
	}
	return c.Like(whole)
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
		if len(weighty) == count {
			break
		} else if num.Weight(all.Target.Weights, row) > 0 {
			weighty = append(weighty, row)
		} else {
			weightless = append(weightless, row)
		}
	}
	return all.Take(append(weighty, weightless...)[:count])
}
