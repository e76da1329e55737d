package linear

import (
	"fmt"
	"slices"

	"dossier/internal/models/trees"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/internal/work"
	"dossier/table"
)

// maxTerms bounds the coefficients, whose number the memory follows squared.
const maxTerms = 2000

// A design is the matrix of a fit: an intercept, each numeric feature centred,
// and an indicator for each level but the first. The indicators are never stored.
type design struct {
	schema []trees.Feature
	// first has each feature's first term, and centres each numeric one's mean.
	first   []int
	centres []float64
	terms   int

	// Sums are taken by slot. The dense slots are the intercept and the numeric
	// features. Each level of each categorical follows, even the first, whose term is −1.
	numeric, categorical []int
	dense                int
	termOf               []int
	// numbers has each numeric feature's rows, which are centred as they are used.
	numbers []*table.Column
	// levels has each row's slot in each categorical.
	levels [][]uint16
}

// newDesign knows only the levels in the given rows. Any other is like the first.
func newDesign(features *table.Table, rows []int) *design {
	width := len(features.Columns)
	d := &design{schema: make([]trees.Feature, width), centres: make([]float64, width), terms: 1, termOf: []int{0}}
	codes := make([][]float64, width)
	work.Share(width, work.Workers(width), func(_, j int) {
		c := features.Columns[j]
		if c.Kind == table.Text {
			c = c.Take(rows).Categorical()
			codes[j] = c.Numbers
		}
		d.schema[j] = trees.SchemaOf(table.New(c))[0]
	})
	d.assignSlots()
	d.numbers = table.New(table.Take(features.Columns, d.numeric)...).Share(rows).Columns
	work.Share(len(d.numbers), work.Workers(len(d.numbers)), func(_, i int) { d.centres[d.numeric[i]] = centreOf(d.numbers[i].Numbers) })
	d.levels = num.Matrix[uint16](len(d.categorical), len(rows))
	first := d.dense
	for i, j := range d.categorical {
		for row, code := range codes[j] {
			d.levels[i][row] = uint16(first + int(code))
		}
		first += len(d.schema[j].Levels)
	}
	return d
}

func (d *design) assignSlots() {
	var levelTerms []int
	for j, f := range d.schema {
		if d.first = append(d.first, d.terms); !f.Categorical {
			d.numeric, d.termOf, d.terms = append(d.numeric, j), append(d.termOf, d.terms), d.terms+1
			continue
		}
		d.categorical, levelTerms = append(d.categorical, j), append(levelTerms, -1)
		for range len(f.Levels) - 1 {
			levelTerms, d.terms = append(levelTerms, d.terms), d.terms+1
		}
	}
	d.dense, d.termOf = len(d.termOf), append(d.termOf, levelTerms...)
}

func centreOf(values []float64) float64 {
	if !slices.ContainsFunc(values, func(x float64) bool { return x != values[0] }) {
		return values[0] // the mean of equal values can be off by a rounding error
	}
	return num.Sum(values, nil) / float64(len(values))
}

var ones = slices.Repeat([]float64{1}, stripRows)

// run returns a dense slot's values in up to a strip of rows, and the centre to take from them.
func (d *design) run(slot, start, rows int) (values []float64, centre float64) {
	if slot == 0 {
		return ones[:rows], 0
	}
	return d.numbers[slot-1].Numbers[start:][:rows], d.centres[d.numeric[slot-1]]
}

// addRow adds scale × a row of the matrix to a vector of terms.
func (d *design) addRow(sums []float64, row int, scale float64) {
	for slot, term := range d.termOf[:d.dense] {
		x, centre := d.run(slot, row, 1)
		sums[term] += float64(scale * (x[0] - centre))
	}
	for _, slots := range d.levels {
		if term := d.termOf[slots[row]]; term >= 0 {
			sums[term] += scale
		}
	}
}

// each visits the terms after the intercept. A numeric feature's level is −1.
func (d *design) each(visit func(term, feature, level int)) {
	for j, f := range d.schema {
		if !f.Categorical {
			visit(d.first[j], j, -1)
		}
		for level := 1; level < len(f.Levels); level++ {
			visit(d.first[j]+level-1, j, level)
		}
	}
}

// Check says why a table, whose columns have so many gaps, cannot be fitted with the given number of outputs.
func Check(features *table.Table, gaps map[string]int, outputs int) error {
	terms := 1
	for _, c := range features.Columns {
		if gaps[c.Name] > 0 {
			return fmt.Errorf("a linear model cannot take the %s in column %q; fill them with derive, or add under data: missing: drop", words.Count(gaps[c.Name], "gap"), c.Name)
		}
		terms += max(1, len(c.Levels)-1)
	}
	if terms*outputs > maxTerms {
		widest := slices.MaxFunc(features.Columns, func(a, b *table.Column) int { return len(a.Levels) - len(b.Levels) })
		return fmt.Errorf("the model would have %s, and the limit is %s; leave out features such as %q", words.Count(terms*outputs, "coefficient"), words.Whole(maxTerms), widest.Name)
	}
	return nil
}
