// Package calibration compares predictions with what happened, among rows with like predictions.
package calibration

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"dossier/analyses"
	"dossier/analyses/internal/groups"
	"dossier/document"
	"dossier/internal/num"
	"dossier/internal/resample"
	"dossier/internal/words"
	"dossier/model"
	"dossier/table"
)

// Analysis describes the cell.
var Analysis = analyses.Analysis{
	Name:   "calibration",
	Title:  "Calibration",
	Help:   "Can the predictions be taken at face value?",
	Needs:  analyses.Predictions,
	Tables: map[string][]string{"bins": table.NamesOf[bin](), "errors": table.NamesOf[summary](), "ideal": {"predicted", "observed"}},
	New:    func() analyses.Cell { return &Options{} },
}

// Options are the cell's keys.
type Options struct {
	analyses.Scoring
	Bins int `spec:"bins" default:"10" range:"[1, 100]" foreign:"n_bins" help:"the most bins, each with about as many rows"`
}

type bin struct {
	Class     string  `table:"class,optional"`
	Rows      int     `table:"rows"`
	Predicted float64 `table:"predicted"`
	Observed  float64 `table:"observed"`
	Low       float64 `table:"low"`
	High      float64 `table:"high"`

	weight float64
	// surprise is how many standard errors the observed mean lies from the predicted.
	surprise float64
}

type summary struct {
	Class string `table:"class,optional"`
	// Error is the bins' mean gap, and P the chance of gaps as large if the predictions were right.
	Error float64 `table:"error"`
	P     float64 `table:"p_value"`
}

// Check needs predictions that claim to be in the target's units.
func (*Options) Check(data *analyses.Data) []analyses.Problem {
	return analyses.Refuse(data.Target.Raw, "the model gives scores that only rank rows, so it has no calibration")
}

// Run bins each output's predictions.
func (o *Options) Run(_ context.Context, in *analyses.Input) (*analyses.Result, error) {
	r := &analyses.Result{}
	s, err := in.Scored(r)
	if err != nil {
		return nil, err
	}
	var bins []bin
	var summaries []summary
	ends := []float64{math.Inf(1), math.Inf(-1)}
	for output, predictions := range s.Predictions {
		truth, own := s.Target.Truth(output), summary{Class: in.Target.Class(output)}
		var squares, tested float64
		for _, rows := range groups.Equal(predictions, o.Bins) {
			b := measure(s.Target.Take(rows), table.Take(truth, rows), table.Take(predictions, rows))
			b.Class = own.Class
			bins = append(bins, b)
			if b.weight > 0 {
				own.Error += b.weight / num.Total(s.Target.Weights, len(truth)) * math.Abs(b.Observed-b.Predicted)
				ends[0], ends[1] = min(ends[0], b.Predicted), max(ends[1], b.Predicted)
			}
			if !math.IsNaN(b.surprise) {
				squares, tested = squares+b.surprise*b.surprise, tested+1
			}
		}
		if own.P = math.NaN(); tested > 0 {
			own.P = distuv.ChiSquared{K: tested}.Survival(min(squares, 1e6))
		}
		summaries = append(summaries, own)
	}
	r.Tables = map[string]*table.Table{"bins": table.Of(bins), "errors": table.Of(summaries), "ideal": table.New(table.Numbers("predicted", ends), table.Numbers("observed", ends))}
	narrate(r, in, bins, summaries)
	r.Figures = []document.Figure{figure(in, s, r.Lead())}
	return r, nil
}

// measure gives a mean Student's interval, and a share Wilson's interval, on as many rows as its weights and groups are worth.
func measure(t model.Target, truth, predictions []float64) bin {
	b := bin{Rows: len(truth), Predicted: num.Mean(predictions, t.Weights), weight: num.Total(t.Weights, len(truth))}
	var se float64
	b.Observed, se = resample.MeanError(truth, t)
	if t.Task == model.Regression {
		b.Low, b.High, b.surprise = math.NaN(), math.NaN(), math.NaN()
		if units := resample.UnitsOf(t).Count; units > 1 && se > 0 {
			student := distuv.StudentsT{Sigma: 1, Nu: float64(units - 1)}
			reach := student.Quantile(0.975) * se
			b.Low, b.High = b.Observed-reach, b.Observed+reach
			b.surprise = -distuv.UnitNormal.Quantile(max(student.CDF(-math.Abs(b.Observed-b.Predicted)/se), 1e-300))
		}
		return b
	}
	n, p := resample.Worth(t.Weights, len(truth)), b.Observed
	if t.Groups != nil && se > 0 {
		n = min(n, p*(1-p)/(se*se))
	}
	e := resample.Wilson(p, n)
	b.Low, b.High = e.Low, e.High
	// The deviance's root stays near normal when few rows are expected in the class.
	term := func(seen, expected float64) float64 { return seen * math.Log(max(seen, 1e-300)/max(expected, 1e-15)) }
	b.surprise = math.Sqrt(max(0, 2*n*(term(p, b.Predicted)+term(1-p, 1-b.Predicted))))
	return b
}

// narrate speaks of the class that is furthest off, among those that are clearly off if any is.
func narrate(r *analyses.Result, in *analyses.Input, bins []bin, summaries []summary) {
	isOff := func(s summary) bool { return s.P < 0.05/float64(len(summaries)) }
	worst := slices.MaxFunc(summaries, func(a, b summary) int {
		return cmp.Or(num.Bit(isOff(a))-num.Bit(isOff(b)), cmp.Compare(a.Error, b.Error))
	})
	show, gap := words.Number, "the mean prediction misses the mean "+in.Label(in.Target.Name)+" by "+words.Number(worst.Error)
	if in.Target.Task != model.Regression {
		show, gap = words.Percent, "the probability of "+cmp.Or(worst.Class, in.Target.Classes[1])
		if worst.Class != "" {
			gap += ", the class furthest off,"
		}
		gap += " misses the observed share by " + words.Fixed(100*worst.Error, 1) + " percentage points"
	}
	text := "Among rows with like predictions, " + gap + " on average"
	bins = slices.DeleteFunc(slices.Clone(bins), func(b bin) bool { return b.Class != worst.Class || math.IsNaN(b.surprise) })
	switch {
	case len(bins) == 0:
		r.Say("%s.", text)
	case !isOff(worst):
		r.Say("%s, which chance could explain.", text)
	default:
		b := slices.MaxFunc(bins, func(a, b bin) int { return cmp.Compare(a.surprise, b.surprise) })
		r.Say("%s, which is more than chance explains: where the model predicts %s, %s is observed.", text, show(b.Predicted), show(b.Observed))
	}
}

func figure(in *analyses.Input, s analyses.Scored, finding string) document.Figure {
	f := document.Figure{
		Layers: []document.Layer{
			{Mark: document.Path, Table: "bins", X: "predicted", Y: "observed"},
			{Mark: document.Point, Table: "bins", X: "predicted", Y: "observed", Low: "low", High: "high"},
			{Mark: document.Guide, Table: "ideal", X: "predicted", Y: "observed", Key: "perfect calibration"},
		},
		XLabel: "Mean " + in.Response(0), YLabel: "Observed share",
		Caption: "What was observed against what was predicted, in bins of about equal size, with 95% intervals." + s.Caption(),
		Alt:     "Calibration curve. " + finding,
	}
	switch in.Target.Task {
	case model.Regression:
		f.YLabel = "Mean " + in.Label(in.Target.Name)
	case model.Multiclass:
		f.XLabel, f.Colour = "Mean probability of the class", document.Colour{Column: "class", Title: in.Label(in.Target.Name)}
	case model.Binary:
	}
	return f
}
