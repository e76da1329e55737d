package table

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"dossier/internal/num"
)

// Check says why a table that was built by hand cannot be used as data.
func (t *Table) Check() error {
	if slices.Contains(t.Columns, nil) || t.Len() == 0 {
		return errors.New("the table has no rows, or a nil column")
	}
	first := num.Finder(t.Names())
	for i, c := range t.Columns {
		limit := map[Kind]int{Text: len(c.Levels), Flag: 2}[c.Kind]
		switch {
		case c.Name == "" || first(c.Name) < i:
			return fmt.Errorf("column %d needs a name of its own", i+1)
		case c.Len() != t.Len():
			return fmt.Errorf("column %q has %d rows, but the first has %d", c.Name, c.Len(), t.Len())
		case c.Kind != Number && slices.ContainsFunc(c.Numbers, func(x float64) bool { return x < 0 || x >= float64(limit) || x-math.Trunc(x) > 0 }):
			return fmt.Errorf("column %q mixes kinds, or has a code that stands for no level", c.Name)
		}
	}
	return nil
}
