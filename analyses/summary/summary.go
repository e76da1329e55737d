// Package summary gathers the report's main findings and cautions.
package summary

import (
	"context"
	"maps"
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

// broader has, for an analysis that adds detail, the one that answers the same question first.
var broader = map[string]string{
	"tuning": "metrics", "roc": "metrics", "confusion": "metrics", "predictions": "metrics",
	"shap": "importance", "explain": "importance", "ale": "pdp", "sensitivity": "pdp",
}

// Run takes every caution once, and the first finding of each cell that does more than add detail.
func (*Options) Run(_ context.Context, in *analyses.Input) (*analyses.Result, error) {
	r, kinds := &analyses.Result{}, slices.Collect(maps.Values(in.Kinds))
	for _, f := range in.Findings {
		if !f.Caution && slices.Contains(kinds, broader[in.Kinds[f.From]]) {
			continue
		}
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
