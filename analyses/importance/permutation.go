package importance

import (
	"context"
	"math"
	"slices"

	"dossier/analyses"
	"dossier/internal/metric"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/internal/work"
	"dossier/model"
	"dossier/table"
)

// A baseline is some held-out rows, and their score before any shuffle.
type baseline struct {
	round  model.Round
	target model.Target
	score  float64
}

// permutation is Breiman's (2001) importance: how much the score on held-out
// rows worsens when a feature is shuffled. Larger is more important for every
// metric. Successive shuffles take the rounds of cross-validation in turn.
func (o *Options) permutation(ctx context.Context, in *analyses.Input) (*analyses.Result, error) {
	m, err := metric.Objective(o.Metric, in.Target)
	if err != nil {
		return nil, err
	}
	holdout, err := in.Holdout()
	if err != nil {
		return nil, err
	}
	seed := num.Seed(in.Seed)
	baselines, err := work.Map(ctx, min(o.Repeats, len(holdout.Rounds)), func(i int) (baseline, error) {
		round := o.sample(in, holdout.Rounds[i], seed.For("importance rows", i))
		return baseline{round, round.Target(), m.Score(round.Target(), round.Predictions())}, nil
	})
	if err != nil {
		return nil, err
	}
	features := in.Select(o.Features)
	tick := work.Step(ctx, "Shuffling features", len(features)*o.Repeats)
	losses := num.Matrix[float64](len(features), o.Repeats)
	for b, base := range baselines {
		var shuffles []shuffle
		for j, c := range features {
			for repeat := b; repeat < o.Repeats; repeat += len(baselines) {
				shuffles = append(shuffles, shuffle{c.Name, repeat, &losses[j][repeat]})
			}
		}
		for batch := range slices.Chunk(shuffles, max(1, batchValues/(len(base.target.Values)*in.Target.Outputs()))) {
			if err := base.measure(ctx, m, batch, seed, tick); err != nil {
				return nil, err
			}
		}
	}
	var scores []score
	for j, c := range features {
		own := losses[j]
		scores = append(scores, score{c.Name, num.Mean(own, nil), slices.Min(own), slices.Max(own)})
	}
	source := holdout.Source
	if used := len(baselines[0].target.Values); used < len(holdout.Rounds[0].Target().Values) {
		source = "a seeded sample of " + words.Whole(used) + " of " + source
	}
	r := o.describe(in, m, scores, source)
	if holdout.Caution != "" {
		r.Caution("%s", holdout.Caution)
	}
	return r, nil
}

// sample takes the same share of each trial's rows.
func (o *Options) sample(in *analyses.Input, round model.Round, seed num.Seed) model.Round {
	total := len(round.Target().Values)
	wanted, seen := in.Explained(o.Rows, total), 0
	var sampled model.Round
	for t, trial := range round {
		before := seen * wanted / total
		seen += trial.Features.Len()
		sampled = append(sampled, analyses.Sample(trial, seen*wanted/total-before, uint64(seed.For("trial", t))))
	}
	return sampled
}

// A shuffle is one feature in one repeat, and the place for its result.
type shuffle struct {
	feature string
	repeat  int
	loss    *float64
}

// batchValues bounds the predictions that are held at once.
const batchValues = 1 << 23

// measure permutes features within each trial, and scores the pooled predictions.
func (b baseline) measure(ctx context.Context, m metric.Metric, shuffles []shuffle, seed num.Seed, tick func()) error {
	byTrial, err := work.Map(ctx, len(b.round), func(t int) ([]model.Predictions, error) {
		features := b.round[t].Features
		orders, columns := map[int][]int{}, make([]*table.Column, len(shuffles))
		for i, s := range shuffles {
			if orders[s.repeat] == nil {
				orders[s.repeat] = seed.For("shuffle", s.repeat, t).Stream().Permutation(features.Len())
			}
			columns[i] = features.Column(s.feature).Take(orders[s.repeat])
		}
		return model.Replaced(ctx, b.round[t].Model, features, columns)
	})
	if err != nil {
		return err
	}
	return work.Each(ctx, len(shuffles), func(i int) error {
		var pooled model.Predictions
		for _, results := range byTrial {
			pooled = pooled.Append(results[i])
		}
		*shuffles[i].loss = m.Sign*b.score - m.Sign*m.Score(b.target, pooled)
		tick()
		return nil
	})
}

func (o *Options) describe(in *analyses.Input, m metric.Metric, scores []score, source string) *analyses.Result {
	change, verb := "Rise", "raises"
	if m.Sign > 0 {
		change, verb = "Fall", "lowers"
	}
	caption := "How much the " + m.Label + " worsens when one feature is shuffled, on " + source + "."
	if o.Repeats > 1 {
		caption += " Bars are the mean of " + words.Count(o.Repeats, "shuffle") + ", and whiskers their range."
	}
	r := ranked(in, scores, change+" in "+m.Label+" when shuffled", caption)
	switch top := scores[0]; {
	case math.IsNaN(top.Score):
		r.Caution("%s is undefined on these rows, so it cannot rank the features. Choose another metric.", words.Capital(m.Label))
	case top.Score <= 0:
		r.Say("No feature's shuffle worsens the %s, so the model gains nothing from them on held-out rows.", m.Label)
	default:
		size := func(s score) string { return words.Number(s.Score) }
		r.Say("The model relies most on %s: shuffling it %s the %s by %s%s.", in.Label(top.Feature), verb, m.Label, size(top), runnersUp(in, scores, size))
		if idle := featuresWhere(in, scores, func(s score) bool { return s.Least <= 0 }); len(idle) > 0 {
			r.Say("For %s, at least one shuffle left the score no worse.", words.Some(idle, 5))
		}
	}
	return r
}
