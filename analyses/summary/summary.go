// Package summary gathers the report's main findings and cautions.
package summary

import (
	"context"
	"maps"
	"slices"
	"strings"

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

// Run takes the cautions, and the first finding of each cell that does more than add detail.
func (*Options) Run(_ context.Context, in *analyses.Input) (*analyses.Result, error) {
	r, kinds := &analyses.Result{}, slices.Collect(maps.Values(in.Kinds))
	for _, f := range in.Findings {
		detail := slices.Contains(kinds, broader[in.Kinds[f.From]])
		opening, _, _ := strings.Cut(f.Text, ",")
		covers := func(taken document.Finding) bool {
			if f.Caution { // one that opens as an earlier one does is the same warning, with other particulars
				return taken.Text == f.Text || detail && strings.HasPrefix(taken.Text, opening)
			}
			return taken.Text == f.Text || !taken.Caution && taken.From == f.From
		}
		if (f.Caution || !detail) && !slices.ContainsFunc(r.Findings, covers) {
			r.Findings = append(r.Findings, f)
		}
	}
	if r.Findings == nil {
		r.Say("The report has no other analysis to sum up.")
	}
	return r, nil
}
