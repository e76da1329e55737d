package trees

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"testing"

	"pgregory.net/rapid"

	"dossier/internal/check"
	"dossier/internal/models/link"
	"dossier/internal/num"
	"dossier/model"
	"dossier/table"
)

var levels = []string{"a", "b", "c", "d"}

// A world is a random ensemble, with correlated features that have gaps and lie on its thresholds.
type world struct {
	*Ensemble
	features *table.Table
	weights  []float64
	random   *rand.Rand
}

func drawWorld(t *rapid.T) world {
	task := rapid.SampledFrom([]model.Task{model.Regression, model.Binary, model.Multiclass}).Draw(t, "task")
	w := world{Ensemble: &Ensemble{Link: link.For(task)}, features: table.New()}
	w.random = rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	rows := rapid.SampledFrom([]int{1, 7, 60, 700, 2500}).Draw(t, "rows")
	for j := range rapid.IntRange(1, 4).Draw(t, "features") {
		f := Feature{Name: fmt.Sprint("x", j), Categorical: j == 1}
		if f.Categorical {
			f.Levels = levels
		}
		w.Features = append(w.Features, f)
		w.features.Columns = append(w.features.Columns, w.column(j, rows))
	}
	if rapid.Bool().Draw(t, "weighted") {
		for range rows {
			w.weights = append(w.weights, 0.1+w.random.Float64())
		}
	}
	w.Base = []float64{0.3, -0.2, 0.1}[:1+2*num.Bit(task == model.Multiclass)]
	depth := rapid.IntRange(0, 6).Draw(t, "depth")
	for i := range len(w.Base) * rapid.IntRange(1, 4).Draw(t, "rounds") {
		tree := Tree{Output: i % len(w.Base)}
		w.grow(&tree, depth)
		w.Trees = append(w.Trees, tree)
	}
	w.Align()
	return w
}

func (w world) column(j, rows int) *table.Column {
	c := table.Numbers(w.Features[j].Name, make([]float64, rows))
	if w.Features[j].Categorical {
		c.Kind, c.Levels = table.Text, levels
	}
	for i := range c.Numbers {
		if c.Numbers[i] = float64(i%3 + w.random.IntN(2)); w.random.IntN(8) == 0 {
			c.Numbers[i] = math.NaN()
		}
	}
	return c
}

func (w world) grow(tree *Tree, depth int) int32 {
	at := len(tree.Nodes)
	tree.Nodes = append(tree.Nodes, Node{Value: w.random.NormFloat64()})
	if depth > 0 && w.random.IntN(6) > 0 {
		n := Node{Feature: int32(w.random.IntN(len(w.Features))), Threshold: float64(w.random.IntN(7)) / 2, MissingLeft: w.random.IntN(2) == 0}
		for range w.Features[n.Feature].Levels {
			n.LeftLevels = append(n.LeftLevels, uint8(w.random.IntN(2)))
		}
		n.Left, n.Right = w.grow(tree, depth-1), w.grow(tree, depth-1)
		tree.Nodes[at] = n
	}
	return int32(at)
}

// plain is the definition: it walks one row down one tree at a time, and has no fast path.
type plain struct{ e *Ensemble }

func (p plain) Predict(_ context.Context, features *table.Table) (model.Predictions, error) {
	out := p.e.start(features.Len())
	for row := range features.Len() {
		for _, tree := range p.e.Trees {
			n := tree.Nodes[0]
			for !n.IsLeaf() {
				x := features.Columns[n.Feature].Numbers[row]
				if math.IsNaN(x) && n.MissingLeft || !math.IsNaN(x) && (n.LeftLevels == nil && x <= n.Threshold || n.LeftLevels != nil && n.LeftLevels[int(x)] == 1) {
					n = tree.Nodes[n.Left]
				} else {
					n = tree.Nodes[n.Right]
				}
			}
			out[tree.Output][row] += n.Value
		}
		total := 0.0
		for _, raw := range out {
			total += math.Exp(raw[row])
		}
		for _, raw := range out {
			raw[row] = map[string]float64{"": raw[row], link.Sigmoid.Scale: 1 / (1 + math.Exp(-raw[row])), link.Softmax.Scale: math.Exp(raw[row]) / total}[p.e.Link.Scale]
		}
	}
	return out, nil
}

func same(t *rapid.T, got, want []model.Predictions, tolerance float64) {
	check.Equal(t, "results", len(got), len(want))
	for i := range want {
		for output := range want[i] {
			check.Near(t, fmt.Sprint("result ", i, " output ", output), got[i][output], want[i][output], tolerance)
		}
	}
}

func predict(t *rapid.T, m model.Model, features *table.Table) []model.Predictions {
	p, err := m.Predict(t.Context(), features)
	check.OK(t, err)
	return []model.Predictions{p}
}

func TestPredictAndStagesMatchTheDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorld(t)
		same(t, predict(t, w, w.features), predict(t, plain{w.Ensemble}, w.features), 1e-13)
		rounds, visits := []int{1, len(w.Trees) / len(w.Base)}, 0
		check.OK(t, w.Stages(t.Context(), w.features, rounds, func(stage int, p model.Predictions) {
			same(t, []model.Predictions{p}, predict(t, w.First(rounds[stage]), w.features), 0)
			visits++
		}))
		check.Equal(t, "visits", visits, 2)
	})
}

func TestSweepMatchesBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorld(t)
		var grids []*table.Column
		for j := range w.Features {
			grids = append(grids, w.column(j, 6))
		}
		got, err := model.Dependence(t.Context(), w.Ensemble, w.features, w.weights, grids, func() {})
		check.OK(t, err)
		want, err := model.Dependence(t.Context(), plain{w.Ensemble}, w.features, w.weights, grids, func() {})
		check.OK(t, err)
		same(t, got, want, 1e-11)
	})
}

func TestReplaceGivesTheSameBitsAsPredict(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorld(t)
		var columns []*table.Column
		var want []model.Predictions
		for i := range 2 * len(w.Features) {
			columns = append(columns, w.column(i/2, w.features.Len()))
			want = append(want, predict(t, w, w.features.With(columns[i]))...)
		}
		got, err := w.Replace(t.Context(), w.features, columns)
		check.OK(t, err)
		same(t, got, want, 0)
	})
}

func TestFeaturesAndLevelsAreMatchedByName(t *testing.T) {
	e := &Ensemble{
		Features: []Feature{{Name: "x"}, {Name: "c", Categorical: true, Levels: []string{"a", "b", "c"}}},
		Base:     []float64{0},
		Trees:    []Tree{{Nodes: []Node{{Feature: 1, LeftLevels: []uint8{0, 0, 1}, MissingLeft: true, Left: 1, Right: 2}, {Value: 1}, {Value: 2}}}},
	}
	c := table.Texts("c", []string{"b", "c", "never seen"})
	p, err := e.Predict(t.Context(), table.New(c, table.Numbers("x", make([]float64, 3))))
	check.OK(t, err)
	check.Near(t, "predictions", p[0], []float64{2, 1, 1}, 0)
	_, err = e.Predict(t.Context(), table.New(c))
	check.Fails(t, err, `no column "x"`)
}

// Workers then share the trees, and not the rows.
func TestManyTreesOnFewRowsMatchTheDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorld(t)
		for len(w.Trees) < 600 {
			tree := Tree{Output: len(w.Trees) % len(w.Base)}
			w.grow(&tree, 3)
			w.Trees = append(w.Trees, tree)
		}
		w.Align()
		few := w.features.Slice(0, min(60, w.features.Len()))
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
		shared := predict(t, w, few)
		same(t, shared, predict(t, plain{w.Ensemble}, few), 1e-13)
		runtime.GOMAXPROCS(1)
		same(t, shared, predict(t, w, few), 0)
	})
}
