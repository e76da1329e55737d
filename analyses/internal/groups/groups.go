// Package groups cuts a column into a few labelled groups of rows.
package groups

import (
	"fmt"
	"math"
	"slices"

	"dossier/analyses"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/table"
)

// Missing is the label of the rows with a gap.
const Missing = "missing"

// Of returns a text column with no gaps. A category, or numbers with up to
// twice bins values, keep their values. Other numbers are cut at their quantiles.
func Of(c *table.Column, bins int) *table.Column {
	var g *table.Column
	if c.Kind != table.Number || len(c.Distinct(2*bins+1)) <= 2*bins {
		g = c.Categorical()
	} else {
		edges := Edges(num.Sorted(c.Numbers), bins)
		g = &table.Column{Name: c.Name, Kind: table.Text, Numbers: Assign(c.Numbers, edges), Levels: spans(edges)}
	}
	if c.Gaps() == 0 {
		return g
	}
	for row, code := range g.Numbers {
		if math.IsNaN(code) {
			g.Numbers[row] = float64(len(g.Levels))
		}
	}
	g.Levels = withMissing(g.Levels)
	return g
}

func spans(edges []float64) (labels []string) {
	for bin := range len(edges) + 1 {
		labels = append(labels, Span(edges, bin, bin))
	}
	return labels
}

func withMissing(labels []string) []string {
	if slices.Contains(labels, Missing) {
		return append(labels, "("+Missing+")")
	}
	return append(labels, Missing)
}

// Edges returns the upper ends of all but the last of about equal bins. Each
// is rounded as its label will be, so that the label is exactly true.
func Edges(sorted []float64, bins int) []float64 {
	if len(sorted) == 0 {
		return nil
	}
	most := sorted[len(sorted)-1]
	top, _ := slices.BinarySearch(sorted, most)
	return edgesAt(table.Take(sorted, places(len(sorted), bins)), sorted[0], sorted[max(0, top-1)], most)
}

// places lists those among n sorted values that settle the edges: the first and the last decile, and each bin's end.
func places(n, bins int) []int {
	all := []int{n / 10, n * 9 / 10}
	for bin := 1; bin < bins; bin++ {
		all = append(all, max(0, (bin*n+bins-1)/bins-1))
	}
	return all
}

// edgesAt takes the values at those places, the least of all, and the two largest that differ.
func edgesAt(values []float64, least, belowMost, most float64) (edges []float64) {
	for _, edge := range values[2:] {
		edge = min(edge, belowMost) // a common maximum gets a bin of its own
		if power := math.Pow10(words.Decimals(values[1]-values[0], 3)); power > 1 {
			edge = math.Round(edge*power) / power
		}
		if edge >= least && edge < most && (edges == nil || edge > edges[len(edges)-1]) {
			edges = append(edges, edge)
		}
	}
	return edges
}

// Assign returns each value's bin. Gaps stay NaN.
func Assign(values, edges []float64) []float64 {
	bins, places := num.Vector[float64](len(values)), num.Vector[int32](len(values))
	num.NewRuler(edges).Place(places, values)
	byPlace := append(num.Floats(num.Sequence(len(edges)+1)), math.NaN())
	for row, place := range places {
		bins[row] = byPlace[place]
	}
	return bins
}

// Span labels the bins from first to last.
func Span(edges []float64, first, last int) string {
	show := func(i int) string {
		return words.Scale{Decimals: -1, Plain: math.Abs(edges[i]) < 1e4}.Format(edges[i])
	}
	switch {
	case first == 0 && last == len(edges):
		return "present"
	case first == 0:
		return "up to " + show(last)
	case last == len(edges):
		return "over " + show(first-1)
	}
	return "over " + show(first-1) + ", up to " + show(last)
}

// Rows lists the rows in each group. A gap is in none.
func Rows(g *table.Column) [][]int {
	rows := make([][]int, len(g.Levels))
	for code, count := range g.Counts() {
		rows[code] = slices.Grow(rows[code], count)
	}
	for row, code := range g.Numbers {
		if !math.IsNaN(code) {
			rows[int(code)] = append(rows[int(code)], row)
		}
	}
	return rows
}

// Equal returns the rows of up to so many bins of about equal size, in order of value. Equal values stay together.
func Equal(values []float64, most int) (bins [][]int) {
	order, start := num.Order(values), 0
	for k := 1; k <= most; k++ {
		end := max(start, k*len(order)/most)
		for end > 0 && end < len(order) && values[order[end]] == values[order[end-1]] {
			end++
		}
		if end > start {
			bins, start = append(bins, order[start:end]), end
		}
	}
	return bins
}

const tooMany = "%s has over %d values; merge some with derive"

// Check refuses columns that are unknown, or that would make more than most groups.
func Check(data *analyses.Data, key string, most int, names ...string) []analyses.Problem {
	problems := data.CheckColumns(key, names...)
	for _, name := range names {
		if c := data.Table.Column(name); c != nil && c.Kind == table.Text {
			problems = append(problems, analyses.Refuse(len(c.Distinct(most+1)) > most, fmt.Sprintf(tooMany, name, most), key, name)...)
		}
	}
	return problems
}

// A Bin counts the values from From up to To. The last includes To.
type Bin struct {
	From float64 `table:"from"`
	To   float64 `table:"to"`
	Rows int     `table:"rows"`
}

// Bins are those of a histogram.
type Bins struct {
	Bins         []Bin
	Width, first float64
}

// NewBins returns at most about so many, of a round width, that cover low to high. Whole is whether the values all are.
func NewBins(low, high float64, whole bool, most int) Bins {
	width := num.RoundStep(max(high-low, math.Abs(high)*1e-6, 1e-300) / float64(most))
	if whole && (high > 1 || low < 0) {
		width = max(width, 1)
		high += 0.5
	}
	first := math.Floor(low / width)
	bins := make([]Bin, max(1, int(math.Ceil(high/width)-first)))
	for i := range bins {
		bins[i] = Bin{From: num.Multiple(first+float64(i), width), To: num.Multiple(first+float64(i+1), width)}
	}
	return Bins{bins, width, first}
}

// Add counts rows whose value x is at the step floor(x/Width + 1e-9).
func (h Bins) Add(step float64, rows int) {
	h.Bins[min(max(int(step-h.first), 0), len(h.Bins)-1)].Rows += rows
}

// Histogram counts values, gaps aside, in [NewBins].
func Histogram(values []float64, low, high float64, most int) []Bin {
	h := NewBins(low, high, !slices.ContainsFunc(values, func(x float64) bool { return x-math.Floor(x) > 0 }), most)
	for _, x := range values {
		if !math.IsNaN(x) {
			h.Add(math.Floor(x/h.Width+1e-9), 1)
		}
	}
	return h.Bins
}
