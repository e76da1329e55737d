package source

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"golang.org/x/text/unicode/norm"

	"dossier/table"
)

// A cursor reads one column of a file.
type cursor struct {
	decoder
	// field is nil if the file lacks the column. All its rows then have the value that its folders give, if any.
	field   *parquet.Column
	fixed   string
	content io.ReaderAt
	pages   parquet.Pages
	// page has the rows of the current page that are still to come.
	page, buffer []float64
	// own and shared are the texts of the page and of the dictionary. Levels is whichever the page refers to.
	own, shared, levels []string
	dictionary          parquet.Dictionary
	entries             []float64
	values              []parquet.Value
	// found has the traits that values, and not their type, have shown.
	found traits
}

// cursorsOf returns the way to start reading any of a file's columns.
func cursorsOf(p openPart) func(name string) *cursor {
	fields := map[string]*parquet.Column{}
	for _, field := range slices.Backward(p.file.Root().Columns()) {
		fields[field.Name()] = field
	}
	return func(name string) *cursor {
		if field := fields[name]; field != nil {
			return &cursor{decoder: decoderOf(field), field: field, content: p.content}
		}
		return &cursor{fixed: partitionOf(p.name).value(name)}
	}
}

func (c *cursor) close() {
	if c.pages != nil {
		_ = c.pages.Close() // nothing was written
	}
}

func (c *cursor) fill(p *piece, rows int) error {
	if c.field == nil {
		p.repeat(c.fixed, rows)
		return nil
	} else if c.has(nested) {
		p.repeat("", rows)
		p.seen = evidence{traits: nested}
		return nil
	}
	for len(p.numbers) < rows {
		if len(c.page) == 0 {
			if err := guarded(func() error { return c.readPage(p.Reading) }); err != nil {
				return fmt.Errorf("column %q: %w", c.field.Name(), err)
			}
		}
		start, count := len(p.numbers), min(len(c.page), rows-len(p.numbers))
		p.numbers, c.page = append(p.numbers, c.page[:count]...), c.page[count:]
		if p.kind == table.Text {
			p.adopt(p.numbers[start:], c.levels)
		}
	}
	gaps := table.Numbers("", p.numbers).Gaps()
	p.seen.miss(0, gaps)
	p.seen.declare(c.traits|c.found, rows-gaps)
	return nil
}

// adopt turns codes of other levels into the piece's own.
func (p *piece) adopt(codes []float64, levels []string) {
	own := slices.Repeat([]float64{-1}, len(levels))
	for i, code := range codes {
		if math.IsNaN(code) {
			continue
		} else if own[int(code)] < 0 {
			own[int(code)] = p.addLevel(levels[int(code)])
		}
		codes[i] = own[int(code)]
	}
}

// readPage decodes the next page as numbers, or as codes of the cursor's levels.
func (c *cursor) readPage(as Reading) error {
	if c.pages == nil {
		c.pages = c.field.PagesFrom(c.content)
	}
	page, err := c.pages.ReadPage()
	if errors.Is(err, io.EOF) {
		return errors.New("it has fewer rows than the file")
	} else if err != nil {
		return err
	}
	defer parquet.Release(page)
	// First come the values that are present, end to end.
	if dictionary := page.Dictionary(); dictionary == nil {
		c.own = c.own[:0]
		c.buffer, err = c.decode(page, as, c.buffer[:0], &c.own)
		c.levels = c.own
	} else {
		if dictionary != c.dictionary {
			c.dictionary, c.shared = dictionary, c.shared[:0]
			if c.entries = doubles(dictionary.Page(), as); c.entries == nil { // unlike a page, it keeps its memory
				c.entries, err = c.decode(dictionary.Page(), as, nil, &c.shared)
			}
		}
		data := page.Data()
		c.buffer, c.levels = lookUp(c.buffer, c.entries, data.Int32()), c.shared
	}
	c.buffer = spread(c.buffer, page.DefinitionLevels())
	c.page = c.buffer
	return err
}

func lookUp(buffer, entries []float64, indices []int32) []float64 {
	buffer = slices.Grow(buffer[:0], len(indices))[:len(indices)]
	for i, index := range indices {
		buffer[i] = entries[index]
	}
	return buffer
}

// spread moves values to the rows that are defined, in place, and leaves gaps between.
func spread(values []float64, defined []byte) []float64 {
	present := len(values)
	if present >= len(defined) {
		return values
	}
	values = slices.Grow(values, len(defined)-present)[:len(defined)]
	for row := len(defined) - 1; row >= present; row-- {
		x := math.NaN()
		if defined[row] > 0 {
			present--
			x = values[present]
		}
		values[row] = x
	}
	return values
}

// doubles returns a page's own values, if they need no converting.
func doubles(page parquet.Page, as Reading) []float64 {
	if data := page.Data(); as.kind == table.Number && page.Type().Kind() == parquet.Double {
		return data.Double()
	}
	return nil
}

// decode appends a page's values, without its nulls.
func (c *cursor) decode(page parquet.Page, as Reading, numbers []float64, levels *[]string) ([]float64, error) {
	if values := doubles(page, as); values != nil {
		return append(numbers, values...), nil
	}
	if c.values == nil {
		c.values = make([]parquet.Value, 256)
	}
	for reader := page.Values(); ; {
		n, err := reader.ReadValues(c.values)
		for _, v := range c.values[:n] {
			if v.IsNull() {
				continue
			}
			x, text := c.convert(v, as)
			if len(text) > maxFieldBytes {
				return nil, fmt.Errorf("it has %w", errLongField)
			} else if text != "" {
				x, *levels = float64(len(*levels)), append(*levels, text)
			}
			numbers = append(numbers, x)
		}
		if errors.Is(err, io.EOF) {
			return numbers, nil
		} else if err != nil {
			return nil, err
		}
	}
}

// convert gives a text if the reading asks for one, and otherwise a number.
func (c *cursor) convert(v parquet.Value, as Reading) (x float64, text string) {
	x = math.NaN()
	if c.number != nil {
		// Whole numbers that a float64 cannot tell apart are codes.
		if x = c.number(v); c.text != nil && math.Abs(x) >= 1<<53 {
			c.found |= code
		}
	}
	switch {
	case as.kind != table.Text:
		return x, ""
	case c.time != nil:
		t := c.time(v)
		if !t.Equal(t.Truncate(24 * time.Hour)) {
			c.found |= clock
		}
		text = isoTime(t, as.clock || !as.dates && c.found.has(clock))
	case c.text != nil:
		if text = c.text(v); !utf8.ValidString(text) {
			text = strings.ToValidUTF8(text, fmt.Sprintf("<%x>", text[:min(len(text), 64)]))
		}
		text = norm.NFC.String(text)
	case c.has(flag):
		text = table.FlagValue(x != 0).String()
	default:
		text = table.NumberValue(x).String()
	}
	return math.NaN(), text
}
