package dataset

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"dossier/internal/lazy"
	"dossier/internal/query"
	"dossier/internal/source"
)

// The reader respells dates, and numbers such as 12% or $1,200. SQL or a model that
// expects the file's own text would then be wrong in silence, so these look for the signs.

var (
	// operands matches SQL's texts and params, each with any comparison before and after it.
	operands = lazy.Regexp(`(?i)([=<>]|\bin\s*\(|\bnullif\s*\([^,]*,|\b(?:between|and|when|like|glob|is|not))?\s*('(?:[^']|'')*'|:\w+)\s*([=<>!]|between\b)?|"[^"]*"|--.*`)
	// foreignDate matches a date, or a pattern for one, in another form than the one that is read.
	foreignDate = lazy.Regexp(`^(\d{4}-\d\d-\d\dT|%T\d\d|\d\d?[-/.]\d\d?[-/.]\d{4}|\d{4}[/.]\d\d?[/.]\d)`)
)

// checkSQL refuses SQL that takes any of the columns for the text in the file.
func (l *Loader) checkSQL(sql string, columns []string) error {
	const orKeep = ", or list the column in data.categorical to keep its text"
	for _, name := range columns {
		r := l.readings[name]
		if _, derived := l.Sources[name]; derived || r.Written == "" && !r.Dates() {
			continue
		}
		how, instead := fmt.Sprintf("column %q holds numbers, with %s", name, r.Note), "use the number as it is"
		if r.Dates() {
			how, instead = fmt.Sprintf("column %q holds dates, which are read as in '2025-03-04' or '2025-03-04 09:30:00', in UTC", name), "use date() or strftime()"
		}
		for _, match := range operands().FindAllStringSubmatch(sql, -1) {
			text := strings.Trim(match[2], "'")
			if param, is := strings.CutPrefix(match[2], ":"); is {
				value, _ := l.param(param) // an unknown one has its own message
				text = value.Text
			}
			if compared := match[1]+match[3] != ""; compared && (r.Dates() && foreignDate().MatchString(text) || r.Respells(text)) {
				return &query.Error{Word: match[2], Message: how + "; write this one so too" + orKeep}
			}
		}
		if use := textUse(sql, name, r); use != "" {
			return &query.Error{Word: use, Message: fmt.Sprintf("%s, but this seems to expect the file's text, such as %q; %s%s", how, r.Written, instead, orKeep)}
		}
	}
	return nil
}

// textUse returns the first part of the SQL that works on a column's characters, in a way that its respelling upsets.
func textUse(sql, name string, r source.Reading) string {
	if !r.Moved {
		return ""
	}
	column, functions := `(\w+\.)?["\x60\[]?`+regexp.QuoteMeta(name)+`["\x60\]]?`, "substr|substring|instr|length"
	operators := `\s+(not\s+)?(like|glob)\b`
	if r.Altered {
		functions += "|replace|[lr]?trim|cast"
	}
	if isPercent(r) {
		operators += `|\s*/\s*100\b`
	}
	return regexp.MustCompile(`(?i)\b(` + functions + `)\s*\(\s*((lower|upper|replace|[lr]?trim)\s*\(\s*)*` + column + `\s*([,)]|as\b)|(^|[^\w"])` + column + `\)?(` + operators + `)`).FindString(sql)
}

func isPercent(r source.Reading) bool { return strings.Contains(r.Written, "%") }

// asWritten reports whether a column is to keep the file's text, since the spec or the model takes it as labels.
func (l *Loader) asWritten(name string) bool {
	// A model's library may write a space in a name as _.
	isName := func(input string) bool {
		return strings.ReplaceAll(input, " ", "_") == strings.ReplaceAll(name, " ", "_")
	}
	return slices.Contains(l.spec.Categorical, name) || slices.ContainsFunc(l.plan.Categories, isName) ||
		name == l.spec.Target && (source.Dressed(l.spec.Positive) || slices.ContainsFunc(l.plan.Classes, source.Dressed))
}

// Respelt lists the features that a model may have been trained on in another form, and says how each was read.
// A model whose insides are known takes numbers, so then only a percentage is in question.
func (d *Dataset) Respelt(opaque bool) (changes []string) {
	for _, name := range d.Features.Names() {
		_, derived := d.Sources[name]
		if r := d.loader.readings[name]; !derived && r.Written != "" && (opaque || isPercent(r)) {
			changes = append(changes, fmt.Sprintf("%s (%s)", name, cmp.Or(r.Note, "dates written as in 2025-03-04")))
		}
	}
	return changes
}
