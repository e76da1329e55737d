package modeling

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"dossier/analyses"
	"dossier/document"
	"dossier/internal/dataset"
	"dossier/internal/models/saved"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/model"
	"dossier/table"
)

// column is predictions that are in the data already.
type column struct{ *Setup }

func (*column) close()                  {}
func (*column) traits() analyses.Traits { return analyses.Traits{} }

func (c *column) needs(t *table.Table) dataset.Needs {
	return dataset.Needs{Unread: true, Outcome: func(target *table.Column) dataset.Outcome {
		o := c.outcome(target)
		for _, name := range c.Column.all() {
			low, high := num.Range(t.Column(name).Numbers)
			o.Raw = o.Raw || !o.Regression && (low < 0 || high > 1)
		}
		return o
	}}
}

func (c *column) outcome(target *table.Column) dataset.Outcome {
	if len(c.Column.ByClass) > 1 && c.Classes == nil {
		return c.outcomeOf(positiveLast(c.node.Get("column").Keys(), target), target, "column")
	} else if c.Classes != nil {
		return c.outcomeOf(c.Classes, target, "classes")
	} else if !c.holdsLabels(target) && c.Column.ByClass == nil {
		return dataset.Outcome{Regression: true}
	}
	var labels []string
	if target != nil {
		labels = saved.LevelsOf(target, mostLabels)
	}
	positive := c.Data.Positive
	for class := range c.Column.ByClass {
		positive = class
	}
	switch i := saved.NewLabels(labels).Index(positive); {
	case len(labels) > 2:
		c.node.At("column").Errorf("the target has more than two classes, so column takes a map of each class to its probabilities, as in {%s: p_%[1]s, …}", labels[0])
	case conventional(labels, 2) != nil && (c.Column.ByClass == nil || saved.NewLabels(conventional(labels, 2)).Index(positive) >= 0):
		return c.outcomeOf(conventional(labels, 2), target, "column")
	case positive == "":
		c.dataNode().Errorf("positive is missing: it says whose probability the column holds, and a guess could turn the scores upside down; add under data: positive: %s", strings.Join(labels, ", or positive: "))
	case i >= 0 && len(labels) == 2:
		return dataset.Outcome{Classes: []string{labels[1-i], labels[i]}}
	case len(labels) == 2:
		c.dataNode("positive").Errorf("%s", words.Unknown("class", positive, labels))
	case i < 0 && len(labels) == 1:
		return dataset.Outcome{Classes: []string{labels[0], positive}}
	default:
		return dataset.Outcome{Classes: []string{"not " + positive, positive}}
	}
	return dataset.Outcome{Unmet: true}
}

// positiveLast orders two classes, since the order of a map's keys means nothing: 1, true or yes goes last, or else the rarer.
func positiveLast(classes []string, target *table.Column) []string {
	if len(classes) != 2 {
		return classes
	}
	classes = slices.Sorted(slices.Values(classes))
	positive := slices.IndexFunc(classes, func(class string) bool {
		x, _ := saved.Number(class)
		return x == 1 || strings.EqualFold(class, "yes")
	})
	if positive < 0 && target != nil {
		var counts [2]int
		labels, index := target.Categorical(), saved.NewLabels(classes)
		for code, count := range labels.Counts() {
			if i := index.Index(labels.Levels[code]); i >= 0 {
				counts[i] += count
			}
		}
		positive = num.Bit(counts[0] >= counts[1])
	}
	if positive == 0 {
		slices.Reverse(classes)
	}
	return classes
}

func (c *column) check(scored bool) {
	if c.checkTestRows(scored); !c.data.Sound {
		return
	}
	p := c.gather(c.Column, "column")
	for _, values := range p {
		if row := slices.IndexFunc(values, func(x float64) bool { return !(math.Abs(x) < 1e100) }); row >= 0 {
			c.node.At("column").Errorf("data row %d has no prediction; leave such rows out with where", c.data.Read(c.data.Positions)[row])
			return
		}
	}
	if err := checkShares(p, c.data.Target); err != nil {
		c.node.At("column").Errorf("%v", err)
	}
}

// gather reads columns of predictions over the rows that cells read, in the report's order. It returns nil after a fault.
func (s *Setup) gather(columns Columns, key string) model.Predictions {
	p := s.gatherWhole(columns, key)
	for output, values := range p {
		p[output] = s.data.Read(values)
	}
	return p
}

// outputs names the column of each output. Complement is whether it is that of the other of two classes.
func (c Columns) outputs(target model.Target) (names []string, complement bool) {
	names = []string{c.Name}
	if c.ByClass != nil {
		classes := slices.Sorted(maps.Keys(c.ByClass))
		nameOf := func(class string) string {
			if i := saved.NewLabels(classes).Index(class); i >= 0 {
				return c.ByClass[classes[i]]
			}
			return ""
		}
		names = nil
		for _, class := range target.Classes {
			names = append(names, nameOf(class))
		}
		if target.Task == model.Binary {
			complement = names[1] == ""
			names = []string{names[1-num.Bit(complement)]}
		}
	}
	return names, complement
}

func (s *Setup) gatherWhole(columns Columns, key string) (p model.Predictions) {
	target := s.data.Target
	names, complement := columns.outputs(target)
	if len(names) != target.Outputs() || slices.Contains(names, "") {
		s.node.At(key).Errorf("%s takes one column for a value or for the positive class, or a map of every class to its column", key)
		return nil
	}
	for _, name := range names {
		c := s.data.Table.Column(name)
		if c.Kind == table.Text {
			s.node.At(key).Errorf("column %q holds text, but predictions are values or probabilities", name)
			return nil
		}
		p = append(p, slices.Clone(c.Numbers))
	}
	for row := 0; complement && row < len(p[0]); row++ {
		p[0][row] = float64(num.Bit(!target.Raw)) - p[0][row]
	}
	return p
}

func (c *column) fit(context.Context) (*Fitted, error) {
	trial := c.read()
	trial.Predictions = c.gather(c.Column, "column")
	c.undo().Apply(trial.Predictions)
	names := slices.Sorted(maps.Values(c.Column.all()))
	m := &document.Model{Kind: "column", Summary: words.Plural(len(names), "Column ", "Columns ") + words.Some(names, 2), Params: map[string]float64{}}
	m.Say("The predictions were made elsewhere, and read from %s.", words.Some(names, 10))
	if trial.Target.Task == model.Binary && allLabels(trial.Predictions[0]) {
		m.Caution("Every prediction is 0 or 1, so these seem to be labels and not probabilities. Accuracy, precision and recall hold; AUC, log loss and calibration say little.")
	}
	if !c.checkScale(trial) {
		return nil, nil
	}
	f := c.fitted(trial, m)
	if rows := c.data.EngineRead; rows != nil && trial.Target.Name != "" {
		f.Summed = &analyses.Summed{Rows: rows, Target: trial.Target, Weight: c.Data.Weight, Group: c.Data.Group, Transform: c.Transform, Identity: c.data.Identity()}
		f.Summed.Predictions, f.Summed.Complement = c.Column.outputs(trial.Target)
	}
	return f, nil
}
