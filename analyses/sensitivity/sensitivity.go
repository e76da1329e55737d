// Package sensitivity draws Lek's profile (Lek and others, 1996): the
// prediction as one feature is swept and all others are held at a quantile.
package sensitivity

import (
	"context"
	"slices"

	"dossier/analyses"
	"dossier/document"
	"dossier/internal/words"
	"dossier/internal/work"
	"dossier/table"
)

// Analysis describes the cell.
var Analysis = analyses.Analysis{
	Name:   "sensitivity",
	Title:  "Sensitivity",
	Help:   "How does the prediction respond to each feature, with the others held low, in the middle or high?",
	Needs:  analyses.Calls,
	Tables: map[string][]string{"curves": table.NamesOf[point](), "smooth": table.NamesOf[point](), "held": table.NamesOf[hold]()},
	New:    func() analyses.Cell { return &Options{} },
}

// Options are the cell's keys.
type Options struct {
	Features  []string  `spec:"features" foreign:"xsel" help:"the features to sweep; by default all"`
	Quantiles []float64 `spec:"quantiles" default:"[0.1, 0.3, 0.5, 0.7, 0.9]" range:"[0, 1]" foreign:"group_vals percentiles" help:"where the other features are held, from 0 to 1"`
	Points    int       `spec:"points" default:"100" range:"[2, 1000]" foreign:"steps grid" help:"the most values in a sweep"`
	Smooth    bool      `spec:"smooth" default:"false" help:"whether to draw a loess curve over each raw one"`
	// Rows is accepted as by every cell that explains, but a profile averages over no rows.
	Rows analyses.Rows `spec:"rows" help:"has no effect: sweeps and quantiles always come from all rows"`
}

type point struct {
	Feature  string      `table:"feature"`
	Class    string      `table:"class,optional"`
	Value    table.Value `table:"value"`
	Quantile float64     `table:"quantile"`
	Response float64     `table:"response"`
}

type hold struct {
	Feature  string      `table:"feature"`
	Quantile float64     `table:"quantile"`
	Value    table.Value `table:"value"`
}

// A panel is one feature's profiles.
type panel struct {
	sweep    *table.Column
	profiles []profile
}

// A profile is one output's response along a sweep, at one quantile.
type profile struct {
	output    int
	quantile  float64
	responses []float64
}

func (p profile) swing() float64 { return slices.Max(p.responses) - slices.Min(p.responses) }

// widest returns the profile that moves most, the first on a tie.
func (p *panel) widest() profile {
	widest := p.profiles[0]
	for _, other := range p.profiles {
		if other.swing() > widest.swing()*(1+1e-9) {
			widest = other
		}
	}
	return widest
}

// Check looks at the features and the quantiles.
func (o *Options) Check(data *analyses.Data) []analyses.Problem {
	problems := data.CheckFeatures("features", o.Features)
	if n := len(o.Quantiles); n == 0 || n > 21 {
		problems = append(problems, analyses.Problem{Path: []string{"quantiles"}, Message: "quantiles takes from 1 to 21 values"})
	} else {
		problems = append(problems, data.CheckPoints(n*data.Swept(o.Features, o.Points))...)
	}
	return problems
}

// Run sweeps each feature at each quantile.
func (o *Options) Run(ctx context.Context, in *analyses.Input) (*analyses.Result, error) {
	quantiles := slices.Sorted(slices.Values(o.Quantiles))
	held, err := work.Map(ctx, len(in.Features.Columns), func(j int) (*table.Column, error) {
		return in.Snap(holdAt(in.Shown(in.Features.Columns[j]), quantiles)), nil
	})
	if err != nil {
		return nil, err
	}
	features, skipped := in.Varying(o.Features)
	panels, err := work.Map(ctx, len(features), func(j int) (*panel, error) {
		sweep := in.Snap(sweepOf(in.Shown(features[j]), o.Points))
		return &panel{sweep: sweep.Like(slices.Compact(sweep.Numbers))}, nil
	})
	if err != nil {
		return nil, err
	}
	alike := byLength(panels)
	if err := work.Each(ctx, len(alike), func(i int) error { return sweepAt(ctx, in.Model, alike[i], table.New(held...), quantiles) }); err != nil {
		return nil, err
	}
	order := analyses.Order(in, panels, func(p *panel) (string, float64) { return p.sweep.Name, p.widest().swing() }, "their largest swing")
	r := &analyses.Result{Tables: o.tables(in, panels, held, quantiles)}
	if len(panels) > 0 {
		narrate(r, in, panels)
		for output := range in.Target.Outputs() {
			f := o.figure(in, output, quantiles, order)
			f.Caption += in.HeldFixed(features)
			f.Alt = "Sensitivity of the " + in.Response(output) + ", with one panel per feature and one line per percentile."
			if output == panels[0].widest().output {
				f.Alt += " " + r.Findings[0].Text
			}
			r.Figures = append(r.Figures, f)
		}
	}
	if skipped != "" {
		r.Say("%s", skipped)
	}
	return r, nil
}

func (o *Options) tables(in *analyses.Input, panels []*panel, held []*table.Column, quantiles []float64) map[string]*table.Table {
	var raw, smooth []point
	for _, p := range panels {
		var smoother loess
		if o.Smooth && p.sweep.Kind != table.Text {
			smoother = newLoess(p.sweep.Numbers)
		}
		for _, profile := range p.profiles {
			smoothed := smoother.smooth(profile.responses)
			for i, response := range profile.responses {
				row := point{p.sweep.Name, in.Target.Class(profile.output), p.sweep.At(i), profile.quantile, response}
				raw = append(raw, row)
				row.Response = smoothed[i]
				smooth = append(smooth, row)
			}
		}
	}
	var holds []hold
	for _, c := range held {
		for q, quantile := range quantiles {
			holds = append(holds, hold{c.Name, quantile, c.At(q)})
		}
	}
	tables := map[string]*table.Table{"curves": table.Of(raw), "held": table.Of(holds)}
	if o.Smooth {
		tables["smooth"] = table.Of(smooth)
	}
	return tables
}

func (o *Options) figure(in *analyses.Input, output int, quantiles []float64, order string) document.Figure {
	f := document.Figure{
		Layers: []document.Layer{{Mark: document.Line, Table: "curves", X: "value", Y: "response", Faint: o.Smooth}},
		Facet:  "feature",
		Names:  in.Labels,
		YLabel: words.Capital(in.Response(output)),
		Colour: document.Colour{Column: "quantile", Title: "Other features at percentile", Ordered: true, Names: map[string]string{}},
		Caption: "The " + in.Response(output) + " as one feature is swept over its range, with the others held at a percentile of " +
			in.Scope(in.Features.Len()) + ". Panels share a scale, and are in order of " + order + ".",
	}
	for _, quantile := range quantiles {
		f.Colour.Names[table.NumberValue(quantile).String()] = words.Percentile(quantile)
	}
	if slices.ContainsFunc(in.Features.Columns, func(c *table.Column) bool { return c.Kind == table.Text }) {
		f.Caption += " Categorical features are held at their commonest level."
	}
	if o.Smooth {
		f.Layers = append(f.Layers, document.Layer{Mark: document.Curve, Table: "smooth", X: "value", Y: "response"})
		f.Caption += " Strong lines are loess smooths of the faint, raw ones."
	}
	f.Only = in.OnlyClass(output)
	return f
}
