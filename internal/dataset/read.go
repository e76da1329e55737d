package dataset

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"dossier/document"
	"dossier/internal/files"
	"dossier/internal/num"
	"dossier/internal/source"
	"dossier/internal/spec"
	"dossier/internal/work"
	"dossier/table"
)

// An origin is where rows come from. It records itself among the inputs, and returns nil after a
// fault. It must heed a Sample among the options, and may pass over the others.
type origin func(source.Options) *source.File

// mainOrigin returns nil after a fault.
func (l *Loader) mainOrigin(ctx context.Context, scope *files.Scope) origin {
	switch at := l.node.At("path"); {
	case l.spec.Query != "":
		l.fault(l.node.At("query"), "query goes with database; to pick a file's rows, use where")
	case l.plan.Given != nil && l.spec.Path != "":
		l.fault(at, "the program has given a table already, so the spec cannot have a path")
	case l.plan.Given != nil:
		return l.takeTable
	case l.spec.Path != "":
		return l.fileOrigin(ctx, scope, l.spec.Path, at)
	case !l.node.Root().Faulty():
		l.fault(at, "the spec names no data; add data: {path: FILE}, with a CSV, xlsx, JSON Lines or Parquet file")
	}
	return nil
}

// options returns those for the data. After it, they make a further file match it.
func (l *Loader) options() source.Options {
	options := source.Options{CSV: l.spec.CSV, Sheet: l.spec.Sheet, AsWritten: l.asWritten, DatesAsWritten: l.plan.Passed, Like: l.readings}
	if l.plan.Mentions != nil {
		options.Keep = l.plan.Mentions.Keep
	}
	return options
}

// readFiles reads the data, and stacks any test file below it.
func (l *Loader) readFiles(ctx context.Context, scope *files.Scope) {
	read := l.mainOrigin(ctx, scope)
	if read == nil {
		return
	}
	options := l.options()
	options.Room = l.testShare(scope)
	f := l.readSample(ctx, read, options)
	if f == nil {
		return
	}
	if l.addRows(f, false); f.Table.Len() == 0 {
		l.leavesNone("where", f.Rows, l.Account.Removed[0])
	}
	main := f.Table
	l.table, l.names, l.readings, l.Account.ReadAs = main, f.Names, f.Readings, f.Format
	for _, name := range f.Names {
		if _, read := f.Readings[name]; !read {
			l.unread = append(l.unread, name)
		}
	}
	if l.spec.Test.Path == "" {
		return
	}
	test := l.fileOrigin(ctx, scope, l.spec.Test.Path, l.node.At("test"))(l.options())
	if test == nil {
		return
	}
	if l.Inputs[0].SHA256 == l.Inputs[1].SHA256 {
		l.fault(l.node.At("test"), "the test file is the same as the training data, so its scores would be on training rows")
	}
	l.addRows(test, true)
	tested := test.Table.ByName()
	for j, c := range main.Columns { // in place, so that each old column can be freed
		main.Columns[j] = l.stack(c, tested[c.Name], test.Rows)
	}
}

// testShare guesses a test file's rows as a share of the data's, so that stacking them need not move those.
func (l *Loader) testShare(scope *files.Scope) float64 {
	if l.spec.Test.Path == "" || l.spec.Path == "" {
		return 0
	}
	size := func(path string, at *spec.Node) (bytes float64) {
		data, _ := scope.Fork().Data(at.Locate(path), isTyped(at)) // reading it reports any fault
		for _, part := range data.Parts {
			bytes += float64(part.Size)
		}
		return bytes
	}
	return min(1, 1.1*size(l.spec.Test.Path, l.node.At("test"))/(1+size(l.spec.Path, l.node.At("path"))))
}

func (l *Loader) takeTable(options source.Options) *source.File {
	t := l.plan.Given
	if err := t.Check(); err != nil {
		l.fault(l.node.At(), "%v", err)
		return nil
	}
	f, err := source.Take(t, options.Sample)
	if err != nil {
		l.fault(l.node.At(), "%v", err)
		return nil
	}
	l.record(document.File{Path: "in memory", SHA256: t.SHA256(), ReadAs: "A table from a Go program"})
	return f
}

// record notes an input. The data may be read twice, and is noted once.
func (l *Loader) record(input document.File) {
	if l.table == nil {
		l.Inputs = nil
	}
	l.Inputs = append(l.Inputs, input)
}

// Fetch reads the file that a key names. If a param gave the path, the report will show only its recorded name.
func Fetch(scope *files.Scope, path string, at *spec.Node, limit files.Limit) (files.Input, error) {
	in, err := scope.Read(at.Locate(path), isTyped(at), limit)
	show(at, in.Name)
	return in, err
}

func isTyped(at *spec.Node) bool { return at.Param() != nil && at.Param().Typed }

func show(at *spec.Node, name string) {
	if param := at.Param(); param != nil {
		param.Shown = name
	}
}

// fileOrigin streams a file or a folder, and hashes it meanwhile.
func (l *Loader) fileOrigin(ctx context.Context, scope *files.Scope, path string, at *spec.Node) origin {
	return func(options source.Options) *source.File {
		work.Step(ctx, "Reading the data", 0)
		data, err := scope.Data(at.Locate(path), isTyped(at))
		if show(at, data.Name); err != nil {
			l.fault(at, "%v", err)
			return nil
		}
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		var hash string
		hashed := make(chan error, 1)
		go func() {
			var err error
			hash, err = data.SHA256(ctx)
			hashed <- err
		}()
		f, err := source.Open(ctx, data, options)
		if err == nil {
			err = <-hashed
		}
		if err != nil {
			l.fault(at, "%s: %v", data.Name, err)
			return nil
		}
		l.record(document.File{Path: data.Name, SHA256: hash, ReadAs: f.Format})
		for name, doubt := range f.Doubts {
			if _, earlier := l.doubts[name]; !earlier {
				l.doubts[name] = source.Doubt{Message: data.Name + ": " + doubt.Message, Mixed: doubt.Mixed}
			}
		}
		return f
	}
}

// addRows accounts for a file's rows and gaps.
func (l *Loader) addRows(f *source.File, test bool) {
	positions := f.Positions
	if positions == nil {
		positions = num.Sequence(f.Table.Len() + 1)[1:]
	}
	if l.isTest = append(l.isTest, slices.Repeat([]bool{test}, len(positions))...); test {
		positions = slices.Concat(l.Positions, positions)
	}
	l.Positions = positions
	l.Account.Read += f.Rows
	for _, text := range slices.Sorted(maps.Keys(f.Missing)) {
		if i := slices.IndexFunc(l.Account.Gaps, func(g document.Gaps) bool { return g.Text == text }); i >= 0 {
			l.Account.Gaps[i].Count += f.Missing[text]
		} else {
			l.Account.Gaps = append(l.Account.Gaps, document.Gaps{Text: text, Count: f.Missing[text]})
		}
	}
}

// stack joins a column's training and test rows. What does not match becomes a doubt.
func (l *Loader) stack(train, test *table.Column, testRows int) *table.Column {
	doubt := ""
	switch name := l.Inputs[1].Path; {
	case test == nil:
		doubt = fmt.Sprintf("%s has no column %q", name, train.Name)
	case train.Kind == test.Kind && train.Kind != table.Text && train.Len()+test.Len() <= cap(train.Numbers): // in the room that testShare asked for
		return train.Like(slices.Clip(append(train.Numbers, test.Numbers...)))
	case train.Kind == test.Kind || test.Gaps() == testRows || train.Gaps() == train.Len():
		return table.Concat(train, test)
	case test.Kind == table.Text && (train.Name == l.spec.Group || slices.Contains(l.spec.Categorical, train.Name)):
		return table.Concat(train.Categorical(), test)
	default:
		doubt = fmt.Sprintf("column %q holds %s in %s, but %s in %s", train.Name, contents(train), l.Inputs[0].Path, contents(test), name)
	}
	l.doubts[train.Name] = source.Doubt{Message: cmp.Or(l.doubts[train.Name].Message, doubt)}
	return table.Concat(train, gaps(train.Name, testRows))
}

func contents(c *table.Column) string {
	switch c.Kind {
	case table.Text:
		return fmt.Sprintf("text, such as %q,", slices.Max(append([]string{""}, c.Levels...)))
	case table.Flag:
		return "true and false"
	default:
		return "numbers"
	}
}

func gaps(name string, rows int) *table.Column {
	return table.Numbers(name, slices.Repeat([]float64{math.NaN()}, rows))
}

// doubt says why a column cannot be used, or returns "". Words among numbers are no fault in a category.
func (l *Loader) doubt(name string) string {
	d := l.doubts[name]
	if d.Mixed && (l.isCategorical(name) || name == l.spec.Group || name == l.spec.Target && l.spec.Task != "" && l.spec.Task != "regression") {
		return ""
	}
	return d.Message
}

func (l *Loader) isCategorical(name string) bool {
	return slices.Contains(l.spec.Categorical, name) || slices.Contains(l.needs.Categorical, name)
}

// checkDoubts raises the doubts about the columns that the report uses.
func (l *Loader) checkDoubts(features []string) {
	used := slices.Concat(l.read, features, l.needs.Predictions, []string{l.spec.Target, l.spec.Weight, l.spec.Group, l.spec.Time})
	for _, name := range l.table.Names() {
		_, replaced := l.spec.Derive[name]
		if doubt := l.doubt(name); doubt != "" && slices.Contains(used, name) && (!replaced || slices.Contains(l.read, name)) {
			l.fault(l.node.At("path"), "%s", doubt)
		}
	}
}
