package render

import (
	"strconv"
	"strings"

	"dossier/document"
	"dossier/internal/prose"
	"dossier/table"
)

// A page is a document as a run of blocks, which each template writes in its own markup.
type page struct {
	Title, Lede, Generator string
	Facts                  []fact
	Contents               []prose.Heading
	Blocks                 []block

	anchors        prose.Anchors
	figures, grids int
}

type fact struct{ Name, Value string }

// A block has exactly one field set.
type block struct {
	Heading                  *prose.Heading
	Paragraph, Caution, Code string
	Prose                    *prose.Passage
	Figure                   *figure
	Grid                     *grid
}

type figure struct {
	document.Figure
	Number int
	// name is unique in the report, and suits a file.
	name   string
	tables map[string]*table.Table
}

func newPage(doc *document.Document) (*page, error) {
	p := &page{Title: doc.Title, Generator: doc.Generator, anchors: prose.Anchors{}}
	p.anchors.For(doc.Title)
	p.introduce(doc)
	for _, cell := range doc.Cells {
		if err := p.addCell(cell); err != nil {
			return nil, err
		}
	}
	p.addData(doc.Data)
	if doc.Model != nil {
		p.addHeading("The model")
		p.addFindings(doc.Model.Findings, false)
		p.addFindings(doc.Model.Findings, true)
	}
	p.addProvenance(doc.Provenance)
	return p, nil
}

func (p *page) addCell(cell document.Cell) error {
	if cell.Title != "" {
		p.addHeading(cell.Title)
	}
	if cell.Markdown != "" {
		passage, err := prose.NewPassage(cell.Markdown, cell.ID, p.anchors)
		if err != nil {
			return err
		}
		for _, h := range passage.Headings {
			if h.Level == 2 || h.Level == 3 && len(p.Contents) > 0 {
				p.Contents = append(p.Contents, h)
			}
		}
		p.Blocks = append(p.Blocks, block{Prose: &passage})
	}
	p.addFindings(cell.Findings, false)
	for i, f := range cell.Figures {
		name := cell.ID
		if i > 0 {
			name += "." + strconv.Itoa(i+1)
		}
		p.figures++
		p.Blocks = append(p.Blocks, block{Figure: &figure{f, p.figures, name, cell.Tables}})
	}
	for _, listing := range cell.Listings {
		p.addGrid(listed(listing, cell.Tables[listing.Table]))
	}
	p.addFindings(cell.Findings, true)
	return nil
}

func (p *page) addHeading(text string) {
	h := prose.Heading{Level: 2, Text: text, Anchor: p.anchors.For(text)}
	p.Contents, p.Blocks = append(p.Contents, h), append(p.Blocks, block{Heading: &h})
}

// addFindings adds either the cautions, one by one, or the other findings as a paragraph.
func (p *page) addFindings(findings []document.Finding, cautions bool) {
	var sentences []string
	for _, f := range findings {
		if f.Caution && cautions {
			p.Blocks = append(p.Blocks, block{Caution: f.Text})
		} else if !f.Caution && !cautions {
			sentences = append(sentences, f.Text)
		}
	}
	if len(sentences) > 0 {
		p.Blocks = append(p.Blocks, block{Paragraph: strings.Join(sentences, " ")})
	}
}

func (p *page) addGrid(g *grid) {
	p.grids++
	g.Number = p.grids
	p.Blocks = append(p.Blocks, block{Grid: g})
}
