package gbm

import (
	"math"

	"dossier/internal/num"
	"dossier/model"
)

// Where a class is rare or already certain, log loss has almost no curvature,
// and a plain Newton step overshoots or goes on sharpening for ever. So a leaf
// has at least leastCurvature, in units of the mean weight, and its step is at
// most maxStep in log-odds.
const (
	leastCurvature = 1
	maxStep        = 4
)

// baseScores returns the best constant: the mean, the log-odds or the log shares.
func baseScores(t model.Target) []float64 {
	if t.Task == model.Regression {
		return []float64{num.Mean(t.Values, t.Weights)}
	}
	weights, total := make([]float64, len(t.Classes)), 0.0
	for row, class := range t.Values {
		weights[int(class)] += num.Weight(t.Weights, row)
		total += num.Weight(t.Weights, row)
	}
	scores := make([]float64, len(weights))
	for class, weight := range weights {
		share := weight / total
		if share == 0 { // a fold may lack a rare class: give it half a row
			share = 0.5 / float64(len(t.Values))
		}
		// The last bits of a logarithm depend on the CPU.
		scores[class] = math.Round(math.Log(share)*0x1p32) / 0x1p32
	}
	if t.Task == model.Binary {
		return []float64{scores[1] - scores[0]}
	}
	return scores
}

// differentiate sets, for each row in the bag, its weighted residual y − p and
// its weighted curvature: 1 for squared error, and p(1 − p) for log loss.
func (s *shard) differentiate(task model.Task) {
	binary, multiclass := task == model.Binary, task == model.Multiclass
	if multiclass {
		for _, row := range s.drawn.bag {
			num.Softmax(s.residuals, s.scores, int(row))
		}
	}
	truth, weights := s.truth, s.weights
	for output, scores := range s.scores {
		residuals, curvatures := s.residuals[output], s.curvatures[output]
		var size, squares float64
		for _, row := range s.drawn.bag {
			y, p, curvature := truth[row], scores[row], 1.0
			switch {
			case binary:
				p = num.Sigmoid(p)
				curvature = p * (1 - p)
			case multiclass:
				y, p = float64(num.Bit(int(y) == output)), residuals[row]
				curvature = p * (1 - p)
			}
			residual := float64(weights[row] * (y - p))
			residuals[row], curvatures[row] = residual, weights[row]*curvature
			size, squares = size+math.Abs(residual), squares+float64(residual*residual)
		}
		s.sizes[output], s.squares[output] = size, squares
	}
}

// A slope is the summed residual and curvature of a leaf's rows.
type slope struct{ residual, curvature float64 }

// step returns the Newton step. Friedman scales it by (K − 1)/K for K classes.
func (s slope) step(task model.Task, outputs int, meanWeight float64) float64 {
	if task == model.Regression {
		return s.residual / s.curvature
	}
	step := s.residual / max(s.curvature, leastCurvature*meanWeight)
	if task == model.Multiclass {
		step *= float64(outputs-1) / float64(outputs)
	}
	return min(max(step, -maxStep), maxStep)
}
