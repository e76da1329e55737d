package report

import (
	"dossier/analyses"
	"dossier/analyses/coefficients"
	"dossier/analyses/importance"
	"dossier/analyses/metrics"
	"dossier/analyses/pdp"
	"dossier/analyses/predictions"
	"dossier/analyses/sensitivity"
	"dossier/analyses/text"
	"dossier/analyses/tuning"
)

// Analyses lists the built-in analyses.
func Analyses() []analyses.Analysis {
	return []analyses.Analysis{
		text.Analysis,
		tuning.Analysis,
		metrics.Analysis,
		coefficients.Analysis,
		importance.Analysis,
		pdp.Analysis,
		sensitivity.Analysis,
		predictions.Analysis,
	}
}
