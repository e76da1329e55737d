package chart

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"math"
	"slices"
	"sync"

	"github.com/klauspost/compress/zlib"

	"dossier/internal/num"
	"dossier/table"
)

// A spot is where a row was drawn, in the sheet's pixels. A dot has no size.
type spot struct {
	*trace
	source                   int
	left, right, top, bottom float64
}

func (s *sheet) note(t *trace, at point, x0, x1, y0, y1 float64) {
	s.spots = append(s.spots, spot{t, at.source, min(x0, x1), max(x0, x1), min(y0, y1), max(y0, y1)})
}

// A plot is a panel as one SVG element draws it.
type plot struct {
	*panel
	drawing
}

// figureData is what the page's script knows of a figure: the values that it draws, each once, and where they are.
type figureData struct {
	// Name is that of the CSV file, Header its first row and columns the rest.
	Name    string   `json:"name"`
	Header  []string `json:"header"`
	columns [][]table.Value
	// Plots has each SVG element's marks.
	Plots [][]*marks `json:"plots"`

	// rows has, for each table, the position here of each row that is drawn.
	rows map[string][]int
}

// json writes the columns itself, since they are most of the data.
func (d *figureData) json() []byte {
	out, _ := json.Marshal(d) // every number is finite
	out = append(out[:len(out)-1], `,"columns":[`...)
	for _, column := range d.columns {
		out = append(out, '[')
		for _, value := range column {
			out = append(value.AppendJSON(out), ',')
		}
		out = append(out[:len(out)-1], "],"...)
	}
	return append(bytes.TrimSuffix(out, []byte(",")), "]}"...)
}

// Making a deflater takes longer than packing most figures.
var deflaters = sync.Pool{New: func() any {
	deflater, _ := zlib.NewWriterLevel(nil, 7) // the first level that looks ahead
	return deflater
}}

// pack returns a figure's data as JSON, deflated and in base 64.
func (c *chart) pack(name string, tables map[string]*table.Table, plots []plot) string {
	d := &figureData{Name: name, rows: map[string][]int{}}
	d.gather(c, tables, plots)
	for _, p := range plots {
		d.Plots = append(d.Plots, c.marksOf(p, d))
	}
	for j, name := range d.Header {
		d.Header[j] = cmp.Or(c.Headers[name], name)
	}
	var packed bytes.Buffer
	deflater := deflaters.Get().(*zlib.Writer)
	defer deflaters.Put(deflater)
	deflater.Reset(&packed)
	_, _ = deflater.Write(d.json()) // a buffer takes any write
	_ = deflater.Close()
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}

// gather stacks the tables' drawn rows. A value that no layer draws stays out, since a page travels without report.json.
func (d *figureData) gather(c *chart, tables map[string]*table.Table, plots []plot) {
	drawn, total := tracesByRow(tables, plots)
	column := func(name string) []table.Value {
		j := slices.Index(d.Header, name)
		if j < 0 {
			j, d.Header, d.columns = len(d.Header), append(d.Header, name), append(d.columns, slices.Repeat([]table.Value{table.NumberValue(math.NaN())}, total))
		}
		return d.columns[j]
	}
	source, line := c.unusedName("table"), c.unusedName("line")
	lines, next := map[string]int{}, 0
	var last *trace
	var from []*table.Column
	var to [][]table.Value
	for _, layer := range c.Layers {
		if d.rows[layer.Table] != nil {
			continue
		}
		rows := make([]int, len(drawn[layer.Table]))
		for row, traces := range drawn[layer.Table] {
			if traces == nil {
				continue
			} else if len(drawn) > 1 {
				column(source)[next] = table.TextValue(layer.Table)
			}
			for _, t := range traces {
				// Lines are numbered, since the figure does not say whose each is.
				if t.group != "" {
					lines[t.group] = cmp.Or(lines[t.group], len(lines)+1)
					column(line)[next] = table.NumberValue(float64(lines[t.group]))
				}
				if t != last {
					last, from, to = t, from[:0], to[:0]
					for _, name := range c.columnsOf(t) {
						if own := tables[t.Table].Column(name); own != nil {
							from, to = append(from, own), append(to, column(name))
						}
					}
				}
				for j, own := range from {
					to[j][next] = own.At(row)
				}
			}
			rows[row], next = next, next+1
		}
		d.rows[layer.Table] = rows
	}
}

// tracesByRow lists, by table and row, the traces that draw it. It also counts the rows that have any.
func tracesByRow(tables map[string]*table.Table, plots []plot) (drawn map[string][][]*trace, total int) {
	drawn = map[string][][]*trace{}
	for _, p := range plots {
		for _, s := range p.spots {
			if drawn[s.Table] == nil {
				drawn[s.Table] = make([][]*trace, tables[s.Table].Len())
			}
			if traces := &drawn[s.Table][s.source]; !slices.Contains(*traces, s.trace) {
				total, *traces = total+num.Bit(*traces == nil), append(*traces, s.trace)
			}
		}
	}
	return drawn, total
}

// columnsOf lists the columns whose values a trace shows.
func (c *chart) columnsOf(t *trace) []string {
	colour := ""
	if t.series >= 0 {
		colour = c.Colour.Column
	}
	return []string{c.Facet, colour, t.X, t.XEnd, t.Row, t.Y, t.Label, t.Low, t.High, t.Min, t.Max}
}

func (c *chart) unusedName(name string) string {
	for _, layer := range c.Layers {
		if slices.Contains(c.columnsOf(&trace{Layer: layer}), name) {
			return c.unusedName(name + "_")
		}
	}
	return name
}
