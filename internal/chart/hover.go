package chart

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"dossier/document"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/table"
)

// marks are a trace's rows as the pointer finds them.
type marks struct {
	Title string `json:"title,omitempty"`
	Class string `json:"class,omitempty"`
	Lines []line `json:"lines"`
	// Pull weighs the pointer's distance across and down, and then adds some pixels.
	Pull [3]float64 `json:"pull"`
	// Steps lead from each mark's row in the data to the next one's, which packs better than the rows would.
	Steps []int `json:"steps"`
	// Left and Width are in thousandths of the plot's width, Top and Height in pixels.
	Left   []int `json:"left"`
	Top    []int `json:"top"`
	Width  []int `json:"width"`
	Height []int `json:"height"`

	last int
}

// A line of a tooltip shows a column of the data, or the range between two.
type line struct {
	Label   string `json:"label"`
	Columns []int  `json:"columns"`
	// Decimals is −1 to give each number three digits. Plain leaves out the commas.
	Decimals int               `json:"decimals"`
	Plain    bool              `json:"plain,omitempty"`
	Names    map[string]string `json:"names,omitempty"`
}

func (c *chart) marksOf(p plot, d *figureData) []*marks {
	all, of := []*marks{}, map[*trace]*marks{}
	round := func(x float64) int { return int(math.Round(x)) }
	x := p.styleOf(func(at point) table.Value { return at.x }, c.X.Scale)
	for _, s := range p.spots {
		if s.Mark == document.Band || s.Mark == document.Rug || s.Mark == document.Guide {
			continue
		}
		m := of[s.trace]
		if m == nil {
			m = c.newMarks(p.panel, s.trace, x, d)
			all, of[s.trace] = append(all, m), m
		}
		row := d.rows[s.Table][s.source]
		m.Steps, m.last = append(m.Steps, row-m.last), row
		m.Left, m.Width = append(m.Left, round(1000*s.left/p.width)), append(m.Width, round(1000*(s.right-s.left)/p.width))
		m.Top, m.Height = append(m.Top, round(s.top)), append(m.Height, round(s.bottom-s.top))
	}
	return all
}

// styleOf shows three digits of the range of a panel's values, so that neighbours differ.
func (p *panel) styleOf(value func(point) table.Value, scale document.Scale) line {
	e, whole := emptyExtent(), true
	for _, t := range p.traces {
		for _, at := range t.points {
			if v := value(at); v.Kind == table.Number && !v.Missing() {
				e.include(v.Number)
				whole = whole && v.Number == math.Trunc(v.Number) && !(math.Mod(math.Abs(at.xEnd), 1) > 0)
			}
		}
	}
	if scale == document.Log || e.low > e.high {
		return line{Decimals: -1}
	}
	decimals := max(words.Decimals(e.high-e.low, 3), words.Decimals(max(-e.low, e.high), 3))
	return line{Decimals: decimals * (1 - num.Bit(whole)), Plain: words.ScaleOf(e.low, e.high).Plain}
}

func (c *chart) newMarks(p *panel, t *trace, x line, d *figureData) *marks {
	m := &marks{Title: t.Key, Class: c.classOf(t), Pull: pullOf(p, t)}
	if t.series >= 0 {
		name := cmp.Or(c.Colour.Names[c.series[t.series]], c.series[t.series])
		m.Title = strings.TrimPrefix(c.Colour.Title+": ", ": ") + name
		if t.Mark == document.Rule {
			m.Title += ", " + t.Key
		}
	}
	add := func(style line, label string, columns ...string) {
		for _, name := range columns {
			if j := slices.Index(d.Header, name); j >= 0 {
				style.Columns = append(style.Columns, j)
			}
		}
		if style.Label = strings.TrimSuffix(label, ", log scale"); style.Columns != nil {
			m.Lines = append(m.Lines, style)
		}
	}
	span := c.extentOf(p)
	size := words.Decimals(max(-span.low, span.high), 3)
	y := line{Decimals: max(size, words.Decimals(span.high-span.low, 2))}
	if c.Y.Scale == document.Log || p.whole() {
		y.Decimals = -1
	}
	if !c.faceted() {
		x.Names = c.Names
	}
	xLabel, yLabel := c.labelsOf(p, t)
	if t.Mark == document.Tile && c.X.Levels != nil {
		x.Names = binNames(c.X)
	}
	add(x, xLabel, t.X, t.XEnd)
	switch t.Mark {
	case document.Tile:
		row := p.styleOf(func(at point) table.Value { return at.row }, c.Rows.Scale)
		row.Names = binNames(c.Rows)
		add(row, strings.TrimSuffix(yLabel, " against "+xLabel), t.Row)
		add(line{Decimals: -1}, words.Capital(t.Label), t.Label)
		add(y, cmp.Or(c.Colour.Title, words.Capital(t.Y)), t.Y)
	case document.Box:
		add(y, "Median", t.Y)
		add(y, "Middle half", t.Low, t.High)
		add(y, "Whiskers", t.Min, t.Max)
	default:
		add(y, yLabel, t.Y)
		interval := t.Layer
		if i := slices.IndexFunc(c.Layers, func(l document.Layer) bool {
			return l.Low != "" && l.Table == t.Table && l.Panel == t.Panel && l.Y == t.Y
		}); i >= 0 && t.Low == "" {
			interval = c.Layers[i]
		}
		add(y, "Interval", interval.Low, interval.High)
	}
	return m
}

// labelsOf names a trace's x and y. A figure's own labels are for its foot and its head, so they trade places on its side.
func (c *chart) labelsOf(p *panel, t *trace) (x, y string) {
	own := p.traces[0]
	if p.sideways && c.XLabel != "" && !slices.ContainsFunc(c.panels, func(p *panel) bool { return !p.sideways }) {
		return c.YLabel, c.XLabel
	}
	if x = cmp.Or(own.XLabel, c.XLabel); !p.sideways {
		x = cmp.Or(x, p.title)
	}
	return x, cmp.Or(own.YLabel, c.YLabel, words.Capital(t.Y))
}

// binNames gives the range of each tile that lies between two levels.
func binNames(a document.Axis) map[string]string {
	if a.Scale != document.Binned && a.Scale != document.Log {
		return nil
	}
	names := map[string]string{}
	for i := 1; i < len(a.Levels); i++ {
		from, _ := strconv.ParseFloat(a.Levels[i-1], 64)
		to, _ := strconv.ParseFloat(a.Levels[i], 64)
		scale := words.ScaleOf(from, to)
		names[a.Levels[i-1]] = scale.Format(from) + " to " + scale.Format(to)
	}
	return names
}

// pullOf lets the pointer pick a bar or a row from anywhere along it, and prefer what is in front.
func pullOf(p *panel, t *trace) [3]float64 {
	behind := 12 * float64(num.Bit(t.Faint || t.Mark == document.Rule && !p.sideways))
	switch {
	case p.sideways && t.Mark != document.Dots:
		return [3]float64{0.1, 1, behind}
	case t.Mark == document.Bar || t.Mark == document.Steps:
		return [3]float64{1, 0.002, behind}
	case t.Mark == document.Line || t.Mark == document.Curve:
		return [3]float64{1, 0.4, behind}
	}
	return [3]float64{1, 1, behind}
}
