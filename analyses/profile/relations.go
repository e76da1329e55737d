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
	// RelationRows is the most on which correlations and leaks are measured.
	RelationRows     = 20_000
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
	return num.Seed(in.Seed).For("profile").Stream().Permutation(n)[:min(n, RelationRows)]
}

func sampled(in *analyses.Input) string {
	if n := in.Whole.Table.Len(); n > RelationRows || in.Whole.Engine != nil {
		return ", in a seeded sample of " + words.Count(min(n, RelationRows), "row")
	}
	return ""
}

// correlate returns Spearman's correlations, strongest first.
func correlate(ctx context.Context, in *analyses.Input, columns []*table.Column, rows []int) ([]correlation, error) {
	numeric := slices.DeleteFunc(slices.Clone(columns), func(c *table.Column) bool { return c.Kind == table.Text })
	ranks, err := work.Map(ctx, len(numeric), func(j int) (*num.Ranking, error) { return num.NewRanking(table.Take(numeric[j].Numbers, rows)), nil })
	if err != nil {
		return nil, err
	}
	// Each block of columns keeps only its own strongest, so that memory does not grow with the pairs.
	blocks := work.Blocks{Rows: len(numeric), Size: 1 + len(numeric)/64}
	byBlock, err := work.Map(ctx, blocks.Len(), func(block int) (found []correlation, _ error) {
		floor := -1.0
		for b, end := blocks.Bounds(block); b < end && ctx.Err() == nil; b++ {
			for a := range b {
				if rho := ranks[a].Correlation(ranks[b]); math.Abs(rho) > floor && math.Abs(rho) <= 1+1e-9 {
					found = append(found, correlation{numeric[a].Name, numeric[b].Name, rho, in.Label(numeric[a].Name) + " and " + in.Label(numeric[b].Name)})
				}
				if len(found) == 2*mostCorrelations {
					found = strongest(found)
					floor = math.Abs(found[len(found)-1].Correlation)
				}
			}
		}
		return found, ctx.Err()
	})
	return strongest(slices.Concat(byBlock...)), err
}

// strongest sorts correlations, the earlier first on a tie, and keeps those that the cell lists.
func strongest(all []correlation) []correlation {
	slices.SortStableFunc(all, func(a, b correlation) int { return cmp.Compare(math.Abs(b.Correlation), math.Abs(a.Correlation)) })
	return all[:min(len(all), mostCorrelations)]
}

// findLeaks predicts each row's target, or its rank, by the mean of the other rows in its bin of one feature.
// Gaps are a bin. The best of a few binnings counts.
func findLeaks(ctx context.Context, in *analyses.Input, columns []*table.Column, rows []int) ([]leak, error) {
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
	all := in.Whole.Features.ByName()
	features := slices.DeleteFunc(slices.Clone(columns), func(c *table.Column) bool { return all[c.Name] == nil })
	leaks, err := work.Map(ctx, len(features), func(j int) (leak, error) {
		c := features[j].Take(rows)
		score := max(accounted(truths, groups.Of(c, 10)), accounted(truths, groups.Of(c, min(200, len(rows)/4))))
		if target.Task == model.Binary && c.Kind == table.Number {
			score = max(score, accounted(truths, around(c, target.Values)))
		}
		return leak{features[j].Name, score, score >= leaking}, nil
	})
	slices.SortStableFunc(leaks, func(a, b leak) int { return cmp.Compare(b.Score, a.Score) })
	return leaks, err
}

// accounted returns the share of the truths' variance that the means of the other rows in each group account for.
func accounted(truths [][]float64, g *table.Column) float64 {
	var left, total float64
	bins := groups.Rows(g)
	for _, truth := range truths {
		variance := num.Variance(truth, nil)
		total += variance * float64(len(truth))
		for _, bin := range bins {
			if n := float64(len(bin)); n > 1 { // leaving a row out stretches its residual by n/(n − 1)
				left += num.Variance(table.Take(truth, bin), nil) * n * n * n / ((n - 1) * (n - 1))
			} else {
				left += n * variance
			}
		}
	}
	if total == 0 {
		return 0
	}
	return max(0, 1-left/total)
}

// around groups rows by whether they lie in the range of the rarer of two classes, which quantiles would blur.
func around(c *table.Column, classes []float64) *table.Column {
	rare := float64(num.Bit(num.Mean(classes, nil) < 0.5))
	var own []float64
	for row, class := range classes {
		if class == rare {
			own = append(own, c.Numbers[row])
		}
	}
	low, high := num.Range(own)
	inside := make([]float64, len(classes))
	for row, x := range c.Numbers {
		inside[row] = float64(num.Bit(len(own) >= 5 && low <= x && x <= high))
	}
	return table.Numbers(c.Name, inside).Categorical()
}

func narrateRelations(r *analyses.Result, in *analyses.Input, correlations []correlation, leaks []leak) {
	if len(correlations) > 0 && math.Abs(correlations[0].Correlation) >= 0.5 {
		r.Say("The most closely related columns are %s, with a rank correlation of %s.", correlations[0].Pair, words.Number(correlations[0].Correlation))
	}
	var likely []string
	for _, l := range leaks {
		if l.Likely {
			likely = append(likely, in.Label(l.Feature))
		}
	}
	if target := in.Label(in.Whole.Target.Name); likely != nil {
		n := len(likely)
		r.Caution("Likely leakage: %s %s %s of the variation in %s. Check that %s known before the outcome is.",
			words.Some(likely, 5), words.Plural(n, "alone accounts for", "each account for at least"), words.Percent(leaks[n-1].Score), target, words.Plural(n, "it is", "they are"))
	} else if len(leaks) > 0 && leaks[0].Score < 0.01 {
		r.Say("No feature alone says much about %s.", target)
	} else if len(leaks) > 0 {
		r.Say("No feature gives %s away: the strongest alone, %s, accounts for %s of its variation.", target, in.Label(leaks[0].Feature), words.Percent(leaks[0].Score))
	}
}
