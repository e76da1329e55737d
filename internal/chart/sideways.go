package chart

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"dossier/document"
	"dossier/internal/words"
)

const (
	// mostBars and mostLevels bound a panel's rows. The panel says how many it leaves out.
	mostBars   = 50
	mostLevels = 16
	rowHeight  = 22
	barHeight  = 14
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
	bars := p.traces[0].Mark == document.Bar
	d, format := drawing{top: 8, right: 10, bottom: 24}, valueLabels(c.y)
	if bars {
		d.right = max(textWidth(format(c.y.low)), textWidth(format(c.y.high))) + 8
	}
	rows := p.rows(bars)
	if i := slices.IndexFunc(p.traces, func(t *trace) bool { return t.Mark == document.Rule }); i >= 0 {
		rows = append(rows, row{value: p.traces[i].Key, rule: true})
	}
	above := c.arrange(rows, &d, width)

	s := &sheet{width: width - d.left - d.right, height: d.height}
	padding := 0.05
	if bars {
		padding = 0.005
	}
	x := newAxis(c.y, padding, bars, false, 7, across(s.width))
	var labels, marks canvas
	labels.bottomLabels(x, &d, s.width)
	s.drawRowGrid(rows, x, bars, above)
	for _, r := range rows {
		class := "name"
		if r.note || r.rule {
			class = "note"
		}
		if above || r.note {
			labels.text(class, "0", 0, r.labelY, r.lines...)
		} else {
			labels.text(class+" end", "0", -8, r.labelY, r.lines...)
		}
	}
	across := func(value float64) float64 { return x.share(value) * s.width }
	for _, t := range p.traces {
		var shape, whiskers path
		class := c.colour(t.series)
		for _, at := range t.points {
			i := slices.IndexFunc(rows, func(r row) bool {
				return r.rule && t.Mark == document.Rule || !r.note && !r.rule && r.value == at.x.Text
			})
			switch {
			case t.Mark == document.Rule:
				marks.circle("ring "+class, x.share(at.y), rows[i].y, 3.5)
			case i < 0 || t.Faint:
			case bars:
				y, end := rows[i].y, max(at.y, 0)
				shape.box(across(0), across(at.y), y-barHeight/2, y+barHeight/2)
				if at.high > at.low {
					whiskers.horizontal(across(at.low), across(at.high), y)
					end = max(end, at.high)
				}
				labels.text("", percent(x.share(end)), 6, y+4, format(at.y))
			default:
				marks.circle("dot "+class, x.share(at.y), rows[i].y, 4)
			}
		}
		s.path(string(t.Mark)+" "+class, &shape)
		s.path("whisker", &whiskers)
	}
	d.body = s.markup() + marks.String() + labels.String()
	return d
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
func (p *panel) rows(bars bool) []row {
	points := slices.Clone(p.traces[0].points)
	numeric := !slices.ContainsFunc(points, func(at point) bool {
		_, err := strconv.ParseFloat(at.x.Text, 64)
		return err != nil
	})
	if !bars && (!numeric || len(points) > mostLevels+1) {
		slices.SortStableFunc(points, func(a, b point) int { return cmp.Compare(b.y, a.y) })
	}
	rows := make([]row, len(points))
	for i, at := range points {
		rows[i].value = at.x.Text
	}
	switch n := len(rows); {
	case bars && n > mostBars+1:
		return append(rows[:mostBars], row{value: words.Whole(n-mostBars) + " more in report.json", note: true})
	case !bars && n > mostLevels+1:
		return slices.Replace(rows, mostLevels/2, n-mostLevels/2, row{value: words.Whole(n-mostLevels) + " more between", note: true})
	}
	return rows
}

// arrange wraps the labels and stacks the rows, and sets the drawing's left margin and height.
func (c *chart) arrange(rows []row, d *drawing, width float64) (above bool) {
	label := func(r row) string {
		if c.Facet == "" {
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
			d.height += float64(len(r.lines)*lineHeight) + rowHeight
			r.y = d.height - rowHeight + 2 + barHeight/2
		default:
			r.lines = wrap(label(*r), gutter, 4)
			height := float64(rowHeight + (len(r.lines)-1)*lineHeight)
			r.labelY, r.y = d.height+rowHeight/2+4, d.height+height/2
			d.height += height
		}
	}
	d.height += 3
	// Spread few rows out, so that the axis lines up with those of the panels beside it.
	if spare := facetHeight - d.height; c.Facet != "" && spare > 0 {
		for i := range rows {
			shift := spare * float64(i+1) / float64(len(rows)+1)
			rows[i].labelY, rows[i].y = rows[i].labelY+shift, rows[i].y+shift
		}
		d.height = facetHeight
	}
	return above
}
