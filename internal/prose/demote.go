package prose

import (
	"strings"

	"dossier/internal/lazy"

	"github.com/yuin/goldmark/v2/ast"
)

var (
	hashes    = lazy.Regexp(`^#{1,6}(?:[ \t\r\n]|$)`)
	underline = lazy.Regexp(`^[^\n]*\n[^\n]*`)
)

// Demote moves a source's headings down together, so that none is above a level.
func Demote(source string, level int) string {
	var headings []*ast.Heading
	top := level
	walk(parse([]byte(source)), func(n ast.Node) {
		if h, ok := n.(*ast.Heading); ok {
			headings, top = append(headings, h), min(top, h.Level)
		}
	})
	if top == level {
		return source
	}
	var out strings.Builder
	done := 0
	for _, h := range headings {
		marks, start := strings.Repeat("#", min(6, h.Level+level-top)), h.Pos()
		if hashes().MatchString(source[start:]) {
			out.WriteString(source[done:start] + marks)
			done = start + h.Level
		} else if lines := h.Source(); len(lines) > 0 { // an underline has only two levels
			out.WriteString(source[done:lines[0].Start] + marks)
			for _, line := range lines {
				out.WriteString(" " + strings.TrimSpace(source[line.Start:line.Stop]))
			}
			last := lines[len(lines)-1].Start
			done = last + len(underline().FindString(source[last:]))
		}
	}
	return out.String() + source[done:]
}
