package query

import (
	"slices"

	"dossier/internal/num"
	"dossier/table"
)

// AcrossRows reports whether an expression's value in one row may depend on other rows.
func AcrossRows(expression string) bool {
	return parseTerms("(" + expression + "\n)").reachOtherRows() // in the brackets that it is evaluated in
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

// trialRows is how many rows show which columns an expression reads, and whether their values repeat.
const trialRows = 4096

// onceEach evaluates an expression once for each combination of the values that it reads, if those are few.
// A million rows hold only some thousand dates, and SQLite takes up to two microseconds for each.
func onceEach(t *table.Table, expression string, evaluate func(*table.Table) (Result, error)) (Result, error) {
	if t.Len() < 8*trialRows || AcrossRows(expression) {
		return evaluate(t)
	}
	head := num.Sequence(trialRows)
	trial, err := evaluate(t.Share(head))
	if err != nil {
		return trial, err
	} else if trial.Reads == nil {
		return evaluate(t)
	}
	read := table.New()
	for _, name := range trial.Reads {
		read.Columns = append(read.Columns, t.Column(name))
	}
	if distinct, _ := read.Share(head).Unique(); len(distinct) > trialRows*9/10 {
		return evaluate(t)
	}
	distinct, positions := read.Unique()
	result, err := evaluate(read.Take(distinct))
	if err == nil {
		result.Column = result.Column.Take(positions)
	}
	return result, err
}
