package importance

import (
	"context"
	"maps"
	"math"
	"slices"

	"dossier/analyses"
	"dossier/internal/metric"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/internal/work"
	"dossier/model"
)

// sets returns the names to rank, each with its features: the groups, and every selected feature outside them.
func (o *Options) sets(in *analyses.Input) (names []string, features [][]string) {
	names = slices.Sorted(maps.Keys(o.Groups))
	for _, name := range names {
		features = append(features, o.Groups[name])
	}
	grouped := num.Set(slices.Concat(features...))
	for _, c := range in.Select(o.Features) {
		if !grouped[c.Name] {
			names, features = append(names, c.Name), append(features, []string{c.Name})
		}
	}
	return names, features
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
	names, sets := o.sets(in)
	seed, rounds, total := num.Seed(in.Seed), holdout.Rounds[:min(o.Repeats, len(holdout.Rounds))], len(holdout.Rounds[0].Joined().Rows)
	losses, tick := num.Matrix[float64](len(sets), o.Repeats), work.Step(ctx, "Shuffling features", len(sets)*o.Repeats)
	for r, round := range rounds {
		round = analyses.SampleRound(round, in.Explained(o.Rows, total), uint64(seed.For("importance rows", r)))
		var shuffles []analyses.Shuffle
		for _, features := range sets {
			for repeat := r; repeat < o.Repeats; repeat += len(rounds) {
				shuffles = append(shuffles, analyses.Shuffle{Features: features, Repeat: repeat})
			}
		}
		joined := round.Joined()
		before := m.Score(joined.Target, joined.Predictions)
		err := analyses.Shuffled(ctx, round, shuffles, in.Seed, tick, func(i int, p model.Predictions) {
			losses[i/(len(shuffles)/len(sets))][shuffles[i].Repeat] = m.Sign*before - m.Sign*m.Score(joined.Target, p)
		})
		if err != nil {
			return nil, err
		}
	}
	var scores []score
	for j, own := range losses {
		scores = append(scores, score{names[j], num.Mean(own, nil), num.SD(own), slices.Min(own), slices.Max(own)})
	}
	source := holdout.Source
	if used := in.Explained(o.Rows, total); used < total {
		source = "a seeded sample of " + words.Whole(used) + " of " + source
	}
	r := o.describe(in, m, scores, source)
	var unmeasured []string
	whole, ranked := in.Whole.Features.ByName(), num.Set(names)
	for _, c := range holdout.Rounds[0].Features().Columns {
		if !analyses.Varies(c) && analyses.Varies(whole[c.Name]) && ranked[c.Name] {
			unmeasured = append(unmeasured, in.Label(c.Name))
		}
	}
	if unmeasured != nil {
		r.Caution("The rows scored have only one value of %s, so a shuffle cannot show how much the model relies on %s.", words.Some(unmeasured, 6), words.Plural(len(unmeasured), "it", "them"))
	}
	if holdout.Caution != "" {
		r.Caution("%s", holdout.Caution)
	}
	return r, nil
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
	for _, name := range slices.Sorted(maps.Keys(o.Groups)) {
		members := in.LabelAll(o.Groups[name])
		caption += " In " + name + ", " + words.Some(members, 8) + words.Plural(len(members), " is shuffled.", " are shuffled together.")
	}
	r := ranked(in, scores, change+" in "+m.Label+" when shuffled", caption)
	var ranking []string
	for _, name := range r.Ranking {
		if members, grouped := o.Groups[name]; grouped {
			ranking = append(ranking, members...)
		} else {
			ranking = append(ranking, name)
		}
	}
	switch top := scores[0]; {
	case math.IsNaN(top.Score):
		r.Caution("%s is undefined on these rows, so it cannot rank the features. Choose another metric.", words.Capital(m.Label))
	case top.Least <= 0:
		r.Say("No feature's shuffle clearly worsens the %s, so the model gains little from them on the rows scored.", m.Label)
	default:
		size := func(s score) string { return words.Number(s.Score) }
		r.Say("The model relies most on %s: shuffling it %s the %s by %s%s.", in.Label(top.Feature), verb, m.Label, size(top), runnersUp(in, scores, size))
		if idle := featuresWhere(in, scores, func(s score) bool { return s.Least <= 0 }); len(idle) > 0 {
			r.Say("For %s, at least one shuffle left the score no worse.", words.Some(idle, 5))
		}
	}
	r.Ranking = ranking
	return r
}
