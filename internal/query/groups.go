package query

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"dossier/internal/lazy"
	"dossier/table"
)

// Where a SELECT aggregates, SQLite takes any other column from one row of the
// group. That is right only if the rows agree, as a shop's town does. So each
// such SELECT gets a HAVING that stops the query if they do not.

// alike is the function in that HAVING. It takes an expression's text and its number of values.
const alike = "dossier_alike"

// guard returns a statement with those guards and the casts', or nil if the query needs none.
func (s *session) guard(written string, params Params) (*sqlite3.Stmt, error) {
	g := &guards{sql: s.guardCasts(written), reads: s.reads}
	g.addAll(parseTerms(g.sql))
	sql := insert(g.sql, g.insertions)
	if sql == written {
		return nil, nil
	}
	err := s.db.CreateFunction(alike, 2, sqlite3.INNOCUOUS, func(ctx sqlite3.Context, args ...sqlite3.Value) {
		if ctx.ResultBool(true); args[1].Int() > 1 {
			s.refusal = &Error{Message: fmt.Sprintf("%s has several values among rows that are combined into one; add it to GROUP BY, aggregate it, or keep every row with a window, as in avg(x) OVER ()", args[0].Text()), Word: args[0].Text()}
			ctx.ResultError(s.refusal)
		}
	})
	if err != nil {
		return nil, err
	}
	return s.prepare(realDivision(sql), params)
}

type guards struct {
	sql        string
	reads      []Read
	insertions []insertion
}

type insertion struct {
	at   int
	text string
}

func insert(sql string, insertions []insertion) string {
	var out strings.Builder
	done := 0
	for _, in := range slices.SortedStableFunc(slices.Values(insertions), func(a, b insertion) int { return a.at - b.at }) {
		out.WriteString(sql[done:in.at] + in.text)
		done = in.at
	}
	return out.String() + sql[done:]
}

// addAll passes over the subqueries within expressions, where an aggregate might belong to the outer query.
func (g *guards) addAll(list terms) {
	for i, t := range list {
		if t.is("select") {
			core, _ := list[i+1:].until("union", "except", "intersect", "window", "order", "limit", ";")
			g.add(core)
		} else if before := list.at(i - 1); t.isQuery() && before.is("as", "materialized", "from", "join") && !list.at(i-2).is("distinct") {
			g.addAll(t.inner)
		}
	}
}

// add guards one SELECT, given from its first column to the end of any HAVING.
func (g *guards) add(core terms) {
	if core.at(0).is("distinct", "all") {
		core = core[1:]
	}
	columns, _ := core.until("from")
	_, grouping := core.until("group")
	keys, having := grouping[min(2, len(grouping)):].until("having")
	if grouping == nil {
		_, having = core.until("having")
	}
	all, _ := aggregates(slices.Concat(columns, having))
	extremes := slices.DeleteFunc(slices.Clone(all), func(t term) bool { return !t.calls("min", "max") })
	// Beside a single min or max, SQLite takes the row that has it, which people rely on.
	if len(keys)+len(all) == 0 || len(extremes) == 1 || columns.at(len(columns)-1).is("distinct") || keys.has(func(t term) bool { return t.is("collate") }) {
		return
	}
	var tests []string
	if keys == nil && slices.ContainsFunc(columns.items(), isStar) {
		tests = append(tests, alike+"('*', count(*))")
	}
	for _, x := range g.ungrouped(columns, keys) {
		tests = append(tests, fmt.Sprintf("%s(%s, count(DISTINCT %s) + (count(%[3]s) < count(*)))", alike, sqlite3.Quote(ourMarks.Replace(x)), x))
	}
	if end, test := core.at(len(core)-1).end, strings.Join(tests, " AND "); tests != nil && having == nil {
		g.insertions = append(g.insertions, insertion{end, " HAVING " + test + " "})
	} else if tests != nil {
		g.insertions = append(g.insertions, insertion{having[0].end, " ("}, insertion{end, ") AND " + test + " "})
	}
}

// ungrouped lists the expressions among a SELECT's columns that are neither keys nor aggregated.
func (g *guards) ungrouped(columns, keys terms) (expressions []string) {
	var loose terms
	settled := slices.Clone(keys)
	for i, item := range columns.items() {
		alias := ""
		if n := len(item); item.at(n - 2).is("as") {
			item, alias = item[:n-2], item[n-1].word
		} else if item.at(n-2).isValue() && item[n-1].kind > keywordTerm {
			item, alias = item[:n-1], item[n-1].word
		}
		isKey := slices.ContainsFunc(keys.items(), func(key terms) bool {
			return strings.EqualFold(key.in(g.sql), item.in(g.sql)) || len(key) == 1 && (key[0].word == alias && key[0].kind == nameTerm || key[0].word == strconv.Itoa(i+1))
		})
		switch calls, names := aggregates(item); {
		case isStar(item):
		case calls != nil || item.has(func(t term) bool { return t.is("over") || t.isQuery() }):
			loose = append(loose, names...)
		case isKey || names == nil:
			settled = append(settled, item...)
		default:
			settled, expressions = append(settled, item...), append(expressions, item.in(g.sql))
		}
	}
	for _, name := range loose {
		isColumn := slices.ContainsFunc(g.reads, func(r Read) bool { return foldASCII(r.Name) == name.word })
		if isColumn && !settled.has(func(t term) bool { return t.word == name.word }) {
			expressions = append(expressions, g.sql[name.start:name.end])
		}
	}
	return expressions
}

func isStar(item terms) bool { return item.at(len(item) - 1).is("*") }

var aggregateName = lazy.Regexp(`^(count|sum|total|avg|min|max|median|mode|corr|every|some|percentile|group_concat|string_agg|(jsonb?_group|percentile|stddev|var|covar|regr|skewness|kurtosis)_\w+)$`)

// aggregates returns the calls that combine a group's rows, and the names that stand outside them.
func aggregates(list terms) (calls, names terms) {
	for i, t := range list {
		isWindow := list.at(i+1).is("over") || list.at(i+1).is("filter") && list.at(i+3).is("over")
		switch {
		case t.isQuery() || list.at(i-1).is("over", "filter", "as", "collate"):
		case t.kind == nameTerm:
			names = append(names, t)
		case t.kind == callTerm && aggregateName().MatchString(t.word) && !isWindow && (!t.calls("min", "max") || len(t.inner.items()) == 1):
			calls = append(calls, t)
		default:
			moreCalls, moreNames := aggregates(t.inner)
			calls, names = append(calls, moreCalls...), append(names, moreNames...)
		}
	}
	return calls, names
}

// gatherGuarded runs a query with its guards.
func (s *session) gatherGuarded(statement *sqlite3.Stmt, sql string, params Params, run bool) (*table.Table, error) {
	// Terms are no full parse. If they misread a query, it runs as it was written.
	guarded, _ := s.guard(sql, params)
	if guarded != nil {
		defer guarded.Close()
	}
	return s.gather(cmp.Or(guarded, statement), run)
}
