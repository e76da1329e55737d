package dataset

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"dossier/internal/lazy"
	"dossier/internal/num"
	"dossier/internal/words"
)

// Mentions are all the texts that may name a column: the spec's keys and values, its
// params, and a saved model's inputs. A column that none of them names need not be read.
type Mentions []string

// Gist returns a text's ASCII letters and digits, in lower case. These stay
// however SQL quotes a name, and however a model's library respells it.
func Gist(text string) string {
	return strings.Map(func(r rune) rune {
		if r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFC.String(text))
}

var (
	// everyColumn matches SQL that reads columns without naming them. A * that multiplies follows none of these.
	everyColumn = lazy.Regexp(`(?is)(\bselect|\bdistinct|\ball|[,.]|\*/|--[^\n]*\n)\s*\*|\bnatural\b`)
	isQuery     = lazy.Regexp(`(?i)\bselect\b`)
	token       = lazy.Regexp(`[\pL\pN_]+`)
)

// Keep picks the columns to read. It errs towards too many.
func (m Mentions) Keep(names []string) []bool {
	var all strings.Builder
	exact, near, every := map[string]bool{}, map[string]bool{}, false
	for _, name := range names {
		exact[name] = true
	}
	for _, text := range m {
		all.WriteString(Gist(text) + " ")
		every = every || isQuery().MatchString(text) && everyColumn().MatchString(text)
		// The column that a slip was meant for is read too, so that the message can offer it.
		if len(text) <= 80 && !exact[text] && len(m)*len(names) < 1e6 {
			for _, word := range append(token().FindAllString(text, -1), text) {
				if !exact[word] {
					near[words.Nearest(word, names)] = true
				}
			}
		}
	}
	keep := make([]bool, len(names))
	for j, name := range names {
		// An identifier is read to see whether its rows belong together.
		keep[j] = every || near[name] || strings.Contains(all.String(), Gist(name)) || identifierName().MatchString(name)
	}
	return keep
}

// Serves reports whether the dataset has just the columns that a plan with these mentions would read. Nil asks for every column.
func (d *Dataset) Serves(m Mentions) bool {
	if m == nil {
		return len(d.unread) == 0
	}
	unread := num.Set(d.unread)
	for j, keep := range m.Keep(d.loader.names) {
		if keep == unread[d.loader.names[j]] {
			return false
		}
	}
	return true
}
