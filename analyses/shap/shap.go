// Package shap splits each prediction among the features, by their Shapley values.
package shap

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"dossier/analyses"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/internal/work"
	"dossier/model"
	"dossier/table"
)

// Analysis describes the cell.
var Analysis = analyses.Analysis{
	Name:  "shap",
	Title: "Shapley values",
	Help:  "How much does each feature add to each prediction?",
	Needs: analyses.Calls,
	Tables: map[string][]string{
		"importance": table.NamesOf[importance](), "base": table.NamesOf[base](), "points": table.NamesOf[dot](),
		"values": {"row", "feature", "class", "shap"},
	},
	New: func() analyses.Cell { return &Options{} },
}

// Options are the cell's keys.
type Options struct {
	Features   []string      `spec:"features" help:"the features to show; by default all"`
	Rows       analyses.Rows `spec:"rows" help:"how many rows to explain: a number, or all; by default 10,000, or all with export, and 200 if the values are estimated"`
	Export     bool          `spec:"export" default:"false" help:"whether report.json gets every row's values"`
	Background int           `spec:"background" default:"50" range:"[1, 10000]" help:"the rows that stand for an unknown feature, if the values are estimated"`
}

type importance struct {
	Feature string  `table:"feature"`
	Class   string  `table:"class,optional"`
	MeanAbs float64 `table:"mean_abs"`
	// Direction is the rank correlation between a numeric feature and its values.
	Direction float64 `table:"direction"`
}

type base struct {
	Class string  `table:"class,optional"`
	Value float64 `table:"value"`
}

const (
	exactRows     = 10_000
	estimatedRows = 200
)

// Check looks at the features.
func (o *Options) Check(data *analyses.Data) []analyses.Problem {
	return data.CheckFeatures("features", o.Features)
}

func (o *Options) rows(in *analyses.Input) int {
	switch n := len(in.Positions); {
	case o.Rows != analyses.Rows{}:
		return in.Explained(o.Rows, n)
	case !analyses.Exact(in.Model):
		return min(n, estimatedRows)
	case o.Export:
		return n
	default:
		return min(n, exactRows)
	}
}

// checkSize needs the model, on which the number of rows depends.
func (o *Options) checkSize(in *analyses.Input) []analyses.Problem {
	rows := o.rows(in)
	return slices.Concat(in.CheckListed(num.Bit(o.Export)*rows*len(in.Select(o.Features))), in.CheckHeld(rows*len(in.Features.Columns)))
}

// A run is the cell at work.
type run struct {
	in *analyses.Input
	*analyses.Result
	*model.Attribution
	sample model.Trial
	// shown has the positions of the features to show, strongest first over all classes.
	shown []int
}

// Run explains the rows.
func (o *Options) Run(ctx context.Context, in *analyses.Input) (_ *analyses.Result, err error) {
	all := model.Trial{Features: in.Features, Target: in.Target, Rows: num.Sequence(len(in.Positions))}
	if problems := o.checkSize(in); problems != nil {
		return nil, problems[0]
	}
	r := &run{in: in, sample: analyses.Sample(all, o.rows(in), in.Seed)}
	if !slices.IsSorted(r.sample.Rows) {
		r.sample = r.sample.Take(num.Order(num.Floats(r.sample.Rows)))
	}
	if r.Attribution, err = in.Attribute(ctx, in.Model, r.sample.Features, o.Background); err != nil {
		return nil, err
	}
	place := num.Finder(in.Features.Columns)
	for _, c := range in.Select(o.Features) {
		r.shown = append(r.shown, place(c))
	}
	byFeature, err := work.Map(ctx, len(r.shown), func(i int) ([]importance, error) { return r.measure(r.shown[i]), nil })
	if err != nil {
		return nil, err
	}
	importances, totals := slices.Concat(byFeature...), make([]float64, len(in.Features.Columns))
	for i, j := range r.shown {
		for _, one := range byFeature[i] {
			totals[j] += one.MeanAbs
		}
	}
	var bases []base
	for output, value := range r.Base {
		bases = append(bases, base{in.Target.Class(output), value})
	}
	slices.SortStableFunc(r.shown, func(a, b int) int { return cmp.Compare(totals[b], totals[a]) })
	slices.SortStableFunc(importances, func(a, b importance) int { return cmp.Compare(b.MeanAbs, a.MeanAbs) })
	r.Result = &analyses.Result{Tables: map[string]*table.Table{"importance": table.Of(importances), "base": table.Of(bases)}}
	if o.Export {
		r.Tables["values"] = r.export()
	}
	r.narrate(importances)
	r.draw()
	return r.Result, nil
}

// measure returns a feature's importance for each output.
func (r *run) measure(feature int) (all []importance) {
	c := r.sample.Features.Columns[feature]
	ranks, sizes := num.Ranks(c.Numbers), make([]float64, c.Len())
	for output, byFeature := range r.Values {
		for row, x := range byFeature[feature] {
			sizes[row] = math.Abs(x)
		}
		i := importance{c.Name, r.in.Target.Class(output), num.Mean(sizes, r.sample.Target.Weights), math.NaN()}
		if c.Kind != table.Text {
			i.Direction = num.Correlation(ranks, num.Ranks(byFeature[feature]))
		}
		all = append(all, i)
	}
	return all
}

func (r *run) export() *table.Table {
	n := len(r.sample.Rows) * len(r.shown) * len(r.Values)
	rows, features, classes, values := make([]float64, 0, n), make([]float64, 0, n), make([]float64, 0, n), make([]float64, 0, n)
	inOrder := slices.Sorted(slices.Values(r.shown))
	for i, row := range r.sample.Rows {
		for output := range r.Values {
			for _, j := range inOrder {
				rows, features = append(rows, float64(r.in.Positions[row])), append(features, float64(j))
				classes, values = append(classes, float64(output)), append(values, r.Values[output][j][i])
			}
		}
	}
	t := table.New(table.Numbers("row", rows), &table.Column{Name: "feature", Kind: table.Text, Numbers: features, Levels: r.in.Features.Names()})
	if r.in.Target.Task == model.Multiclass {
		t = t.With(&table.Column{Name: "class", Kind: table.Text, Numbers: classes, Levels: r.in.Target.Classes})
	}
	return t.With(table.Numbers("shap", values))
}

func (r *run) narrate(importances []importance) {
	top := importances[0]
	if top.MeanAbs == 0 {
		r.Say("None of these features moves any prediction.")
		return
	}
	var next, up, down []string
	for _, i := range importances {
		if i.Class != top.Class || i.MeanAbs < top.MeanAbs/20 || len(next) == 2 {
			continue
		}
		name := r.in.Label(i.Feature)
		if i.Feature != top.Feature {
			next = append(next, name+" at "+words.Number(i.MeanAbs))
		}
		if i.Direction >= 0.7 {
			up = append(up, name)
		} else if i.Direction <= -0.7 {
			down = append(down, name)
		}
	}
	text := fmt.Sprintf("Row by row, %s moves the %s most, by %s on average", r.in.Label(top.Feature), r.in.ScaleOf(r.Attribution, max(0, slices.Index(r.in.Target.Classes, top.Class))), words.Number(top.MeanAbs))
	if next != nil {
		text += ", followed by " + words.And(next)
	}
	r.Say("%s.", text)
	if up != nil {
		r.Say("Higher values of %s push it up.", words.And(up))
	}
	if down != nil {
		r.Say("Higher values of %s push it down.", words.And(down))
	}
}
