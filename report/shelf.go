package report

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"dossier/analyses/sql"
	"dossier/internal/dataset"
	"dossier/internal/query"
	"dossier/internal/words"
	"dossier/table"
)

// A shelf gives one cell the tables that it may name.
type shelf struct {
	job *job
	// reader is the cell. Nil stands below all cells.
	reader *cell
	// running is false while the spec is being checked.
	running bool

	// reads has the other cells' results that were read, by their names.
	reads    map[string]*table.Table
	cautions []string
}

// A shelved table's doubt says why a column cannot be used. A result has none.
type shelved struct {
	query.Source
	doubt    func(column string) string
	checkSQL func(sql string, columns []string) error
	// declared stands in for a result that is not there, until it is wanted.
	declared []string
}

// declared names a cell's tables, each with every column that it can have.
func (c *cell) declared() map[string][]string {
	if options, ok := c.options.(*sql.Options); ok {
		return options.Tables()
	}
	return c.analysis.Tables
}

// outline returns a table as far as it is known before its cell runs: its columns are of no one kind.
func outline(columns []string) *table.Table {
	t := table.New()
	for _, column := range columns {
		t.Columns = append(t.Columns, &table.Column{Name: column, Kind: table.Mixed})
	}
	return t
}

// list returns the spec's own tables, and those of some cells that stand above the reader.
// For the name of each that stands further down, it puts its cell in below.
func (s *shelf) list(cells []*cell) (all []shelved, below map[string]*cell) {
	j := s.job
	all = append(all, shelved{j.dataSource(), j.dataset.Doubt, j.dataset.CheckSQL, nil})
	for _, name := range slices.Sorted(maps.Keys(j.tables)) {
		if t := j.tables[name]; t != nil {
			all = append(all, shelved{query.Source{Name: name, Table: t.Table}, t.Doubt, t.CheckSQL, nil})
		}
	}
	below, taken := map[string]*cell{}, map[string]bool{}
	for _, t := range all {
		taken[strings.ToLower(t.Name)] = true
	}
	for _, c := range cells {
		above := j.standsAbove(c, s.reader)
		var made map[string]*table.Table
		if above && s.running && c.result != nil {
			made = c.result.Tables
		}
		declared := c.declared()
		names := slices.AppendSeq(slices.Collect(maps.Keys(declared)), maps.Keys(made))
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			aliases := []string{c.ID + "_" + name, c.ID}
			if c.analysis.Name != sql.Analysis.Name || taken[strings.ToLower(c.ID)] {
				aliases = aliases[:1]
			}
			for _, alias := range aliases {
				if above {
					all, taken[strings.ToLower(alias)] = append(all, shelved{Name: alias, Table: made[name], declared: declared[name]}), true
				} else if c != s.reader {
					below[alias] = c
				}
			}
		}
	}
	return all, below
}

// open returns the tables that are wanted, whose names are all in the text.
func (s *shelf) open(text string, wanted func(name string) bool) ([]shelved, error) {
	all, _ := s.list(s.job.cellsNamedIn(text))
	var opened []shelved
	taken := map[string]bool{}
	for _, t := range all {
		twin := taken[strings.ToLower(t.Name)]
		switch taken[strings.ToLower(t.Name)] = true; {
		case !wanted(t.Name):
			continue
		case twin:
			return nil, fmt.Errorf("two tables are called %s; give one cell another id", t.Name)
		case t.doubt == nil:
			if s.reads == nil {
				s.reads = map[string]*table.Table{}
			}
			if t.Table == nil {
				t.Table = outline(t.declared)
			}
			s.reads[t.Name] = t.Table
		}
		opened = append(opened, t)
	}
	return opened, nil
}

// stillHas reports whether the results that were read before are the very same.
func (s *shelf) stillHas(reads map[string]*table.Table) bool {
	if len(reads) == 0 {
		return true
	}
	_, err := s.open(strings.Join(slices.Collect(maps.Keys(reads)), " "), func(name string) bool { return reads[name] != nil })
	same := err == nil && maps.Equal(s.reads, reads)
	s.reads = nil
	return same
}

// Select returns the named columns of a table.
func (s *shelf) Select(_ context.Context, name string, columns ...string) (*table.Table, error) {
	tables, err := s.open(name, func(other string) bool { return other == name })
	if err != nil {
		return nil, err
	} else if len(tables) == 0 {
		return nil, s.lacks(name)
	}
	t := &tables[0]
	for _, column := range columns {
		if t.Column(column) == nil {
			return nil, errors.New(words.Unknown("column", column, t.Names()))
		}
	}
	if err := s.fill(t, columns); err != nil {
		return nil, err
	}
	picked := table.New()
	for _, column := range columns {
		c := t.Column(column)
		if !s.running {
			c = c.Take(nil)
		} else if name == dataTable && slices.Contains(s.job.spec.Data.Categorical, column) {
			c = c.Categorical()
		}
		picked = picked.With(c)
	}
	return picked, nil
}

// Query runs one SELECT.
func (s *shelf) Query(ctx context.Context, text string) (*table.Table, error) {
	tables, err := s.open(text, query.Mentions(text))
	if err != nil {
		return nil, err
	}
	sources := make([]query.Source, len(tables))
	for i, t := range tables {
		sources[i] = t.Source
	}
	params := func(name string) (table.Value, error) { return dataset.Param(s.job.file, name) }
	result, reads, planErr := query.Plan(ctx, sources, text, params)
	for i := range tables {
		var columns []string
		for _, read := range reads {
			if read.From.Name == tables[i].Name {
				columns = append(columns, read.Name)
			}
		}
		if err := s.fill(&tables[i], columns); err != nil {
			return nil, err
		}
		if sources[i] = tables[i].Source; planErr == nil && tables[i].checkSQL != nil {
			planErr = tables[i].checkSQL(text, columns)
		}
	}
	if fault, ok := errors.AsType[*query.Error](planErr); ok && fault.NoTable {
		fault.Message = s.lacks(fault.Word).Error()
	}
	if planErr != nil || !s.running {
		return result, planErr
	}
	return query.Select(ctx, sources, text, params)
}

// lacks says why the reader has no table of a name.
func (s *shelf) lacks(name string) error {
	all, below := s.list(s.job.cells)
	if below[name] != nil {
		return fmt.Errorf("a cell can read only the results above it; move cell %s up", below[name].ID)
	}
	var names []string
	for _, t := range all {
		names = append(names, t.Name)
	}
	return errors.New(words.Unknown("table", name, names))
}

// fill refuses doubtful columns, and computes those that the data has only for SQL.
func (s *shelf) fill(t *shelved, columns []string) error {
	for _, column := range columns {
		if t.doubt != nil && t.doubt(column) != "" {
			return errors.New(t.doubt(column))
		}
	}
	if t.Name != dataTable || !s.running {
		return nil
	}
	filled, cautions, err := s.job.computeColumns(t.Table, columns)
	t.Table, s.cautions = filled, append(s.cautions, cautions...)
	return err
}
