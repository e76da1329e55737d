// Package chart draws figures as SVG.
//
// A panel places things across by percentages and sizes its text in pixels.
// So on a page it stretches to any width and its text stays readable, and in
// a standalone file the same markup is given a fixed width.
package chart

import (
	"cmp"
	"math"
	"slices"

	"dossier/document"
	"dossier/internal/dates"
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
	// sharedX has the x values of all panels, if they share that scale.
	sharedX []float64
	// level finds a name among the levels of x.
	level func(name string) int
	// abreast is how many bars or boxes stand side by side at one x.
	abreast int
}

type panel struct {
	name, title string
	traces      []*trace
	// sideways is whether the x values are text.
	sideways bool
	y        extent
	// added counts the points of all its traces.
	added int
}

// A trace is one layer's rows for one panel and series.
type trace struct {
	document.Layer
	// series is a position in the chart's series, or −1.
	series int
	group  string
	points []point
}

type point struct {
	x, row                            table.Value
	xEnd, y, low, high, offset, label float64
	// least and most are the ends of a box's whiskers.
	least, most float64
	thin        bool
	// place is its position among the panel's points, in the tables' order.
	place int
	// source is its row in the table.
	source int
}

type extent struct{ low, high float64 }

func emptyExtent() extent { return extent{math.Inf(1), math.Inf(-1)} }

func (e *extent) include(values ...float64) {
	low, high := num.Range(values)
	e.low, e.high = min(e.low, low), max(e.high, high)
}

func newChart(f document.Figure, tables map[string]*table.Table) *chart {
	c := &chart{Figure: f, y: emptyExtent(), series: slices.Clone(f.Colour.Order), level: num.Finder(f.X.Levels)}
	panels, place := map[string]*panel{}, num.Finder(f.Panels)
	for _, layer := range f.Layers {
		t := tables[layer.Table]
		column := reader(t)
		facet, colour, group := column(f.Facet), column(f.Colour.Column), column(layer.Group)
		x, xEnd, y, low, high := column(layer.X), column(layer.XEnd), column(layer.Y), column(layer.Low), column(layer.High)
		tileRow, label, support, offset := column(layer.Row), column(layer.Label), column(layer.Support), column(layer.Offset)
		least, most := column(layer.Min), column(layer.Max)
		// Marks that only accompany others make no panel of their own.
		leads := !slices.Contains([]document.Mark{document.Band, document.Guide, document.Rule, document.Rug, document.Ring}, layer.Mark)
		for _, row := range rowsFor(t, f.Only) {
			if y(row).Missing() || layer.X != "" && x(row).Missing() || layer.Mark == document.Band && (low(row).Missing() || high(row).Missing()) {
				continue
			}
			name := cmp.Or(layer.Panel, facet(row).String())
			at := point{
				x: c.locate(x(row)), row: tileRow(row), xEnd: c.locate(xEnd(row)).Number, y: y(row).Number, low: low(row).Number, high: high(row).Number,
				least: least(row).Number, most: most(row).Number, offset: offset(row).Number, label: label(row).Number, thin: support(row).Number == 0, source: row,
			}
			if offset(row).Missing() {
				at.offset = 0
			}
			if name == "" && !leads { // it belongs to every panel
				for _, p := range c.panels {
					c.add(p, layer, colour(row).String(), "", at)
				}
				continue
			}
			p := panels[name]
			if p == nil && (!leads || f.Panels != nil && place(name) < 0) {
				continue
			} else if p == nil {
				p = &panel{name: name, title: c.name(name), sideways: x(row).Kind == table.Text && f.X.Scale == "" && layer.Mark != document.Tile, y: emptyExtent()}
				panels[name], c.panels = p, append(c.panels, p)
			}
			c.add(p, layer, colour(row).String(), group(row).String(), at)
		}
	}
	slices.SortStableFunc(c.panels, func(a, b *panel) int { return place(a.name) - place(b.name) })
	if c.abreast = c.lanes(); c.SharedX {
		c.sharedX = xValues(c.panels...)
	}
	return c
}

// rowsFor returns the rows that match, or have no value to match. Many figures
// may each take a run of one table's rows, so a value is read once for each run.
func rowsFor(t *table.Table, only document.Match) (rows []int) {
	c := t.Column(only.Column)
	if c == nil {
		return num.Sequence(t.Len())
	}
	last, matches := math.NaN(), false
	for row, code := range c.Numbers {
		if code != last || c.Kind != table.Text {
			name := c.At(row).String()
			last, matches = code, name == "" || name == only.Value
		}
		if matches {
			rows = append(rows, row)
		}
	}
	return rows
}

// locate gives a date or a level its number on the x axis.
func (c *chart) locate(x table.Value) table.Value {
	if x.Kind == table.Text && c.X.Scale == document.Date {
		x.Number, _ = dates.Parse(x.Text)
	} else if x.Kind == table.Text && x.Text != "" && c.X.Scale == document.Ordinal {
		x.Number = float64(max(c.level(x.Text), 0))
	}
	return x
}

func (c *chart) faceted() bool {
	return c.Facet != "" || slices.ContainsFunc(c.Layers, func(l document.Layer) bool { return l.Panel != "" })
}

func (c *chart) extentOf(p *panel) extent {
	if c.FreeY {
		return p.y
	}
	return c.y
}

// reader returns a way to read a table's columns. A column that it lacks is all gaps.
func reader(t *table.Table) func(name string) func(row int) table.Value {
	return func(name string) func(int) table.Value {
		if c := t.Column(name); c != nil {
			return c.At
		}
		return func(int) table.Value { return table.TextValue("") }
	}
}

func (c *chart) add(p *panel, layer document.Layer, colour, group string, at point) {
	series := slices.Index(c.series, colour)
	if series < 0 && colour != "" && c.Colour.Order == nil {
		series, c.series = len(c.series), append(c.series, colour)
	}
	i := len(p.traces) - 1
	for i >= 0 && (p.traces[i].series != series || p.traces[i].group != group || p.traces[i].Layer != layer) {
		i--
	}
	if i < 0 {
		i, p.traces = len(p.traces), append(p.traces, &trace{Layer: layer, series: series, group: group})
	}
	at.place, p.added = p.added, p.added+1
	p.traces[i].points = append(p.traces[i].points, at)
	for _, e := range []*extent{&c.y, &p.y} {
		for _, y := range []float64{at.y, at.low, at.high, at.least, at.most} {
			if layer.Mark != document.Rug && (y > 0 || c.Y.Scale != document.Log) {
				e.include(y)
			}
		}
		if (layer.Mark == document.Bar || layer.Mark == document.Steps) && c.Y.Scale != document.Log {
			e.include(0)
		}
	}
}

// classOf returns a trace's CSS classes. What belongs to no series is grey, unless it is all that the figure shows.
func (c *chart) classOf(t *trace) string {
	class := c.colour(t.series)
	if t.Mark == document.Ring || t.Mark == document.Guide || t.series < 0 && (len(c.series) > 0 || t.Mark == document.Rug || t.Mark == document.Rule || t.Faint && t.Group != "") {
		class = "plain"
	}
	if t.Faint {
		class += " faint"
	}
	return class
}

func (c *chart) name(value string) string {
	if name, ok := c.Names[value]; ok {
		return name
	}
	return value
}

// draw lays out every panel for a width.
func (c *chart) draw(width float64) []drawing {
	drawings := make([]drawing, len(c.panels))
	for i, p := range c.panels {
		switch {
		case p.traces[0].Mark == document.Tile:
			drawings[i] = c.drawTiles(p, width)
		case p.sideways:
			drawings[i] = c.drawSideways(p, width)
		default:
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
	// spots are on a sheet of this width.
	spots []spot
	width float64
}

func (d drawing) outerHeight() float64 { return d.top + d.height + d.bottom }
