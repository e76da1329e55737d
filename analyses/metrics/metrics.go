// Package metrics scores the model on rows that it was not trained on.
package metrics

import (
	"context"

	"dossier/analyses"
	"dossier/document"
	"dossier/internal/metric"
	"dossier/internal/num"
	"dossier/internal/resample"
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
	analyses.Scoring
	Resamples *int   `spec:"resamples" range:"[0, 100000]" foreign:"bootstrap n_bootstrap" help:"bootstrap resamples for the intervals, or 0 for none; by default 1,000, and fewer above 20,000 rows"`
	All       string `spec:"rows" enum:"all" help:"all, to have a database sum every row, so that they need not be fetched"`
}

type score struct {
	Metric   string  `table:"metric"`
	Value    float64 `table:"value"`
	Low      float64 `table:"low"`
	High     float64 `table:"high"`
	Baseline float64 `table:"baseline"`
	Better   string  `table:"better"`
}

// Check needs some metric to apply.
func (o *Options) Check(data *analyses.Data) []analyses.Problem {
	if _, err := metric.Objective("", data.Target); err != nil {
		return []analyses.Problem{{Message: err.Error()}}
	}
	return data.CheckAll(o.All)
}

// measures has what the cell reports, for each metric that suits.
type measures struct {
	analyses.Scored
	resamples int
	estimates []resample.Estimate
	baselines []float64
}

// Run scores the rows that are held out, or has their database do so.
func (o *Options) Run(ctx context.Context, in *analyses.Input) (*analyses.Result, error) {
	r, measure, metrics := &analyses.Result{}, o.inMemory, metric.For(in.Target)
	if in.Summed != nil {
		measure = o.inEngine
	}
	found, err := measure(ctx, in, r)
	if err != nil {
		return nil, err
	}
	var scores []score
	byName := map[string]score{}
	for i, m := range metrics {
		e := found.estimates[i]
		byName[m.Name] = score{m.Name, e.Value, e.Low, e.High, found.baselines[i], m.Direction()}
		scores = append(scores, byName[m.Name])
	}
	r.Tables, r.Listings = map[string]*table.Table{"scores": table.Of(scores)}, []document.Listing{listing(in, found.Scored, metrics, found.resamples)}
	narrate(r, in, found.Scored, byName)
	return r, nil
}

// inMemory scores each round's pooled predictions, and averages over the rounds.
func (o *Options) inMemory(ctx context.Context, in *analyses.Input, r *analyses.Result) (measures, error) {
	s, err := in.Scored(r)
	if err != nil {
		return measures{}, err
	}
	found := measures{Scored: s, resamples: analyses.Resamples(o.Resamples, len(s.Rows))}
	work.All(
		func() {
			found.estimates, err = analyses.Estimates(ctx, s.Target, found.resamples, num.Seed(in.Seed), in.Scorers(s.Holdout)...)
		},
		func() { found.baselines = metric.Baselines(s.Target) },
	)
	return found, err
}

func (o *Options) inEngine(ctx context.Context, in *analyses.Input, r *analyses.Result) (measures, error) {
	s, sums, err := in.Sums(ctx, r)
	if err != nil {
		return measures{}, err
	}
	resamples := analyses.Resamples(o.Resamples, sums.Rows)
	baselines, err := in.Summed.Baselines(ctx, sums)
	return measures{s, resamples, analyses.Jackknife(sums, resamples), baselines}, analyses.FromEngine(err)
}

func listing(in *analyses.Input, s analyses.Scored, metrics []metric.Metric, resamples int) document.Listing {
	_, labels := metric.Names(metrics)
	l := document.Listing{Table: "scores", Fields: []document.Field{{Column: "metric", Header: "Metric", Names: labels}, {Column: "value", Header: "Value", Digits: document.Separate}}}
	if resamples > 0 {
		l.Fields = append(l.Fields, document.Field{Column: "low", To: "high", Header: "95% interval", Digits: document.Separate})
	}
	l.Fields = append(l.Fields, document.Field{Column: "baseline", Header: "Baseline", Digits: document.Separate}, document.Field{Column: "better", Header: "Better", Optional: true})

	rounds := len(s.Rounds)
	s.Holdout = &model.Holdout{Source: s.Source, Scheme: s.Scheme} // the scores are no longer of the first repeat
	baseline := "always predicting the mean"
	if s.Target.Task != model.Regression {
		baseline = "giving every row the classes' overall shares"
	}
	l.Caption = "The scores, beside the baseline of " + baseline + "." + s.Caption()
	if rounds > 1 {
		l.Caption += " Each is the mean over the repeats."
	}
	switch t := s.Target; {
	case t.Task == model.Binary && t.Raw:
		l.Caption += " The positive class is " + t.Classes[1] + "."
	case t.Task == model.Binary:
		l.Caption += " The positive class is " + t.Classes[1] + ", predicted from a probability of " + words.Exact(t.Threshold) + "."
	case t.Task == model.Multiclass:
		l.Caption += " Scores of one class against the rest are averaged equally over the classes."
	}
	l.Caption += in.Method(resamples, s.Target)
	return l
}
