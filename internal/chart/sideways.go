package chart

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"dossier/document"
	"dossier/internal/num"
	"dossier/internal/words"
)

const (
	// mostBars and mostLevels bound a panel's rows. The panel says how many it leaves out.
	mostBars    = 50
	mostLevels  = 16
	rowHeight   = 22
	swarmHeight = 32
	barHeight   = 14
)

// A row is one text value of a sideways panel, or the note that stands for those left out.
type row struct {
	value string
	// rule marks the row for a rule's values, since a line would cross the labels.
	note, rule bool
	lines      []string
	// labelY is the baseline of the first line, and y the centre of the marks.
	labelY, y float64
}

// drawSideways draws a panel with one row for each text value. Labels go to
// the left if they fit there, and otherwise above their marks.
func (c *chart) drawSideways(p *panel, width float64) drawing {
	has := func(mark document.Mark) int {
		return slices.IndexFunc(p.traces, func(t *trace) bool { return t.Mark == mark })
	}
	bars, span := has(document.Bar) >= 0, c.extentOf(p)
	d, format, padding := drawing{top: 8, right: 10, bottom: 24}, valueLabels(span, p.whole()), 0.05
	if bars {
		d.right, padding = max(textWidth(format(span.low)), textWidth(format(span.high)))+8, 0.005
	}
	s := &sideways{rows: p.rows(bars, c.KeepOrder), format: format, pitch: rowHeight}
	if i := has(document.Rule); i >= 0 {
		s.rows = append(s.rows, row{value: p.traces[i].Key, rule: true})
	}
	if has(document.Dots) >= 0 || len(c.series) > 1 && has(document.Point) >= 0 {
		s.pitch = swarmHeight
	}
	above := c.arrange(s.rows, &d, width, s.pitch)
	s.width, s.height = width-d.left-d.right, d.height
	s.x = newAxis(span, padding, bars, false, 7, across(s.width))
	s.labels.bottomLabels(s.x, &d, s.width)
	s.drawRowGrid(s.rows, s.x, bars, above)
	for _, r := range s.rows {
		class := "name"
		if r.note || r.rule {
			class = "note"
		}
		if above || r.note {
			s.labels.text(class, "0", 0, r.labelY, r.lines...)
		} else {
			s.labels.text(class+" end", "0", -8, r.labelY, r.lines...)
		}
	}
	for _, t := range backToFront(p.traces) {
		s.draw(t, c.classOf(t), len(c.series), above)
	}
	d.body = s.markup() + s.marks.String() + s.labels.String()
	return d
}

// whole reports whether every y is a count.
func (p *panel) whole() bool {
	return !slices.ContainsFunc(p.traces, func(t *trace) bool {
		return slices.ContainsFunc(t.points, func(at point) bool { return at.y != math.Trunc(at.y) })
	})
}

// A sideways is a panel with text values, being drawn.
type sideways struct {
	sheet
	rows          []row
	pitch         float64
	x             axis
	format        func(float64) string
	marks, labels canvas
}

func (s *sideways) at(value float64) float64 { return s.x.share(value) * s.width }

func (s *sideways) draw(t *trace, class string, series int, above bool) {
	var shape, negative, whiskers path
	for _, at := range t.points {
		i := slices.IndexFunc(s.rows, func(r row) bool {
			return r.rule && t.Mark == document.Rule || !r.note && !r.rule && r.value == at.x.Text
		})
		if t.Mark == document.Guide {
			s.guide(&shape, s.at(at.y), above)
		}
		if i < 0 || t.Faint && t.Group == "" {
			continue
		}
		switch y := s.rows[i].y; {
		case t.Mark == document.Rule || t.Mark == document.Ring:
			s.marks.circle("ring "+class, s.x.share(at.y), y, 3.5+3*float64(num.Bit(t.Mark == document.Ring)))
		case t.Mark == document.Band:
			shape.box(s.at(at.low), s.at(at.high), y-5, y+5)
		case t.Mark == document.Dots:
			shape.dots([]xy{{s.at(at.y), y + at.offset*(s.pitch/2-3)}})
		case t.Faint:
			shape.vertical(s.at(at.y), y-4, y+4)
		case t.Mark == document.Bar:
			bar, end := &shape, max(at.y, 0)
			if t.Signed && at.y < 0 {
				bar = &negative
			}
			bar.box(s.at(0), s.at(at.y), y-barHeight/2, y+barHeight/2)
			if at.high > at.low {
				whiskers.horizontal(s.at(at.low), s.at(at.high), y)
				end = max(end, at.high)
			}
			s.labels.text("", percent(s.x.share(end)), 6, y+4, s.format(at.y))
		default:
			if t.Mark == document.Point && series > 1 { // so that the whiskers do not hide each other
				y += (float64(t.series)/float64(series-1) - 0.5) * min(6*float64(series-1), s.pitch-12)
			}
			if at.high > at.low {
				shape.horizontal(s.at(at.low), s.at(at.high), y)
			}
			s.marks.circle("dot "+class, s.x.share(at.y), y, 4)
		}
	}
	s.path(string(t.Mark)+" "+class, &shape)
	s.path("bar h1", &negative)
	s.path("whisker", &whiskers)
}

// guide draws a line down the panel, with gaps for any labels above the marks.
func (s *sideways) guide(shape *path, x float64, above bool) {
	if !above {
		shape.vertical(x, 0, s.height)
	}
	for _, r := range s.rows {
		if above && !r.note {
			shape.vertical(x, r.y-barHeight/2, r.y+barHeight/2)
		}
	}
}

func (s *sheet) drawRowGrid(rows []row, x axis, bars, above bool) {
	var grid, base path
	base.horizontal(0, s.width, s.height)
	for _, t := range x.ticks {
		base.vertical(x.share(t.value)*s.width, s.height, s.height+4)
	}
	for _, r := range rows {
		if !bars && !r.note {
			grid.horizontal(0, s.width, r.y)
		}
	}
	if bars && !above {
		base.vertical(x.share(0)*s.width, 0, s.height)
	}
	s.path("grid", &grid)
	s.path("base", &base)
}

// rows lists a panel's values. Bars keep their order. Levels go from the
// highest y to the lowest, unless they are numbers; too many lose their middle.
func (p *panel) rows(bars, keepOrder bool) []row {
	var points []point
	for _, t := range p.traces {
		points = append(points, t.points...)
	}
	slices.SortFunc(points, func(a, b point) int { return a.place - b.place })
	seen := map[string]bool{"": true}
	points = slices.DeleteFunc(points, func(at point) (repeated bool) {
		repeated, seen[at.x.Text] = seen[at.x.Text], true
		return repeated
	})
	numeric := !slices.ContainsFunc(points, func(at point) bool {
		_, err := strconv.ParseFloat(at.x.Text, 64)
		return err != nil
	})
	if !bars && !keepOrder && (!numeric || len(points) > mostLevels+1) {
		slices.SortStableFunc(points, func(a, b point) int { return cmp.Compare(b.y, a.y) })
	}
	rows := make([]row, len(points))
	for i, at := range points {
		rows[i].value = at.x.Text
	}
	switch n, most := len(rows), cmp.Or(p.traces[0].Limit, mostBars); {
	case (bars || keepOrder) && n > most+1:
		return append(rows[:most], row{value: words.Whole(n-most) + " more in report.json", note: true})
	case !bars && !keepOrder && n > mostLevels+1:
		return slices.Replace(rows, mostLevels/2, n-mostLevels/2, row{value: words.Whole(n-mostLevels) + " more between", note: true})
	}
	return rows
}

// arrange wraps the labels and stacks the rows, and sets the drawing's left margin and height.
func (c *chart) arrange(rows []row, d *drawing, width, pitch float64) (above bool) {
	label := func(r row) string {
		if !c.faceted() {
			return c.name(r.value)
		}
		return r.value
	}
	gutter, longest := 0.5*width-10, 0.0
	for _, r := range rows {
		if !r.note {
			longest = max(longest, textWidth(label(r)))
		}
	}
	above = longest > 2.2*gutter
	if d.left = math.Ceil(min(longest, gutter) + 10); above {
		d.left = 5
	}
	for i := range rows {
		r := &rows[i]
		switch {
		case r.note:
			r.lines, r.labelY = []string{r.value}, d.height+rowHeight/2+4
			d.height += rowHeight
		case above:
			r.lines, r.labelY = wrap(label(*r), width-20, 4), d.height+fontSize
			d.height += float64(len(r.lines)*lineHeight) + pitch
			r.y = d.height - pitch/2 - 2
		default:
			r.lines = wrap(label(*r), gutter, 4)
			text := float64((len(r.lines) - 1) * lineHeight)
			height := max(pitch, rowHeight+text)
			r.labelY, r.y = d.height+(height-text)/2+4, d.height+height/2
			d.height += height
		}
	}
	d.height += 3
	// Spread few rows out, so that the axis lines up with those of the panels beside it.
	if spare := c.plotHeight() - d.height; spare > 0 && c.faceted() && slices.ContainsFunc(c.panels, func(p *panel) bool { return !p.sideways }) {
		for i := range rows {
			shift := spare * float64(i+1) / float64(len(rows)+1)
			rows[i].labelY, rows[i].y = rows[i].labelY+shift, rows[i].y+shift
		}
		d.height = c.plotHeight()
	}
	return above
}
