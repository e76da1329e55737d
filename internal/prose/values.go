package prose

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"dossier/internal/lazy"
	"dossier/internal/words"
)

var (
	placeholder = lazy.Regexp(`\{\{[^{}\n]*\}\}`)
	dottedName  = lazy.Regexp(`^(params\.\w+|[\w-]+\.\w+\.\w+(\[.*\])?)(:\S+)?$`)
	reference   = lazy.Regexp(`^([\w-]+)(?:\.(figure|table)(?:\[([1-9]\d{0,3})\])?)?$`)
)

// Fill replaces each {{ name }}, other than a reference, with its value, as text. Lookup gets the name
// and the placeholder as it is written. In code, only what looks like one of
// our names is replaced, so that other template languages can be quoted.
func Fill(source string, lookup func(name, written string) string) string {
	if !strings.Contains(source, "{{") {
		return source
	}
	s := surveyOf(source)
	return rewrite(source, placeholder(), func(written string, offset int) string {
		name := strings.TrimSpace(written[2 : len(written)-2])
		switch _, refers := referenceOf(name); {
		case refers:
		case !s.inCode(offset):
			return Escape(lookup(name, written))
		case dottedName().MatchString(name):
			// Code has no escapes, so what could end it must go.
			return strings.NewReplacer("`", "'", "~~~", "~ ~ ~").Replace(words.Line(lookup(name, written)))
		}
		return written
	})
}

// A Reference is {{ ID }}, {{ ID.figure }} or {{ ID.table[2] }}.
type Reference struct {
	// Kind is figure, table or empty. Number counts the cell's own, from 1.
	Cell, Kind string
	Number     int
}

func referenceOf(name string) (Reference, bool) {
	match := reference().FindStringSubmatch(name)
	if match == nil || match[1] == "params" {
		return Reference{}, false
	}
	number, _ := strconv.Atoi(match[3]) // digits, or nothing
	return Reference{match[1], match[2], max(1, number)}, true
}

// Refer replaces each reference outside code with a name, which is a link unless its anchor is empty.
func Refer(source string, resolve func(r Reference, written string) (name, anchor string)) string {
	if !strings.Contains(source, "{{") {
		return source
	}
	s := surveyOf(source)
	return rewrite(source, placeholder(), func(written string, offset int) string {
		r, refers := referenceOf(strings.TrimSpace(written[2 : len(written)-2]))
		if !refers || s.inCode(offset) {
			return written
		}
		return Link(resolve(r, written))
	})
}

// Link writes a name that leads to an anchor on the page, or just the name if there is none.
func Link(name, anchor string) string {
	if anchor == "" {
		return Escape(name)
	}
	return "[" + Escape(name) + "](#" + anchor + ")"
}

var (
	// markup matches what could start emphasis, a link, a tag, an entity, maths or a bare address.
	markup = lazy.Regexp("[\\\\`*\\[\\]<>|~$#@!{]|&[#\\w]+;|://|(?i:www)\\.|_+")
	// blockStart matches what would make a line a list item, a rule or a heading's underline.
	blockStart = lazy.Regexp(`^(\d+)([.)])( |$)|^()([-+=:])()`)
)

// Escape writes any text as one line of Markdown that shows just that text.
func Escape(text string) string {
	if text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !inWord(r) }) {
		return text // as most names and counts are, and the patterns are slow
	}
	line := strings.TrimSpace(words.Line(text))
	escaped := rewrite(line, markup(), func(match string, offset int) string {
		before, _ := utf8.DecodeLastRuneInString(line[:offset])
		after, _ := utf8.DecodeRuneInString(line[offset+len(match):])
		switch {
		case match[0] == '_' && inWord(before) && inWord(after):
			return match // inside a word, an underscore is plain
		case match[0] == '_':
			return strings.Repeat(`\_`, len(match))
		case strings.EqualFold(match, "www."):
			return match[:3] + `\.`
		}
		return `\` + match
	})
	return blockStart().ReplaceAllString(escaped, `${1}\${2}${5}${3}`)
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// Fenced writes a block of code, inside a longer fence than any in it.
func Fenced(language, code string) string {
	fence := FenceFor(code, 3)
	return fence + language + "\n" + strings.TrimRight(code, "\n") + "\n" + fence
}

// FenceFor returns more backticks than the text has in a row, and at least so many.
func FenceFor(text string, least int) string {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}
