package linear

import (
	"context"
	"slices"
)

// approachSteps is about as many gradients as a few Hessians cost. The first Hessian does
// not know which classes are alike, so a fit of several that is still far off at renewalStep takes another.
const approachSteps, renewalStep = 30, 8

// arrived is stricter than settled, as no Newton step need follow, and standard errors come from the point reached.
const arrived = 1e-8 * settled

// costly reports whether a Hessian, with its factor, costs several gradients.
func (f *Fit) costly() bool {
	size := len(f.beta)
	return f.free*(f.dense+4*len(f.categorical)) > 100 || size*size*size > 1000*len(f.rows)
}

// approach brings the coefficients near the best ones with few Hessians:
// it corrects the first by the changes in the gradient (Nocedal's L-BFGS, 1980).
// It only saves time. Newton's method goes on from wherever it stops, unless the
// fit is done: it has arrived, and has a penalty, so that no intervals need the last Hessian.
// If first is nil, all the rows give it.
func (f *Fit) approach(ctx context.Context, first factor, steps int) (done bool, err error) {
	at, err := f.expand(ctx, first == nil)
	if err != nil {
		return false, err
	} else if first == nil {
		first = factorise(at.hessian)
	}
	var history []secant
	step := first.solve(at.descent)
	for i := 0; i < steps && dot(step, at.descent) > arrived*at.loss; i++ {
		before := slices.Clone(f.beta)
		addScaled(f.beta, step, 1)
		renew := i == renewalStep && f.free > 1 && dot(step, at.descent) > 1e-5*at.loss
		next, err := f.expand(ctx, renew)
		if err != nil {
			return false, err
		}
		if !improved(next.loss, at.loss) {
			f.beta = before
			addScaled(step, step, -0.5)
			continue
		}
		addScaled(at.descent, next.descent, -1)
		if product := dot(step, at.descent); renew {
			first, history = factorise(next.hessian), nil
		} else if product > 0 {
			history = append(history, secant{step, at.descent, product})
		}
		at, step = next, direction(first, history, next.descent)
	}
	if done = f.trainer.L2 > 0 && dot(step, at.descent) <= arrived*at.loss; done {
		f.loss, f.hessian = at.loss, first
		addScaled(f.beta, step, 1)
	}
	return done, nil
}

// A secant is a step, the change in the gradient along it, and the product of the two.
type secant struct {
	step, change []float64
	product      float64
}

// direction applies the corrected inverse Hessian to the descent.
func direction(first factor, history []secant, descent []float64) []float64 {
	x, shares := slices.Clone(descent), make([]float64, len(history))
	for i, s := range slices.Backward(history) {
		shares[i] = dot(s.step, x) / s.product
		addScaled(x, s.change, -shares[i])
	}
	step := first.solve(x)
	if len(history) > 0 { // scale the first Hessian to the latest curvature
		last := history[len(history)-1]
		addScaled(step, step, last.product/dot(last.change, first.solve(last.change))-1)
	}
	for i, s := range history {
		addScaled(step, s.step, shares[i]-dot(s.change, step)/s.product)
	}
	return step
}
