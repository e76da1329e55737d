package dataset

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"dossier/document"
	"dossier/internal/database"
	"dossier/internal/files"
	"dossier/internal/num"
	"dossier/internal/query"
	"dossier/internal/source"
	"dossier/internal/spec"
	"dossier/internal/words"
	"dossier/internal/work"
	"dossier/table"
)

// Database says where an engine is. At most one field is set.
type Database struct {
	URL string `spec:",bare"`
	Env string `spec:"env,required" help:"the environment variable that has the URL"`
}

// The engine's columns for where and test.where.
const metMark, testMark = "dossier: where", "dossier: test"

// readDatabase has the engine derive, filter and sample, which the loader then passes over.
func (l *Loader) readDatabase(ctx context.Context, scope *files.Scope) {
	work.Step(ctx, "Querying the database", 0)
	rows := l.openQuery(ctx, scope)
	if rows == nil {
		return
	}
	l.names = rows.Names()
	keep := slices.Repeat([]bool{true}, len(l.names))
	if l.plan.Mentions != nil {
		keep = l.plan.Mentions.Keep(l.names)
	}
	if rows = l.extend(ctx, rows); rows == nil {
		return
	}
	var names []string
	for j, name := range rows.Names() {
		if j < len(keep) && !keep[j] {
			l.unread = append(l.unread, name)
		} else if name != metMark {
			names = append(names, name)
		}
	}
	if err := l.fetch(ctx, rows, names); err != nil {
		l.faultIn(l.node.At("query"), err)
	}
}

func (l *Loader) faultIn(at *spec.Node, err error) {
	if fault, ok := errors.AsType[*query.Error](err); ok {
		at = at.Within(fault.Word)
	}
	l.fault(at, "%v", err)
}

// openQuery returns nil after a fault.
func (l *Loader) openQuery(ctx context.Context, scope *files.Scope) *database.Rows {
	at, address := l.node.At("database"), l.spec.Database.URL
	if scope.Trusted && l.spec.Database.Env != "" {
		address = os.Getenv(l.spec.Database.Env)
	}
	var err error
	switch {
	case l.spec.Path != "" || l.plan.Given != nil:
		err = errors.New("the data comes from a path, a database or a program, and not from two of them")
	case !scope.Trusted:
		err = errors.New("a spec may not contact a database unless you pass --trust")
	case l.node.Faulty():
		return nil
	case strings.TrimSpace(l.spec.Query) == "":
		err = errors.New("a database needs a query, as in query: SELECT * FROM scores")
	case l.spec.Test.Path != "":
		at, err = l.node.At("test"), errors.New("a database takes no test file; put its rows in the query, and name them with test: {where: SQL}")
	case address == "" && l.spec.Database.Env != "":
		err = errors.New("this environment variable is not set")
	default:
		l.db, err = database.Open(address)
	}
	var rows *database.Rows
	if err == nil {
		at = l.node.At("query")
		rows, err = l.db.Select(ctx, l.spec.Query, l.param)
	}
	if err != nil {
		l.faultIn(at, err)
	}
	return rows
}

// extend adds the derived columns and the marks. It returns nil after a fault.
func (l *Loader) extend(ctx context.Context, rows *database.Rows) *database.Rows {
	var err error
	for _, name := range l.node.Child("derive").Keys() {
		var reads []string
		if rows, reads, err = rows.Derive(ctx, name, l.spec.Derive[name], l.param); err != nil {
			l.faultIn(l.node.At("derive", name), err)
			return nil
		}
		l.noteSources(name, reads)
	}
	if rows, err = rows.Mark(ctx, metMark, cmp.Or(strings.TrimSpace(l.spec.Where), "TRUE"), l.param); err != nil {
		l.faultIn(l.node.At("where"), err)
	} else if l.spec.Test.Where != "" {
		if rows, err = rows.Mark(ctx, testMark, l.spec.Test.Where, l.param); err != nil {
			l.faultIn(l.node.At("test", "where"), err)
		}
	}
	return rows
}

// fetch takes the rows that meet where, or a sample of them, and accounts for the others.
func (l *Loader) fetch(ctx context.Context, rows *database.Rows, names []string) error {
	sample := database.Sample{Rows: cmp.Or(l.spec.Sample, l.plan.Pilot), Seed: uint64(l.plan.Seed.For("sample"))}
	if l.spec.Sample > 0 && rows.Has(l.spec.Group) {
		sample.Group = l.spec.Group
	}
	met := rows.Marked(metMark)
	if sample.Rows == 0 || sample.Rows > database.MaxRows {
		if over, err := met.Exceeds(ctx, database.MaxRows); err != nil {
			return err
		} else if over {
			return fmt.Errorf("this gives over %s, which is the most that are fetched; add under data: sample: 100000, or keep to profile, metrics and slices, each with rows: all", words.Count(database.MaxRows, "row"))
		}
	}
	census, err := rows.Census(ctx, metMark, names, sample.Rows > 0)
	if err != nil {
		return err
	}
	l.count(document.Removal{Rows: census.All - census.Met - census.Open, Reason: l.whereReason(0)}, document.Removal{Rows: census.Open, Reason: l.whereReason(math.NaN())})
	if census.All == 0 {
		return errors.New("the query gives no rows")
	} else if census.Met == 0 {
		l.leavesNone("where", census.All, l.Account.Removed[0])
		return nil
	}
	met.Count = census.Met
	t, err := met.Fetch(ctx, names, sample)
	if err != nil {
		return err
	}
	t = t.Take(l.order(t))
	l.Inputs = []document.File{{Path: l.db.Name + " query", SHA256: digest(t, census), ReadAs: "A query in " + l.db.Name}}
	if left := census.Met - t.Len(); left > 0 {
		l.count(document.Removal{Rows: left, Reason: notDrawn})
		l.Account.Sample, l.streamed, l.Engine = &document.Sample{Rows: t.Len(), Of: census.Met, Group: sample.Group}, true, met
	}
	return l.adopt(t, rows.Columns, census.All)
}

// adopt makes fetched rows the loader's.
func (l *Loader) adopt(t *table.Table, columns []database.Column, all int) error {
	test := t.Column(testMark)
	if test != nil {
		t = table.New(t.Columns[:len(t.Columns)-1]...)
	}
	f, err := source.Take(t, nil)
	if err != nil {
		return err
	}
	f.Rows, f.Missing = all, map[string]int{}
	for _, c := range columns {
		reading, read := f.Readings[c.Name]
		switch _, derived := l.Sources[c.Name]; {
		case !read || derived:
		case c.Nested():
			l.doubts[c.Name] = source.Doubt{Message: fmt.Sprintf("column %q holds arrays, JSON or another type that is neither number nor text; cast it in the query, or leave it out with data.drop", c.Name)}
		case c.Gaps > 0:
			f.Missing[""] += c.Gaps
		}
		if read && c.Zoned() {
			reading.Zoned, reading.Note = true, "times converted to UTC"
			f.Readings[c.Name] = reading
		}
	}
	l.addRows(f, false)
	for row := 0; test != nil && row < test.Len(); row++ {
		l.isTest[row] = test.Numbers[row] == 1
	}
	l.table, l.readings, l.Account.ReadAs, l.Account.Engine = t, f.Readings, l.Inputs[0].ReadAs, l.db.Name
	return nil
}

// order sorts rows by their values, since an engine gives them in any order. Identifiers come first, and then
// what a trained model reads, so that its folds do not move when a new cell brings in another column.
func (l *Loader) order(t *table.Table) []int {
	used := slices.Concat(l.spec.Features, []string{l.spec.Target, l.spec.Weight, l.spec.Group, l.spec.Time, testMark})
	turn := func(c *table.Column) int {
		return 2*num.Bit(!namesIdentifier(c.Name)) + num.Bit(l.spec.Features != nil && !slices.Contains(used, c.Name))
	}
	var keys [][]float64
	for _, c := range slices.SortedStableFunc(slices.Values(t.Columns), func(a, b *table.Column) int { return turn(a) - turn(b) }) {
		keys = append(keys, c.Numbers)
	}
	rows := num.Sequence(t.Len())
	num.SortRows(rows, keys...)
	return rows
}

// digest covers the rows that were fetched, and by the census's checksum those that were not.
func digest(t *table.Table, census database.Census) string {
	hash := sha256.New()
	content := fmt.Append(nil, census)
	for _, c := range t.Columns {
		content = fmt.Appendf(content, "%q%d%q", c.Name, c.Kind, c.Levels)
		for _, x := range c.Numbers {
			content = binary.LittleEndian.AppendUint64(content, math.Float64bits(x+0))
		}
		hash.Write(content)
		content = content[:0]
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}
