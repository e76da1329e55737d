package metric

import (
	"math"

	"dossier/internal/num"
	"dossier/model"
)

// A rowLoss writes each row's loss.
type rowLoss func(losses []float64, t model.Target, p model.Predictions)

func (loss rowLoss) of(t model.Target, p model.Predictions) []float64 {
	losses := num.Vector[float64](len(t.Values))
	loss(losses, t, p)
	return losses
}

// squaredError sums over the classes of a multiclass model, whose Brier score so runs from 0 to 2.
var squaredError rowLoss = func(losses []float64, t model.Target, p model.Predictions) {
	if t.Task != model.Multiclass {
		for row, y := range t.Values {
			losses[row] = (y - p[0][row]) * (y - p[0][row])
		}
		return
	}
	for row, y := range t.Values {
		sum := 0.0
		for class, chances := range p {
			miss := float64(num.Bit(int(y) == class)) - chances[row]
			sum += float64(miss * miss)
		}
		losses[row] = sum
	}
}

var absoluteError rowLoss = func(losses []float64, t model.Target, p model.Predictions) {
	for row, y := range t.Values {
		losses[row] = math.Abs(y - p[0][row])
	}
}

// relativeError is undefined if a true value is 0, where scikit-learn gives a huge number.
var relativeError rowLoss = func(losses []float64, t model.Target, p model.Predictions) {
	for row, y := range t.Values {
		losses[row] = ratio(math.Abs(y-p[0][row]), math.Abs(y))
	}
}

// LeastChance keeps the probabilities in a log loss one rounding error from 0 and 1, as scikit-learn does.
const LeastChance = 0x1p-52

var logLoss rowLoss = func(losses []float64, t model.Target, p model.Predictions) {
	for row, class := range t.Values {
		chance := math.Abs(1 - class - p[0][row])
		if len(p) > 1 {
			chance = p[int(class)][row]
		}
		losses[row] = -math.Log(min(max(chance, LeastChance), 1-LeastChance))
	}
}

// Losses returns how wrong each prediction is: its squared error, or its log
// loss. A raw score's is how far its rank lies from its class's end of the ranking.
func Losses(t model.Target, p model.Predictions) []float64 {
	switch {
	case t.Task == model.Regression:
		return squaredError.of(t, p)
	case !t.Raw:
		return logLoss.of(t, p)
	}
	shares := make(model.Predictions, len(p))
	for output := range p {
		shares[output] = num.Ranks(p[output])
		for row := range shares[output] {
			shares[output][row] /= float64(len(t.Values))
		}
	}
	return squaredError.of(t, shares)
}

func ratio(numerator, denominator float64) float64 {
	if denominator == 0 {
		return math.NaN()
	}
	return numerator / denominator
}
