package pdp

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"

	"dossier/analyses"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/table"
)

// A Grid is a number of points, or the values for some features.
type Grid struct {
	Points int                 `spec:",bare" range:"[2, 1000]"`
	Values map[string][]string `spec:",bare"`
}

// percentiles is the number of ticks in a rug, and of points for a feature that a map of values leaves out.
const percentiles = 99

// maxValues bounds a listed grid, as the range of Points does a counted one.
const maxValues = 1000

func (g Grid) check(data *analyses.Data, swept []string) []analyses.Problem {
	names := slices.Sorted(maps.Keys(g.Values))
	problems := data.CheckFeatures("grid", names)
	for _, name := range names {
		fault := func(message string, value ...string) {
			problems = append(problems, analyses.Problem{Path: append([]string{"grid", name}, value...), Message: message})
		}
		c := data.Features.Column(name)
		switch n := len(g.Values[name]); {
		case c == nil:
			continue
		case swept != nil && !slices.Contains(swept, name):
			fault(fmt.Sprintf("%q has a grid, but is not in this cell's features", name))
		case n == 0 || n > maxValues:
			fault("a grid takes from 1 to 1,000 values")
		}
		for _, text := range g.Values[name] {
			if _, err := entry(c, text); err != nil {
				fault(err.Error(), text)
			}
		}
	}
	return problems
}

// entry turns a value from the spec into one of the column's.
func entry(c *table.Column, text string) (float64, error) {
	if c.Kind != table.Text {
		x, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
			return 0, fmt.Errorf("%s holds numbers, and %q is not one", c.Name, text)
		}
		return x, nil
	}
	code := slices.Index(c.Levels, text)
	if lower := strings.ToLower(text); code < 0 && (lower == "true" || lower == "false") {
		code = slices.Index(c.Levels, lower)
	}
	if code < 0 {
		return 0, fmt.Errorf("%s", words.Unknown("level", text, c.Levels))
	}
	return float64(code), nil
}

// of returns a feature's grid, in ascending order: the values listed for it;
// else its distinct values, if it is categorical or they fit; else its
// quantiles at i/(N+1), without repeats.
func (g Grid) of(c *table.Column, sorted []float64) *table.Column {
	var values []float64
	if listed, ok := g.Values[c.Name]; ok {
		for _, text := range listed {
			x, _ := entry(c, text) // checked already
			values = append(values, x)
		}
		slices.Sort(values)
		return c.Like(slices.Compact(values))
	}
	points := g.Points
	if points == 0 {
		points = percentiles
	}
	if values = slices.Compact(slices.Clone(sorted)); c.Kind == table.Text || len(values) <= points {
		return c.Like(values)
	}
	// If one value fills nine rows in ten, quantiles would hardly show the rest.
	commonest := sorted[len(sorted)/2]
	if first := sort.SearchFloat64s(sorted, commonest); first+9*len(sorted)/10 < len(sorted) && sorted[first+9*len(sorted)/10] == commonest {
		return c.Like(slices.Compact(slices.Sorted(slices.Values(append(quantiles(values, points-1), commonest)))))
	}
	return c.Like(slices.Compact(quantiles(sorted, points)))
}

func quantiles(sorted []float64, n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = num.Quantile(sorted, float64(i+1)/float64(n+1))
	}
	return values
}

// mass returns the weight of the rows nearest to each grid point.
func mass(c, grid *table.Column, weights []float64) []float64 {
	sums, values := make([]float64, grid.Len()), grid.Numbers
	for row, x := range c.Numbers {
		i, exact := slices.BinarySearch(values, x)
		if math.IsNaN(x) || c.Kind == table.Text && !exact {
			continue
		}
		if i == len(values) || i > 0 && x-values[i-1] < values[i]-x {
			i--
		}
		sums[i] += num.Weight(weights, row)
	}
	// A listed value may have no rows near it, but it still counts a little.
	floor := max(slices.Max(sums)*1e-6, math.SmallestNonzeroFloat32)
	for i := range sums {
		sums[i] = max(sums[i], floor)
	}
	return sums
}

// A tick is a value at which some of a feature's percentiles lie.
type tick struct {
	Feature string  `table:"feature"`
	Value   float64 `table:"value"`
	Share   float64 `table:"share"`
}

// rug returns the percentiles within a numeric grid's range.
func rug(grid *table.Column, sorted []float64) []tick {
	if grid.Kind == table.Text {
		return nil
	}
	var ticks []tick
	all := make([]float64, percentiles)
	for i := range all {
		all[i] = sorted[(i+1)*len(sorted)/(percentiles+1)] // a value that occurs, never one between two
	}
	for start, end := 0, 0; start < len(all); start = end {
		for end < len(all) && all[end] == all[start] {
			end++
		}
		if x := all[start]; x >= grid.Numbers[0] && x <= grid.Numbers[grid.Len()-1] {
			ticks = append(ticks, tick{grid.Name, x, float64(end-start) / percentiles})
		}
	}
	return ticks
}
