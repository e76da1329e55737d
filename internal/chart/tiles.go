package chart

import (
	"math"
	"slices"
	"strconv"

	"dossier/internal/words"
	"dossier/table"
)

// drawTiles draws a heat map, with a cell for each pair of values. Numbers rise upward, and text reads downward.
func (c *chart) drawTiles(p *panel, width float64) drawing {
	t := p.traces[0]
	var xs, ys []table.Value
	for _, at := range t.points {
		if !slices.Contains(xs, at.x) {
			xs = append(xs, at.x)
		}
		if !slices.Contains(ys, at.row) {
			ys = append(ys, at.row)
		}
	}
	if ys[0].Kind != table.Text {
		slices.Reverse(ys)
	}
	xLabels, yLabels := tileLabels(xs), tileLabels(ys)
	// Text that does not fit under its column is numbered, and so then is the same text beside the rows.
	column := 0.6 * width / float64(len(xs))
	if xs[0].Kind == table.Text && slices.Equal(xs, ys) && widest(xLabels) > column {
		for i := range xs {
			xLabels[i], yLabels[i] = strconv.Itoa(i+1), yLabels[i]+" ("+strconv.Itoa(i+1)+")"
		}
	}
	cell := min(max(240/float64(len(ys)), lineHeight+1), 48)
	d := drawing{top: 4, right: 14, bottom: 24, left: math.Ceil(min(widest(yLabels), 0.4*width-10)) + 10, height: cell * float64(len(ys))}
	s := &sheet{width: width - d.left - d.right, height: d.height}
	column = s.width / float64(len(xs))

	var labels canvas
	every := 1
	for xs[0].Kind != table.Text && float64(every)*column < widest(xLabels)+8 {
		every++
	}
	for i := every / 2; i < len(xs); i += every {
		lines := wrap(xLabels[i], max(float64(every)*column-2, fontSize), 4)
		labels.text("middle", percent((float64(i)+0.5)/float64(len(xs))), 0, d.height+17, lines...)
		d.bottom = max(d.bottom, 9+float64(len(lines)*lineHeight))
	}
	for j, label := range yLabels {
		lines := wrap(label, d.left-9, int(cell/lineHeight))
		labels.text("name end", "0", -8, (float64(j)+0.5)*cell+4-float64((len(lines)-1)*lineHeight)/2, lines...)
	}
	for _, at := range t.points {
		i, j := float64(slices.Index(xs, at.x)), float64(slices.Index(ys, at.row))
		var box path
		// A tile without rows shrinks, since a paler one would read as another value.
		across, down := 0.4, 0.5
		if at.thin {
			across, down = 0.32*column, 0.32*cell
		}
		box.box(i*column+across, (i+1)*column-across, j*cell+down, (j+1)*cell-down)
		if t.Label == "" {
			s.path("tile r"+strconv.Itoa(c.shade(at.y)), &box)
			continue
		}
		s.printf(`<path class="tile h0" fill-opacity="%s" d="%s"/>`, strconv.FormatFloat(0.05+0.45*at.y/max(c.y.high, 1e-300), 'f', 2, 64), box.String())
		if text := words.Number(at.label); textWidth(text) < column {
			labels.text("name middle", percent((i+0.5)/float64(len(xs))), 0, (j+0.5)*cell+4, text)
		}
	}
	d.body = s.markup() + labels.String()
	return d
}

// shade returns a value's step in the ramp.
func (c *chart) shade(value float64) int {
	return int(math.Round((value - c.y.low) / max(c.y.high-c.y.low, 1e-300) * (rampSteps - 1)))
}

// shadeKeys explains the ramp.
func (c *chart) shadeKeys() (keys []key) {
	for step := 0; step < rampSteps && (step == 0 || c.y.high > c.y.low); step += 2 {
		value := c.y.low + (c.y.high-c.y.low)*float64(step)/(rampSteps-1)
		keys = append(keys, key{"tile", "r" + strconv.Itoa(step), words.ScaleOf(c.y.low, c.y.high).Format(value)})
	}
	return keys
}

func tileLabels(values []table.Value) []string {
	scale := words.ScaleOf(min(values[0].Number, values[len(values)-1].Number), max(values[0].Number, values[len(values)-1].Number))
	if !slices.ContainsFunc(values, func(v table.Value) bool { return v.Number != math.Trunc(v.Number) }) {
		scale.Decimals = 0
	}
	labels := make([]string, len(values))
	for i, v := range values {
		if labels[i] = v.String(); v.Kind == table.Number {
			labels[i] = scale.Format(v.Number)
		}
	}
	return labels
}

func widest(labels []string) (width float64) {
	for _, label := range labels {
		width = max(width, textWidth(label))
	}
	return width
}
