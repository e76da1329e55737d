// Package profile describes the data itself: all rows in use, and every column.
package profile

import (
	"context"
	"slices"
	"strings"

	"dossier/analyses"
	"dossier/document"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/table"
)

// Analysis describes the cell.
var Analysis = analyses.Analysis{
	Name:  "profile",
	Title: "Profile",
	Help:  "Is the data sound?",
	Tables: map[string][]string{
		"columns": table.NamesOf[column](), "distributions": table.NamesOf[bar](), "duplicates": {"rows"},
		"correlations": table.NamesOf[correlation](), "leakage": table.NamesOf[leak](),
	},
	New: func() analyses.Cell { return &Options{} },
}

// Options are the cell's keys.
type Options struct {
	Features []string `spec:"features" foreign:"columns" help:"the columns to describe; by default the target and every feature"`
	All      string   `spec:"rows" enum:"all" help:"all, to have a database sum every row, so that they need not be fetched"`
}

type column struct {
	Column   string  `table:"column"`
	Missing  int     `table:"missing"`
	Distinct int     `table:"distinct"`
	Mean     float64 `table:"mean"`
	SD       float64 `table:"sd"`
	Min      float64 `table:"min"`
	Median   float64 `table:"median"`
	Max      float64 `table:"max"`
}

// A bar counts the rows at a level, or from a value up to To.
type bar struct {
	Column string      `table:"column"`
	Value  table.Value `table:"value"`
	To     float64     `table:"to"`
	Rows   int         `table:"rows"`
}

const (
	shownLevels, mostBars = 7, 30
	// A level of one row may name a person.
	fewestShown = 2
)

// facts are what the cell finds in all the rows.
type facts struct {
	rows, duplicates int
	columns          []column
	bars             []bar
	// engine names the database that found them, if one did.
	engine string
}

// Check looks at the columns.
func (o *Options) Check(data *analyses.Data) []analyses.Problem {
	return data.CheckColumns("features", o.Features...)
}

// Run describes each column, and looks for duplicates, correlations and leaks.
func (o *Options) Run(ctx context.Context, in *analyses.Input) (*analyses.Result, error) {
	whole, names := in.Whole, o.Features
	used := slices.DeleteFunc(append([]string{whole.Target.Name}, whole.Features.Names()...), func(name string) bool { return name == "" })
	if len(names) == 0 {
		names = used
	}
	columns := named(whole, names)
	for j, c := range columns {
		if c.Kind == table.Flag || c.Name == whole.Target.Name && whole.Target.Classes != nil {
			columns[j] = c.Categorical()
		}
	}
	find := inMemory
	if o.All != "" && whole.Engine != nil {
		find = inEngine
	}
	f, err := find(ctx, whole, columns, used)
	if err != nil {
		return nil, err
	}
	rows := sample(in)
	correlations, err := correlate(ctx, in, columns, rows)
	if err != nil {
		return nil, err
	}
	leaks, err := findLeaks(ctx, in, columns, rows)
	if err != nil {
		return nil, err
	}
	r := &analyses.Result{Tables: map[string]*table.Table{
		"columns": table.Of(f.columns), "distributions": table.Of(f.bars), "duplicates": table.New(table.Numbers("rows", []float64{float64(f.duplicates)})),
		"correlations": table.Of(correlations), "leakage": table.Of(leaks),
	}}
	narrate(r, in, f)
	narrateRelations(r, in, correlations, leaks)
	if f.engine != "" && len(correlations)+len(leaks) > 0 {
		r.Say("Correlations and leakage were measured%s.", strings.TrimPrefix(sampled(in), ","))
	}
	declare(r, in, f, correlations)
	return r, nil
}

func narrate(r *analyses.Result, in *analyses.Input, f facts) {
	rows, columns, duplicates := f.rows, f.columns, f.duplicates
	var constant []string
	for _, c := range columns {
		if c.Distinct+min(1, c.Missing) < 2 {
			constant = append(constant, in.Label(c.Column))
		}
	}
	gapped := slices.DeleteFunc(slices.Clone(columns), func(c column) bool { return c.Missing == 0 })
	if all := words.Count(len(columns), "column"); len(gapped) == 0 {
		r.Say("There are no gaps in the %s and %s.", all, words.Count(rows, "row"))
	} else {
		most := slices.MaxFunc(gapped, func(a, b column) int { return a.Missing - b.Missing })
		name, share := in.Label(most.Column), words.Percent(float64(most.Missing)/float64(rows))+" of the "+words.Count(rows, "row")
		if len(gapped) == 1 {
			r.Say("Of the %s, only %s has gaps, in %s.", all, name, share)
		} else {
			r.Say("Of the %s, %s have gaps; %s is missing in %s, and no other in more.", all, words.Whole(len(gapped)), name, share)
		}
	}
	if duplicates == 0 {
		r.Say("No row repeats another.")
	} else {
		r.Say("%s %s an earlier one in every feature%s.", words.Count(duplicates, "row"), words.Plural(duplicates, "repeats", "repeat"), []string{"", " and the target"}[num.Bit(in.Whole.Target.Name != "")])
	}
	if n := len(constant); n > 0 {
		r.Say("There is only one value or none in %s.", words.Some(constant, 6))
	}
	if duplicates > rows/20 && in.Trained && in.Whole.Target.Groups == nil {
		r.Caution("%s of the rows are duplicates. If they are copies and not coincidences, a copy in training makes its twin's held-out score too good.", words.Percent(float64(duplicates)/float64(rows)))
	}
}

func declare(r *analyses.Result, in *analyses.Input, f facts, correlations []correlation) {
	if r.Tables["distributions"].Len() == 0 {
		return
	}
	scope := "all " + words.Count(f.rows, "row") + " in use"
	if f.engine != "" {
		scope += ", as counted by " + f.engine
	} else if in.Whole.Engine != nil {
		scope = "the " + words.Count(f.rows, "sampled row")
	}
	r.Figures = []document.Figure{{
		Layers: []document.Layer{{Mark: document.Bar, Table: "distributions", X: "value", XEnd: "to", Y: "rows"}},
		Facet:  "column", Names: in.Labels, FreeY: true, YLabel: "Rows",
		Caption: "Each column's distribution over " + scope + ", without weights or gaps.",
		Alt:     "Histograms and bar charts, one for each column. " + r.Lead(),
	}}
	if len(correlations) > 1 {
		r.Figures = append(r.Figures, document.Figure{
			Layers: []document.Layer{{Mark: document.Bar, Table: "correlations", X: "pair", Y: "correlation", Signed: true, Limit: 8}},
			YLabel: "Rank correlation", Caption: "The strongest rank correlations between numeric columns" + sampled(in) + ".", Alt: "Bar chart of the strongest correlations.",
		})
	}
	l := document.Listing{Table: "columns", Caption: "The columns in numbers.", Folded: true, Fields: []document.Field{
		{Column: "column", Header: "Column", Names: in.Labels}, {Column: "missing", Header: "Gaps"}, {Column: "distinct", Header: "Distinct", Optional: true},
	}}
	for _, name := range []string{"min", "median", "max"} {
		l.Fields = append(l.Fields, document.Field{Column: name, Header: words.Capital(name), Digits: document.Sparse, Optional: name != "median"})
	}
	r.Listings = []document.Listing{l}
}
