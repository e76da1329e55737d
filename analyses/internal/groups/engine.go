package groups

import (
	"context"
	"fmt"

	"dossier/analyses"
	"dossier/internal/database"
	"dossier/internal/num"
	"dossier/table"
)

// A Cut is [Of] for all the rows in a database. It has a label for each code.
type Cut struct {
	database.Cut
	Labels []string
}

// InEngine cuts a column of the rows that are summed.
func InEngine(ctx context.Context, in *analyses.Input, name string, bins int) (Cut, error) {
	cut, sample, most := Cut{Column: name}, in.Table.Column(name), database.MaxGroups
	if err := in.Summed.Needs(name); err != nil {
		return cut, analyses.FromEngine(err)
	} else if sample.Kind == table.Number {
		most = 2 * bins
	}
	if len(sample.Distinct(most+1)) <= most {
		levels, err := in.Summed.Levels(ctx, name, most, 1)
		if err != nil {
			return cut, analyses.FromEngine(err)
		} else if levels.Distinct <= most {
			cut.Values = levels.Values.Like(num.Sorted(levels.Values.Numbers))
			cut.Labels = withMissing(cut.Values.Categorical().Levels)
			return cut, nil
		}
	}
	if sample.Kind != table.Number {
		return cut, analyses.Problem{Path: []string{"by", name}, Message: fmt.Sprintf(tooMany, name, most)}
	}
	s, err := in.Summed.Spread(ctx, name, func(n int) []int { return places(n, bins) })
	if err != nil {
		return cut, analyses.FromEngine(err)
	}
	var values []float64
	for _, place := range places(s.Present, bins) {
		values = append(values, s.At[place])
	}
	cut.Edges = edgesAt(values, s.Min, s.BelowMax, s.Max)
	cut.Labels = withMissing(spans(cut.Edges))
	return cut, nil
}

// Summed returns the sums for each combination of the cuts' groups that occurs, and its labels.
func Summed(ctx context.Context, in *analyses.Input, cuts ...Cut) (found []database.Group, labels [][]string, err error) {
	plain := make([]database.Cut, len(cuts))
	for i, c := range cuts {
		plain[i] = c.Cut
	}
	found, err = in.Summed.Groups(ctx, plain...)
	for _, g := range found {
		own := make([]string, len(cuts))
		for i, code := range g.Codes {
			own[i] = cuts[i].Labels[code]
		}
		labels = append(labels, own)
	}
	return found, labels, analyses.FromEngine(err)
}
