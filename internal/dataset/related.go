package dataset

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"dossier/document"
	"dossier/internal/files"
	"dossier/internal/query"
	"dossier/internal/source"
	"dossier/internal/spec"
	"dossier/internal/words"
	"dossier/model"
	"dossier/table"
)

// Sibling returns a loader for another model on the same rows. Unless that
// model names its own features, it gets this dataset's. One that trains
// where every row is a test row is scored out of fold instead.
func (d *Dataset) Sibling(trains bool) *Loader {
	parent := d.loader
	s := parent.spec
	s.Where, s.Missing, s.Drop, s.Features = "", "keep", nil, d.Features.Names()
	s.Categorical = slices.Concat(s.Categorical, parent.needs.Categorical)
	if d.Target.Task == model.Binary {
		s.Positive = d.Target.Classes[1]
	}
	l := &Loader{spec: s, node: parent.node, file: parent.file, table: d.Table, doubts: parent.doubts, readings: parent.readings, sibling: true}
	l.Positions, l.Fold, l.Sources, l.Sound = d.Positions, d.Fold, d.Sources, true
	if trains && s.Test.Keyword == "all" {
		l.spec.Test, l.Train, l.Test = Test{}, d.Test, nil
	}
	l.LeftOut, l.indicators = map[string]string{}, map[string][]string{}
	return l
}

// Spec returns the data section as this loader reads it.
func (l *Loader) Spec() Spec { return l.spec }

// Conform puts a sibling's classes in its parent's order, and reports whether the two predict the same thing.
func (d *Dataset) Conform(parent *Dataset) bool {
	own, theirs := &d.Target, parent.Target
	if !d.Sound {
		return true // reported already
	}
	if d.Sound = own.Task == theirs.Task && slices.Equal(slices.Sorted(slices.Values(own.Classes)), slices.Sorted(slices.Values(theirs.Classes))); d.Sound {
		own.Classes, own.Values = theirs.Classes, theirs.Values
	}
	return d.Sound
}

// ReadOther reads a further file as the data was read, with the same derive,
// where and sample. A derived column whose sources it lacks is left out. It returns nil after a fault.
func (d *Dataset) ReadOther(ctx context.Context, scope *files.Scope, path string, at *spec.Node) (*table.Table, document.File) {
	parent := d.loader
	l := &Loader{spec: parent.spec, needs: parent.needs, node: parent.node, file: parent.file, doubts: map[string]source.Doubt{}}
	l.Sound, l.Sources, l.LeftOut, l.indicators = true, map[string][]string{}, map[string]string{}, map[string][]string{}
	l.spec.Test, l.plan, l.readings = Test{}, parent.plan, parent.readings
	f := l.readSample(ctx, l.fileOrigin(ctx, scope, path, at), l.options())
	if f == nil {
		return nil, document.File{}
	}
	if l.table = f.Table; f.Table.Len() == 0 {
		l.leavesNone("where", f.Rows, l.Account.Removed[0])
	}
	l.addRows(f, false)
	for _, name := range l.node.Child("derive").Keys() {
		if !slices.ContainsFunc(d.Sources[name], func(source string) bool { return l.table.Column(source) == nil }) {
			l.deriveOne(ctx, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(d.indicators)) {
		if l.table.Column(name) == nil && len(l.indicatorsOf(name, nil)) > 0 {
			l.Collapse([]string{name}, at)
		}
	}
	if _, err := query.Test(ctx, l.table.Take(nil), cmp.Or(l.spec.Where, "1"), l.param); err != nil {
		l.fault(at, "%s cannot be filtered as the data is: %v", l.Inputs[0].Path, err)
	}
	if l.Sound {
		l.filter(ctx)
	}
	if l.draw(); l.Account.Sample != nil {
		l.Inputs[0].ReadAs += "; a sample of " + words.Count(l.Account.Sample.Rows, "row") + " from " + words.Whole(l.Account.Sample.Of)
	}
	owns, others := d.Table.ByName(), l.table.ByName()
	for _, c := range slices.Concat(d.Features.Columns, []*table.Column{d.Table.Column(d.Target.Name)}) {
		if c == nil || others[c.Name] == nil {
			continue
		}
		own, other := owns[c.Name], others[c.Name]
		if doubt := l.doubt(c.Name); doubt != "" {
			l.fault(at, "%s", doubt)
		} else if own.Kind != other.Kind && other.Gaps() < other.Len() && own.Gaps() < own.Len() {
			l.fault(at, "column %q holds %s in the data, but %s in %s", c.Name, contents(own), contents(other), l.Inputs[0].Path)
		}
	}
	return l.table, l.Inputs[0]
}
