// Package curve judges and describes the curve of a prediction against one feature.
package curve

import (
	"context"
	"math"
	"slices"
	"sort"

	"dossier/analyses"
	"dossier/document"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/internal/work"
	"dossier/model"
	"dossier/table"
)

// A Panel is one feature's curves.
type Panel struct {
	Feature, Grid *table.Column
	// Values is indexed by output and grid point. Spread is their standard deviation over refits, or nil.
	Values, Spread model.Predictions
	// Missing has each output's value with the feature missing, if it ever is.
	Missing []float64
	// Rows counts the rows nearest to each grid point, and mass is their weight.
	Rows []int
	mass []float64
	// Output is the one that varies most, and Variance its variance over the grid.
	Output   int
	Variance float64

	// evidence is how many standard errors a shuffle worsens the loss by, or NaN if that is unknown.
	evidence float64
	forms    []form
	// below and above bound the axis's sparse ends, or are NaN.
	below, above float64
}

// NewPanel finds the rows at each point of a grid.
func NewPanel(feature, grid *table.Column, weights []float64) *Panel {
	p := &Panel{Feature: feature, Grid: grid, Rows: make([]int, grid.Len()), mass: make([]float64, grid.Len()), evidence: math.NaN()}
	for row, i := range Nearest(grid, feature.Numbers) {
		if i >= 0 {
			p.Rows[i]++
			p.mass[i] += num.Weight(weights, row)
		}
	}
	// A listed value may have no rows near it, but it still counts a little.
	floor := max(slices.Max(p.mass)*1e-6, math.SmallestNonzeroFloat32)
	for i := range p.mass {
		p.mass[i] = max(p.mass[i], floor)
	}
	return p
}

// Grid returns a feature's distinct values, if it is categorical or they fit,
// and otherwise its type-7 quantiles at i/(N+1), without repeats.
func Grid(c *table.Column, sorted []float64, points int) *table.Column {
	quantiles := func(sorted []float64, n int) (values []float64) {
		for i := range n {
			values = append(values, num.Quantile(sorted, float64(i+1)/float64(n+1)))
		}
		return values
	}
	changes := 0
	for i := 1; i < len(sorted) && changes < points; i++ {
		changes += num.Bit(sorted[i] != sorted[i-1])
	}
	distinct := func() []float64 { return slices.Compact(slices.Clone(sorted)) }
	if c.Kind == table.Text || changes < points {
		return c.Like(distinct())
	}
	// If one value fills nine rows in ten, quantiles would hardly show the rest.
	commonest := sorted[len(sorted)/2]
	if last := sort.SearchFloat64s(sorted, commonest) + 9*len(sorted)/10; last < len(sorted) && sorted[last] == commonest {
		return c.Like(slices.Compact(num.Sorted(append(quantiles(distinct(), points-1), commonest))))
	}
	return c.Like(slices.Compact(quantiles(sorted, points)))
}

// Nearest returns the grid point nearest to each value, or −1 for a gap or for a level that the grid lacks.
func Nearest(grid *table.Column, values []float64) []int32 {
	points := Below(grid, values)
	// Every value then lies between two of these.
	marks := slices.Concat([]float64{math.Inf(-1)}, grid.Numbers, []float64{math.Inf(1)})
	for row, x := range values {
		if math.IsNaN(x) {
			points[row] = -1
			continue
		}
		below, above := marks[points[row]], marks[points[row]+1]
		if points[row] -= int32(num.Bit(x-below < above-x || math.IsInf(above, 1))); grid.Kind == table.Text && x != above {
			points[row] = -1
		}
	}
	return points
}

// Below counts the grid points below each value. The count for a gap means nothing.
func Below(grid *table.Column, values []float64) []int32 {
	counts := make([]int32, len(values))
	num.NewRuler(grid.Numbers).Place(counts, values)
	return counts
}

// Set takes the curves. A point beyond the grid is the feature's gap.
func (p *Panel) Set(curves model.Predictions) {
	for output, values := range curves {
		p.Values, p.Missing = append(p.Values, values[:p.Grid.Len()]), append(p.Missing, values[p.Grid.Len():]...)
		if variance := num.Variance(p.Values[output], p.mass); variance > p.Variance*(1+1e-9) {
			p.Output, p.Variance = output, variance
		}
	}
}

// Band returns the ends of a point's 95% band, or NaN. A probability's stay within 0 and 1 if bounded.
func (p *Panel) Band(output, point int, bounded bool) (low, high float64) {
	if p.Spread == nil {
		return math.NaN(), math.NaN()
	}
	value, reach := p.Values[output][point], 2*p.Spread[output][point]
	if bounded {
		return max(0, value-reach), min(1, value+reach)
	}
	return value - reach, value + reach
}

// usualRefits is enough for a standard deviation to within about a tenth.
const usualRefits = 40

// bandRows is how many rows each refit's curves are averaged over.
const bandRows = 500

// CheckBands refuses bands for a model that cannot be trained again.
func CheckBands(bands analyses.Choice, data *analyses.Data) []analyses.Problem {
	count := bands.Or(usualRefits, false)
	return append(analyses.Refuse(count > 0 && !data.Trained, "bands come from training again, so they need a model that Dossier trains", "bands"),
		analyses.Refuse(count > 0 && count < 10, "a band needs at least 10 refits", "bands")...)
}

// AddBands measures how the curves vary when the model is trained on resampled
// rows. Another seed alone would not do: it keeps the bumps that lie in these
// very rows. It returns a sentence for the caption.
func AddBands(ctx context.Context, in *analyses.Input, bands analyses.Choice, panels []*Panel, rows model.Trial, curves func(model.Trial) ([]model.Predictions, error)) (string, error) {
	count := bands.Or(usualRefits, in.Trained && in.RefitsQuickly)
	if count == 0 || len(panels) == 0 {
		return "", nil
	}
	refits, err := in.Refits(count)
	if err != nil {
		return "", err
	}
	sample := analyses.Sample(rows, bandRows, in.Seed)
	drawn, err := work.Map(ctx, count, func(i int) ([]model.Predictions, error) {
		return curves(model.Trial{Model: refits[i], Features: sample.Features, Target: sample.Target})
	})
	if err != nil {
		return "", err
	}
	values := make([]float64, count)
	for j, p := range panels {
		p.Spread = num.Matrix[float64](len(p.Values), p.Grid.Len())
		for output, spread := range p.Spread {
			for point := range spread {
				for i := range values {
					values[i] = drawn[i][j][output][point]
				}
				spread[point] = num.SD(values)
			}
		}
	}
	return " Bands are two standard deviations over " + words.Count(count, "model") + " trained on resampled rows.", nil
}

// A Tick is a value at which some of a feature's percentiles lie.
type Tick struct {
	Feature string  `table:"feature"`
	Value   float64 `table:"value"`
	Share   float64 `table:"share"`
}

// Rug returns the 99 percentiles that lie within a numeric grid's range.
func Rug(grid *table.Column, sorted []float64) (ticks []Tick) {
	for i := 1; i < 100 && grid.Kind != table.Text; i++ {
		switch x := sorted[i*len(sorted)/100]; { // a value that occurs, never one between two
		case x < grid.Numbers[0] || x > grid.Numbers[grid.Len()-1]:
		case len(ticks) > 0 && ticks[len(ticks)-1].Value == x:
			ticks[len(ticks)-1].Share += 1.0 / 99
		default:
			ticks = append(ticks, Tick{grid.Name, x, 1.0 / 99})
		}
	}
	return ticks
}

// Figure declares a panel per feature over the tables curves and rug. Y is the column of the curves' values.
func Figure(in *analyses.Input, r *analyses.Result, y, order string) document.Figure {
	f := document.Figure{
		Layers: []document.Layer{
			{Mark: document.Line, Table: "curves", X: "value", Y: y},
			{Mark: document.Band, Table: "curves", X: "value", Y: y, Low: "low", High: "high"},
			{Mark: document.Rug, Table: "rug", X: "value", Y: "share"},
		},
		Facet: "feature", Names: in.Labels,
		Caption: " Panels share a scale, and are in order of " + order + ".",
	}
	if r.Tables["rug"].Len() > 0 {
		f.Caption += " Ticks mark the feature's percentiles, and are taller where several coincide."
	}
	if in.Target.Task == model.Multiclass {
		f.Colour = document.Colour{Column: "class", Title: in.Label(in.Target.Name)}
	}
	return f
}
