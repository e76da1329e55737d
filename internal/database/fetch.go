package database

import (
	"context"
	"database/sql"
	"fmt"
	"math"
	"slices"
	"strconv"

	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/table"
)

// MaxRows is the most rows that travel.
const MaxRows = 10_000_000

// A nullable takes a double directly, since the conversions of database/sql use reflection. NULL is NaN.
type nullable float64

func (d *nullable) Scan(value any) error {
	if x, ok := value.(float64); ok {
		*d = nullable(x)
		return nil
	}
	var other sql.NullFloat64
	err := other.Scan(value)
	if *d = nullable(other.Float64); !other.Valid {
		*d = nullable(math.NaN())
	}
	return err
}

// read returns a query's result, in columns like the given ones. It makes room for the rows that are expected.
func (db *DB) read(ctx context.Context, query string, like []Column, expected int) (*table.Table, error) {
	numbers, texts, targets := make([]nullable, len(like)), make([]sql.NullString, len(like)), make([]any, len(like))
	t, builders := table.New(), make([]table.TextBuilder, len(like))
	for j, c := range like {
		if t.Columns = append(t.Columns, &table.Column{Name: c.Name, Kind: c.Kind}); c.Kind == table.Text {
			targets[j] = &texts[j]
		} else {
			targets[j], t.Columns[j].Numbers = &numbers[j], num.Vector[float64](expected)[:0]
		}
	}
	err := db.ask(ctx, query, func(rows *sql.Rows) error {
		for count := 0; rows.Next(); count++ {
			if count == MaxRows {
				return fmt.Errorf("over %s would be fetched; draw a smaller sample", words.Count(MaxRows, "row"))
			} else if err := rows.Scan(targets...); err != nil {
				return err
			}
			for j, c := range t.Columns {
				if c.Kind == table.Text {
					builders[j].Add(texts[j].String)
				} else {
					c.Numbers = append(c.Numbers, float64(numbers[j]))
				}
			}
		}
		return nil
	})
	for j, c := range like {
		if c.Kind == table.Text {
			t.Columns[j] = builders[j].Column(c.Name)
		}
	}
	return t, err
}

// A reading is a number to ask for, and the place for the answer.
type reading struct {
	value string
	into  *float64
}

// scan selects the readings from the rest of a query, and calls use once each row is in their places. NULL is NaN.
func (db *DB) scan(ctx context.Context, readings []reading, rest string, use func()) error {
	values := make([]string, len(readings))
	for j, r := range readings {
		values[j] = fill(asDouble, r.value)
	}
	t, err := db.read(ctx, "SELECT "+list(values)+rest, make([]Column, len(values)), 0)
	for row := 0; err == nil && row < t.Len(); row++ {
		for j, r := range readings {
			*r.into = t.Columns[j].Numbers[row]
		}
		use()
	}
	return err
}

// total takes readings that are aggregates of all the rows.
func (db *DB) total(ctx context.Context, from string, readings ...reading) error {
	return db.scan(ctx, readings, from, func() {})
}

// Exceeds reports whether there are more rows than a limit, and reads no further than that.
func (r *Rows) Exceeds(ctx context.Context, limit int) (bool, error) {
	var count float64
	err := r.total(ctx, " FROM (SELECT 1 AS one"+r.from()+" LIMIT "+strconv.Itoa(limit+1)+") AS t", reading{"count(*)", &count})
	return int(count) > limit, err
}

// A Census counts a query's rows: all, those that meet a condition, and those for which a gap leaves it open.
type Census struct {
	All, Met, Open int
	// Checksum, if asked for, is of the rows that meet it.
	Checksum float64
}

// Census counts the rows by a marked column, and settles the kinds of the named ones from all their values.
func (r *Rows) Census(ctx context.Context, mark string, names []string, withChecksum bool) (c Census, err error) {
	var all, met, judged float64
	present, shown := make([]float64, len(names)), make([]float64, len(names))
	readings := []reading{{"count(*)", &all}, {countIf(identifier(mark)), &met}, {"count(" + identifier(mark) + ")", &judged}}
	if withChecksum {
		readings = append(readings, reading{checksum("CASE WHEN " + identifier(mark) + " THEN " + r.wholeHash(0) + " END"), &c.Checksum})
	}
	for j, name := range names {
		column, x := r.column(name), identifier(name)
		readings = append(readings, reading{"count(" + x + ")", &present[j]})
		if column.class == long {
			code := fill("CASE WHEN $ <> floor($) THEN 2 WHEN abs("+asDouble+") BETWEEN "+number(1<<53)+" AND 1e300 THEN 1 END", x)
			readings = append(readings, reading{"max(" + code + ")", &shown[j]})
		} else if column.class >= stamp {
			readings = append(readings, reading{fill("max(CASE WHEN $ <> date_trunc('day', $) THEN 1 END)", r.instant(column)), &shown[j]})
		}
	}
	if err := r.total(ctx, r.from(), readings...); err != nil {
		return c, err
	}
	for j, name := range names {
		column := r.column(name)
		if column.Gaps = int(all - present[j]); shown[j] == 1 {
			column.Kind, column.clock = table.Text, column.class >= stamp
		}
	}
	c.All, c.Met, c.Open = int(all), int(met), int(all-judged)
	return c, nil
}

// A Sample is the rows of lowest rank. A rank is a hash of the seed and the row's values, or its group.
type Sample struct {
	Rows  int
	Seed  uint64
	Group string
}

// Fetch returns columns of all the rows, or of a sample if they are more than that. The rows come in any order.
func (r *Rows) Fetch(ctx context.Context, names []string, s Sample) (*table.Table, error) {
	values, inner, like := r.values(names), make([]string, len(names)), make([]Column, len(names))
	for j, name := range names {
		inner[j], like[j] = "c"+strconv.Itoa(j), *r.column(name)
		values[j] += " AS " + inner[j]
	}
	query, want, hash := "SELECT "+list(values)+r.from(), r.Count, r.wholeHash(s.Seed)
	if 0 < s.Rows && s.Rows < r.Count {
		// Equal rows are numbered, or else all or none of them would be drawn.
		rank := r.hash("h", "row_number() OVER (PARTITION BY h)")
		if want = s.Rows; s.Group != "" {
			rank, hash = "h", "CASE WHEN "+identifier(s.Group)+" IS NULL THEN "+hash+" ELSE "+r.hashOf(s.Seed, []string{s.Group})+" END"
		}
		query = fmt.Sprintf("SELECT %[1]s FROM (SELECT %[1]s, %s AS place FROM (SELECT %s, %s AS h%s) AS t) AS t ORDER BY place FETCH FIRST %d ROWS %s",
			list(inner), rank, list(values), hash, r.from(), s.Rows, map[bool]string{true: "ONLY", false: "WITH TIES"}[s.Group == ""])
	}
	t, err := r.read(ctx, query, like, min(want, MaxRows))
	if err == nil && (t.Len() < want || t.Len() > r.Count) {
		return nil, errChanged
	}
	return t, err
}

// Tally counts the rows, each named column's gaps, and the distinct values of the categories among them.
func (r *Rows) Tally(ctx context.Context, names, categories []string) (gaps, levels []int, err error) {
	var all float64
	readings, present, distinct := []reading{{"count(*)", &all}}, make([]float64, len(names)), make([]float64, len(names))
	for j, name := range names {
		if readings = append(readings, reading{"count(" + r.value(name) + ")", &present[j]}); slices.Contains(categories, name) {
			readings = append(readings, reading{"count(DISTINCT " + r.value(name) + ")", &distinct[j]})
		}
	}
	err = r.total(ctx, r.from(), readings...)
	for j := range names {
		gaps, levels = append(gaps, int(all-present[j])), append(levels, int(distinct[j]))
	}
	r.Count = int(all)
	return gaps, levels, err
}

// expect compares the rows that a query met with those that an earlier one did.
func (r *Rows) expect(count float64) error {
	if r.Count != 0 && r.Count != int(count) {
		return errChanged
	}
	r.Count = int(count)
	return nil
}
