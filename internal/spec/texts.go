package spec

import "slices"

// Texts returns every key and single value of the spec, its params and the given nodes, with this build's params filled in. It passes over the prose.
func (f *File) Texts(included, prose []*Node) (texts []string) {
	var walk func(n *Node)
	room := maxBytes // a spec that fills in more is refused where it does so
	walk = func(n *Node) {
		if slices.Contains(prose, n) {
			return
		}
		if n.Key != nil {
			texts = append(texts, n.Key.text)
		}
		if n.text != "" {
			texts = append(texts, paramReference().ReplaceAllStringFunc(n.text, func(reference string) string {
				if p := f.find(paramReference().FindStringSubmatch(reference)[1]); p != nil && room > 0 {
					room -= len(p.Text())
					return p.Text()
				}
				return reference
			}))
		}
		for _, child := range n.Children {
			walk(child)
		}
	}
	for _, n := range append(included, f.Root) {
		walk(n)
	}
	for _, p := range f.params {
		if p.Shown != Hidden {
			walk(p.value)
		}
	}
	return texts
}
