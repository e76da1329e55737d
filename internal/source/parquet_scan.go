package source

import (
	"context"
	"sync"

	"github.com/parquet-go/parquet-go"

	"dossier/internal/work"
	"dossier/table"
)

// batchCells is about how many values a batch of Parquet rows has, and runRows how many of one column stay in the cache.
const batchCells, runRows = 1 << 19, 1 << 13

// scan goes by rows only for a sample, as that keeps a page of every column in memory.
func (s *parquetSet) scan(ctx context.Context, kept *collector) error {
	if s.Sample == nil {
		return s.scanColumns(ctx, kept)
	}
	return s.scanRows(ctx, max(256, batchCells/max(1, len(s.columns))), false, func(b *batch) error { return s.take(b, kept) })
}

func (s *parquetSet) scanColumns(ctx context.Context, kept *collector) error {
	var columns []*column
	like := table.New()
	for _, c := range s.columns {
		if c.kept {
			columns, like.Columns = append(columns, c), append(like.Columns, &table.Column{Name: c.name, Kind: c.kind})
		}
	}
	kept.open(like, s.rows)
	type scratch struct{ run, page []float64 }
	spare := sync.Pool{New: func() any { return new(scratch) }}
	return s.eachFile(func(p openPart) error {
		kept.rows += int(p.file.NumRows())
		cursorFor := cursorsOf(p)
		return work.Each(ctx, len(columns), func(j int) error {
			c, memory := columns[j], spare.Get().(*scratch)
			from, run := cursorFor(c.name), &piece{reader: s.reader, Reading: c.Reading, numbers: memory.run}
			defer from.close()
			from.buffer = memory.page
			for left := int(p.file.NumRows()); left > 0 && ctx.Err() == nil; left -= runRows {
				run.reset()
				if err := from.fill(run, min(left, runRows)); err != nil {
					return err
				}
				c.seen.merge(&run.seen)
				kept.columns[j].push(run.column(c.name), 0)
			}
			spare.Put(&scratch{run.numbers, from.buffer})
			return ctx.Err()
		})
	})
}

// scanRows leaves out the columns of floating-point numbers if it is only to glance at the types.
func (s *parquetSet) scanRows(ctx context.Context, batchRows int, glance bool, take func(*batch) error) error {
	b := &batch{expected: s.rows}
	return s.eachFile(func(p openPart) error {
		cursors, cursorFor := make([]*cursor, len(s.columns)), cursorsOf(p)
		for j, c := range s.columns {
			if from := cursorFor(c.name); c.kept && (!glance || !isFloat(from.field)) {
				cursors[j] = from
				defer from.close()
			}
		}
		for left := int(p.file.NumRows()); left > 0; left -= b.rows {
			s.reset(b)
			b.rows = min(left, batchRows)
			err := work.Each(ctx, len(cursors), func(j int) error {
				if cursors[j] == nil {
					return nil
				}
				return cursors[j].fill(b.pieces[j], b.rows)
			})
			if err == nil {
				err = take(b)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func isFloat(field *parquet.Column) bool {
	return field != nil && field.Leaf() && (field.Type().Kind() == parquet.Double || field.Type().Kind() == parquet.Float)
}
