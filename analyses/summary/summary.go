// Package summary gathers the report's main findings and cautions.
package summary

import (
	"context"
	"slices"

	"dossier/analyses"
	"dossier/document"
)

// Analysis describes the cell.
var Analysis = analyses.Analysis{
	Name:  "summary",
	Title: "Summary",
	Help:  "What are the report's main findings and cautions?",
	Turn:  analyses.Last,
	New:   func() analyses.Cell { return &Options{} },
}

// Options are the cell's keys. It has none of its own.
type Options struct{}

// Check accepts any report.
func (*Options) Check(*analyses.Data) []analyses.Problem { return nil }

// Run takes each cell's first finding, and every caution once.
func (*Options) Run(_ context.Context, in *analyses.Input) (*analyses.Result, error) {
	r := &analyses.Result{}
	for _, f := range in.Findings {
		if !slices.ContainsFunc(r.Findings, func(taken document.Finding) bool {
			return taken.Text == f.Text || !f.Caution && !taken.Caution && taken.From == f.From
		}) {
			r.Findings = append(r.Findings, f)
		}
	}
	if r.Findings == nil {
		r.Say("The report has no other analysis to sum up.")
	}
	return r, nil
}
