// Package summary gathers the report's main findings and cautions.
package summary

import (
	"context"
	"maps"
	"slices"

	"dossier/analyses"
	"dossier/document"
	"dossier/internal/num"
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

// short is how many findings a summary holds before it leaves out detail.
const short = 8

// Run takes every caution once, and each cell's first finding.
func (*Options) Run(_ context.Context, in *analyses.Input) (*analyses.Result, error) {
	r, count := &analyses.Result{}, 0
	for _, f := range in.Findings {
		if !slices.ContainsFunc(r.Findings, func(taken document.Finding) bool {
			return taken.Text == f.Text || !f.Caution && !taken.Caution && taken.From == f.From
		}) {
			r.Findings, count = append(r.Findings, f), count+num.Bit(!f.Caution)
		}
	}
	if kinds := slices.Collect(maps.Values(in.Kinds)); count > short {
		r.Findings = slices.DeleteFunc(r.Findings, func(f document.Finding) bool { return !f.Caution && slices.Contains(kinds, broader[in.Kinds[f.From]]) })
	}
	if r.Findings == nil {
		r.Say("The report has no other analysis to sum up.")
	}
	return r, nil
}
