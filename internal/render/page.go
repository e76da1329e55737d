package render

import (
	"cmp"
	"slices"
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
	places         map[string]place
	gathered       []*point
}

type fact struct{ Name, Value string }

// A block has exactly one field set.
type block struct {
	Heading                  *prose.Heading
	Paragraph, Caution, Code string
	Prose                    *prose.Passage
	Figure                   *figure
	Grid                     *grid
	Points                   *points
}

// points are findings gathered from other cells, each with a link to its place.
type points struct {
	Cautions bool
	Items    []*point
}

type point struct {
	Text string
	// Place is filled in once the whole page is laid out.
	Place place
	from  string
}

// A place is where a cell's first figure, else its first table, else its heading stands.
type place struct {
	Name string
	// Anchor is for HTML. Section is the heading's, since Markdown can link to nothing else.
	Anchor, Section string
}

type figure struct {
	document.Figure
	Number int
	// name is unique in the report, and suits a file.
	name   string
	tables map[string]*table.Table
}

func newPage(doc *document.Document) (*page, error) {
	p := &page{Title: doc.Title, Generator: doc.Generator, anchors: prose.Anchors{}, places: map[string]place{}}
	p.anchors.For(doc.Title)
	p.introduce(doc)
	for _, cell := range doc.Cells {
		start := len(p.Blocks)
		if err := p.addCell(cell); err != nil {
			return nil, err
		}
		p.places[cell.ID] = placeOf(p.Blocks[start:])
	}
	start := len(p.Blocks)
	p.addData(doc.Data)
	p.places[document.FromData] = placeOf(p.Blocks[start : start+1])
	if doc.Model != nil {
		p.addHeading("The model")
		p.places[document.FromModel] = placeOf(p.Blocks[len(p.Blocks)-1:])
		p.addFindings(doc.Model.Findings, false)
		p.addFindings(doc.Model.Findings, true)
	}
	p.addProvenance(doc.Provenance)
	for _, item := range p.gathered {
		item.Place = p.places[item.from]
	}
	return p, nil
}

func placeOf(blocks []block) (at place) {
	for _, b := range slices.Backward(blocks) {
		switch {
		case b.Figure != nil:
			at.Name, at.Anchor = "Figure "+strconv.Itoa(b.Figure.Number), "figure:"+strconv.Itoa(b.Figure.Number)
		case b.Grid != nil:
			at.Name, at.Anchor = "Table "+strconv.Itoa(b.Grid.Number), "table:"+strconv.Itoa(b.Grid.Number)
		case b.Heading != nil:
			at = place{cmp.Or(at.Name, b.Heading.Text), cmp.Or(at.Anchor, b.Heading.Anchor), b.Heading.Anchor}
		}
	}
	return at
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
	list := &points{Cautions: cautions}
	for _, f := range findings {
		switch {
		case f.Caution != cautions:
		case f.From != "":
			list.Items = append(list.Items, &point{Text: f.Text, from: f.From})
		case cautions:
			p.Blocks = append(p.Blocks, block{Caution: f.Text})
		default:
			sentences = append(sentences, f.Text)
		}
	}
	if len(list.Items) > 0 {
		p.Blocks, p.gathered = append(p.Blocks, block{Points: list}), append(p.gathered, list.Items...)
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
