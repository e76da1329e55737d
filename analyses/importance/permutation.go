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
	m, err := metric.Objective(o.Metric, in.Target.Task)
	if err != nil {
		return nil, err
	}
	holdout, err := in.Holdout()
	if err != nil {
		return nil, err
	}
	seed := num.Seed(in.Seed)
	baselines, err := work.Map(ctx, min(o.Repeats, len(holdout.Rounds)), func(i int) (baseline, error) {
		round := o.sample(holdout.Rounds[i], seed.For("importance rows", i))
		predictions, err := round.Predict(ctx)
		if err != nil {
			return baseline{}, err
		}
		return baseline{round, round.Target(), m.Score(round.Target(), predictions)}, nil
	})
	if err != nil {
		return nil, err
	}
	features := in.Select(o.Features)
	tick := work.Step(ctx, "Shuffling features", len(features)*o.Repeats)
	losses, err := work.Map(ctx, len(features)*o.Repeats, func(i int) (float64, error) {
		defer tick()
		name, repeat := features[i/o.Repeats].Name, i%o.Repeats
		base := baselines[repeat%len(baselines)]
		predictions, err := shuffled(base.round, name, seed.For("shuffle", repeat)).Predict(ctx)
		if err != nil {
			return 0, err
		}
		return m.Sign*base.score - m.Sign*m.Score(base.target, predictions), nil
	})
	if err != nil {
		return nil, err
	}
	var scores []score
	for j, c := range features {
		own := losses[j*o.Repeats:][:o.Repeats]
		scores = append(scores, score{c.Name, num.Mean(own, nil), slices.Min(own), slices.Max(own)})
	}
	source := holdout.Source
	if used := len(baselines[0].target.Values); used < len(holdout.Rounds[0].Target().Values) {
		source = "a seeded sample of " + words.Whole(used) + " of " + source
	}
	return o.describe(in, m, scores, source), nil
}

// sample takes the same share of each trial's rows.
func (o *Options) sample(round model.Round, seed num.Seed) model.Round {
	total := len(round.Target().Values)
	wanted, seen := o.Rows.Of(total), 0
	var sampled model.Round
	for t, trial := range round {
		before := seen * wanted / total
		seen += trial.Features.Len()
		sampled = append(sampled, analyses.Sample(trial, seen*wanted/total-before, uint64(seed.For("trial", t))))
	}
	return sampled
}

// shuffled permutes a feature within each trial.
func shuffled(round model.Round, feature string, seed num.Seed) model.Round {
	round = slices.Clone(round)
	for t := range round {
		features := round[t].Features
		order := seed.For("trial", t).Stream().Permutation(features.Len())
		round[t].Features = features.With(features.Column(feature).Take(order))
	}
	return round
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
