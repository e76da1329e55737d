// Package confusion counts the rows by true and predicted class.
package confusion

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"dossier/analyses"
	"dossier/document"
	"dossier/internal/metric"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/model"
	"dossier/table"
)

// Analysis describes the cell.
var Analysis = analyses.Analysis{
	Name:   "confusion",
	Title:  "Confusion",
	Help:   "Which classes does the model mistake for which?",
	Needs:  analyses.Predictions,
	Tables: map[string][]string{"counts": table.NamesOf[count]()},
	New:    func() analyses.Cell { return &Options{} },
}

// Options are the cell's keys. It has none of its own.
type Options struct{ analyses.Scoring }

type count struct {
	Actual    string  `table:"actual"`
	Predicted string  `table:"predicted"`
	Rows      int     `table:"rows"`
	Weight    float64 `table:"weight"`
	// Share is of the actual class's weight, and NaN if it has none.
	Share float64 `table:"share"`
}

// Check needs decisions.
func (*Options) Check(data *analyses.Data) []analyses.Problem {
	return append(analyses.Refuse(data.Target.Task == model.Regression, "confusion is for classifiers; for a regression, use residuals"),
		analyses.Refuse(data.Target.Task == model.Binary && data.Target.Raw, "the model gives scores, which have no threshold; use thresholds")...)
}

// Run counts each pair of classes.
func (*Options) Run(_ context.Context, in *analyses.Input) (*analyses.Result, error) {
	r := &analyses.Result{}
	s, err := in.Scored(r)
	if err != nil {
		return nil, err
	}
	classes := in.Target.Classes
	counts, totals := make([]count, len(classes)*len(classes)), make([]float64, len(classes))
	for row, decision := range metric.Decisions(s.Target, s.Predictions) {
		actual, w := int(s.Target.Values[row]), num.Weight(s.Target.Weights, row)
		c := &counts[actual*len(classes)+decision]
		c.Rows, c.Weight, totals[actual] = c.Rows+1, c.Weight+w, totals[actual]+w
	}
	var mistakes []count
	for i := range counts {
		c := &counts[i]
		c.Actual, c.Predicted, c.Share = classes[i/len(classes)], classes[i%len(classes)], c.Weight/totals[i/len(classes)]
		if c.Actual != c.Predicted && c.Weight > 0 {
			mistakes = append(mistakes, *c)
		}
	}
	slices.SortStableFunc(mistakes, func(a, b count) int { return cmp.Compare(b.Weight, a.Weight) })
	finding := "The model gives all of " + s.Source + " the right class."
	describe := func(m count) string {
		share := words.Percent(m.Share) + " of that class"
		if s.Target.Weights != nil {
			share += " by weight"
		}
		return fmt.Sprintf("%s where %s is %s (%s, %s)", m.Predicted, in.Label(in.Target.Name), m.Actual, words.Count(m.Rows, "row"), share)
	}
	switch {
	case len(mistakes) == 1:
		finding = "The model's only mistake is to predict " + describe(mistakes[0]) + "."
	case len(mistakes) > 1 && mistakes[0].Weight == mistakes[1].Weight:
		finding = "The model's commonest mistakes are to predict " + describe(mistakes[0]) + " and " + describe(mistakes[1]) + "."
	case len(mistakes) > 1:
		finding = "The model's commonest mistake is to predict " + describe(mistakes[0]) + ", followed by " + describe(mistakes[1]) + "."
	}
	r.Say("%s", finding)
	f := document.Figure{
		Layers: []document.Layer{{Mark: document.Tile, Table: "counts", X: "predicted", Row: "actual", Y: "share", Label: "rows"}},
		XLabel: "Predicted", YLabel: "True " + in.Label(in.Target.Name),
		Caption: "The number of rows for each true and predicted class, shaded by their share of the true class." + s.Caption(),
		Alt:     "Confusion matrix. " + finding,
	}
	if in.Target.Task == model.Binary {
		f.Caption += " The threshold is " + words.Exact(in.Target.Threshold) + "."
	}
	r.Tables, r.Figures = map[string]*table.Table{"counts": table.Of(counts)}, []document.Figure{f}
	return r, nil
}
