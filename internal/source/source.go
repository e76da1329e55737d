// Package source reads data files into tables. It streams them, and keeps only
// the rows and columns that are asked for.
package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"dossier/internal/files"
	"dossier/table"
)

// A File is a table as it was read.
type File struct {
	Table *table.Table
	// Rows counts the input's rows. If Table has a sample of them, Positions has their places, from 1.
	Rows      int
	Positions []int
	// Names lists all the columns, including those not kept.
	Names []string
	// Format says how the file was understood, as in "CSV, separated by semicolons".
	Format string
	// Missing counts the gaps in the columns kept, by their spelling.
	Missing map[string]int
	// Readings says, by name, how each column was understood.
	Readings map[string]Reading
	// Doubts says, by name, why a column cannot be trusted as read. A doubt
	// is an error only if the report uses that column.
	Doubts map[string]Doubt
}

// A Doubt is a reason not to trust a column.
type Doubt struct {
	Message string
	// Mixed is whether the column is sound as a category, though not as numbers.
	Mixed bool
}

// Options settle what a file leaves open, and say how much of it to keep.
type Options struct {
	CSV   CSV
	Sheet string
	// Key is the place in the spec that has csv and sheet, for messages. By default it is data.
	Key string
	// AsWritten, if set, picks the columns in which dates, currencies and the like stay text.
	AsWritten func(name string) bool
	// DatesAsWritten lists further columns in which only dates do.
	DatesAsWritten []string
	// Like has the readings of a file that this one must match. Its text stays
	// text here, and its habits settle what is ambiguous here.
	Like map[string]Reading
	// Keep, if set, picks the columns to read.
	Keep   func(names []string) []bool
	Sample *Sample
	// Room is the share of further rows for which each column's capacity should allow.
	Room float64
}

// CSV has the spec's overrides for reading text files and sheets.
type CSV struct {
	Delimiter string   `spec:"delimiter" foreign:"sep separator delim" help:"the character between fields, or tab; by default a comma, semicolon, tab or bar, whichever fits"`
	Decimal   string   `spec:"decimal" foreign:"dec" enum:". ," help:"the decimal mark; by default the one that the numbers show"`
	Thousands string   `spec:"thousands" help:"the mark between thousands; by default the one that the numbers show"`
	Dates     string   `spec:"dates" foreign:"dayfirst date_format dateformat" enum:"dmy mdy" help:"the order of day and month in 03/04/2025; by default the one that the dates show"`
	Encoding  string   `spec:"encoding" help:"the text encoding if it is not UTF-8, such as windows-1252"`
	Skip      *int     `spec:"skip" foreign:"skiprows" range:"[0, inf]" help:"the number of lines above the header; by default any title lines"`
	Missing   []string `spec:"missing" foreign:"na na_values na.strings" default:"[NA, NaN, nan, '#N/A', N/A, n/a, 'NULL', 'null', <NA>, NaT, '\\N']" help:"what stands for a missing value, besides an empty field"`
}

// Open reads a data file, which it recognises by content, or a folder of Parquet files.
func Open(ctx context.Context, data files.Data, options Options) (*File, error) {
	parts := make([]part, len(data.Parts))
	for i, p := range data.Parts {
		parts[i] = part{p.Name, p.Size, p.Use}
	}
	if data.Folder {
		return newReader(options, parts).readParquet(ctx, parts)
	}
	return readPart(ctx, parts[0], options)
}

// Read reads a data file's content.
func Read(ctx context.Context, content []byte, options Options) (*File, error) {
	size := int64(len(content))
	return readPart(ctx, part{size: size, use: func(use func(*io.SectionReader) error) error {
		return use(io.NewSectionReader(bytes.NewReader(content), 0, size))
	}}, options)
}

// A part is one file, which is open only while it is in use. Its name is its path within a folder, if any.
type part struct {
	name string
	size int64
	use  func(func(*io.SectionReader) error) error
}

// foreign names the way out for other files that people are likely to have, by their first bytes.
var foreign = map[string]string{
	"\xd0\xcf\x11\xe0":        "it is an old .xls workbook, or one with a password; save it as plain .xlsx or as CSV",
	"\x28\xb5\x2f\xfd":        "it is compressed with zstd; unpack it, or compress it with gzip",
	"\xfd7zXZ":                "it is compressed with xz; unpack it, or compress it with gzip",
	"BZh91AY":                 "it is compressed with bzip2; unpack it, or compress it with gzip",
	"ARROW1\x00":              "it is an Arrow or Feather file; save it as Parquet",
	"SQLite format 3\x00":     "it is a SQLite database; save the table as CSV",
	"version https://git-lfs": "it is a Git LFS pointer, and not the data; fetch it with git lfs pull",
}

func readPart(ctx context.Context, p part, options Options) (f *File, err error) {
	r := newReader(options, []part{p})
	err = p.use(func(content *io.SectionReader) error {
		start := make([]byte, 512)
		n, err := content.ReadAt(start, 0)
		if start = start[:n]; err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		for prefix, message := range foreign {
			if bytes.HasPrefix(start, []byte(prefix)) {
				return errors.New(message)
			}
		}
		switch {
		case bytes.HasPrefix(start, []byte("PK\x03\x04")):
			f, err = r.readWorkbook(ctx, content)
		case options.Sheet != "" && options.Like == nil:
			err = fmt.Errorf("it is not an xlsx workbook, so %s.sheet does not apply", r.Key)
		case bytes.HasPrefix(start, []byte("PAR1")) && bytes.IndexByte(start, 0) >= 0:
			f, err = r.readParquet(ctx, []part{p})
		default:
			f, err = r.readText(ctx, content, bytes.HasPrefix(start, []byte("\x1f\x8b")))
		}
		return err
	})
	return f, err
}
