package metric

import (
	"math"

	"dossier/internal/num"
	"dossier/model"
)

// mean returns the weighted mean of each row's loss. A row of weight 0 counts for nothing.
func mean(t model.Target, loss func(row int, truth float64) float64) float64 {
	var sum, total float64
	for row, truth := range t.Values {
		if w := num.Weight(t.Weights, row); w > 0 {
			sum += float64(w * loss(row, truth))
			total += w
		}
	}
	return sum / total
}

func squaredError(t model.Target, p model.Predictions) float64 {
	return mean(t, func(row int, y float64) float64 { return (y - p[0][row]) * (y - p[0][row]) })
}

func rmse(t model.Target, p model.Predictions) float64 { return math.Sqrt(squaredError(t, p)) }

func mae(t model.Target, p model.Predictions) float64 {
	return mean(t, func(row int, y float64) float64 { return math.Abs(y - p[0][row]) })
}

// mape is undefined if a true value is 0, where scikit-learn gives a huge number.
func mape(t model.Target, p model.Predictions) float64 {
	return mean(t, func(row int, y float64) float64 { return ratio(math.Abs(y-p[0][row]), math.Abs(y)) })
}

func r2(t model.Target, p model.Predictions) float64 {
	return 1 - ratio(squaredError(t, p), num.Variance(t.Values, t.Weights))
}

// logLoss holds probabilities within one rounding error of 0 and 1, as scikit-learn does.
func logLoss(t model.Target, p model.Predictions) float64 {
	const epsilon = 0x1p-52
	return mean(t, func(row int, class float64) float64 {
		chance := math.Abs(1 - class - p[0][row])
		if len(p) > 1 {
			chance = p[int(class)][row]
		}
		return -math.Log(min(max(chance, epsilon), 1-epsilon))
	})
}

// brier sums over the classes of a multiclass model, so it then runs from 0 to 2.
func brier(t model.Target, p model.Predictions) float64 {
	if t.Task == model.Binary {
		return squaredError(t, p)
	}
	return mean(t, func(row int, class float64) (sum float64) {
		for k := range p {
			miss := float64(num.Bit(k == int(class))) - p[k][row]
			sum += float64(miss * miss)
		}
		return sum
	})
}

func ratio(numerator, denominator float64) float64 {
	if denominator == 0 {
		return math.NaN()
	}
	return numerator / denominator
}
