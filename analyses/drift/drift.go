// Package drift compares the columns of two tables, by the size of their differences.
package drift

import (
	"cmp"
	"context"
	"fmt"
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
	Name:      "drift",
	Title:     "Drift",
	Help:      "Do the test rows, or another table's, look like the training rows?",
	Contrasts: true,
	Tables:    map[string][]string{"columns": table.NamesOf[change](), "shares": table.NamesOf[share](), "limit": {"psi"}},
	New:       func() analyses.Cell { return &Options{} },
}

// Options are the cell's keys, besides against.
type Options struct {
	Features []string `spec:"features" foreign:"columns" help:"the columns to compare; by default the target and every feature"`
}

type change struct {
	Column string  `table:"column"`
	PSI    float64 `table:"psi"`
	// Shift is the change in a number's mean, in standard deviations of the first table.
	Shift   float64 `table:"shift"`
	Verdict string  `table:"verdict"`
}

type share struct {
	Column string  `table:"column"`
	Group  string  `table:"group"`
	Table  string  `table:"table"`
	Share  float64 `table:"share"`
}

// The customary limits for the population stability index.
const moderate, large = 0.1, 0.25

const (
	bins        = 10
	shownPanels = 6
)

// Check looks at the columns.
func (o *Options) Check(data *analyses.Data) []analyses.Problem {
	return data.CheckColumns("features", o.Features...)
}

// Run compares the training rows with the test rows, or all rows with the other table.
func (o *Options) Run(ctx context.Context, in *analyses.Input) (*analyses.Result, error) {
	whole, names := in.Whole, o.Features
	before, features := whole.Table.ByName(), whole.Features.ByName()
	after, sides, first := before, [2]string{"the training rows", "the test rows"}, len(whole.Train)
	span, rows := "the "+words.Count(first, "training row")+" to the "+words.Count(len(whole.Test), "test row"), slices.Concat(whole.Train, whole.Test)
	stacked := func(name string) *table.Column { return before[name].Take(rows) }
	if in.Other != nil {
		after, sides, first = in.Other.ByName(), [2]string{"the report's data", in.OtherName}, whole.Table.Len()
		span = "the report's " + words.Count(first, "row") + " to the " + words.Whole(in.Other.Len()) + " of " + in.OtherName
		stacked = func(name string) *table.Column { return table.Concat(before[name], after[name]) }
	}
	if len(names) == 0 {
		names = slices.DeleteFunc(append(whole.Features.Names(), whole.Target.Name), func(name string) bool { return name == "" })
	}
	absent := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return after[name] != nil })
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return after[name] == nil })
	shares := make([][]share, len(names))
	changes, err := work.Map(ctx, len(names), func(j int) (c change, _ error) {
		feature := features[names[j]]
		c, shares[j] = compare(stacked(names[j]), first, feature != nil && feature.Kind == table.Text, sides)
		return c, nil
	})
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(changes, func(a, b change) int { return cmp.Compare(b.PSI, a.PSI) })
	r := &analyses.Result{Tables: map[string]*table.Table{"columns": table.Of(changes), "shares": table.Of(slices.Concat(shares...))}}
	describe(r, in, changes, span)
	if len(absent) > 0 {
		r.Say("There is no column for %s in %s.", words.Some(in.LabelAll(absent), 6), sides[1])
	}
	return r, nil
}

// compare computes the population stability index, Σ(q − p)·ln(q/p), less the
// (k − 1)(1/n + 1/m) that chance alone adds to it. It so measures the size of
// a change, and gives the same verdict however many rows there are. The column has the first table's rows, and then the second's.
func compare(both *table.Column, first int, categorical bool, sides [2]string) (change, []share) {
	c := change{Column: both.Name, Shift: math.NaN()}
	if categorical || both.Kind != table.Number {
		both = both.Categorical()
	} else if old := present(both.Numbers[:first]); len(old) > 1 {
		if sd := num.SD(old); sd > 0 {
			c.Shift = (num.Mean(present(both.Numbers[first:]), nil) - num.Mean(old, nil)) / sd
		}
	}
	g := pool(groups.Of(both, bins))
	n, m := float64(first), float64(both.Len()-first)
	counts := [2][]int{g.Like(g.Numbers[:first]).Counts(), g.Like(g.Numbers[first:]).Counts()}
	var shares []share
	for code, level := range g.Levels {
		p, q := float64(counts[0][code])/n, float64(counts[1][code])/m
		if p+q == 0 {
			continue
		}
		// An empty bin counts as half a row of the smaller table, but as no less than 0.05%.
		floor := max(0.5/min(n, m), 0.0005)
		c.PSI += (q - p) * math.Log(max(q, floor)/max(p, floor))
		shares = append(shares, share{both.Name, level, sides[0], p}, share{both.Name, level, sides[1], q})
	}
	freedom, unit := float64(len(shares)/2-1), 1/n+1/m
	c.PSI = max(0, c.PSI-freedom*unit)
	switch noise := math.Sqrt(2*freedom) * unit; { // the index's standard deviation by chance
	case c.PSI < moderate && noise < moderate:
		c.Verdict = "little"
	case c.PSI < 3*noise:
		c.Verdict = "unclear"
	case c.PSI < large:
		c.Verdict = "moderate"
	default:
		c.Verdict = "large"
	}
	return c, shares
}

func present(values []float64) []float64 {
	if gaps, _ := num.Survey(values); gaps == 0 {
		return values
	}
	return slices.DeleteFunc(slices.Clone(values), math.IsNaN)
}

// pool merges all but the commonest levels, whose shares would be mostly noise.
func pool(g *table.Column) *table.Column {
	const most = 2*bins + 1
	if len(g.Levels) <= most {
		return g
	}
	counts, codes := g.Counts(), num.Sequence(len(g.Levels))
	slices.SortStableFunc(codes, func(a, b int) int { return counts[b] - counts[a] })
	// A level of one row could be somebody's name.
	kept := slices.DeleteFunc(slices.Clone(codes[:most-1]), func(code int) bool { return counts[code] < 2 })
	pooled := g.Recode(table.Take(g.Levels, kept))
	for row, code := range pooled.Numbers {
		if math.IsNaN(code) {
			pooled.Numbers[row] = float64(len(kept))
		}
	}
	pooled.Levels = append(pooled.Levels, "("+words.Count(len(codes)-len(kept), "other")+")")
	return pooled
}

func describe(r *analyses.Result, in *analyses.Input, changes []change, span string) {
	if len(changes) == 0 {
		r.Say("From %s, there is no column to compare.", span)
		return
	}
	var drifted, unclear []string
	for _, c := range changes {
		if c.Verdict == "unclear" {
			unclear = append(unclear, c.Column)
		} else if c.Verdict != "little" {
			drifted = append(drifted, c.Column)
		}
	}
	if drifted == nil {
		r.Say("From %s, no column has clearly drifted.", span)
	} else {
		top := changes[slices.IndexFunc(changes, func(c change) bool { return c.Column == drifted[0] })]
		r.Say("From %s, %s of the %s %s drifted: %s.", span, words.Whole(len(drifted)), words.Count(len(changes), "column"), words.Plural(len(drifted), "has", "have"), words.Some(in.LabelAll(drifted), 5))
		text := fmt.Sprintf("The change in %s is %s, with a population stability index of %s", in.Label(top.Column), top.Verdict, words.Fixed(top.PSI, 2))
		if math.Abs(top.Shift) >= 0.1 {
			text += fmt.Sprintf("; its mean is %s standard deviations %s", words.Fixed(math.Abs(top.Shift), 1), []string{"lower", "higher"}[num.Bit(top.Shift > 0)])
		}
		r.Say("%s.", text)
	}
	if unclear != nil {
		r.Say("There are too few rows to tell for %s.", words.Some(in.LabelAll(unclear), 5))
	}
	r.Figures = []document.Figure{{
		Layers: []document.Layer{{Mark: document.Bar, Table: "columns", X: "column", Y: "psi", Limit: 15}, {Mark: document.Guide, Table: "limit", Y: "psi", Key: "moderate drift"}},
		Names:  in.Labels, YLabel: "Population stability index",
		Caption: "The size of each column's change from " + span + ", less what chance adds, without weights. From 0.1 it is moderate, and from 0.25 large.",
		Alt:     "Bar chart of drift by column. " + r.Lead(),
	}}
	r.Tables["limit"] = table.New(table.Numbers("psi", []float64{moderate}))
	if drifted != nil {
		r.Figures = append(r.Figures, document.Figure{
			Layers: []document.Layer{{Mark: document.Line, Table: "shares", X: "group", Y: "share"}},
			Facet:  "column", Panels: drifted[:min(len(drifted), shownPanels)], Names: in.Labels, FreeY: true, KeepOrder: true, Colour: document.Colour{Column: "table"},
			YLabel: "Share of the rows", Caption: "The columns that drifted most, in both tables.", Alt: "Dot plots of the drifted columns' distributions.",
		})
	}
}
