// Package compare scores further models on the same rows as the report's.
package compare

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"dossier/analyses"
	"dossier/document"
	"dossier/internal/metric"
	"dossier/internal/num"
	"dossier/internal/resample"
	"dossier/internal/words"
	"dossier/model"
	"dossier/table"
)

// Analysis describes the cell.
var Analysis = analyses.Analysis{
	Name:     "compare",
	Title:    "Comparison",
	Help:     "Is the model better than the alternatives?",
	Needs:    analyses.Predictions,
	Compares: true,
	Tables: map[string][]string{
		"scores": table.NamesOf[score](), "differences": table.NamesOf[score](), "zero": {"difference"},
		"roc": table.NamesOf[rocPoint](), "curves": table.NamesOf[curvePoint](),
	},
	New: func() analyses.Cell { return &Options{} },
}

// Options are the cell's keys, besides models.
type Options struct {
	analyses.Scoring
	Metric    string   `spec:"metric" help:"the score that the sentences go by; by default rmse or log_loss"`
	Features  []string `spec:"features" help:"the features whose partial dependence is overlaid; by default the strongest three"`
	Resamples *int     `spec:"resamples" range:"[0, 100000]" help:"bootstrap resamples for the intervals, or 0 for none; by default as for metrics"`
}

// Own is the name of the report's model in the tables.
const Own = "this model"

// A score's difference is its value less that of the report's model. Low and High bound the difference.
type score struct {
	Model      string  `table:"model"`
	Metric     string  `table:"metric"`
	Value      float64 `table:"value"`
	Difference float64 `table:"difference"`
	Low        float64 `table:"low"`
	High       float64 `table:"high"`
}

// Check looks at the metric and the features.
func (o *Options) Check(data *analyses.Data) []analyses.Problem {
	_, err := metric.Objective(o.Metric, data.Target)
	return append(data.CheckFeatures("features", o.Features), analyses.Refuse(err != nil, fmt.Sprint(err), "metric")...)
}

// Run resamples all models' rows together, so that what they share cancels from each difference.
func (o *Options) Run(ctx context.Context, in *analyses.Input) (*analyses.Result, error) {
	r, models := &analyses.Result{}, append([]analyses.Rival{{Name: Own, Input: *in}}, in.Rivals...)
	own, trials, err := shared(r, models)
	if err != nil {
		return nil, err
	}
	target := trials[0].Target
	target.Raw = slices.ContainsFunc(models, func(m analyses.Rival) bool { return m.Target.Raw })
	lead, err := metric.Objective(o.Metric, target)
	if err != nil { // a rival gives only scores
		r.Caution("The comparison goes by AUC, since not every model has the metric %s.", o.Metric)
		lead = metric.Pick(target, "auc")[0]
	}
	metrics, resamples := metric.For(target), analyses.Resamples(o.Resamples, len(target.Values)*len(models))
	var scorers []*metric.Scorer
	for _, t := range trials {
		scorers = append(scorers, metric.NewScorer(t.Target, t.Predictions, metrics...))
	}
	estimates, err := resample.Bootstrap(ctx, target, resamples, num.Seed(in.Seed), func(weights []float64) (differences []float64) {
		base := scorers[0].Scores(weights)
		for _, scorer := range scorers[1:] {
			for i, value := range scorer.Scores(weights) {
				differences = append(differences, value-base[i])
			}
		}
		return differences
	})
	if err != nil {
		return nil, err
	}
	var scores []score
	for m, scorer := range scorers {
		for i, value := range scorer.Scores(target.Weights) {
			e := resample.Estimate{Low: math.NaN(), High: math.NaN()}
			if m > 0 {
				e = estimates[(m-1)*len(metrics)+i]
			}
			scores = append(scores, score{models[m].Name, metrics[i].Name, value, e.Value, e.Low, e.High})
		}
	}
	r.Tables = map[string]*table.Table{"scores": table.Of(scores), "differences": table.Of(scores[len(metrics):]), "zero": table.New(table.Numbers("difference", []float64{0}))}
	narrate(r, lead, own.Source, scores)
	for _, m := range in.Rivals {
		if m.Trained && in.Test && !m.Test {
			r.Say("With no other rows to learn from, %s is trained on these and scored out of fold.", m.Name)
		}
		if m.Target.Raw && !in.Target.Raw {
			r.Say("As %s gives scores and not probabilities, only the rankings are compared.", m.Name)
		}
	}
	declare(r, target, lead, scores, own.Caption()+analyses.Intervals(resamples, target))
	if target.Task == model.Binary {
		addROC(r, models, trials, own.Caption())
	}
	return r, o.addCurves(ctx, r, in, models)
}

// shared returns each model's held-out predictions for the rows that all of them have one for.
func shared(r *analyses.Result, models []analyses.Rival) (own analyses.Scored, trials []model.Trial, err error) {
	counts := make([]int, len(models[0].Positions))
	for _, m := range slices.Backward(models) {
		if own, err = m.Scored(&analyses.Result{}); err != nil {
			return own, nil, err
		}
		if own.Caution != "" && !slices.ContainsFunc(r.Findings, func(f document.Finding) bool { return f.Text == own.Caution }) {
			r.Caution("%s", own.Caution)
		}
		for _, row := range own.Rows {
			counts[row]++
		}
		trials = slices.Insert(trials, 0, own.Trial)
	}
	for i, t := range trials {
		trials[i] = t.Take(slices.DeleteFunc(num.Sequence(len(t.Rows)), func(j int) bool { return counts[t.Rows[j]] < len(models) }))
	}
	if n := len(trials[0].Rows); n < len(own.Rows) {
		own.Holdout = &model.Holdout{Source: "the " + words.Count(n, "held-out row") + " that all models have"}
	}
	return own, trials, nil
}

func narrate(r *analyses.Result, lead metric.Metric, source string, scores []score) {
	scores = slices.DeleteFunc(slices.Clone(scores), func(s score) bool { return s.Metric != lead.Name })
	var verdicts []string
	for _, s := range scores[1:] {
		value, low, high := words.Number(s.Value), min(lead.Sign*s.Low, lead.Sign*s.High), max(lead.Sign*s.Low, lead.Sign*s.High)
		verdict := "is not clearly different, at " + value
		switch {
		case math.IsNaN(s.Low):
			verdict = "scores " + value
		case low > 0:
			verdict = "is clearly better, at " + value
		case high < 0:
			verdict = "is clearly worse, at " + value
		}
		verdicts = append(verdicts, s.Model+" "+verdict)
	}
	if math.IsNaN(scores[0].Value) {
		r.Say("On %s, the %s is undefined, so it cannot tell the models apart.", source, lead.Label)
		return
	}
	r.Say("On %s, this model's %s is %s; %s.", source, lead.Label, words.Number(scores[0].Value), strings.Join(verdicts, "; "))
}

func declare(r *analyses.Result, target model.Target, lead metric.Metric, scores []score, rows string) {
	headline := slices.DeleteFunc(metric.Pick(target, "rmse", "mae", "r2", "log_loss", "auc", "accuracy"), func(m metric.Metric) bool { return m.Name == lead.Name })
	headline = slices.Insert(headline, 0, lead)[:min(3, len(headline)+1)]
	names, labels := metric.Names(headline)
	titles := map[string]string{}
	for _, m := range headline {
		titles[m.Name] = labels[m.Name] + " (" + m.Direction() + " is better)"
	}
	l := document.Listing{Table: "scores", Caption: "Each model's scores, and their differences from this one's.", Folded: true, Fields: []document.Field{
		{Column: "metric", Header: "Metric", Names: labels}, {Column: "model", Header: "Model"}, {Column: "value", Header: "Value", Digits: document.Separate},
		{Column: "difference", Header: "Difference", Digits: document.Separate}, {Column: "low", To: "high", Header: "95% interval", Digits: document.Separate, Optional: true},
	}}
	for _, name := range names {
		for row, s := range scores {
			if s.Metric == name {
				l.Rows = append(l.Rows, row)
			}
		}
	}
	r.Listings, r.Figures = []document.Listing{l}, []document.Figure{{
		Layers: []document.Layer{{Mark: document.Point, Table: "differences", X: "model", Y: "difference", Low: "low", High: "high"}, {Mark: document.Guide, Table: "zero", Y: "difference", Key: Own}},
		Facet:  "metric", Panels: names, Names: titles, FreeY: true, KeepOrder: true, YLabel: "Difference from this model",
		Caption: "Each other model's score less this one's, on the same rows. An interval that holds zero shows no clear difference." + rows,
		Alt:     "Dot plots of the paired differences. " + r.Lead(),
	}}
}
