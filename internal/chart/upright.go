package chart

import (
	"cmp"
	"math"
	"slices"

	"dossier/document"
	"dossier/internal/num"
)

const (
	singleHeight = 260
	pairHeight   = 220
	facetHeight  = 150
	// rugHeight is the strip under the lowest value that a rug gets to itself.
	rugHeight = 12
	// fewPoints is the most that a line marks with dots.
	fewPoints = 12
)

func (c *chart) plotHeight() float64 {
	switch {
	case !c.faceted():
		return singleHeight
	case len(c.panels) <= 2:
		return pairHeight
	}
	return facetHeight
}

// An upright is a panel with numbers on both axes, being drawn.
type upright struct {
	sheet
	x, y axis
	// floor is where the y axis ends, above any rug.
	floor float64
	marks canvas
}

func (c *chart) drawUpright(p *panel, width float64) drawing {
	d := drawing{height: c.plotHeight(), top: 8, right: 10, bottom: 24}
	bars := slices.ContainsFunc(p.traces, func(t *trace) bool { return t.Mark == document.Bar })
	rug := slices.ContainsFunc(c.Layers, func(l document.Layer) bool { return l.Mark == document.Rug })
	u := &upright{floor: d.height - rugHeight*float64(num.Bit(rug))}
	u.y = newAxis(c.extentOf(p), 0.05, bars, bars && c.extentOf(p).high > 1, 6, func(axis) bool { return true })
	d.left = math.Ceil(u.y.widestLabel()) + 8
	u.width, u.height = width-d.left-d.right, d.height

	values := p.xValues()
	whole := !slices.ContainsFunc(values, func(v float64) bool { return v != math.Trunc(v) })
	u.x = newAxis(extent{values[0], values[len(values)-1]}, 0.025, false, whole, 7, across(u.width)).at(values, across(u.width))

	var labels canvas
	var grid, base path
	for _, t := range u.y.ticks {
		grid.horizontal(0, u.width, u.level(t.value))
		labels.text("end", "0", -7, u.level(t.value)+4, t.label)
	}
	base.horizontal(0, u.width, d.height)
	for _, t := range u.x.ticks {
		base.vertical(u.x.share(t.value)*u.width, d.height, d.height+4)
	}
	labels.bottomLabels(u.x, &d, u.width)
	u.path("grid", &grid)
	u.path("base", &base)
	for _, t := range backToFront(p.traces) {
		u.draw(t, c.classOf(t))
	}
	d.body = u.markup() + u.marks.String() + labels.String()
	return d
}

// backToFront puts bands, guides and faint layers behind the rest.
func backToFront(traces []*trace) []*trace {
	behind := func(t *trace) int { return num.Bit(t.Faint || t.Mark == document.Band || t.Mark == document.Guide) }
	return slices.SortedStableFunc(slices.Values(traces), func(a, b *trace) int { return behind(b) - behind(a) })
}

func (u *upright) level(y float64) float64 { return (1 - u.y.share(y)) * u.floor }

func (u *upright) draw(t *trace, class string) {
	points := t.points
	if t.Mark != document.Path {
		points = slices.SortedStableFunc(slices.Values(points), func(a, b point) int { return cmp.Compare(a.x.Number, b.x.Number) })
	}
	place := func(y func(point) float64) []xy {
		placed := make([]xy, len(points))
		for i, at := range points {
			placed[i] = xy{u.x.share(at.x.Number) * u.width, u.level(y(at))}
		}
		return placed
	}
	var shape path
	at := place(func(p point) float64 { return p.y })
	switch t.Mark {
	case document.Line, document.Path:
		shape.line(at)
		if !t.Faint && len(at) <= fewPoints && t.Mark == document.Line {
			u.circles("dot "+class, at, 3)
		}
	case document.Curve:
		if shape.curve(at); len(at) <= 2 {
			u.circles("dot "+class, at, 3)
		}
	case document.Band:
		shape.area(place(func(p point) float64 { return p.low }), place(func(p point) float64 { return p.high }))
	case document.Dots:
		shape.dots(at)
	case document.Point:
		u.circles("dot "+class, at, 3.5)
		for i, p := range points {
			if p.high > p.low {
				shape.vertical(at[i].x, u.level(p.low), u.level(p.high))
			}
		}
	case document.Ring:
		u.circles("ring "+class, at, 6.5)
	case document.Bar:
		for i, p := range points {
			if p.y != 0 {
				shape.box(at[i].x+0.4, u.x.share(p.xEnd)*u.width-0.4, min(at[i].y, u.floor-1), u.floor)
			}
		}
	case document.Rug:
		for i, p := range points {
			shape.vertical(at[i].x, u.height, u.height-min(rugHeight-1, 4+50*p.y))
		}
	case document.Rule, document.Guide:
		if t.X != "" {
			shape.line(at)
		}
		for i := 0; i < len(at) && t.X == ""; i++ {
			shape.horizontal(0, u.width, at[i].y)
		}
	}
	u.path(string(t.Mark)+" "+class, &shape)
}

func (u *upright) circles(class string, points []xy, radius float64) {
	for _, at := range points {
		u.marks.circle(class, at.x/u.width, at.y, radius)
	}
}

// xValues returns the distinct x values, in order.
func (p *panel) xValues() []float64 {
	var values []float64
	for _, t := range p.traces {
		for _, at := range t.points {
			if t.X != "" && t.Mark != document.Rug {
				values = append(values, at.x.Number, at.xEnd)
			}
		}
	}
	return slices.Compact(num.Sorted(values))
}
