package query

import (
	"math"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"dossier/internal/num"
	"dossier/table"
)

// A scan is the rows that a table hands over. SQLite is slow for each, and slower to sort them.
// So those that fail a comparison with a constant are left out, and a GROUP BY gets them in its order.
type scan struct {
	sieves []sieve
	keys   []*table.Column
	// rows is made on first use. If there are keys, sorted has the columns that have been read, in that order.
	rows   []int
	sorted []*table.Column
}

// A sieve keeps the rows that pass a test. SQLite tests them again, so it may keep more.
type sieve struct {
	column *table.Column
	passes func(x float64) bool
}

// groupsOneTable reports whether a query groups the rows of one table. In a join, the offer could change the order of the rows.
func groupsOneTable(sql string) bool {
	list := parseTerms(sql)
	_, from := list.until("from")
	source, rest := from[min(1, len(from)):].until("where", "group")
	_, grouping := rest.until("group")
	return len(source) == 1 && source[0].kind == nameTerm && grouping != nil && !list.has(func(t term) bool { return t.isQuery() || t.is("union", "except", "intersect") })
}

// offerScan takes on the comparisons and the sort that SQLite asks about.
func (v *virtual) offerScan(info *sqlite3.IndexInfo) {
	s := &scan{}
	for i, c := range info.Constraint {
		if value, err := info.RHSValue(i); err == nil && c.Usable && c.Column > 0 {
			if passes := testOf(v.columns[c.Column-1], c.Op, valueOf(value)); passes != nil {
				s.sieves = append(s.sieves, sieve{v.columns[c.Column-1], passes})
				// Only so does SQLite notice, and forbid, a test from the ON of an outer join.
				info.ConstraintUsage[i].ArgvIndex = len(s.sieves)
			}
		}
	}
	unsortable := func(by sqlite3.IndexOrderBy) bool {
		return by.Desc || by.Column < 1 || v.columns[by.Column-1].Kind == table.Mixed
	}
	if v.sorts && !slices.ContainsFunc(info.OrderBy, unsortable) {
		for _, by := range info.OrderBy {
			s.keys = append(s.keys, v.columns[by.Column-1])
		}
	}
	if s.sieves != nil || s.keys != nil {
		v.scans = append(v.scans, s)
		info.IdxNum, info.OrderByConsumed = -len(v.scans), s.keys != nil
	}
}

// testOf returns a test that every entry passes which compares so with a constant, or nil.
func testOf(c *table.Column, op sqlite3.IndexConstraintOp, constant table.Value) func(float64) bool {
	switch limit := constant.Number; {
	case c.Kind == table.Text && constant.Kind == table.Text && op == sqlite3.INDEX_CONSTRAINT_EQ:
		alike, key := make([]bool, len(c.Levels)), keyOf(constant)
		for code, level := range c.Levels {
			alike[code] = keyOf(table.TextValue(level)) == key
		}
		return func(code float64) bool { return !math.IsNaN(code) && alike[int(code)] }
	case c.Kind == table.Text || c.Kind == table.Mixed || constant.Kind == table.Text || !(math.Abs(limit) < 1<<53):
	case op == sqlite3.INDEX_CONSTRAINT_EQ:
		return func(x float64) bool { return x == limit }
	case op == sqlite3.INDEX_CONSTRAINT_GT || op == sqlite3.INDEX_CONSTRAINT_GE:
		return func(x float64) bool { return x >= limit }
	case op == sqlite3.INDEX_CONSTRAINT_LT || op == sqlite3.INDEX_CONSTRAINT_LE:
		return func(x float64) bool { return x <= limit }
	}
	return nil
}

func (s *scan) start(v *virtual) {
	if s.sorted != nil {
		return
	}
	s.rows, s.sorted = num.Sequence(v.rows), make([]*table.Column, len(v.columns))
	for _, sieve := range s.sieves {
		kept := 0
		for _, row := range s.rows {
			s.rows[kept] = row
			kept += num.Bit(sieve.passes(sieve.column.Numbers[row]))
		}
		s.rows = s.rows[:kept]
	}
	for _, c := range slices.Backward(s.keys) {
		if c.Kind == table.Text {
			s.rows = byText(c, s.rows)
		} else {
			num.SortRows(s.rows, c.Numbers)
		}
	}
}

// byText sorts rows as SQL does, with gaps first, by counting. Those of equal values keep their order.
func byText(c *table.Column, rows []int) []int {
	compare := strings.Compare
	if isCodes(c) {
		compare = func(a, b string) int { return compareCodes([]byte(a), []byte(b)) }
	}
	// A gap's place is 0, as is that of empty text, which is a gap too.
	sorted, places := slices.SortedFunc(slices.Values(c.Levels), compare), make([]int, len(c.Levels))
	for code, level := range c.Levels {
		place, _ := slices.BinarySearchFunc(sorted, level, compare)
		places[code] = (1 + place) * num.Bit(level != "")
	}
	placeOf := func(row int) int {
		if code := c.Numbers[row]; !math.IsNaN(code) {
			return places[int(code)]
		}
		return 0
	}
	next := make([]int, len(places)+2)
	for _, row := range rows {
		next[placeOf(row)+1]++
	}
	for place := range len(places) {
		next[place+1] += next[place]
	}
	ordered := num.Vector[int](len(rows))
	for _, row := range rows {
		at := &next[placeOf(row)]
		ordered[*at] = row
		*at++
	}
	return ordered
}
