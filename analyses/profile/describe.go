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
	"dossier/table"
)

func inMemory(ctx context.Context, whole analyses.Whole, columns []*table.Column, used []string) (facts, error) {
	bars := make([][]bar, len(columns))
	summaries, err := work.Map(ctx, len(columns), func(j int) (s column, _ error) {
		s, bars[j] = describe(columns[j])
		return s, nil
	})
	return facts{rows: whole.Table.Len(), duplicates: countDuplicates(whole, used), columns: summaries, bars: slices.Concat(bars...)}, err
}

// countDuplicates counts the rows that repeat an earlier one in the named columns.
func countDuplicates(whole analyses.Whole, names []string) int {
	if len(names) == 0 {
		return 0
	}
	distinct, _ := table.New(named(whole, names)...).Unique()
	return whole.Table.Len() - len(distinct)
}

// named returns some columns, each as a feature if it is one.
func named(whole analyses.Whole, names []string) (columns []*table.Column) {
	features, all := whole.Features.ByName(), whole.Table.ByName()
	for _, name := range names {
		columns = append(columns, cmp.Or(features[name], all[name]))
	}
	return columns
}

func describe(c *table.Column) (column, []bar) {
	sorted := num.Sorted(c.Numbers)
	s := counted(c.Name, c.Len()-len(sorted), min(1, len(sorted)))
	for i := 1; i < len(sorted); i++ {
		s.Distinct += num.Bit(sorted[i] != sorted[i-1])
	}
	if c.Kind == table.Text {
		var bars []bar
		for code, count := range c.Counts() {
			if count >= fewestShown {
				bars = append(bars, bar{c.Name, c.Decode(float64(code)), math.NaN(), count})
			}
		}
		slices.SortStableFunc(bars, func(a, b bar) int { return b.Rows - a.Rows })
		return s, withOthers(s, bars[:min(len(bars), shownLevels)], len(sorted))
	}
	if len(sorted) == 0 || !finite(sorted[0], sorted[len(sorted)-1]) {
		return s, nil
	}
	s.Mean, s.SD, s.Min, s.Median, s.Max = num.Mean(sorted, nil), num.SD(sorted), sorted[0], num.Quantile(sorted, 0.5), sorted[len(sorted)-1]
	return s, barsOf(c.Name, groups.Histogram(sorted, s.Min, s.Max, mostBars))
}

func counted(name string, missing, distinct int) column {
	nan := math.NaN()
	return column{name, missing, distinct, nan, nan, nan, nan, nan}
}

func finite(least, most float64) bool { return math.Abs(least)+math.Abs(most) < 1e100 }

// withOthers adds a bar for those of the present rows that the bars leave out.
func withOthers(s column, bars []bar, present int) []bar {
	for _, b := range bars {
		present -= b.Rows
	}
	if present > 0 {
		bars = append(bars, bar{s.Column, table.TextValue("(" + words.Count(s.Distinct-len(bars), "other") + ")"), math.NaN(), present})
	}
	return bars
}

func barsOf(name string, bins []groups.Bin) (bars []bar) {
	for _, b := range bins {
		bars = append(bars, bar{name, table.NumberValue(b.From), b.To, b.Rows})
	}
	return bars
}
