package report

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"dossier/analyses"
	"dossier/document"
	"dossier/internal/work"
	"dossier/table"
)

func (j *job) run(ctx context.Context) (*document.Document, error) {
	doc := &document.Document{
		Format: document.Format, Generator: generator,
		Title: cmp.Or(j.spec.Title, strings.TrimSuffix(j.source.Name, filepath.Ext(j.source.Name))),
		Data:  j.dataset.Account, Cells: []document.Cell{}, Checks: []document.Check{}, Provenance: j.provenance(),
	}
	in := &analyses.Input{Data: j.data, Seed: uint64(j.spec.Seed)}
	if j.model != nil {
		fitted, err := j.model.Fit(ctx)
		if err != nil {
			return nil, err
		} else if fitted == nil {
			return nil, inputError{j.file.Err()}
		}
		in.Subject, doc.Model = fitted.Subject, fitted.Description
	}
	if err := j.runCells(ctx, in); err != nil {
		return nil, err
	}
	for _, c := range j.cells {
		cell := c.document(j.fillText(c))
		if err := cell.Check(); err != nil {
			return nil, fmt.Errorf("cell %s: %w", c.ID, err)
		}
		doc.Cells = append(doc.Cells, cell)
	}
	if err := j.file.Err(); err != nil {
		return nil, inputError{err}
	}
	return doc, nil
}

// runCells runs the cells that rank features first, since others order their panels by them.
func (j *job) runCells(ctx context.Context, in *analyses.Input) error {
	for _, ranks := range []bool{true, false} {
		for _, c := range j.cells {
			if c.analysis.Ranks != ranks {
				continue
			}
			work.Step(ctx, cmp.Or(c.analysis.Title, "Text"), 0)
			var err error
			if c.result, err = c.options.Run(ctx, in); err != nil {
				return fmt.Errorf("cell %s: %w", c.ID, err)
			}
			if c.result = cmp.Or(c.result, &analyses.Result{}); in.Ranking == nil {
				in.Ranking = c.result.Ranking
			}
		}
	}
	return ctx.Err()
}

func (c *cell) document(markdown string) document.Cell {
	r := c.result
	cell := document.Cell{
		ID: c.ID, Kind: c.analysis.Name, Title: c.analysis.Title, Markdown: markdown, Tables: r.Tables, Listings: r.Listings,
		Figures: append([]document.Figure{}, r.Figures...), Findings: append([]document.Finding{}, r.Findings...),
	}
	if c.Title != nil {
		cell.Title = strings.TrimSpace(*c.Title)
	}
	if cell.Tables == nil {
		cell.Tables = map[string]*table.Table{}
	}
	// The user's caption goes first. Ours still says which rows the numbers came from.
	caption := strings.TrimSpace(c.Caption)
	if caption != "" && !strings.ContainsAny(caption[len(caption)-1:], ".!?") {
		caption += "."
	}
	switch {
	case caption == "":
	case len(cell.Figures) > 0:
		cell.Figures[0].Caption = caption + " " + cell.Figures[0].Caption
	case len(cell.Listings) > 0:
		cell.Listings[0].Caption = caption + " " + cell.Listings[0].Caption
	default:
		cell.Findings = append(cell.Findings, document.Finding{Text: caption})
	}
	return cell
}
