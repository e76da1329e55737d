package compare

import (
	"context"
	"slices"

	"dossier/analyses"
	"dossier/analyses/internal/curve"
	"dossier/document"
	"dossier/internal/metric"
	"dossier/internal/num"
	"dossier/model"
	"dossier/table"
)

type rocPoint struct {
	Model  string  `table:"model"`
	FPR    float64 `table:"fpr"`
	Recall float64 `table:"recall"`
}

func colours(models []analyses.Rival) document.Colour {
	c := document.Colour{Column: "model"}
	for _, m := range models {
		c.Order = append(c.Order, m.Name)
	}
	return c
}

func addROC(r *analyses.Result, models []analyses.Rival, trials []model.Trial, rows string) {
	var points []rocPoint
	for m, t := range trials {
		points = append(points, rocPoint{Model: models[m].Name})
		for _, c := range metric.Thin(metric.Rank(t.Target, t.Predictions, 0).Cuts(t.Target.Weights), 200) {
			points = append(points, rocPoint{models[m].Name, c.FalsePositiveRate(), c.Recall()})
		}
	}
	r.Tables["roc"] = table.Of(points)
	r.Figures = append(r.Figures, document.Figure{
		Layers: []document.Layer{{Mark: document.Path, Table: "roc", X: "fpr", Y: "recall"}}, Colour: colours(models),
		XLabel: "False positive rate", YLabel: "Recall of " + trials[0].Target.Classes[1],
		Caption: "The models' ROC curves." + rows, Alt: "ROC curves, one for each model.",
	})
}

type curvePoint struct {
	Model   string      `table:"model"`
	Feature string      `table:"feature"`
	Class   string      `table:"class,optional"`
	Value   table.Value `table:"value"`
	Mean    float64     `table:"mean"`
}

const (
	curveRows   = 2000
	curvePoints = 40
)

// addCurves overlays the partial dependence of the models that can be called, and that are on the report's scale.
func (o *Options) addCurves(ctx context.Context, r *analyses.Result, in *analyses.Input, all []analyses.Rival) (err error) {
	models := slices.DeleteFunc(slices.Clone(all), func(m analyses.Rival) bool { return !m.Callable || m.Target.Raw != in.Target.Raw })
	features, _ := in.Varying(o.Features)
	if !in.Callable || len(models) < 2 || len(features) == 0 {
		return nil
	}
	if o.Features == nil {
		if features, err = in.Strongest(ctx, features, 3); err != nil {
			return err
		}
	}
	count := curveRows
	for _, m := range models {
		count = m.Explained(analyses.Rows{}, min(count, len(in.Positions)))
	}
	var points []curvePoint
	for _, c := range features {
		grid := curve.Grid(c, num.Sorted(in.Shown(c).Numbers), curvePoints)
		for _, m := range models {
			grid = m.Snap(grid)
		}
		for _, m := range models {
			if own := m.Features.Column(c.Name); own == nil || own.Kind != c.Kind {
				continue
			}
			sample := analyses.Sample(model.Trial{Features: m.Features, Target: m.Target}, count, in.Seed)
			curves, err := model.Dependence(ctx, m.Model, sample.Features, sample.Target.Weights, []*table.Column{grid}, func() {})
			if err != nil {
				return err
			}
			for output, means := range curves[0] {
				for i, mean := range means {
					points = append(points, curvePoint{m.Name, c.Name, in.Target.Class(output), grid.At(i), mean})
				}
			}
		}
	}
	r.Tables["curves"] = table.Of(points)
	for output := range in.Target.Outputs() {
		f := document.Figure{
			Layers: []document.Layer{{Mark: document.Line, Table: "curves", X: "value", Y: "mean"}}, Colour: colours(all),
			Facet: "feature", Names: in.Labels, YLabel: "Mean " + in.Response(output),
			Caption: "Each model's partial dependence, over " + in.Scope(count) + ". A model that does not take a feature has no line.",
			Alt:     "Partial dependence of the " + in.Response(output) + ", with a line for each model.",
		}
		f.Only = in.OnlyClass(output)
		r.Figures = append(r.Figures, f)
	}
	return nil
}
