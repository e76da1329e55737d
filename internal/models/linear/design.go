package linear

import (
	"fmt"
	"math"
	"slices"

	"dossier/internal/models/trees"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/table"
)

// maxTerms bounds the coefficients, whose number the memory follows squared.
const maxTerms = 2000

// A design is the matrix of a fit: an intercept, each numeric feature centred,
// and an indicator for each level but the first. A row has at most one entry
// per feature, so it is never stored whole.
type design struct {
	schema  []trees.Feature
	columns [][]float64
	// first has each feature's first term, and centres each numeric one's mean.
	first   []int
	centres []float64
	terms   int
}

// newDesign knows only the levels in the given rows. Any other is like the first.
func newDesign(features *table.Table) *design {
	d := &design{terms: 1}
	for _, c := range features.Columns {
		width, centre := 1, 0.0
		if c.Kind == table.Text {
			c = c.Categorical()
			width = len(c.Levels) - 1
		} else if low, high := num.Range(c.Numbers); low == high {
			centre = low
		} else {
			centre = num.Mean(c.Numbers, nil)
		}
		d.schema, d.columns = append(d.schema, trees.SchemaOf(table.New(c))...), append(d.columns, c.Numbers)
		d.first, d.centres, d.terms = append(d.first, d.terms), append(d.centres, centre), d.terms+width
	}
	return d
}

// An entry is a term that is not zero in a row.
type entry struct {
	term  int
	value float64
}

// row appends a row's entries, in order of term.
func (d *design) row(entries []entry, row int) []entry {
	entries = append(entries, entry{0, 1})
	for j, column := range d.columns {
		if x := column[row]; !d.schema[j].Categorical {
			entries = append(entries, entry{d.first[j], x - d.centres[j]})
		} else if x > 0 {
			entries = append(entries, entry{d.first[j] + int(x) - 1, 1})
		}
	}
	return entries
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

// Check says why a table cannot be fitted with the given number of outputs.
func Check(features *table.Table, outputs int) error {
	terms := 1
	for _, c := range features.Columns {
		if c.Gaps() > 0 {
			return fmt.Errorf("a linear model cannot take the %s in column %q; fill them with derive, or add under data: missing: drop", words.Count(c.Gaps(), "gap"), c.Name)
		}
		terms += max(1, len(c.Levels)-1)
	}
	if terms*outputs > maxTerms {
		widest := slices.MaxFunc(features.Columns, func(a, b *table.Column) int { return len(a.Levels) - len(b.Levels) })
		return fmt.Errorf("the model would have %s, and the limit is %s; leave out features such as %q", words.Count(terms*outputs, "coefficient"), words.Whole(maxTerms), widest.Name)
	}
	return nil
}

// A factor is the Cholesky factor of a symmetric matrix, in its lower triangle.
// A term that the ones before it determine has a zero column, and is left out.
type factor [][]float64

// factorise works in place, from the lower triangle.
func factorise(a [][]float64) factor {
	for j := range a {
		pivot := a[j][j] - dot(a[j][:j], a[j][:j])
		if !(pivot > 1e-12*a[j][j]) {
			for i := j; i < len(a); i++ {
				a[i][j] = 0
			}
			continue
		}
		a[j][j] = math.Sqrt(pivot)
		for i := j + 1; i < len(a); i++ {
			a[i][j] = (a[i][j] - dot(a[i][:j], a[j][:j])) / a[j][j]
		}
	}
	return a
}

// solve returns x with Ax = b, and 0 for the terms left out.
func (l factor) solve(b []float64) []float64 {
	x := make([]float64, len(b))
	for i := range l {
		if l[i][i] > 0 {
			x[i] = (b[i] - dot(l[i][:i], x[:i])) / l[i][i]
		}
	}
	for i := len(l) - 1; i >= 0; i-- {
		if l[i][i] == 0 {
			x[i] = 0
			continue
		}
		x[i] /= l[i][i]
		for j, value := range l[i][:i] {
			x[j] -= float64(value * x[i])
		}
	}
	return x
}

func dot(a, b []float64) (sum float64) {
	for i, x := range a {
		sum += float64(x * b[i])
	}
	return sum
}
