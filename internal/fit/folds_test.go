package fit

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"dossier/internal/check"
	"dossier/internal/num"
	"dossier/model"
	"dossier/table"
)

func drawColumn(t *rapid.T, name string, rows, most int) *table.Column {
	c := table.Numbers(name, make([]float64, rows))
	for i, v := range rapid.SliceOfN(rapid.IntRange(0, most), rows, rows).Draw(t, name) {
		c.Numbers[i] = float64(v)
	}
	return c
}

func TestFoldsScoreEachRowOnceAndBalanceClasses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, k := rapid.IntRange(10, 200).Draw(t, "rows"), rapid.IntRange(2, 10).Draw(t, "folds")
		d := Design{Target: model.Target{Task: model.Multiclass, Classes: make([]string, 3), Values: drawColumn(t, "y", n, 2).Numbers}}
		folds, err := d.Folds(num.Sequence(n), k, 1)
		check.OK(t, err)
		var scored []int
		counts := num.Matrix[float64](4, k) // the three classes, and all rows
		for f, fold := range folds {
			scored = append(scored, fold.Test...)
			check.Equal(t, "train and test make up the rows", slices.Equal(slices.Sorted(slices.Values(slices.Concat(fold.Train, fold.Test))), num.Sequence(n)), true)
			for _, row := range fold.Test {
				counts[int(d.Target.Values[row])][f]++
			}
		}
		check.Equal(t, "each row once", slices.Equal(slices.Sorted(slices.Values(scored)), num.Sequence(n)), true)
		for _, byFold := range counts[:3] {
			check.Within(t, "spread of a class's counts", slices.Max(byFold)-slices.Min(byFold), 0, 1)
		}
	})
}

func TestGroupsStayTogetherAndTrainingPrecedesScoring(t *testing.T) {
	valid := 0
	rapid.Check(t, func(t *rapid.T) {
		d := Design{Target: model.Target{Task: model.Regression}}
		if rapid.Bool().Draw(t, "grouped") {
			d.Group = drawColumn(t, "g", 120, 30)
		}
		if rapid.Bool().Draw(t, "timed") {
			d.Time = drawColumn(t, "t", 120, 60)
		}
		folds, err := d.Folds(num.Sequence(120), 3, 1)
		if err != nil {
			return // too few groups or times
		}
		valid++
		for _, fold := range folds {
			for _, train := range fold.Train {
				for _, test := range fold.Test {
					if d.Group != nil && d.Group.Numbers[train] == d.Group.Numbers[test] || d.Time != nil && d.Time.Numbers[train] >= d.Time.Numbers[test] {
						t.Fatalf("row %d trains the model that scores row %d", train, test)
					}
				}
			}
		}
	})
	check.Within(t, "designs that could be folded", float64(valid), 50, math.Inf(1))
}

func TestTimeFoldsExpand(t *testing.T) {
	d := Design{Time: table.Numbers("t", []float64{8, 7, 6, 5, 4, 3, 2, 1})}
	folds, err := d.Folds(num.Sequence(8), 3, 1)
	check.OK(t, err)
	for i, want := range []Fold{{[]int{6, 7}, []int{4, 5}}, {[]int{4, 5, 6, 7}, []int{2, 3}}, {[]int{2, 3, 4, 5, 6, 7}, []int{0, 1}}} {
		check.Equal(t, "fold", slices.Equal(folds[i].Train, want.Train) && slices.Equal(folds[i].Test, want.Test), true)
	}
}

func TestHoldoutTakesItsShareOfEachClass(t *testing.T) {
	d := Design{Target: model.Target{Task: model.Binary, Classes: make([]string, 2), Values: slices.Repeat([]float64{1, 0, 0, 0, 0}, 80)}}
	fold, err := d.Holdout(num.Sequence(400), 0.25, 1)
	check.OK(t, err)
	check.Equal(t, "test rows", len(fold.Test), 100)
	check.Equal(t, "share of positives", num.Mean(d.Target.Take(fold.Test).Values, nil), 0.2)
}

func TestImpossibleFoldsAreRefused(t *testing.T) {
	few := table.Numbers("site", []float64{1, 1, 2, 2, 2})
	_, err := Design{Group: few}.Folds(num.Sequence(5), 3, 1)
	check.Fails(t, err, "2 site groups cannot be cut into 3 parts")
	_, err = Design{Time: few}.Folds(num.Sequence(5), 2, 1)
	check.Fails(t, err, "site has only 2 distinct times, too few for 3 periods")
}
