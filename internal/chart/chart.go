// Package chart draws figures as SVG.
//
// A panel places things across by percentages and sizes its text in pixels.
// So on a page it stretches to any width and its text stays readable, and in
// a standalone file the same markup is given a fixed width.
package chart

import (
	"math"
	"slices"
	"strconv"

	"dossier/document"
	"dossier/internal/num"
	"dossier/table"
)

// A chart is a figure with its rows sorted into panels and series.
type chart struct {
	document.Figure
	panels []*panel
	// series has the values of the colour column, in order of appearance.
	series []string
	// y is the range that all panels share.
	y extent
}

type panel struct {
	title  string
	traces []*trace
	// sideways is whether the x values are text.
	sideways bool
}

// A trace is one layer's rows for one panel and series.
type trace struct {
	document.Layer
	// series is a position in the chart's series, or −1.
	series int
	points []point
}

type point struct {
	x                  table.Value
	xEnd, y, low, high float64
}

type extent struct{ low, high float64 }

func emptyExtent() extent { return extent{math.Inf(1), math.Inf(-1)} }

func (e *extent) include(values ...float64) {
	low, high := num.Range(values)
	e.low, e.high = min(e.low, low), max(e.high, high)
}

func newChart(f document.Figure, tables map[string]*table.Table) *chart {
	c := &chart{Figure: f, y: emptyExtent()}
	panels := map[string]*panel{}
	for i, layer := range f.Layers {
		t := tables[layer.Table]
		text, number := reader(t)
		facet, colour, only := text(f.Facet), text(f.Colour.Column), text(f.Only.Column)
		x, xEnd, y, low, high := t.Column(layer.X), number(layer.XEnd), number(layer.Y), number(layer.Low), number(layer.High)
		for row := range t.Len() {
			if name := only(row); name != "" && name != f.Only.Value || math.IsNaN(y(row)) {
				continue
			}
			p := panels[facet(row)]
			if p == nil && i > 0 {
				continue
			} else if p == nil {
				p = &panel{title: c.name(facet(row)), sideways: x.At(row).Kind == table.Text}
				panels[facet(row)], c.panels = p, append(c.panels, p)
			}
			at := point{xEnd: xEnd(row), y: y(row), low: low(row), high: high(row)}
			if x != nil {
				at.x = x.At(row)
			}
			c.add(p, layer, colour(row), at)
		}
	}
	return c
}

// reader returns ways to read a table's columns. A column that it lacks is all gaps.
func reader(t *table.Table) (text func(string) func(int) string, number func(string) func(int) float64) {
	value := func(name string) func(int) table.Value {
		if c := t.Column(name); c != nil {
			return c.At
		}
		return func(int) table.Value { return table.TextValue("") }
	}
	text = func(name string) func(int) string {
		at := value(name)
		return func(row int) string { return at(row).String() }
	}
	number = func(name string) func(int) float64 {
		at := value(name)
		return func(row int) float64 { return at(row).Number }
	}
	return text, number
}

func (c *chart) add(p *panel, layer document.Layer, colour string, at point) {
	series := slices.Index(c.series, colour)
	if series < 0 && colour != "" {
		series, c.series = len(c.series), append(c.series, colour)
	}
	i := slices.IndexFunc(p.traces, func(t *trace) bool { return t.series == series && t.Layer == layer })
	if i < 0 {
		i, p.traces = len(p.traces), append(p.traces, &trace{Layer: layer, series: series})
	}
	p.traces[i].points = append(p.traces[i].points, at)
	if layer.Mark != document.Rug {
		c.y.include(at.y, at.low, at.high)
	}
	if layer.Mark == document.Bar {
		c.y.include(0)
	}
}

func (c *chart) name(value string) string {
	if name, ok := c.Names[value]; ok {
		return name
	}
	return value
}

// The stylesheet has this many distinct hues, and steps in its ramp.
const hues, rampSteps = 8, 11

// colour returns a series' CSS classes. Past the last hue, lines are dashed.
func (c *chart) colour(series int) string {
	if c.Colour.Ordered && len(c.series) > 1 {
		return "r" + strconv.Itoa((series*(rampSteps-1)+(len(c.series)-1)/2)/(len(c.series)-1))
	}
	if series >= hues {
		return "h" + strconv.Itoa(series%hues) + " dashed"
	}
	return "h" + strconv.Itoa(max(series, 0))
}

// A key is an entry in the legend.
type key struct {
	mark        document.Mark
	class, text string
}

func (c *chart) legend() []key {
	var keys []key
	for i, value := range c.series {
		if name, ok := c.Colour.Names[value]; ok {
			value = name
		}
		keys = append(keys, key{document.Line, c.colour(i), value})
	}
	for _, layer := range c.Layers {
		drawn := slices.ContainsFunc(c.panels, func(p *panel) bool {
			return !p.sideways && slices.ContainsFunc(p.traces, func(t *trace) bool { return t.Layer == layer })
		})
		if drawn && layer.Key != "" {
			keys = append(keys, key{layer.Mark, "plain", layer.Key})
		}
	}
	return keys
}

// draw lays out every panel for a width, with the same margins on all upright ones.
func (c *chart) draw(width float64) []drawing {
	drawings := make([]drawing, len(c.panels))
	for i, p := range c.panels {
		if p.sideways {
			drawings[i] = c.drawSideways(p, width)
		} else {
			drawings[i] = c.drawUpright(p, width)
		}
	}
	return drawings
}

// A drawing is a panel's markup, with the margins that its labels need around the plot.
type drawing struct {
	body                     string
	height                   float64
	top, right, bottom, left float64
}

func (d drawing) outerHeight() float64 { return d.top + d.height + d.bottom }
