package prose

import (
	"slices"
	"strings"

	"dossier/internal/lazy"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"
)

// imageSpan finds where an image ends, which the parser does not say.
var imageSpan = lazy.Regexp(`^!\[(?:\\.|\[[^\]]*\]|[^\]\\])*\](?:\((?:\\.|<[^>\n]*>|"[^"]*"|\([^()]*\)|[^()])*\)|\[[^\]]*\])?`)

// ReplaceImages replaces each image for which replace gives any text.
func ReplaceImages(source string, replace func(address, alt string) string) string {
	if !strings.Contains(source, "![") {
		return source
	}
	var images []*ast.Image
	walk(parse([]byte(source)), func(n ast.Node) {
		if image, ok := n.(*ast.Image); ok {
			images = append(images, image)
		}
	})
	// Footnotes are parsed to the end, so the tree's order is not the source's.
	slices.SortFunc(images, func(a, b *ast.Image) int { return a.Pos() - b.Pos() })
	var out strings.Builder
	done := 0
	for _, image := range images {
		span := imageSpan().FindString(source[image.Pos():])
		if span == "" || image.Pos() < done {
			continue
		}
		var alt []byte
		walk(image, func(n ast.Node) {
			if t, ok := n.(*ast.Text); ok {
				if alt = append(alt, t.Value([]byte(source))...); t.SoftLineBreak() {
					alt = append(alt, ' ')
				}
			}
		})
		if replacement := replace(string(util.UnescapePunctuations(image.Destination)), string(util.UnescapePunctuations(alt))); replacement != "" {
			out.WriteString(source[done:image.Pos()] + replacement)
			done = image.Pos() + len(span)
		}
	}
	return out.String() + source[done:]
}
