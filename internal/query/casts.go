package query

import (
	"fmt"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"dossier/internal/lazy"
	"dossier/internal/words"
)

// A CAST to a number reads 'unknown' as 0, and '1,200' as 1. Only the values that
// reach it show that, since a CASE may keep them away. So a function watches them.

// The marks around the value in a CAST. They are taken out of a column's name again.
const (
	numeral    = "dossier_numeral"
	castOpens  = " " + numeral + "("
	castCloses = "/*" + numeral + "*/)"
)

var textType = lazy.Regexp(`char|text|clob|blob`)

// guardCasts returns SQL that the session has prepared, with those guards if it reads any text.
func (s *session) guardCasts(sql string) string {
	if !s.readsText() {
		return sql
	}
	return insert(sql, castGuards(parseTerms(sql)))
}

func castGuards(list terms) (guards []insertion) {
	for _, t := range list {
		if value, to := t.inner.until("as"); t.calls("cast") && len(value) > 0 && !textType().MatchString(to.at(1).word) {
			guards = append(guards, insertion{value[0].start, castOpens}, insertion{value[len(value)-1].end, castCloses})
		}
		guards = append(guards, castGuards(t.inner)...)
	}
	return guards
}

var numberStart = lazy.Regexp(`^\s*[-+]?\.?\d[\d.]*(,\d)?`)

func (s *session) defineNumeral() error {
	return s.db.CreateFunction(numeral, 1, sqlite3.DETERMINISTIC|sqlite3.INNOCUOUS, func(ctx sqlite3.Context, args ...sqlite3.Value) {
		if ctx.ResultValue(args[0]); args[0].Type() != sqlite3.TEXT {
			return
		}
		text := args[0].Text()
		if strings.Trim(text, "0123456789") == "" && text != "" {
			return
		}
		if start := numberStart().FindStringSubmatch(text); start == nil || start[1] != "" {
			s.refusal = &Error{Message: fmt.Sprintf("CAST cannot make a number of %s; make that a gap first, as in CAST(nullif(x, %[1]s) AS REAL), or mend it with replace", sqlite3.Quote(fmt.Sprintf("%.60s", words.Printable(text))))}
			ctx.ResultError(s.refusal)
		}
	})
}
