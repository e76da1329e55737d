package query

import (
	"context"
	"slices"

	"dossier/internal/work"
	"dossier/table"
)

// AcrossRows reports whether an expression's value in one row may depend on other rows.
func AcrossRows(expression string) bool {
	return parseTerms(evaluation{expression: expression}.inBrackets()).reachOtherRows()
}

func (list terms) reachOtherRows() bool {
	for i, t := range list {
		isRowNumber := slices.Contains([]string{"rowid", "_rowid_", "oid", rowColumn}, t.word)
		if t.is("over", "select") || t.kind == nameTerm && (isRowNumber || list.at(i-1).is("in")) || t.inner.reachOtherRows() {
			return true
		}
	}
	return false
}

// A trial shows that an expression is sound, and which columns it reads. A run shows whether their values repeat, and repays a session.
const trialRows, runRows = 16, 4096

// quickly gives what plainly does. SQLite takes up to two microseconds for each row,
// so it is spared plain arithmetic, and rows whose values repeat: a million hold only some thousand dates.
func (e evaluation) quickly(ctx context.Context, t *table.Table) (Result, error) {
	if t.Len() < runRows/2 || AcrossRows(e.expression) {
		return e.plainly(ctx, t)
	}
	result, err := e.plainly(ctx, t.Slice(0, trialRows))
	if err != nil {
		return result, err
	} else if result.Reads == nil {
		return e.plainly(ctx, t)
	}
	read := table.New()
	for _, name := range result.Reads {
		read.Columns = append(read.Columns, t.Column(name))
	}
	if result.Column = compute(e.inBrackets(), read, e.params); result.Column != nil {
		return result, nil
	}
	head := read.Slice(0, min(runRows, t.Len()))
	if distinct, _ := head.Unique(); len(distinct) > head.Len()*9/10 {
		result.Column, err = e.inParts(ctx, read)
		return result, err
	}
	distinct, positions := read.Unique()
	if result.Column, err = e.inParts(ctx, read.Take(distinct)); err == nil {
		result.Column = result.Column.Take(positions)
	}
	return result, err
}

// mostParts bounds the sessions for one expression, each of which has the whole limit on memory.
const mostParts = 4

// inParts gives each thread a run of the rows.
func (e evaluation) inParts(ctx context.Context, t *table.Table) (*table.Column, error) {
	count := work.Workers(min(mostParts, t.Len()/runRows))
	runs := work.Blocks{Rows: t.Len(), Size: (t.Len() + count - 1) / count}
	parts, err := work.Map(ctx, runs.Len(), func(i int) (*table.Column, error) {
		result, err := e.plainly(ctx, t.Slice(runs.Bounds(i)))
		return result.Column, err
	})
	holds := func(kind table.Kind) bool {
		return slices.ContainsFunc(parts, func(c *table.Column) bool { return c.Kind == kind && c.Gaps() < c.Len() })
	}
	if err == nil && (!holds(table.Number) || !holds(table.Text)) {
		return table.Concat(parts...), nil
	} else if count == 1 {
		return nil, err
	}
	// One run finds the fault again, so that the thread count does not choose the message.
	result, err := e.plainly(ctx, t)
	return result.Column, err
}
