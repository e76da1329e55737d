package database

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"dossier/table"
)

// Levels are a column's commonest values, in order of their counts and then of themselves.
type Levels struct {
	Values *table.Column
	Counts []float64
	// Distinct counts all the column's values, and Present the rows that have one.
	Distinct, Present int
}

// Levels returns up to the most values, of those that have at least the fewest rows.
func (r *Rows) Levels(ctx context.Context, name string, most, fewest int) (Levels, error) {
	query := fmt.Sprintf("SELECT CASE WHEN n >= %d THEN x END, %s FROM (%s) AS t ORDER BY n DESC, x LIMIT %d",
		fewest, list(each(asDouble, []string{"n", "count(*) OVER ()", "sum(n) OVER ()"})), r.counted(name), most)
	t, err := r.read(ctx, query, []Column{*r.column(name), {}, {}, {}}, 0)
	if err != nil {
		return Levels{}, err
	}
	l, shown := Levels{}, 0
	for row, count := range t.Columns[1].Numbers {
		if l.Distinct, l.Present = int(t.Columns[2].Numbers[0]), int(t.Columns[3].Numbers[0]); int(count) >= fewest {
			shown = row + 1
		}
	}
	l.Values, l.Counts = t.Columns[0].Like(t.Columns[0].Numbers[:shown]), t.Columns[1].Numbers[:shown]
	return l, nil
}

// counted selects a column's distinct values x, each with its count n.
func (r *Rows) counted(name string) string {
	return "SELECT x, count(*) AS n" + r.only(name) + " WHERE x IS NOT NULL GROUP BY x"
}

// only gives one column, as x.
func (r *Rows) only(name string) string {
	return " FROM (SELECT " + r.value(name) + " AS x" + r.from() + ") AS t"
}

// A Spread describes a column of numbers.
type Spread struct {
	Present, Distinct int
	// BelowMax is the largest of the other values, or NaN.
	Min, Max, BelowMax float64
	Whole              bool
	// At has the values at some places in their order, from 0.
	At map[int]float64
}

// Spread sorts a column in the engine. Places picks the ones wanted among so many values.
func (r *Rows) Spread(ctx context.Context, name string, places func(n int) []int) (s Spread, err error) {
	var all, present, fractions, distinct float64
	err = r.total(ctx, r.only(name), reading{"count(*)", &all}, reading{"count(x)", &present}, reading{"min(x)", &s.Min}, reading{"max(x)", &s.Max}, reading{countIf("x <> floor(x)"), &fractions})
	if err != nil || present == 0 {
		return s, cmp.Or(err, r.expect(all))
	}
	wanted := places(int(present))
	values, readings := make([]float64, len(wanted)), []reading{{"count(*)", &distinct}, {"max(CASE WHEN x < " + number(s.Max) + " THEN x END)", &s.BelowMax}}
	for i, place := range wanted {
		readings = append(readings, reading{fmt.Sprintf("min(CASE WHEN through > %d THEN x END)", place), &values[i]})
	}
	err = r.total(ctx, " FROM (SELECT x, sum(n) OVER (ORDER BY x) AS through FROM ("+r.counted(name)+") AS t) AS t", readings...)
	s.Present, s.Distinct, s.Whole, s.At = int(present), int(distinct), fractions == 0, map[int]float64{}
	for i, place := range wanted {
		s.At[place] = values[i]
	}
	return s, cmp.Or(err, r.expect(all))
}

// Moments returns a finite column's mean and its sample standard deviation. It counts
// too the values in each step floor(x/width + 1e-9). A centre near the mean saves digits.
func (r *Rows) Moments(ctx context.Context, name string, s Spread, centre, width float64, add func(step float64, rows int)) (mean, sd float64, err error) {
	var step, count, sum, squares float64
	offset, reach := "(x - "+number(centre)+")", max(s.Max-centre, centre-s.Min)
	readings := []reading{{"step", &step}, {"count(*)", &count}, {r.exactSum(offset, reach), &sum}, {r.exactSum(square(offset), reach*reach), &squares}}
	steps := " FROM (SELECT x, floor(x / " + number(width) + " + " + number(1e-9) + ") AS step" + r.only(name) + " WHERE x IS NOT NULL" + r.fence + ") AS t GROUP BY step ORDER BY step"
	var n, first, second float64
	err = r.scan(ctx, readings, steps, func() {
		add(step, int(count))
		n, first, second = n+count, first+sum, second+squares
	})
	if err == nil && int(n) != s.Present {
		err = errChanged
	}
	return centre + first/n, math.Sqrt(max(0, second-first*first/n) / (n - 1)), err
}

// Duplicates counts the rows that repeat another in the named columns.
func (r *Rows) Duplicates(ctx context.Context, names []string) (int, error) {
	values := r.values(names)
	inner := make([]string, len(values))
	for j := range values {
		inner[j] = fmt.Sprintf("c%d", j)
		values[j] += " AS " + inner[j]
	}
	var all, kinds float64
	err := r.total(ctx, " FROM (SELECT count(*) AS n FROM (SELECT "+list(values)+r.from()+") AS t GROUP BY "+list(inner)+") AS t", reading{"sum(n)", &all}, reading{"count(*)", &kinds})
	return int(all - kinds), cmp.Or(err, r.expect(all))
}

// exactSum adds up a term whose size has a bound. A sum of doubles depends on their order, which an engine does
// not keep. So each term is split into two integers, which hold 120 bits below the bound and add up exactly.
func (d *dialect) exactSum(term string, bound float64) string {
	_, exponent := math.Frexp(max(bound, 1e-250))
	scale, unit := number(math.Ldexp(1, 60-exponent)), number(1<<60)
	scaled := "(" + term + " * " + scale + ")"
	sum := func(part string) string { return fill(asDouble, fill(d.wideSum, "CAST("+part+" AS BIGINT)")) }
	return "((" + sum("round("+scaled+")") + " + " + sum(fill("($ - round($)) * "+unit, scaled)) + " / " + unit + ") / " + scale + ")"
}

// square gives 0 where PostgreSQL would refuse an underflow.
func square(x string) string {
	return fill("(CASE WHEN abs($) < "+number(1e-120)+" THEN 0 ELSE $ * $ END)", x)
}
