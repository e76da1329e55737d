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
	"dossier/internal/words"
	"dossier/table"
)

// Plan checks one SELECT without running it. It returns the result with no rows, and the columns that it would read.
func Plan(ctx context.Context, sources []Source, sql string, params Params) (*table.Table, []Read, error) {
	sources = slices.Clone(sources)
	for i := range sources {
		sources[i].planning = true
	}
	return selectRows(ctx, sources, sql, params, false)
}

// Select runs one SELECT.
func Select(ctx context.Context, sources []Source, sql string, params Params) (*table.Table, error) {
	t, _, err := selectRows(ctx, sources, sql, params, true)
	return t, err
}

// Counting returns a query for the number of rows that a SELECT gives, in the column rows. Anything else stays, to be refused.
func Counting(sql string) string {
	if !selectStart().MatchString(uncommented(sql)) {
		return sql
	}
	return `SELECT count(*) AS "rows" FROM (` + strings.TrimRight(uncommented(sql), "; \t\n") + ")"
}

// Mentions returns the test of whether SQL may name a table or a column.
func Mentions(sql string) func(name string) bool {
	folded := foldASCII(sql)
	return func(name string) bool { return strings.Contains(folded, foldASCII(name)) }
}

var selectStart = lazy.Regexp(`(?i)^\s*(select|with|values)\b`)

func selectRows(ctx context.Context, sources []Source, sql string, params Params, run bool) (*table.Table, []Read, error) {
	if !selectStart().MatchString(uncommented(sql)) {
		return nil, nil, &Error{Message: "this must be one SELECT, as in SELECT count(*) AS n FROM data"}
	}
	type answer struct {
		*table.Table
		reads []Read
	}
	sources = slices.Clone(sources) // the query may outlive this call
	a, err := limited(ctx, sources, func(ctx context.Context) (answer, error) {
		return inSession(ctx, sql, sources, func(s *session) (answer, error) {
			t, err := s.selectRows(sql, params, run)
			if err != nil {
				return answer{nil, s.reads}, s.explain(err)
			}
			return answer{t, s.reads}, nil
		})
	})
	return a.Table, a.reads, err
}

func (s *session) selectRows(sql string, params Params, run bool) (*table.Table, error) {
	s.whole = true
	statement, err := s.prepare(realDivision(sql), params)
	if err != nil {
		return nil, err
	}
	defer statement.Close()
	if err := cmp.Or(s.checkReads(sql), s.checkComparisons(sql), s.checkHabits(sql), checkNames(statement)); err != nil {
		return nil, err
	}
	return s.gatherGuarded(statement, sql, params, run)
}

var ourMarks = strings.NewReplacer("*1.0/", "/", castOpens, "", castCloses, "")

func resultName(statement *sqlite3.Stmt, j int) string {
	return ourMarks.Replace(statement.ColumnName(j))
}

func checkNames(statement *sqlite3.Stmt) error {
	var folded []string
	for j := range statement.ColumnCount() {
		name := resultName(statement, j)
		if name == "" || slices.Contains(folded, foldASCII(name)) {
			return &Error{Message: fmt.Sprintf("the result's column %d needs a name of its own, as another is called %q; name it with AS, or join with USING", j+1, name), Word: name}
		}
		folded = append(folded, foldASCII(name))
	}
	return nil
}

func (s *session) gather(statement *sqlite3.Stmt, run bool) (*table.Table, error) {
	columns, text := make([][]table.Value, statement.ColumnCount()), 0
	for rows := 1; run && statement.Step(); rows++ {
		for j := range columns {
			value := valueOf(statement.ColumnValue(j))
			if math.Abs(value.Number) >= 1<<53 && statement.ColumnType(j) == sqlite3.INTEGER && s.readsText() {
				return nil, errTooLong
			}
			columns[j], text = append(columns[j], value), text+len(value.Text)
			if rows > maxRows || rows*len(columns) > maxValues || text > maxText {
				return nil, &Error{Message: fmt.Sprintf("the result is past the limit of %s, %s or 256 MB of text; aggregate it, or add a LIMIT", words.Count(maxRows, "row"), words.Count(maxValues, "value"))}
			}
		}
	}
	t := table.New()
	for j, values := range columns {
		c := table.Values(resultName(statement, j), values)
		// A UNION takes its type from its first SELECT, so the values must agree.
		if statement.ColumnDeclType(j) == flagType && c.Kind == table.Number && !slices.ContainsFunc(c.Numbers, func(x float64) bool { return x != 0 && x != 1 && !math.IsNaN(x) }) {
			c.Kind = table.Flag
		}
		t.Columns = append(t.Columns, c)
	}
	return t, statement.Err()
}
