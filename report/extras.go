package report

import (
	"cmp"
	"context"
	"slices"

	"dossier/analyses"
	"dossier/analyses/compare"
	"dossier/analyses/text"
	"dossier/document"
	"dossier/internal/dataset"
	"dossier/internal/files"
	"dossier/internal/modeling"
	"dossier/internal/spec"
	"dossier/model"
	"dossier/table"
)

// These keys name models and files, which only the report may open. So they
// are decoded here, beside the options of the analyses that ask for them.
type (
	rivalsSpec struct {
		Models map[string]*modeling.Spec `spec:"models,required" help:"names for further models, each written as the spec's model is"`
	}
	otherSpec struct {
		Against string `spec:"against" foreign:"current reference path" help:"a second data file; by default the test rows are compared with the training rows"`
	}
)

// extras is what a cell gets through those keys.
type extras struct {
	rivalsSpec
	otherSpec
	rivals   []rival
	other    *table.Table
	pictures map[string]document.Image
	// inputs lists the files read.
	inputs []document.File
}

type rival struct {
	name  string
	setup *modeling.Setup
	data  *analyses.Data
}

// targets returns the structs that hold an analysis' extra keys.
func (e *extras) targets(a analyses.Analysis) (structs []any) {
	if a.Compares {
		structs = append(structs, &e.rivalsSpec)
	}
	if a.Contrasts {
		structs = append(structs, &e.otherSpec)
	}
	return structs
}

// reserved lists the columns that hold rivals' predictions, which must not become the report's features.
func (j *job) reserved() (names []string) {
	for _, c := range j.cells {
		for _, s := range c.Models {
			names = append(names, s.PredictionColumns()...)
		}
	}
	return names
}

// openExtras needs sound data, since rivals and other tables are matched to it.
func (j *job) openExtras(ctx context.Context, c *cell) {
	d, env := j.dataset, j.env(c.scope)
	if c.analysis.Contrasts && c.Against != "" {
		var input document.File
		c.other, input = d.ReadOther(ctx, env.Scope, c.Against, c.node.At("against"))
		c.inputs = append(c.inputs, input)
	} else if c.analysis.Contrasts && (len(d.Train) == 0 || len(d.Test) == 0) {
		c.name.Errorf("%s needs two tables; add against: FILE, or set data.test to some of the rows", c.analysis.Name)
	}
	if !c.analysis.Compares || j.model == nil || c.node.Faulty() {
		return
	}
	models := c.node.Child("models")
	if len(c.Models) == 0 {
		models.At().Errorf("models needs at least one, as in models: {simple: {linear: {}}}")
	}
	for _, name := range models.Keys() {
		c.rivals = append(c.rivals, j.openRival(ctx, name, *c.Models[name], models.Child(name), env))
		c.inputs = append(c.inputs, c.rivals[len(c.rivals)-1].setup.Inputs...)
	}
}

func (j *job) openRival(ctx context.Context, name string, s modeling.Spec, node *spec.Node, env modeling.Env) rival {
	if node.Get("threshold") == nil {
		s.Threshold = j.spec.Model.Threshold
	}
	loader := j.dataset.Sibling(s.GBM != nil || s.Linear != nil)
	env.Given, env.Data = nil, loader.Spec()
	r := rival{name: name, setup: modeling.Open(ctx, s, node, env)}
	d := loader.Prepare(ctx, r.setup.Needs(loader), env.Seed)
	if !d.Conform(j.dataset) {
		node.At().Errorf("%s does not predict what the report's model does: their tasks or classes differ", name)
	} else if d.Target.Raw && d.Target.Task == model.Regression {
		node.At().Errorf("%s gives scores that are not in the target's units, so no metric applies", name)
	}
	if name == compare.Own {
		node.At().Errorf("%q is what the report's model is called; give this one another name", name)
	}
	r.setup.Check(d, true)
	r.data = j.dataOf(d, r.setup)
	return r
}

// readFile gives a cell the file that it names, if any.
func (j *job) readFile(c *cell) {
	reader, ok := c.options.(analyses.Reader)
	if !ok {
		return
	}
	key, path := reader.File()
	if path == "" || j.file.Stopped() {
		return
	}
	limit := files.PictureLimit
	options, isText := reader.(*text.Options)
	if isText {
		limit = files.TextLimit
	}
	in, err := dataset.Fetch(c.scope, path, c.node.At(key), limit)
	if err != nil {
		c.node.At(key).Errorf("%v", err)
		return
	}
	j.countFile(in, c.node.At(key))
	format, err := reader.Take(in.Bytes)
	if err != nil {
		c.node.At(key).Errorf("%s: %v", in.Name, err)
	}
	c.inputs = append(c.inputs, document.File{Path: in.Name, SHA256: in.SHA256(), ReadAs: format})
	if isText && c.node.At(key).Spend(len(options.Body)) {
		c.body = j.file.Attach(in.Name, options.Body)
	}
}

// close ends the programs that the rivals started.
func (e *extras) close() (err error) {
	for _, r := range e.rivals {
		err = cmp.Or(err, r.setup.Close())
	}
	return err
}

// supply fits the rivals, and adds the extras to a cell's input. It reports false if one had a fault.
func (e *extras) supply(ctx context.Context, in *analyses.Input) (bool, error) {
	if in.Other = e.other; e.other != nil {
		in.OtherName = e.inputs[0].Path
	}
	for _, r := range e.rivals {
		fitted, err := r.setup.Fit(ctx)
		if fitted == nil {
			return false, err
		}
		in.Rivals = append(in.Rivals, analyses.Rival{Name: r.name, Data: r.data, Subject: fitted.Subject, Seed: in.Seed})
	}
	return true, nil
}

// dataOf returns what cells read of a dataset. The setup may be nil.
func (j *job) dataOf(d *dataset.Dataset, setup *modeling.Setup) *analyses.Data {
	data := &analyses.Data{
		Table: d.Table, Features: d.Features, Target: d.Target, Positions: d.Read(d.Positions), Test: len(d.Test) > 0,
		Labels: j.spec.Data.Labels, LeftOut: d.LeftOut, Sources: d.Sources, InUTC: d.InUTC(),
		Whole: analyses.Whole{Table: d.Table, Features: d.Features, Target: d.Target, Train: d.Train, Test: d.Test, Engine: d.Engine},
	}
	if data.Test && len(d.Test) < len(d.Positions) {
		data.Table, data.Features = d.Tested()
		data.Target = d.Target.Take(d.Test)
	}
	data.Group = j.spec.Data.Group
	data.Identifiers = slices.DeleteFunc(d.Table.Names(), func(name string) bool { return d.LeftOut[name] != dataset.Identifying })
	if setup != nil {
		data.Traits = setup.Traits()
	}
	return data
}
