package num

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"dossier/internal/check"
)

func TestASurveyCountsGapsAndFindsTheLargestSize(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(anyFloat, rapid.IntRange(0, 40).Draw(t, "fewest"), -1).Draw(t, "values")
		present := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
		gaps, largest := Survey(values)
		present = append(present, 0)
		check.Equal(t, "gaps", gaps, len(values)+1-len(present))
		check.Equal(t, "largest", largest, max(slices.Max(present), -slices.Min(present)))
	})
}

func TestManyHashesAtOnceAreThoseOfEachValueAlone(t *testing.T) {
	awkward := rapid.SampledFrom([]float64{0, math.Copysign(0, -1), -1e-60, 1e-40, math.NaN(), 1<<24 - 0.25, -1.5})
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.OneOf(awkward, rapid.Float64Range(-1e6, 1e6)), 8, 40).Draw(t, "values")
		values = append(values, rapid.SliceOf(rapid.OneOf(anyFloat, rapid.Just(-0x1p24))).Draw(t, "any others")...)
		seed := Seed(rapid.Uint64().Draw(t, "seed"))
		together, alone := slices.Repeat([]uint64{7}, len(values)), slices.Repeat([]uint64{7}, len(values))
		seed.AddHashes(together, values)
		for i := range values {
			seed.AddHashes(alone[i:], values[i:i+1])
		}
		check.Equal(t, "the same", slices.Equal(together, alone), true)
	})
}

func TestANumberingGoesByFirstAppearance(t *testing.T) {
	var n Numbering
	want := map[float64]int{}
	for _, x := range append(normals(50_000), 0, math.Copysign(0, -1), math.Inf(1)) {
		x = math.Round(x * 1000)
		if _, known := want[x]; !known {
			want[x] = len(want)
		}
		check.Equal(t, "number", n.Number(x), want[x])
		check.Equal(t, "value", n.Values[want[x]], x)
	}
}

func TestEveryRepeatedHashMayRepeatAndFewOthersDo(t *testing.T) {
	hashes := make([]uint64, 10_000)
	for i := range hashes {
		hashes[i] = uint64(Seed(1).With(uint64(i % 9900)))
	}
	found := MayRepeat(hashes)
	check.Equal(t, "the first and last hundred", slices.Equal(slices.Concat(found[:100], found[len(found)-100:]), slices.Concat(Sequence(100), Sequence(10_000)[9900:])), true)
	check.Within(t, "all", float64(len(found)), 200, 900)
}

func BenchmarkSurvey(b *testing.B) {
	values := normals(2048)
	for b.Loop() {
		Survey(values)
	}
}

func BenchmarkHashes(b *testing.B) {
	values, sums := normals(2048), make([]uint64, 2048)
	for b.Loop() {
		Seed(1).AddHashes(sums, values)
	}
}
