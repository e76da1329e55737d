package prose

import (
	"strings"

	"dossier/internal/lazy"

	"github.com/yuin/goldmark/v2/ast"
)

// imageSpan finds where an image ends, which the parser does not say.
var imageSpan = lazy.Regexp(`^!\[(?:\\.|\[[^\]]*\]|[^\]\\])*\](?:\((?:\\.|<[^>\n]*>|"[^"]*"|\([^()]*\)|[^()])*\)|\[[^\]]*\])?`)

// ReplaceImages replaces each image for which replace gives any text.
func ReplaceImages(source string, replace func(address, alt string) string) string {
	if !strings.Contains(source, "![") {
		return source
	}
	var images []*ast.Image
	content := []byte(source)
	walk(parse(content), func(n ast.Node) {
		if image, ok := n.(*ast.Image); ok {
			images = append(images, image)
		}
	})
	var out strings.Builder
	done := 0
	for _, image := range images {
		span := imageSpan().FindString(source[image.Pos():])
		if span == "" || image.Pos() < done {
			continue
		}
		var alt []byte
		walk(image, func(n ast.Node) {
			switch n := n.(type) {
			case *ast.CodeSpan:
				alt = append(alt, n.Value.Value(content)...)
			case *ast.Text:
				if alt = append(alt, n.Value.Value(content)...); n.SoftLineBreak() {
					alt = append(alt, ' ')
				}
			}
		})
		if replacement := replace(image.Destination.Value(content), string(alt)); replacement != "" {
			out.WriteString(source[done:image.Pos()] + replacement)
			done = image.Pos() + len(span)
		}
	}
	return out.String() + source[done:]
}
