// Package query evaluates SQL over tables, with SQLite. A query can only read
// the tables that it is given, and always gives the same answer.
package query

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"dossier/internal/lazy"
	"dossier/table"
)

// An Error is a fault in a user's SQL.
type Error struct {
	Message string
	// Word is the part of the SQL at fault, if that is known.
	Word string
	// NoTable is whether the word is a table that the query was not given.
	NoTable bool
}

func (e *Error) Error() string { return e.Message }

// Params returns the value of :name.
type Params func(name string) (table.Value, error)

// A Result is an expression's value in each row.
type Result struct {
	Column *table.Column
	// Reads lists the columns that the expression uses.
	Reads []string
}

// Evaluate computes an expression for each row. The table's name in SQL is data.
func Evaluate(ctx context.Context, t *table.Table, expression string, params Params) (Result, error) {
	return evaluate(ctx, t, "", expression, params)
}

// Test computes a condition for each row: 1, 0, or missing where a gap leaves it open.
func Test(ctx context.Context, t *table.Table, condition string, params Params) (Result, error) {
	return evaluate(ctx, t, "NOT NOT ", condition, params)
}

func evaluate(ctx context.Context, t *table.Table, operator, expression string, params Params) (Result, error) {
	return limited(ctx, []Source{{Table: t}}, func(ctx context.Context) (Result, error) {
		return evaluation{operator, expression, params}.quickly(ctx, t)
	})
}

// An evaluation is an expression, with any operator to put before it.
type evaluation struct {
	operator, expression string
	params               Params
}

// inBrackets is the expression as SQLite gets it. The line break ends any comment.
func (e evaluation) inBrackets() string { return e.operator + "(" + e.expression + "\n)" }

// plainly leaves every row to SQLite.
func (e evaluation) plainly(ctx context.Context, t *table.Table) (Result, error) {
	return inSession(ctx, e.expression, []Source{{Name: "data", Table: t}}, func(s *session) (Result, error) {
		return s.evaluate(t, e, allowanceOf(ctx))
	})
}

func (s *session) evaluate(t *table.Table, e evaluation, shared *allowance) (Result, error) {
	prepare := func(value string) (*sqlite3.Stmt, error) {
		return s.prepare(fmt.Sprintf("SELECT %s, %s FROM data", sqlite3.QuoteIdentifier(rowColumn), realDivision(value)), e.params)
	}
	expression, value := e.expression, e.inBrackets()
	statement, err := prepare(value)
	var c *table.Column
	if err == nil {
		defer statement.Close()
		err = cmp.Or(s.checkReads(expression), s.checkComparisons(expression), s.checkHabits(expression))
	}
	if guarded := s.guardCasts(value); err == nil && guarded != value {
		if statement, err = prepare(guarded); err == nil {
			defer statement.Close()
		}
	}
	if err == nil {
		c, err = s.collect(statement, t.Len(), shared)
	}
	var reads []string
	for _, r := range s.reads {
		reads = append(reads, r.Name)
	}
	if err != nil {
		return Result{Reads: reads}, s.explain(err)
	}
	return Result{c, reads}, nil
}

var quotedFlag = lazy.Regexp(`(?i)'(true|false)'`)

// checkReads refuses what SQLite would answer wrongly without a word.
func (s *session) checkReads(expression string) error {
	for _, r := range s.reads {
		for _, other := range r.From.Names() {
			if name := r.Name; other != name && foldASCII(other) == foldASCII(name) {
				return &Error{Message: fmt.Sprintf("SQL ignores case, so it cannot tell column %q from %q; rename one", name, other)}
			}
		}
	}
	isFlag := func(r Read) bool { return r.Kind == table.Flag }
	mayMeanText := slices.ContainsFunc(s.reads, func(r Read) bool {
		return slices.ContainsFunc(r.Levels, func(level string) bool { return quotedFlag().MatchString("'" + level + "'") })
	})
	if i := slices.IndexFunc(s.reads, isFlag); i >= 0 && !mayMeanText {
		if word := quotedFlag().FindString(expression); word != "" {
			return &Error{Message: fmt.Sprintf("column %q is true or false, which equals no text; write %s without quotes", s.reads[i].Name, word), Word: word}
		}
	}
	return nil
}

var errTooLong = &Error{Message: "this gives whole numbers too long to keep exactly; use CAST(… AS TEXT)"}

// collect puts each value in its row. A window function may return the rows in another order.
func (s *session) collect(statement *sqlite3.Stmt, rows int, shared *allowance) (*table.Column, error) {
	numbers, count, room := make([]float64, rows), 0, 0
	var texts []string
	var someNumber, tooLong bool
	for ; statement.Step(); count++ {
		row := statement.ColumnInt(0)
		if count == rows || row < 0 || row >= rows || statement.ColumnCount() != 2 {
			return nil, &Error{Message: "this must be one expression"}
		}
		kind := statement.ColumnType(1)
		numbers[row] = math.NaN()
		if kind == sqlite3.FLOAT || kind == sqlite3.INTEGER {
			numbers[row], someNumber = statement.ColumnFloat(1)+0, true // −0 + 0 is 0
			tooLong = tooLong || kind == sqlite3.INTEGER && math.Abs(numbers[row]) >= 1<<53
		} else if kind != sqlite3.NULL {
			if texts == nil {
				texts, room = make([]string, rows), textPerRow*rows+growth*s.textRead()
			}
			texts[row] = strings.ToValidUTF8(statement.ColumnText(1), "\uFFFD")
			if room -= len(texts[row]); room < 0 {
				if shared.text.Add(int64(-room)) > maxText {
					return nil, &Error{Message: "the spec's expressions make more text than their limit of 256 MB, beyond what their rows account for"}
				}
				room = 0
			}
		}
	}
	switch first := slices.IndexFunc(texts, func(text string) bool { return text != "" }); {
	case statement.Err() != nil:
		return nil, statement.Err()
	case count != rows:
		return nil, &Error{Message: "this gives one value for the whole table, not one per row; write an aggregate as in avg(x) OVER ()"}
	case tooLong && s.readsText(): // they may be codes, which must not collide
		return nil, errTooLong
	case first >= 0 && someNumber:
		return nil, &Error{Message: fmt.Sprintf("this gives numbers in some rows and text in others, such as %q; use CAST to make them alike", texts[first])}
	case first >= 0:
		return table.Texts("", texts), nil
	}
	return table.Numbers("", numbers), nil
}
