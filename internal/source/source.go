// Package source reads data files into tables.
package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"dossier/table"
)

// A File is a table as it was read.
type File struct {
	Table *table.Table
	// Format says how the file was understood, as in "CSV, separated by semicolons".
	Format string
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

// Options settle what a file leaves open.
type Options struct {
	CSV CSV
	// Verbatim lists columns that are text, even if they look like numbers.
	Verbatim []string
}

// Read reads CSV or Parquet, recognised by content.
func Read(ctx context.Context, content []byte, options Options) (*File, error) {
	read := readCSV
	switch {
	case bytes.HasPrefix(content, []byte("PAR1")) && bytes.IndexByte(content, 0) >= 0:
		read = readParquet
	case bytes.HasPrefix(content, []byte("PK\x03\x04")), bytes.HasPrefix(content, []byte("\x1f\x8b")):
		return nil, errors.New("it is a spreadsheet or a compressed file; save it as plain CSV or as Parquet")
	}
	f, err := read(ctx, content, options)
	if err != nil {
		return nil, err
	}
	names := f.Table.Names()
	for i, name := range names {
		if first := slices.Index(names, name); first < i {
			return nil, fmt.Errorf("columns %d and %d are both named %q", first+1, i+1, name)
		}
	}
	if f.Table.Len() == 0 {
		return nil, errors.New("it has no rows")
	}
	return f, nil
}
