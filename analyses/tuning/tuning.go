// Package tuning shows how cross-validation chose the model's settings.
package tuning

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"dossier/analyses"
	"dossier/document"
	"dossier/internal/metric"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/model"
	"dossier/table"
)

var columns = []string{"trees", "splits", "learning_rate", "subsample", "min_leaf", "l2", "score", "sd", "chosen", "panel"}

// Analysis describes the cell.
var Analysis = analyses.Analysis{
	Name:   "tuning",
	Title:  "Tuning",
	Help:   "Which settings did cross-validation choose, and how close were the others?",
	Needs:  analyses.Calls,
	Tables: map[string][]string{"candidates": columns, "chosen": columns},
	New:    func() analyses.Cell { return &Options{} },
}

// Options are the cell's keys. It has none of its own.
type Options struct{}

// Check needs something to have been tuned.
func (*Options) Check(data *analyses.Data) []analyses.Problem {
	if !data.Tuned {
		return []analyses.Problem{{Message: "there is no tuning to show; add cv: {folds: 5} under a model that Dossier trains"}}
	}
	return nil
}

// A search is a tuning, ready to describe.
type search struct {
	*model.Tuning
	metric metric.Metric
	// varied has the positions of the params that differ between candidates.
	varied []int
	// ranked has the candidates' positions, best first.
	ranked []int
}

// Run lays out the candidates.
func (*Options) Run(_ context.Context, in *analyses.Input) (*analyses.Result, error) {
	m, err := metric.Objective(in.Tuning.Metric, in.Target)
	if err != nil {
		return nil, err
	}
	s := search{Tuning: in.Tuning, metric: m, ranked: num.Sequence(len(in.Tuning.Candidates))}
	for i, first := range s.Candidates[0].Params {
		if slices.ContainsFunc(s.Candidates, func(c model.Candidate) bool { return c.Params[i] != first }) {
			s.varied = append(s.varied, i)
		}
	}
	slices.SortStableFunc(s.ranked, func(a, b int) int {
		return cmp.Or(num.Bit(b == s.Chosen)-num.Bit(a == s.Chosen), cmp.Compare(m.Sign*s.Candidates[b].Score, m.Sign*s.Candidates[a].Score))
	})
	candidates := s.table()
	r := &analyses.Result{Tables: map[string]*table.Table{"candidates": candidates, "chosen": candidates.Take([]int{s.Chosen})}}
	if len(s.varied) > 0 {
		r.Figures, r.Listings = []document.Figure{s.figure()}, []document.Listing{s.listing()}
	}
	return r, s.narrate(r, in)
}

func (s search) table() *table.Table {
	t := table.New()
	add := func(name string, value func(i int, c model.Candidate) table.Value) {
		values := make([]table.Value, len(s.Candidates))
		for i, c := range s.Candidates {
			values[i] = value(i, c)
		}
		t.Columns = append(t.Columns, table.Values(name, values))
	}
	for p, param := range s.Candidates[0].Params {
		add(param.Name, func(_ int, c model.Candidate) table.Value { return table.NumberValue(c.Params[p].Value) })
	}
	add("score", func(_ int, c model.Candidate) table.Value { return table.NumberValue(c.Score) })
	add("sd", func(_ int, c model.Candidate) table.Value { return table.NumberValue(c.SD) })
	add("chosen", func(i int, _ model.Candidate) table.Value { return table.FlagValue(i == s.Chosen) })
	if len(s.varied) > 2 {
		add("panel", func(_ int, c model.Candidate) table.Value {
			return table.TextValue(strings.Join(settings(c, s.varied[2:]), ", "))
		})
	}
	return t
}

func (s search) name(param int) string { return s.Candidates[0].Params[param].Name }

func label(name string) string {
	return cmp.Or(map[string]string{"splits": "splits per tree", "min_leaf": "minimum leaf size", "l2": "penalty"}[name], strings.ReplaceAll(name, "_", " "))
}

// settings writes some of a candidate's params, as in "3 splits per tree".
func settings(c model.Candidate, params []int) []string {
	var phrases []string
	for _, p := range table.Take(c.Params, params) {
		switch p.Name {
		case "trees":
			phrases = append(phrases, words.Count(int(p.Value), "tree"))
		case "splits":
			phrases = append(phrases, words.Count(int(p.Value), "split")+" per tree")
		default:
			phrases = append(phrases, label(p.Name)+" "+words.Exact(p.Value))
		}
	}
	return phrases
}

// figure puts the first varied param on the x axis, the second in colour and the rest in panels.
func (s search) figure() document.Figure {
	x := s.name(s.varied[0])
	f := document.Figure{
		Layers: []document.Layer{
			{Mark: document.Line, Table: "candidates", X: x, Y: "score"},
			{Mark: document.Ring, Table: "chosen", X: x, Y: "score", Key: "chosen"},
		},
		XLabel:  words.Capital(label(x)),
		YLabel:  "Cross-validated " + s.metric.Label + " (" + s.metric.Direction() + " is better)",
		Caption: "The mean " + s.metric.Label + " of each candidate over the held-out folds of " + s.Scheme + ".",
		Alt: "Line chart of cross-validated " + s.metric.Label + " against " + label(x) + ". The best is " +
			s.format(s.Candidates[s.Chosen].Score) + ", with " + words.And(settings(s.Candidates[s.Chosen], s.varied)) + ".",
	}
	if len(s.varied) > 1 {
		f.Colour = document.Colour{Column: s.name(s.varied[1]), Title: words.Capital(label(s.name(s.varied[1])))}
	}
	if len(s.varied) > 2 {
		f.Facet = "panel"
	}
	return f
}

func (s search) listing() document.Listing {
	const shown = 10
	l := document.Listing{Table: "candidates", Rows: s.ranked[:min(shown, len(s.ranked))], Folded: true}
	if l.Caption = "The candidates, best first."; len(s.ranked) > shown {
		l.Caption = "The best " + words.Whole(shown) + " of the " + words.Count(len(s.ranked), "candidate") + "."
	}
	for _, p := range s.varied {
		l.Fields = append(l.Fields, document.Field{Column: s.name(p), Header: words.Capital(label(s.name(p))), Digits: document.Exact})
	}
	l.Fields = append(l.Fields,
		document.Field{Column: "score", Header: "Mean " + s.metric.Label},
		document.Field{Column: "sd", Header: "SD over folds"})
	return l
}

// format shows a score to two digits of its spread over the folds.
func (s search) format(score float64) string {
	best := s.Candidates[s.Chosen]
	decimals := words.Decimals(best.Score, 3)
	if !math.IsNaN(best.SD) {
		decimals = min(max(decimals, words.Decimals(best.SD, 2)), decimals+2)
	}
	return words.Fixed(score, decimals)
}
