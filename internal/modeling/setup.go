package modeling

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"dossier/analyses"
	"dossier/document"
	"dossier/internal/dataset"
	"dossier/internal/files"
	"dossier/internal/num"
	"dossier/internal/spec"
	"dossier/internal/words"
	"dossier/model"
	"dossier/table"
)

// Env is what a model may use of its build.
type Env struct {
	Scope *files.Scope
	Data  dataset.Spec
	Seed  num.Seed
	// Given is a model from the Go API, or nil.
	Given     model.Model
	Generator string
}

// A Setup is a model on its way from the spec to predictions. Its methods are
// called in the order in which they stand here, and record faults in the spec.
type Setup struct {
	Spec
	Env
	node   *spec.Node
	source source
	// Inputs lists the files read.
	Inputs []document.File

	data     *dataset.Dataset
	features *table.Table
	// closing is what was found wrong when the model's program ended.
	closing error
}

// A source is one of the ways to come by a model.
type source interface {
	// needs says what the model asks of the data.
	needs(t *table.Table) dataset.Needs
	// check finds the faults that show once the data is ready. Scored is whether any cell scores the model.
	check(scored bool)
	traits() analyses.Traits
	fit(ctx context.Context) (*Fitted, error)
	close()
}

// Fitted is a model that is ready for the cells.
type Fitted struct {
	analyses.Subject
	Description *document.Model
}

// Open reads or starts whatever the model needs, before the data is known.
func Open(ctx context.Context, s Spec, node *spec.Node, env Env) *Setup {
	setup := &Setup{Spec: s, Env: env, node: node}
	var kinds []string
	for _, key := range []string{"gbm", "linear", "path", "command", "url", "column"} {
		if node.Get(key) != nil {
			kinds = append(kinds, key)
		}
	}
	switch {
	case env.Given != nil && len(kinds) > 0:
		node.At(kinds[0]).Errorf("the program has given a model already, so the spec cannot have %s", kinds[0])
	case env.Given != nil:
		setup.source = setup.openGiven()
	case len(kinds) == 0 && !node.Faulty():
		node.At().Errorf("a model needs one of gbm, linear, path, command, url and column")
	case len(kinds) > 1:
		node.At(kinds[1]).Errorf("a model has only one of %s", words.And(kinds))
	case s.GBM != nil || s.Linear != nil:
		setup.source = &trained{Setup: setup}
	case s.Column.given():
		setup.source = &column{setup}
	case len(kinds) == 1:
		setup.source = setup.openSaved(ctx, kinds[0])
	}
	if len(kinds) == 1 {
		setup.refuseStrayKeys(kinds[0])
	}
	return setup
}

func (s *Setup) refuseStrayKeys(kind string) {
	external := []string{"path", "command", "url"}
	for key, kinds := range map[string][]string{"cv": {"gbm", "linear"}, "interpreter": {"path"}, "token_env": {"url"}, "batch": external, "timeout": external} {
		if s.node.Get(key) != nil && !slices.Contains(kinds, kind) {
			s.node.At(key).Errorf("%s goes with %s, not with %s", key, words.Or(kinds), kind)
		}
	}
}

// Needs says what the model asks of the data.
func (s *Setup) Needs(l *dataset.Loader) dataset.Needs {
	l.Collapse(s.OneHot, s.node)
	if s.source == nil {
		return dataset.Needs{Unmet: true}
	}
	n := s.source.needs(l.Table())
	n.Threshold = s.Threshold
	n.Categorical, n.Predictions = append(n.Categorical, s.OneHot...), s.PredictionColumns()
	for key, columns := range map[string]Columns{"column": s.Column, "expect": s.Expect} {
		for class, name := range columns.all() {
			if l.Table().Column(name) == nil {
				s.node.At(key, class).Errorf("%s", words.Unknown("column", name, l.Table().Names()))
				n.Unmet = true
			}
		}
	}
	return n
}

// InputNames lists a saved model's inputs, or is nil unless it names them.
func (s *Setup) InputNames() (names []string) {
	if l, saved := s.source.(*loaded); saved {
		for _, in := range l.saved.Inputs {
			if in.Name != "" {
				names = append(names, in.Name)
			}
		}
	}
	return names
}

// Categories lists the columns that the model is known to take as labels.
func (s *Setup) Categories() []string {
	names := slices.Clone(s.OneHot)
	if l, saved := s.source.(*loaded); saved {
		for _, in := range l.saved.Inputs {
			if in.Categorical || in.Text {
				names = append(names, in.Name)
			}
		}
	}
	return names
}

// Passed lists the columns that are known to go to a program, a server or another model that only predicts.
func (s *Setup) Passed() []string {
	l, saved := s.source.(*loaded)
	if !saved || l.saved.Opaque == nil {
		return nil
	}
	names := slices.Clone(s.Data.Features)
	for _, in := range l.saved.Inputs {
		names = append(names, in.Name)
	}
	return names
}

// PredictionColumns lists the columns that hold this model's predictions.
func (s *Spec) PredictionColumns() []string {
	return slices.Concat(slices.Collect(maps.Values(s.Column.all())), slices.Collect(maps.Values(s.Expect.all())))
}

// all returns the columns by class. A single one has no class.
func (c Columns) all() map[string]string {
	if c.Name != "" {
		return map[string]string{"": c.Name}
	}
	return maps.Clone(c.ByClass)
}

// Check finds the faults that show once the data is ready. Scored is whether any cell scores the model.
func (s *Setup) Check(d *dataset.Dataset, scored bool) {
	if s.data, s.features = d, d.Features; s.source == nil {
		return
	}
	switch task := d.Target.Task; {
	case task == "":
	case s.node.Get("threshold") != nil && (task != model.Binary || d.Target.Raw):
		s.node.At("threshold").Errorf("threshold is for the probability of one of two classes, which this model does not give")
	case s.Transform != "" && task != model.Regression:
		s.node.At("transform").Errorf("transform is for a regression, but this task is %s", task)
	}
	s.source.check(scored)
}

// Traits says what the model can do.
func (s *Setup) Traits() analyses.Traits {
	if s.source == nil { // a fault hides it, so let no cell add another
		return analyses.Traits{Callable: true, Tuned: true, Influence: true, Coefficients: true}
	}
	return s.source.traits()
}

// Fit trains the model, or checks a loaded one's predictions. If it records a fault, it returns nil.
func (s *Setup) Fit(ctx context.Context) (*Fitted, error) {
	f, err := s.source.fit(ctx)
	if f == nil || err != nil {
		return nil, err
	}
	if s.Expect.given() {
		p, err := f.Predictions()
		if err != nil || !s.checkExpected(f, p) {
			return nil, err
		}
	}
	if f.WholePredictions = f.Predictions; len(s.data.Test)%len(s.data.Positions) > 0 {
		f.WholePredictions = sync.OnceValues(func() (model.Predictions, error) { return s.predictWhole(ctx, f.Model) })
	}
	f.Subject = f.Remembering()
	s.describe(f.Description)
	return f, nil
}

func (s *Setup) predictWhole(ctx context.Context, m model.Model) (model.Predictions, error) {
	if m != nil {
		return m.Predict(ctx, s.features)
	}
	p := s.gatherWhole(s.Column, "column")
	s.undo().Apply(p)
	return p, nil
}

// Close ends any program that the model started. After an error, its predictions must not be used.
func (s *Setup) Close() error {
	if s.source != nil {
		s.source.close()
	}
	return s.closing
}

// read returns the features and the truth for the rows that cells read.
func (s *Setup) read() model.Trial {
	all := model.Trial{Features: s.features, Target: s.data.Target}
	if n := len(s.data.Test); n > 0 && n < len(s.data.Positions) {
		_, all.Features = s.data.Tested()
		all.Target = all.Target.Take(s.data.Test)
	}
	all.Rows = num.Sequence(cmp.Or(len(s.data.Test), len(s.data.Positions)))
	return all
}

func (s *Setup) dataNode(path ...string) *spec.Node {
	return s.node.Root().At(append([]string{"data"}, path...)...)
}
