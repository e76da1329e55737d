package prose

import (
	"regexp"
	"strings"
	"unicode"
)

var (
	placeholder = regexp.MustCompile(`\{\{[^{}\n]*\}\}`)
	dottedName  = regexp.MustCompile(`^(params\.\w+|[\w-]+\.\w+\.\w+)$`)
)

// Fill replaces each {{ name }} with its value, as text. Lookup gets the name
// and the placeholder as it is written. In code, only what looks like one of
// our names is replaced, so that other template languages can be quoted.
func Fill(source string, lookup func(name, written string) string) string {
	s := surveyOf(source)
	return rewrite(source, placeholder, func(written string, offset int) string {
		name := strings.TrimSpace(written[2 : len(written)-2])
		switch {
		case !s.inCode(offset):
			return Escape(lookup(name, written))
		case dottedName.MatchString(name):
			// Code has no escapes, so what could end it must go.
			return strings.NewReplacer("`", "'", "~~~", "~ ~ ~").Replace(oneLine(lookup(name, written)))
		}
		return written
	})
}

var (
	// markup matches what could start emphasis, a link, a tag, an entity, maths or a bare address.
	markup = regexp.MustCompile("[\\\\`*\\[\\]<>|~$#@!{]|&[#\\w]+;|://|(?i:www)\\.|[\\pL\\pN]_+[\\pL\\pN]|_")
	// blockStart matches what would make a line a list item, a rule or a heading's underline.
	blockStart = regexp.MustCompile(`^(\d+)([.)])( |$)|^()([-+=:])()`)
)

// Escape writes any text as one line of Markdown that shows just that text.
func Escape(text string) string {
	escaped := markup.ReplaceAllStringFunc(strings.TrimSpace(oneLine(text)), func(match string) string {
		switch {
		case len(match) > 1 && strings.Contains(match, "_") && match[0] != '&':
			return match // inside a word, an underscore is plain
		case strings.EqualFold(match, "www."):
			return match[:3] + `\.`
		}
		return `\` + match
	})
	return blockStart.ReplaceAllString(escaped, `${1}\${2}${5}${3}`)
}

func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// Fenced writes a block of code, inside a longer fence than any in it.
func Fenced(language, code string) string {
	fence := "```"
	for strings.Contains(code, fence) {
		fence += "`"
	}
	return fence + language + "\n" + strings.TrimRight(code, "\n") + "\n" + fence
}
