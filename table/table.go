// Package table holds named columns of numbers or text. Data, features and
// results are all tables. A table is never changed once built, so tables
// share columns freely.
package table

import (
	"math"
	"slices"

	"dossier/internal/num"
	"dossier/internal/work"
)

// A Table is a list of columns of equal length.
type Table struct {
	Columns []*Column
}

// New returns a table of the given columns.
func New(columns ...*Column) *Table { return &Table{Columns: columns} }

// Len returns the number of rows.
func (t *Table) Len() int {
	if len(t.Columns) == 0 {
		return 0
	}
	return t.Columns[0].Len()
}

// Names returns the names of the columns, in order.
func (t *Table) Names() []string {
	names := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		names[i] = c.Name
	}
	return names
}

// Column returns the named column, or nil.
func (t *Table) Column(name string) *Column {
	if i := t.index(name); i >= 0 {
		return t.Columns[i]
	}
	return nil
}

// ByName returns the columns by their names, for a caller that seeks many: [Table.Column] searches them all each time.
func (t *Table) ByName() map[string]*Column {
	columns := make(map[string]*Column, len(t.Columns))
	for _, c := range slices.Backward(t.Columns) {
		columns[c.Name] = c
	}
	return columns
}

// With returns a table in which c replaces the column of its name, or comes last.
func (t *Table) With(c *Column) *Table {
	columns := slices.Clone(t.Columns)
	if i := t.index(c.Name); i >= 0 {
		columns[i] = c
		return New(columns...)
	}
	return New(append(columns, c)...)
}

// Take returns the given rows, in the given order.
func (t *Table) Take(rows []int) *Table {
	columns := make([]*Column, len(t.Columns))
	work.Share(len(columns), work.Workers(len(columns)*len(rows)>>16), func(_, j int) { columns[j] = t.Columns[j].Take(rows) })
	return New(columns...)
}

// Share is [Table.Take], but makes no copy if the rows follow one another.
func (t *Table) Share(rows []int) *Table {
	if !num.IsRun(rows) {
		return t.Take(rows)
	}
	return t.Slice(rows[0], rows[0]+len(rows))
}

// Slice returns the rows from start to before end, with no copy.
func (t *Table) Slice(start, end int) *Table {
	run := New()
	for _, c := range t.Columns {
		part := c.Like(c.Numbers[start:end:end])
		if c.mixed != nil {
			part.mixed = c.mixed[start:end:end]
		}
		run.Columns = append(run.Columns, part)
	}
	return run
}

// Unique returns the first row of each kind, and each row's position among those.
func (t *Table) Unique() (distinct, positions []int) {
	if len(t.Columns) == 1 && t.Columns[0].Kind == Text {
		return t.Columns[0].uniqueTexts()
	}
	columns := make([][]float64, len(t.Columns))
	for j, c := range t.Columns {
		columns[j] = c.Numbers
	}
	differ := func(a, b int) bool {
		return slices.ContainsFunc(columns, func(c []float64) bool { return math.Float64bits(c[a]) != math.Float64bits(c[b]) })
	}
	hashes := num.HashRows(columns, t.Len())
	suspects, seen := num.MayRepeat(hashes), map[uint64]int{}
	distinct, positions = make([]int, 0, len(hashes)-len(suspects)), make([]int, len(hashes))
	for row, hash := range hashes {
		position, known := 0, false
		if len(suspects) > 0 && suspects[0] == row {
			suspects = suspects[1:]
			for position, known = seen[hash]; known && differ(distinct[position], row); position, known = seen[hash] {
				hash++
			}
			if !known {
				seen[hash] = len(distinct)
			}
		}
		if !known {
			position, distinct = len(distinct), append(distinct, row)
		}
		positions[row] = position
	}
	return distinct, positions
}

func (c *Column) uniqueTexts() (distinct, positions []int) {
	positions, byCode := num.Vector[int](c.Len()), slices.Repeat([]int{-1}, len(c.Levels)+1)
	for row, code := range c.Numbers {
		if math.IsNaN(code) {
			code = float64(len(c.Levels))
		}
		if byCode[int(code)] < 0 {
			byCode[int(code)], distinct = len(distinct), append(distinct, row)
		}
		positions[row] = byCode[int(code)]
	}
	return distinct, positions
}

func (t *Table) index(name string) int {
	return slices.IndexFunc(t.Columns, func(c *Column) bool { return c.Name == name })
}

// Take returns values[rows[0]], values[rows[1]] and so on. Nil stays nil.
func Take[T any](values []T, rows []int) []T {
	if values == nil {
		return nil
	}
	taken := num.Vector[T](len(rows))
	for i, row := range rows {
		taken[i] = values[row]
	}
	return taken
}
