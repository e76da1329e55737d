package dataset

import (
	"errors"

	"dossier/internal/spec"
	"dossier/table"
)

// A Review is what a build would make of a column, as a feature.
type Review struct {
	// Reason says why it would be left out or refused, and quotes no value. It is empty for a sound feature.
	Reason string
	// Refusal is the build's own message, if there would be one.
	Refusal string
	// Key is whether it is named as an identifier, and Time whether data.time could take it.
	Key, Time bool
	// Mixed is whether data.categorical would answer the refusal of words among its numbers.
	Mixed bool
}

// Review judges a column by the rules of Prepare, and records no fault.
func (l *Loader) Review(c *table.Column) Review {
	r := Review{Reason: l.unsuited(c), Key: namesIdentifier(c.Name)}
	if doubt := l.doubt(c.Name); doubt != "" && r.Reason == "" {
		r.Reason, r.Refusal = "it cannot be read as it is", doubt
		if r.Mixed = l.doubts[c.Name].Mixed; r.Mixed {
			r.Reason = "it has words or signs among its numbers"
		}
	}
	if c.Kind == table.Text && len(c.Levels) > 0 {
		instants := func(trial *Loader) { trial.instants(c) }
		r.Time = l.doubt(c.Name) == "" && dateOrMonth(c.Levels[0]) && l.try(instants) == ""
	}
	switch {
	case r.Reason != "":
	case c.Kind == table.Text:
		if r.Refusal = l.try(func(trial *Loader) { trial.checkSpelling(c.Categorical(), "path") }); r.Refusal != "" {
			r.Reason = "it spells one category in two ways"
		}
	default:
		if r.Refusal = l.try(func(trial *Loader) { trial.checkFinite(c, "path") }); r.Refusal != "" {
			r.Reason = "it has infinite values"
		}
	}
	return r
}

// dateOrMonth spares other text the cost of being parsed.
func dateOrMonth(text string) bool {
	return dateLike().MatchString(text) || dateLike().MatchString(text+"-01")
}

// try runs a check on a copy of the loader, and returns its first fault.
func (l *Loader) try(check func(trial *Loader)) string {
	trial := *l
	trial.file, _ = spec.Parse("", "{}") // that is valid
	trial.node = trial.file.Root
	check(&trial)
	if problems, found := errors.AsType[*spec.Problems](trial.file.Err()); found {
		return problems.Messages()[0]
	}
	return ""
}

// With returns a loader of the same rows, for a data section that differs only in what Prepare reads.
func (l *Loader) With(s Spec) *Loader {
	other := *l
	other.spec = s
	return &other
}
