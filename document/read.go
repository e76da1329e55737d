package document

import (
	"encoding/json"
	"errors"
	"fmt"

	"dossier/table"
)

// Parse reads a report.json of this or an earlier release.
func Parse(text []byte) (*Document, error) {
	doc := &Document{}
	err := json.Unmarshal(text, doc)
	switch {
	case doc.Format > Format:
		return nil, fmt.Errorf("it has format %d, from %q, and this version of Dossier reads up to %d", doc.Format, doc.Generator, Format)
	case err != nil:
		return nil, fmt.Errorf("it is not a whole report.json: %w", err)
	case doc.Format < 1 || len(doc.Provenance.Inputs) == 0:
		return nil, errors.New("it is not a report.json that Dossier wrote")
	}
	for _, cell := range doc.Cells {
		for name, t := range cell.Tables {
			if t == nil {
				return nil, fmt.Errorf("its table %s.%s is null", cell.ID, name)
			}
		}
		for name, columns := range cell.uses() {
			// In JSON, a table with no rows has lost its columns.
			for _, column := range columns {
				if t := cell.Tables[name]; t != nil && t.Len() == 0 {
					cell.Tables[name] = t.With(table.Numbers(column, nil))
				}
			}
		}
		if err := cell.Check(); err != nil {
			return nil, fmt.Errorf("cell %q is damaged: %w", cell.ID, err)
		}
	}
	if doc.Data.Rows < 1 {
		return nil, errors.New("its data has no rows")
	} else if doc.Card != nil && !doc.cardIsSound() {
		return nil, errors.New("its card disagrees with its model or its cells")
	}
	return doc, nil
}
