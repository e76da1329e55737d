package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"

	"dossier/internal/words"
)

// A parquetSet is one Parquet file, or a folder's. A column that some files lack has gaps in their rows.
type parquetSet struct {
	*reader
	parts []part
	rows  int
	// keys lists the columns that the folders' names give.
	keys []string
	// lone has the footer of the file, if there is just one, for the passes after the first.
	lone *parquet.File
}

func (r *reader) readParquet(ctx context.Context, parts []part) (*File, error) {
	s := &parquetSet{reader: r, parts: parts}
	r.unit = ""
	if err := s.layOut(ctx); err != nil {
		return nil, err
	}
	format := "Parquet"
	if parts[0].name != "" {
		format += ", " + words.Count(len(parts), "file")
	}
	if len(s.keys) > 0 {
		format += " partitioned by " + words.And(s.keys)
	}
	return r.read(ctx, s.scan, format)
}

// layOut takes the columns from every file's schema, and guesses their readings from their types and first rows.
func (s *parquetSet) layOut(ctx context.Context) error {
	var names []string
	types := map[string]traits{}
	err := s.eachFile(func(p openPart) error {
		file := p.file
		if file.NumRows() < 0 {
			return errDamaged
		} else if s.rows += int(min(file.NumRows(), 1<<40)); len(names)+len(file.Root().Columns()) > 2*maxColumns {
			return errTooWide
		}
		own := map[string]bool{}
		for _, field := range file.Root().Columns() {
			// A name twice in one file is listed twice, to be refused.
			if _, known := types[field.Name()]; !known || own[field.Name()] {
				names = append(names, field.Name())
			}
			own[field.Name()] = true
			types[field.Name()] |= decoderOf(field).traits
		}
		for _, pair := range partitionOf(p.name) {
			if !own[pair.key] && !slices.Contains(s.keys, pair.key) {
				s.keys = append(s.keys, pair.key)
			}
		}
		return checkPages(p)
	})
	for _, key := range s.keys {
		if !slices.Contains(names, key) {
			names = append(names, key)
		}
	}
	if err != nil {
		return err
	} else if err = s.addColumns(names); err != nil {
		return err
	}
	kept := 0
	for _, c := range s.columns {
		if c.seen.declare(types[c.name], 1); slices.Contains(s.keys, c.name) {
			c.seen = s.surveyKey(c.name)
		}
		if c.kept {
			kept++
		}
	}
	if s.settleAll(); s.rows > s.mostCells()/max(1, kept) {
		return errTooSparse
	}
	// Only values show whether times have a clock, or whole numbers are codes. Any fault gets its message in the scan.
	_ = s.scanRows(ctx, headRecords, true, func(b *batch) error {
		s.absorb(b)
		return errEnough
	})
	s.settleAll()
	return nil
}

// declare counts values whose type the format gives.
func (e *evidence) declare(t traits, values int) {
	if values == 0 || t == 0 {
		return
	}
	e.traits |= t
	if e.values += values; t.has(number) {
		e.numbers += values
	} else if t.has(date) {
		e.dates += values
	}
}

// An openPart is a file for the length of a visit. Its pages are to be read from content.
type openPart struct {
	part
	file    *parquet.File
	content *io.SectionReader
}

func (s *parquetSet) eachFile(visit func(openPart) error) error {
	for _, p := range s.parts {
		err := p.use(func(content *io.SectionReader) error {
			file, err := s.footer(content)
			if err != nil {
				return err
			}
			return visit(openPart{p, file, content})
		})
		if err != nil && p.name != "" {
			return fmt.Errorf("%s: %w", p.name, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (s *parquetSet) footer(content *io.SectionReader) (file *parquet.File, err error) {
	if s.lone != nil {
		return s.lone, nil
	}
	err = guarded(func() (err error) {
		if err = checkFooter(content); err == nil {
			file, err = parquet.OpenFile(content, content.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.ReadBufferSize(1<<14))
		}
		return err
	})
	if len(s.parts) == 1 {
		s.lone = file
	}
	return file, err
}

var errDamaged = errors.New("the Parquet file is damaged or cut short")

// guarded explains an error of the library, or the panic with which it meets some damaged files.
func guarded(call func() error) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("%v", fault)
		}
		if err != nil && !errors.Is(err, errInflated) && !errors.Is(err, errLongField) {
			err = fmt.Errorf("%w: %w", errDamaged, err)
		}
	}()
	return call()
}
