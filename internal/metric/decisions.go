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
	decide(decisions, t, p)
	return decisions
}

func decide[T int | uint8](decisions []T, t model.Target, p model.Predictions) {
	if t.Task == model.Binary {
		for row, chance := range p[0] {
			decisions[row] = T(num.Bit(chance >= t.Threshold))
		}
		return
	}
	for row := range decisions {
		best, top := 0, num.SortKey(p[0][row])
		for class, chances := range p {
			if key := num.SortKey(chances[row]); key > top { // whole numbers need no branch
				best, top = class, key
			}
		}
		decisions[row] = T(best)
	}
}

// outcomes is the weight of the rows that are in a class, that are predicted
// to be, that are both, and of all rows.
type outcomes struct{ actual, predicted, both, total float64 }

// A confusion has each class's outcomes.
type confusion []outcomes

func tally(t model.Target, decisions []uint8, weights []float64) confusion {
	return tallyBlocks(t, decisions, weights, nil, 1)[0]
}

// tallyBlocks has a confusion for each block of rows. With no blockOf, all are in the first.
func tallyBlocks(t model.Target, decisions []uint8, weights []float64, blockOf []uint8, blocks int) []confusion {
	classes := len(t.Classes)
	cells := make([]float64, blocks*classes*classes)
	for row, truth := range t.Values {
		block := 0
		if blockOf != nil {
			block = int(blockOf[row])
		}
		cells[(block*classes+int(truth))*classes+int(decisions[row])] += num.Weight(weights, row)
	}
	all := make([]confusion, blocks)
	for block := range all {
		all[block] = confusionOf(cells[block*classes*classes:][:classes*classes], classes)
	}
	return all
}

// confusionOf takes the weights by true class, and within that by decision.
func confusionOf(cells []float64, classes int) confusion {
	c, total := make(confusion, classes), 0.0
	for truth := range c {
		for decision, w := range cells[truth*classes:][:classes] {
			c[truth].actual += w
			c[decision].predicted += w
		}
		c[truth].both, total = cells[truth*classes+truth], total+c[truth].actual
	}
	for class := range c {
		c[class].total = total
	}
	return c
}

// sumOf adds up confusions.
func sumOf(all []confusion) confusion {
	sum := make(confusion, len(all[0]))
	for _, c := range all {
		for class, o := range c {
			s := sum[class]
			sum[class] = outcomes{s.actual + o.actual, s.predicted + o.predicted, s.both + o.both, s.total + o.total}
		}
	}
	return sum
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
