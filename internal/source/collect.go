package source

import (
	"math"
	"slices"

	"dossier/internal/num"
	"dossier/internal/work"
	"dossier/table"
)

// A Sample is the rows of lowest rank.
type Sample struct {
	// Rows is how many. Rows of equal rank are taken together, so the last rank may add more.
	Rows int
	// Rank ranks a batch, which follows the given number of rows. The batches
	// come in order, and start again from 0 if the file is read twice.
	Rank func(batch *table.Table, before int) ([]uint64, error)
}

// Unfit is the rank of a row that is never drawn.
const Unfit = math.MaxUint64

// Cutoff returns the highest rank in a sample of the given size.
func Cutoff(ranks []uint64, rows int) uint64 {
	if len(ranks) < rows {
		return Unfit - 1
	}
	sorted := slices.Clone(ranks)
	slices.Sort(sorted)
	return min(sorted[rows-1], Unfit-1)
}

// Take gives a table in memory as a file, or the sample of it if that is not nil.
func Take(t *table.Table, sample *Sample) (*File, error) {
	f := &File{Table: table.New(), Rows: t.Len(), Names: t.Names(), Readings: map[string]Reading{}}
	for _, c := range t.Columns {
		f.Table.Columns = append(f.Table.Columns, c.Like(slices.Clip(c.Numbers))) // any capacity is the program's
		f.Readings[c.Name] = Reading{kind: c.Kind}
	}
	if sample == nil {
		return f, nil
	}
	ranks, err := sample.Rank(t, 0)
	rows := (&collector{cutoff: Cutoff(ranks, sample.Rows)}).within(ranks)
	for _, row := range rows {
		f.Positions = append(f.Positions, row+1)
	}
	f.Table = t.Take(rows)
	return f, err
}

// A collector keeps all rows, or those that may yet be in a sample.
type collector struct {
	// rows counts those seen.
	rows    int
	columns []*stack
	room    float64

	sample    *Sample
	ranks     []uint64
	positions []int
	// No row of a rank above cutoff can be drawn. It is lowered when there are crowded rows.
	cutoff  uint64
	crowded int
}

func newCollector(sample *Sample, room float64) *collector {
	return &collector{sample: sample, room: room, cutoff: Unfit - 1}
}

func (c *collector) take(batch *table.Table, expected int) error {
	before := c.rows
	if c.rows += batch.Len(); c.rows == before {
		return nil
	}
	if c.sample == nil {
		c.push(batch, expected)
		return nil
	}
	ranks, err := c.sample.Rank(batch, before)
	if err != nil {
		return err
	}
	rows := c.within(ranks)
	for _, row := range rows {
		c.ranks, c.positions = append(c.ranks, ranks[row]), append(c.positions, before+row+1)
	}
	if c.push(batch.Take(rows), min(expected, c.sample.Rows*5/4+batch.Len())); len(c.ranks) > max(c.crowded, c.sample.Rows) {
		c.thin()
	}
	return nil
}

func (c *collector) within(ranks []uint64) (rows []int) {
	for row, rank := range ranks {
		if rank <= c.cutoff {
			rows = append(rows, row)
		}
	}
	return rows
}

// thin drops the rows that lower ranks have displaced, and the text that only they held.
func (c *collector) thin() {
	c.cutoff = min(c.cutoff, Cutoff(c.ranks, c.sample.Rows))
	rows := c.within(c.ranks)
	c.ranks, c.positions, c.crowded = table.Take(c.ranks, rows), table.Take(c.positions, rows), len(rows)*5/4
	var numbers []float64
	for _, s := range c.columns {
		numbers = numbers[:0]
		for _, row := range rows {
			numbers = append(numbers, s.Numbers[row])
		}
		kept := s.Like(numbers)
		s.Numbers, s.Levels = s.Numbers[:0], make([]string, 0, len(s.Levels))
		clear(s.codes)
		s.push(kept, 0)
	}
}

// open starts a column like each of the table's.
func (c *collector) open(like *table.Table, expected int) {
	for j, numbers := range num.Matrix[float64](len(like.Columns), int(float64(expected)*(1+c.room))) {
		c.columns = append(c.columns, &stack{table.Column{Name: like.Columns[j].Name, Kind: like.Columns[j].Kind, Numbers: numbers[:0]}, map[string]float64{}})
	}
}

func (c *collector) push(batch *table.Table, expected int) {
	if c.columns == nil {
		c.open(batch, max(expected, batch.Len()))
	}
	work.Share(len(c.columns), work.Workers(len(c.columns)*batch.Len()>>16), func(_, j int) { c.columns[j].push(batch.Columns[j], expected) })
}

func (c *collector) finish() (*table.Table, []int) {
	if c.sample != nil {
		c.thin()
	}
	t := table.New()
	for _, s := range c.columns {
		if c.room == 0 {
			s.Numbers = slices.Clip(s.Numbers)
		}
		t.Columns = append(t.Columns, s.sorted())
	}
	return t, c.positions
}

// A stack is a column that grows. Its levels are in the order of their first rows.
type stack struct {
	table.Column
	codes map[string]float64
}

func (s *stack) push(c *table.Column, expected int) {
	start := s.Len()
	if need := start + c.Len(); need > cap(s.Numbers) {
		s.Numbers = append(num.Vector[float64](max(need, expected, start*3/2))[:0], s.Numbers...)
	}
	if s.Numbers = append(s.Numbers, c.Numbers...); c.Kind != table.Text {
		return
	}
	own := slices.Repeat([]float64{-1}, len(c.Levels))
	for row, code := range c.Numbers {
		if math.IsNaN(code) {
			continue
		}
		if own[int(code)] < 0 {
			own[int(code)] = s.codeOf(c.Levels[int(code)])
		}
		s.Numbers[start+row] = own[int(code)]
	}
}

func (s *stack) codeOf(level string) float64 {
	code, known := s.codes[level]
	if !known {
		code = float64(len(s.Levels))
		s.codes[level], s.Levels = code, append(s.Levels, level)
	}
	return code
}

// sorted puts the levels in order, in place.
func (s *stack) sorted() *table.Column {
	c := s.Like(s.Numbers)
	if slices.IsSorted(c.Levels) {
		return c
	}
	slices.Sort(c.Levels)
	places := make([]float64, len(c.Levels))
	for place, level := range c.Levels {
		places[int(s.codes[level])] = float64(place)
	}
	for row, code := range c.Numbers {
		if !math.IsNaN(code) {
			c.Numbers[row] = places[int(code)]
		}
	}
	return c
}
