// Package profile describes the data itself: all rows in use, and every column.
package profile

import (
	"cmp"
	"context"
	"math"
	"slices"

	"dossier/analyses"
	"dossier/analyses/internal/groups"
	"dossier/document"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/internal/work"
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

const shownLevels = 7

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
	var columns []*table.Column
	for _, name := range names {
		c := cmp.Or(whole.Features.Column(name), whole.Table.Column(name))
		if c.Kind == table.Flag || name == whole.Target.Name && whole.Target.Classes != nil {
			c = c.Categorical()
		}
		columns = append(columns, c)
	}
	bars := make([][]bar, len(columns))
	summaries, err := work.Map(ctx, len(columns), func(j int) (s column, _ error) {
		s, bars[j] = describe(columns[j])
		return s, nil
	})
	if err != nil {
		return nil, err
	}
	correlations, err := correlate(ctx, in, columns)
	if err != nil {
		return nil, err
	}
	leaks, err := findLeaks(ctx, in, columns)
	if err != nil {
		return nil, err
	}
	duplicates := countDuplicates(whole, used)
	r := &analyses.Result{Tables: map[string]*table.Table{
		"columns": table.Of(summaries), "distributions": table.Of(slices.Concat(bars...)), "duplicates": table.New(table.Numbers("rows", []float64{float64(duplicates)})),
		"correlations": table.Of(correlations), "leakage": table.Of(leaks),
	}}
	narrate(r, in, summaries, duplicates)
	narrateRelations(r, in, correlations, leaks)
	declare(r, in, correlations)
	return r, nil
}

// countDuplicates counts the rows that repeat an earlier one in the named columns.
func countDuplicates(whole analyses.Whole, names []string) int {
	if len(names) == 0 {
		return 0
	}
	var columns []*table.Column
	for _, name := range names {
		columns = append(columns, cmp.Or(whole.Features.Column(name), whole.Table.Column(name)))
	}
	distinct, _ := table.New(columns...).Unique()
	return whole.Table.Len() - len(distinct)
}

func describe(c *table.Column) (column, []bar) {
	sorted, nan := num.Sorted(c.Numbers), math.NaN()
	s := column{c.Name, c.Len() - len(sorted), len(slices.Compact(slices.Clone(sorted))), nan, nan, nan, nan, nan}
	var bars []bar
	if c.Kind == table.Text {
		counts := c.Counts()
		for code, count := range counts {
			// A level of one row may name a person.
			if count > 1 {
				bars = append(bars, bar{c.Name, c.Decode(float64(code)), nan, count})
			}
		}
		slices.SortStableFunc(bars, func(a, b bar) int { return b.Rows - a.Rows })
		bars = bars[:min(len(bars), shownLevels)]
		rest := len(sorted)
		for _, b := range bars {
			rest -= b.Rows
		}
		if rest > 0 {
			bars = append(bars, bar{c.Name, table.TextValue("(" + words.Count(s.Distinct-len(bars), "other") + ")"), nan, rest})
		}
	} else if len(sorted) > 0 && math.Abs(sorted[0])+math.Abs(sorted[len(sorted)-1]) < 1e100 {
		s.Mean, s.SD, s.Min, s.Median, s.Max = num.Mean(sorted, nil), num.SD(sorted), sorted[0], num.Quantile(sorted, 0.5), sorted[len(sorted)-1]
		for _, b := range groups.Histogram(sorted, s.Min, s.Max, 30) {
			bars = append(bars, bar{c.Name, table.NumberValue(b.From), b.To, b.Rows})
		}
	}
	return s, bars
}

func narrate(r *analyses.Result, in *analyses.Input, columns []column, duplicates int) {
	rows := in.Whole.Table.Len()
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

func declare(r *analyses.Result, in *analyses.Input, correlations []correlation) {
	if r.Tables["distributions"].Len() == 0 {
		return
	}
	r.Figures = []document.Figure{{
		Layers: []document.Layer{{Mark: document.Bar, Table: "distributions", X: "value", XEnd: "to", Y: "rows"}},
		Facet:  "column", Names: in.Labels, FreeY: true, YLabel: "Rows",
		Caption: "Each column's distribution over all " + words.Count(in.Whole.Table.Len(), "row") + " in use, without weights or gaps.",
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
