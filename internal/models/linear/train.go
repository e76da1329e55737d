package linear

import (
	"context"
	"math"

	"dossier/internal/models/link"
	"dossier/internal/num"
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
	// hessian is the factor of the loss's second derivatives: at beta, if there is no penalty.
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

// Newton's method needs far fewer than usualIterations, unless the classes can be separated, or
// a row lies far out. Such a row holds back each step until its curve is gone, and then makes them overshoot.
const usualIterations, maxIterations = 40, 200

// After maxHalvings, less is left of a step than its rounding error.
const maxHalvings = 54

// settled is the share of the loss below which a step's promised gain ends the search.
const settled = 1e-15

// improved reports whether a loss is no worse than the one before, rounding errors aside.
func improved(loss, before float64) bool { return loss <= before*(1+1e-10)+1e-300 }

// Train fits the given rows.
func (t Trainer) Train(ctx context.Context, rows []int, _ int, _ uint64, tick func()) (model.Staged, error) {
	defer tick()
	f := &Fit{design: newDesign(t.Features, rows), trainer: t, target: t.Target.Take(rows), rows: rows, free: t.Target.Outputs()}
	if t.Target.Task == model.Multiclass && t.L2 == 0 {
		f.free--
	}
	f.beta = make([]float64, f.free*f.terms)
	solve := f.leastLogLoss
	if t.Target.Task == model.Regression {
		solve = f.leastSquares
	}
	if err := solve(ctx); err != nil {
		return nil, err
	}
	if t.Target.Task == model.Multiclass && t.L2 > 0 {
		f.pinIntercepts()
	}
	f.Model = f.model()
	return f, nil
}

// pinIntercepts makes the last class's zero. Only their differences are
// determined, and rounding errors can hide that from a factor, which then lets them all drift.
func (f *Fit) pinIntercepts() {
	last := f.beta[len(f.beta)-f.terms]
	for k := range f.free {
		f.beta[k*f.terms] -= last
	}
}

// leastSquares takes two Newton steps. The second only removes rounding errors.
func (f *Fit) leastSquares(ctx context.Context) error {
	for range 2 {
		at, err := f.expand(ctx, f.hessian == nil)
		if err != nil {
			return err
		}
		if f.loss = at.loss; f.hessian == nil {
			f.hessian = factorise(at.hessian)
		}
		addScaled(f.beta, f.hessian.solve(at.descent), 1)
	}
	return nil
}

func (f *Fit) leastLogLoss(ctx context.Context) error {
	if done, err := f.hasten(ctx); done || err != nil {
		return err
	}
	clear(f.beta)
	if f.costly() {
		if done, err := f.approach(ctx); done || err != nil {
			return err
		}
	}
	_, err := f.newton(ctx, maxIterations)
	return err
}

// newton goes on from the present coefficients, and reports whether they have settled.
func (f *Fit) newton(ctx context.Context, iterations int) (bool, error) {
	step := make([]float64, len(f.beta))
	f.loss = math.Inf(1)
	for i := 0; i < iterations && (i < usualIterations || !f.Separated()); i++ {
		at, err := f.expand(ctx, true)
		if err != nil {
			return false, err
		}
		if !improved(at.loss, f.loss) {
			if err := f.shorten(ctx, step); err != nil {
				return false, err
			}
			continue
		}
		f.loss, f.hessian = at.loss, factorise(at.hessian)
		step = f.hessian.solve(at.descent)
		addScaled(f.beta, step, 1)
		if dot(step, at.descent) <= settled*at.loss {
			return true, nil
		}
	}
	return false, f.shorten(ctx, step)
}

// shorten takes half of the last step back for as long as it overshoots. That needs no Hessian.
func (f *Fit) shorten(ctx context.Context, step []float64) error {
	for range maxHalvings {
		at, err := f.expand(ctx, false)
		if err != nil || improved(at.loss, f.loss) {
			return err
		}
		addScaled(step, step, -0.5)
		addScaled(f.beta, step, -1)
	}
	return nil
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
