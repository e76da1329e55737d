package render

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"dossier/document"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/table"
)

// ChangesText writes changes for a terminal.
func ChangesText(c *document.Changes) string {
	parts := []string{words.Line(c.Caution), words.Line(c.Summary)}
	if len(c.Metrics) > 0 {
		parts = append(parts, columns(ChangeTable("Metric", c.Metrics)))
	}
	if len(c.Slices) > 0 {
		parts = append(parts, fmt.Sprintf("%s is worse in %d of %s:\n", words.Capital(c.Slices[0].Label), len(c.Slices), words.Count(c.Groups, "group"))+columns(ChangeTable("Group", c.Slices)))
	} else if c.Groups > 0 {
		parts = append(parts, "No group is clearly worse, of the "+words.Whole(c.Groups)+" compared.")
	}
	parts = append(parts, words.Line(RankNews(c.Ranks)), words.Line(CurveNews(c.Curves)), sparklines(c.Curves))
	for _, section := range []struct {
		title string
		lines []string
	}{{"Checks", c.Checks}, {"Data", c.Data}, {"Model", c.Model}, {"Spec", slices.Collect(strings.Lines(c.Spec))}} {
		lines := []string{section.title + ":"}
		for _, line := range section.lines {
			lines = append(lines, words.Line(strings.TrimSuffix(line, "\n")))
		}
		if len(section.lines) > 0 {
			parts = append(parts, strings.Join(lines, "\n  "))
		}
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n") + "\n"
}

func columns(t *table.Table) string {
	var out strings.Builder
	w := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprint(w, "  ", strings.Join(t.Names(), "\t"))
	for row := range t.Len() {
		texts := make([]string, len(t.Columns))
		for j, c := range t.Columns {
			texts[j] = words.Line(c.At(row).String())
		}
		fmt.Fprint(w, "\n  ", strings.Join(texts, "\t"))
	}
	_ = w.Flush() // a Builder takes everything
	return out.String()
}

// sparklines sets each changed curve beside the baseline's, on one scale.
func sparklines(curves []document.CurveChange) string {
	type curveRow struct {
		Feature string `table:"Feature"`
		Old     string `table:"Baseline"`
		New     string `table:"Now"`
		Range   string `table:"Mean prediction"`
	}
	var rows []curveRow
	for _, c := range curves {
		if !c.Moved() || len(rows) == mostCurves {
			continue
		}
		spark := func(means []float64, low, high float64) string {
			if len(c.Values) > 1 {
				means = num.Evenly(c.Values, means, 24)
			}
			return words.Shorten(words.Sparkline(means, low, high), 24)
		}
		low, high := num.Range(slices.Concat(c.Old, c.New))
		scale := words.ScaleOf(low, high)
		rows = append(rows, curveRow{c.Name(), spark(c.Old, low, high), spark(c.New, low, high), scale.Format(low) + " to " + scale.Format(high)})
	}
	if rows == nil {
		return ""
	}
	return columns(table.Of(rows))
}
