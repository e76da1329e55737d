package linear

import (
	"context"

	"dossier/internal/num"
	"dossier/internal/work"
)

// A roundedStrip is a strip in half the bytes.
type roundedStrip [stripRows]float32

// With over roundedSlots numbers in a row, a gradient mostly waits for memory.
const roundedSlots = 64

// A tracker follows the loss of a fit that has only numbers, in single precision. It works out just the changes
// since it was last asked, so its errors shrink with the steps, and those that it has made remain as they are.
type tracker struct {
	*Fit
	// strips has each batch's centred slots, and then zeros up to a multiple of four.
	strips [][]roundedStrip
	// The rest is what it has reached, for each free output: by slot, and then by row.
	coefficients, descents [][]float64
	scores, residuals      [][]float64
}

func (f *Fit) newTracker() *tracker {
	n, slots := len(f.rows), (f.dense+3)&^3
	t := &tracker{
		Fit: f, strips: num.Matrix[roundedStrip]((n+stripRows-1)/stripRows, slots),
		coefficients: num.Matrix[float64](f.free, f.dense), descents: num.Matrix[float64](f.free, f.dense),
		scores: num.Matrix[float64](f.free, n), residuals: num.Matrix[float64](f.free, n),
	}
	blocks := work.Blocks{Rows: n, Size: blockRows} // memory delivers long runs sooner
	work.Share(blocks.Len(), work.Workers(blocks.Len()), func(_, i int) {
		for slot := range f.dense {
			for start, end := blocks.Bounds(i); start < end; start += stripRows {
				values, centre := f.run(slot, start, min(stripRows, end-start))
				round(&t.strips[start/stripRows][slot], values, centre)
			}
		}
	})
	return t
}

// expand gives no Hessian.
func (t *tracker) expand(ctx context.Context) (expansion, error) {
	moves := num.Matrix[float32](t.free, len(t.strips[0]))
	for k, reached := range t.coefficients {
		for slot := range reached {
			moves[k][slot] = float32(t.beta[k*t.terms+slot] - reached[slot])
			reached[slot] += float64(moves[k][slot])
		}
	}
	change, err := t.sum(ctx, 1, false, func(b *batch, p *part, start, end int) { t.follow(b, p, start, end, moves) })
	for k, descent := range t.descents {
		addScaled(descent, change.descents[k], 1)
	}
	return t.penalise(t.byTerm(part{loss: change.loss, descents: t.descents})), err
}

// follow moves a strip of rows. It adds their loss to a part, and the change in their descent.
func (t *tracker) follow(b *batch, p *part, start, end int, moves [][]float32) {
	b.take(start, end)
	strips, changes := t.strips[start/stripRows], &b.changes
	for k, responses := range b.responses[len(b.responses)-t.free:] {
		combine(changes, strips, moves[k])
		scores := t.scores[k][start:end]
		for row := range scores {
			scores[row] += float64(changes[row])
		}
		copy(responses, scores)
	}
	b.compare(t.target.Values[start:end])
	p.loss += b.loss
	for k, now := range b.residuals {
		residuals := t.residuals[k][start:end]
		for row := range residuals {
			change := now[row] - residuals[row] + negligible - negligible
			changes[row], residuals[row] = float32(change), residuals[row]+change
		}
		project(b.products, strips, changes)
		for slot := range p.descents[k] {
			p.descents[k][slot] += float64(b.products[slot])
		}
	}
}

// Adding negligible and taking it away turns what is under 1e-26 into 0. Some CPUs are very slow with the least float32s.
const negligible = 1e-10

// descendRounded takes its gradients from a tracker. Near the end it measures how far off those
// are, and corrects the rest by as much. It stops with the true expansion, by which the fit is judged.
func (s *search) descendRounded(ctx context.Context) error {
	rounded, offset := s.newTracker(), expansion{descent: make([]float64, len(s.beta))}
	corrected := func(ctx context.Context, withHessian bool) (expansion, error) {
		at, err := rounded.expand(ctx)
		if at.add(offset, 1); withHessian && err == nil {
			var exact expansion
			exact, err = s.expand(ctx, true)
			at.hessian = exact.hessian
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
