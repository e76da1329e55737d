// Package metrics scores the model on rows that it was not trained on.
package metrics

import (
	"context"
	"math"

	"dossier/analyses"
	"dossier/document"
	"dossier/internal/metric"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/internal/work"
	"dossier/model"
	"dossier/table"
)

// Analysis describes the cell.
var Analysis = analyses.Analysis{
	Name:   "metrics",
	Title:  "Performance",
	Help:   "How good is the model on rows that it was not trained on?",
	Needs:  analyses.Predictions,
	Tables: map[string][]string{"scores": table.NamesOf[score]()},
	New:    func() analyses.Cell { return &Options{} },
}

// Options are the cell's keys.
type Options struct {
	Resamples int `spec:"resamples" default:"0" range:"[0, inf]" help:"bootstrap resamples for intervals; only 0, for none, is supported"`
}

type score struct {
	Metric  string  `table:"metric"`
	Value   float64 `table:"value"`
	Low     float64 `table:"low"`
	High    float64 `table:"high"`
	Better  string  `table:"better"`
	Meaning string  `table:"meaning"`
}

// Check refuses intervals.
func (o *Options) Check(*analyses.Data) []analyses.Problem {
	if o.Resamples > 0 {
		return []analyses.Problem{{Path: []string{"resamples"}, Message: "this version computes no intervals, so resamples must be 0"}}
	}
	return nil
}

// Scores is always true.
func (*Options) Scores() bool { return true }

// Run scores each round's pooled predictions, and averages over the rounds.
func (*Options) Run(ctx context.Context, in *analyses.Input) (*analyses.Result, error) {
	holdout, err := in.Holdout()
	if err != nil {
		return nil, err
	}
	metrics := metric.For(in.Target)
	values := num.Matrix[float64](len(metrics), len(holdout.Rounds))
	for r, round := range holdout.Rounds {
		target, predictions := round.Target(), round.Predictions()
		err = work.Each(ctx, len(metrics), func(m int) error {
			values[m][r] = metrics[m].Score(target, predictions)
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	var scores []score
	byName, names := map[string]float64{}, map[string]string{}
	for i, m := range metrics {
		byName[m.Name], names[m.Name] = num.Mean(values[i], nil), words.Capital(m.Label)
		scores = append(scores, score{m.Name, byName[m.Name], math.NaN(), math.NaN(), m.Direction(), m.Meaning})
	}
	result := &analyses.Result{
		Tables: map[string]*table.Table{"scores": table.Of(scores)},
		Listings: []document.Listing{{Table: "scores", Caption: caption(in, holdout), Fields: []document.Field{
			{Column: "metric", Header: "Metric", Names: names},
			{Column: "value", Header: "Value", Digits: document.Separate},
			{Column: "better", Header: "Better"},
			{Column: "meaning", Header: "Meaning"},
		}}},
	}
	narrate(result, in, holdout, byName)
	return result, nil
}

func caption(in *analyses.Input, holdout *model.Holdout) string {
	text := "Scores on " + holdout.Source + "."
	if len(holdout.Rounds[0]) > 1 {
		text += " The folds' predictions are pooled."
	}
	if len(holdout.Rounds) > 1 {
		text += " Each is the mean over the repeats."
	}
	if in.Target.Weights != nil {
		text += " Rows are weighted."
	}
	switch in.Target.Task {
	case model.Binary:
		text += " The positive class is " + in.Target.Classes[1] + ", predicted from a probability of " + words.Exact(in.Target.Threshold) + "."
	case model.Multiclass:
		text += " AUC, average precision, precision, recall and F1 take each class against the rest, and average the classes equally."
	case model.Regression:
	}
	return text
}
