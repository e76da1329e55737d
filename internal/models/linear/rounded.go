package linear

import (
	"context"

	"dossier/internal/num"
	"dossier/internal/work"
)

// A roundedQuartet has a quartet's centred numbers in half the bytes.
type roundedQuartet [4][stripRows]float32

// With over roundedSlots numbers in a row, a gradient mostly waits for memory.
const roundedSlots = 64

// round copies the quartets of each full batch, in the order in which they are read.
func (f *Fit) round() [][]roundedQuartet {
	batches := num.Matrix[roundedQuartet](len(f.rows)/stripRows, f.dense/4)
	work.Share(len(batches), work.Workers(len(batches)), func(_, i int) {
		var q quartet
		for j := range batches[i] {
			q = f.quartet(4*j, i*stripRows)
			roundFour(&batches[i][j], &q)
		}
	})
	return batches
}

// descendRounded takes its gradients from a rounded copy of the numbers. Near the end it measures how far
// off those are, and corrects the rest by as much. It stops with the true expansion, by which the fit is judged.
func (s *search) descendRounded(ctx context.Context) error {
	rounded, offset := s.round(), expansion{descent: make([]float64, len(s.beta))}
	corrected := func(ctx context.Context, withHessian bool) (expansion, error) {
		s.rounded = rounded
		at, err := s.expand(ctx, withHessian)
		if s.rounded = nil; err == nil {
			at.add(offset, 1)
		}
		return at, err
	}
	if err := s.start(ctx, corrected); err != nil {
		return err
	}
	for _, share := range []float64{1e-12, arrived} {
		if err := s.descend(ctx, share, corrected); err != nil {
			return err
		}
		exact, err := s.expand(ctx, false)
		if err != nil {
			return err
		}
		offset.add(exact, 1)
		offset.add(s.at, -1)
		s.aim(exact)
	}
	return nil
}
