package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"dossier/table"
)

// A reader reads one input, of any format. It guesses each column's reading
// from the first rows, and gathers evidence from all rows as they stream by. If
// that overturns a guess, it reads the input again.
type reader struct {
	Options
	columns []*column
	// unit is what messages count: lines, or a sheet's rows. It is empty for Parquet.
	unit string
	// habit has the decimal marks that the first rows of all columns show.
	habit traits
	// delimiter is a CSV file's.
	delimiter string
	// mayBeMissing marks the first bytes of the spellings of a gap.
	mayBeMissing [256]bool
	// size is the input's, in bytes as stored, and cells counts the values made of it in this pass.
	size  int64
	cells atomic.Int64
}

// A column is one of the input's, with what this pass has seen of it.
type column struct {
	name string
	// unnamed is whether the name is ours.
	unnamed, kept bool
	Reading
	seen evidence
}

// A batch is a run of rows. Its memory is used again once it has been taken in.
type batch struct {
	rows int
	// pieces has one entry for each column, which is nil unless that is kept.
	pieces []*piece
	// expected estimates the rows of the whole input, or is 0.
	expected int
}

// A scan passes over the input, and gives the collector its rows.
type scan func(context.Context, *collector) error

func newReader(options Options, parts []part) *reader {
	r := &reader{Options: options, unit: "line"}
	r.Key = cmp.Or(r.Key, "data")
	for _, p := range parts {
		r.size += p.size
	}
	for _, spelling := range r.CSV.Missing {
		if spelling != "" {
			r.mayBeMissing[spelling[0]] = true
		}
	}
	return r
}

// addColumns appends columns. One without a name is called as pandas calls it.
func (r *reader) addColumns(names []string) error {
	if len(r.columns)+len(names) > maxColumns {
		return errTooWide
	}
	places := map[string]int{}
	var keep []bool
	if r.Keep != nil {
		keep = r.Keep(names)
	}
	for j, name := range names {
		c := &column{name: name, unnamed: name == ""}
		if c.unnamed {
			c.name = fmt.Sprintf("Unnamed: %d", len(r.columns))
		}
		if first, taken := places[c.name]; taken {
			return fmt.Errorf("columns %d and %d are both named %q; rename one", first+1, len(r.columns)+1, c.name)
		}
		c.kept, places[c.name] = keep == nil || c.unnamed || keep[j], len(r.columns)
		r.columns = append(r.columns, c)
	}
	if len(r.columns) > 0 && !slices.ContainsFunc(r.columns, func(c *column) bool { return c.kept }) {
		r.columns[0].kept = true // a table needs a column to have rows
	}
	return nil
}

// reset empties a batch for more rows.
func (r *reader) reset(b *batch) {
	if b.rows = 0; b.pieces == nil {
		b.pieces = make([]*piece, len(r.columns))
	}
	for j, c := range r.columns {
		if b.pieces[j] == nil && c.kept {
			b.pieces[j] = &piece{reader: r, Reading: c.Reading}
		} else if c.kept {
			b.pieces[j].reset()
		}
	}
}

// errAgain is how a scan asks to be repeated, once it has found more columns.
var errAgain = errors.New("the file keeps changing while it is read")

// read scans until the readings hold, which they do by the second time that all columns are known.
func (r *reader) read(ctx context.Context, scan scan, format string) (*File, error) {
	for range 4 {
		r.cells.Store(0)
		for _, c := range r.columns {
			c.seen = evidence{}
		}
		kept := newCollector(r.Sample, r.Room)
		err := scan(ctx, kept)
		if err != nil && !errors.Is(err, errAgain) {
			return nil, err
		}
		if changed := r.settleAll(); err == nil && kept.rows == 0 {
			return nil, errors.New("it has no rows")
		} else if err == nil && !changed {
			return r.file(kept, format), nil
		}
	}
	return nil, errAgain
}

func (r *reader) take(b *batch, kept *collector) error {
	return kept.take(r.absorb(b), min(b.expected, r.mostCells()/max(1, len(r.columns))))
}

// absorb adds a batch's evidence to the columns', and returns its rows.
func (r *reader) absorb(b *batch) *table.Table {
	t := table.New()
	for j, p := range b.pieces {
		if p != nil {
			r.columns[j].seen.merge(&p.seen)
			t.Columns = append(t.Columns, p.column(r.columns[j].name))
		}
	}
	return t
}

func (r *reader) settleAll() (changed bool) {
	for _, c := range r.columns {
		if reading, _ := r.settle(c); c.kept {
			changed = changed || reading.method != c.method
			c.Reading = reading
		}
	}
	return changed
}

func (r *reader) file(kept *collector, format string) *File {
	f := &File{Rows: kept.rows, Missing: map[string]int{}, Readings: map[string]Reading{}, Doubts: map[string]Doubt{}}
	f.Table, f.Positions = kept.finish()
	parts := []string{format}
	for _, c := range r.columns {
		if c.unnamed && c.seen.values == 0 { // a delimiter at the end of each line
			f.Table.Columns = slices.DeleteFunc(f.Table.Columns, func(other *table.Column) bool { return other.Name == c.name })
			continue
		}
		if f.Names = append(f.Names, c.name); !c.kept {
			continue
		}
		f.Readings[c.name] = c.Reading
		if _, doubt := r.settle(c); doubt.Message != "" {
			f.Doubts[c.name] = doubt
		}
		for i, count := range c.seen.missing {
			if count > 0 {
				f.Missing[append([]string{""}, r.CSV.Missing...)[i]] += count
			}
		}
		if c.comma && len(parts) == 1 {
			parts = append(parts, "with decimal commas")
		}
	}
	f.Format = strings.Join(parts, ", ")
	return f
}
