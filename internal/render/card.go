package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"dossier/document"
	"dossier/internal/prose"
	"dossier/internal/words"
)

// A cardPage lays a document out in the sections of Mitchell and others (2019).
type cardPage struct {
	*page
	*document.Card
	label func(column string) string
	doc   *document.Document
	// cautions are those of the whole report, which stand together under the caveats.
	cautions []document.Finding
	err      error
}

// cardNames has the reader's names for the keys that can be missing.
var cardNames = map[string]string{
	"owners": "owners", "licence": "licence", "citation": "citation", "intended_use": "intended use", "out_of_scope": "out-of-scope use", "factors": "factors",
	"data_sources": "data sources", "training_data": "training data", "ethical_considerations": "ethical considerations", "limits": "limits",
}

// caveats names the last section among the places. No cell's id can be the same.
const caveats = ":caveats"

// foldAbove is the most groups or classes that a table shows unasked.
const foldAbove = 12

func (p *page) addCard(doc *document.Document) error {
	c := &cardPage{page: p, Card: doc.Card, doc: doc, label: doc.Labeller()}
	c.gatherCautions()
	c.addHeadline()
	if len(c.Missing) > 0 {
		var names []string
		for _, key := range c.Missing {
			names = append(names, cmp.Or(cardNames[key], key))
		}
		p.Blocks = append(p.Blocks, block{Caution: "This card is not complete. Missing: " + words.And(names) + "."})
	}
	for _, cell := range leadingCells(doc) {
		c.err = cmp.Or(c.err, p.addCell(cell))
	}
	c.addCells(document.InFront)
	for _, section := range []struct {
		name        document.Section
		title, from string
		add         func()
	}{
		{document.InModelDetails, "Model details", document.FromModel, c.addDetails},
		{document.InIntendedUse, "Intended use", "", c.addUses},
		{document.InFactors, "Factors", "", c.addFactors},
		{document.InMetrics, "Metrics", "", c.addMetrics},
		{document.InEvaluationData, "Evaluation data", document.FromData, c.addEvaluationData},
		{document.InTrainingData, "Training data", "", c.addTrainingData},
		{document.InAnalyses, "Quantitative analyses", "", func() {}},
		{document.InEthics, "Ethical considerations", "", func() { c.addPassage("ethical_considerations") }},
		{document.InCaveats, "Caveats and recommendations", caveats, c.addCaveats},
	} {
		p.addHeading(section.title)
		start := len(p.Blocks)
		p.notePlaces(section.from, p.Blocks[start-1:])
		p.depth++
		section.add()
		c.addCells(section.name)
		if p.depth--; len(p.Blocks) == start {
			c.say("This card has none.")
		}
	}
	return c.err
}

// gatherCautions takes each caution once, with its source.
func (c *cardPage) gatherCautions() {
	take := func(from string, findings []document.Finding) {
		for _, f := range findings {
			if f.Caution && f.From == "" && !slices.ContainsFunc(c.cautions, func(taken document.Finding) bool { return taken.Text == f.Text }) {
				f.From = from
				c.cautions = append(c.cautions, f)
			}
		}
	}
	take(document.FromModel, c.doc.Model.Findings)
	take(document.FromData, c.doc.Data.Findings)
	for _, cell := range c.doc.Cells {
		take(cell.ID, cell.Findings)
	}
}

// withoutCautions returns the other findings, and a sentence of Markdown that leads to the cautions, if there are any.
func (c *cardPage) withoutCautions(findings []document.Finding) (others []document.Finding, pointer string) {
	others = slices.DeleteFunc(slices.Clone(findings), func(f document.Finding) bool { return f.Caution })
	if n := len(findings) - len(others); n > 0 {
		pointer = fmt.Sprintf("**%s** under %s %s here.", words.Count(n, "caution"), c.link(prose.Reference{Cell: caveats, Number: 1}), words.Plural(n, "applies", "apply"))
	}
	return others, pointer
}

// link returns Markdown that names a place.
func (c *cardPage) link(r prose.Reference) string { return prose.Link(c.refer(r, "")) }

func (c *cardPage) addCells(section document.Section) {
	for _, cell := range c.doc.Cells {
		if cmp.Or(c.Sections[cell.ID], document.InAnalyses) != section {
			continue
		}
		var pointer string
		cell.Findings, pointer = c.withoutCautions(cell.Findings)
		cell.Markdown = prose.Demote(cell.Markdown, 2+c.depth)
		cell.Source = "" // a card's readers are not its authors
		if slices.ContainsFunc(c.Factors, func(f document.Factor) bool { return f.Cell == cell.ID }) {
			cell.Listings = slices.Clone(cell.Listings)
			for i, l := range cell.Listings {
				cell.Listings[i].Folded = len(l.Rows) > foldAbove
			}
		}
		start := len(c.Blocks)
		c.err = cmp.Or(c.err, c.addCell(cell))
		c.notePlaces(cell.ID, c.Blocks[start:])
		c.addMarkdown("", pointer)
	}
}

// say adds a sentence of ours to the paragraph in hand, or else starts one.
func (c *cardPage) say(format string, args ...any) {
	if c.Blocks[len(c.Blocks)-1].Paragraph == "" {
		c.Blocks = append(c.Blocks, block{})
	}
	last := &c.Blocks[len(c.Blocks)-1]
	last.Paragraph = strings.TrimSpace(last.Paragraph + " " + fmt.Sprintf(format, args...))
}

// addMarkdown adds a passage below the current heading. The key keeps its footnotes apart.
func (c *cardPage) addMarkdown(key, markdown string) {
	if markdown != "" {
		c.err = cmp.Or(c.err, c.addCell(document.Cell{ID: "card." + key, Markdown: prose.Demote(markdown, 2+c.depth)}))
	}
}

// addPassage adds what the authors wrote under a key, or else says that it is missing, if it is needed.
func (c *cardPage) addPassage(key string) {
	if slices.Contains(c.Missing, key) {
		c.addMarkdown(key, "*Missing: "+cardNames[key]+".*")
	}
	c.addMarkdown(key, c.Prose[key])
}

// addSubsection adds a passage under its own heading.
func (c *cardPage) addSubsection(title, key string) {
	if c.Prose[key] != "" || slices.Contains(c.Missing, key) {
		c.addHeading(title)
		c.depth++
		c.addPassage(key)
		c.depth--
	}
}

// addTerms adds a list of names, each with some Markdown, which is run into one line. One with none is left out.
func (c *cardPage) addTerms(key string, terms []fact) {
	var list strings.Builder
	for _, term := range terms {
		if term.Value != "" {
			fmt.Fprintf(&list, "- **%s:** %s\n", prose.Escape(term.Name), strings.Join(strings.Fields(term.Value), " "))
		}
	}
	if c.addMarkdown(key, list.String()); c.err == nil && list.Len() > 0 {
		passage := c.Blocks[len(c.Blocks)-1].Prose
		passage.HTML = strings.Replace(strings.ReplaceAll(passage.HTML, ":</strong> ", "</strong> "), "<ul>", `<ul class="terms">`, 1)
	}
}

func (c *cardPage) addUses() {
	c.addPassage("intended_use")
	c.addSubsection("Out-of-scope use", "out_of_scope")
}

func (c *cardPage) addCaveats() {
	c.addPassage("limits")
	c.addFindings(c.cautions, true)
	c.addSubsection("Recommendations", "recommendations")
}
