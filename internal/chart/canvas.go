package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"dossier/internal/num"
	"dossier/internal/words"
)

// A canvas collects SVG elements.
type canvas struct{ strings.Builder }

func (c *canvas) printf(format string, args ...any) { fmt.Fprintf(c, format, args...) }

// px writes a length to a tenth of a pixel.
func px(length float64) string { return string(appendPx(make([]byte, 0, 24), length)) }

func appendPx(out []byte, length float64) []byte {
	tenths := math.Round(length * 10)
	if !(math.Abs(tenths) < 1e15) {
		return strconv.AppendFloat(out, tenths/10, 'f', -1, 64)
	} else if tenths < 0 {
		out = append(out, '-')
	}
	size := int64(math.Abs(tenths))
	if out = strconv.AppendInt(out, size/10, 10); size%10 > 0 {
		out = append(out, '.', '0'+byte(size%10))
	}
	return out
}

// percent writes a position across the plot.
func percent(share float64) string {
	return strconv.FormatFloat(math.Round(share*1e4)/100+0, 'f', -1, 64) + "%"
}

// text writes lines whose first has its baseline at y. X is a length or a percentage.
func (c *canvas) text(class, x string, dx, y float64, lines ...string) {
	for i, line := range lines {
		c.printf(`<text x="%s" y="%s"`, x, px(y+float64(i*lineHeight)))
		if dx != 0 {
			c.printf(` dx="%s"`, px(dx))
		}
		if class != "" {
			c.printf(` class="%s"`, class)
		}
		c.printf(`>%s</text>`, escape(line))
	}
}

func (c *canvas) circle(class string, share, y, radius float64) {
	c.printf(`<circle class="%s" cx="%s" cy="%s" r="%s"/>`, class, percent(share), px(y), px(radius))
}

// bottomLabels writes an axis' labels under a drawing, and widens its margins to hold them.
func (c *canvas) bottomLabels(a axis, d *drawing, width float64) {
	for _, t := range a.ticks {
		half := max(textWidth(t.label), textWidth(t.under))/2 + 1
		d.left, d.right = max(d.left, half-a.share(t.value)*width), max(d.right, half-(1-a.share(t.value))*width)
		if t.label != "" {
			c.text("middle", percent(a.share(t.value)), 0, d.height+17, t.label)
		}
		if t.under != "" {
			c.text("middle", percent(a.share(t.value)), 0, d.height+17+lineHeight, t.under)
			d.bottom = 24 + lineHeight
		}
	}
}

// A sheet holds paths, which SVG cannot place by percentages. It is drawn at
// one width and stretched to the plot's; strokes keep their thickness.
type sheet struct {
	canvas
	width, height float64
	spots         []spot
}

func (s *sheet) path(class string, p *path) {
	if p.Len() > 0 {
		s.printf(`<path class="%s" d="%s"/>`, class, p.String())
	}
}

func (s *sheet) markup() string {
	return fmt.Sprintf(`<svg viewBox="0 0 %s %s" preserveAspectRatio="none">%s</svg>`, px(s.width), px(s.height), s.String())
}

type xy struct{ x, y float64 }

// A path is the d attribute of a path element.
type path struct{ canvas }

// add writes a command with its lengths.
func (p *path) add(command byte, lengths ...float64) *path {
	out := append(make([]byte, 0, 64), command)
	for _, length := range lengths {
		out = append(appendPx(out, length), ' ')
	}
	p.Write(out[:max(1, len(out)-1)])
	return p
}

func (p *path) horizontal(from, to, y float64) { p.add('M', from, y).add('H', to) }
func (p *path) vertical(x, from, to float64)   { p.add('M', x, from).add('V', to) }

func (p *path) box(left, right, top, bottom float64) {
	p.add('M', left, top).add('H', right).add('V', bottom).add('H', left).add('Z')
}

// line joins points, and leaves out those inside a level run.
func (p *path) line(points []xy) {
	level := func(i int) bool { return math.Round(points[i].y*10) == math.Round(points[i-1].y*10) }
	for i, at := range points {
		switch {
		case i == 0:
			p.add('M', at.x, at.y)
		case !level(i):
			p.add('L', at.x, at.y)
		case i == len(points)-1 || !level(i+1):
			p.add('H', at.x)
		}
	}
}

// area fills between two lines.
func (p *path) area(lower, upper []xy) {
	slices.Reverse(upper)
	p.line(append(lower, upper...))
	p.add('Z')
}

// dots draws strokes of no length, whose round caps stay round when the sheet is stretched.
// It steps from left to right, which is short to write, and skips a dot that another hides.
func (p *path) dots(points []xy) {
	rounded := make([]xy, len(points))
	for i, at := range points {
		rounded[i] = xy{math.Round(at.x*10) / 10, math.Round(at.y*10) / 10}
	}
	slices.SortFunc(rounded, func(a, b xy) int { return cmp.Or(cmp.Compare(a.x, b.x), cmp.Compare(a.y, b.y)) })
	move, last := byte('M'), xy{}
	for _, at := range slices.Compact(rounded) {
		p.add(move, at.x-last.x, at.y-last.y).add('h', 0)
		move, last = 'm', at
	}
}

// curve joins points with cubics. A point's slope is the harmonic mean of its
// two secants, or zero at a turn, so the curve never overshoots (Fritsch and Butland, 1984).
func (p *path) curve(points []xy) {
	if len(points) < 3 || len(points) > 40 { // so many points look smooth already
		p.line(points)
		return
	}
	slope := func(i int) float64 {
		secant := func(j int) float64 {
			j = min(max(j, 0), len(points)-2)
			return (points[j+1].y - points[j].y) / (points[j+1].x - points[j].x)
		}
		if before, after := secant(i-1), secant(i); before*after > 0 {
			return 2 * before * after / (before + after)
		}
		return 0
	}
	p.add('M', points[0].x, points[0].y)
	for i, to := range points[1:] {
		from := points[i]
		third := (to.x - from.x) / 3
		p.add('C', from.x+third, from.y+third*slope(i), to.x-third, to.y-third*slope(i+1), to.x, to.y)
	}
}

// valueLabels writes values with the decimal places that the largest needs.
func valueLabels(e extent, whole bool) func(float64) string {
	decimals := words.Decimals(max(math.Abs(e.low), math.Abs(e.high)), 3) * (1 - num.Bit(whole))
	return func(value float64) string { return words.Fixed(value, decimals) }
}
