package analyses

import (
	"dossier/internal/resample"
	"dossier/internal/words"
	"dossier/model"
)

// Scoring, embedded in a cell's options, makes it a [Scorer].
type Scoring struct{}

// Scores is always true.
func (Scoring) Scores() bool { return true }

// Scored is held-out predictions, one for each scored row.
type Scored struct {
	model.Trial
	*model.Holdout
}

// Scored returns the test rows, or the first repeat's folds pooled. It adds any caution about them to the result.
func (s Subject) Scored(r *Result) (Scored, error) {
	h, err := s.Holdout()
	if err != nil {
		return Scored{}, err
	}
	if h.Caution != "" {
		r.Caution("%s", h.Caution)
	}
	return Scored{h.Rounds[0].Pooled(), h}, nil
}

// Caption ends a caption by saying which rows were scored.
func (s Scored) Caption() string {
	text := " On " + s.Source
	if s.Scheme != "" {
		text += ", from " + s.Scheme
	}
	if len(s.Rounds) > 1 {
		text += " (the first repeat)"
	}
	if s.Target.Weights != nil {
		text += ", with their weights"
	}
	return text + "."
}

// Resamples returns a cell's number of bootstrap resamples, which by default suits the rows.
func Resamples(given *int, rows int) int {
	if given != nil {
		return *given
	}
	return resample.Default(rows)
}

// Intervals says, for a caption, how intervals were made. It is empty without resamples.
func Intervals(resamples int, t model.Target) string {
	switch {
	case resamples == 0:
		return ""
	case t.Groups != nil:
		return " The 95% intervals come from " + words.Count(resamples, "resample") + " of whole groups."
	}
	return " The 95% intervals come from " + words.Count(resamples, "resample") + " of the rows."
}

// Refuse returns one problem, at a path in the cell's options, if the condition holds.
func Refuse(condition bool, message string, path ...string) []Problem {
	if condition {
		return []Problem{{path, message}}
	}
	return nil
}
