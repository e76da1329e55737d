package comment

import (
	"cmp"
	"math"
	"strings"

	"dossier/document"
	"dossier/internal/metric"
	"dossier/internal/words"
	"dossier/model"
	"dossier/table"
)

// alone writes the rest of a comment on a report with no baseline.
func (c *comment) alone() {
	scores := c.scores()
	if c.finding("metrics") == "" {
		c.list(list{what: "scores", open: scores.open, items: scores.items[:min(3, len(scores.items))]})
	}
	c.paragraph("the summary", passage(c.finding("importance")))
	if c.doc.Model == nil {
		c.paragraph("the summary", "The report describes "+words.Count(c.doc.Data.Rows, "row")+", and has no model.")
	} else {
		c.paragraph("the summary", "Model: "+name(c.doc.Model.Summary)+". There is no baseline to compare it with.")
	}
	c.otherChecks()
	c.fold("All scores", func() { c.list(scores) })
	c.fold("Strongest features", c.importance)
	c.curves(c.ownCurves(), false)
}

// finding returns the main finding of the first cell of a kind, if there is one.
func (c *comment) finding(kind string) string {
	if findings := c.doc.First(kind).Findings; len(findings) > 0 {
		return findings[0].Text
	}
	return ""
}

// axis returns what the first cell of a kind calls its values.
func (c *comment) axis(kind, otherwise string) string {
	if figures := c.doc.First(kind).Figures; len(figures) > 0 {
		return cmp.Or(figures[0].YLabel, otherwise)
	}
	return otherwise
}

// scores reads the metrics cell, or else the scorecard that the checks left.
func (c *comment) scores() list {
	_, labels := metric.Names(metric.For(model.Target{}))
	label := func(metric string) string { return name(cmp.Or(labels[metric], metric)) }
	records := c.doc.First("metrics").Tables["scores"].Rows()
	if records == nil && c.doc.Scorecard != nil {
		overall := where(c.doc.Scorecard.Scores, func(s document.Score) bool { return s.By == "" })
		return list{what: "scores", most: 30, open: header("Metric", right+"Value"), items: each(overall, func(s document.Score) string {
			return row(label(s.Metric), fixed(float64(s.Value), words.Decimals(float64(s.Value), 3)))
		})}
	}
	return list{what: "scores", most: 30, open: header("Metric", right+"Value", "95% interval"), items: each(records, func(r table.Row) string {
		places, interval := words.Decimals(r.Number("value"), 3), ""
		if r.Number("low") <= r.Number("high") {
			interval = fixed(r.Number("low"), places) + " to " + fixed(r.Number("high"), places)
		}
		return row(label(r.Text("metric")), fixed(r.Number("value"), places), interval)
	})}
}

func (c *comment) importance() {
	const width = 16
	records, top := c.doc.First("importance").Tables["scores"].Rows(), 0.0
	for _, r := range records {
		if score := r.Number("score"); score > top {
			top = score
		}
	}
	label := c.doc.Labeller()
	c.list(list{what: "features", most: 10, open: header("Feature", right+name(c.axis("importance", "Importance")), ""), items: each(records, func(r table.Row) string {
		bar := ""
		if share := r.Number("score") / top; share > 0 {
			bar = strings.Repeat("█", int(math.Round(width*share)))
		}
		return row(name(label(r.Text("feature"))), fixed(r.Number("score"), words.Decimals(top, 3)), bar)
	})})
}

// ownCurves reads the first pdp cell, whose features are in order of importance.
func (c *comment) ownCurves() (curves []document.CurveChange) {
	id := func(r table.Row) [2]string { return [2]string{r.Text("feature"), r.Text("class")} }
	shapes := map[[2]string]string{}
	for _, r := range c.doc.First("pdp").Tables["shapes"].Rows() {
		shapes[id(r)] = r.Text("shape")
	}
	var last [2]string
	label := c.doc.Labeller()
	for i, r := range c.doc.First("pdp").Tables["curves"].Rows() {
		if this := id(r); i == 0 || this != last {
			last = this
			curves = append(curves, document.CurveChange{Feature: this[0], Label: label(this[0]), Class: this[1], OldShape: shapes[this], NewShape: shapes[this]})
		}
		curve := &curves[len(curves)-1]
		if curve.New = append(curve.New, r.Number("mean")); r.Value("value").Kind == table.Number {
			curve.Values = append(curve.Values, r.Number("value"))
		} else {
			curve.Levels = append(curve.Levels, r.Text("value"))
		}
		curve.Old = curve.New
	}
	return curves
}
