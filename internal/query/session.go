package query

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/stats"

	"dossier/table"
)

// A session is a database that holds one table and runs one query.
type session struct {
	db    *sqlite3.Conn
	table *table.Table
	// reads lists the columns that the query uses.
	reads []string
	// refusal is why the query was stopped, where SQLite would only say "not authorized".
	refusal *Error

	builtins builtins
}

func open(ctx context.Context, t *table.Table) (*session, error) {
	db, err := sqlite3.OpenContext(sqlite3.WithMaxMemory(ctx, 2<<30), ":memory:")
	if err != nil {
		return nil, err
	}
	db.SetInterrupt(ctx)
	s := &session{db: db, table: t}
	err = errors.Join(stats.Register(db), db.CreateCollation("codes", compareCodes), expose(db, "data", t), db.Exec("PRAGMA temp_store = memory"), s.guardDates(), db.SetAuthorizer(s.authorize))
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *session) close() {
	s.builtins.close()
	_ = s.db.Close() // nothing was written
}

// changing lists the functions whose value depends on when or where they run.
var changing = []string{
	"random", "randomblob", "current_date", "current_time", "current_timestamp",
	"sqlite_version", "sqlite_source_id", "sqlite_compileoption_get", "sqlite_compileoption_used", "load_extension",
}

func (s *session) authorize(action sqlite3.AuthorizerActionCode, subject, name, _, _ string) sqlite3.AuthorizerReturnCode {
	switch {
	case action == sqlite3.AUTH_READ:
		if subject == "data" && s.table.Column(name) != nil && !slices.Contains(s.reads, name) {
			s.reads = append(s.reads, name)
		}
	case action == sqlite3.AUTH_FUNCTION && slices.Contains(changing, strings.ToLower(name)):
		s.refusal = &Error{name + " would change from one build to the next; pass a value with params instead", name}
	case action == sqlite3.AUTH_RECURSIVE:
		s.refusal = &Error{Message: "an expression may not be recursive"}
	case action != sqlite3.AUTH_SELECT && action != sqlite3.AUTH_FUNCTION:
		s.refusal = &Error{Message: "SQL may only read the data"}
	}
	if s.refusal != nil {
		return sqlite3.AUTH_DENY
	}
	return sqlite3.AUTH_OK
}

func (s *session) prepare(sql string, params Params) (*sqlite3.Stmt, error) {
	statement, tail, err := s.db.Prepare(sql)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(tail) != "" {
		err = &Error{Message: "this must be one expression"}
	}
	for i := 1; err == nil && i <= statement.BindCount(); i++ {
		err = bind(statement, i, params)
	}
	if err != nil {
		return nil, errors.Join(err, statement.Close())
	}
	return statement, nil
}

func bind(statement *sqlite3.Stmt, i int, params Params) error {
	word := statement.BindName(i)
	name, found := strings.CutPrefix(word, ":")
	if !found {
		return &Error{"write a param as :name", word}
	}
	value, err := params(name)
	switch {
	case err != nil:
		return &Error{err.Error(), word}
	case value.Missing():
		return statement.BindNull(i)
	case value.Kind == table.Text:
		return statement.BindText(i, value.Text)
	case value.Number == float64(int64(value.Number)):
		// As if typed in place, so that it also equals the same digits in a text column.
		return statement.BindInt64(i, int64(value.Number))
	}
	return statement.BindFloat(i, value.Number)
}
