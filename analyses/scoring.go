package analyses

import (
	"cmp"
	"context"
	"sync"

	"dossier/internal/metric"
	"dossier/internal/num"
	"dossier/internal/resample"
	"dossier/internal/words"
	"dossier/model"
)

// Scoring is embedded in a cell's options to make it a [Scorer].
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

// readyScorers are those of the holdout that was scored last.
type readyScorers struct {
	sync.Mutex
	holdout *model.Holdout
	scorers metric.Scorers
}

// Remembering returns a subject whose copies sort the held-out rows only once.
func (s Subject) Remembering() Subject {
	s.ready = &readyScorers{}
	return s
}

// Scorers prepares every metric that suits, for each round of a holdout.
func (s Subject) Scorers(h *model.Holdout) metric.Scorers {
	ready := cmp.Or(s.ready, &readyScorers{})
	ready.Lock()
	defer ready.Unlock()
	if ready.holdout != h {
		ready.holdout, ready.scorers = h, metric.NewScorers(h.Rounds)
	}
	return ready.scorers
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

// Estimates returns each metric with its interval, averaged over the scorers. A resample weighs a row the same in each.
func Estimates(ctx context.Context, t model.Target, resamples int, seed num.Seed, scorers ...*metric.Scorer) ([]resample.Estimate, error) {
	bases := scorers[0].Bases()
	estimates, err := resample.Bootstrap(ctx, t, resamples, seed, metric.Scorers(scorers).Scores)
	for i, e := range estimates {
		estimates[i] = e.Widen(bases[i] * resample.Worth(t.Weights, len(t.Values)))
	}
	return estimates, err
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
