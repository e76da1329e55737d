package linear

import (
	"context"
	"slices"

	"dossier/internal/num"
	"dossier/internal/work"
	"dossier/model"
)

// An expansion is the loss at some coefficients, minus its gradient, and, if asked for, the lower triangle of its Hessian.
type expansion struct {
	loss    float64
	descent []float64
	hessian [][]float64
}

// add leaves the Hessian as it is.
func (e *expansion) add(other expansion, times float64) {
	e.loss += float64(times * other.loss)
	addScaled(e.descent, other.descent, times)
}

// A part is the same for some of the rows, by slot and without the penalty.
type part struct {
	loss     float64
	descents [][]float64
	pairs    []triangle
}

func (f *Fit) expand(ctx context.Context, withHessian bool) (expansion, error) {
	return f.estimate(ctx, 1, withHessian)
}

// estimate expands one strip of rows in every so many, and counts it so many times.
func (f *Fit) estimate(ctx context.Context, every int, withHessian bool) (expansion, error) {
	sum, err := f.sum(ctx, every, withHessian, (*batch).expand)
	if err != nil {
		return expansion{}, err
	}
	if withHessian && f.isFlat() {
		sum.pairs = f.flatPairs(sum.pairs[0])
	}
	return f.penalise(f.byTerm(sum)), nil
}

// sum adds up what one strip of rows in every so many adds to a part, and counts it so many times.
func (f *Fit) sum(ctx context.Context, every int, withHessian bool, add func(b *batch, p *part, start, end int)) (part, error) {
	// At most eight blocks, whatever the thread count: each holds a whole Hessian.
	n := len(f.rows)
	blocks := work.Blocks{Rows: n, Size: max(blockRows, (n/(8*stripRows)+1)*stripRows)}
	parts, batches := f.newParts(blocks.Len(), withHessian), make([]*batch, work.Workers(blocks.Len()))
	work.Share(len(parts), len(batches), func(worker, i int) {
		if batches[worker] == nil {
			batches[worker] = f.newBatch()
		}
		for start, end := blocks.Bounds(i); start < end && ctx.Err() == nil; start += every * stripRows {
			add(batches[worker], &parts[i], start, min(start+stripRows, end))
		}
	})
	sum := parts[0]
	for _, p := range parts[1:] {
		sum.add(p, 1)
	}
	if every > 1 {
		sum.add(sum, float64(every-1))
	}
	return sum, ctx.Err()
}

func (f *Fit) penalise(e expansion) expansion {
	for i, b := range f.beta {
		if i%f.terms > 0 {
			e.loss += f.trainer.L2 * b * b / 2
			e.descent[i] -= float64(f.trainer.L2 * b)
			if e.hessian != nil {
				e.hessian[i][i] += f.trainer.L2
			}
		}
	}
	return e
}

func (p *part) add(other part, times float64) {
	p.loss += float64(times * other.loss)
	for k, descent := range other.descents {
		addScaled(p.descents[k], descent, times)
	}
	for i, pair := range other.pairs {
		addScaled(p.pairs[i], pair, times)
	}
}

func (f *Fit) newParts(count int, withHessian bool) []part {
	pairs := num.Bit(withHessian)
	if !f.isFlat() {
		pairs *= f.free * (f.free + 1) / 2
	}
	parts := make([]part, count)
	for i, cells := range num.Matrix[float64](count*pairs, triangleCells(len(f.termOf))) {
		parts[i/pairs].pairs = append(parts[i/pairs].pairs, cells)
	}
	for i := range parts {
		parts[i].descents = num.Matrix[float64](f.free, len(f.termOf))
	}
	return parts
}

// expand adds a strip of rows to a part.
func (b *batch) expand(p *part, start, end int) {
	b.load(start, end)
	p.loss += b.loss
	if b.descend(p.descents); p.pairs != nil {
		b.curve(p.pairs)
	}
}

// isFlat reports whether every class is equally likely in every row, as at the start. One triangle then gives all the pairs.
func (f *Fit) isFlat() bool {
	return f.target.Task == model.Multiclass && !slices.ContainsFunc(f.beta, func(b float64) bool { return b != 0 })
}

// flatPairs scales Σ w·x·xᵀ for each pair of free outputs.
func (f *Fit) flatPairs(products triangle) (pairs []triangle) {
	p := 1 / float64(f.target.Outputs())
	for k := range f.free {
		for l := range k + 1 {
			pair := make(triangle, len(products))
			addScaled(pair, products, p*(float64(num.Bit(k == l))-p))
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

// byTerm puts a part in the order of the coefficients.
func (f *Fit) byTerm(p part) expansion {
	e := expansion{loss: p.loss, descent: make([]float64, len(f.beta))}
	for k, descent := range p.descents {
		for slot, term := range f.termOf {
			if term >= 0 {
				e.descent[k*f.terms+term] = descent[slot]
			}
		}
	}
	if p.pairs == nil {
		return e
	}
	e.hessian = num.Matrix[float64](len(f.beta), len(f.beta))
	for k := range f.free {
		for l, pair := range p.pairs[k*(k+1)/2:][:k+1] {
			for slot, a := range f.termOf {
				for other, value := range pair.row(slot) {
					if b := f.termOf[other]; a >= 0 && b >= 0 {
						e.hessian[k*f.terms+a][l*f.terms+b], e.hessian[k*f.terms+b][l*f.terms+a] = value, value
					}
				}
			}
		}
	}
	return e
}
