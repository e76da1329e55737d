package chart

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"dossier/internal/words"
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
	if spare := c.plotHeight(width) - d.height; spare > 0 && c.faceted() && slices.ContainsFunc(c.panels, func(p *panel) bool { return !p.sideways }) {
		for i := range rows {
			shift := spare * float64(i+1) / float64(len(rows)+1)
			rows[i].labelY, rows[i].y = rows[i].labelY+shift, rows[i].y+shift
		}
		d.height = c.plotHeight(width)
	}
	return above
}

// levelRows lists the figure's levels: all if the panels share them, and otherwise those in the panel.
func (c *chart) levelRows(p *panel) (rows []row) {
	present := map[string]bool{}
	for _, t := range p.traces {
		for _, at := range t.points {
			present[at.x.Text] = true
		}
	}
	for _, level := range c.X.Levels {
		if c.SharedX || present[level] {
			rows = append(rows, row{value: level})
		}
	}
	return rows
}
