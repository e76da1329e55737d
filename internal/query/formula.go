package query

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"dossier/internal/num"
	"dossier/internal/work"
	"dossier/table"
)

// compute works out valid SQL column by column, if it is only arithmetic, comparisons
// and logic on numbers. Otherwise it returns nil. SQLite is the definition, and a test holds it to that.
func compute(sql string, t *table.Table, params Params) *table.Column {
	c := &compiler{sql: sql, table: t, params: params}
	f := c.compile(parseTerms(sql), 0)
	if f == nil {
		return nil
	}
	results, blocks := num.Vector[float64](t.Len()), work.Blocks{Rows: t.Len(), Size: 2048}
	work.Share(blocks.Len(), work.Workers(blocks.Len()), func(_, i int) {
		start, end := blocks.Bounds(i)
		f(results[start:end], start)
		for row, x := range results[start:end] {
			results[start+row] = x + 0 // −0 + 0 is 0
		}
	})
	if c.inexact.Load() {
		return nil
	}
	return table.Numbers("", results)
}

// A formula writes its value for some rows, from start on. NaN is NULL.
type formula func(values []float64, start int)

type compiler struct {
	sql    string
	table  *table.Table
	params Params
	// inexact is whether a result has passed 2⁵³, where SQLite's whole numbers have more digits than a float64.
	inexact atomic.Bool
}

type operator func(a, b float64) float64

// operators go from the loosest to the tightest. NOT and the minus sign stand before their operand.
var operators = []map[string]operator{
	{"or": either},
	{"and": func(a, b float64) float64 { return not(either(not(a), not(b))) }},
	notLevel: {},
	{"=": equal, "==": equal, "!=": unequal, "<>": unequal},
	{"<": less, ">": func(a, b float64) float64 { return less(b, a) }, "<=": func(a, b float64) float64 { return not(less(b, a)) }, ">=": func(a, b float64) float64 { return not(less(a, b)) }},
	sumLevel: {"+": func(a, b float64) float64 { return a + b }, "-": func(a, b float64) float64 { return a - b }},
	{"*": func(a, b float64) float64 { return a * b }, "/": divide},
}

const notLevel, sumLevel = 2, 5

// compile takes terms whose operators are of a level or tighter, and returns nil for any others.
func (c *compiler) compile(list terms, level int) formula {
	switch n := len(list); {
	case n == 1:
		return c.operand(list[0])
	case level == notLevel && list.at(0).is("not"):
		return apply(not, c.compile(list[1:], level))
	case level == notLevel+1 && list.at(n-2).is("is") && list[n-1].is("null"):
		return apply(func(x float64) float64 { return float64(num.Bit(math.IsNaN(x))) }, c.compile(list[:n-2], level))
	case level == notLevel+1 && list.at(n-3).is("is") && list[n-2].is("not") && list[n-1].is("null"):
		return apply(func(x float64) float64 { return float64(num.Bit(!math.IsNaN(x))) }, c.compile(list[:n-3], level))
	case level == len(operators) && list.at(0).is("-"):
		return apply(func(x float64) float64 { return -x }, c.compile(list[1:], level))
	case level == len(operators):
		return nil
	}
	for i, t := range slices.Backward(list) {
		if op := operators[level][t.word]; op != nil && t.is(t.word) && list.at(i-1).isValue() {
			return c.combine(op, level >= sumLevel, c.compile(list[:i], level), c.compile(list[i+1:], level+1))
		}
	}
	return c.compile(list, level+1)
}

func (c *compiler) operand(t term) formula {
	switch written := c.sql[t.start:t.end]; {
	case t.kind == groupTerm:
		return c.compile(t.inner, 0)
	case t.calls("abs"):
		return apply(math.Abs, c.compile(t.inner, 0))
	case t.kind == numberTerm && len(written) <= 15 && strings.Trim(written, "0123456789.") == "": // so that any parser gives the same bits
		x, _ := strconv.ParseFloat(written, 64) // SQLite has read it
		return constant(table.NumberValue(x))
	case t.kind == nameTerm && written[0] == ':':
		value, _ := c.params(written[1:]) // SQLite has been given it
		return constant(value)
	}
	for _, column := range c.table.Columns {
		if t.kind == nameTerm && foldASCII(column.Name) == t.word && (column.Kind == table.Number || column.Kind == table.Flag) {
			return func(values []float64, start int) { copy(values, column.Numbers[start:]) }
		}
	}
	return nil
}

func constant(v table.Value) formula {
	if v.Kind == table.Text {
		return nil
	}
	return func(values []float64, _ int) {
		for i := range values {
			values[i] = v.Number
		}
	}
}

func apply(function func(float64) float64, f formula) formula {
	if f == nil {
		return nil
	}
	return func(values []float64, start int) {
		f(values, start)
		for i, x := range values {
			values[i] = function(x)
		}
	}
}

func (c *compiler) combine(op operator, grows bool, left, right formula) formula {
	if left == nil || right == nil {
		return nil
	}
	return func(values []float64, start int) {
		left(values, start)
		others := make([]float64, len(values))
		right(others, start)
		for i, other := range others {
			values[i] = op(values[i], other)
		}
		if _, largest := num.Survey(values); grows && largest >= 1<<53 {
			c.inexact.Store(true)
		}
	}
}

// truth is 1 or 0, or NULL if it rests on one.
func truth(holds bool, a, b float64) float64 {
	if math.IsNaN(a) || math.IsNaN(b) {
		return math.NaN()
	}
	return float64(num.Bit(holds))
}

func less(a, b float64) float64    { return truth(a < b, a, b) }
func equal(a, b float64) float64   { return truth(a == b, a, b) }
func unequal(a, b float64) float64 { return truth(a != b, a, b) }
func not(x float64) float64        { return equal(x, 0) }

func either(a, b float64) float64 {
	if math.Abs(a) > 0 || math.Abs(b) > 0 {
		return 1
	}
	return truth(false, a, b)
}

func divide(a, b float64) float64 {
	if b == 0 {
		return math.NaN()
	}
	return a / b
}
