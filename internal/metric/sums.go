package metric

import (
	"math"
	"slices"

	"dossier/internal/num"
	"dossier/model"
)

// Blocks is the number of parts into which hashes divide the rows, for the jackknife.
const Blocks = 20

// A Part stands for the rows of one block that have one class and one decision.
type Part struct {
	Block, Rows, Decision int
	// Weight is the sum of the rows' weights, and Squares that of their squares.
	Weight, Squares float64
	// Truth is the class, or the mean of the values, around which they have a Variance.
	Truth, Variance float64
	// These are the weighted sums of the losses.
	Log, Squared, Absolute, Relative float64
}

// Ranks are sums over one block's rows, of their places among the rows of all blocks. A tied pair counts half.
type Ranks struct {
	Tie
	// Right weighs the pairs in the right order whose outside row is here, and Wrong those in the wrong order whose inside row is.
	Right, Wrong float64
	// Precision adds up that at each inside row's score. Pull is Σ w·∂/∂w of all blocks' Precision, through the precisions.
	Precision, Pull float64
}

// Sums score rows that are elsewhere. To a Scorer, each part is one row.
type Sums struct {
	Rows int
	// Worth is how many rows of equal weight would be as precise.
	Worth float64
	// Filled lists the blocks that have rows.
	Filled []int

	scorer *Scorer
	parts  []Part
	ranks  [][Blocks]Ranks
}

// NewSums prepares the metrics that suit the target. Ranks has an entry for each output of a classifier.
func NewSums(t model.Target, parts []Part, ranks [][Blocks]Ranks) *Sums {
	t.Values, t.Weights, t.Groups = nil, nil, nil
	metrics := For(t)
	s := &Sums{scorer: &Scorer{metrics: metrics, losses: make([][]float64, len(metrics))}, parts: parts, ranks: ranks}
	var weight, squares float64
	for _, p := range parts {
		t.Values, t.Weights = append(t.Values, p.Truth), append(t.Weights, p.Weight)
		if t.Task != model.Regression {
			s.scorer.decisions = append(s.scorer.decisions, uint8(p.Decision))
		}
		losses := map[string]float64{"log_loss": p.Log, "brier": p.Squared, "rmse": p.Squared, "r2": p.Squared, "mae": p.Absolute, "mape": p.Relative}
		for i, m := range metrics {
			s.scorer.losses[i] = append(s.scorer.losses[i], ratio(losses[m.Name], p.Weight))
		}
		s.Rows, s.Filled, weight, squares = s.Rows+p.Rows, append(s.Filled, p.Block), weight+p.Weight, squares+p.Squares
	}
	slices.Sort(s.Filled)
	s.scorer.target, s.Filled, s.Worth = t, slices.Compact(s.Filled), weight*weight/squares
	return s
}

// Target has a row for each part. Its mean and its classes' shares are those of the rows.
func (s *Sums) Target() model.Target { return s.scorer.target }

// Counts returns the number of rows in each class.
func (s *Sums) Counts() []int {
	counts := make([]int, len(s.scorer.target.Classes))
	for _, p := range s.parts {
		counts[int(p.Truth)] += p.Rows
	}
	return counts
}

// Bases is as [Scorer.Bases].
func (s *Sums) Bases() []float64 { return s.scorer.Bases() }

// Scores returns each metric's value.
func (s *Sums) Scores() []float64 { return s.Without(-1) }

// Without returns the scores of the other blocks' rows. AUC and average precision are then right to first order.
func (s *Sums) Without(block int) []float64 {
	weights, within := slices.Clone(s.scorer.target.Weights), make([]float64, len(s.parts))
	for i, p := range s.parts {
		if within[i] = p.Variance; p.Block == block {
			weights[i] = 0
		}
	}
	areas := make([]Areas, len(s.ranks))
	for output, blocks := range s.ranks {
		areas[output] = ranked(blocks, block)
	}
	return s.scorer.scores(makings{
		areas:     areas,
		confusion: func() confusion { return tally(s.scorer.target, s.scorer.decisions, weights) },
		loss:      func(i int) float64 { return meanLoss(s.scorer.losses[i], weights) },
		spread:    func() float64 { return variance(s.scorer.target.Values, weights) + num.Mean(within, weights) },
	})
}

// ranked gives AUC and average precision, less the influence of any block that is left out.
func ranked(blocks [Blocks]Ranks, without int) Areas {
	var all, out Ranks
	for block, r := range blocks {
		all.Inside, all.Outside, all.Right, all.Precision = all.Inside+r.Inside, all.Outside+r.Outside, all.Right+r.Right, all.Precision+r.Precision
		if block == without {
			out = r
		}
	}
	auc, left := ratio(all.Right, all.Inside*all.Outside), Tie{all.Inside - out.Inside, all.Outside - out.Outside}
	// Each side's rows are judged against all of the other's, as in DeLong's placements.
	outside := ratio(all.Right-out.Right, all.Inside*left.Outside) - auc
	inside := ratio(all.Right-(out.Inside*all.Outside-out.Wrong), left.Inside*all.Outside) - auc
	return Areas{auc + outside + inside, ratio(all.Precision-out.Precision-out.Pull, left.Inside), left}
}

// Range returns the least and the most that a metric can be.
func (m Metric) Range() (least, most float64) {
	switch {
	case m.Name == "r2":
		return math.Inf(-1), 1
	case m.Name == "mcc":
		return -1, 1
	case m.loss != nil:
		return 0, math.Inf(1)
	}
	return 0, 1
}
