// Package prose handles the author's Markdown: CommonMark with GitHub's tables,
// footnotes and other extensions. HTML in it is text, never markup, and an
// image that was not replaced becomes a link, so that a report makes no request.
package prose

import (
	"bytes"
	"html"
	"reflect"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"dossier/internal/lazy"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

func without(all []util.PrioritizedValue, unwanted any) []util.PrioritizedValue {
	return slices.DeleteFunc(all, func(p util.PrioritizedValue) bool { return reflect.TypeOf(p.Value) == reflect.TypeOf(unwanted) })
}

func blockParsers() []util.PrioritizedValue {
	return append(without(parser.DefaultBlockParsers(), parser.NewHTMLBlockParser()), util.Prioritized(noteParser{extension.NewFootnoteBlockParser()}, 999))
}

// converter prefixes the ids of footnotes with the scope.
func converter(scope string) goldmark.Markdown {
	return goldmark.New(
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(blockParsers()...),
			parser.WithInlineParsers(without(parser.DefaultInlineParsers(), parser.NewRawHTMLParser())...),
			parser.WithInlineParsers(util.Prioritized(footnotes{}, 101)), // ahead of links
			parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
			parser.WithASTTransformers(util.Prioritized(footnotes{}, 999)))),
		goldmark.WithExtensions(extension.GFM),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(
			util.Prioritized(extension.NewFootnoteHTMLRenderer(extension.WithFootnoteIDPrefix(scope+":")), 500))))
}

var unscoped = sync.OnceValue(func() parser.Parser { return converter("").Parser() })

func parse(source []byte) ast.Node { return unscoped().Parse(text.NewReader(source)) }

func walk(root ast.Node, visit func(ast.Node)) {
	visit(root)
	for child := root.FirstChild(); child != nil; child = child.NextSibling() {
		walk(child, visit)
	}
}

// A survey is where a source has code and images.
type survey struct {
	code   []text.Segment
	images map[int]bool
}

func surveyOf(source string) (s survey) {
	s.images = map[int]bool{}
	walk(parse([]byte(source)), func(n ast.Node) {
		switch n := n.(type) {
		case *ast.CodeBlock, *ast.FencedCodeBlock:
			s.code = append(s.code, n.Lines().Sliced(0, n.Lines().Len())...)
		case *ast.Text:
			if n.Parent().Kind() == ast.KindCodeSpan {
				s.code = append(s.code, n.Segment)
			}
		case *ast.Image:
			s.images[n.Pos()] = true
		}
	})
	slices.SortFunc(s.code, func(a, b text.Segment) int { return a.Stop - b.Stop }) // footnotes have moved to the end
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
		case match == "<":
			return `\<`
		case match == "!" && s.images[offset]:
			return ""
		case defined[match]:
			return "[^" + scope + "-" + match[2:]
		}
		return match
	}), "\n")}

	c, markdown := converter(scope), []byte(p.Markdown)
	root := c.Parser().Parse(text.NewReader(markdown))
	var out bytes.Buffer
	var err error
	walk(root, func(n ast.Node) {
		if h, ok := n.(*ast.Heading); ok && err == nil {
			h.Level = max(h.Level, 2) // the report's title is the one first-level heading
			out.Reset()
			err = c.Renderer().Render(&out, markdown, h)
			title := plain(out.String())
			p.Headings = append(p.Headings, Heading{h.Level, title, anchors.For(title)})
			h.SetAttributeString("id", []byte(p.Headings[len(p.Headings)-1].Anchor))
		}
	})
	if out.Reset(); err == nil {
		err = c.Renderer().Render(&out, markdown, root)
	}
	p.HTML = strings.NewReplacer("<table>", `<div class="scroll"><table>`, "</table>", "</table></div>").Replace(out.String())
	return p, err
}

var tag = lazy.Regexp(`<sup .*?</sup>|<[^>]*>`)

// plain strips our own renderer's tags, and footnote marks with them.
func plain(markup string) string {
	return strings.TrimSpace(html.UnescapeString(tag().ReplaceAllString(markup, "")))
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
