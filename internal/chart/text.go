package chart

import (
	"html"
	"strings"
	"unicode"

	"dossier/internal/lazy"

	"github.com/rivo/uniseg"
)

const (
	fontSize   = 12
	lineHeight = 15
)

// textWidth estimates a label's width in pixels. The reader's font is
// unknown, so it errs on the wide side.
func textWidth(text string) float64 {
	ems := 0.0
	for _, r := range text {
		switch {
		case strings.ContainsRune("iljI.,:;'|! ", r):
			ems += 0.32
		case strings.ContainsRune("ftr()[]-/", r):
			ems += 0.42
		case strings.ContainsRune("mwMW@%…", r):
			ems += 0.98
		case r > unicode.MaxLatin1 && uniseg.StringWidth(string(r)) == 2:
			ems += 1.1
		case unicode.IsUpper(r) || r == '−':
			ems += 0.76
		default:
			ems += 0.64
		}
	}
	return ems * fontSize
}

// wrap breaks text into at most the given number of lines, after a space or
// a name's punctuation where it can. Text that is left over ends in an ellipsis.
func wrap(text string, width float64, most int) []string {
	var lines []string
	rest := []rune(strings.Join(strings.Fields(text), " "))
	for len(lines) < most && textWidth(string(rest)) > width {
		end, used, lastBreak := 0, 0.0, 0
		for ; end == 0 || used+textWidth(string(rest[end])+"…") <= width; end++ {
			used += textWidth(string(rest[end]))
			hump := unicode.IsLower(rest[end]) && end+1 < len(rest) && unicode.IsUpper(rest[end+1])
			decimal := rest[end] == '.' && end+1 < len(rest) && unicode.IsDigit(rest[end+1])
			if !decimal && (hump || strings.ContainsRune(" _.-/", rest[end])) && used > width/3 {
				lastBreak = end + 1
			}
		}
		if len(lines) == most-1 {
			return append(lines, string(rest[:end])+"…")
		}
		if lastBreak > 0 {
			end = lastBreak
		}
		lines, rest = append(lines, strings.TrimSpace(string(rest[:end]))), rest[end:]
	}
	return append(lines, string(rest))
}

// shorten drops the middle of text that is too wide, since names that are alike tend to differ at an end.
func shorten(text string, width float64) string {
	runes := []rune(text)
	for keep := min(len(runes)/2, int(width/fontSize*2)); textWidth(text) > width && keep >= 0; keep-- {
		text = string(runes[:keep]) + "…" + string(runes[len(runes)-keep:])
	}
	return text
}

var longName = lazy.Regexp(`\S{25,}`)

// Breakable escapes text for HTML, and lets very long names break after their underscores.
func Breakable(text string) string {
	return longName().ReplaceAllStringFunc(escape(text), func(name string) string { return strings.ReplaceAll(name, "_", "_<wbr>") })
}

// escape makes text safe in HTML and in XML, which allows no control characters.
func escape(text string) string {
	return html.EscapeString(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == 0xFFFE || r == 0xFFFF {
			return ' '
		}
		return r
	}, text))
}
