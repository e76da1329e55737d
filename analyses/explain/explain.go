// Package explain accounts for single rows' predictions.
package explain

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"dossier/analyses"
	"dossier/analyses/internal/curve"
	"dossier/document"
	"dossier/internal/metric"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/model"
	"dossier/table"
)

// Analysis describes the cell.
var Analysis = analyses.Analysis{
	Name:  "explain",
	Title: "Single rows",
	Help:  "Why does the model predict this for this row?",
	Needs: analyses.Calls,
	Tables: map[string][]string{
		"rows": table.NamesOf[subject](), "contributions": table.NamesOf[contribution](),
		"curves": table.NamesOf[whatIf](), "actual": table.NamesOf[whatIf](),
	},
	New: func() analyses.Cell { return &Options{} },
}

// Options are the cell's keys.
type Options struct {
	Rows     []int    `spec:"rows" range:"[1, inf]" foreign:"row" help:"the rows to explain, by their position among the file's data rows, from 1"`
	Worst    *int     `spec:"worst" range:"[1, 50]" help:"how many of the largest held-out errors to explain; 3 if there are no rows"`
	Features []string `spec:"features" help:"the features to draw what-if curves for; by default each row's strongest three"`
}

type subject struct {
	Row        int         `table:"row"`
	Class      string      `table:"class,optional"`
	Prediction float64     `table:"prediction"`
	Actual     table.Value `table:"actual"`
	// Base and the contributions add up to the prediction on the raw scale.
	Base float64 `table:"base"`
}

type contribution struct {
	Row          int         `table:"row"`
	Feature      string      `table:"feature"`
	Value        table.Value `table:"value"`
	Contribution float64     `table:"contribution"`
	Label        string      `table:"label"`
}

type whatIf struct {
	Row      int         `table:"row"`
	Feature  string      `table:"feature"`
	Value    table.Value `table:"value"`
	Response float64     `table:"response"`
}

const (
	mostRows    = 50
	shownBars   = 8
	curvePoints = 50
	background  = 200
)

// Scores is whether the cell looks for errors.
func (o *Options) Scores() bool { return o.Worst != nil || len(o.Rows) == 0 }

// Check looks for the rows.
func (o *Options) Check(data *analyses.Data) []analyses.Problem {
	problems := slices.Concat(data.CheckFeatures("features", o.Features), analyses.Refuse(len(o.Rows) > mostRows, "the limit is 50 rows; shap with export explains any number", "rows"),
		analyses.Refuse(o.Scores() && data.Target.Raw && data.Target.Task == model.Regression, "the model's scores have no errors to rank; list rows instead"))
	for _, row := range o.Rows {
		problems = append(problems, analyses.Refuse(!slices.Contains(data.Positions, row),
			fmt.Sprintf("row %d is not among %s that the report reads", row, data.Scope(len(data.Positions))), "rows", strconv.Itoa(row))...)
	}
	return problems
}

// A run is the cell at work.
type run struct {
	*Options
	in *analyses.Input
	*analyses.Result
	subjects       []subject
	contributions  []contribution
	curves, actual []whatIf
	// largest is the row of the largest error, if the cell looked for it.
	largest int
}

// Run explains each row. An error is explained by the model that made it, which never saw that row.
func (o *Options) Run(ctx context.Context, in *analyses.Input) (*analyses.Result, error) {
	r := &run{Options: o, in: in, Result: &analyses.Result{}}
	all, err := in.Trial()
	if err != nil {
		return nil, err
	}
	var rows []model.Trial
	for _, position := range o.Rows {
		rows = append(rows, all.Take([]int{slices.Index(in.Positions, position)}))
	}
	if o.Scores() {
		worst, err := r.worst()
		if err != nil {
			return nil, err
		}
		rows = append(rows, worst...)
	}
	for i, row := range rows {
		if err := r.explain(ctx, row, i >= len(o.Rows)); err != nil {
			return nil, err
		}
	}
	r.Tables = map[string]*table.Table{"rows": table.Of(r.subjects), "contributions": table.Of(r.contributions), "curves": table.Of(r.curves), "actual": table.Of(r.actual)}
	return r.Result, nil
}

func (r *run) worst() (rows []model.Trial, _ error) {
	s, err := r.in.Scored(r.Result)
	if err != nil {
		return nil, err
	}
	for _, i := range slices.Backward(num.Order(metric.Losses(s.Target, s.Predictions))) {
		r.largest = cmp.Or(r.largest, r.in.Positions[s.Rows[i]])
		if len(rows) == *cmp.Or(r.Worst, new(3)) {
			break
		}
		for _, trial := range s.Rounds[0] {
			if at := slices.Index(trial.Rows, s.Rows[i]); at >= 0 && !slices.Contains(r.Rows, r.in.Positions[s.Rows[i]]) {
				rows = append(rows, trial.Take([]int{at}))
			}
		}
	}
	return rows, nil
}

// explain takes one row. Of many classes, it explains the one predicted.
func (r *run) explain(ctx context.Context, t model.Trial, isError bool) error {
	a, err := r.in.Attribute(ctx, t.Model, t.Features, background)
	if err != nil {
		return err
	}
	output := 0
	if t.Target.Task == model.Multiclass {
		output = metric.Decisions(t.Target, t.Predictions)[0]
	}
	s := subject{r.in.Positions[t.Rows[0]], t.Target.Class(output), t.Predictions[output][0], table.TextValue(""), a.Base[output]}
	if t.Target.Values != nil {
		if s.Actual = table.NumberValue(t.Target.Values[0]); t.Target.Task != model.Regression {
			s.Actual = table.TextValue(t.Target.Classes[int(s.Actual.Number)])
		}
	}
	var own []contribution
	for j, c := range t.Features.Columns {
		own = append(own, contribution{s.Row, c.Name, c.At(0), a.Values[output][j][0], r.in.Label(c.Name) + " = " + analyses.Describe(c.At(0))})
	}
	slices.SortStableFunc(own, func(a, b contribution) int { return cmp.Compare(math.Abs(b.Contribution), math.Abs(a.Contribution)) })
	r.subjects, r.contributions = append(r.subjects, s), append(r.contributions, own...)
	names := r.Features
	for i := 0; r.Features == nil && i < min(3, len(own)); i++ {
		names = append(names, own[i].Feature)
	}
	varying, _ := r.in.Varying(names)
	for _, c := range varying {
		grid := r.in.Snap(curve.Grid(c, num.Sorted(r.in.Shown(c).Numbers), curvePoints))
		grid = grid.Like(slices.Compact(num.Sorted(append(grid.Numbers, t.Features.Column(c.Name).Numbers[0]))))
		err := model.WhatIf(ctx, t.Model, t.Features, table.New(grid), func(point int, p model.Predictions) {
			r.curves = append(r.curves, whatIf{s.Row, c.Name, grid.At(point), p[output][0]})
		})
		if err != nil {
			return err
		}
		r.actual = append(r.actual, whatIf{s.Row, c.Name, t.Features.Column(c.Name).At(0), s.Prediction})
	}
	r.declare(s, a, output, r.narrate(s, own, output, isError), isError && !r.in.Test && r.in.Trained, len(varying) > 0)
	return nil
}

func (r *run) narrate(s subject, own []contribution, output int, isError bool) string {
	text := fmt.Sprintf("For row %d, the %s is %s", s.Row, r.in.Response(output), words.Number(s.Prediction))
	if isError && s.Row == r.largest {
		text = fmt.Sprintf("The largest error is in row %d, where the %s is %s", s.Row, r.in.Response(output), words.Number(s.Prediction))
	}
	if !s.Actual.Missing() {
		text += ", and the truth is " + analyses.Describe(s.Actual)
	}
	var pushes []string
	for i, c := range own[:min(2, len(own))] {
		switch {
		case c.Contribution == 0:
		case i == 1 && c.Contribution > 0 == (own[0].Contribution > 0):
			pushes = append(pushes, "so does "+c.Label)
		default:
			pushes = append(pushes, c.Label+" pushes it "+[]string{"down", "up"}[num.Bit(c.Contribution > 0)])
		}
	}
	if pushes != nil {
		text += "; above all, " + strings.Join(pushes, ", and ")
	}
	r.Say("%s.", text)
	return text + "."
}

func (r *run) declare(s subject, a *model.Attribution, output int, finding string, byFold, curves bool) {
	row := "row " + strconv.Itoa(s.Row)
	only := document.Match{Column: "row", Value: strconv.Itoa(s.Row)}
	caption := "What each feature adds for " + row + " to the base value of " + words.Number(s.Base) + ": " + a.Method + "."
	if byFold {
		caption += " The model is that of the fold which held this row out."
	}
	r.Figures = append(r.Figures, document.Figure{
		Layers: []document.Layer{{Mark: document.Bar, Table: "contributions", X: "label", Y: "contribution", Signed: true, Limit: shownBars}},
		Only:   only, YLabel: words.Capital(row) + ": change in the " + r.in.ScaleOf(a, output), Caption: caption, Alt: "Bar chart of contributions. " + finding,
	})
	if curves {
		r.Figures = append(r.Figures, document.Figure{
			Layers: []document.Layer{{Mark: document.Line, Table: "curves", X: "value", Y: "response"}, {Mark: document.Ring, Table: "actual", X: "value", Y: "response", Key: row}},
			Facet:  "feature", Names: r.in.Labels, Only: only, YLabel: words.Capital(row) + ": " + r.in.Response(output),
			Caption: "What the model would predict for " + row + " if one feature were different.", Alt: "What-if curves for " + row + ".",
		})
	}
}
