// Package report builds a report from a spec. It is Dossier's Go API.
//
//	doc, err := report.Build(ctx, "churn.yaml", report.Options{})
//	…
//	written, err := report.Write(ctx, doc, "_churn", report.HTML)
package report

import (
	"context"
	"errors"

	"dossier/document"
	"dossier/internal/work"
)

// Version is Dossier's version.
const Version = "0.1.0"

// ErrInput matches the errors that come from a bad, unsupported or untrusted spec, file or option.
var ErrInput = errors.New("bad input")

type inputError struct{ error }

func (inputError) Is(target error) bool { return target == ErrInput }
func (e inputError) Unwrap() error      { return e.error }

// Options are what a build takes besides its spec.
type Options struct {
	// Params replace the defaults in the spec's params. A path given here may lie anywhere.
	Params map[string]string
	// Trust lets the spec read files outside its git work tree or folder.
	Trust bool
	// Progress, if set, hears how far each step has come, from any goroutine.
	// A total of 0 means that the step's length is unknown.
	Progress func(step string, done, total int)
}

// Validate checks a spec against its data, without training, and returns all of its problems in one error.
func Validate(ctx context.Context, specPath string, options Options) error {
	_, err := prepare(work.Watch(ctx, options.Progress), specPath, options)
	return err
}

// Build validates a spec, trains its model and runs its analyses.
func Build(ctx context.Context, specPath string, options Options) (*document.Document, error) {
	ctx = work.Watch(ctx, options.Progress)
	j, err := prepare(ctx, specPath, options)
	if err != nil {
		return nil, err
	}
	return j.run(ctx)
}
