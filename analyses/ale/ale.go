// Package ale draws accumulated local effects (Apley and Zhu, 2020). Each row
// is moved only within its own bin, so correlated features do not lead the
// model into combinations that never occur.
package ale

import (
	"cmp"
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
	return append(data.CheckFeatures("features", o.Features), curve.CheckBands(o.Bands, data)...)
}

// Run accumulates each feature's effects.
func (o *Options) Run(ctx context.Context, in *analyses.Input) (*analyses.Result, error) {
	all, err := in.Trial()
	if err != nil {
		return nil, err
	}
	sample := analyses.Sample(all, in.Explained(o.Rows, len(all.Rows)), in.Seed)
	features, skipped := in.Varying(o.Features)
	var panels []*curve.Panel
	var rug []curve.Tick
	paths := map[string][]int{}
	for _, c := range features {
		sorted := num.Sorted(c.Numbers)
		p := curve.NewPanel(c, o.edges(c, sorted), in.Target.Weights)
		panels, rug, paths[c.Name] = append(panels, p), append(rug, curve.Rug(p.Grid, sorted)...), pathOf(p, all)
	}
	curves := func(t model.Trial) ([]model.Predictions, error) {
		return work.Map(ctx, len(panels), func(j int) (model.Predictions, error) {
			return effects(ctx, t, panels[j].Grid, paths[panels[j].Grid.Name])
		})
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
	r := &analyses.Result{Tables: map[string]*table.Table{"curves": tabulate(in, panels), "shapes": table.Of(shapes), "rug": table.Of(rug)}}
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

// pathOf returns the order in which a grid's points are passed through. Levels
// have none, so they go by their rows' mean prediction, which makes neighbours alike.
func pathOf(p *curve.Panel, all model.Trial) []int {
	path, means := num.Sequence(p.Grid.Len()), make([]float64, p.Grid.Len())
	for row, code := range p.Feature.Numbers {
		if i := curve.Nearest(p.Grid, code); p.Grid.Kind == table.Text && i >= 0 {
			means[i] += all.Predictions[0][row] / float64(p.Rows[i])
		}
	}
	slices.SortStableFunc(path, func(a, b int) int { return cmp.Compare(means[a], means[b]) })
	return path
}

// effects returns the centred effect at each grid point. A number lies in the
// step that ends at or above it. A level's rows count in the steps on both sides of it.
func effects(ctx context.Context, t model.Trial, grid *table.Column, path []int) (model.Predictions, error) {
	own, categorical, last := t.Features.Column(grid.Name), grid.Kind == table.Text, len(path)-1
	places, rank := make([]int, own.Len()), num.Order(num.Floats(path))
	lower, upper := slices.Clone(own.Numbers), slices.Clone(own.Numbers)
	for row, x := range own.Numbers {
		point, _ := slices.BinarySearch(grid.Numbers, x)
		switch place := min(max(point, 1), last); {
		case math.IsNaN(x):
			places[row] = -1
		case categorical:
			place = rank[point]
			places[row], lower[row], upper[row] = place, grid.Numbers[path[max(place-1, 0)]], grid.Numbers[path[min(place+1, last)]]
		default:
			places[row], lower[row], upper[row] = place, grid.Numbers[max(place-1, 0)], grid.Numbers[place]
		}
	}
	columns := []*table.Column{own.Like(lower), own.Like(upper)}
	if categorical {
		columns = append(columns, own)
	}
	p, err := model.Replaced(ctx, t.Model, t.Features, columns)
	if err != nil {
		return nil, err
	}
	result := num.Matrix[float64](len(p[0]), len(path))
	for output := range result {
		// steps[k] is the change from place k−1 to place k.
		steps, stepWeights, counts := make([]float64, last+2), make([]float64, last+2), make([]float64, last+1)
		for row, place := range places {
			if place < 0 {
				continue
			}
			w, reached := num.Weight(t.Target.Weights, row), p[len(p)-1][output][row]
			counts[place] += w
			steps[place], stepWeights[place] = steps[place]+w*(reached-p[0][output][row]), stepWeights[place]+w
			if categorical {
				steps[place+1], stepWeights[place+1] = steps[place+1]+w*(p[1][output][row]-reached), stepWeights[place+1]+w
			}
		}
		for place, value := range accumulate(steps, stepWeights, counts, categorical) {
			result[output][path[place]] = value
		}
	}
	return result, nil
}

// accumulate sums the mean steps, and centres them so that the rows' mean effect is zero. A bin's rows count at its middle.
func accumulate(steps, stepWeights, counts []float64, categorical bool) []float64 {
	sums, middles := make([]float64, len(counts)), make([]float64, len(counts))
	for k := 1; k < len(sums); k++ {
		sums[k] = sums[k-1] + steps[k]/cmp.Or(stepWeights[k], 1)
		if middles[k] = (sums[k-1] + sums[k]) / 2; categorical {
			middles[k] = sums[k]
		}
	}
	if centre := num.Mean(middles, counts); !math.IsNaN(centre) {
		for k := range sums {
			sums[k] -= centre
		}
	}
	return sums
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
