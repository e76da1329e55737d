package trees

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"testing"

	"pgregory.net/rapid"

	"dossier/internal/check"
	"dossier/internal/models/link"
	"dossier/model"
	"dossier/table"
)

// A shape describes a random ensemble whose splits divide the features much as training would.
type shape struct {
	name                         string
	trees, leaves, depth         int
	features, outputs, levels    int
	weighted, linked, ownNumbers bool
}

func (s shape) world(seed uint64, rows int) world {
	w := world{Ensemble: &Ensemble{Base: make([]float64, s.outputs)}, features: table.New(), random: rand.New(rand.NewPCG(seed, 0))}
	if s.linked {
		w.Link = link.For(map[bool]model.Task{false: model.Binary, true: model.Multiclass}[s.outputs > 1])
	}
	for j := range s.features {
		f := Feature{Name: fmt.Sprint("x", j), Categorical: s.levels > 0 && j%3 == 1}
		for level := 0; f.Categorical && level < s.levels; level++ {
			f.Levels = append(f.Levels, fmt.Sprint(level))
		}
		w.Features = append(w.Features, f)
		w.features.Columns = append(w.features.Columns, w.uniform(j, rows))
	}
	for row := 0; s.weighted && row < rows; row++ {
		w.weights = append(w.weights, 0.1+w.random.Float64())
	}
	for i := range s.trees {
		tree := Tree{Output: i % s.outputs}
		s.grow(w, &tree, s.leaves, s.depth, make([][2]float64, s.features))
		w.cover(tree.Nodes, 0)
		tree.Nodes[0].Cover++
		w.Trees = append(w.Trees, tree)
	}
	w.Align()
	return w
}

// uniform returns levels, or numbers from 0 to 1 of which half lie on thresholds, with some gaps.
func (w world) uniform(j, rows int) *table.Column {
	f := w.Features[j]
	c := table.Numbers(f.Name, make([]float64, rows))
	for i := range c.Numbers {
		switch c.Numbers[i] = w.random.Float64(); {
		case w.random.IntN(20) == 0:
			c.Numbers[i] = math.NaN()
		case f.Categorical:
			c.Numbers[i] = float64(w.random.IntN(len(f.Levels)))
		case i%2 == 0:
			c.Numbers[i] = math.Round(256*c.Numbers[i]) / 256
		}
	}
	if f.Categorical {
		c.Kind, c.Levels = table.Text, f.Levels
	}
	return c
}

// grow adds a subtree. Spent has the parts of each feature's range that the path has cut from its two ends.
func (s shape) grow(w world, tree *Tree, leaves, depth int, spent [][2]float64) int32 {
	at := len(tree.Nodes)
	tree.Nodes = append(tree.Nodes, Node{Value: w.random.NormFloat64() / 8})
	if leaves == 1 {
		return int32(at)
	}
	j := w.random.IntN(1 + w.random.IntN(s.features))
	before := spent[j]
	n := Node{Feature: int32(j), Threshold: before[0] + w.random.Float64()*(1-before[0]-before[1]), MissingLeft: w.random.IntN(2) == 0}
	if !s.ownNumbers {
		n.Threshold = math.Round(256*n.Threshold) / 256
	}
	for range w.Features[j].Levels {
		n.LeftLevels = append(n.LeftLevels, uint8(w.random.IntN(2)))
	}
	most := min(leaves-1, 1<<(depth-1))
	left := leaves - most + w.random.IntN(2*most-leaves+1)
	spent[j] = [2]float64{before[0], 1 - n.Threshold}
	n.Left = s.grow(w, tree, left, depth-1, spent)
	spent[j] = [2]float64{n.Threshold, before[1]}
	n.Right = s.grow(w, tree, leaves-left, depth-1, spent)
	tree.Nodes[at], spent[j] = n, before
	return int32(at)
}

// drawMixture returns trees on both sides of each limit between the kernels, in one ensemble.
func drawMixture(t *rapid.T, rows ...int) world {
	s := shape{
		trees: 1, features: rapid.IntRange(1, 10).Draw(t, "features"), outputs: rapid.SampledFrom([]int{1, 3}).Draw(t, "outputs"),
		levels: rapid.SampledFrom([]int{0, 5, 70}).Draw(t, "levels"), weighted: rapid.Bool().Draw(t, "weighted"), linked: rapid.Bool().Draw(t, "linked"),
		leaves: 1, ownNumbers: rapid.Bool().Draw(t, "own numbers"),
	}
	w := s.world(rapid.Uint64().Draw(t, "seed"), rapid.SampledFrom(rows).Draw(t, "rows"))
	sizes := [][2]int{{2, 1}, {20, 8}, {256, 8}, {40, 30}, {256, 20}, {257, 20}, {900, 12}, {mostLeaves + 1, 25}}
	for _, size := range rapid.SliceOfN(rapid.SampledFrom(sizes), 1, 4).Draw(t, "sizes") {
		tree := Tree{Output: w.random.IntN(s.outputs)}
		s.grow(w, &tree, size[0], size[1], make([][2]float64, s.features))
		w.cover(tree.Nodes, 0)
		w.Trees = append(w.Trees, tree)
	}
	w.Align()
	return w
}

func TestEverySizeOfTreeIsPredictedAndReplacedExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawMixture(t, varyRows-1, 300, blockRows+1)
		for len(w.Trees) < sieveTrees+len(w.Features) {
			w.Trees = append(w.Trees, Tree{Nodes: []Node{{}}})
		}
		w.sieve(rapid.Bool().Draw(t, "sieved already"))
		same(t, predict(t, w, w.features), predict(t, plain{w.Ensemble}, w.features), 1e-13)
		columns := []*table.Column{table.Numbers("unused", make([]float64, w.features.Len()))}
		for i := range exchangeSize + 3 {
			columns = append(columns, w.uniform(max(0, i-exchangeSize)%len(w.Features), w.features.Len()))
		}
		got, err := w.Replace(t.Context(), w.features, columns)
		check.OK(t, err)
		want, err := model.Replaced(t.Context(), plain{w.Ensemble}, w.features, columns)
		check.OK(t, err)
		same(t, got, want, 1e-13)
	})
}

func TestEverySizeOfTreeIsSweptExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawMixture(t, 5, varyRows, blockRows+1)
		points := 7
		if w.features.Len() <= varyRows {
			points += sweepScores / 3
		}
		grids := []*table.Column{w.uniform(0, points), w.uniform(1%len(w.Features), 7), table.Numbers("unused", []float64{1, 2})}
		ticks := make(chan bool, 2*len(grids))
		got, err := w.Sweep(t.Context(), w.features, w.weights, grids, func() { ticks <- true })
		check.OK(t, err)
		want, err := model.Dependence(t.Context(), plain{w.Ensemble}, w.features, w.weights, grids, func() {})
		check.OK(t, err)
		same(t, got, want, 1e-11)
		check.Equal(t, "ticks", len(ticks), len(grids))
	})
}

func TestTreesPastTheSievesMemoryGoAsLists(t *testing.T) {
	w := shape{trees: 280, leaves: 256, depth: 8, features: 8, outputs: 1, ownNumbers: true}.world(1, sieveRows)
	s := w.sieve(true)
	check.Equal(t, "both kinds", s.meshes != nil && s.listed != nil, true)
	got, err := w.Predict(t.Context(), w.features)
	check.OK(t, err)
	want, err := plain{w.Ensemble}.Predict(t.Context(), w.features)
	check.OK(t, err)
	check.Near(t, "predictions", got[0], want[0], 0)
}

// everything runs each kernel.
func (w world) everything(t *rapid.T) []any {
	columns, grids := []*table.Column{w.uniform(0, w.features.Len())}, []*table.Column{w.uniform(0, 9), w.uniform(len(w.Features)-1, 9)}
	replaced, err := w.Replace(t.Context(), w.features, columns)
	check.OK(t, err)
	curves, err := w.Sweep(t.Context(), w.features, w.weights, grids, func() {})
	check.OK(t, err)
	values, err := w.Attribute(t.Context(), w.features.Take(w.random.Perm(tableRows+3)), model.Trial{})
	check.OK(t, err)
	return []any{predict(t, w, w.features), replaced, curves, values}
}

func TestBitsDependOnNeitherThreadsNorAssembly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawMixture(t, tableRows+3, 2*blockRows+77)
		w.random = rand.New(rand.NewPCG(1, 1))
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
		want := w.everything(t)

		w.random = rand.New(rand.NewPCG(1, 1))
		runtime.GOMAXPROCS(1)
		defer usePlainGo()()
		check.Equal(t, "the same", reflect.DeepEqual(w.everything(t), want), true)
	})
}

func usePlainGo() (restore func()) {
	g, n, d, m, b, j, p := gather, number, divide, move, branch, join, partition
	gather, number, divide, move, branch, join, partition = gatherPlain, numberPlain, dividePlain, movePlain, branchPlain, joinPlain, partitionPlain
	return func() { gather, number, divide, move, branch, join, partition = g, n, d, m, b, j, p }
}
