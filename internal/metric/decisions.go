package metric

import (
	"math"

	"dossier/internal/num"
	"dossier/model"
)

// Decide returns the class predicted for a row: positive from the threshold
// up, or else the likeliest class, the first on a tie.
func Decide(t model.Target, p model.Predictions, row int) int {
	if t.Task == model.Binary {
		return num.Bit(p[0][row] >= t.Threshold)
	}
	best := 0
	for class := range p {
		if p[class][row] > p[best][row] {
			best = class
		}
	}
	return best
}

// outcomes is the weight of the rows that are in a class, that are predicted
// to be, that are both, and of all rows.
type outcomes struct{ actual, predicted, both, total float64 }

// A confusion has each class's outcomes.
type confusion []outcomes

func tally(t model.Target, p model.Predictions) confusion {
	c := make(confusion, len(t.Classes))
	total := 0.0
	for row, truth := range t.Values {
		w, decision := num.Weight(t.Weights, row), Decide(t, p, row)
		c[int(truth)].actual += w
		c[decision].predicted += w
		if decision == int(truth) {
			c[decision].both += w
		}
		total += w
	}
	for class := range c {
		c[class].total = total
	}
	return c
}

func decided(score func(confusion) float64) func(model.Target, model.Predictions) float64 {
	return func(t model.Target, p model.Predictions) float64 { return score(tally(t, p)) }
}

// perDecision scores the positive class, or averages the classes that occur or are predicted.
func perDecision(score func(outcomes) float64) func(model.Target, model.Predictions) float64 {
	return func(t model.Target, p model.Predictions) float64 {
		c := tally(t, p)
		if t.Task == model.Binary {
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
