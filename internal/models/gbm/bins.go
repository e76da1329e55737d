package gbm

import (
	"cmp"
	"context"
	"hash/crc32"
	"math"
	"slices"

	"dossier/internal/models/trees"
	"dossier/internal/num"
	"dossier/internal/work"
	"dossier/model"
	"dossier/table"
)

// MaxBins is the most bins that a feature's values get. One more holds its gaps.
const MaxBins = 255

// edgeRows is how many rows are sampled to place a feature's bin edges.
const edgeRows = 50_000

// Data is a table with each value replaced by its bin. It is made once and
// serves every fold and candidate.
type Data struct {
	features []binned
	target   model.Target
	// searchOrder settles ties between features by their content, so that
	// neither the order nor the names of the columns change a model.
	searchOrder []int
}

type binned struct {
	trees.Feature
	// bins has each row's bin. Gaps are in bin number count, after the values.
	bins  []uint8
	count int
	// edges[b] is the largest number in bin b. The last is +Inf.
	edges []float64
}

// Bin prepares a table for training. Only the training rows decide the bins.
func Bin(ctx context.Context, features *table.Table, target model.Target, training []int) (*Data, error) {
	sample := training
	if len(training) > edgeRows {
		sample = table.Take(training, num.Seed(0).For("bin edges").Stream().Sample(len(training), edgeRows))
	}
	all, err := work.Map(ctx, len(features.Columns), func(j int) (binned, error) {
		c := features.Columns[j]
		if c.Kind == table.Text {
			return binLevels(c, training), nil
		}
		return binNumbers(c, sample), nil
	})
	if err != nil {
		return nil, err
	}
	checksums := make([]float64, len(all))
	for j, f := range all {
		checksums[j] = float64(crc32.ChecksumIEEE(table.Take(f.bins, sample)))
	}
	return &Data{features: all, target: target, searchOrder: num.Order(checksums)}, nil
}

// binLevels gives the commonest levels a bin each. The rest count as missing.
func binLevels(c *table.Column, training []int) binned {
	counts := c.Take(training).Counts()
	codes := slices.DeleteFunc(num.Sequence(len(counts)), func(code int) bool { return counts[code] == 0 })
	slices.SortStableFunc(codes, func(a, b int) int { return cmp.Compare(counts[b], counts[a]) })
	codes = codes[:min(len(codes), MaxBins)]
	slices.Sort(codes)

	f := binned{bins: make([]uint8, c.Len()), count: len(codes)}
	f.Feature = trees.Feature{Name: c.Name, Categorical: true, Levels: table.Take(c.Levels, codes)}
	for row, code := range c.Recode(f.Levels).Numbers {
		if math.IsNaN(code) {
			code = float64(f.count)
		}
		f.bins[row] = uint8(code)
	}
	return f
}

func binNumbers(c *table.Column, sample []int) binned {
	edges := placeEdges(num.Sorted(table.Take(c.Numbers, sample)))
	f := binned{Name: c.Name, bins: make([]uint8, c.Len()), count: len(edges), edges: edges}
	ruler, places := num.NewRuler(edges[:len(edges)-1]), make([]int32, 1024)
	for start := 0; start < c.Len(); start += len(places) {
		values := c.Numbers[start:min(start+len(places), c.Len())]
		ruler.Place(places, values)
		for i, place := range places[:len(values)] {
			f.bins[start+i] = uint8(place) // a gap's is f.count
		}
	}
	return f
}

// placeEdges cuts midway between distinct values: at all of them if they fit,
// and otherwise into bins of about equal size. A value with a bin's worth of
// rows gets its own, and does not crowd out the others.
func placeEdges(sorted []float64) []float64 {
	var values []float64
	var counts []int
	for i, x := range sorted {
		if i == 0 || x != sorted[i-1] {
			values, counts = append(values, x), append(counts, 0)
		}
		counts[len(counts)-1]++
	}
	heavy := func(i int) bool { return counts[i]*MaxBins >= len(sorted) }
	lightRows, heavyValues := len(sorted), 0
	for i, count := range counts {
		if heavy(i) {
			lightRows, heavyValues = lightRows-count, heavyValues+1
		}
	}
	var edges []float64
	filled := 0
	for i := 0; i+1 < len(values) && len(edges)+1 < MaxBins; i++ {
		if heavy(i) {
			heavyValues--
		} else {
			filled += counts[i]
		}
		binsLeft := MaxBins - len(edges)
		if len(values)-i <= binsLeft || heavy(i) || heavy(i+1) || filled*(binsLeft-heavyValues) >= lightRows {
			edges = append(edges, between(values[i], values[i+1]))
			lightRows, filled = lightRows-filled, 0
		}
	}
	return append(edges, math.Inf(1))
}

// between returns a number from a up to, but not including, b.
func between(a, b float64) float64 {
	if middle := a/2 + b/2; a <= middle && middle < b {
		return middle
	}
	return a
}
