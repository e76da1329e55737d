package query

import (
	"math"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"dossier/internal/num"
	"dossier/table"
)

// Most of the time of a GROUP BY goes to SQLite's sort, so a table offers its rows in that order.

// groupsOneTable reports whether a query groups the rows of one table. In a join, the offer could change the order of the rows.
func groupsOneTable(sql string) bool {
	list := parseTerms(sql)
	_, from := list.until("from")
	source, rest := from[min(1, len(from)):].until("where", "group")
	_, grouping := rest.until("group")
	return len(source) == 1 && source[0].kind == nameTerm && grouping != nil && !list.has(func(t term) bool { return t.isQuery() || t.is("union", "except", "intersect") })
}

// offerOrder takes on the sort that SQLite asks about, if that is ascending.
func (v *virtual) offerOrder(info *sqlite3.IndexInfo) {
	var keys []*table.Column
	for _, by := range info.OrderBy {
		if by.Desc || by.Column < 1 || v.columns[by.Column-1].Kind == table.Mixed {
			return
		}
		keys = append(keys, v.columns[by.Column-1])
	}
	if keys != nil {
		v.orders = append(v.orders, keys)
		info.IdxNum, info.OrderByConsumed = -len(v.orders), true
	}
}

// orderBy returns the rows in the keys' order. Those of equal keys keep theirs.
func orderBy(keys []*table.Column) []int {
	order := num.Sequence(keys[0].Len())
	for _, c := range slices.Backward(keys) {
		var gaps []int
		values := table.Take(sortValues(c), order)
		for i, x := range values {
			if math.IsNaN(x) {
				gaps = append(gaps, i)
			}
		}
		order = table.Take(order, slices.Concat(gaps, num.Order(values)))
	}
	return order
}

// sortValues returns numbers that sort as a column's values do in SQL.
func sortValues(c *table.Column) []float64 {
	if c.Kind != table.Text {
		return c.Numbers
	}
	byText := strings.Compare
	if isCodes(c) {
		byText = func(a, b string) int { return compareCodes([]byte(a), []byte(b)) }
	}
	sorted := slices.SortedFunc(slices.Values(c.Levels), byText)
	return c.Map(func(level string) float64 {
		if level == "" {
			return math.NaN()
		}
		place, _ := slices.BinarySearchFunc(sorted, level, byText)
		return float64(place)
	})
}
