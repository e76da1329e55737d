package dataset

import (
	"context"
	"fmt"
	"math"
	"slices"

	"dossier/document"
	"dossier/internal/files"
	"dossier/internal/source"
	"dossier/internal/spec"
	"dossier/internal/work"
	"dossier/table"
)

// readFiles reads the data, and stacks any test file below it.
func (l *loader) readFiles(ctx context.Context, scope *files.Scope) {
	options := source.Options{CSV: l.spec.CSV, Text: slices.Concat(l.spec.Categorical, []string{l.spec.Group})}
	main := l.readFile(ctx, scope, l.spec.Path, l.node.At("path"), options)
	if main == nil {
		return
	}
	l.table = main
	l.addRows(main.Len(), false)
	if l.spec.Test.Path == "" {
		return
	}
	for _, c := range main.Columns {
		if c.Kind == table.Text {
			options.Verbatim = append(options.Verbatim, c.Name)
		}
	}
	test := l.readFile(ctx, scope, l.spec.Test.Path, l.node.At("test"), options)
	if test == nil {
		return
	}
	if l.Inputs[0].SHA256 == l.Inputs[1].SHA256 {
		l.fault(l.node.At("test"), "the test file is the same as the training data, so its scores would be on training rows")
	}
	l.addRows(test.Len(), true)
	l.table = table.New()
	for _, c := range main.Columns {
		l.table.Columns = append(l.table.Columns, l.stack(c, test.Column(c.Name), test.Len()))
	}
}

func (l *loader) readFile(ctx context.Context, scope *files.Scope, path string, at *spec.Node, options source.Options) *table.Table {
	work.Step(ctx, "Reading the data", 0)
	param := at.Param()
	in, err := scope.Read(path, param != nil && param.Typed)
	if err != nil {
		l.fault(at, "%v", err)
		return nil
	}
	hash := make(chan string, 1)
	go func() { hash <- in.SHA256() }()
	f, err := source.Read(ctx, in.Bytes, options)
	if err != nil {
		l.fault(at, "%s: %v", in.Name, err)
		return nil
	}
	if param != nil {
		param.Shown = in.Name
	}
	l.Inputs = append(l.Inputs, document.File{Path: in.Name, SHA256: <-hash, ReadAs: f.Format})
	for name, doubt := range f.Doubts {
		if l.doubts[name] == "" {
			l.doubts[name] = in.Name + ": " + doubt
		}
	}
	return f.Table
}

func (l *loader) addRows(n int, test bool) {
	for row := range n {
		l.Positions, l.isTest = append(l.Positions, row+1), append(l.isTest, test)
	}
	l.Account.Read += n
}

// stack joins a column's training and test rows. What does not match becomes a doubt.
func (l *loader) stack(train, test *table.Column, testRows int) *table.Column {
	doubt := ""
	switch name := l.Inputs[1].Path; {
	case test == nil:
		doubt = fmt.Sprintf("%s has no column %q", name, train.Name)
	case train.Kind == test.Kind || test.Gaps() == testRows || train.Gaps() == train.Len():
		return table.Concat(train, test)
	case test.Kind == table.Text && slices.Contains(slices.Concat(l.spec.Categorical, []string{l.spec.Group}), train.Name):
		return table.Concat(train.Categorical(), test)
	default:
		doubt = fmt.Sprintf("column %q holds %s in %s, but %s in %s", train.Name, contents(train), l.Inputs[0].Path, contents(test), name)
	}
	if l.doubts[train.Name] == "" {
		l.doubts[train.Name] = doubt
	}
	return table.Concat(train, gaps(train.Name, testRows))
}

func contents(c *table.Column) string {
	switch c.Kind {
	case table.Text:
		return fmt.Sprintf("text, such as %q,", c.Levels[len(c.Levels)-1])
	case table.Flag:
		return "true and false"
	default:
		return "numbers"
	}
}

func gaps(name string, rows int) *table.Column {
	return table.Numbers(name, slices.Repeat([]float64{math.NaN()}, rows))
}

// checkDoubts raises the doubts about the columns that the report uses.
func (l *loader) checkDoubts(features []string) {
	used := slices.Concat(l.read, features, []string{l.spec.Target, l.spec.Weight, l.spec.Group, l.spec.Time})
	for _, name := range l.table.Names() {
		_, replaced := l.spec.Derive[name]
		if doubt := l.doubts[name]; doubt != "" && slices.Contains(used, name) && (!replaced || slices.Contains(l.read, name)) {
			l.fault(l.node.At("path"), "%s", doubt)
		}
	}
}
