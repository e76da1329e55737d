package modeling

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"dossier/analyses"
	"dossier/document"
	"dossier/internal/dataset"
	"dossier/internal/lazy"
	"dossier/internal/models/external"
	"dossier/internal/models/saved"
	"dossier/internal/models/trees"
	"dossier/internal/words"
	"dossier/internal/work"
	"dossier/model"
	"dossier/table"
)

// loaded is a model that was trained elsewhere.
type loaded struct {
	*Setup
	saved  *saved.Model
	wiring *saved.Wiring
	// classes are the target's labels, in the order of the model's outputs.
	classes []string
	bound   model.Model

	// remote is set if the model is a process or a server.
	remote  *external.Model
	process *external.Process
	server  *external.Server
}

func (l *loaded) close() {
	if l.process != nil {
		l.closing = l.process.Close()
	}
}

func (l *loaded) traits() analyses.Traits {
	gains := l.saved.Trees != nil && slices.ContainsFunc(l.saved.Trees.Trees, func(t trees.Tree) bool { return t.Nodes[0].Gain > 0 })
	return analyses.Traits{Callable: true, Slow: l.remote != nil, Influence: gains}
}

// needs leaves the features to the spec if the model cannot say what it takes.
func (l *loaded) needs(t *table.Table) dataset.Needs {
	n := dataset.Needs{Outcome: l.outcome}
	if len(l.saved.Inputs) == 0 {
		return n
	}
	offered := table.New(slices.DeleteFunc(slices.Clone(t.Columns), func(c *table.Column) bool { return slices.Contains(l.Data.Drop, c.Name) })...)
	l.saved.Declared = l.Data.Categorical
	var err error
	if l.wiring, err = l.saved.Wire(offered, l.Data.Features, l.OneHot); err != nil {
		if _, whole := l.saved.Wire(t, l.Data.Features, l.OneHot); whole == nil {
			err = fmt.Errorf("data.drop leaves out a column that the model needs: %w", err)
		}
		l.node.At("path").Errorf("%v", err)
		return dataset.Needs{Unmet: true}
	}
	n.Features, n.Categorical = l.wiring.Features()
	return n
}

// wireFeatures gives a model that names no inputs the report's features, with
// the indicators last, as pandas' get_dummies puts them.
func (l *loaded) wireFeatures() (err error) {
	var indicators []saved.Input
	for _, c := range l.features.Columns {
		if !slices.Contains(l.OneHot, c.Name) {
			l.saved.Inputs = append(l.saved.Inputs, saved.Input{Name: c.Name})
			continue
		}
		for _, name := range l.data.Indicators(c.Name) {
			indicators = append(indicators, saved.Input{Name: name})
		}
	}
	if l.saved.Inputs = append(l.saved.Inputs, indicators...); len(l.saved.Inputs) == 0 {
		return errors.New("no column is left as a feature; list some in data.features")
	}
	l.wiring, err = l.saved.Wire(l.data.Table, nil, l.OneHot)
	return err
}

func (l *loaded) check(scored bool) {
	if l.checkTestRows(scored); !l.data.Sound || l.bound != nil {
		return
	}
	var err error
	if l.wiring == nil {
		err = l.wireFeatures()
	}
	if err == nil {
		l.bound, err = l.bind()
	}
	if err != nil {
		l.node.At("path").Errorf("%v", err)
	}
}

func (l *loaded) bind() (model.Model, error) {
	target, a := l.data.Target, saved.Arrangement{Transform: l.undo()}
	for _, class := range target.Classes {
		a.Order = append(a.Order, slices.Index(l.classes, class))
	}
	if l.saved.Opaque != nil {
		l.saved.Opaque = guarded{l.saved.Opaque, target}
		l.wiring.PassAsIn(l.data.Table)
	}
	if l.remote != nil {
		l.remote.Classes = l.classes
	}
	return l.wiring.Bind(l.features, a)
}

// checkTestRows applies the rule for a model whose training rows are unknown.
func (s *Setup) checkTestRows(scored bool) {
	const choices = "add under data: test: all, if it has seen none of them; or test: {where: SQL}, or a file, for those that it has not; or test: none, to have the scores marked as unsure"
	switch test := s.Data.Test; {
	case test.Fraction > 0:
		s.dataNode("test").Errorf("a random fraction would include rows that this model was trained on; instead, %s", choices)
	case scored && test == dataset.Test{} && !s.dataNode().Faulty():
		s.dataNode().Errorf("test is missing: to be scored, a model needs rows that it was not trained on, and only you know which those are; %s", choices)
	}
}

func (l *loaded) fit(ctx context.Context) (*Fitted, error) {
	work.Step(ctx, "Predicting", 0)
	trial := l.read()
	var err error
	if trial.Predictions, err = l.bound.Predict(ctx, trial.Features); err != nil {
		return nil, l.blameGaps(err, trial.Features)
	}
	trial.Model = l.bound
	m := &document.Model{Kind: l.saved.Kind, Summary: l.saved.Summary, Params: map[string]float64{}}
	if l.saved.Trees != nil {
		m.Params["trees"] = float64(len(l.saved.Trees.Trees))
	}
	if len(l.Inputs) > 0 {
		m.Say("The model was trained elsewhere, and read from %s (%s).", l.Inputs[0].Path, m.Summary)
	} else {
		m.Say("The model was trained elsewhere. Its predictions come from %s.", map[string]string{"url": "an MLflow server", "command": "the program in the spec", "go": "a Go program"}[m.Kind])
	}
	for _, caution := range l.saved.Cautions {
		m.Caution("%s", caution)
	}
	if changes := l.data.Respelt(l.saved.Opaque != nil); len(changes) > 0 {
		m.Caution("The model is given values as they were read, and not as the file spells them: %s. If it was trained on another form, derive that, or list the column in data.categorical to pass on its text.", words.Some(changes, 5))
	}
	f := l.fitted(trial, m)
	if l.remote != nil && l.remote.Outputs == 1 && l.saved.Output == saved.Unknown && trial.Target.Task == model.Binary && allLabels(trial.Predictions[0]) {
		return nil, fmt.Errorf("the model gave only 0 and 1; %s. If these are probabilities, give one for each class", external.LabelsHint)
	}
	if l.server != nil {
		if f.Integers = l.wiring.Columns(l.server.Integers(ctx)); !l.checkIntegers(f.Integers) {
			return nil, nil
		}
	}
	if !l.checkScale(trial) {
		return nil, nil
	}
	return f, nil
}

// gapTrouble matches the ways in which models fail on a gap: they give NaN, drop the row, or say so.
var gapTrouble = lazy.Regexp(`NaN|missing values|predictions? for \d`)

// blameGaps records a failed prediction as a fault in the spec if gaps are its likely cause. Otherwise it returns the error.
func (l *loaded) blameGaps(err error, features *table.Table) error {
	var gappy []string
	for _, c := range features.Columns {
		if c.Gaps() > 0 {
			gappy = append(gappy, c.Name)
		}
	}
	if len(gappy) == 0 || !gapTrouble().MatchString(err.Error()) {
		return err
	}
	l.node.At("path").Errorf("the model seems unable to take the gaps in %s; fill them with derive, or add under data: missing: drop. The fault was: %v", words.Some(gappy, 8), err)
	return nil
}

func (l *loaded) checkIntegers(names []string) bool {
	for _, name := range names {
		if c := l.features.Column(name); !c.Whole() {
			l.node.At("url").Errorf("the server takes whole numbers for %q, and would cut the fractions off the data's; round them with derive", name)
			return false
		}
	}
	return true
}

// fitted scores a model that was trained elsewhere on the rows that cells read.
func (s *Setup) fitted(trial model.Trial, m *document.Model) *Fitted {
	rows, all, sampled := len(trial.Predictions[0]), "all ", ""
	if s.data.Engine != nil { // some cells score all of a database's rows, so these must not pass for them
		all, sampled = "the ", "sampled "
	}
	h := &model.Holdout{Rounds: []model.Round{{trial}}, Source: "the " + words.Count(rows, sampled+"test row")}
	if len(s.data.Test) == 0 {
		h.Source = all + words.Count(rows, sampled+"row") + ", which may include training rows"
		h.Caution = "These scores are possibly on rows that the model was trained on, and then are too good. Setting data.test to rows that it has not seen settles that."
	}
	return &Fitted{Description: m, Subject: analyses.Subject{
		Model:       trial.Model,
		Predictions: func() (model.Predictions, error) { return trial.Predictions, nil },
		Holdout:     func() (*model.Holdout, error) { return h, nil },
	}}
}
