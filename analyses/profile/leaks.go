package profile

import (
	"context"

	"dossier/analyses"
	"dossier/table"
)

// Leaks returns the cell's table leakage alone, for the given features: how much of the target each gives away, most first.
func Leaks(ctx context.Context, in *analyses.Input, features []*table.Column) (*table.Table, error) {
	leaks, err := findLeaks(ctx, in, features, sample(in))
	return table.Of(leaks), err
}
