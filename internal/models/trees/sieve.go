package trees

import (
	"math"
	"slices"

	"dossier/internal/num"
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
	seen  num.Numbering
	ruler *num.Ruler
	// A blend is a choice of levels, given as the cuts at which it starts or ends.
	blends  [][]int
	blendAt map[string]int
	// meshes has the trees that test the feature.
	meshes []*mesh
}

func (g *gauge) size() int { return len(g.cuts) + 2 + len(g.blends) }

// newSieve takes the trees that fit, or none unless it is worthwhile.
func newSieve(trees []Tree, features int, worthwhile bool) *sieve {
	s := &sieve{gauges: make([]gauge, features), sets: allRows + 1}
	if !worthwhile {
		s.listed = trees
		return s
	}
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
		if g := &s.gauges[j]; g.meshes != nil {
			slices.Sort(g.cuts)
			g.ruler = num.NewRuler(g.cuts)
		}
	}
	for _, m := range s.meshes {
		for at, n := range m.splits {
			m.tests[at].passing = s.gauges[n.Feature].place(n)
		}
	}
	for j := range s.gauges {
		s.gauges[j].first = s.sets
		s.sets += s.gauges[j].size()
	}
	for _, m := range s.meshes {
		m.finish(s.gauges)
	}
	slices.SortStableFunc(s.meshes, func(a, b *mesh) int { return a.Output - b.Output })
	return s
}

// admit adds a mesh, and returns the most sets that it can add.
func (s *sieve) admit(tree Tree) (sets int) {
	m := &mesh{Tree: tree, tests: make([]test, len(tree.Nodes))}
	s.meshes = append(s.meshes, m)
	for _, n := range tree.splits {
		g := &s.gauges[n.Feature]
		if g.meshes == nil {
			g.blendAt = map[string]int{}
		}
		if g.meshes == nil || g.meshes[len(g.meshes)-1] != m {
			g.meshes = append(g.meshes, m)
		}
		sets += num.Bit(n.LeftLevels != nil)
		for cut := range n.cuts {
			if g.seen.Number(cut) == len(g.cuts) {
				g.cuts, sets = append(g.cuts, cut), sets+1
			}
		}
	}
	return sets
}

// place returns the position, among the gauge's sets, of the rows that a split sends left.
func (g *gauge) place(n *Node) int32 {
	if n.LeftLevels == nil {
		cut, _ := slices.BinarySearch(g.cuts, n.Threshold)
		return int32(cut)
	}
	if _, ok := g.blendAt[string(n.LeftLevels)]; !ok {
		var blend []int
		for border := range n.cuts {
			cut, _ := slices.BinarySearch(g.cuts, border)
			blend = append(blend, cut)
		}
		g.blendAt[string(n.LeftLevels)] = g.size()
		g.blends = append(g.blends, blend)
	}
	return int32(g.blendAt[string(n.LeftLevels)])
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
			sets[len(g.cuts)+2+b].flip(&sets[cut])
		}
	}
}
