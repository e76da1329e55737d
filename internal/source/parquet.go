package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"dossier/internal/work"
	"dossier/table"
)

func readParquet(ctx context.Context, content []byte, options Options) (_ *File, err error) {
	defer damaged(&err)
	source, err := parquet.OpenFile(bytes.NewReader(content), int64(len(content)), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, err
	}
	fields, rows := source.Root().Columns(), int(source.NumRows())
	columns, err := work.Map(ctx, len(fields), func(j int) (*table.Column, error) { return readColumn(ctx, fields[j], rows) })
	if err != nil {
		return nil, err
	}
	f := &File{Table: table.New(columns...), Format: "Parquet", Doubts: map[string]Doubt{}}
	for j, c := range columns {
		switch name := fields[j].Name(); {
		case c == nil:
			columns[j] = table.Numbers(name, slices.Repeat([]float64{math.NaN()}, rows))
			f.Doubts[name] = Doubt{Message: fmt.Sprintf("column %q holds lists, records or another type that is neither number nor text; leave it out with data.drop", name)}
		case slices.Contains(options.Verbatim, name):
			columns[j] = c.Categorical()
		}
	}
	return f, nil
}

// damaged explains an error, or the panic with which the library meets some damaged files.
func damaged(err *error) {
	if fault := recover(); fault != nil {
		*err = fmt.Errorf("%v", fault)
	}
	if *err != nil && !errors.Is(*err, context.Canceled) && !errors.Is(*err, errDamaged) {
		*err = fmt.Errorf("%w: %w", errDamaged, *err)
	}
}

var errDamaged = errors.New("the Parquet file is damaged or cut short")

// readColumn returns nil for a type that a table cannot hold.
func readColumn(ctx context.Context, field *parquet.Column, rows int) (c *table.Column, err error) {
	defer damaged(&err)
	if !field.Leaf() || field.Repeated() {
		return nil, nil
	}
	switch d := decoderFor(field.Type()); {
	case d.number != nil:
		c = &table.Column{Name: field.Name(), Kind: d.kind}
		c.Numbers, err = readNumbers(ctx, field, rows, d.number)
		// Whole numbers that a float64 cannot tell apart are codes.
		if err == nil && d.text != nil && slices.ContainsFunc(c.Numbers, func(x float64) bool { return math.Abs(x) >= 1<<53 }) {
			c, err = readTexts(ctx, field, d.text)
		}
	case d.text != nil:
		c, err = readTexts(ctx, field, d.text)
	default:
		return nil, nil
	}
	if err == nil && c.Len() != rows {
		err = fmt.Errorf("column %q has %d of %d rows", field.Name(), c.Len(), rows)
	}
	return c, err
}

func readNumbers(ctx context.Context, field *parquet.Column, rows int, number func(parquet.Value) float64) ([]float64, error) {
	numbers := make([]float64, 0, min(rows, 1<<24)) // a damaged file may claim any count
	err := eachPage(ctx, field, func(page parquet.Page) error {
		if page.Type().Kind() == parquet.Double && page.Dictionary() == nil && page.NumNulls() == 0 {
			data := page.Data()
			numbers = append(numbers, data.Double()...)
			return nil
		}
		return eachBatch(page, func(values []parquet.Value) {
			for _, v := range values {
				x := math.NaN()
				if !v.IsNull() {
					x = number(v)
				}
				numbers = append(numbers, x)
			}
		})
	})
	return numbers, err
}

func readTexts(ctx context.Context, field *parquet.Column, text func(parquet.Value) string) (*table.Column, error) {
	var texts table.TextBuilder
	err := eachPage(ctx, field, func(page parquet.Page) error {
		return eachBatch(page, func(values []parquet.Value) {
			for _, v := range values {
				if v.IsNull() {
					texts.Add("")
				} else {
					texts.Add(text(v))
				}
			}
		})
	})
	c := texts.Column(field.Name())
	for i, level := range c.Levels {
		c.Levels[i] = strings.ToValidUTF8(level, fmt.Sprintf("<%x>", level))
	}
	return c, err
}

func eachPage(ctx context.Context, field *parquet.Column, visit func(parquet.Page) error) error {
	pages := field.Pages()
	defer pages.Close()
	for ctx.Err() == nil {
		page, err := pages.ReadPage()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		err = visit(page)
		parquet.Release(page)
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func eachBatch(page parquet.Page, visit func([]parquet.Value)) error {
	reader, batch := page.Values(), make([]parquet.Value, 1024)
	for {
		n, err := reader.ReadValues(batch)
		visit(batch[:n])
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}
