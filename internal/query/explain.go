package query

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"dossier/internal/lazy"
	"dossier/internal/words"
)

var unknownColumn = lazy.Regexp(`no such column: (?:\w+\.)?(".*"|.*?)( - should this be.*)?$`)

// explain puts SQLite's error in the user's terms.
func (s *session) explain(err error) error {
	own, isOwn := errors.AsType[*Error](err)
	switch {
	case s.refusal != nil:
		return s.refusal
	case isOwn:
		return own
	case errors.Is(err, sqlite3.TOOBIG):
		return &Error{Message: "this SQL makes a value of over 16 MB, which is the limit"}
	}
	return s.reword(strings.TrimPrefix(strings.TrimPrefix(err.Error(), "sqlite3: "), "SQL logic error: "))
}

func (s *session) reword(message string) *Error {
	var tables, columns []string
	for _, source := range s.sources {
		tables, columns = append(tables, source.Name), append(columns, source.Names()...)
	}
	if match := unknownColumn().FindStringSubmatch(message); match != nil {
		name := strings.Trim(match[1], `"`)
		message = words.Unknown("column", name, columns)
		if !strings.Contains(message, "did you mean") {
			message += "; text goes in 'single quotes', and a name with spaces or dots in \"double quotes\""
		}
		return &Error{Message: message, Word: name}
	}
	if name, found := strings.CutPrefix(message, "no such table: "); found {
		return &Error{Message: words.Unknown("table", name, tables), Word: name, NoTable: true}
	}
	if word, found := strings.CutPrefix(message, "no such function: "); found {
		return &Error{Message: unknownFunction(word), Word: word}
	}
	quoted, err := strconv.QuotedPrefix(strings.TrimPrefix(message, "near "))
	if word := strings.Trim(quoted, `"`); err == nil && (s.whole || word != ")" && word != "FROM") {
		return &Error{Message: "not valid SQL near " + quoted, Word: word}
	} else if err == nil {
		return &Error{Message: "not valid SQL: the expression is incomplete, or its brackets do not match"}
	}
	return &Error{Message: "not valid SQL: " + message}
}

// refuseExhaustion is deferred. The library panics when a query reaches its limit on memory.
func refuseExhaustion(err *error) {
	if fault := recover(); fmt.Sprint(fault) == "sqlite3: out of memory" {
		*err = &Error{Message: "this SQL needs more memory than its limit of 2 GB"}
	} else if fault != nil {
		panic(fault)
	}
}
