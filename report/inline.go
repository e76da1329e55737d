package report

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"dossier/analyses"
	"dossier/analyses/text"
	"dossier/internal/dataset"
	"dossier/internal/lazy"
	"dossier/internal/num"
	"dossier/internal/prose"
	"dossier/internal/spec"
	"dossier/internal/words"
	"dossier/table"
)

// fillText returns a text cell's Markdown with its inline values.
func (j *job) fillText(c *cell, ran bool) string {
	options, ok := c.options.(*text.Options)
	if !ok {
		return ""
	}
	if c.Caption != "" {
		c.node.At("caption").Errorf("a text cell has no figure or table to caption")
	}
	return j.fill(options.Body, c.body, ran)
}

// fill puts the inline values into Markdown, and records at its node those
// that name nothing. Before the cells have run, it only checks them.
func (j *job) fill(markdown string, at *spec.Node, ran bool) string {
	if !j.fits(markdown, at) {
		return ""
	} else if prose.Unclosed(markdown) {
		at.Errorf("a code fence in this text is never closed")
	}
	prose.Refer(markdown, func(r prose.Reference, written string) (name, anchor string) {
		if err := j.checkReference(r, ran); err != nil {
			at.Within(written).Errorf("%v", err)
		}
		return "", ""
	})
	filled := prose.Fill(markdown, func(name, written string) string {
		if j.used.inline += num.Bit(!ran); !at.AtMost(j.used.inline, maxInline, "inline values") || j.file.Stopped() {
			return ""
		}
		value, err := j.inlineValue(name, ran)
		if err != nil {
			at.Within(written).Errorf("%v", err)
		} else if !at.Spend(len(value)) {
			return ""
		}
		return value
	})
	if filled != markdown && !j.fits(filled, at) {
		return ""
	}
	return filled
}

// fits refuses Markdown that is past a limit, and reports whether to go on with it.
func (j *job) fits(markdown string, at *spec.Node) bool {
	if j.file.Stopped() {
		return false
	}
	err := prose.Check(markdown)
	if err != nil {
		at.Refusef("%v", err)
	}
	return err == nil
}

func (j *job) checkReference(r prose.Reference, ran bool) error {
	c, err := j.cell(r.Cell)
	if err != nil {
		return fmt.Errorf(`%w. For the braces themselves, write \{\{`, err)
	} else if !ran {
		return nil
	}
	shown := c.document()
	counts := map[string]int{"figure": len(shown.Figures), "table": len(shown.Listings)}
	if shown.Image != nil {
		counts["figure"]++
	}
	switch {
	case r.Kind == "" && counts["figure"]+counts["table"] == 0 && shown.Title == "":
		return fmt.Errorf("cell %s has no figure, table or title to refer to", c.ID)
	case r.Kind != "" && r.Number > counts[r.Kind]:
		return fmt.Errorf("cell %s has %s", c.ID, words.Count(counts[r.Kind], r.Kind))
	}
	return nil
}

// inline matches NAME[ROW]:FORMAT, of which only the name is needed.
var inline = lazy.Regexp(`^(.*?)\s*(?:\[(.*)\])?\s*(?::\s*([^:\]]*))?$`)

func (j *job) inlineValue(written string, ran bool) (string, error) {
	match := inline().FindStringSubmatch(written)
	parts, row := strings.SplitN(match[1], ".", 3), match[2]
	format, err := words.ParseFormat(match[3])
	var value table.Value
	switch {
	case err != nil:
	case strings.Contains(match[1], "|"):
		err = errors.New("a format follows a colon, as in {{ metrics.scores.value:.1% }}")
	case len(parts) == 2 && parts[0] == "params":
		p, err := j.file.Param(parts[1])
		if err != nil {
			return "", err
		} else if format == nil {
			return shown(p), nil
		} else if value, err = dataset.Param(j.file, p.Name); err != nil {
			return "", err
		}
	case len(parts) == 3:
		value, err = j.resultValue(parts[0], parts[1], parts[2], row, ran)
	default:
		err = errors.New(`an inline value is {{ ID.TABLE.COLUMN }} or {{ params.NAME }}, and a reference {{ ID.figure }} or {{ ID.table }}; for the braces themselves, write \{\{`)
	}
	switch {
	case err != nil:
		return "", err
	case value.Missing():
		return "undefined", nil
	case format == nil:
		return analyses.Describe(value), nil
	case value.Kind == table.Text:
		return "", fmt.Errorf("%q is text, and a format is for numbers", value.Text)
	}
	return format(value.Number), nil
}

func (j *job) resultValue(id, tableName, columnName, row string, ran bool) (value table.Value, err error) {
	c, err := j.cell(id)
	if err != nil {
		return value, err
	}
	tables, finder := c.declared(), j.finder(resultName{id, tableName})
	finder.expect(row)
	switch columns, known := tables[tableName]; {
	case !known:
		return value, errors.New(words.Unknown("table", tableName, slices.Sorted(maps.Keys(tables))))
	case len(columns) == 0: // a fault in the cell hides its columns
		return value, nil
	case !slices.Contains(columns, columnName):
		return value, errors.New(words.Unknown("column", columnName, columns))
	case !ran:
		return value, nil
	}
	t := c.result.Tables[tableName]
	if t == nil || t.Len() == 0 || t.Column(columnName) == nil {
		return value, fmt.Errorf("%s.%s.%s has no value in this report", id, tableName, columnName)
	}
	at, err := finder.find(t, row)
	return t.Column(columnName).At(at), err
}
