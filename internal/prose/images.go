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
		alt := strings.ReplaceAll(textOf(image, content), "\n", " ")
		if replacement := replace(image.Destination.Value(content), alt); replacement != "" {
			out.WriteString(source[done:image.Pos()] + replacement)
			done = image.Pos() + len(span)
		}
	}
	return out.String() + source[done:]
}
