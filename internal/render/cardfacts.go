package render

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"dossier/document"
	"dossier/internal/prose"
	"dossier/internal/words"
)

// A result is one of the model's scores on held-out rows.
type result struct {
	document.Meaning
	value, low, high float64
}

// results returns the scores that are defined. There are none if the rows may include training rows.
func results(doc *document.Document) (all []result) {
	e := doc.Card.Evaluation
	if e == nil || e.Unsure {
		return nil
	}
	scores := cellOf(doc, e.Cell).Tables["scores"]
	if scores == nil || scores.Len() != len(e.Metrics) {
		return nil
	}
	for row, m := range e.Metrics {
		at := func(column string) float64 { return scores.Column(column).Numbers[row] }
		if value := at("value"); !math.IsNaN(value) && !math.IsInf(value, 0) {
			all = append(all, result{m, value, at("low"), at("high")})
		}
	}
	return all
}

// cellOf returns an empty cell if a program has taken that one out of the document.
func cellOf(doc *document.Document, id string) document.Cell {
	if i := slices.IndexFunc(doc.Cells, func(c document.Cell) bool { return c.ID == id }); i >= 0 {
		return doc.Cells[i]
	}
	return document.Cell{}
}

// addHeadline puts the first score among the facts under the title.
func (c *cardPage) addHeadline() {
	if all := results(c.doc); len(all) > 0 {
		text := words.Number(all[0].value)
		if !math.IsNaN(all[0].low) {
			text += " (" + words.Number(all[0].low) + " to " + words.Number(all[0].high) + ")"
		}
		c.Facts = append(c.Facts, fact{all[0].Label, text})
	}
}

// column returns the account of a column, which is empty if the data lacks it.
func (c *cardPage) column(name string) document.Column {
	for _, column := range c.doc.Data.Columns {
		if column.Name == name {
			return column
		}
	}
	return document.Column{}
}

func (c *cardPage) labels(names []string, most int) string {
	labels := make([]string, len(names))
	for i, name := range names {
		labels[i] = c.label(name)
	}
	return prose.Escape(words.Some(labels, most))
}

func (c *cardPage) addDetails() {
	const missing = "*Missing*"
	c.addPassage("description")
	findings, pointer := c.withoutCautions(c.doc.Model.Findings)
	c.addFindings(findings, false)
	c.addMarkdown("", pointer)
	licence := prose.Escape(c.Licence)
	if licence != "" && c.LicenceLink != "" {
		licence = "[" + licence + "](" + c.LicenceLink + ")"
	}
	terms := []fact{
		{"Owners", cmp.Or(prose.Escape(words.And(c.Owners)), missing)}, {"Contact", c.Prose["contact"]},
		{"Version", prose.Escape(c.Version)}, {"Licence", cmp.Or(licence, missing)},
	}
	if c.ModelFile != nil {
		terms = append(terms, fact{"File", prose.Escape(c.ModelFile.Path) + ", with SHA-256 `" + c.ModelFile.SHA256 + "`"})
	}
	if c.doc.Model.Kind != "column" {
		terms = append(terms, fact{"Features", c.labels(c.doc.Data.Features, 30)})
	}
	c.addTerms("details", terms)
	c.addSubsection("Citation", "citation")
}

func (c *cardPage) addFactors() {
	c.addPassage("factors")
	var terms []fact
	for _, f := range c.Factors {
		why := strings.TrimSpace(f.Why)
		if why != "" && !strings.ContainsAny(why[len(why)-1:], ".!?") {
			why += "."
		}
		sentences := []string{why}
		switch {
		case c.column(f.Name).Name == "":
			sentences = append(sentences, "It is not in the data, so no results are given by it.")
		case slices.Contains(f.Features, f.Name):
			sentences = append(sentences, "It is a feature of the model.")
		case len(f.Features) > 0:
			sentences = append(sentences, "The model sees it, at least in part, through "+c.labels(f.Features, 6)+".")
		case c.doc.Model.Kind != "column":
			sentences = append(sentences, "It is not a feature, though others may reveal it.")
		}
		if f.Cell != "" {
			sentences = append(sentences, c.link(c.figureOf(f))+" has the results by group.")
		} else if c.column(f.Name).Name != "" {
			sentences = append(sentences, "No results are given by it.")
		}
		terms = append(terms, fact{c.label(f.Name), strings.Join(sentences, " ")})
	}
	c.addTerms("factors", terms)
}

func (c *cardPage) figureOf(f document.Factor) prose.Reference {
	i := slices.IndexFunc(cellOf(c.doc, f.Cell).Figures, func(figure document.Figure) bool { return figure.Only.Value == f.Name })
	return prose.Reference{Cell: f.Cell, Kind: "figure", Number: i + 1}
}

func (c *cardPage) addMetrics() {
	c.addPassage("metrics")
	e, m := c.Evaluation, c.doc.Model
	if e == nil {
		c.say("The data has no target, so the model is not scored.")
		return
	}
	switch {
	case m.Scores:
		c.say("The model's scores only rank rows, so there is no threshold.")
	case m.Positive != "":
		c.say("A row is predicted to be %s if its probability of that is %s or more.", m.Positive, words.Exact(m.Threshold))
	case len(m.Classes) > 0:
		c.say("A row is given its likeliest class. Scores of one class against the rest are averaged equally over the classes.")
	}
	if e.Weight != "" {
		c.say("Rows are weighted by %s.", c.label(e.Weight))
	}
	units := "the scored rows"
	if e.Group != "" {
		units = "whole groups of rows that share their " + c.label(e.Group)
	}
	switch {
	case e.Blocks > 0:
		c.say("The 95%% intervals of the overall scores come from a jackknife over %s of %s.", words.Count(e.Blocks, "random block"), units)
	case e.Resamples == 0:
		c.say("The overall scores have no intervals.")
	default:
		c.say("The 95%% intervals of the overall scores come from %s of %s.", words.Count(e.Resamples, "bootstrap resample"), units)
		c.say("The model is not trained again for these, so they allow for which rows were scored, and not for chance in training.")
	}
	g := &grid{Caption: "What each metric means.", Columns: []column{{Header: "Metric"}, {Header: "Meaning"}}}
	for _, meaning := range e.Metrics {
		g.add(meaning.Label, meaning.Text)
	}
	c.addGrid(g)
}

func (c *cardPage) addEvaluationData() {
	c.addPassage("data_sources")
	if e := c.Evaluation; e != nil {
		switch rows := words.Count(e.Rows, "row"); {
		case e.Unsure:
			c.say("The model is scored on all %s of %s. They may include rows that it was trained on, and then the scores are too good.", rows, e.File)
		case e.Scheme != "":
			c.say("The scores are on %s of %s, by %s. Each row is predicted by a model with the same settings that was trained without it.", rows, e.File, e.Scheme)
			if e.Tuned {
				c.say("Those settings were chosen on these same rows, so the scores may be a little too good.")
			}
		case c.Training != nil:
			c.say("The model is scored on %s of %s, which were held out of training.", rows, e.File)
		default:
			c.say("The model is scored on %s of %s, which the authors declare that it was not trained on.", rows, e.File)
		}
		c.addBalance(e.Balance, "scored")
	}
	data, pointer := c.doc.Data, ""
	data.Findings, pointer = c.withoutCautions(data.Findings)
	c.addData(data)
	c.addMarkdown("", pointer)
}

func (c *cardPage) addTrainingData() {
	c.addPassage("training_data")
	switch t := c.Training; {
	case t == nil && c.Prose["training_data"] == "":
		c.say("The model was trained elsewhere, so its training data is unknown.")
	case t == nil:
		c.say("The model was trained elsewhere, so this is its authors' account.")
	case c.doc.Data.TestRows == 0 && t.Rows == c.Evaluation.Rows:
		c.say("The final model is fitted to all %s described above. The scores come from the folds' models, since it has seen every row.", words.Count(t.Rows, "row"))
	default:
		c.say("The model is fitted to %s of %s.", words.Count(t.Rows, "row"), c.doc.Provenance.Inputs[0].Path)
		c.addBalance(*t, "training")
	}
}

// addBalance describes the target: its classes' balance, or its quartiles.
func (c *cardPage) addBalance(s document.Balance, kind string) {
	if q := s.Quartiles; q != nil {
		c.say("In the %s rows, %s has a median of %s, and its middle half runs from %s to %s.", kind, c.label(c.doc.Data.Target), words.Number(q[1]), words.Number(q[0]), words.Number(q[2]))
		return
	}
	g := &grid{
		Caption: "The balance of classes in the " + kind + " rows.", Folded: len(s.Counts) > foldAbove,
		Columns: []column{{Header: "Class"}, {Header: "Rows", Numeric: true}, {Header: "Share", Numeric: true}},
	}
	for i, count := range s.Counts {
		g.add(c.doc.Model.Classes[i], words.Whole(count), words.Percent(float64(count)/float64(s.Rows)))
	}
	c.addGrid(g)
}
