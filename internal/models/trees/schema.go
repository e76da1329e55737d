package trees

import (
	"fmt"
	"math"
	"slices"

	"dossier/table"
)

// A Feature is a column that a model reads.
type Feature struct {
	Name        string
	Categorical bool
	// Levels are a categorical's known values. Any other counts as missing.
	Levels []string
	// ZeroIsMissing makes a gap of any number within LightGBM's 1e-35 of zero.
	ZeroIsMissing bool
}

// Zero is the largest number that LightGBM takes for zero.
const Zero = float64(float32(1e-35))

// SchemaOf describes a table's columns as features.
func SchemaOf(t *table.Table) []Feature {
	schema := make([]Feature, len(t.Columns))
	for j, c := range t.Columns {
		schema[j] = Feature{Name: c.Name, Categorical: c.Kind == table.Text, Levels: c.Levels}
	}
	return schema
}

// Places returns the position of the feature that each column is named after, or −1.
func Places(schema []Feature, columns []*table.Column) []int {
	byName, places := map[string][]int{}, slices.Repeat([]int{-1}, len(columns))
	for i, c := range columns {
		byName[c.Name] = append(byName[c.Name], i)
	}
	for j := len(schema) - 1; j >= 0; j-- {
		for _, i := range byName[schema[j].Name] {
			places[i] = j
		}
	}
	return places
}

// Match returns a table's columns in a schema's order and coding.
func Match(schema []Feature, features *table.Table) ([][]float64, error) {
	columns := make([][]float64, len(schema))
	for j, f := range schema {
		var c *table.Column
		if j < len(features.Columns) && features.Columns[j].Name == f.Name {
			c = features.Columns[j]
		} else if c = features.Column(f.Name); c == nil {
			return nil, fmt.Errorf("the data has no column %q, which the model needs", f.Name)
		}
		var err error
		if columns[j], err = f.Encode(c); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

// Encode returns a column's numbers, or the codes of its levels.
func (f Feature) Encode(c *table.Column) ([]float64, error) {
	switch {
	case f.Categorical && c.Kind == table.Text:
		return c.Recode(f.Levels).Numbers, nil
	case f.Categorical:
		return c.Categorical().Recode(f.Levels).Numbers, nil
	case c.Kind == table.Text:
		return nil, fmt.Errorf("column %q holds text, but the model takes numbers there", f.Name)
	case !f.ZeroIsMissing:
		return c.Numbers, nil
	}
	numbers := slices.Clone(c.Numbers)
	for row, x := range numbers {
		if math.Abs(x) <= Zero {
			numbers[row] = math.NaN()
		}
	}
	return numbers, nil
}
