package query

import (
	"math"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"dossier/internal/lazy"
	"dossier/table"
)

// rowColumn holds each row's position. A user's column may be called rowid.
const rowColumn = "dossier row"

// flagType marks the columns of true and false, so that a SELECT can give them back as such.
const flagType = "BOOLEAN"

// allColumns matches the ways to read columns without naming them. To SQLite, a byte-order mark is a space.
var allColumns = lazy.Regexp(`(?i)(\b(select|distinct|all)|[,.])[\s\v\x{feff}]*\*|\bnatural\b|\bin\b\s*[^\s(]`)

// fewColumns is how many cost little to declare.
const fewColumns = 32

// expose shows a table to SQL without copying it.
// Of a wide one, it shows only the columns that the SQL may name.
func expose(db *sqlite3.Conn, source Source, sql string) error {
	if len(source.Columns) == 0 {
		return nil
	}
	columns, mentions, readsAll := source.Columns, Mentions(sql), allColumns().MatchString(uncommented(sql))
	unread := func(c *table.Column) bool {
		return !readsAll && !mentions(c.Name) && !strings.ContainsAny(c.Name, "\"'`") // a quote in a name is doubled
	}
	if len(columns) > fewColumns {
		if columns = slices.DeleteFunc(slices.Clone(columns), unread); len(columns) > maxColumns {
			return &Error{Message: "this SQL reads over 1,999 columns of " + source.Name + ", which is the limit; name those that it needs"}
		}
	}
	name, v := source.Name, &virtual{rows: source.Len(), planning: source.planning, sorts: groupsOneTable(sql), indexes: map[int]*index{}}
	declared := []string{sqlite3.QuoteIdentifier(rowColumn) + " INTEGER HIDDEN"}
	folded := map[string]bool{}
	for _, c := range columns {
		if folded[foldASCII(c.Name)] {
			continue // refused by name if a query reads it
		}
		kind := [...]string{table.Number: " NUMERIC", table.Text: " TEXT", table.Flag: " " + flagType, table.Mixed: " BLOB"}[c.Kind]
		if slices.Contains(source.Hidden, c.Name) {
			kind += " HIDDEN"
		}
		if c.Kind == table.Text && !unread(c) && isCodes(c) {
			kind += " COLLATE codes"
		}
		v.columns, folded[foldASCII(c.Name)] = append(v.columns, c), true
		declared = append(declared, sqlite3.QuoteIdentifier(c.Name)+kind)
	}
	err := db.CreateModule(name, nil, func(db *sqlite3.Conn, _, _, _ string, _ ...string) (*virtual, error) {
		return v, db.DeclareVTab("CREATE TABLE x(" + strings.Join(declared, ", ") + ")")
	})
	if err != nil {
		return err
	}
	// Connect now: the authorizer would take the declaration for a write.
	return db.Exec("SELECT 1 FROM " + sqlite3.QuoteIdentifier(name) + " LIMIT 0")
}

// foldASCII lowers the letters whose case SQLite ignores.
func foldASCII(name string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, name)
}

type virtual struct {
	columns  []*table.Column
	rows     int
	planning bool
	// sorts is whether it offers to sort its rows.
	sorts bool
	scans []*scan
	// indexes are made when first asked for, by the column's number in SQL.
	indexes map[int]*index
}

// BestIndex offers to look up the rows of a join. Without that, SQLite would
// scan a virtual table once for each row of the other.
func (v *virtual) BestIndex(info *sqlite3.IndexInfo) error {
	info.EstimatedCost, info.EstimatedRows = float64(v.rows+2), int64(v.rows)
	for i, c := range info.Constraint {
		if v.planning || !c.Usable || c.Column < 1 || c.Op != sqlite3.INDEX_CONSTRAINT_EQ && c.Op != sqlite3.INDEX_CONSTRAINT_IS {
			continue
		}
		if _, err := info.RHSValue(i); err == nil || info.In(i, -1) {
			continue // one scan does for constants, and keeps the rows in order
		}
		if rows := v.index(c.Column).typical; info.IdxNum == 0 || int64(rows) < info.EstimatedRows {
			clear(info.ConstraintUsage)
			info.IdxNum, info.ConstraintUsage[i].ArgvIndex = c.Column, 1
			info.EstimatedCost, info.EstimatedRows = float64(rows+1), int64(rows)
		}
	}
	if info.IdxNum == 0 {
		v.offerScan(info)
	}
	return nil
}

func (v *virtual) index(column int) *index {
	if v.indexes[column] == nil {
		v.indexes[column] = newIndex(v.columns[column-1])
	}
	return v.indexes[column]
}

func (v *virtual) Open() (sqlite3.VTabCursor, error) { return &cursor{virtual: v}, nil }

type cursor struct {
	*virtual
	// row is a position in the scan, if there is one.
	row, end int
	scan     *scan
	// chain is nil unless rows are looked up.
	chain []int32
}

// Filter's plan is the number of a column to look up, minus that of a scan, or 0 for every row.
func (c *cursor) Filter(plan int, _ string, args ...sqlite3.Value) error {
	if *c = (cursor{virtual: c.virtual, end: c.rows}); plan > 0 {
		in := c.index(plan)
		c.row, c.chain = in.first(args[0]), in.next
	} else if plan < 0 {
		c.scan = c.scans[-plan-1]
		c.scan.start(c.virtual)
		c.end = len(c.scan.rows)
	}
	return nil
}

func (c *cursor) Next() error {
	if c.chain != nil {
		c.row = int(c.chain[c.row])
	} else {
		c.row++
	}
	return nil
}

func (c *cursor) EOF() bool { return c.row >= c.end }

func (c *cursor) RowID() (int64, error) { return int64(c.position() + 1), nil }

// position is the row's in the table.
func (c *cursor) position() int {
	if c.scan != nil {
		return c.scan.rows[c.row]
	}
	return c.row
}

func (c *cursor) value(j int) table.Value {
	if c.scan == nil || c.scan.keys == nil {
		return c.columns[j].At(c.position())
	} else if c.scan.sorted[j] == nil {
		c.scan.sorted[j] = c.columns[j].Take(c.scan.rows)
	}
	return c.scan.sorted[j].At(c.row)
}

func (c *cursor) Column(ctx sqlite3.Context, n int) error {
	if n == 0 {
		ctx.ResultInt(c.position())
		return nil
	}
	result(ctx, c.value(n-1))
	return nil
}

// result gives a whole number as one, so that as text it has no ".0".
func result(ctx sqlite3.Context, v table.Value) {
	switch x := v.Number; {
	case v.Missing():
		ctx.ResultNull()
	case v.Kind == table.Text:
		ctx.ResultText(v.Text)
	case x == math.Trunc(x) && math.Abs(x) < 1<<53:
		ctx.ResultInt64(int64(x))
	default:
		ctx.ResultFloat(x)
	}
}
