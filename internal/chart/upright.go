package chart

import (
	"math"
	"slices"

	"dossier/document"
	"dossier/internal/num"
)

const (
	singleHeight = 260
	facetHeight  = 150
	// rugHeight is the strip under the lowest value that a rug gets to itself.
	rugHeight = 12
	// fewPoints is the most that a line marks with dots.
	fewPoints = 12
)

// drawUpright draws a panel with numbers on both axes.
func (c *chart) drawUpright(p *panel, width float64) drawing {
	d := drawing{height: singleHeight, top: 8, right: 10, bottom: 24}
	if c.Facet != "" {
		d.height = facetHeight
	}
	hasMark := func(mark document.Mark) bool {
		return slices.ContainsFunc(c.Layers, func(l document.Layer) bool { return l.Mark == mark })
	}
	floor := d.height - rugHeight*float64(num.Bit(hasMark(document.Rug)))
	bars := hasMark(document.Bar)
	y := newAxis(c.y, 0.05, bars, bars, 6, func(axis) bool { return true })
	d.left = math.Ceil(y.widestLabel()) + 8

	s := &sheet{width: width - d.left - d.right, height: d.height}
	values := p.xValues()
	whole := !slices.ContainsFunc(values, func(v float64) bool { return v != math.Trunc(v) })
	x := newAxis(extent{values[0], values[len(values)-1]}, 0.025, false, whole, 7, across(s.width)).at(values, across(s.width))
	place := func(at point) xy { return xy{x.share(at.x.Number) * s.width, (1 - y.share(at.y)) * floor} }

	var labels, marks canvas
	var grid, base path
	for _, t := range y.ticks {
		level := (1 - y.share(t.value)) * floor
		grid.horizontal(0, s.width, level)
		labels.text("end", "0", -7, level+4, t.label)
	}
	base.horizontal(0, s.width, d.height)
	for _, t := range x.ticks {
		base.vertical(x.share(t.value)*s.width, d.height, d.height+4)
	}
	labels.bottomLabels(x, &d, s.width)
	s.path("grid", &grid)
	s.path("base", &base)

	for _, t := range p.traces {
		var shape path
		class, points := c.colour(t.series), make([]xy, len(t.points))
		for i, at := range t.points {
			points[i] = place(at)
		}
		switch t.Mark {
		case document.Line, document.Curve:
			slices.SortStableFunc(points, func(a, b xy) int { return num.Bit(a.x > b.x) - num.Bit(a.x < b.x) })
			if t.Mark == document.Line {
				shape.line(points)
			} else {
				shape.curve(points)
			}
			if t.Faint {
				class += " faint"
			} else if t.Mark == document.Line && len(points) <= fewPoints || len(points) <= 2 {
				for _, at := range points {
					marks.circle("dot "+class, at.x/s.width, at.y, 3)
				}
			}
		case document.Ring:
			for _, at := range points {
				marks.circle("ring plain", at.x/s.width, at.y, 6.5)
			}
		case document.Bar:
			for i, at := range points {
				if t.points[i].y != 0 {
					shape.box(at.x+0.4, x.share(t.points[i].xEnd)*s.width-0.4, min(at.y, floor-1), floor)
				}
			}
		case document.Rug:
			class = "plain"
			for i, at := range points {
				shape.vertical(at.x, d.height, d.height-min(rugHeight-1, 4+50*t.points[i].y))
			}
		case document.Rule:
			for _, at := range points {
				shape.horizontal(0, s.width, at.y)
			}
			if t.series < 0 {
				class = "plain"
			}
		}
		s.path(string(t.Mark)+" "+class, &shape)
	}
	d.body = s.markup() + marks.String() + labels.String()
	return d
}

// xValues returns the distinct x values, in order.
func (p *panel) xValues() []float64 {
	var values []float64
	for _, t := range p.traces {
		for _, at := range t.points {
			if t.Mark != document.Rule && t.Mark != document.Rug {
				values = append(values, at.x.Number, at.xEnd)
			}
		}
	}
	return slices.Compact(num.Sorted(values))
}
