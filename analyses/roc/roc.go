// Package roc draws the ROC and precision–recall curves.
package roc

import (
	"cmp"
	"context"
	"math"
	"slices"

	"dossier/analyses"
	"dossier/document"
	"dossier/internal/metric"
	"dossier/internal/words"
	"dossier/model"
	"dossier/table"
)

// Analysis describes the cell.
var Analysis = analyses.Analysis{
	Name:   "roc",
	Title:  "Ranking",
	Help:   "How well does the model rank one class above the rest, at every threshold?",
	Needs:  analyses.Predictions,
	Tables: map[string][]string{"curves": table.NamesOf[point](), "areas": table.NamesOf[area](), "chance": table.NamesOf[point]()},
	New:    func() analyses.Cell { return &Options{} },
}

// Options are the cell's keys. It has none of its own.
type Options struct{ analyses.Scoring }

type point struct {
	Class     string  `table:"class,optional"`
	Threshold float64 `table:"threshold"`
	FPR       float64 `table:"fpr"`
	Recall    float64 `table:"recall"`
	Precision float64 `table:"precision"`
}

type area struct {
	Class            string  `table:"class,optional"`
	AUC              float64 `table:"auc"`
	AveragePrecision float64 `table:"average_precision"`
	Prevalence       float64 `table:"prevalence"`
}

// mostPoints bounds a curve's points. The areas come from all of them.
const mostPoints = 300

// Check needs classes.
func (*Options) Check(data *analyses.Data) []analyses.Problem {
	return analyses.Refuse(data.Target.Task == model.Regression, "roc is for classifiers; for a regression, use residuals")
}

// Run takes each class against the rest.
func (*Options) Run(_ context.Context, in *analyses.Input) (*analyses.Result, error) {
	r := &analyses.Result{}
	s, err := in.Scored(r)
	if err != nil {
		return nil, err
	}
	var points []point
	var areas []area
	var absent []string
	for output := range s.Predictions {
		ranking, class := metric.Rank(s.Target, s.Predictions, output), in.Target.Class(output)
		a := ranking.Areas(s.Target.Weights)
		total := a.Total
		if total.Inside == 0 || total.Outside == 0 {
			absent = append(absent, class)
			continue
		}
		areas = append(areas, area{class, a.AUC, a.AveragePrecision, total.Inside / (total.Inside + total.Outside)})
		points = append(points, point{class, math.NaN(), 0, 0, math.NaN()})
		for _, c := range metric.Thin(ranking.Cuts(s.Target.Weights), mostPoints) {
			points = append(points, point{class, c.Threshold, c.FalsePositiveRate(), c.Recall(), c.Precision()})
		}
	}
	r.Tables = map[string]*table.Table{"curves": table.Of(points), "areas": table.Of(areas)}
	if areas == nil {
		r.Say("All of %s are of one class, so there is no ranking to judge.", s.Source)
		return r, nil
	}
	guess := 0.0
	if len(areas) == 1 {
		guess = areas[0].Prevalence
	}
	r.Tables["chance"] = table.Of([]point{{Threshold: math.NaN(), Precision: guess}, {Threshold: math.NaN(), FPR: 1, Recall: 1, Precision: guess}})
	narrate(r, in, areas, points)
	if absent != nil {
		r.Say("There is no curve for %s, which these rows lack.", words.Some(absent, 5))
	}
	r.Figures = []document.Figure{figure(in, s, r.Lead())}
	return r, nil
}

func narrate(r *analyses.Result, in *analyses.Input, areas []area, points []point) {
	if in.Target.Task == model.Multiclass {
		byAUC := func(a, b area) int { return cmp.Compare(a.AUC, b.AUC) }
		best, worst := slices.MaxFunc(areas, byAUC), slices.MinFunc(areas, byAUC)
		if high, low := words.Number(best.AUC), words.Number(worst.AUC); high == low {
			r.Say("The model tells each class from the rest with an AUC of %s.", high)
		} else {
			r.Say("In telling each class from the rest, the AUC runs from %s for %s to %s for %s.", low, worst.Class, high, best.Class)
		}
		return
	}
	positive := in.Target.Classes[1]
	most := points[slices.IndexFunc(points, func(p point) bool { return p.Recall >= 0.8 })]
	r.Say("To find %s of the rows where %s is %s, the model also flags %s of the others, for a precision of %s.",
		words.Percent(most.Recall), in.Label(in.Target.Name), positive, words.Percent(most.FPR), words.Percent(most.Precision))
	r.Say("Over all thresholds, the AUC is %s and the average precision %s.", words.Number(areas[0].AUC), words.Number(areas[0].AveragePrecision))
}

func figure(in *analyses.Input, s analyses.Scored, finding string) document.Figure {
	const left, right = "ROC curve", "Precision–recall curve"
	f := document.Figure{
		Layers: []document.Layer{
			{Mark: document.Path, Table: "curves", X: "fpr", Y: "recall", Panel: left, XLabel: "False positive rate", YLabel: "Recall"},
			{Mark: document.Path, Table: "curves", X: "recall", Y: "precision", Panel: right, XLabel: "Recall", YLabel: "Precision"},
			{Mark: document.Guide, Table: "chance", X: "fpr", Y: "recall", Panel: left, Key: "guessing"},
		},
		YLabel:  "Each class against the rest",
		Caption: "The trade-offs as the threshold falls, from left to right." + s.Caption(),
		Alt:     "ROC and precision–recall curves. " + finding,
	}
	if in.Target.Task == model.Binary {
		f.YLabel = "Finding the rows where " + in.Label(in.Target.Name) + " is " + in.Target.Classes[1]
		f.Layers = append(f.Layers, document.Layer{Mark: document.Guide, Table: "chance", X: "recall", Y: "precision", Panel: right})
	} else {
		f.Colour = document.Colour{Column: "class", Title: in.Label(in.Target.Name)}
	}
	return f
}
