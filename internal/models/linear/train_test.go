package linear

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"dossier/internal/check"
	"dossier/internal/models/trees"
	"dossier/internal/num"
	"dossier/model"
	"dossier/table"
)

// A shape with no classes is a regression. With levels, every third feature is a categorical.
type shape struct {
	rows, features, classes, levels int
	l2                              float64
	weighted                        bool
}

func (s shape) trainer() Trainer {
	random := rand.New(rand.NewPCG(uint64(s.rows), 2))
	t := Trainer{Features: table.New(), L2: s.l2, Target: model.Target{Task: model.Regression, Values: make([]float64, s.rows)}}
	for j := range s.features {
		x, texts := make([]float64, s.rows), make([]string, s.rows)
		for row := range x {
			u := random.Float64()
			x[row], texts[row] = 5+3*u, fmt.Sprint(int(u*float64(s.levels)))
			t.Target.Values[row] += 3 * (u - 0.5) / float64(j+1)
		}
		c := table.Numbers(fmt.Sprint("x", j), x)
		if s.levels > 0 && j%3 == 1 {
			c = table.Texts(c.Name, texts)
		}
		t.Features.Columns = append(t.Features.Columns, c)
	}
	for row := range s.rows {
		if t.Target.Values[row] += 2 * random.NormFloat64(); s.classes > 0 {
			t.Target.Values[row] = math.Floor(float64(s.classes) * num.Sigmoid(t.Target.Values[row]))
		}
		if s.weighted {
			t.Target.Weights = append(t.Target.Weights, float64(1+random.IntN(3)))
		}
	}
	if t.Target.Classes = make([]string, s.classes); s.classes == 2 {
		t.Target.Task = model.Binary
	} else if s.classes > 2 {
		t.Target.Task = model.Multiclass
	}
	return t
}

func train(t testing.TB, trainer Trainer) *Fit {
	t.Helper()
	m, err := trainer.Train(t.Context(), num.Sequence(trainer.Features.Len()), 1, 0, func() {})
	if err != nil {
		t.Fatal(err)
	}
	return m.(*Fit)
}

var shapes = []shape{
	{rows: 7, features: 1},
	{rows: 9001, features: 6, levels: 5, weighted: true},
	{rows: 513, features: 2, classes: 2, levels: 2},
	{rows: 1500, features: 110, classes: 2, l2: 0.5},
	{rows: 8200, features: 110, classes: 2, l2: 0.5},
	{rows: 4200, features: 70, classes: 3, l2: 0.5, weighted: true},
	{rows: 4200, features: 70, classes: 3},
	{rows: 41_000, features: 3, classes: 3, l2: 1},
	{rows: 3000, features: 40, classes: 3, l2: 0.1, weighted: true},
	{rows: 50_000, features: 5, classes: 2, levels: 3, weighted: true},
	{rows: 1203, features: 4, classes: 3, l2: 2, weighted: true},
	{rows: 4500, features: 13, classes: 5, levels: 7},
}

// At the least of the loss, Σ w·(y − ŷ)·x = L2·β for every term.
func TestAFitSolvesItsNormalEquations(t *testing.T) {
	for _, s := range shapes {
		checkBalance(t, s, s.trainer())
	}
}

// The first Hessians come from a part of the rows, which leaves out the second strip.
func TestAFeatureThatVariesInFewRowsIsFitted(t *testing.T) {
	for _, s := range []shape{
		{rows: 8200, features: 110, classes: 2, l2: 1e-13},
		{rows: 8200, features: 110, classes: 2, l2: 1},
		{rows: 50_000, features: 4, classes: 2},
		{rows: 50_000, features: 4, classes: 2, l2: 1e-6},
	} {
		trainer := s.trainer()
		columns := trainer.Features.Columns
		copy(columns[1].Numbers, columns[0].Numbers[:stripRows])
		copy(columns[1].Numbers[2*stripRows:], columns[0].Numbers[2*stripRows:])
		clear(columns[2].Numbers[:stripRows])
		clear(columns[2].Numbers[stripRows+50:])
		checkBalance(t, s, trainer)
	}
}

// The part has one of the rare rows, so its Hessian makes the step for their feature far too long.
func TestARareFeatureThatAPartMisjudgesIsFitted(t *testing.T) {
	for _, s := range []shape{
		{rows: 60_000, features: 4, classes: 2},
		{rows: 60_000, features: 4, classes: 3},
		{rows: 60_000, features: 4, classes: 2, l2: 1e-6},
		{rows: 21_000, features: 104, classes: 2},
	} {
		trainer := s.trainer()
		rare := trainer.Features.Columns[2].Numbers
		clear(rare)
		for row := stripRows - 1; row < 2*stripRows; row++ {
			rare[row] = 1
			if row%3 == 0 {
				trainer.Target.Values[row] = 1
			}
		}
		checkBalance(t, s, trainer)
	}
}

// A float32 cannot hold the feature. With no penalty, its units must change nothing but its own coefficient.
func TestAWideFitTakesNumbersOfAnySize(t *testing.T) {
	s := shape{rows: 8200, features: 110, classes: 2}
	want := train(t, s.trainer()).beta
	for _, unit := range []float64{1e-60, 1e-42, 1e60} {
		trainer := s.trainer()
		for row := range s.rows {
			trainer.Features.Columns[0].Numbers[row] *= unit
		}
		got := train(t, trainer).beta
		got[1] *= unit
		for term := range want {
			check.Within(t, fmt.Sprint("in units of ", unit, ", term ", term), got[term]-want[term], -1e-9, 1e-9)
		}
	}
}

// Two cells hold a code for a gap, or a slip of the keys. They cost Newton's method many steps.
func TestRowsFarOutAreFitted(t *testing.T) {
	for _, classes := range []int{2, 3, 6} {
		for row := range 4 {
			s := shape{rows: 3000, features: 20, classes: classes, l2: float64(row % 2)}
			trainer := s.trainer()
			columns := trainer.Features.Columns
			columns[0].Numbers[row], columns[1].Numbers[row+50] = 999_999_999, -99_999
			predictions, err := train(t, trainer).Predict(t.Context(), trainer.Features)
			check.OK(t, err)
			// At the least of the loss, each class is expected as often as it is seen.
			for output, predicted := range predictions {
				seen := 0
				for _, y := range trainer.Target.Values {
					seen += num.Bit(int(y) == output+classes-len(predictions))
				}
				check.Within(t, fmt.Sprint(s, " row ", row), num.Sum(predicted, nil)-float64(seen), -1e-5, 1e-5)
			}
		}
	}
}

// A row whose class is behind by a score of 5,000 has a log loss of 5,000.
func TestTheLossOfARowHasNoCeiling(t *testing.T) {
	for _, classes := range []int{2, 3} {
		trainer := shape{rows: 300, features: 1, classes: classes, weighted: true}.trainer()
		f := train(t, trainer)
		clear(f.beta)
		f.beta[0] = 5000 // the second class's intercept
		want := 0.0
		for row, y := range trainer.Target.Values {
			want += 5000 * trainer.Target.Weights[row] * float64(num.Bit(y != 1))
		}
		at, err := f.expand(t.Context(), false)
		check.OK(t, err)
		check.Within(t, fmt.Sprint(classes, " classes"), at.loss-want, -1e-6, 1e-6)
	}
}

// The last class weighs so little that rounding errors outweigh its curve.
func TestPenalisedInterceptsAreRelativeToTheLastClass(t *testing.T) {
	for rows := 3000; rows < 3010; rows++ {
		trainer := shape{rows: rows, features: 4, classes: 4, l2: 0.01, weighted: true}.trainer()
		for row, y := range trainer.Target.Values {
			if y == 3 {
				trainer.Target.Weights[row] *= 1e-5
			}
		}
		check.Equal(t, fmt.Sprint("with ", rows, " rows"), train(t, trainer).Bias[3], 0)
	}
}

func checkBalance(t *testing.T, s shape, trainer Trainer) {
	t.Helper()
	f, target := train(t, trainer), trainer.Target
	predictions, err := f.Predict(t.Context(), trainer.Features)
	check.OK(t, err)
	columns, err := trees.Match(f.Schema, trainer.Features)
	check.OK(t, err)
	for output, predicted := range predictions {
		balance := func(x func(row int) float64) (sum float64) {
			for row, y := range target.Values {
				if s.classes > 2 {
					y = float64(num.Bit(int(y) == output))
				}
				sum += num.Weight(target.Weights, row) * (y - predicted[row]) * x(row)
			}
			return sum
		}
		check.Within(t, fmt.Sprint(s, " intercept"), balance(func(int) float64 { return 1 }), -1e-8, 1e-8)
		for _, term := range f.Terms {
			sum := balance(func(row int) float64 { return term.Apply(columns[term.Feature][row]) })
			check.Within(t, fmt.Sprint(s, " feature ", term.Feature), sum-s.l2*term.Weights[output], -1e-8, 1e-8)
		}
	}
}

func TestTheHessianIsTheGradientsSlope(t *testing.T) {
	f := train(t, shape{rows: 301, features: 8, classes: 3, levels: 3, l2: 1, weighted: true}.trainer())
	checkHessian(t, f)
	clear(f.beta)
	checkHessian(t, f)
}

func checkHessian(t *testing.T, f *Fit) {
	t.Helper()
	at, err := f.expand(t.Context(), true)
	check.OK(t, err)
	for i := range f.beta {
		f.beta[i] += 1e-6
		moved, err := f.expand(t.Context(), false)
		check.OK(t, err)
		f.beta[i] -= 1e-6
		for j := range i + 1 {
			check.Within(t, fmt.Sprint("entry ", i, j), (at.descent[j]-moved.descent[j])/1e-6-at.hessian[i][j], -1e-3, 1e-3)
		}
	}
}

func TestNeitherTheCPUNorThreadsChangeAFit(t *testing.T) {
	var want [][]float64
	for _, s := range shapes {
		want = append(want, train(t, s.trainer()).beta)
	}
	swap(t, &addCentred, addCentredGo)
	swap(t, &dotLanes, dotLanesGo)
	swap(t, &addTile, addTileGo)
	swap(t, &multiply, multiplyGo)
	swap(t, &addFour, addFourGo)
	swap(t, &dotFour, dotFourGo)
	swap(t, &round, roundGo)
	swap(t, &combine, combineGo)
	swap(t, &project, projectGo)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for i, s := range shapes {
		check.Equal(t, fmt.Sprint("the same coefficients for ", s), slices.Equal(train(t, s.trainer()).beta, want[i]), true)
	}
}

func swap[T any](t *testing.T, kernel *T, other T) {
	t.Helper()
	own := *kernel
	t.Cleanup(func() { *kernel = own })
	*kernel = other
}

func TestSeparationIsFoundInAWideTable(t *testing.T) {
	check.Equal(t, "separated", train(t, shape{rows: 130, features: 120, classes: 2}.trainer()).Separated(), true)
}

func BenchmarkTrain(b *testing.B) {
	for _, s := range []shape{
		{rows: 1000, features: 20, classes: 2},
		{rows: 500_000, features: 20},
		{rows: 500_000, features: 20, classes: 2},
		{rows: 50_000, features: 500, classes: 2},
		{rows: 200_000, features: 15, classes: 2, levels: 200},
		{rows: 200_000, features: 20, classes: 10},
	} {
		b.Run(fmt.Sprintf("%+v", s), func(b *testing.B) {
			trainer := s.trainer()
			for b.Loop() {
				train(b, trainer)
			}
		})
	}
}
