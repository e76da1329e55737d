package prose

import (
	"strings"

	"dossier/internal/lazy"

	"github.com/yuin/goldmark/v2/ast"
	notes "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/text"
)

// keepFirstNotes unlabels each note whose label an earlier one has. GitHub shows the first, and goldmark would show the last.
func keepFirstNotes(root ast.Node, source []byte) {
	seen := map[string]bool{}
	walk(root, func(n ast.Node) {
		if note, ok := n.(*notes.FootnoteDefinition); ok {
			label := note.Label.Str(source)
			if seen[label] {
				note.Label = text.SingleLineValue{}
			}
			seen[label] = true
		}
	})
}

var definition = lazy.Regexp(`\[\^[^\]\s]+\]:`)

// noteLabels returns each [^label] that a colon follows somewhere.
func noteLabels(source string) map[string]bool {
	labels := map[string]bool{}
	for _, match := range definition().FindAllString(source, -1) {
		labels[strings.TrimSuffix(match, ":")] = true
	}
	return labels
}
