package trees

import (
	"math"
	"slices"
	"sync"

	"dossier/internal/num"
	"dossier/internal/work"
)

const (
	// sieveLeaves is how many leaves a byte can number.
	sieveLeaves = 256
	// sieveSets bounds the memory for a block's sets, at 16 MB.
	sieveSets = 1 << 16
	// sieveBorders bounds a tree's borders between levels, each of which costs a pass over a set.
	sieveBorders = 2048
)

// A sieve sends all of a block's rows through a split at once, as a set of
// bits. The rows that pass each test are found once, and serve every tree.
type sieve struct {
	gauges []gauge
	// meshes are in order of output.
	meshes []*mesh
	// listed has the trees that do not fit, whose rows go as lists.
	listed []Tree
	// sets counts a block's sets: the two below, and then each gauge's.
	sets int
}

const (
	noRows = iota
	allRows
)

// A gauge makes the sets for the tests of one feature. From first on, there is one for
// the values up to each cut, one for larger values, one for gaps, and one for each blend.
type gauge struct {
	first int
	cuts  []float64
	// seen numbers the cuts as they come, and places has the position of each once they are sorted.
	seen   num.Numbering
	places []int32
	ruler  *num.Ruler
	// A blend is a choice of levels, given as the numbers of the cuts at which it starts or ends.
	blends  [][]int
	blendAt map[string]int
	// meshes has the trees that test the feature.
	meshes []*mesh
	routes func() []route
}

func (g *gauge) size() int { return len(g.cuts) + 2 + len(g.blends) }

// sieve returns that of all the trees, which is made once, or one that leaves them as lists unless it is worthwhile.
func (e *Ensemble) sieve(worthwhile bool) *sieve {
	if !worthwhile {
		return &sieve{listed: e.Trees}
	}
	e.sieving.Do(func() { e.sieved.Store(newSieve(e.Trees, len(e.Features))) })
	return e.sieved.Load()
}

// routes returns a feature's route through each tree that tests it.
func (s *sieve) routes(feature int) []route {
	if s.meshes == nil || feature < 0 {
		return nil
	}
	return s.gauges[feature].routes()
}

// newSieve takes the trees that fit.
func newSieve(trees []Tree, features int) *sieve {
	s := &sieve{gauges: make([]gauge, features), sets: allRows + 1}
	sets := 0
	for _, tree := range trees {
		var pieces []Tree
		if sets <= sieveSets {
			pieces = tree.pieces()
		}
		if pieces == nil || slices.ContainsFunc(pieces, tooIntricate) {
			s.listed = append(s.listed, tree)
			continue
		}
		for _, piece := range pieces {
			sets += s.admit(piece)
		}
	}
	for j := range s.gauges {
		g := &s.gauges[j]
		g.routes = sync.OnceValue(func() []route { return routesOf(g.meshes, int32(j)) })
		g.first, s.sets = s.sets, s.sets+g.size()
	}
	workers := work.Workers(countNodes(trees) >> 13)
	work.Share(features, workers, func(_, j int) { s.gauges[j].sort() })
	work.Share(len(s.meshes), workers, func(_, i int) { s.meshes[i].finish(s.gauges) })
	slices.SortStableFunc(s.meshes, func(a, b *mesh) int { return a.Output - b.Output })
	return s
}

// admit adds a mesh, and returns the number of sets that it adds.
func (s *sieve) admit(tree Tree) (sets int) {
	m := &mesh{Tree: tree, tests: make([]test, len(tree.Nodes))}
	s.meshes = append(s.meshes, m)
	for at := range tree.Nodes {
		if n := &tree.Nodes[at]; !n.IsLeaf() {
			g := &s.gauges[n.Feature]
			if g.meshes == nil || g.meshes[len(g.meshes)-1] != m {
				g.meshes = append(g.meshes, m)
			}
			before := g.size()
			m.tests[at].passing = int32(g.admit(n))
			sets += g.size() - before
		}
	}
	return sets
}

// admit returns the number of a split's cut, or of its blend, in the order in which they came.
func (g *gauge) admit(n *Node) int {
	if n.LeftLevels == nil {
		return g.admitCut(n.Threshold)
	}
	if _, ok := g.blendAt[string(n.LeftLevels)]; !ok {
		var blend []int
		for border := range n.cuts {
			blend = append(blend, g.admitCut(border))
		}
		if g.blendAt == nil {
			g.blendAt = map[string]int{}
		}
		g.blendAt[string(n.LeftLevels)], g.blends = len(g.blends), append(g.blends, blend)
	}
	return g.blendAt[string(n.LeftLevels)]
}

func (g *gauge) admitCut(cut float64) int {
	number := g.seen.Number(cut)
	if number == len(g.cuts) {
		g.cuts = append(g.cuts, cut)
	}
	return number
}

// sort puts the cuts in order, once all have come.
func (g *gauge) sort() {
	if g.meshes == nil {
		return
	}
	sorted := num.Sorted(g.cuts)
	g.ruler, g.places, g.seen = num.NewRuler(sorted), make([]int32, len(sorted)), num.Numbering{}
	g.ruler.Place(g.places, g.cuts)
	g.cuts = sorted
}

// place returns the position, among all sets, of the rows that a split sends left, given what admit returned.
func (g *gauge) place(n *Node, number int32) int32 {
	if n.LeftLevels == nil {
		return int32(g.first) + g.places[number]
	}
	return int32(g.first+len(g.cuts)+2) + number
}

func tooIntricate(tree Tree) bool {
	borders := 0
	for _, n := range tree.splits {
		for cut := range n.cuts {
			if borders++; borders > sieveBorders || math.IsNaN(cut) {
				return true
			}
		}
	}
	return false
}

// cuts yields each number after which a split changes its answer.
func (n *Node) cuts(yield func(float64) bool) {
	if n.LeftLevels == nil {
		yield(n.Threshold)
		return
	}
	for code, wasLeft := 0, false; code <= len(n.LeftLevels); code++ {
		if left := code < len(n.LeftLevels) && n.LeftLevels[code] == 1; left != wasLeft {
			border := math.Nextafter(float64(code), 0)
			if wasLeft = left; code == 0 {
				border = -1
			}
			if !yield(border) {
				return
			}
		}
	}
}

// fill makes the sets. Ranks is scratch space.
func (g *gauge) fill(sets []rowSet, column []float64, ranks *[blockRows]int32) {
	g.ruler.Place(ranks[:], column)
	clear(sets[:g.size()])
	for row := len(column); row < blockRows; row++ {
		ranks[row] = int32(len(g.cuts)) // no test passes that set
	}
	gather(sets, ranks, len(g.cuts))
	for b, blend := range g.blends {
		for _, cut := range blend {
			sets[len(g.cuts)+2+b].flip(&sets[g.places[cut]])
		}
	}
}
