package linear

import (
	"context"

	"dossier/internal/num"
	"dossier/internal/work"
)

// A roundedStrip has centred numbers in half the bytes.
type roundedStrip [stripRows]float32

// With over roundedSlots numbers in a row, a gradient mostly waits for memory.
const roundedSlots = 64

// round copies the dense slots of each full batch, in the order in which they are read.
func (f *Fit) round() [][]roundedStrip {
	batches := num.Matrix[roundedStrip](len(f.rows)/stripRows, f.dense)
	work.Share(len(batches), work.Workers(len(batches)), func(_, i int) {
		for slot := range batches[i] {
			values, centre := f.run(slot, i*stripRows, stripRows)
			rounded := &batches[i][slot]
			for row, x := range (*strip)(values) {
				rounded[row] = float32(x - centre)
			}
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
