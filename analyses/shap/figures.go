package shap

import (
	"cmp"
	"math"
	"slices"

	"dossier/document"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/model"
	"dossier/table"
)

// A dot is one row's value for one feature. It does not say which row.
type dot struct {
	Feature string      `table:"feature"`
	Class   string      `table:"class,optional"`
	Value   table.Value `table:"value"`
	Shap    float64     `table:"shap"`
	// Level is the fifth of the rows that the feature's value lies in, and Offset the dot's place in its swarm.
	Level  string  `table:"level"`
	Offset float64 `table:"offset"`
}

var levels = []string{"lowest", "low", "middle", "high", "highest"}

const (
	dotRows        = 300
	swarmFeatures  = 12
	panelFeatures  = 6
	swarmedClasses = 4
)

func (r *run) draw() {
	outputs := min(len(r.Values), swarmedClasses)
	rows := num.Seed(r.in.Seed).For("dots").Stream().Sample(len(r.sample.Rows), min(len(r.sample.Rows), dotRows*2/(outputs+1)))
	shown := r.shown[:min(len(r.shown), swarmFeatures)]
	var dots []dot
	for output := range outputs {
		low, high := math.Inf(1), math.Inf(-1)
		for _, j := range shown {
			least, most := num.Range(table.Take(r.Values[output][j], rows))
			low, high = min(low, least), max(high, most)
		}
		for _, j := range shown {
			dots = append(dots, r.swarm(j, output, rows, (high-low)/120)...)
		}
	}
	r.Tables["points"] = table.Of(dots)

	source := words.Capital(r.Method) + " for " + r.in.Scope(len(r.sample.Rows)) + "; with the base value they add up to each prediction."
	if len(rows) < len(r.sample.Rows) {
		source += " The dots are a seeded " + words.Whole(len(rows)) + " of them."
	}
	if len(shown) < len(r.shown) || outputs < len(r.Values) {
		source += " Further features or classes are in report.json."
	}
	for output := range outputs {
		f := document.Figure{
			Layers: []document.Layer{{Mark: document.Dots, Table: "points", X: "feature", Y: "shap", Offset: "offset"}},
			Names:  r.in.Labels, KeepOrder: true, YLabel: "Change in the " + r.in.ScaleOf(r.Attribution, output),
			Colour:  document.Colour{Column: "level", Title: "Feature's value", Ordered: true, Order: levels},
			Caption: "Each dot is one row; grey ones have a category or a gap. " + source,
			Alt:     "Beeswarm plot of Shapley values. " + r.Lead(),
		}
		f.Only = r.in.OnlyClass(output)
		if output > 0 {
			f.Caption = "The same for " + r.in.Target.Class(output) + "."
		}
		r.Figures = append(r.Figures, f)
	}
	r.Figures = append(r.Figures, r.dependence(table.Take(r.in.Features.Names(), shown[:min(len(shown), panelFeatures)])))
}

// swarm piles up the dots that lie within a width of each other, by turns above and below.
func (r *run) swarm(feature, output int, rows []int, width float64) []dot {
	// Each feature's dots are in their own order, so that nobody can join them up into rows again.
	all, values := r.in.Shown(r.sample.Features.Columns[feature]), r.Values[output][feature]
	rows = slices.SortedFunc(slices.Values(rows), func(a, b int) int {
		return cmp.Or(cmp.Compare(values[a], values[b]), cmp.Compare(all.Numbers[a], all.Numbers[b]))
	})
	c := all.Take(rows)
	dots, ranks, piles, tallest := make([]dot, len(rows)), num.Ranks(c.Numbers), map[float64]int{}, 6
	least, most := num.Range(ranks)
	for i, row := range rows {
		d := dot{Feature: c.Name, Class: r.in.Target.Class(output), Value: c.At(i), Shap: values[row]}
		if c.Kind != table.Text && !d.Value.Missing() && most > least {
			d.Level = levels[min(int((ranks[i]-least)/(most-least)*float64(len(levels))), len(levels)-1)]
		}
		pile := math.Round(d.Shap / max(width, 1e-300))
		piles[pile]++
		d.Offset, tallest = float64(piles[pile]/2*(piles[pile]%2*2-1)), max(tallest, piles[pile]/2)
		dots[i] = d
	}
	for i := range dots {
		dots[i].Offset /= float64(tallest)
	}
	return dots
}

func (r *run) dependence(features []string) document.Figure {
	f := document.Figure{
		Layers: []document.Layer{{Mark: document.Dots, Table: "points", X: "value", Y: "shap", Offset: "offset"}},
		Facet:  "feature", Panels: slices.Clone(features), Names: r.in.Labels, YLabel: "Change in the " + r.in.ScaleOf(r.Attribution, 0),
		Caption: "The same values against the strongest features' own. Spread at one value comes from interactions with other features.",
		Alt:     "Scatter plots of Shapley values against " + words.And(r.in.LabelAll(features)) + ".",
	}
	if r.in.Target.Task == model.Multiclass {
		f.YLabel, f.Colour = "Change in each class's "+cmp.Or(r.Scale, "prediction"), document.Colour{Column: "class", Title: r.in.Label(r.in.Target.Name)}
	}
	return f
}
