package num

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"dossier/internal/check"
)

func TestExpMatchesTheStandardLibrary(t *testing.T) {
	for x := -700.0; x <= 700; x += 0.0137 {
		check.Within(t, "ratio", Exp(x)/math.Exp(x), 1-2e-15, 1+2e-15)
	}
	check.Equal(t, "sigmoid(0)", Sigmoid(0), 0.5)
	check.Near(t, "extremes", []float64{Sigmoid(-1e9), Sigmoid(math.Inf(1))}, []float64{0, 1}, 1e-300)
}

func TestQuantileIsTypeSeven(t *testing.T) {
	// h = 4p, so p = 0.3 is a fifth of the way from the second value to the third.
	sorted := []float64{1, 2, 4, 8, 16}
	check.Near(t, "quantiles", []float64{Quantile(sorted, 0), Quantile(sorted, 0.3), Quantile(sorted, 0.9), Quantile(sorted, 1)}, []float64{1, 2.4, 12.8, 16}, 1e-12)

	// 100 × 0.29 is just under 29 in floating point.
	hundred := make([]float64, 101)
	for i := range hundred {
		hundred[i] = float64(i)
	}
	for i := range hundred {
		check.Equal(t, "percentile", Quantile(hundred, float64(i)/100), float64(i))
	}
}

func TestSortedMatchesTheStandardLibrary(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{math.NaN(), 0, 1, math.Inf(-1)})), 90, 400).Draw(t, "values")
		check.Near(t, "sorted", Sorted(values), slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(values), math.IsNaN))), 0)
	})
}

func TestRanksShareTies(t *testing.T) {
	check.Near(t, "ranks", Ranks([]float64{5, math.NaN(), 1, 5, 9}), []float64{1.5, math.NaN(), 0, 1.5, 3}, 0)
}

func TestSampleIsExactAndUniform(t *testing.T) {
	const draws = 20_000
	stream, shares := Seed(1).Stream(), make([]float64, 10)
	for range draws {
		sample := stream.Sample(10, 3)
		check.Equal(t, "ascending", sample[0] < sample[1] && sample[1] < sample[2], true)
		for _, i := range sample {
			shares[i] += 1.0 / draws
		}
	}
	check.Near(t, "shares", shares, slices.Repeat([]float64{0.3}, 10), 0.012)
}

func TestEachPurposeHasItsOwnStream(t *testing.T) {
	seeds := []Seed{Seed(1).For("a"), Seed(2).For("a"), Seed(1).For("b"), Seed(1).For("a", 0), Seed(1).For("a", 0, 1), Seed(1).For("a", 1, 0)}
	slices.Sort(seeds)
	check.Equal(t, "distinct seeds", len(slices.Compact(seeds)), 6)
}

// anyFloat has ties, near ties and extremes.
var anyFloat = rapid.OneOf(rapid.Float64(), rapid.Float64Range(-800, 800), rapid.Float64Range(1, 1+1e-9),
	rapid.SampledFrom([]float64{math.NaN(), 0, math.Copysign(0, -1), 1, math.Inf(1), math.Inf(-1)}))

func TestOrderKeepsTiesInPlace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(anyFloat, 500, 900).Draw(t, "values")
		want := slices.DeleteFunc(Sequence(len(values)), func(row int) bool { return math.IsNaN(values[row]) })
		slices.SortStableFunc(want, func(a, b int) int { return cmp.Compare(values[a], values[b]) })
		check.Near(t, "order", Floats(Order(values)), Floats(want), 0)
	})
}

func TestRowsSortByEachKeyInTurn(t *testing.T) {
	often := rapid.SampledFrom([]float64{math.NaN(), 0, math.Copysign(0, -1), -1})
	rapid.Check(t, func(t *rapid.T) {
		rows := rapid.Permutation(Sequence(rapid.IntRange(0, 400).Draw(t, "length"))).Draw(t, "rows")
		key := rapid.OneOf(rapid.SliceOfN(often, 400, 400), rapid.SliceOfN(anyFloat, 400, 400))
		keys := rapid.SliceOfN(key, 0, 4).Draw(t, "keys")
		want := slices.Clone(rows)
		for _, key := range slices.Backward(keys) {
			slices.SortStableFunc(want, func(a, b int) int { return cmp.Compare(key[a], key[b]) })
		}
		SortRows(rows, keys...)
		check.Near(t, "rows", Floats(rows), Floats(want), 0)
	})
}

func TestEndsAreThoseOfTheSortedValues(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values, k := rapid.SliceOfN(anyFloat, 0, 60).Draw(t, "values"), rapid.IntRange(1, 9).Draw(t, "k")
		low, high := Ends(values, k)
		sorted, want := Sorted(values), []float64{math.NaN(), math.NaN()}
		if k = min(k, (len(sorted)+1)/2); k > 0 {
			want = []float64{sorted[k-1], sorted[len(sorted)-k]}
		}
		check.Near(t, "ends", []float64{low, high}, want, 0)
	})
}

func TestARulerPlacesValuesAsASearchDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		marks := Sorted(rapid.SliceOfN(anyFloat, 0, 40).Draw(t, "marks"))
		values := append(rapid.SliceOf(anyFloat).Draw(t, "values"), marks...)
		for _, place := range []func(*Ruler, []int32, []float64){place, placePlain} {
			counts := make([]int32, len(values))
			place(NewRuler(marks), counts, values)
			for i, x := range values {
				want, _ := slices.BinarySearch(marks, x)
				if math.IsNaN(x) {
					want = len(marks) + 1
				}
				check.Equal(t, "count", int(counts[i]), want)
			}
		}
	})
}

func TestSumWeighsEveryValue(t *testing.T) {
	values := []float64{1, 2, 4, 8, 16, 32, 64}
	check.Near(t, "sums", []float64{Sum(values, nil), Sum(values, values), Sum(nil, nil)}, []float64{127, 5461, 0}, 0)
}

func normals(n int) []float64 {
	random, values := rand.New(Seed(1).Stream()), make([]float64, n)
	for i := range values {
		values[i] = random.NormFloat64()
	}
	return values
}

func BenchmarkSorts(b *testing.B) {
	for _, n := range []int{10_000, 1_000_000} {
		for _, unit := range []float64{1e-15, 1e-4, 1} {
			values := normals(n)
			for i, x := range values {
				values[i] = math.Round(x/unit) * unit
			}
			b.Run(fmt.Sprint("Sorted/", n, "/", unit), func(b *testing.B) {
				for b.Loop() {
					Sorted(values)
				}
			})
			b.Run(fmt.Sprint("Order/", n, "/", unit), func(b *testing.B) {
				for b.Loop() {
					Order(values)
				}
			})
		}
	}
}

func BenchmarkRuler(b *testing.B) {
	ruler, values, counts := NewRuler(Sorted(normals(255))), normals(2048), make([]int32, 2048)
	for b.Loop() {
		ruler.Place(counts, values)
	}
}

func BenchmarkSigmoids(b *testing.B) {
	values := normals(2048)
	for b.Loop() {
		Sigmoids(values, values)
	}
}
