package query

import (
	"math"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"dossier/table"
)

// rowColumn holds each row's position. A user's column may be called rowid.
const rowColumn = "dossier row"

// expose shows a table to SQL without copying it.
func expose(db *sqlite3.Conn, name string, t *table.Table) error {
	v := &virtual{rows: t.Len()}
	declared := []string{sqlite3.QuoteIdentifier(rowColumn) + " INTEGER HIDDEN"}
	var folded []string
	for _, c := range t.Columns {
		if slices.Contains(folded, foldASCII(c.Name)) {
			continue // refused by name if a query reads it
		}
		kind := " NUMERIC"
		if c.Kind == table.Text && isCodes(c) {
			kind = " TEXT COLLATE codes"
		} else if c.Kind == table.Text {
			kind = " TEXT"
		}
		v.columns, folded = append(v.columns, c), append(folded, foldASCII(c.Name))
		declared = append(declared, sqlite3.QuoteIdentifier(c.Name)+kind)
	}
	//nolint:staticcheck // its replacement is a generic method, which needs Go 1.27
	err := sqlite3.CreateModule(db, name, nil, func(db *sqlite3.Conn, _, _, _ string, _ ...string) (*virtual, error) {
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
	columns []*table.Column
	rows    int
}

func (v *virtual) BestIndex(info *sqlite3.IndexInfo) error {
	info.EstimatedCost, info.EstimatedRows = float64(v.rows), int64(v.rows)
	return nil
}

func (v *virtual) Open() (sqlite3.VTabCursor, error) { return &cursor{virtual: v}, nil }

type cursor struct {
	*virtual
	row int
}

func (c *cursor) Filter(int, string, ...sqlite3.Value) error {
	c.row = 0
	return nil
}

func (c *cursor) Next() error {
	c.row++
	return nil
}

func (c *cursor) EOF() bool { return c.row >= c.rows }

func (c *cursor) RowID() (int64, error) { return int64(c.row + 1), nil }

func (c *cursor) Column(ctx sqlite3.Context, n int) error {
	if n == 0 {
		ctx.ResultInt(c.row)
		return nil
	}
	switch column := c.columns[n-1]; {
	case math.IsNaN(column.Numbers[c.row]):
		ctx.ResultNull()
	case column.Kind == table.Text:
		ctx.ResultText(column.Levels[int(column.Numbers[c.row])])
	default:
		resultNumber(ctx, column.Numbers[c.row])
	}
	return nil
}

// resultNumber gives a whole number as one, so that as text it has no ".0".
func resultNumber(ctx sqlite3.Context, x float64) {
	if x == math.Trunc(x) && math.Abs(x) < 1<<53 {
		ctx.ResultInt64(int64(x))
	} else {
		ctx.ResultFloat(x)
	}
}
