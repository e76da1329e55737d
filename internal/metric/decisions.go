package metric

import (
	"math"

	"dossier/internal/num"
	"dossier/model"
)

// Decisions returns the class predicted for each row: positive from the
// threshold up, or else the likeliest class, the first on a tie.
func Decisions(t model.Target, p model.Predictions) []int {
	decisions := make([]int, len(p[0]))
	for row := range decisions {
		if t.Task == model.Binary {
			decisions[row] = num.Bit(p[0][row] >= t.Threshold)
			continue
		}
		for class := range p {
			if p[class][row] > p[decisions[row]][row] {
				decisions[row] = class
			}
		}
	}
	return decisions
}

// outcomes is the weight of the rows that are in a class, that are predicted
// to be, that are both, and of all rows.
type outcomes struct{ actual, predicted, both, total float64 }

// A confusion has each class's outcomes.
type confusion []outcomes

func tally(t model.Target, decisions []int, weights []float64) confusion {
	c, total := make(confusion, len(t.Classes)), 0.0
	for row, truth := range t.Values {
		w, decision := num.Weight(weights, row), decisions[row]
		c[int(truth)].actual += w
		c[decision].predicted += w
		c[decision].both += float64(w * float64(num.Bit(decision == int(truth))))
		total += w
	}
	for class := range c {
		c[class].total = total
	}
	return c
}

// perClass scores the positive class, or averages the classes that occur or are predicted.
func perClass(score func(outcomes) float64) func(confusion) float64 {
	return func(c confusion) float64 {
		if len(c) == 2 {
			return score(c[1])
		}
		var scores []float64
		for _, o := range c {
			if o.actual+o.predicted > 0 {
				scores = append(scores, score(o))
			}
		}
		return num.Mean(scores, nil)
	}
}

func (o outcomes) all() float64     { return o.total }
func (o outcomes) flagged() float64 { return o.predicted }
func (o outcomes) inside() float64  { return o.actual }
func (o outcomes) outside() float64 { return o.total - o.actual }

func (o outcomes) precision() float64         { return ratio(o.both, o.predicted) }
func (o outcomes) recall() float64            { return ratio(o.both, o.actual) }
func (o outcomes) f1() float64                { return ratio(2*o.both, o.actual+o.predicted) }
func (o outcomes) selectionRate() float64     { return ratio(o.predicted, o.total) }
func (o outcomes) falsePositiveRate() float64 { return ratio(o.predicted-o.both, o.total-o.actual) }

func (c confusion) accuracy() float64 {
	right := 0.0
	for _, o := range c {
		right += o.both
	}
	return ratio(right, c[0].total)
}

// mcc is cov(actual, predicted) / √(var(actual)·var(predicted)) over class
// indicators, which is Matthews' coefficient for any number of classes.
func (c confusion) mcc() float64 {
	var covariance, actual, predicted float64
	for _, o := range c {
		covariance += float64(o.both*o.total) - float64(o.actual*o.predicted)
		actual += float64(o.actual * (o.total - o.actual))
		predicted += float64(o.predicted * (o.total - o.predicted))
	}
	return ratio(covariance, math.Sqrt(actual*predicted))
}
