// Package text is the cell for the author's own prose.
package text

import (
	"context"

	"dossier/analyses"
)

// Analysis describes the cell.
var Analysis = analyses.Analysis{
	Name: "text",
	Help: "Your own prose, in Markdown, with inline values such as {{ importance.scores.feature }}",
	New:  func() analyses.Cell { return &Options{} },
}

// Options are the cell's keys. The report fills in the body's inline values once every cell has run.
type Options struct {
	Body string `spec:"body,required,bare,verbatim" foreign:"text markdown content" help:"the Markdown; it may also stand in place of this map"`
}

// Check accepts any text.
func (*Options) Check(*analyses.Data) []analyses.Problem { return nil }

// Run has nothing to compute.
func (*Options) Run(context.Context, *analyses.Input) (*analyses.Result, error) {
	return &analyses.Result{}, nil
}
