package model

import (
	"context"

	"dossier/table"
)

// A Replacer computes what [Replaced] defines, faster than its plain loop.
type Replacer interface {
	Replace(ctx context.Context, features *table.Table, replacements []*table.Column) ([]Predictions, error)
}

// Replaced returns, for each column, the predictions with it in place of the feature of its name.
func Replaced(ctx context.Context, m Model, features *table.Table, replacements []*table.Column) ([]Predictions, error) {
	if fast, ok := m.(Replacer); ok {
		return fast.Replace(ctx, features, replacements)
	}
	results := make([]Predictions, len(replacements))
	for i, c := range replacements {
		var err error
		if results[i], err = m.Predict(ctx, features.With(c)); err != nil {
			return nil, err
		}
	}
	return results, nil
}
