package query

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"dossier/internal/lazy"
	"dossier/internal/words"
	"dossier/table"
)

// habits finds what PostgreSQL, DuckDB or pandas would answer rightly or refuse, and SQLite answers wrongly.
type habits struct {
	sql   string
	reads []Read
	// aliases may hide columns of the same names.
	aliases []string
}

func (s *session) checkHabits(sql string) error {
	h, all := habits{sql: sql, reads: s.reads}, parseTerms(sql)
	h.noteAliases(all, false)
	return h.check(all)
}

// noteAliases finds those of subqueries, and the names in WITH t(a, b) AS. The outer query's own hide nothing.
func (h *habits) noteAliases(list terms, nested bool) {
	for i, t := range list {
		if before := list.at(i - 1); nested && t.kind == nameTerm && (before.is("as") || before.isValue()) {
			h.aliases = append(h.aliases, t.word)
		} else if next := list.at(i + 2); t.kind == callTerm && list.at(i+1).is("as") && (next.isQuery() || next.is("not", "materialized")) {
			for _, name := range t.inner {
				h.aliases = append(h.aliases, name.word)
			}
		}
		h.noteAliases(t.inner, true)
	}
}

var (
	arithmetic   = []string{"+", "-", "*", "/", "%"}
	inequalities = []string{"<", "<=", ">", ">="}
	comparisons  = append([]string{"=", "==", "!=", "<>"}, inequalities...)
	// takesNumbers has the functions that read any other text as 0, and a date as its year.
	takesNumbers = []string{"sum", "total", "avg", "round", "abs", "median", "stddev_samp", "stddev_pop", "var_samp", "var_pop", "corr", "percentile_cont"}
)

func (h *habits) check(list terms) error {
	for i, t := range list {
		before, after := list.at(i-1), list.at(i+1)
		refuse := func(format string, args ...any) error {
			return &Error{Message: fmt.Sprintf(format, args...), Word: h.sql[t.start:t.end]}
		}
		computed := after.is(arithmetic...) || before.is(arithmetic...) && list.at(i-2).isValue()
		switch {
		case t.calls("cast") && len(t.inner) > 2 && castAdvice(t.inner) != "":
			return refuse("%s", castAdvice(t.inner))
		case t.calls("round") && len(t.inner.items()) == 2 && t.inner.items()[1].at(0).is("-"):
			return refuse("round takes no negative digits; for hundreds, write round(x / 100) * 100")
		case computed && (before.is("||") || after.is("||")):
			return refuse("|| binds tighter than arithmetic; put the arithmetic in brackets, as in (share * 100) || '%%'")
		case computed && h.isText(t):
			return refuse("%s is text, which arithmetic cannot take; %s", h.sql[t.start:t.end], forDates)
		case t.calls(takesNumbers...) && slices.ContainsFunc(t.inner.items(), func(item terms) bool { return len(item) == 1 && h.isText(item[0]) }):
			return refuse("%s takes numbers, and this gives it text; %s", t.word, forDates)
		case (before.is("%") || after.is("%")) && h.hasFractions(t):
			return refuse("%% would first cut %s to a whole number; write mod(a, b)", h.sql[t.start:t.end])
		case before.is(inequalities...) && after.is(inequalities...):
			return refuse("comparisons do not chain; write a < x AND x < b")
		case t.is("&", "|") && list.at(i-2).is(comparisons...) && list.at(i+2).is(comparisons...):
			return &Error{Message: t.word + " works on bits, before any comparison; join conditions with AND or OR", Word: t.word}
		}
		if err := h.check(t.inner); err != nil {
			return err
		}
	}
	return nil
}

const forDates = "julianday(x) counts a date in days, and date(x, '+1 day') moves one"

// keptType matches the names that SQLite takes for text or for a kind of number. It takes any other for a number too.
var keptType = lazy.Regexp(`^(u?(tiny|small|medium|big|huge)?int(eger|\d*)|unsigned|n?(var)?char(acter)?|text|clob|blob|real|float\d*|double|numeric|decimal|number)$`)

func castAdvice(inner terms) string {
	_, rest := inner.until("as")
	switch to := rest.at(1); {
	case to.calls("numeric", "decimal", "number"):
		return "this CAST would not round; write round(x, DIGITS)"
	case keptType().MatchString(to.word):
		return ""
	case strings.Contains(to.word, "date") || strings.Contains(to.word, "time"):
		return "dates are text in SQLite, and this CAST would keep only the year; write date(x), datetime(x) or time(x)"
	default:
		return "SQLite has no type " + strings.ToUpper(to.word) + "; CAST to TEXT, INTEGER or REAL"
	}
}

// isColumn reports whether a term surely names a column, and every column of that name is of some sort.
func (h *habits) isColumn(t term, sort func(*table.Column) bool) bool {
	named := slices.DeleteFunc(slices.Clone(h.reads), func(r Read) bool { return foldASCII(r.Name) != t.word })
	return t.kind == nameTerm && len(named) > 0 && !slices.Contains(h.aliases, t.word) && !slices.ContainsFunc(named, func(r Read) bool { return !sort(r.Column) })
}

func isNumeral(text string) bool {
	_, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return err == nil
}

// isText reports whether a term surely gives text that spells no number.
func (h *habits) isText(t term) bool {
	switch {
	case t.kind == textTerm:
		return !isNumeral(t.word)
	case t.calls("min", "max", "lag", "lead", "first_value", "last_value", "coalesce") || t.kind == groupTerm:
		first, _ := t.inner.until(",")
		return len(first) == 1 && h.isText(first[0])
	}
	return t.calls("date", "datetime", "time") || h.isColumn(t, func(c *table.Column) bool {
		return c.Kind == table.Text && len(c.Levels) > 0 && !slices.ContainsFunc(c.Levels, isNumeral)
	})
}

func (h *habits) hasFractions(t term) bool {
	_, fraction, _ := strings.Cut(t.word, ".")
	return t.kind == numberTerm && strings.Trim(fraction, "0") != "" || h.isColumn(t, func(c *table.Column) bool { return c.Kind == table.Number && !c.Whole() })
}

// foldEveryAlphabet replaces upper and lower, which in SQLite know only A to Z.
func foldEveryAlphabet(db *sqlite3.Conn) (err error) {
	for name, fold := range map[string]func(string) string{"upper": strings.ToUpper, "lower": strings.ToLower} {
		err = cmp.Or(err, db.CreateFunction(name, 1, sqlite3.DETERMINISTIC|sqlite3.INNOCUOUS, func(ctx sqlite3.Context, args ...sqlite3.Value) {
			if args[0].Type() != sqlite3.NULL {
				ctx.ResultText(fold(args[0].Text()))
			}
		}))
	}
	return err
}

// foreignFunctions says how to write other engines' functions.
var foreignFunctions = map[string]string{
	"stddev std sd stdev":                   "stddev_samp(x)",
	"variance var":                          "var_samp(x)",
	"mean":                                  "avg(x)",
	"quantile quantile_cont":                "percentile_cont(x, 0.9)",
	"greatest least":                        "max(a, b) or min(a, b)",
	"year month day hour date_part extract": "CAST(strftime('%Y', x) AS INTEGER), with %m, %d or %H for the other parts",
	"date_trunc":                            "date(x, 'start of month')",
	"datediff date_diff":                    "julianday(b) - julianday(a)",
	"to_char date_format":                   "strftime('%Y-%m', x)",
	"any_value first arbitrary":             "min(x)",
	"count_if countif":                      "count(*) FILTER (WHERE x)",
	"len":                                   "length(x)",
	"nunique n_distinct approx_count_distinct": "count(DISTINCT x)",
}

func unknownFunction(name string) string {
	for names, ours := range foreignFunctions {
		if slices.Contains(strings.Fields(names), foldASCII(name)) {
			return "SQLite has no function " + name + "; write " + ours
		}
	}
	return "SQLite has no function " + name
}

// unreadDate is the refusal for a date function that would give a gap though it was given none.
func unreadDate(name string, args []sqlite3.Value) *Error {
	given := make([]string, len(args))
	for i, arg := range args {
		given[i] = sqlite3.Quote(words.Printable(arg.Text()))
	}
	return &Error{Message: fmt.Sprintf("%s(%.200s) has no value; a date is like '2025-03-01', a modifier like '+1 month', and a format comes first and is like '%%Y-%%m'", name, strings.Join(given, ", ")), Word: name}
}
