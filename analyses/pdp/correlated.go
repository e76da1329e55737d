package pdp

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"dossier/analyses"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/internal/work"
	"dossier/model"
	"dossier/table"
)

const (
	// strong is the correlation from which a sweep leaves the data's cloud for much of its range.
	strong = 0.7
	// correlationRows is plenty to tell a strong correlation from a weak one.
	correlationRows = 2000
	// fewestRows keeps chance from raising the caution.
	fewestRows = 20
)

// A pair is a swept feature, and the numeric feature that follows it most closely.
type pair struct {
	Feature     string  `table:"feature"`
	With        string  `table:"with"`
	Correlation float64 `table:"correlation"`
}

// addCorrelations finds the swept features with a strong rank correlation to another, and cautions about those that have a shape.
func (r *run) addCorrelations(ctx context.Context) error {
	in, swept := r.in, r.panels
	sample := analyses.Sample(model.Trial{Features: in.Features, Target: in.Target}, correlationRows, in.Seed).Features
	var names []string
	var ranks []*num.Ranking
	for _, c := range sample.Columns {
		if c.Kind != table.Text && c.Len()-c.Gaps() >= fewestRows {
			names, ranks = append(names, c.Name), append(ranks, num.NewRanking(c.Numbers))
		}
	}
	place := num.Finder(names)
	pairs, err := work.Map(ctx, len(swept), func(j int) (closest pair, _ error) {
		own := place(swept[j].Feature.Name)
		for other := range ranks {
			if own < 0 || own == other {
				continue
			}
			if rho := ranks[own].Correlation(ranks[other]); math.Abs(rho) > math.Abs(closest.Correlation) {
				closest = pair{names[own], names[other], rho}
			}
		}
		return closest, nil
	})
	pairs = slices.DeleteFunc(pairs, func(p pair) bool { return math.Abs(p.Correlation) < strong })
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(math.Abs(b.Correlation), math.Abs(a.Correlation)) })
	r.Tables["correlated"] = table.Of(pairs)
	flat := map[string]bool{}
	for _, p := range swept {
		flat[p.Feature.Name] = p.Flat()
	}
	cautionCorrelated(r.Result, in, slices.DeleteFunc(pairs, func(p pair) bool { return flat[p.Feature] }))
	return err
}

func cautionCorrelated(r *analyses.Result, in *analyses.Input, pairs []pair) {
	if len(pairs) == 0 {
		return
	}
	var names []string
	for _, p := range pairs {
		names = append(names, in.Label(p.Feature))
	}
	top := pairs[0]
	example := fmt.Sprintf("%s has a rank correlation of %s with %s", in.Label(top.Feature), words.Fixed(top.Correlation, 2), in.Label(top.With))
	if in.Features.Len() > correlationRows {
		example += ", in a seeded sample of " + words.Count(correlationRows, "row")
	}
	r.Caution("The %s for %s %s partly on combinations that do not occur in the data, most of all towards %s ends: %s. An ale cell avoids that.",
		words.Plural(len(names), "curve", "curves"), words.Some(names, 6), words.Plural(len(names), "rests", "rest"), words.Plural(len(names), "its", "their"), example)
}
