package prose

import (
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer/html"
	"github.com/yuin/goldmark/v2/util"
)

// newParser reads footnotes, and CommonMark's blocks other than HTML. The priorities are goldmark's own.
func newParser(more ...parser.Option) parser.Parser {
	return parser.New(append(more,
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(
			util.Prioritized(parser.NewSetextHeadingParser(), 100),
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized(parser.NewListParser(), 300),
			util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500),
			util.Prioritized(parser.NewATXHeadingParser(), 600),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
			util.Prioritized(parser.NewBlockquoteParser(), 800),
			util.Prioritized(parser.NewParagraphParser(), 1000)),
		parser.WithExtensions(extension.NewFootnoteParser()))...)
}

var wholeParser = sync.OnceValue(func() parser.Parser {
	return newParser(
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 100),
			util.Prioritized(parser.NewLinkParser(), 200),
			util.Prioritized(parser.NewAutoLinkParser(), 300),
			util.Prioritized(parser.NewEmphasisParser(), 500)),
		parser.WithParagraphTransformers(util.Prioritized[parser.ParagraphTransformer](parser.LinkReferenceParagraphTransformer, 100)),
		parser.WithExtensions(extension.NewGFMParser()))
})

func parse(source []byte) ast.Node { return wholeParser().Parse(source) }

// newRenderer prefixes the ids of footnotes with the scope.
func newRenderer(scope string) html.Renderer {
	return html.New(html.WithExtensions(extension.NewGFMHTMLRenderer(), extension.NewFootnoteHTMLRenderer(extension.WithIDPrefix(scope+":"))))
}

func walk(root ast.Node, visit func(ast.Node)) {
	visit(root)
	for child := root.FirstChild(); child != nil; child = child.NextSibling() {
		walk(child, visit)
	}
}

// textOf returns what a reader sees of a node, without footnote marks.
func textOf(root ast.Node, source []byte) string {
	var out strings.Builder
	walk(root, func(n ast.Node) {
		switch n := n.(type) {
		case *ast.CodeSpan:
			out.WriteString(n.Value.Value(source))
		case *ast.AutoLink:
			out.WriteString(n.Label.Value(source))
		case *ast.Text:
			if out.WriteString(n.Value.Value(source)); n.SoftLineBreak() || n.HardLineBreak() {
				out.WriteByte('\n')
			}
		}
	})
	return out.String()
}
