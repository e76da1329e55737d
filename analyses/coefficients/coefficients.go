// Package coefficients lists a linear model's estimates.
package coefficients

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"dossier/analyses"
	"dossier/document"
	"dossier/internal/words"
	"dossier/model"
	"dossier/table"
)

// Analysis describes the cell.
var Analysis = analyses.Analysis{
	Name:   "coefficients",
	Title:  "Coefficients",
	Help:   "What are a linear model's estimates, and how sure are they?",
	Needs:  analyses.Calls,
	Tables: map[string][]string{"estimates": table.NamesOf[estimate](), "effects": table.NamesOf[effect]()},
	New:    func() analyses.Cell { return &Options{} },
}

// Options are the cell's keys. It has none of its own.
type Options struct{}

type estimate struct {
	Term     string  `table:"term"`
	Feature  string  `table:"feature"`
	Level    string  `table:"level,optional"`
	Class    string  `table:"class,optional"`
	Estimate float64 `table:"estimate"`
	SE       float64 `table:"se"`
	Low      float64 `table:"low"`
	High     float64 `table:"high"`
	P        float64 `table:"p_value"`
}

// An effect is an estimate per standard deviation of its feature, so that it can be compared with others.
type effect struct {
	Term   string  `table:"term"`
	Class  string  `table:"class,optional"`
	Effect float64 `table:"effect"`
	Low    float64 `table:"low"`
	High   float64 `table:"high"`
}

// Check needs a linear model.
func (*Options) Check(data *analyses.Data) []analyses.Problem {
	if !data.Coefficients {
		return []analyses.Problem{{Message: "coefficients needs a model that Dossier trains with linear; for any other, use pdp"}}
	}
	return nil
}

// Run lays out the estimates.
func (*Options) Run(_ context.Context, in *analyses.Input) (*analyses.Result, error) {
	m, ok := in.Model.(model.Linear)
	if !ok {
		return nil, errors.New("the model is not linear")
	}
	c := m.Coefficients()
	var estimates []estimate
	var slopes []model.Coefficient
	names := map[string]string{}
	for _, t := range c.Terms {
		estimates = append(estimates, estimate{term(t), t.Feature, t.Level, in.Target.Class(t.Output), t.Estimate, t.SE, t.Low, t.High, t.P})
		names[term(t)] = label(in, t)
		if t.Feature != "" && !math.IsNaN(t.Estimate) && !unbounded(in, t) {
			slopes = append(slopes, t)
		}
	}
	slices.SortStableFunc(slopes, func(a, b model.Coefficient) int {
		return cmp.Compare(math.Abs(b.Estimate*b.Spread), math.Abs(a.Estimate*a.Spread))
	})
	var effects []effect
	for _, t := range slopes {
		effects = append(effects, effect{term(t), in.Target.Class(t.Output), t.Estimate * t.Spread, t.Low * t.Spread, t.High * t.Spread})
	}
	r := &analyses.Result{Tables: map[string]*table.Table{"estimates": table.Of(estimates), "effects": table.Of(effects)}}
	narrate(r, in, c, slopes)
	declare(r, in, c, names)
	return r, nil
}

func term(t model.Coefficient) string {
	if t.Level != "" {
		return t.Feature + "=" + t.Level
	}
	return cmp.Or(t.Feature, "intercept")
}

func label(in *analyses.Input, t model.Coefficient) string {
	if t.Level != "" {
		return fmt.Sprintf("%s: %s, against %s", in.Label(t.Feature), t.Level, t.Reference)
	}
	return cmp.Or(in.Label(t.Feature), "Intercept")
}

// unbounded recognises a term whose rows are all of one class: its best estimate is infinite.
func unbounded(in *analyses.Input, t model.Coefficient) bool {
	return in.Target.Task != model.Regression && t.SE*t.Spread > 100
}

// unit names what a coefficient changes.
func unit(in *analyses.Input, c model.Coefficients, output int) string {
	switch t := in.Target; {
	case t.Task == model.Binary:
		return "log-odds of " + t.Classes[1]
	case t.Task == model.Multiclass && c.Terms[0].Output > 0:
		return "log-odds of " + t.Classes[output] + " against " + t.Classes[0]
	case t.Task == model.Multiclass:
		return "score of " + t.Classes[output]
	case c.Scale != "":
		return "logarithm of the " + in.Response(0)
	}
	return in.Response(0)
}

func narrate(r *analyses.Result, in *analyses.Input, c model.Coefficients, slopes []model.Coefficient) {
	for i, t := range slopes[:min(2, len(slopes))] {
		change := "each further unit of " + in.Label(t.Feature)
		if t.Level != "" {
			change = fmt.Sprintf("%s being %s instead of %s", in.Label(t.Feature), t.Level, t.Reference)
		}
		verb, low, high := "raises", t.Low, t.High
		if t.Estimate < 0 {
			verb, low, high = "lowers", -t.High, -t.Low
		}
		text := fmt.Sprintf("%s %s the %s by %s", change, verb, unit(in, c, t.Output), words.Number(math.Abs(t.Estimate)))
		if c.Method != "" {
			text += fmt.Sprintf(" (95%% interval %s to %s)", words.Number(low), words.Number(high))
		}
		r.Say("%s %s.", []string{"With the other features held fixed,", "Next in size,"}[i], text)
	}
	var unsure, aliased, separated []string
	for _, t := range c.Terms {
		switch {
		case t.Feature == "":
		case math.IsNaN(t.Estimate):
			aliased = append(aliased, term(t))
		case unbounded(in, t):
			separated = append(separated, term(t))
		case t.Low < 0 && t.High > 0:
			unsure = append(unsure, term(t))
		}
	}
	switch {
	case len(slopes) == 0:
		r.Say("No feature has an estimate.")
	case c.Method == "":
		r.Say("There are no intervals: a penalty biases the estimates towards zero, and without one they need more rows than terms.")
	case len(unsure) > 0:
		r.Say("For %d of the %s, the interval includes zero.", len(unsure), words.Count(len(slopes), "term"))
	}
	if aliased = slices.Compact(slices.Sorted(slices.Values(aliased))); len(aliased) > 0 {
		r.Caution("There is no estimate for %s, which the terms before determine exactly. The model leaves such terms out.", words.Some(aliased, 6))
	}
	if separated = slices.Compact(slices.Sorted(slices.Values(separated))); len(separated) > 0 {
		r.Caution("The estimates for %s mean nothing, because some class never occurs in those rows. Merge rare levels, or set l2.", words.Some(separated, 6))
	}
}

func declare(r *analyses.Result, in *analyses.Input, c model.Coefficients, names map[string]string) {
	l := document.Listing{Table: "estimates", Caption: "The coefficients, per unit of each feature.", Folded: len(c.Terms) > 25}
	if in.Target.Task == model.Multiclass {
		l.Fields = []document.Field{{Column: "class", Header: "Class"}}
	}
	l.Fields = append(l.Fields, document.Field{Column: "term", Header: "Term", Names: names}, document.Field{Column: "estimate", Header: "Estimate", Digits: document.Separate})
	if c.Method != "" {
		l.Caption += " The 95% intervals are " + c.Method + "."
		l.Fields = append(l.Fields, document.Field{Column: "low", Header: "Low", Digits: document.Separate}, document.Field{Column: "high", Header: "High", Digits: document.Separate})
	}
	r.Listings = []document.Listing{l}
	for output := c.Terms[0].Output; output < in.Target.Outputs() && r.Tables["effects"].Len() > 0; output++ {
		f := document.Figure{
			Layers:  []document.Layer{{Mark: document.Bar, Table: "effects", X: "term", Y: "effect", Low: "low", High: "high"}},
			YLabel:  "Change in the " + unit(in, c, output),
			Names:   names,
			Caption: "Each term's effect, largest first: for one standard deviation of a number, or for a level against its reference.",
			Alt:     "Bar chart of the coefficients. " + r.Findings[0].Text,
		}
		if c.Method != "" {
			f.Caption += " Whiskers are 95% intervals."
		}
		f.Only = in.OnlyClass(output)
		r.Figures = append(r.Figures, f)
	}
}
