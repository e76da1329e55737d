package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"dossier/analyses"
	"dossier/analyses/text"
	"dossier/internal/prose"
	"dossier/internal/words"
)

// fillText returns a text cell's Markdown with its inline values, and records
// those that name nothing. Before the cells have run, it only checks them.
func (j *job) fillText(c *cell) string {
	options, ok := c.options.(*text.Options)
	if !ok {
		return ""
	}
	at := c.node.At("body")
	if prose.Unclosed(options.Body) {
		at.Errorf("a code fence in this text is never closed")
	}
	if c.Caption != "" {
		c.node.At("caption").Errorf("a text cell has no figure or table to caption")
	}
	return prose.Fill(options.Body, func(name, written string) string {
		value, err := j.inlineValue(name)
		if err != nil {
			at.Within(written).Errorf("%v", err)
		}
		return value
	})
}

func (j *job) inlineValue(name string) (string, error) {
	parts := strings.Split(name, ".")
	if len(parts) == 2 && parts[0] == "params" {
		p, err := j.file.Param(parts[1])
		if err != nil {
			return "", err
		}
		return shown(p), nil
	}
	if len(parts) != 3 {
		return "", fmt.Errorf(`an inline value is {{ ID.TABLE.COLUMN }} or {{ params.NAME }}; for the braces themselves, write \{\{`)
	}
	id, tableName, columnName := parts[0], parts[1], parts[2]
	var ids []string
	for _, c := range j.cells {
		ids = append(ids, c.ID)
	}
	if !slices.Contains(ids, id) {
		return "", fmt.Errorf("%s", words.Unknown("cell", id, ids))
	}
	c := j.cells[slices.Index(ids, id)]
	switch columns, declared := c.analysis.Tables[tableName]; {
	case !declared:
		return "", fmt.Errorf("%s", words.Unknown("table", tableName, slices.Sorted(maps.Keys(c.analysis.Tables))))
	case !slices.Contains(columns, columnName):
		return "", fmt.Errorf("%s", words.Unknown("column", columnName, columns))
	case c.result == nil:
		return "", nil
	}
	t := c.result.Tables[tableName]
	if t == nil || t.Len() == 0 || t.Column(columnName) == nil {
		return "", fmt.Errorf("%s has no value in this report", name)
	}
	if value := t.Column(columnName).At(0); !value.Missing() {
		return analyses.Describe(value), nil
	}
	return "undefined", nil
}
