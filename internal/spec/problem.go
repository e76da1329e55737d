package spec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"dossier/internal/words"

	"github.com/rivo/uniseg"
)

// A Problem is a message about a place in a spec. Line and Column count from 1.
type Problem struct {
	Line, Column int
	// Length is the number of characters to underline.
	Length  int
	Message string
	source  *source
	// final marks the refusal of a spec that is past a limit.
	final bool
}

// Problems are all the faults found in one spec, in order of position.
type Problems struct {
	list []Problem
	// more is whether checking stopped at these.
	more bool
}

// Err returns the problems recorded so far, or nil.
func (f *File) Err() error {
	if len(*f.problems) == 0 {
		return nil
	}
	if last := (*f.problems)[len(*f.problems)-1]; last.final {
		return &Problems{list: []Problem{last}}
	}
	list := slices.Clone((*f.problems)[:min(len(*f.problems), maxProblems)])
	slices.SortStableFunc(list, func(a, b Problem) int {
		return cmp.Or(slices.Index(f.sources, a.source)-slices.Index(f.sources, b.source), a.Line-b.Line, a.Column-b.Column)
	})
	return &Problems{slices.Compact(list), f.Stopped()}
}

func (p *Problems) Error() string {
	messages := make([]string, len(p.list))
	for i, problem := range p.list {
		messages[i] = fmt.Sprintf("%s:%d:%d: %s%s", words.Line(problem.source.name), problem.Line, problem.Column, words.Line(problem.Message), problem.excerpt())
	}
	if p.more {
		messages = append(messages, fmt.Sprintf("Checking stopped at its limit of %d problems.", maxProblems))
	}
	return strings.Join(messages, "\n\n")
}

// excerpt shows the problem's line, or the part of a long line around it, and underlines the place.
func (p Problem) excerpt() string {
	const reach = 70
	if p.Line > len(p.source.lines) {
		return ""
	}
	line := []rune(words.Line(connection().ReplaceAllStringFunc(p.source.lines[p.Line-1], masking)))
	start := min(p.Column-1, len(line))
	end := min(start+min(p.Length, reach), len(line))
	before, marked, after := string(line[:start]), string(line[start:end]), string(line[end:])
	if start > reach {
		before = "…" + string(line[start-reach:start])
	}
	if len(line) > end+reach {
		after = string(line[end:end+reach]) + "…"
	}
	return fmt.Sprintf("\n%5d | %s%s%s\n      | %s%s", p.Line, before, marked, after,
		strings.Repeat(" ", uniseg.StringWidth(before)), strings.Repeat("^", max(1, uniseg.StringWidth(marked))))
}

// Errorf records a problem at the node.
func (n *Node) Errorf(format string, args ...any) {
	if !n.file.Stopped() {
		*n.file.problems = append(*n.file.problems, Problem{n.line, n.column, n.length, words.Shorten(fmt.Sprintf(format, args...), maxMessage), n.source, false})
	}
}

// Faulty reports whether a problem has been recorded in the node or its key.
func (n *Node) Faulty() bool {
	if n == n.file.Root || len(*n.file.problems) == 0 || n.file.Stopped() {
		return len(*n.file.problems) > 0
	}
	here := func(p Problem) bool {
		return p.source == n.source && p.Line == n.line && p.Column >= n.column && p.Column < n.column+n.length
	}
	return slices.ContainsFunc(*n.file.problems, here) || n.Key != nil && n.Key.Faulty() || slices.ContainsFunc(n.Children, (*Node).Faulty)
}

// Within returns the place of a word inside a value, or else the value's own.
func (n *Node) Within(word string) *Node {
	if word == "" || n.file.Stopped() || !strings.Contains(n.text, word) {
		return n
	}
	for line := n.line; line <= len(n.source.lines); line++ {
		text, skipped := n.source.lines[line-1], 0
		if line == n.line {
			skipped = min(n.column-1, utf8.RuneCountInString(text))
			text = string([]rune(text)[skipped:])
		}
		if before, _, found := strings.Cut(text, word); found {
			return n.at(line, skipped+utf8.RuneCountInString(before)+1, utf8.RuneCountInString(word))
		}
	}
	return n
}
