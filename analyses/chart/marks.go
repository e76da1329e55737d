package chart

import (
	"cmp"
	"math"
	"slices"

	"dossier/document"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/internal/work"
	"dossier/table"
)

const (
	// lineBudget is about how many stretches all the lines together are cut into, when they are long.
	lineBudget   = 1500
	mostLevels   = 1000
	mostBars     = 1000
	usualPoints  = 3000
	mostPoints   = 100_000
	mostOutliers = 40
)

func (p *plot) layer(mark document.Mark) document.Layer {
	l := document.Layer{Mark: mark, Table: "values", X: "x", Y: "y"}
	if p.low.kind != absent {
		l.Low, l.High = "low", "high"
	}
	return l
}

func (p *plot) lines() error {
	if p.x.kind == categories {
		if err := p.group(p.x, true); err != nil {
			return err
		} else if len(p.x.levels) > mostLevels {
			return refuse("x", "%s has %s of text, and a line takes at most %s; dates must be written as 2025-03-01", p.x.name, words.Count(len(p.x.levels), "value"), words.Whole(mostLevels))
		}
		p.figure.X = document.Axis{Scale: document.Ordinal, Levels: p.x.levels}
		p.note("The values of %s are text, so they are evenly spaced.", p.nameOf(p.x))
	}
	all, err := p.combine()
	if err != nil {
		return err
	}
	before := 0
	for _, data := range all {
		before += len(data)
		p.data = append(p.data, p.reduce(data, min(max(lineBudget/len(all), 50), 500))...)
	}
	if len(p.data) < before {
		p.note("Of %s, %s are drawn: the ends, and the highest and lowest in each short stretch.", words.Count(before, "point"), words.Whole(len(p.data)))
	}
	if p.figure.Layers = []document.Layer{p.layer(document.Line)}; p.low.kind != absent {
		p.figure.Layers = append(p.figure.Layers, p.layer(document.Band))
	}
	p.readExtremes()
	return nil
}

// reduce cuts a long line into equal stretches of x, and keeps the extremes of the line and its band in each.
func (p *plot) reduce(data []datum, stretches int) (kept []datum) {
	if len(data) <= 3*stretches {
		return data
	}
	stretch := func(i int) int { return p.x.stretch(data[i].x, data[0].x, data[len(data)-1].x, stretches) }
	picks := []int{0, len(data) - 1}
	for i := 0; i < len(data); {
		least, most, lowest, highest := i, i, -1, -1
		for own := stretch(i); i < len(data) && stretch(i) == own; i++ {
			if data[i].y < data[least].y {
				least = i
			} else if data[i].y > data[most].y {
				most = i
			}
			if !math.IsNaN(data[i].low) && (lowest < 0 || data[i].low < data[lowest].low) {
				lowest = i
			}
			if !math.IsNaN(data[i].high) && (highest < 0 || data[i].high > data[highest].high) {
				highest = i
			}
		}
		picks = append(picks, least, most, max(lowest, 0), max(highest, 0))
	}
	slices.Sort(picks)
	return table.Take(data, slices.Compact(picks))
}

func (p *plot) bars() error {
	if p.x.kind == categories {
		if err := p.rank(func(rows []int) float64 { return p.aggregate(p.y, rows) }); err != nil {
			return err
		}
	}
	all, err := p.combine()
	if err != nil {
		return err
	}
	p.data, p.figure.Layers = slices.Concat(all...), []document.Layer{p.layer(document.Bar)}
	if n := len(p.x.distinct(p.rows)); p.x.kind != categories && n > mostBars {
		return refuse(p.x.key, "%s has %s, and a chart has at most %s bars along it; use mark: histogram or line, or group them with sql", p.x.name, words.Count(n, "value"), words.Whole(mostBars))
	}
	p.readExtremes()
	return nil
}

func (p *plot) points() error {
	if p.x.kind == categories {
		if err := p.rank(func(rows []int) float64 { return p.aggregate(p.y, rows) }); err != nil {
			return err
		}
	}
	count := cmp.Or(p.Rows.Count, usualPoints)
	if p.Rows.All != "" {
		count = math.MaxInt
	}
	sample := func(n int) []int {
		if n > count {
			p.note("The points are a seeded sample of %s.", words.Whole(count))
		}
		return num.Seed(p.in.Seed).For("chart").Stream().Sample(n, min(n, count))
	}
	if p.Aggregate != "" {
		all, err := p.combine()
		if err != nil {
			return err
		}
		p.data = slices.Concat(all...)
		p.data = table.Take(p.data, sample(len(p.data)))
	} else {
		p.subject = "A plot of " + p.nameOf(p.y) + " against " + p.nameOf(p.x)
		for _, row := range table.Take(p.rows, sample(len(p.rows))) {
			d := p.datum(row)
			d.y = p.y.values[row]
			p.data = append(p.data, d)
		}
	}
	if len(p.data) > mostPoints {
		return refuse("rows", "a chart draws at most %s, and this has %s; use mark: heatmap to show every row", words.Count(mostPoints, "point"), words.Whole(len(p.data)))
	}
	layer := p.layer(document.Scatter)
	if p.low.kind != absent || p.x.kind == categories {
		layer.Mark = document.Point
	}
	if p.low.kind == absent && p.x.kind == categories && len(p.data) > len(p.x.levels)*len(p.series()) {
		layer.Mark, layer.Offset = document.Dots, "offset"
		for i, place := range num.Seed(p.in.Seed).For("jitter").Stream().Permutation(len(p.data)) {
			p.data[i].offset = math.Round(float64(place)/float64(len(p.data))*160-80) / 100
		}
	}
	p.figure.Layers = []document.Layer{layer}
	p.readExtremes()
	return p.checkLog(p.data, p.y, func(d datum) float64 { return d.y })
}

// boxes follows Tukey: a whisker ends at the last value within 1.5 box lengths of the box.
func (p *plot) boxes() error {
	if p.subject = "Spread of " + p.nameOf(p.y); p.x.kind == absent {
		p.x.kind, p.x.levels, p.x.values = categories, []string{"all"}, make([]float64, len(p.y.values))
	} else {
		p.subject += " by " + p.nameOf(p.x)
	}
	if err := p.rank(p.median); err != nil {
		return err
	}
	var boxes [][]int
	for _, series := range p.series() {
		boxes = append(boxes, split(p.x, series)...)
	}
	values, beyond := make([][]float64, len(boxes)), 0
	work.Share(len(boxes), work.Workers(len(boxes)), func(_, i int) { values[i] = num.Sorted(table.Take(p.y.values, boxes[i])) })
	for i, sorted := range values {
		d := p.datum(boxes[i][0])
		outlier := d
		d.low, d.y, d.high, d.rows = num.Quantile(sorted, 0.25), num.Quantile(sorted, 0.5), num.Quantile(sorted, 0.75), float64(len(boxes[i]))
		reach := float64(1.5 * (d.high - d.low))
		first, _ := slices.BinarySearch(sorted, d.low-reach)
		end, _ := slices.BinarySearch(sorted, math.Nextafter(d.high+reach, math.Inf(1)))
		d.least, d.most = min(sorted[first], d.low), max(sorted[end-1], d.high)
		p.data, beyond = append(p.data, d), beyond+first+len(sorted)-end
		for _, outlier.y = range slices.Concat(p.y.thin(sorted[:first]), p.y.thin(sorted[end:])) {
			p.outliers = append(p.outliers, outlier)
		}
	}
	p.note("A box holds the middle half, with a line at the median. Whiskers reach the last values within 1.5 box lengths.")
	p.figure.Layers = []document.Layer{{Mark: document.Box, Table: "values", X: "x", Y: "y", Low: "low", High: "high", Min: "min", Max: "max"}}
	if beyond > 0 {
		p.figure.Layers = append(p.figure.Layers, document.Layer{Mark: document.Dots, Table: "outliers", X: "x", Y: "y"})
	}
	if beyond > len(p.outliers) {
		p.note("Of the %s values beyond them, %s are drawn: the furthest, and one in each short stretch.", words.Whole(beyond), words.Whole(len(p.outliers)))
	}
	p.readExtremes()
	p.reading = "Of the medians, t" + p.reading[1:]
	return p.checkLog(slices.Concat(p.outliers, p.data), p.y, func(d datum) float64 { return d.y })
}

// thin keeps both ends of sorted values, and one in each of some equal stretches between, so that it opens no false gap.
func (v *variable) thin(sorted []float64) (kept []float64) {
	if len(sorted) <= mostOutliers {
		return sorted
	}
	first, last, taken := sorted[0], sorted[len(sorted)-1], -1
	for _, x := range sorted {
		if own := v.stretch(x, first, last, mostOutliers-1); own > taken {
			kept, taken = append(kept, x), own
		}
	}
	return kept
}

// stretch says which of count equal stretches from first to last holds x. Last is alone in a further one.
func (v *variable) stretch(x, first, last float64, count int) int {
	if x == last {
		return count
	} else if v.log && first > 0 {
		x, first, last = math.Log(x), math.Log(first), math.Log(last)
	}
	return min(int((x-first)/(last-first)*float64(count)), count-1)
}
