// Package ale draws accumulated local effects (Apley and Zhu, 2020). Each row
// is moved only within its own bin, so correlated features do not lead the
// model into combinations that never occur.
package ale

import (
	"context"
	"math"
	"slices"

	"dossier/analyses"
	"dossier/analyses/internal/curve"
	"dossier/document"
	"dossier/internal/num"
	"dossier/internal/work"
	"dossier/model"
	"dossier/table"
)

// Analysis describes the cell.
var Analysis = analyses.Analysis{
	Name:   "ale",
	Title:  "Accumulated local effects",
	Help:   "How does the prediction change with each feature, among rows that really have such values?",
	Needs:  analyses.Calls,
	Tables: map[string][]string{"curves": table.NamesOf[point](), "shapes": table.NamesOf[curve.Shape](), "rug": table.NamesOf[curve.Tick]()},
	New:    func() analyses.Cell { return &Options{} },
}

// Options are the cell's keys.
type Options struct {
	Features []string        `spec:"features" help:"the features; by default all"`
	Bins     int             `spec:"bins" default:"20" range:"[1, 1000]" foreign:"K grid grid_size" help:"the most bins per feature, cut at its quantiles"`
	Rows     analyses.Rows   `spec:"rows" help:"how many rows to use: a number, or all; by default all, or 500 for a program or server"`
	Bands    analyses.Choice `spec:"bands" help:"true, false, or the number of refits for a band around each curve; by default 40, if that is quick"`
}

type point struct {
	Feature string      `table:"feature"`
	Class   string      `table:"class,optional"`
	Value   table.Value `table:"value"`
	Effect  float64     `table:"effect"`
	Low     float64     `table:"low,optional"`
	High    float64     `table:"high,optional"`
}

// Check looks at the features and the bands.
func (o *Options) Check(data *analyses.Data) []analyses.Problem {
	swept := data.Swept(o.Features, min(o.Bins+1, len(data.Positions)))
	return slices.Concat(data.CheckFeatures("features", o.Features), curve.CheckBands(o.Bands, data), data.CheckPoints(swept), data.CheckHeld(swept*o.Bands.Count))
}

// Run accumulates each feature's effects.
func (o *Options) Run(ctx context.Context, in *analyses.Input) (*analyses.Result, error) {
	all, err := in.Trial()
	if err != nil {
		return nil, err
	}
	sample := analyses.Sample(all, in.Explained(o.Rows, len(all.Rows)), in.Seed)
	if weights := sample.Target.Weights; slices.Contains(weights, 0) {
		sample = sample.Take(slices.DeleteFunc(num.Sequence(len(weights)), func(row int) bool { return weights[row] == 0 }))
	}
	features, skipped := in.Varying(o.Features)
	rugs, sampled := make([][]curve.Tick, len(features)), sample.Features.ByName()
	panels, err := work.Map(ctx, len(features), func(j int) (*curve.Panel, error) {
		c := features[j]
		sorted := num.Sorted(in.Shown(c).Numbers)
		grid := occupied(o.edges(c, sorted), sampled[c.Name])
		if grid.Len() == 0 {
			return nil, nil
		}
		rugs[j] = curve.Rug(grid, sorted)
		return curve.NewPanel(c, grid, in.Target.Weights), nil
	})
	if err != nil {
		return nil, err
	}
	panels = slices.DeleteFunc(panels, func(p *curve.Panel) bool { return p == nil })
	paths := map[string][]int{}
	for _, p := range panels {
		paths[p.Feature.Name] = pathOf(p, all)
	}
	curves := func(t model.Trial) ([]model.Predictions, error) {
		return effects(ctx, t, panels, paths)
	}
	values, err := curves(sample)
	if err != nil {
		return nil, err
	}
	for j, p := range panels {
		p.Set(values[j])
	}
	order := analyses.Order(in, panels, func(p *curve.Panel) (string, float64) { return p.Feature.Name, p.Variance }, "how much the curve varies")
	bands, err := curve.AddBands(ctx, in, o.Bands, panels, sample, curves)
	if err != nil {
		return nil, err
	}
	shapes, err := curve.Judge(ctx, in, panels, sample)
	if err != nil {
		return nil, err
	}
	r := &analyses.Result{Tables: map[string]*table.Table{"curves": tabulate(in, panels), "shapes": table.Of(shapes), "rug": table.Of(slices.Concat(rugs...))}}
	if len(panels) > 0 {
		curve.Narrate(r, in, panels, func(output int) string { return "The local effect on the " + in.Quantity(output) })
		f := curve.Figure(in, r, "effect", order)
		if f.YLabel = "Effect on the " + in.Response(0); in.Target.Task == model.Multiclass {
			f.YLabel = "Effect on each class's prediction"
		}
		f.Alt = "Accumulated local effects, one panel per feature. " + r.Findings[0].Text
		f.Caption = "How the prediction changes across each bin, among the rows in it, summed and centred on zero; from " + in.Scope(len(sample.Rows)) +
			", less any with a gap in the feature." + f.Caption + bands + in.HeldFixed(features)
		r.Figures = []document.Figure{f}
	}
	if skipped != "" {
		r.Say("%s", skipped)
	}
	return r, nil
}

// edges returns a categorical's levels, or the least value and the type-1 quantiles at k/K, without repeats.
func (o *Options) edges(c *table.Column, sorted []float64) *table.Column {
	if c.Kind == table.Text {
		return c.Like(slices.Compact(slices.Clone(sorted)))
	}
	edges := []float64{sorted[0]}
	for k := 1; k <= o.Bins; k++ {
		edges = append(edges, sorted[(k*len(sorted)+o.Bins-1)/o.Bins-1])
	}
	return c.Like(slices.Compact(edges))
}

// occupied drops the levels, or the upper edges of the bins, that hold none
// of the rows to be moved. An empty bin would pass for a level stretch.
func occupied(grid, moved *table.Column) *table.Column {
	kept, numeric := make([]bool, grid.Len()), grid.Kind != table.Text
	for row, below := range curve.Below(grid, moved.Numbers) {
		if x, point := moved.Numbers[row], int(below); numeric && !math.IsNaN(x) {
			kept[0], kept[min(max(point, 1), len(kept)-1)] = true, true
		} else if point < len(kept) && grid.Numbers[point] == x {
			kept[point] = true
		}
	}
	return grid.Take(slices.DeleteFunc(num.Sequence(len(kept)), func(point int) bool { return !kept[point] }))
}

func tabulate(in *analyses.Input, panels []*curve.Panel) *table.Table {
	var points []point
	for _, p := range panels {
		for output, values := range p.Values {
			for i, effect := range values {
				low, high := p.Band(output, i, false)
				points = append(points, point{p.Feature.Name, in.Target.Class(output), p.Grid.At(i), effect, low, high})
			}
		}
	}
	return table.Of(points)
}
