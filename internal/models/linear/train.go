package linear

import (
	"context"
	"math"

	"dossier/internal/models/link"
	"dossier/internal/num"
	"dossier/internal/work"
	"dossier/model"
	"dossier/table"
)

// Spec is the spec's linear section.
type Spec struct {
	L2 []float64 `spec:"l2" default:"0" range:"[0, inf]" foreign:"alpha lambda C penalty ridge" help:"the ridge penalty, which is scikit-learn's alpha, or 1/C; a list is a tuning grid"`
}

// A Trainer minimises ½Σw(y − ŷ)², or Σw × log loss, plus ½·L2·Σβ² over all but the intercepts.
type Trainer struct {
	Features *table.Table
	Target   model.Target
	// Group, if set, marks rows whose errors may be related.
	Group *table.Column
	L2    float64
	// Transform turns a regression's predictions back into the target's units.
	Transform link.Link
}

// Params returns the penalty.
func (t Trainer) Params(int) []model.Param { return []model.Param{{Name: "l2", Value: t.L2}} }

// A Fit is a trained model. It is built in one step.
type Fit struct {
	*Model
	*design
	trainer Trainer
	target  model.Target
	rows    []int
	// beta has the coefficients of each free output in turn. Without a
	// penalty, a multiclass model's first class is the reference, and is not free.
	beta []float64
	free int
	// hessian is the factor of the loss's second derivatives at beta.
	hessian factor
	loss    float64
}

// First returns the model itself.
func (f *Fit) First(int) model.Model { return f }

// Stages visits the one stage.
func (f *Fit) Stages(ctx context.Context, features *table.Table, _ []int, visit func(int, model.Predictions)) error {
	p, err := f.Predict(ctx, features)
	if err == nil {
		visit(0, p)
	}
	return err
}

// maxIterations is far more than Newton's method needs, unless the classes can be separated.
const maxIterations = 40

// Train runs Newton's method. For least squares, the second step only removes rounding errors.
func (t Trainer) Train(ctx context.Context, rows []int, _ int, _ uint64, tick func()) (model.Staged, error) {
	defer tick()
	f := &Fit{design: newDesign(t.Features.Take(rows)), trainer: t, target: t.Target.Take(rows), rows: rows, free: t.Target.Outputs()}
	if t.Target.Task == model.Multiclass && t.L2 == 0 {
		f.free--
	}
	f.beta, f.loss = make([]float64, f.free*f.terms), math.Inf(1)
	var step []float64
	for range maxIterations {
		at, err := f.evaluate(ctx)
		if err != nil {
			return nil, err
		}
		if !(at.loss <= f.loss*(1+1e-10)+1e-300) && t.Target.Task != model.Regression { // it overshot: take half back
			for i := range step {
				step[i] /= 2
				f.beta[i] -= step[i]
			}
			continue
		}
		f.loss, f.hessian = at.loss, factorise(at.hessian)
		refined := step != nil && t.Target.Task == model.Regression
		step = f.hessian.solve(at.descent)
		for i := range step {
			f.beta[i] += step[i]
		}
		if refined || dot(step, at.descent) <= 1e-15*at.loss {
			break
		}
	}
	f.Model = f.model()
	return f, nil
}

// An expansion is the loss at some coefficients, minus its gradient, and the lower triangle of its Hessian.
type expansion struct {
	loss    float64
	descent []float64
	hessian [][]float64
}

func (f *Fit) evaluate(ctx context.Context) (expansion, error) {
	// At most eight blocks, whatever the thread count: each holds a whole Hessian.
	n := len(f.rows)
	blocks := work.Blocks{Rows: n, Size: max(blockRows, (n+7)/8)}
	parts, err := work.Map(ctx, blocks.Len(), func(i int) (expansion, error) { return f.expand(blocks.Bounds(i)), nil })
	if err != nil {
		return expansion{}, err
	}
	sum := parts[0]
	for _, part := range parts[1:] {
		sum.loss += part.loss
		for i := range sum.descent {
			sum.descent[i] += part.descent[i]
			for j := range i + 1 {
				sum.hessian[i][j] += part.hessian[i][j]
			}
		}
	}
	for i, b := range f.beta {
		if i%f.terms > 0 {
			sum.loss += f.trainer.L2 * b * b / 2
			sum.descent[i] -= f.trainer.L2 * b
			sum.hessian[i][i] += f.trainer.L2
		}
	}
	return sum, nil
}

func (f *Fit) expand(start, end int) expansion {
	e := expansion{descent: make([]float64, len(f.beta)), hessian: num.Matrix[float64](len(f.beta), len(f.beta))}
	r := f.newRow()
	for row := start; row < end; row++ {
		r.load(row)
		w := num.Weight(f.target.Weights, row)
		e.loss += w * r.loss
		for k := range f.free {
			for _, x := range r.entries {
				e.descent[k*f.terms+x.term] += float64(w * r.residuals[k] * x.value)
			}
			for other := range k + 1 {
				curvature := w * r.curvature(k, other)
				for a, x := range r.entries {
					line, scaled, entries := e.hessian[k*f.terms+x.term][other*f.terms:], curvature*x.value, r.entries
					if other == k {
						entries = entries[:a+1]
					}
					for _, y := range entries {
						line[y.term] += float64(scaled * y.value)
					}
				}
			}
		}
	}
	return e
}

// A fitRow is one training row under the current coefficients.
type fitRow struct {
	*Fit
	entries []entry
	loss    float64
	// all has the response for every output, and responses for the free ones.
	all                  [][]float64
	responses, residuals []float64
}

func (f *Fit) newRow() *fitRow {
	return &fitRow{Fit: f, all: num.Matrix[float64](f.target.Outputs(), 1), responses: make([]float64, f.free), residuals: make([]float64, f.free)}
}

func (r *fitRow) load(row int) {
	r.entries = r.row(r.entries[:0], row)
	fixed, y := len(r.all)-r.free, r.target.Values[row]
	r.all[0][0] = 0
	for k := range r.free {
		score := 0.0
		for _, x := range r.entries {
			score += float64(r.beta[k*r.terms+x.term] * x.value)
		}
		r.all[fixed+k][0] = score
	}
	switch score := r.all[0][0]; r.target.Task {
	case model.Regression:
		r.loss, r.residuals[0] = (y-score)*(y-score)/2, y-score
	case model.Binary:
		r.responses[0] = num.Sigmoid(score)
		r.loss, r.residuals[0] = -math.Log(num.Sigmoid((2*y-1)*score)), y-r.responses[0]
	case model.Multiclass:
		num.Softmax(r.all, r.all, 0)
		r.loss = -math.Log(r.all[int(y)][0])
		for k := range r.free {
			r.responses[k] = r.all[fixed+k][0]
			r.residuals[k] = float64(num.Bit(int(y) == fixed+k)) - r.responses[k]
		}
	}
}

func (r *fitRow) curvature(k, other int) float64 {
	if r.target.Task == model.Regression {
		return 1
	}
	return r.responses[k] * (float64(num.Bit(k == other)) - r.responses[other])
}

func (f *Fit) model() *Model {
	outputs := f.target.Outputs()
	weights := func(term int) []float64 {
		all := make([]float64, outputs)
		for k := range f.free {
			all[outputs-f.free+k] = f.beta[k*f.terms+term]
		}
		return all
	}
	m := &Model{Schema: f.schema, Bias: weights(0), Link: link.For(f.target.Task).Then(f.trainer.Transform)}
	f.each(func(term, feature, level int) {
		apply := func(code float64) float64 { return float64(num.Bit(code == float64(level))) }
		if centre := f.centres[feature]; level < 0 {
			apply = func(x float64) float64 { return x - centre }
		}
		m.Terms = append(m.Terms, Term{feature, apply, weights(term)})
	})
	return m
}

// Separated reports whether the fit tells the training rows' classes apart perfectly, so that no finite coefficients are best.
func (f *Fit) Separated() bool {
	return f.target.Task != model.Regression && f.trainer.L2 == 0 && f.loss < 1e-6*num.Mean(append([]float64{1}, f.target.Weights...), nil)
}
