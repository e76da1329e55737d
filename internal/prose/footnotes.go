package prose

import (
	"bytes"
	"cmp"
	"strings"

	"dossier/internal/lazy"

	"github.com/yuin/goldmark/ast"
	notes "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// A noteParser reads notes, and gathers them in one list.
type noteParser struct{ parser.BlockParser }

// Close leaves a note that is inside another where it is. The list would otherwise be put inside itself, and lost.
func (p noteParser) Close(note ast.Node, reader text.Reader, pc parser.Context) {
	for above := note.Parent(); above != nil; above = above.Parent() {
		if above.Kind() == notes.KindFootnote {
			return
		}
	}
	p.BlockParser.Close(note, reader, pc)
}

// footnotes ties marks to their notes. It stands in for goldmark's inline
// parser and transformer, which each go through all the notes for every one.
type footnotes struct{}

// A register has a text's notes. Those that are cited are in order of their first marks.
type register struct {
	list       *notes.FootnoteList
	byLabel    map[string]*notes.Footnote
	all, cited []*notes.Footnote
	// marks counts each note's.
	marks map[*notes.Footnote]int
}

var registerKey = parser.NewContextKey()

// registerOf takes any node of a text whose blocks are parsed.
func registerOf(n ast.Node, pc parser.Context) *register {
	return pc.ComputeIfAbsent(registerKey, func() any {
		r := &register{byLabel: map[string]*notes.Footnote{}, marks: map[*notes.Footnote]int{}}
		for n.Parent() != nil {
			n = n.Parent()
		}
		walk(n, func(n ast.Node) {
			if list, ok := n.(*notes.FootnoteList); ok {
				r.list = list
			} else if note, ok := n.(*notes.Footnote); ok {
				r.all, r.byLabel[string(note.Ref)] = append(r.all, note), cmp.Or(r.byLabel[string(note.Ref)], note)
			}
		})
		return r
	}).(*register)
}

// longestLabel is CommonMark's limit for a link's.
const longestLabel = 999

func (footnotes) Trigger() []byte { return []byte("![") }

// Parse reads a mark. It takes an exclamation mark before one too, which would otherwise start an image.
func (footnotes) Parse(parent ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	line, at := reader.PeekLine()
	afterBang, exclaims := bytes.CutPrefix(line, []byte("!"))
	rest, opens := bytes.CutPrefix(afterBang, []byte("[^"))
	if !opens {
		return nil
	}
	end := util.FindClosure(rest[:min(len(rest), longestLabel)], '[', ']', false, false) //nolint:staticcheck // the notes' own labels are read with it
	r := registerOf(parent, pc)
	note := r.byLabel[string(rest[:max(0, end)])]
	if note == nil {
		return nil
	}
	if r.marks[note] == 0 {
		r.cited = append(r.cited, note)
		note.Index = len(r.cited)
	}
	mark := notes.NewFootnoteLink(note.Index)
	mark.RefIndex = r.marks[note]
	r.marks[note]++
	if reader.Advance(len(line) - len(rest) + end + 1); exclaims {
		parent.AppendChild(parent, ast.NewTextSegment(at.WithStop(at.Start+1)))
	}
	return mark
}

// Transform puts the cited notes at the end, each with a way back to its marks, and drops the others.
func (footnotes) Transform(root *ast.Document, _ text.Reader, pc parser.Context) {
	r := registerOf(root, pc)
	if r.list == nil {
		return
	}
	r.list.Parent().RemoveChild(r.list.Parent(), r.list)
	for _, note := range r.all {
		note.Parent().RemoveChild(note.Parent(), note)
	}
	for _, note := range r.cited {
		var end ast.Node = note
		if ast.IsParagraph(note.LastChild()) {
			end = note.LastChild()
		}
		for i := range r.marks[note] {
			back := notes.NewFootnoteBacklink(note.Index)
			back.RefIndex = i
			end.AppendChild(end, back)
		}
		r.list.AppendChild(r.list, note)
	}
	if r.list.HasChildren() {
		root.AppendChild(root, r.list)
	}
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
