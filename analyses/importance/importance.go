// Package importance ranks the features by how much the model relies on them.
package importance

import (
	"cmp"
	"context"
	"errors"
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
	Name:   "importance",
	Title:  "Feature importance",
	Help:   "Which features does the model rely on?",
	Needs:  analyses.Calls,
	Turn:   analyses.First,
	Tables: map[string][]string{"scores": table.NamesOf[score]()},
	New:    func() analyses.Cell { return &Options{} },
}

// Options are the cell's keys.
type Options struct {
	Method   string              `spec:"method" default:"permutation" enum:"permutation influence" foreign:"type" help:"permutation, on held-out rows, or influence, the share of the trees' gain in training"`
	Features []string            `spec:"features" help:"the features to rank; by default all"`
	Groups   map[string][]string `spec:"groups" foreign:"variable_groups" help:"names for lists of features that are shuffled together"`
	Metric   string              `spec:"metric" foreign:"scoring loss_function" help:"the score that a shuffle worsens; by default rmse or log_loss"`
	Repeats  int                 `spec:"repeats" default:"5" range:"[1, 1000]" foreign:"n_repeats B" help:"how often each feature is shuffled"`
	Rows     analyses.Rows       `spec:"rows" help:"how many held-out rows to use: a number, or all; by default all, or 500 for a program or server"`
}

type score struct {
	Feature string  `table:"feature"`
	Score   float64 `table:"score"`
	// These three describe the spread over the shuffles.
	SD    float64 `table:"sd,optional"`
	Least float64 `table:"least,optional"`
	Most  float64 `table:"most,optional"`
}

// Check looks at the features and the metric.
func (o *Options) Check(data *analyses.Data) []analyses.Problem {
	problems := append(data.CheckFeatures("features", o.Features), o.Rows.AtLeast(10)...)
	if _, err := metric.Objective(o.Metric, data.Target); err != nil && o.Scores() {
		problems = append(problems, analyses.Problem{Path: []string{"metric"}, Message: err.Error()})
	}
	if o.Method == "influence" && !data.Influence {
		problems = append(problems, analyses.Problem{Path: []string{"method"}, Message: "this model records no gains from training; use permutation"})
	}
	if o.Method == "influence" && (o.Metric != "" || o.Rows.Count > 0 || o.Groups != nil) {
		problems = append(problems, analyses.Problem{Path: []string{"method"}, Message: "influence comes from training, so it takes no metric, rows or groups; those are for permutation"})
	}
	for name, members := range o.Groups {
		for _, p := range data.CheckFeatures(name, members) {
			problems = append(problems, analyses.Problem{Path: append([]string{"groups"}, p.Path...), Message: p.Message})
		}
		problems = append(problems, analyses.Refuse(data.Features.Column(name) != nil && !slices.Contains(members, name), "a feature has this name already", "groups", name)...)
	}
	return problems
}

// Scores reports whether the method needs held-out rows.
func (o *Options) Scores() bool { return o.Method == "permutation" }

// Run ranks the features.
func (o *Options) Run(ctx context.Context, in *analyses.Input) (*analyses.Result, error) {
	if o.Method == "influence" {
		return o.influence(in)
	}
	return o.permutation(ctx, in)
}

// influence is Friedman's (2001) relative influence: each feature's share of
// the fall in squared error over all splits.
func (o *Options) influence(in *analyses.Input) (*analyses.Result, error) {
	m, ok := in.Model.(model.Influential)
	if !ok {
		return nil, errors.New("this model records no influence; use method: permutation")
	}
	total, gains := 0.0, map[string]float64{}
	for _, name := range in.Features.Names() {
		gains[name] = m.Influence(name)
		total += gains[name]
	}
	var scores []score
	for _, c := range in.Select(o.Features) {
		scores = append(scores, score{c.Name, 100 * gains[c.Name] / cmp.Or(total, 1), math.NaN(), math.NaN(), math.NaN()})
	}
	r := ranked(in, scores, "Relative influence (%)", "Each feature's share of the fall in training loss over all splits.")
	if scores[0].Score == 0 {
		r.Say("No tree splits on any of these features.")
		return r, nil
	}
	share := func(s score) string { return words.Fixed(s.Score, 1) + "%" }
	r.Say("The model draws most on %s, which has %s of the influence%s.", in.Label(scores[0].Feature), share(scores[0]), runnersUp(in, scores, share))
	if unused := featuresWhere(in, scores, func(s score) bool { return s.Score == 0 }); len(unused) > 0 {
		r.Say("No tree splits on %s.", words.Some(unused, 5))
	}
	r.Caution("Influence is measured on the training rows, and favours features with many distinct values even when they are noise. Permutation importance does not.")
	return r, nil
}

// ranked sorts the scores, strongest first, and declares their figure.
func ranked(in *analyses.Input, scores []score, axis, caption string) *analyses.Result {
	slices.SortStableFunc(scores, func(a, b score) int { return cmp.Compare(b.Score, a.Score) })
	r := &analyses.Result{Tables: map[string]*table.Table{"scores": table.Of(scores)}}
	for _, s := range scores {
		r.Ranking = append(r.Ranking, s.Feature)
	}
	if !math.IsNaN(scores[0].Score) {
		r.Figures = []document.Figure{{
			Layers:  []document.Layer{{Mark: document.Bar, Table: "scores", X: "feature", Y: "score", Low: "least", High: "most"}},
			YLabel:  axis,
			Names:   in.Labels,
			Caption: caption,
			Alt:     "Bar chart of feature importance. From the strongest: " + words.Some(in.LabelAll(r.Ranking), 5) + ".",
		}}
	}
	return r
}

// runnersUp continues a sentence with the next two features that matter.
func runnersUp(in *analyses.Input, scores []score, format func(score) string) string {
	var next []string
	for _, s := range scores[1:min(3, len(scores))] {
		if s.Score > scores[0].Score/1000 {
			next = append(next, in.Label(s.Feature)+" at "+format(s))
		}
	}
	if len(next) == 0 {
		return ""
	}
	return ", followed by " + words.And(next)
}

func featuresWhere(in *analyses.Input, scores []score, keep func(score) bool) []string {
	var labels []string
	for _, s := range scores {
		if keep(s) {
			labels = append(labels, in.Label(s.Feature))
		}
	}
	return labels
}
