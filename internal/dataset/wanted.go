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
)

// Keep picks the columns to read. It errs towards too many.
func (m Mentions) Keep(names []string) []bool {
	var all strings.Builder
	every := false
	for _, text := range m {
		gist := Gist(text)
		all.WriteString(gist + " ")
		every = every || strings.Contains(gist, "select") && isQuery().MatchString(text) && everyColumn().MatchString(text)
	}
	keep := make([]bool, len(names))
	var unkept []string
	for j, name := range names {
		// An identifier is read to see whether its rows belong together.
		if keep[j] = every || strings.Contains(all.String(), Gist(name)) || namesIdentifier(name); !keep[j] {
			unkept = append(unkept, name)
		}
	}
	// The column that a slip was meant for is read too, so that the message can offer it.
	near := m.slipsFor(unkept, names)
	for j, name := range names {
		keep[j] = keep[j] || near[name]
	}
	return keep
}

// slipsFor returns the names that a mention may be a slip for. It skips the words that are near none of the unkept.
func (m Mentions) slipsFor(unkept, names []string) map[string]bool {
	exact, near := num.Set(names), map[string]bool{}
	for _, text := range m {
		if len(text) > 80 || exact[text] || len(m)*len(names) >= 1e6 {
			continue
		}
		for _, word := range append(strings.FieldsFunc(text, partsWords), text) {
			if !exact[word] && words.Nearest(word, unkept) != "" {
				near[words.Nearest(word, names)] = true
			}
		}
	}
	return near
}

func partsWords(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) && r != '_' }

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
