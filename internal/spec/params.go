package spec

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"dossier/internal/lazy"
	"dossier/internal/words"
)

// A Param is an entry of the spec's params, with its value for this build.
type Param struct {
	Name string
	// Typed is whether the value came from the command line.
	Typed bool
	// Shown, if set, is the value to record in place of a path on this machine.
	Shown string
	value *Node
	// text is the value as it would be typed, and digest its fingerprint.
	text, digest string
}

// Text returns the value as it would be typed.
func (p *Param) Text() string { return p.text }

// IsList reports whether the value is a list or a map.
func (p *Param) IsList() bool { return p.value.kind >= list }

// Quoted reports whether the value is text, however much it looks like a number.
func (p *Param) Quoted() bool { return p.value.quoted }

func (n *Node) flow() string {
	parts := make([]string, len(n.Children))
	for i, child := range n.Children {
		if parts[i] = child.flow(); child.kind == scalar && child.quoted && strings.ContainsAny(child.text, ",:[]{}#'\"") {
			parts[i] = strconv.Quote(child.text)
		}
		if n.kind == mapping {
			parts[i] = child.Key.text + ": " + parts[i]
		}
	}
	switch n.kind {
	case list:
		return "[" + strings.Join(parts, ", ") + "]"
	case mapping:
		return "{" + strings.Join(parts, ", ") + "}"
	default:
		return n.text
	}
}

var (
	paramName      = lazy.Regexp(`^[A-Za-z_]\w*$`)
	paramReference = lazy.Regexp(`\{\{\s*params\.([^\s{}]*)\s*\}\}`)
)

// SetParams reads the spec's params, with typed values in place of the defaults.
func (f *File) SetParams(typed map[string]string) {
	declared := f.Root.Get("params")
	if declared == nil {
		declared = &Node{}
	}
	if declared.kind == scalar || declared.kind == list {
		declared.Errorf("params must be a map of names to values")
		return
	} else if !f.Root.At("params").AtMost(len(declared.Children), maxParams, "params") {
		return
	}
	for _, value := range declared.Children {
		p := &Param{Name: value.Key.text, value: value, text: value.flow()}
		var text string
		if text, p.Typed = typed[p.Name]; p.Typed {
			p.value = value.retyped(text)
		} else if text, found := f.Recorded[p.Name]; found && text != Hidden && (value.kind == null || text != p.Text() && !isShortFor(text, p.Text())) {
			p.value = value.retyped(text)
		}
		switch {
		case !paramName().MatchString(p.Name):
			value.Key.Errorf("a param's name is made of letters, digits and underscores")
		case p.value.kind == null:
			value.Errorf("%s has no default; give it with -p %s=VALUE", p.Name, p.Name)
		}
		p.text, p.digest = p.value.flow(), p.value.digest()
		f.params = append(f.params, p)
	}
	for _, name := range slices.Sorted(maps.Keys(typed)) {
		if _, err := f.Param(name); err != nil {
			f.Root.At("params").Errorf("-p: %v", err)
		}
	}
}

// isShortFor reports whether a name is how a report shows an absolute path.
func isShortFor(name, path string) bool {
	return filepath.IsAbs(path) && strings.HasSuffix(filepath.ToSlash(path), "/"+name)
}

// retyped returns a typed value in the form of the default that it replaces.
func (n *Node) retyped(text string) *Node {
	value := *n
	value.kind, value.text, value.Children = scalar, text, nil
	if n.kind != scalar || n.isNumber() {
		if parsed, err := Parse("", text); err == nil && parsed.Err() == nil && parsed.Root.kind >= list && strings.ContainsAny(text[:1], "[{") {
			return parsed.Root.movedTo(n)
		}
	}
	return &value
}

// movedTo returns a copy of the node whose problems are reported at another place.
func (n *Node) movedTo(place *Node) *Node {
	moved := *n
	moved.file, moved.source, moved.line, moved.column, moved.length = place.file, place.source, place.line, place.column, place.length
	moved.Children = nil
	for _, child := range n.Children {
		copied := child.movedTo(place)
		if child.Key != nil {
			copied.Key = child.Key.movedTo(place)
		}
		moved.Children = append(moved.Children, copied)
	}
	moved.Key = place.Key
	return &moved
}

// Params lists the params in the spec's order.
func (f *File) Params() []*Param { return f.params }

// Param returns the named param.
func (f *File) Param(name string) (*Param, error) {
	if p := f.find(name); p != nil {
		return p, nil
	}
	var names []string
	for _, p := range f.params {
		names = append(names, p.Name)
	}
	return nil, fmt.Errorf("%s", words.Unknown("param", name, names))
}

func (f *File) find(name string) *Param {
	if i := slices.IndexFunc(f.params, func(p *Param) bool { return p.Name == name }); i >= 0 {
		return f.params[i]
	}
	return nil
}

// Param returns the param that is the node's whole value, or nil.
func (n *Node) Param() *Param {
	if match := paramReference().FindStringSubmatch(n.text); match != nil && match[0] == n.text {
		return n.file.find(match[1]) // resolve reports an unknown one
	}
	return nil
}

// resolve fills in params. A value that is one param takes its type too.
// Params go into parsed values, so none can change the spec's structure.
func (n *Node) resolve() (*Node, bool) {
	if !strings.Contains(n.text, "{{") {
		return n, true
	}
	if p := n.Param(); p != nil {
		if !n.countCopy(p.value) {
			return n, false
		}
		return p.value.movedTo(n), p.value.kind != null
	}
	resolved, ok := *n, true
	resolved.text = paramReference().ReplaceAllStringFunc(n.text, func(reference string) string {
		if n.file.Stopped() {
			return ""
		}
		p, err := n.file.Param(paramReference().FindStringSubmatch(reference)[1])
		if err != nil {
			n.Within(reference).Errorf("%v", err)
			ok = false
			return reference
		}
		n.Spend(len(p.Text()))
		return p.Text()
	})
	return &resolved, ok && !n.file.Stopped()
}
