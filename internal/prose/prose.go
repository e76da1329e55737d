// Package prose handles the author's Markdown: CommonMark with GitHub's tables,
// footnotes and other extensions. HTML in it is text, never markup, and an
// image that was not replaced becomes a link, so that a report makes no request.
package prose

import (
	"regexp"
	"sort"
	"strconv"
	"strings"
	"unicode"

	"dossier/internal/lazy"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/text"
)

// A survey is where a source has code and images.
type survey struct {
	code   []text.Index
	images map[int]bool
}

func surveyOf(source string) (s survey) {
	s.images = map[int]bool{}
	walk(parse([]byte(source)), func(n ast.Node) {
		switch n := n.(type) {
		case *ast.CodeBlock:
			for _, line := range n.Value.Segments() {
				s.code = append(s.code, text.NewIndexFromSegment(line))
			}
		case *ast.CodeSpan:
			s.code = append(s.code, n.Value.Indices()...)
		case *ast.Image:
			s.images[n.Pos()] = true
		}
	})
	return s
}

func (s survey) inCode(offset int) bool {
	i := sort.Search(len(s.code), func(i int) bool { return s.code[i].Stop > offset })
	return i < len(s.code) && s.code[i].Start <= offset
}

// rewrite replaces each match of a pattern, knowing where it starts.
func rewrite(source string, pattern *regexp.Regexp, replace func(match string, offset int) string) string {
	var out strings.Builder
	done := 0
	for _, span := range pattern.FindAllStringIndex(source, -1) {
		out.WriteString(source[done:span[0]])
		out.WriteString(replace(source[span[0]:span[1]], span[0]))
		done = span[1]
	}
	return out.String() + source[done:]
}

// Unclosed reports whether a code fence is left open, which would swallow the rest of a Markdown report.
func Unclosed(source string) bool {
	return surveyOf(source + "\n\nend").inCode(len(source) + 2)
}

// risky matches an escape, an autolink, a footnote's label, an image's mark or a tag's start.
var risky = lazy.Regexp(`\\.|<[A-Za-z][A-Za-z0-9+.-]+:[^\s<>]*>|<[\w.+-]+@[\w.-]+>|\[\^[^\]\s<]+\]|!|<`)

// A Passage is one cell's Markdown, ready for a page.
type Passage struct {
	// Markdown means the same to any other reader as it does to ours.
	Markdown string
	HTML     string
	Headings []Heading
}

// A Heading is an entry for the contents.
type Heading struct {
	Level        int
	Text, Anchor string
}

// NewPassage converts a source. The scope keeps its footnotes apart from those of other passages.
func NewPassage(source, scope string, anchors Anchors) (Passage, error) {
	s, defined := surveyOf(source), noteLabels(source)
	p := Passage{Markdown: strings.Trim(rewrite(source, risky(), func(match string, offset int) string {
		switch {
		case s.inCode(offset):
		case match == "<" || match == `\<`: // an address just before it would take a backslash for its own
			return "&lt;"
		case match == "!" && s.images[offset]:
			return ""
		case match == "!" && s.images[offset+1], strings.HasSuffix(match, "!") && strings.HasPrefix(source[offset+len(match):], "["):
			return "&#33;" // the other changes could make it an image's
		case defined[match]:
			return "[^" + scope + "-" + match[2:]
		}
		return match
	}), "\n")}

	markdown := []byte(p.Markdown)
	root := parse(markdown)
	keepFirstNotes(root, markdown)
	walk(root, func(n ast.Node) {
		if h, ok := n.(*ast.Heading); ok {
			h.Level = max(h.Level, 2) // the report's title is the one first-level heading
			title := strings.TrimSpace(textOf(h, markdown))
			anchor := anchors.For(title)
			p.Headings = append(p.Headings, Heading{h.Level, title, anchor})
			h.SetAttribute("id", text.NewMultiLineValueFromString(anchor, text.IdentityDecoder))
		}
	})
	var out strings.Builder
	err := newRenderer(scope).Render(&out, markdown, root)
	p.HTML = strings.NewReplacer("<table>", `<div class="scroll"><table>`, "</table>", "</table></div>").Replace(out.String())
	return p, err
}

// Anchors names a page's headings as GitHub does, so that links work in every format.
// For each one in use, it has the last number that was added to it, plus 1.
type Anchors map[string]int

// For returns the next heading's anchor.
func (used Anchors) For(heading string) string {
	slug := strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.In(r, unicode.L, unicode.N, unicode.M):
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
	anchor := slug
	for n := max(1, used[slug]); used[anchor] > 0 || anchor == ""; n++ {
		anchor, used[slug] = slug+"-"+strconv.Itoa(n), n+1
	}
	used[anchor] = 1
	return anchor
}
