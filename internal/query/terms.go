package query

import (
	"slices"
	"strings"

	"dossier/internal/lazy"
)

// A term is a piece of valid SQL. Terms are no syntax tree: they only nest as the brackets do.
type term struct {
	kind termKind
	// word is a keyword, a symbol, a text's content, or the last part of a name. Names and keywords are in lower case.
	word string
	// start and end are its place in the SQL.
	start, end int
	// inner is what stands in the brackets of a call or a group.
	inner terms
}

type terms []term

type termKind int

const (
	symbolTerm termKind = iota
	keywordTerm
	nameTerm
	numberTerm
	textTerm
	callTerm
	groupTerm
)

var (
	token = lazy.Regexp(`--.*|/\*(?s:.*?)\*/|('(?:[^']|'')*')|("(?:[^"]|"")*"|` + "`[^`]*`" + `|\[[^]]*])|(\.?\d[\d.]*(?:[eE][-+]?\d+)?\w*)|(:?[\w\x{80}-\x{10ffff}]+)|\|\||<[<=>]|>[>=]|[!=]=|->>?|\S`)
	// keywords has those that shape a SELECT, or may stand before a bracket.
	keywords = strings.Fields(`all and as between by case collate distinct else end except exists filter from glob group having in intersect is
		join like limit materialized not null on or order over select then union using values when where window with`)
)

func parseTerms(sql string) terms {
	open := []term{{}}
	for _, at := range token().FindAllStringSubmatchIndex(sql, -1) {
		t, list := term{word: sql[at[0]:at[1]], start: at[0], end: at[1]}, &open[len(open)-1].inner
		switch last := len(*list) - 1; {
		case at[2] >= 0:
			t.kind, t.word = textTerm, t.word[1:len(t.word)-1]
		case at[4] >= 0:
			t.kind, t.word = nameTerm, foldASCII(t.word[1:len(t.word)-1])
		case at[6] >= 0:
			t.kind = numberTerm
		case at[8] >= 0:
			if t.kind, t.word = nameTerm, foldASCII(t.word); slices.Contains(keywords, t.word) && !list.at(last).is(".") {
				t.kind = keywordTerm
			}
		case strings.HasPrefix(t.word, "--") || strings.HasPrefix(t.word, "/*"):
			continue
		case t.word == "(":
			if t.kind = groupTerm; list.at(last).kind == nameTerm {
				t, *list = (*list)[last], (*list)[:last]
				t.kind = callTerm
			}
			open = append(open, t)
			continue
		case t.word == ")" && len(open) > 1:
			t, open = open[len(open)-1], open[:len(open)-1]
			t.end, list = at[1], &open[len(open)-1].inner
		}
		if last := len(*list) - 1; t.kind == nameTerm && last > 0 && list.at(last).is(".") {
			t.start, *list = (*list)[last-1].start, (*list)[:last-1]
		}
		*list = append(*list, t)
	}
	return open[0].inner
}

// is reports whether the term is one of some keywords or symbols.
func (t term) is(words ...string) bool {
	return t.kind <= keywordTerm && slices.Contains(words, t.word)
}

func (t term) calls(functions ...string) bool {
	return t.kind == callTerm && slices.Contains(functions, t.word)
}

// isValue reports whether the term can end an operand.
func (t term) isValue() bool { return t.kind > keywordTerm || t.is("end", "null") }

func (t term) isQuery() bool {
	return t.kind == groupTerm && t.inner.at(0).is("select", "with", "values")
}

// at returns an empty symbol beyond either end.
func (list terms) at(i int) term {
	if i < 0 || i >= len(list) {
		return term{}
	}
	return list[i]
}

// until returns the terms before the first that is one of some words, and the rest.
func (list terms) until(words ...string) (before, rest terms) {
	if i := slices.IndexFunc(list, func(t term) bool { return t.is(words...) }); i >= 0 {
		return list[:i], list[i:]
	}
	return list, nil
}

// items splits a list at its commas.
func (list terms) items() (items []terms) {
	for len(list) > 0 {
		item, rest := list.until(",")
		items, list = append(items, item), rest[min(1, len(rest)):]
	}
	return items
}

// has looks at every depth.
func (list terms) has(match func(term) bool) bool {
	return slices.ContainsFunc(list, func(t term) bool { return match(t) || t.inner.has(match) })
}

func (list terms) in(sql string) string { return sql[list[0].start:list[len(list)-1].end] }
