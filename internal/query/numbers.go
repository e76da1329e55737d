package query

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"dossier/internal/lazy"
	"dossier/table"
)

var slash = lazy.Regexp("'[^']*'|\"[^\"]*\"|`[^`]*`|\\[[^]]*]|--.*|/\\*(?s:.*?)\\*/|/")

// realDivision keeps / from truncating, so that whole numbers can stay whole everywhere else, as in year || '-01-01'.
func realDivision(sql string) string {
	return slash().ReplaceAllStringFunc(sql, func(match string) string {
		if match == "/" {
			return "*1.0/"
		}
		return match
	})
}

func uncommented(sql string) string {
	return slash().ReplaceAllStringFunc(sql, func(match string) string {
		if strings.HasPrefix(match, "--") || strings.HasPrefix(match, "/*") {
			return " "
		}
		return match
	})
}

// isCodes reports whether a text column is all digits, with no two levels of the same value, as 01 … 12 is.
func isCodes(c *table.Column) bool {
	seen := map[string]bool{}
	for _, level := range c.Levels {
		value := strings.TrimLeft(level, "0")
		if !allDigits([]byte(level)) || seen[value] {
			return false
		}
		seen[value] = true
	}
	return true
}

func allDigits(text []byte) bool {
	return len(text) > 0 && !bytes.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

// compareCodes orders digits by their value, so that month <= 6 means what it says.
func compareCodes(a, b []byte) int {
	if !allDigits(a) || !allDigits(b) {
		return bytes.Compare(a, b)
	}
	a, b = bytes.TrimLeft(a, "0"), bytes.TrimLeft(b, "0")
	return cmp.Or(len(a)-len(b), bytes.Compare(a, b))
}

const againstNumber = `\s*(?:(=|<>|!=|(?:not\s+)?in\s*\()|[<>]=?|(?:not\s+)?between\s)\s*-?\d`

var textFunction = lazy.Regexp(`(?i)\b(strftime|date|datetime|substr|substring)\s*\([^()]*\)` + againstNumber)

// checkComparisons refuses to compare text with a bare number, which SQLite answers by spelling, or always alike.
func (s *session) checkComparisons(expression string) error {
	if match := textFunction().FindStringSubmatch(expression); match != nil {
		return &Error{Message: match[1] + " gives text, which cannot be compared with a number; put the number in 'quotes', or use CAST(… AS INTEGER)", Word: match[0]}
	}
	for _, r := range s.reads {
		c, name := r.Column, r.Name
		if isCodes(c) || slices.ContainsFunc(s.reads, func(r Read) bool { return r.Name == name && r.Kind != table.Text }) {
			continue
		}
		pattern := regexp.MustCompile(`(?i)(?:\b` + regexp.QuoteMeta(name) + `|` + regexp.QuoteMeta(sqlite3.QuoteIdentifier(name)) + `)` + againstNumber)
		match := pattern.FindStringSubmatch(expression)
		if match != nil && (match[1] == "" || !slices.ContainsFunc(c.Levels, func(level string) bool { return allDigits([]byte(level)) })) {
			return &Error{Message: fmt.Sprintf("column %q holds text, such as %q, which cannot be compared with a number; put the value in 'single quotes'", name, c.Levels[0]), Word: match[0]}
		}
	}
	return nil
}
