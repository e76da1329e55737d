package source

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"dossier/internal/words"
	"dossier/internal/work"
	"dossier/table"
)

// CSV has the spec's overrides for reading text files.
type CSV struct {
	Delimiter string   `spec:"delimiter" foreign:"sep separator delim" help:"the character between fields, or tab; by default a comma, semicolon, tab or bar, whichever fits"`
	Decimal   string   `spec:"decimal" foreign:"dec" enum:". ," help:"the decimal mark; by default a point, unless the numbers show that it is a comma"`
	Thousands string   `spec:"thousands" help:"the mark between thousands, if numbers have one"`
	Encoding  string   `spec:"encoding" help:"the text encoding if it is not UTF-8, such as windows-1252"`
	Skip      *int     `spec:"skip" foreign:"skiprows" range:"[0, inf]" help:"the number of lines above the header; by default any title lines"`
	Missing   []string `spec:"missing" foreign:"na na_values na.strings" default:"[NA, NaN, nan, '#N/A', N/A, n/a, 'NULL', 'null', <NA>]" help:"what stands for a missing value, besides an empty field"`
}

// chunkBytes is the share of a file that one job parses.
const chunkBytes = 1 << 19

// A chunk is a run of whole records, and the file's line number for its first line.
type chunk struct {
	text []byte
	line int
}

// A csvFile is a text file whose layout is known.
type csvFile struct {
	layout
	notation
	missing    []string
	chunks     []chunk
	bareQuotes bool
}

func readCSV(ctx context.Context, content []byte, options Options) (*File, error) {
	text, err := decode(content, options.CSV.Encoding)
	if err != nil {
		return nil, err
	}
	f := &csvFile{missing: options.CSV.Missing}
	if f.notation, err = newNotation(options.CSV); err != nil {
		return nil, err
	}
	if f.layout, err = findLayout(text, options.CSV); err != nil {
		return nil, err
	}
	f.chunks = cut(f.body)
	columns, err := f.columns(ctx, options.Verbatim)
	if errors.Is(err, csv.ErrBareQuote) { // as in 32" wide; quotes then cannot show where records end
		f.chunks, f.bareQuotes = []chunk{f.body}, true
		columns, err = f.columns(ctx, options.Verbatim)
	}
	if err == nil && options.CSV.Decimal == "" && options.CSV.Thousands == "" && slices.ContainsFunc(columns, showsDecimalComma) && !slices.ContainsFunc(columns, showsDecimalPoint) {
		f.decimal = ","
		columns, err = f.columns(ctx, options.Verbatim)
	}
	if err != nil {
		return nil, err
	}
	if endsInTotals(columns) {
		return nil, fmt.Errorf("line %d holds the totals of the rows above it, and is no row of data; remove it", f.lineOf(columns[0].Len()-1))
	}
	file := &File{Table: table.New(), Format: f.describe(), Doubts: map[string]Doubt{}}
	for j, c := range columns {
		switch {
		case f.header[j] == "" && c.Gaps() == c.Len():
			continue // a delimiter at the end of each line
		case f.header[j] == "":
			c.Name = fmt.Sprintf("Unnamed: %d", j) // as pandas calls it
		}
		if c.Kind == table.Text && !slices.Contains(options.Verbatim, c.Name) {
			c = asFlags(c)
		}
		if c.Kind == table.Text && !slices.Contains(options.Verbatim, c.Name) {
			if row, doubt := f.doubt(c); doubt != "" {
				file.Doubts[c.Name] = Doubt{fmt.Sprintf("line %d: %s", f.lineOf(row), doubt), true}
			}
		}
		file.Table.Columns = append(file.Table.Columns, c)
	}
	return file, nil
}

// cut divides records into chunks, at line ends outside quotes.
func cut(rest chunk) (chunks []chunk) {
	for len(rest.text) > 0 {
		end, quotes := 0, 0
		for from := chunkBytes; end < len(rest.text) && (end == 0 || quotes%2 == 1); from = end {
			next := len(rest.text)
			if i := bytes.IndexByte(rest.text[min(from, next):], '\n'); i >= 0 {
				next = from + i + 1
			}
			quotes += bytes.Count(rest.text[end:next], []byte(`"`))
			end = next
		}
		chunks = append(chunks, chunk{rest.text[:end], rest.line})
		rest = rest.after(end)
	}
	return chunks
}

func (c chunk) after(offset int) chunk {
	return chunk{c.text[offset:], c.line + bytes.Count(c.text[:offset], []byte("\n"))}
}

// columns parses all chunks. A column is numbers until some chunk finds text
// in it; then the chunks that took it for numbers are parsed again.
func (f *csvFile) columns(ctx context.Context, verbatim []string) ([]*table.Column, error) {
	isText := make([]bool, len(f.header))
	for j, name := range f.header {
		isText[j] = slices.Contains(verbatim, name)
	}
	parts := make([][]*table.Column, len(f.chunks))
	for range 2 {
		err := work.Each(ctx, len(parts), func(i int) (err error) {
			current := parts[i] != nil
			for j, c := range parts[i] {
				current = current && (!isText[j] || c.Kind == table.Text || c.Gaps() == c.Len())
			}
			if !current {
				parts[i], err = f.parse(f.chunks[i], isText)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		for _, part := range parts {
			for j, c := range part {
				isText[j] = isText[j] || c.Kind == table.Text
			}
		}
	}
	return work.Map(ctx, len(f.header), func(j int) (*table.Column, error) {
		pieces := []*table.Column{{Name: f.header[j]}}
		for _, part := range parts {
			pieces = append(pieces, part[j])
		}
		return table.Concat(pieces...), nil
	})
}

func (f *csvFile) parse(c chunk, isText []bool) ([]*table.Column, error) {
	width := len(f.header)
	fields := make([]string, 0, width*(1+min(bytes.Count(c.text, []byte("\n")), len(c.text)/width)))
	err := f.records(c, func(record []string, _ int) { fields = append(fields, record...) })
	if err != nil {
		return nil, err
	}
	columns := make([]*table.Column, width)
	for j := range columns {
		numbers, numeric := make([]float64, len(fields)/width), !isText[j]
		for row := 0; numeric && row < len(numbers); row++ {
			if field := fields[row*width+j]; f.isMissing(field) {
				numbers[row] = math.NaN()
			} else {
				numbers[row], numeric = f.number(field)
			}
		}
		if numeric {
			columns[j] = table.Numbers(f.header[j], numbers)
			continue
		}
		var texts table.TextBuilder
		for row := range numbers {
			if field := fields[row*width+j]; f.isMissing(field) {
				texts.Add("")
			} else {
				texts.Add(field)
			}
		}
		columns[j] = texts.Column(f.header[j])
	}
	return columns, nil
}

func (f *csvFile) isMissing(field string) bool {
	return field == "" || slices.Contains(f.missing, field)
}

// records visits a chunk's rows, trimmed, and skips the empty ones.
func (f *csvFile) records(c chunk, visit func(record []string, line int)) error {
	r := newReader(c.text, f.delimiter)
	r.LazyQuotes = f.bareQuotes
	for {
		record, err := r.Read()
		if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			return fmt.Errorf(`line %d: %w; a field with a quote in it must be quoted whole, with that quote doubled`, c.line+fault.StartLine-1, fault.Err)
		} else if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		line, _ := r.FieldPos(0)
		line += c.line - 1
		switch filled := trim(record); {
		case filled == 0:
		case len(record) < len(f.header) || filled > len(f.header):
			return fmt.Errorf("line %d has %s, but the header has %d", line, words.Count(len(record), "field"), len(f.header))
		case len(f.header) > 1 && slices.Equal(record, f.header):
			return fmt.Errorf("line %d repeats the header", line)
		default:
			visit(record[:len(f.header)], line)
		}
	}
}

// lineOf finds the file's line number for a row.
func (f *csvFile) lineOf(row int) (found int) {
	for _, c := range f.chunks {
		_ = f.records(c, func(_ []string, line int) { // the chunk has been read once without fault
			if row == 0 {
				found = line
			}
			row--
		})
		if row < 0 {
			break
		}
	}
	return found
}

func newReader(text []byte, delimiter rune) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.ReuseRecord = delimiter, -1, true
	r.TrimLeadingSpace = delimiter != '\t' && delimiter != ' '
	return r
}

// trim strips each field's spaces, and returns the position after the last field that is not empty.
func trim(record []string) (filled int) {
	for j, field := range record {
		if record[j] = strings.TrimSpace(field); record[j] != "" {
			filled = j + 1
		}
	}
	return filled
}
