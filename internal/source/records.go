package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"dossier/internal/words"
)

// A recordFile is a CSV file, a sheet or a JSON Lines file whose layout is known.
type recordFile struct {
	*reader
	syntax
	// open starts the stream, and gives the number of its first line.
	open func() (stream io.Reader, line int, err error)
	// length estimates the stream's, in bytes.
	length int64
	// header has the names as written, and headerLine is where they stand. JSON Lines has neither.
	header     []string
	headerLine int
	// padded is whether a short record ends in gaps.
	padded bool
}

// A parsing is a chunk on its way to being a batch.
type parsing struct {
	chunk
	batch
	ending
}

// headRecords is how many records the first guesses rest on.
const headRecords = 1000

var errEnough = errors.New("enough records")

// guess sets the file's habit and the columns' first readings from its head. The
// habit comes from all columns, so that leaving some unread changes no value.
func (f *recordFile) guess(head chunk) {
	p := parsing{chunk: head}
	for range f.columns {
		p.pieces = append(p.pieces, &piece{reader: f.reader})
	}
	_ = f.parse(&p, headRecords) // a fault gets its message in the scan
	for j, c := range f.columns {
		if c.seen = p.pieces[j].seen; 2*c.seen.numbers > c.seen.values && !c.seen.has(code) {
			f.habit |= c.seen.traits & (point | comma)
		}
	}
	f.settleAll()
}

func (f *recordFile) scan(ctx context.Context, kept *collector) error {
	stream, line, err := f.open()
	if err != nil {
		return err
	}
	chunks, end := cutter{stream: stream, cut: f.cut, line: line}, totals{}
	var rows, length int
	err = pipeline(ctx,
		func(p *parsing) error { return chunks.next(&p.chunk) },
		func(p *parsing) error {
			f.reset(&p.batch)
			return f.parse(p, -1)
		},
		func(p *parsing) error {
			rows, length = rows+p.rows, length+len(p.text)
			p.expected = int(1.02 * float64(rows) * float64(f.length) / float64(length))
			end.add(p)
			return f.take(&p.batch, kept)
		})
	if err == nil && end.found() {
		return fmt.Errorf("%s %d holds the totals of the rows above it, and is no row of data; remove it", f.unit, end.lastLine)
	}
	return err
}

// parse adds a chunk's rows to its batch, up to a limit unless that is negative. It skips empty rows.
func (f *recordFile) parse(p *parsing, limit int) error {
	p.ending = ending{}
	width, gap := len(p.pieces), &field{}
	cells := min(len(p.text), width*bytes.Count(p.text, newline))
	if f.padded { // then a value may take no byte
		_, lines := f.cut(p.text)
		cells = lines * width
	}
	if err := f.spend(cells); err != nil {
		return err
	}
	return f.records(p.chunk, func(fields []field, line int) error {
		filled := len(fields)
		for filled > 0 && len(fields[filled-1].text) == 0 {
			filled--
		}
		switch {
		case line <= f.headerLine || filled == 0 && f.header != nil:
			return nil
		case p.rows == limit:
			return errEnough
		case filled > width || len(fields) < width && !f.padded:
			return f.ragged(len(fields), line)
		case len(f.header) > 1 && f.repeatsHeader(fields):
			return fmt.Errorf("%s %d repeats the header, as where files were joined; remove it", f.unit, line)
		}
		for j, piece := range p.pieces {
			switch {
			case piece == nil:
			case j >= len(fields):
				piece.add(gap, line)
			case len(fields[j].text) <= maxFieldBytes:
				piece.add(&fields[j], line)
			case limit < 0:
				return fmt.Errorf("%s %d: column %q has %w", f.unit, line, f.columns[j].name, errLongField)
			}
		}
		p.note(fields, line)
		p.rows++
		return nil
	})
}

func (f *recordFile) repeatsHeader(fields []field) bool {
	return len(fields) >= len(f.header) && slices.EqualFunc(fields[:len(f.header)], f.header, func(a field, name string) bool { return string(a.text) == name })
}

func (f *recordFile) ragged(fields, line int) error {
	width := len(f.columns)
	fault := fmt.Sprintf("%s %d has %s, but the header has %d", f.unit, line, words.Count(fields, "field"), width)
	wrongHeader := fmt.Sprintf("if %s %d is not the header, set %s.csv.skip", f.unit, f.headerLine, f.Key)
	switch {
	case fields < width:
		return fmt.Errorf("%s, so it ends before column %q; complete or remove it; %s", fault, f.columns[fields].name, wrongHeader)
	case f.delimiter == "":
		return fmt.Errorf("%s, so it goes on past column %q; give each column a name; %s", fault, f.columns[width-1].name, wrongHeader)
	}
	return fmt.Errorf("%s, so it goes on past column %q; put quotes around any field with %q in it, or set %s.csv.delimiter; %s", fault, f.columns[width-1].name, f.delimiter, f.Key, wrongHeader)
}
