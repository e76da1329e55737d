// Package external asks another program or a server for predictions.
package external

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"dossier/internal/work"
	"dossier/model"
	"dossier/table"
)

// A backend answers for one batch of rows.
type backend interface {
	ask(ctx context.Context, request []byte) ([]byte, error)
	// explain adds what the backend knows to an error, and takes out any secret.
	explain(err error) error
}

// A Model asks its backend about each distinct row once, in batches, one at a time.
type Model struct {
	// Classes orders the entries of a reply whose rows are objects.
	Classes []string
	// Outputs is how many numbers the last reply had for each row.
	Outputs int

	backend backend
	encode  func(*table.Table) []byte
	parse   func(reply []byte, rows int, classes []string) (model.Predictions, error)
	batch   int
	// last is the table last asked about.
	last *table.Table
	mu   sync.Mutex
}

// Predict returns as many outputs as the backend gives.
func (m *Model) Predict(ctx context.Context, features *table.Table) (model.Predictions, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	distinct, positions := features.Unique()
	var all model.Predictions
	batches := slices.Collect(slices.Chunk(distinct, m.batch))
	encode := func(i int) []byte {
		if i == len(batches) {
			return nil
		}
		return m.encode(features.Take(batches[i]))
	}
	next := encode(0)
	for i, rows := range batches {
		var reply []byte
		var err error
		request := next // the one after it is written while the backend works
		work.All(func() { reply, err = m.backend.ask(ctx, request) }, func() { next = encode(i + 1) })
		var p model.Predictions
		if err == nil {
			p, err = m.parse(reply, len(rows), m.Classes)
		}
		if err == nil && all != nil && len(p) != len(all) {
			err = fmt.Errorf("it gave %d numbers per row, and then %d", len(all), len(p))
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil {
			return nil, m.backend.explain(err)
		}
		all = all.Append(p)
	}
	m.Outputs, m.last = len(all), features
	for output := range all {
		all[output] = table.Take(all[output], positions)
	}
	return all, nil
}
