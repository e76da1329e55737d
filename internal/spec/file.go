// Package spec reads YAML into tagged structs, strictly. It keeps the position
// of every value, and collects all problems instead of stopping at the first.
package spec

import (
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"dossier/internal/lazy"

	"go.yaml.in/yaml/v4"
)

// A File is a parsed spec, and the problems found in it so far.
type File struct {
	Root *Node
	// Recorded has the params of a report that is built again. They get no more trust than the spec.
	Recorded map[string]string

	sources  []*source
	params   []*Param
	problems *[]Problem
	// nodes and bytes count towards the limits.
	nodes, bytes int
}

// A source is the spec's own text, or that of a file which it takes in.
type source struct {
	// name is for messages, and folder leads from the spec's folder to the file's.
	name, folder string
	lines        []string
}

type kind uint8

const (
	null kind = iota
	scalar
	list
	mapping
)

// A Node is a value in a spec, with aliases and merge keys expanded.
type Node struct {
	// Key is the node's name in its map, or nil.
	Key *Node
	// Children are a list's items or a map's values, in the file's order.
	Children []*Node

	kind                 kind
	text                 string
	quoted               bool
	line, column, length int
	file                 *File
	source               *source
	written              *yaml.Node
}

// Parse reads a spec. The name is for messages. An error is a [*Problems].
func Parse(name, text string) (*File, error) {
	f := &File{problems: new([]Problem)}
	if f.Root = f.open(name, ".", text).parse(text); f.Root == nil {
		return nil, f.Err()
	}
	return f, nil
}

// open adds a source, and returns the place where it starts.
func (f *File) open(name, folder, text string) *Node {
	f.sources = append(f.sources, &source{name, folder, strings.Split(text, "\n")})
	return &Node{file: f, source: f.sources[len(f.sources)-1], line: 1, column: 1, length: 1}
}

// parse reads the text that starts at the node. It returns nil after a fault.
func (n *Node) parse(text string) *Node {
	if !n.Spend(len(text)) {
		return nil
	}
	f, decoder := n.file, yaml.NewDecoder(strings.NewReader(text))
	var first, second yaml.Node
	err := decoder.Decode(&first)
	if err == nil {
		err = decoder.Decode(&second)
	}
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		p := n.source.syntaxProblem(err)
		n.at(p.Line, p.Column, 1).Errorf("%s", p.Message)
	case len(first.Content) == 0:
		n.Errorf("the spec is empty")
	case len(second.Content) > 0 && second.Content[0].ShortTag() != "!!null":
		n.at(second.Line, 1, 3).Errorf("a spec is one YAML document, but a second starts here")
	default:
		if root := f.expand(first.Content[0], nil); !f.Stopped() {
			return root
		}
	}
	return nil
}

// at returns another place in the node's source.
func (n *Node) at(line, column, length int) *Node {
	place := *n
	place.line, place.column, place.length = line, column, length
	return &place
}

// noBreakSpace matches one where YAML needs a plain space: in the indentation, or after a dash or a key.
var noBreakSpace = lazy.Regexp(`^[ -]*(\w+:)?\x{a0}`)

func (s *source) syntaxProblem(err error) Problem {
	fault, ok := errors.AsType[*yaml.LoadError](err)
	if !ok || fault.Mark.Line == 0 {
		return Problem{Line: 1, Column: 1, Message: "not valid YAML: " + err.Error()}
	}
	p := Problem{Line: fault.Mark.Line, Column: max(1, fault.Mark.Column), Message: "not valid YAML: " + fault.Message}
	line := s.lines[min(p.Line, len(s.lines))-1]
	switch blank := slices.IndexFunc(s.lines[:min(p.Line, len(s.lines))], noBreakSpace().MatchString); {
	case strings.HasPrefix(line, "```"):
		p.Message += "; remove the Markdown code fence"
	case blank >= 0:
		p.Line, p.Column = blank+1, 1
		p.Message += "; this line has a no-break space, as text from a web page may; type a plain one"
	case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
		p.Message += "; indent with spaces, not tabs"
	case strings.Contains(fault.Message, "mapping values are not allowed"):
		p.Message += `; check the indentation, and put quotes around text that contains ": "`
	case strings.Contains(fault.ContextMsg, "flow") || strings.Contains(fault.ContextMsg, "quoted"):
		p.Line, p.Column = fault.ContextMark.Line, fault.ContextMark.Column
		p.Message += "; what opens here is not closed, or holds text that needs quotes"
	case strings.Contains(line, "{{"):
		p.Message += "; put quotes around text that starts with {{"
	}
	return p
}

// expand converts a YAML node of the latest source. Open lists the nodes that it lies within.
func (f *File) expand(y *yaml.Node, open []*yaml.Node) *Node {
	n := &Node{file: f, source: f.sources[len(f.sources)-1], line: y.Line, column: y.Column, length: 1}
	if y.Kind == yaml.AliasNode {
		if y = y.Alias; slices.Contains(open, y) {
			n.Errorf("this alias contains itself")
			return n
		}
	}
	if !n.AtMost(len(open), maxDepth, "levels of nesting") || !n.count(len(y.Value)+len(y.HeadComment)+len(y.LineComment)+len(y.FootComment)) {
		return n
	}
	switch n.written = y; {
	case y.Kind == yaml.SequenceNode:
		n.kind = list
		for _, item := range y.Content {
			n.Children = append(n.Children, f.expand(item, append(open, y)))
		}
	case y.Kind == yaml.MappingNode && len(y.Content) == 2 && y.Content[0].Kind == yaml.MappingNode && len(y.Content[0].Content) == 2:
		// To YAML, a bare {{ params.x }} is a map whose key is a map.
		n.kind, n.text = scalar, "{{ "+y.Content[0].Content[0].Value+" }}"
		n.Spend(len(n.text))
		n.length = utf8.RuneCountInString(n.text)
	case y.Kind == yaml.MappingNode:
		n.kind = mapping
		f.expandEntries(n, y, append(open, y))
	case y.ShortTag() != "!!null":
		n.kind, n.text = scalar, y.Value
		n.quoted = y.Style&^yaml.TaggedStyle != 0 || y.Style == yaml.TaggedStyle && y.Tag == "!!str"
		n.length = utf8.RuneCountInString(y.Value)
		if y.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
			n.length += 2
		}
	}
	n.AtMost(len(n.Children), maxEntries, "entries in this list or map")
	if y.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(y.Tag, "!!") {
		n.Errorf("YAML reads %s as a tag; put quotes around text that starts with !", y.Tag)
	}
	return n
}

func (f *File) expandEntries(n *Node, y *yaml.Node, open []*yaml.Node) {
	var merged []*Node
	seen := map[string]*Node{}
	for pair := range slices.Chunk(y.Content, 2) {
		key, value := f.expand(pair[0], open), f.expand(pair[1], open)
		value.Key = key
		if value.kind == null {
			value.line, value.column, value.length = key.line, key.column, key.length
		}
		switch {
		case pair[0].ShortTag() == "!!merge":
			merged = append(merged, value.Items()...)
		case key.kind != scalar:
			key.Errorf("a key must be a name")
		case seen[key.text] != nil:
			key.Errorf("%q is already given on line %d", key.text, seen[key.text].line)
		default:
			seen[key.text] = key
			n.Children = append(n.Children, value)
		}
	}
	for _, other := range merged {
		if other.kind != mapping {
			other.Errorf("only maps can be merged with <<")
			continue
		}
		for _, value := range other.Children {
			if seen[value.Key.text] == nil {
				seen[value.Key.text] = value.Key
				n.Children = append(n.Children, value)
			}
		}
	}
}
