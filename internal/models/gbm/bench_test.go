package gbm

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"dossier/internal/num"
	"dossier/model"
	"dossier/table"
)

func simulate(rows, width int) (*table.Table, model.Target) {
	random := rand.New(rand.NewPCG(1, 2))
	features, signal := table.New(), make([]float64, rows)
	for j := range width {
		x := make([]float64, rows)
		for i := range x {
			x[i] = random.NormFloat64()
			signal[i] += math.Sin(x[i]) / math.Sqrt(float64(j+1))
		}
		features.Columns = append(features.Columns, table.Numbers(fmt.Sprint("x", j), x))
	}
	for i := range signal {
		signal[i] = float64(num.Bit(random.Float64() < num.Sigmoid(signal[i])))
	}
	return features, model.Target{Task: model.Binary, Classes: []string{"no", "yes"}, Values: signal}
}

func BenchmarkTrain(b *testing.B) {
	for _, rows := range []int{1000, 500_000} {
		b.Run(fmt.Sprint(rows, " rows"), func(b *testing.B) {
			features, target := simulate(rows, 20)
			for b.Loop() {
				train(b, features, target, Settings{Splits: 30, LearningRate: 0.1, Subsample: 1, MinLeaf: 20}, 100)
			}
		})
	}
}

func BenchmarkPredict(b *testing.B) {
	features, target := simulate(100_000, 20)
	m := train(b, features, target, Settings{Splits: 31, LearningRate: 0.1, Subsample: 0.5, MinLeaf: 20}, 300)
	for b.Loop() {
		if _, err := m.Predict(b.Context(), features); err != nil {
			b.Fatal(err)
		}
	}
}

func train(t testing.TB, features *table.Table, target model.Target, settings Settings, rounds int) model.Staged {
	t.Helper()
	rows := num.Sequence(features.Len())
	data, err := Bin(t.Context(), features, target, rows)
	if err != nil {
		t.Fatal(err)
	}
	m, err := Trainer{Data: data, Settings: settings}.Train(t.Context(), rows, rounds, 1, func() {})
	if err != nil {
		t.Fatal(err)
	}
	return m
}
