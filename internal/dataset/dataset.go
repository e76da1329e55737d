// Package dataset turns a spec's data section into features, a target and a
// split, and accounts for every row and column on the way.
package dataset

import (
	"context"
	"slices"
	"sync"

	"dossier/document"
	"dossier/internal/database"
	"dossier/internal/files"
	"dossier/internal/fit"
	"dossier/internal/num"
	"dossier/internal/source"
	"dossier/internal/spec"
	"dossier/internal/words"
	"dossier/table"
)

// Spec is the data section.
type Spec struct {
	Path        string            `spec:"path" foreign:"file filename" help:"a CSV, xlsx, JSON Lines or Parquet file, or a folder of Parquet files, relative to the spec"`
	Database    Database          `spec:"database" foreign:"dsn connection" help:"the URL of PostgreSQL or Trino, or {env: VARIABLE}; needs --trust"`
	Query       string            `spec:"query" foreign:"sql table" help:"the SELECT that gives the database's rows"`
	Sheet       string            `spec:"sheet" foreign:"sheet_name worksheet" help:"the name of a workbook's sheet; by default the only visible one with a table"`
	Derive      map[string]string `spec:"derive" foreign:"mutate assign" help:"columns to add or replace, each a SQL expression, in order"`
	Where       string            `spec:"where" foreign:"filter subset" help:"a SQL condition that rows must meet"`
	Sample      int               `spec:"sample" foreign:"nrows n_max limit max_rows" range:"[1, 1000000000]" help:"how many rows to draw at random from those that meet where; by default all are used"`
	Target      string            `spec:"target" foreign:"label y response outcome" help:"the column to predict"`
	Task        string            `spec:"task" enum:"regression classification binary multiclass" help:"regression or classification; by default, classification for text or two values"`
	Positive    string            `spec:"positive" foreign:"pos_label" help:"the positive class; by default 1, true or yes, and else the rarer"`
	Features    []string          `spec:"features" foreign:"predictors columns" help:"the features; by default every column that suits"`
	Drop        []string          `spec:"drop" foreign:"exclude ignore" help:"columns that are not features"`
	Categorical []string          `spec:"categorical" foreign:"categorical_feature cat_features factors" help:"columns to treat as categories, though they hold numbers"`
	Weight      string            `spec:"weight" foreign:"sample_weight" help:"the column of row weights"`
	Group       string            `spec:"group" help:"a column whose equal values stay in one fold"`
	Time        string            `spec:"time" help:"a column of numbers or ISO dates by which to split and fold"`
	Test        Test              `spec:"test" foreign:"test_size holdout split" help:"the rows not used in training: a fraction, a path, {where: SQL}, all or none"`
	Missing     string            `spec:"missing" default:"keep" enum:"keep drop" foreign:"na.action dropna" help:"keep or drop the rows with a gap in a feature"`
	Labels      map[string]string `spec:"labels" help:"the reader's names for columns"`
	CSV         source.CSV        `spec:"csv"`
}

// Test says which rows are held out. At most one field is set.
type Test struct {
	Fraction float64 `spec:",bare" range:"(0, 1)"`
	Keyword  string  `spec:",bare" enum:"all none"`
	Path     string  `spec:",bare"`
	Where    string  `spec:"where,required" help:"a SQL condition that test rows meet"`
}

// A Dataset is the rows in use.
type Dataset struct {
	// Table has every column.
	Table, Features *table.Table
	fit.Design
	// Fold has the training rows, and the test rows if there are any.
	fit.Fold
	// Positions has each row's place among its file's data rows, from 1.
	Positions []int
	// Gaps counts those of each column in Table.
	Gaps map[string]int
	// LeftOut says why each other column is not a feature.
	LeftOut map[string]string
	// Sources lists, for a derived column, all the columns that went into it, each once.
	Sources map[string][]string
	Account document.Data
	Inputs  []document.File
	// Sound is false if a fault in the spec leaves only the names in Features to be relied on.
	Sound bool
	// Engine has all the rows in use if they are in a database and Table is a sample. EngineRead has those that cells read.
	Engine, EngineRead *database.Rows

	// Tested returns Table and Features over the test rows. It copies each column at most once, for all who ask.
	Tested func() (all, features *table.Table)

	// indicators lists, for a one-hot column, those of its indicators that the data has.
	indicators map[string][]string
	// unread lists the input's columns that nothing mentions.
	unread []string
	loader *Loader
}

// A Plan is what a loader needs besides the data section.
type Plan struct {
	// Given is a program's own table, or nil.
	Given *table.Table
	Seed  num.Seed
	// Mentions, unless nil, decide which columns are read.
	Mentions Mentions
	// Categories lists the columns that a saved model takes as labels, and Classes the labels that the spec gives it.
	Categories, Classes []string
	// Passed lists the columns that go to a model whose insides are unknown, which may read their dates in its own way.
	Passed []string
	// Pilot, unless 0, says that the cells need only sums and so many of a database's rows.
	Pilot int
}

// A Loader holds a dataset in the making.
type Loader struct {
	Dataset
	spec  Spec
	plan  Plan
	needs Needs
	// node is the data section, where faults are recorded.
	node *spec.Node
	file *spec.File

	// table has every column, over the rows still in use.
	table *table.Table
	// isTest marks the rows from a test file or condition.
	isTest []bool
	// doubts says why a column cannot be used.
	doubts map[string]source.Doubt
	// read lists the columns that SQL reads as the file had them.
	read []string
	// names lists all the input's columns, and readings says how those read were understood.
	names    []string
	readings map[string]source.Reading
	// streamed is whether the reader has drawn the sample.
	streamed bool
	// sibling is whether the rows and their split are another dataset's.
	sibling bool
	// db is set if the rows are from a database, which has then derived, filtered and sampled them.
	db *database.DB
}

// NewLoader reads the data, or takes the given table, and derives its columns.
// It returns nil if not even the columns are known. A Loader records faults in
// the spec's file, and goes on as far as it can so that they all come at once.
func NewLoader(ctx context.Context, s Spec, file *spec.File, scope *files.Scope, plan Plan) *Loader {
	l := &Loader{spec: s, plan: plan, node: file.Root.Child("data"), file: file, doubts: map[string]source.Doubt{}}
	l.LeftOut, l.Sources, l.indicators = map[string]string{}, map[string][]string{}, map[string][]string{}
	l.Sound, l.Account.Removed = true, []document.Removal{}
	if l.node.Get("database") != nil {
		l.readDatabase(ctx, scope)
	} else if l.readFiles(ctx, scope); l.table != nil {
		l.derive(ctx)
	}
	if l.table == nil {
		l.db.Release()
		return nil
	}
	return l
}

// InUTC lists the columns whose times were converted.
func (d *Dataset) InUTC() []string {
	return slices.DeleteFunc(d.Table.Names(), func(name string) bool { return !d.loader.readings[name].Zoned })
}

// CheckSQL refuses SQL that takes any of the columns for the text in the file, where that was respelt.
func (d *Dataset) CheckSQL(sql string, columns []string) error {
	return d.loader.checkSQL(sql, columns)
}

// Table returns every column, over the rows still in use.
func (l *Loader) Table() *table.Table { return l.table }

// Prepare chooses the rows and the features, and splits the rows.
func (l *Loader) Prepare(ctx context.Context, needs Needs, seed num.Seed) *Dataset {
	l.needs, l.Sound = needs, l.Sound && !needs.Unmet
	if l.sibling && needs.Features != nil {
		l.spec.Features = nil
	}
	l.checkNames()
	features := l.chooseFeatures()
	if l.db == nil {
		l.filter(ctx)
		l.draw()
	}
	l.checkDoubts(features)
	l.dropGaps(features)
	l.takeFeatures(features)
	l.takeTarget()
	l.takeDesign()
	l.narrowEngine(ctx, features)
	l.Dataset.Table, l.loader, l.Tested = l.table, l, sync.OnceValues(l.takeTested)
	if l.Sound && !l.sibling {
		l.split(seed)
		l.describe()
	}
	if l.Sound && l.piloted() {
		l.describeEngine(ctx)
	}
	return &l.Dataset
}

func (l *Loader) takeTested() (all, features *table.Table) {
	all, features = l.table.Share(l.Test), table.New(slices.Clone(l.Features.Columns)...)
	place := num.Finder(l.table.Columns)
	for j, c := range features.Columns {
		if i := place(c); i >= 0 {
			features.Columns[j] = all.Columns[i]
		} else {
			features.Columns[j] = c.Take(l.Test)
		}
	}
	return all, features
}

func (l *Loader) fault(at *spec.Node, format string, args ...any) {
	at.Errorf(format, args...)
	l.Sound = false
}

// checkNames reports unknown columns, and forgets them so that loading can go on.
func (l *Loader) checkNames() {
	columns := l.table.ByName()
	unknown := func(name string, path ...string) bool {
		if columns[name] != nil {
			return false
		}
		l.fault(l.node.At(path...), "%s", words.Unknown("column", name, append(l.table.Names(), l.unread...)))
		return true
	}
	for key, name := range map[string]*string{"target": &l.spec.Target, "weight": &l.spec.Weight, "group": &l.spec.Group, "time": &l.spec.Time} {
		if *name != "" && unknown(*name, key) {
			*name = ""
		}
	}
	for key, names := range map[string]*[]string{"features": &l.spec.Features, "drop": &l.spec.Drop, "categorical": &l.spec.Categorical} {
		*names = slices.DeleteFunc(slices.Clone(*names), func(name string) bool { return unknown(name, key, name) })
	}
}

// describe completes the account of the columns.
func (l *Loader) describe() {
	l.Account.Rows, l.Account.TestRows = l.table.Len(), len(l.Test)
	l.Account.Target, l.Account.Features = l.spec.Target, l.Features.Names()
	features := l.Features.ByName()
	for _, c := range l.table.Columns {
		column := document.Column{
			Name: c.Name, Type: "number", Missing: l.Gaps[c.Name],
			Role: document.LeftOut, Reason: l.LeftOut[c.Name], Derived: l.spec.Derive[c.Name],
		}
		if column.Derived == "" {
			column.ReadAs = l.readings[c.Name].Note
		}
		switch feature := features[c.Name]; {
		case c.Name == l.spec.Target:
			column.Role, column.Reason, column.Levels = document.AsTarget, "", len(l.Target.Classes)
		case feature != nil:
			column.Role, column.Levels = document.AsFeature, len(feature.Levels)
		case c.Kind != table.Number:
			column.Levels = len(c.Distinct(c.Len()))
		}
		if column.Levels > 0 {
			column.Type = "category"
		}
		l.Account.Columns = append(l.Account.Columns, column)
	}
	for _, name := range l.unread {
		l.Account.Columns = append(l.Account.Columns, document.Column{Name: name, Type: document.Unread, Role: document.LeftOut, Reason: l.unlisted()})
	}
	places := map[string]int{} // derived columns have none, and stay last
	for j, name := range l.names {
		places[name] = j - len(l.names)
	}
	slices.SortStableFunc(l.Account.Columns, func(a, b document.Column) int { return places[a.Name] - places[b.Name] })
}
