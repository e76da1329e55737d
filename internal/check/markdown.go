package check

import (
	"strings"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer/html"
)

// Rendered returns Markdown as a reader shows it that has GitHub's extensions and allows raw HTML.
func Rendered(t T, markdown string) string {
	t.Helper()
	var page strings.Builder
	root := parser.New(parser.WithExtensions(extension.NewGFMParser(), extension.NewFootnoteParser())).ParseStringSource(markdown)
	renderer := html.New(html.WithUnsafe(), html.WithExtensions(extension.NewGFMHTMLRenderer(), extension.NewFootnoteHTMLRenderer()))
	OK(t, renderer.RenderStringSource(&page, markdown, root))
	return page.String()
}
