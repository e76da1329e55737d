package trees

import (
	"slices"

	"dossier/internal/num"
)

// A mesh is a tree in a sieve. Each leaf has a number, which fits a byte.
type mesh struct {
	Tree
	// tests is indexed by node, and leaves by number.
	tests  []test
	leaves lookupTable
	whole  route
	// spans has one for each step of the whole.
	spans []span
}

// A span is a step's feature, and the position after the last step below it.
type span struct{ feature, end int32 }

// A test sends the rows of two sets left. The others go right, and flip some bits of their leaf's number.
type test struct {
	passing, gaps int32
	flips         uint8
}

// A step takes rows through a test, from one slot of a stack. The right ones go to another slot, and the left ones to the next.
type step struct {
	test
	from, to uint8
	node     uint16
}

// A route is the steps that can matter to one feature: its splits, and those above and below them.
// Rows that leave it early get a number that is no leaf of theirs, but is the same for any value.
type route struct {
	*mesh
	steps []step
	// own has the positions of the steps that test the feature.
	own []int
}

// pathBits is the most splits on a path for each to have its own bit in a byte.
const pathBits = 8

func (m *mesh) finish(gauges []gauge) {
	for at, n := range m.splits {
		g, t := &gauges[n.Feature], &m.tests[at]
		t.passing = g.place(n, t.passing)
		t.gaps = int32((g.first + len(g.cuts) + 1) * num.Bit(n.MissingLeft))
	}
	m.numberLeaves(0, 0, uint8(num.Bit(m.height(0) <= pathBits)))
	m.whole, m.spans = route{mesh: m, steps: make([]step, 0, len(m.Nodes)/2)}, make([]span, len(m.Nodes)/2)
	m.addSteps(0, 0, 1)
}

// numberLeaves gives a node's leftmost leaf a number, and returns that of its rightmost. In a low tree,
// a turn to the right sets the bit of its depth, which is quickest. Otherwise bit is 0, and leaves are counted.
func (m *mesh) numberLeaves(at int32, first, bit uint8) (last uint8) {
	n := &m.Nodes[at]
	if n.IsLeaf() {
		m.leaves[first] = n.Value
		return first
	}
	right := m.numberLeaves(n.Left, first, bit<<1) + 1
	if bit != 0 {
		right = first | bit
	}
	m.tests[at].flips = first ^ right
	return m.numberLeaves(n.Right, right, bit<<1)
}

// addSteps adds those from a node down, in depth-first order. Slot 0 keeps all the rows.
func (m *mesh) addSteps(at int32, from, to uint8) {
	if n, start := &m.Nodes[at], len(m.whole.steps); !n.IsLeaf() {
		m.whole.steps = append(m.whole.steps, step{m.tests[at], from, to, uint16(at)})
		m.addSteps(n.Left, to+1, to+1)
		m.addSteps(n.Right, to, to)
		m.spans[start] = span{n.Feature, int32(len(m.whole.steps))}
	}
}

func routesOf(meshes []*mesh, feature int32) []route {
	routes, spare := make([]route, len(meshes)), make([]step, 0, sieveLeaves)
	for i, m := range meshes {
		routes[i] = m.route(feature, spare)
	}
	return routes
}

// route gathers its steps in spare room, and then copies them.
func (m *mesh) route(feature int32, steps []step) route {
	r, next := route{mesh: m}, 0 // next is the first step that is neither taken nor passed over
	for own, s := range m.spans {
		if s.feature != feature {
			continue
		}
		for next < own {
			if end := int(m.spans[next].end); end <= own {
				next = end
			} else {
				steps, next = append(steps, m.whole.steps[next]), next+1
			}
		}
		if next == own {
			steps, next = append(steps, m.whole.steps[own:s.end]...), int(s.end)
		}
		r.own = append(r.own, len(steps)-(next-own))
	}
	r.steps = slices.Clone(steps)
	return r
}
