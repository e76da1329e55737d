package slices

import (
	"cmp"
	"context"
	"math"
	"slices"

	"dossier/analyses/internal/groups"
	"dossier/internal/words"
	"dossier/table"
)

// narrate names a slicing's weakest group, and says whether chance could explain it.
func (r *run) narrate(ctx context.Context, g *table.Column, scores []score) error {
	name, lead := r.label(g), r.headline[0]
	var small []string
	judged := func(metric string) (all []score) {
		for _, s := range scores {
			if s.Metric == metric && s.Rows >= r.MinRows && !math.IsNaN(s.Value) {
				all = append(all, s)
			}
		}
		slices.SortStableFunc(all, func(a, b score) int { return cmp.Compare(a.Value, b.Value) })
		return all
	}
	for code, rows := range groups.Rows(g) {
		if len(rows) > 0 && len(rows) < r.MinRows {
			small = append(small, g.Levels[code])
		}
	}
	if all := judged(lead.Name); len(all) < 2 {
		r.Say("By %s, fewer than two groups have the %s that it takes to judge them.", name, words.Count(r.MinRows, "row"))
	} else {
		best, worst := all[0], all[len(all)-1]
		if lead.Sign > 0 {
			best, worst = worst, best
		}
		found, err := r.test(ctx, r.Trial, []family{levelsOf(g)})
		if err != nil {
			return err
		}
		verdict := "which chance could explain"
		if found.p <= significance && g.Levels[found.cut.first] == worst.Group {
			verdict = "which is more than chance"
		} else if found.p <= significance {
			verdict = "and the errors in " + g.Levels[found.cut.first] + " are larger than chance explains"
		}
		r.Say("By %s, the %s runs from %s for %s to %s for %s, %s.", name, lead.Label, words.Number(best.Value), best.Group, words.Number(worst.Value), worst.Group, verdict)
	}
	if rates := judged("selection_rate"); len(rates) > 1 {
		least, most := rates[0], rates[len(rates)-1]
		r.Say("The model selects from %s of %s to %s of %s.", words.Percent(least.Value), least.Group, words.Percent(most.Value), most.Group)
	}
	if len(small) > 0 {
		r.Say("With under %s, %s %s not judged.", words.Count(r.MinRows, "row"), words.Some(small, 4), words.Plural(len(small), "is", "are"))
	}
	return nil
}
