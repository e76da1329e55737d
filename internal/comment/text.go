package comment

import (
	"cmp"
	"html"
	"strings"
	"unicode"

	"dossier/internal/lazy"
	"dossier/internal/prose"
	"dossier/internal/words"
)

// The most characters shown of a name and of a passage.
const (
	longName    = 120
	longPassage = 700
)

// Both services look for mentions and references after they undo escapes, and
// skip only code. So a word is either of a form known to be inert, or is code.
var (
	inert = lazy.Regexp(`^[("'“‘]*[+−±]?[\pL\pN][\pL\pM\pN]*(?:[-–'’.,/_×][\pL\pN][\pL\pM\pN]*)*(?:%[.,;:)]*|["'”’.,;:)?!…。、，]*)$`)
	// linked has the words of that form that still link: commits, hosts, and keys such as GH-26.
	linked = lazy.Regexp(`(?i)\b[0-9a-f]{7,}\b|www\.|[a-z]-\d|ghsa-`)
	// symbol has the signs that mean nothing between spaces, and listNumber a word that would start a list.
	symbol     = lazy.Regexp(`^[-+=<>&/≤≥≠≈±×−–—→·…]$`)
	listNumber = lazy.Regexp(`^\d+[.)]$`)
)

// disarm also hides commands and markers from the bots that read a comment's source. U+2060 has no width.
var disarm = strings.NewReplacer("@", "@\u2060", "<!--", "<!\u2060--", `\|`, "\\\u2060|")

// line keeps text on one line, in its written order, and within a length.
func line(text string, most int) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.IsSpace(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, words.Shorten(text, most))
}

// An address in a param or a spec may have a password before its host, or a token in its query.
var (
	credentials = lazy.Regexp(`://\S*@`)
	query       = lazy.Regexp(`(://[^\s?]*)\?\S+`)
)

func withoutSecrets(text string) string {
	return query().ReplaceAllString(credentials().ReplaceAllString(text, "://…@"), "$1?…")
}

// passage writes a report's text so that it shows as written, and does nothing.
func passage(text string) string { return escape(line(text, longPassage)) }

// name is passage for a short text, and is never empty.
func name(text string) string { return cmp.Or(escape(line(text, longName)), "(blank)") }

func escape(text string) string {
	parts := strings.Fields(text)
	for i, word := range parts {
		switch {
		case i > 0 && symbol().MatchString(word):
			parts[i] = html.EscapeString(word)
		case !inert().MatchString(word) || linked().MatchString(word) || i == 0 && listNumber().MatchString(word):
			parts[i] = code(word)
		}
	}
	return strings.Join(parts, " ")
}

// code writes a line that is not blank as a code span.
func code(text string) string {
	text = disarm.Replace(text)
	fence := prose.FenceFor(text, 1)
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

// row writes a table's row from cells that are already escaped.
func row(cells ...string) string {
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(cell, "|", `\|`)
	}
	return "| " + strings.Join(cells, " | ") + " |\n"
}

// right goes before the title of a column of numbers. No escaped text has a tab.
const right = "\t"

// header starts a table.
func header(titles ...string) string {
	rule := "|"
	for i, title := range titles {
		var numeric bool
		if titles[i], numeric = strings.CutPrefix(title, right); numeric {
			rule += "---:|"
		} else {
			rule += "---|"
		}
	}
	return row(titles...) + rule + "\n"
}

// diffLine keeps a line of a diff from starting a quick action, which some GitLab versions find even within a fence.
func diffLine(text string) string {
	text = line(withoutSecrets(text), 200)
	hunk := hunkStart().FindString(text)
	if hunk == "" && !strings.ContainsAny(text[:min(1, len(text))], "+- ") {
		text = " " + text
	}
	return hunk + disarm.Replace(text[len(hunk):]) + "\n"
}

var hunkStart = lazy.Regexp(`^@@ [-+,\d ]+ @@$`)

// quoted writes a Mermaid string. Mermaid has no escape that holds through all
// of its passes, so the signs that any of them reads become their wide forms.
func quoted(text string, most int) string {
	text = strings.Map(func(r rune) rune {
		if strings.ContainsRune("\"#$&*:;<>@[\\]^`{|}~", r) {
			return r - '!' + '！'
		}
		return r
	}, line(text, most))
	text = strings.NewReplacer("%%", "％％", "ﬂ°", "fl°", "¶ß", "¶ ß").Replace(text) // a comment, and its own stand-ins for entities
	return `"` + cmp.Or(strings.Join(strings.Fields(text), " "), "(blank)") + `"`
}
