package metric

import (
	"math"
	"slices"

	"dossier/internal/num"
	"dossier/internal/work"
	"dossier/model"
)

// A Scorer scores fixed predictions under any weights. What does not depend on
// the weights, such as sorting, is done once, so resampling is cheap.
type Scorer struct {
	target  model.Target
	metrics []Metric
	// losses has each row's loss, for the metrics that are means. Of those that share a loss, the first has it.
	losses [][]float64
	// rankings has one for each output, if any metric ranks.
	rankings  []Ranking
	decisions []uint8
}

// NewScorer prepares the metrics.
func NewScorer(t model.Target, p model.Predictions, metrics ...Metric) *Scorer {
	s := &Scorer{target: t, metrics: metrics, losses: make([][]float64, len(metrics))}
	var jobs []func()
	for i, m := range metrics {
		switch {
		case m.loss != nil && s.firstWithLoss(i) == i:
			jobs = append(jobs, func() { s.losses[i] = m.loss.of(t, p) })
		case m.ranking != nil && s.rankings == nil:
			s.rankings = make([]Ranking, len(p))
			for output := range p {
				jobs = append(jobs, func() { s.rankings[output] = Rank(t, p, output) })
			}
		case m.decided != nil && s.decisions == nil:
			s.decisions = make([]uint8, len(t.Values))
			jobs = append(jobs, func() { decide(s.decisions, t, p) })
		}
	}
	s.share(len(jobs), func(i int) { jobs[i]() })
	return s
}

func (s *Scorer) firstWithLoss(metric int) int {
	return slices.IndexFunc(s.metrics, func(m Metric) bool { return m.loss == s.metrics[metric].loss })
}

// share runs some passes over the rows, in parallel if they are long.
func (s *Scorer) share(passes int, pass func(i int)) {
	work.Share(passes, work.Workers(min(passes, len(s.target.Values)>>13)), func(_, i int) { pass(i) })
}

// Scores returns each metric's value under the weights, which may be nil.
func (s *Scorer) Scores(weights []float64) []float64 {
	areas := make([]Areas, len(s.rankings))
	for output, r := range s.rankings {
		areas[output] = r.Areas(weights)
	}
	return s.scores(makings{
		areas:     areas,
		confusion: func() confusion { return tally(s.target, s.decisions, weights) },
		loss:      func(i int) float64 { return meanLoss(s.losses[i], weights) },
		spread:    func() float64 { return variance(s.target.Values, weights) },
	})
}

// makings are what scores are made of, under some weights. Loss is a metric's mean, and spread the truth's variance.
type makings struct {
	areas     []Areas
	confusion func() confusion
	loss      func(metric int) float64
	spread    func() float64
}

func (s *Scorer) scores(p makings) []float64 {
	scores, means := make([]float64, len(s.metrics)), make([]float64, len(s.metrics))
	var c confusion
	if s.decisions != nil {
		c = p.confusion()
	}
	for i, m := range s.metrics {
		if m.loss != nil {
			if first := s.firstWithLoss(i); first < i {
				means[i] = means[first]
			} else {
				means[i] = p.loss(i)
			}
		}
		switch {
		case m.ranking != nil:
			scores[i] = overClasses(p.areas, m.ranking)
		case m.decided != nil:
			scores[i] = m.decided(c)
		case m.Name == "rmse":
			scores[i] = math.Sqrt(means[i])
		case m.Name == "r2":
			scores[i] = 1 - ratio(means[i], p.spread())
		default:
			scores[i] = means[i]
		}
	}
	return scores
}

// overClasses averages a score over the classes that occur.
func overClasses(areas []Areas, score func(Areas) float64) float64 {
	var scores []float64
	for _, a := range areas {
		if a.Total.Inside > 0 {
			scores = append(scores, score(a))
		}
	}
	return num.Mean(scores, nil)
}

// Scorers score the same rows and metrics, once for each repeat of cross-validation.
type Scorers []*Scorer

// NewScorers prepares all the metrics that suit, for each round's pooled rows.
func NewScorers(rounds []model.Round) (all Scorers) {
	for _, round := range rounds {
		pooled := round.Pooled()
		all = append(all, NewScorer(pooled.Target, pooled.Predictions, For(pooled.Target)...))
	}
	return all
}

// Scores returns each metric's mean over the scorers.
func (all Scorers) Scores(weights []float64) []float64 {
	sums := make([]float64, len(all[0].metrics))
	for _, s := range all {
		for i, value := range s.Scores(weights) {
			sums[i] += value
		}
	}
	for i := range sums {
		sums[i] /= float64(len(all))
	}
	return sums
}

// Bases returns, for each metric that is a share of some rows, their part of the weight. For the others it is NaN.
func (s *Scorer) Bases() []float64 {
	bases := slices.Repeat([]float64{math.NaN()}, len(s.metrics))
	if s.decisions == nil {
		return bases
	}
	c := tally(s.target, s.decisions, s.target.Weights)
	for i, m := range s.metrics {
		if m.among != nil && (len(c) == 2 || m.Name == "accuracy") {
			bases[i] = m.among(c[1]) / c[1].total
		}
	}
	return bases
}

// Score returns the metric's value under the target's own weights.
func (m Metric) Score(t model.Target, p model.Predictions) float64 {
	return NewScorer(t, p, m).Scores(t.Weights)[0]
}

// meanLoss lets a row of weight 0 count for nothing, even if its loss is undefined.
func meanLoss(losses, weights []float64) float64 {
	if mean := num.Mean(losses, weights); !math.IsNaN(mean) || weights == nil {
		return mean
	}
	losses = slices.Clone(losses)
	for row, w := range weights {
		if w == 0 {
			losses[row] = 0
		}
	}
	return num.Mean(losses, weights)
}

// variance is 0 if the rows that have weight are all equal, whatever the rounding errors.
func variance(values, weights []float64) float64 {
	v, mean := num.Variance(values, weights), num.Mean(values, weights)
	if v <= 1e-28*mean*mean {
		return 0
	}
	return v
}

// Baselines returns the scores of the best model that ignores the features: it gives the mean, or each class's share.
func Baselines(t model.Target) []float64 {
	if t.Task != model.Regression { // a class's rows are then all alike
		totals := make([]float64, len(t.Classes))
		for row, class := range t.Values {
			totals[int(class)] += num.Weight(t.Weights, row)
		}
		t.Values, t.Weights = num.Floats(num.Sequence(len(totals))), totals
	}
	p := make(model.Predictions, t.Outputs())
	for output := range p {
		p[output] = slices.Repeat([]float64{num.Mean(t.Truth(output), t.Weights)}, len(t.Values))
	}
	return NewScorer(t, p, For(t)...).Scores(t.Weights)
}
