package query

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/stats"

	"dossier/table"
)

// A Source is a table that SQL can name.
type Source struct {
	Name string
	*table.Table
	// Hidden lists the columns that * leaves out.
	Hidden []string
	// planning spares a query that will not run the cost of indexes.
	planning bool
}

// A Read is a column that a query uses.
type Read struct {
	*table.Column
	From *Source
}

// A session is a database that holds some tables and runs one query.
type session struct {
	db      *sqlite3.Conn
	sources []Source
	// whole is whether the query is a SELECT of the user's, and not an expression within ours.
	whole bool
	reads []Read
	// refusal is why the query was stopped, where SQLite would only say "not authorized".
	refusal *Error

	builtins builtins
}

// inSession runs a query in a session of its own.
func inSession[T any](ctx context.Context, sql string, sources []Source, query func(*session) (T, error)) (result T, err error) {
	defer refuseExhaustion(&err)
	s, err := open(ctx, sql, sources...)
	if err != nil {
		return result, err
	}
	defer s.close()
	return query(s)
}

// open starts a session for some SQL, which the context interrupts.
func open(ctx context.Context, sql string, sources ...Source) (*session, error) {
	db, err := sqlite3.OpenContext(sqlite3.WithMaxMemory(ctx, maxMemory), ":memory:")
	if err != nil {
		return nil, err
	}
	s := &session{db: db, sources: sources, builtins: builtins{known: map[string]table.Value{}}}
	err = db.CreateCollation("codes", compareCodes)
	for _, source := range sources {
		err = cmp.Or(err, expose(db, source, sql))
	}
	db.SetInterrupt(ctx)
	db.Limit(sqlite3.LIMIT_LENGTH, maxValue)
	db.Limit(sqlite3.LIMIT_ATTACHED, 0)
	err = cmp.Or(err, stats.Register(db), db.Exec("PRAGMA temp_store = memory"), s.guardDates(), s.defineNumeral(), foldEveryAlphabet(db), db.SetAuthorizer(s.authorize))
	if err != nil {
		defer s.close()
		return nil, err
	}
	return s, nil
}

func (s *session) close() {
	s.builtins.close()
	_ = s.db.Close() // nothing was written
}

func (s *session) readsText() bool {
	return slices.ContainsFunc(s.reads, func(r Read) bool { return r.Kind == table.Text })
}

// textRead returns the bytes of text in the columns that the query uses.
func (s *session) textRead() (bytes int) {
	for _, r := range s.reads {
		for row := 0; row < r.Len() && r.Kind != table.Number; row++ {
			bytes += len(r.At(row).Text)
		}
	}
	return bytes
}

// changing lists the functions whose value depends on when or where they run.
var changing = []string{
	"random", "randomblob", "current_date", "current_time", "current_timestamp",
	"sqlite_version", "sqlite_source_id", "sqlite_compileoption_get", "sqlite_compileoption_used", "load_extension",
}

func (s *session) authorize(action sqlite3.AuthorizerActionCode, subject, name, _, _ string) sqlite3.AuthorizerReturnCode {
	switch {
	case action == sqlite3.AUTH_READ:
		for i, source := range s.sources {
			if r := (Read{source.Column(name), &s.sources[i]}); source.Name == subject && r.Column != nil && !slices.Contains(s.reads, r) {
				s.reads = append(s.reads, r)
			}
		}
	case action == sqlite3.AUTH_FUNCTION && slices.Contains(changing, strings.ToLower(name)):
		s.refusal = &Error{Message: name + " would change from one build to the next; pass a value with params instead", Word: name}
	case action == sqlite3.AUTH_RECURSIVE && s.whole:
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
	if strings.Trim(uncommented(tail), "; \t\n") != "" {
		err = &Error{Message: "this must be one " + s.noun()}
	}
	for i := 1; err == nil && i <= statement.BindCount(); i++ {
		err = bind(statement, i, params)
	}
	if err != nil {
		return nil, errors.Join(err, statement.Close())
	}
	return statement, nil
}

func (s *session) noun() string {
	if s.whole {
		return "SELECT"
	}
	return "expression"
}

func bind(statement *sqlite3.Stmt, i int, params Params) error {
	word := statement.BindName(i)
	name, found := strings.CutPrefix(word, ":")
	if !found {
		return &Error{Message: "write a param as :name", Word: word}
	}
	value, err := params(name)
	switch {
	case err != nil:
		return &Error{Message: err.Error(), Word: word}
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
