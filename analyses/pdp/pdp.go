// Package pdp draws partial dependence (Friedman, 2001): the mean prediction
// with one feature set to the same value in every row.
package pdp

import (
	"context"
	"math"
	"slices"

	"dossier/analyses"
	"dossier/document"
	"dossier/internal/num"
	"dossier/internal/work"
	"dossier/model"
	"dossier/table"
)

// Analysis describes the cell.
var Analysis = analyses.Analysis{
	Name:  "pdp",
	Title: "Partial dependence",
	Help:  "How does the mean prediction change with each feature?",
	Needs: analyses.Calls,
	Tables: map[string][]string{
		"curves":     table.NamesOf[point](),
		"missing":    table.NamesOf[gap](),
		"rug":        table.NamesOf[tick](),
		"correlated": table.NamesOf[pair](),
	},
	New: func() analyses.Cell { return &Options{} },
}

// Options are the cell's keys.
type Options struct {
	Features []string      `spec:"features" foreign:"variables" help:"the features to sweep; by default all"`
	Grid     Grid          `spec:"grid" default:"99" foreign:"grid_resolution grid_points points" help:"the most points per feature, at quantiles, or a map of features to their values"`
	Rows     analyses.Rows `spec:"rows" help:"how many rows to average over: a number, or all; by default all, or 500 for a program or server"`
}

type point struct {
	Feature string      `table:"feature"`
	Class   string      `table:"class,optional"`
	Value   table.Value `table:"value"`
	Mean    float64     `table:"mean"`
}

type gap struct {
	Feature string  `table:"feature"`
	Class   string  `table:"class,optional"`
	Mean    float64 `table:"mean"`
}

// A panel is one feature's curves.
type panel struct {
	feature, grid *table.Column
	// means is indexed by output and grid point. Missing has each output's
	// mean with the feature missing, if it ever is.
	means   model.Predictions
	missing []float64
	// mass is the weight of the rows nearest to each grid point.
	mass []float64
	// output is the one that varies most, and variance its variance over the grid.
	output   int
	variance float64
}

// Check looks at the features and the grid.
func (o *Options) Check(data *analyses.Data) []analyses.Problem {
	return append(data.CheckFeatures("features", o.Features), o.Grid.check(data, o.Features)...)
}

// Run sweeps each feature.
func (o *Options) Run(ctx context.Context, in *analyses.Input) (*analyses.Result, error) {
	features, skipped := in.Varying(o.Features)
	all, err := in.Trial()
	if err != nil {
		return nil, err
	}
	sample := analyses.Sample(all, in.Explained(o.Rows, in.Features.Len()), in.Seed)
	panels, rugs, err := o.sweep(ctx, in, features, sample)
	if err != nil {
		return nil, err
	}
	order := analyses.Order(in, panels, func(p *panel) (string, float64) { return p.feature.Name, p.variance }, "how much the curve varies")
	pairs, err := correlated(ctx, in, features)
	if err != nil {
		return nil, err
	}
	r := &analyses.Result{Tables: tables(in, panels)}
	r.Tables["rug"], r.Tables["correlated"] = table.Of(rugs), table.Of(pairs)
	if len(panels) > 0 {
		narrate(r, in, panels, sample.Predictions, sample.Target.Weights)
		r.Figures = []document.Figure{figure(in, r, in.Scope(sample.Features.Len()), order, in.HeldFixed(features))}
	}
	if skipped != "" {
		r.Say("%s", skipped)
	}
	cautionCorrelated(r, in, pairs)
	return r, nil
}

func (o *Options) sweep(ctx context.Context, in *analyses.Input, features []*table.Column, sample model.Trial) ([]*panel, []tick, error) {
	panels, grids, rugs := make([]*panel, len(features)), make([]*table.Column, len(features)), make([][]tick, len(features))
	err := work.Each(ctx, len(features), func(j int) error {
		c, sorted := features[j], num.Sorted(features[j].Numbers)
		grid := in.Snap(o.Grid.of(c, sorted))
		grid.Numbers = slices.Compact(grid.Numbers)
		panels[j] = &panel{feature: c, grid: grid, mass: mass(c, grid, in.Target.Weights)}
		grids[j], rugs[j] = grid, rug(grid, sorted)
		if len(sorted) < c.Len() {
			grids[j] = grid.Like(append(slices.Clone(grid.Numbers), math.NaN()))
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	curves, err := model.Dependence(ctx, in.Model, sample.Features, sample.Target.Weights, grids, work.Step(ctx, "Partial dependence", len(grids)))
	if err != nil {
		return nil, nil, err
	}
	for j, p := range panels {
		for output, means := range curves[j] {
			p.means, p.missing = append(p.means, means[:p.grid.Len()]), append(p.missing, means[p.grid.Len():]...)
			if variance := num.Variance(p.means[output], p.mass); variance > p.variance*(1+1e-9) {
				p.output, p.variance = output, variance
			}
		}
	}
	return panels, slices.Concat(rugs...), nil
}

func tables(in *analyses.Input, panels []*panel) map[string]*table.Table {
	var points []point
	var gaps []gap
	for _, p := range panels {
		for output, means := range p.means {
			for i, mean := range means {
				points = append(points, point{p.feature.Name, in.Target.Class(output), p.grid.At(i), mean})
			}
		}
		for output, mean := range p.missing {
			gaps = append(gaps, gap{p.feature.Name, in.Target.Class(output), mean})
		}
	}
	return map[string]*table.Table{"curves": table.Of(points), "missing": table.Of(gaps)}
}

func figure(in *analyses.Input, r *analyses.Result, scope, order, heldFixed string) document.Figure {
	f := document.Figure{
		Layers: []document.Layer{
			{Mark: document.Line, Table: "curves", X: "value", Y: "mean"},
			{Mark: document.Rule, Table: "missing", Y: "mean", Key: "feature missing"},
			{Mark: document.Rug, Table: "rug", X: "value", Y: "share"},
		},
		Facet:  "feature",
		Names:  in.Labels,
		YLabel: "Mean " + in.Response(0),
		Alt:    "Partial dependence, one panel per feature. " + r.Findings[0].Text,
	}
	if in.Target.Task == model.Multiclass {
		f.YLabel, f.Colour = "Mean probability of each class", document.Colour{Column: "class", Title: in.Label(in.Target.Name)}
	}
	mean := "mean"
	if in.Target.Weights != nil {
		mean = "weighted mean"
	}
	f.Caption = "The " + mean + " prediction over " + scope + " with one feature set to each value in turn. Panels share a scale, and are in order of " + order + "."
	if r.Tables["rug"].Len() > 0 {
		f.Caption += " Ticks mark the feature's percentiles, and are taller where several coincide."
	}
	f.Caption += heldFixed
	return f
}
