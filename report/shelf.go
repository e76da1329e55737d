package report

import (
	"cmp"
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

// list returns the tables. For the name of each that stands further down, it puts its cell in below, unless that is nil.
func (s *shelf) list(below map[string]*cell) (all []shelved) {
	j := s.job
	all = append(all, shelved{j.dataSource(), j.dataset.Doubt, j.dataset.CheckSQL, nil})
	for _, name := range slices.Sorted(maps.Keys(j.tables)) {
		if t := j.tables[name]; t != nil {
			all = append(all, shelved{query.Source{Name: name, Table: t.Table}, t.Doubt, t.CheckSQL, nil})
		}
	}
	above, taken := true, map[string]bool{}
	for _, t := range all {
		taken[strings.ToLower(t.Name)] = true
	}
	var names []string
	for _, c := range j.cells {
		if above = above && c != s.reader; !above && below == nil {
			break
		}
		var made map[string]*table.Table
		if above && s.running && c.result != nil {
			made = c.result.Tables
		}
		declared := c.declared()
		names = slices.AppendSeq(slices.AppendSeq(names[:0], maps.Keys(declared)), maps.Keys(made))
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			aliases := []string{c.ID + "_" + name, c.ID}
			if c.analysis.Name != sql.Analysis.Name || taken[strings.ToLower(c.ID)] {
				aliases = aliases[:1]
			}
			for _, alias := range aliases {
				if above {
					all, taken[strings.ToLower(alias)] = append(all, shelved{Source: query.Source{Name: alias, Table: made[name]}, declared: declared[name]}), true
				} else if c != s.reader {
					below[alias] = c
				}
			}
		}
	}
	return all
}

// open returns every table, with no columns unless it is wanted.
func (s *shelf) open(wanted func(name string) bool) ([]shelved, error) {
	all, empty := s.list(nil), table.New()
	for i := range all {
		switch t := &all[i]; {
		case !wanted(t.Name):
			t.Table = empty
		case slices.ContainsFunc(all[:i], func(other shelved) bool { return strings.EqualFold(other.Name, t.Name) }):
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
	}
	return all, nil
}

// stillHas reports whether the results that were read before are the very same.
func (s *shelf) stillHas(reads map[string]*table.Table) bool {
	if len(reads) == 0 {
		return true
	}
	_, err := s.open(func(name string) bool { return reads[name] != nil })
	same := err == nil && maps.Equal(s.reads, reads)
	s.reads = nil
	return same
}

// Select returns the named columns of a table.
func (s *shelf) Select(_ context.Context, name string, columns ...string) (*table.Table, error) {
	tables, err := s.open(func(other string) bool { return other == name })
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(tables, func(t shelved) bool { return t.Name == name })
	if i < 0 {
		var names []string
		for _, t := range tables {
			names = append(names, t.Name)
		}
		return nil, cmp.Or(s.standsBelow(name), errors.New(words.Unknown("table", name, names)))
	}
	for _, column := range columns {
		if tables[i].Column(column) == nil {
			return nil, errors.New(words.Unknown("column", column, tables[i].Names()))
		}
	}
	if err := s.fill(&tables[i], columns); err != nil {
		return nil, err
	}
	picked := table.New()
	for _, column := range columns {
		c := tables[i].Column(column)
		if !s.running {
			c = c.Take(nil)
		} else if i == 0 && slices.Contains(s.job.spec.Data.Categorical, column) {
			c = c.Categorical()
		}
		picked = picked.With(c)
	}
	return picked, nil
}

// Query runs one SELECT.
func (s *shelf) Query(ctx context.Context, text string) (*table.Table, error) {
	tables, err := s.open(query.Mentions(text))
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
	if fault, ok := errors.AsType[*query.Error](planErr); ok && s.standsBelow(fault.Word) != nil {
		fault.Message = s.standsBelow(fault.Word).Error()
	}
	if planErr != nil || !s.running {
		return result, planErr
	}
	return query.Select(ctx, sources, text, params)
}

func (s *shelf) standsBelow(name string) error {
	below := map[string]*cell{}
	if s.list(below); below[name] != nil {
		return fmt.Errorf("a cell can read only the results above it; move cell %s up", below[name].ID)
	}
	return nil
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
