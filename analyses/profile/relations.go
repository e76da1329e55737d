package profile

import (
	"cmp"
	"context"
	"math"
	"slices"

	"dossier/analyses"
	"dossier/analyses/internal/groups"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/internal/work"
	"dossier/model"
	"dossier/table"
)

const (
	relationRows     = 20_000
	mostCorrelations = 200
	// A feature that accounts for this much of the target by itself is likely a leak.
	leaking = 0.95
)

type correlation struct {
	ColumnA     string  `table:"column_a"`
	ColumnB     string  `table:"column_b"`
	Correlation float64 `table:"correlation"`
	Pair        string  `table:"pair"`
}

// A leak is the share of the target's variance that one feature accounts for, on rows that were not used to learn how.
type leak struct {
	Feature string  `table:"feature"`
	Score   float64 `table:"score"`
	Likely  bool    `table:"likely"`
}

// sample returns the rows on which relations are measured, in random order.
func sample(in *analyses.Input) []int {
	n := in.Whole.Table.Len()
	return num.Seed(in.Seed).For("profile").Stream().Permutation(n)[:min(n, relationRows)]
}

func sampled(in *analyses.Input) string {
	if in.Whole.Table.Len() > relationRows {
		return ", in a seeded sample of " + words.Count(relationRows, "row")
	}
	return ""
}

// correlate returns Spearman's correlations, strongest first.
func correlate(ctx context.Context, in *analyses.Input, columns []*table.Column) ([]correlation, error) {
	numeric, rows := slices.DeleteFunc(slices.Clone(columns), func(c *table.Column) bool { return c.Kind == table.Text }), sample(in)
	ranks, err := work.Map(ctx, len(numeric), func(j int) ([]float64, error) { return num.Ranks(table.Take(numeric[j].Numbers, rows)), nil })
	if err != nil {
		return nil, err
	}
	byColumn, err := work.Map(ctx, len(numeric), func(b int) (found []correlation, _ error) {
		for a := range b {
			if rho := num.Correlation(ranks[a], ranks[b]); math.Abs(rho) <= 1+1e-9 {
				found = append(found, correlation{numeric[a].Name, numeric[b].Name, rho, in.Label(numeric[a].Name) + " and " + in.Label(numeric[b].Name)})
			}
		}
		return found, nil
	})
	all := slices.Concat(byColumn...)
	slices.SortStableFunc(all, func(a, b correlation) int { return cmp.Compare(math.Abs(b.Correlation), math.Abs(a.Correlation)) })
	return all[:min(len(all), mostCorrelations)], err
}

// findLeaks predicts each row's target, or its rank, by the mean of the other rows in its bin of one feature. Gaps are a bin.
func findLeaks(ctx context.Context, in *analyses.Input, columns []*table.Column) ([]leak, error) {
	rows := sample(in)
	target := in.Whole.Target.Take(rows)
	if target.Values == nil || len(rows) < 30 {
		return nil, nil
	}
	truths := [][]float64{num.Ranks(target.Values)}
	if target.Task == model.Multiclass {
		truths = nil
		for output := range target.Classes {
			truths = append(truths, target.Truth(output))
		}
	}
	features := slices.DeleteFunc(slices.Clone(columns), func(c *table.Column) bool { return in.Whole.Features.Column(c.Name) == nil })
	leaks, err := work.Map(ctx, len(features), func(j int) (leak, error) {
		bins := groups.Rows(groups.Of(features[j].Take(rows), min(200, len(rows)/4)))
		var left, total float64
		for _, truth := range truths {
			total += num.Variance(truth, nil) * float64(len(truth))
			for _, bin := range bins {
				own := table.Take(truth, bin)
				if n := float64(len(own)); n > 1 { // leaving a row out stretches its residual by n/(n − 1)
					left += num.Variance(own, nil) * n * n * n / ((n - 1) * (n - 1))
				} else {
					left += n * num.Variance(truth, nil)
				}
			}
		}
		score := max(0, 1-left/cmp.Or(total, left, 1))
		return leak{features[j].Name, score, score >= leaking}, nil
	})
	slices.SortStableFunc(leaks, func(a, b leak) int { return cmp.Compare(b.Score, a.Score) })
	return leaks, err
}

func narrateRelations(r *analyses.Result, in *analyses.Input, correlations []correlation, leaks []leak) {
	if len(correlations) > 0 && math.Abs(correlations[0].Correlation) >= 0.5 {
		r.Say("The closest pair is %s, with a rank correlation of %s.", correlations[0].Pair, words.Number(correlations[0].Correlation))
	}
	var likely []string
	for _, l := range leaks {
		if l.Likely {
			likely = append(likely, in.Label(l.Feature))
		}
	}
	if target := in.Label(in.Whole.Target.Name); likely != nil {
		r.Caution("Likely leakage: %s alone %s for nearly all of %s (%s). Check that it is known before the outcome is.",
			words.Some(likely, 5), words.Plural(len(likely), "accounts", "each account"), target, words.Percent(leaks[0].Score))
	} else if len(leaks) > 0 {
		r.Say("No feature gives %s away: the most that one accounts for alone is %s, for %s.", target, words.Percent(leaks[0].Score), in.Label(leaks[0].Feature))
	}
}
