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

// A search brings the coefficients near the best ones with few Hessians:
// it corrects the first by the changes in the gradient (Nocedal's L-BFGS, 1980).
// It only saves time. Newton's method goes on from wherever it stops, unless the fit is done.
type search struct {
	*Fit
	first   factor
	history []secant
	// at is the expansion at the coefficients, and step the next to take from there.
	at   expansion
	step []float64
	// It has taken so many steps, of the most that it may.
	taken, most int
}

// approach searches from the Hessian of all the rows.
func (f *Fit) approach(ctx context.Context) (done bool, err error) {
	at, err := f.expand(ctx, true)
	if err != nil {
		return false, err
	}
	s := &search{Fit: f, first: factorise(at.hessian), most: approachSteps}
	s.aim(at)
	return s.finish(ctx)
}

// An expander expands the loss at the present coefficients.
type expander func(ctx context.Context, withHessian bool) (expansion, error)

func (s *search) start(ctx context.Context, expand expander) error {
	at, err := expand(ctx, false)
	if err == nil {
		s.aim(at)
	}
	return err
}

func (s *search) aim(at expansion) { s.at, s.step = at, direction(s.first, s.history, at.descent) }

// promises reports whether the next step would gain more than a share of the loss.
func (s *search) promises(share float64) bool { return dot(s.step, s.at.descent) > share*s.at.loss }

// descend takes steps while they promise more than a share of the loss.
func (s *search) descend(ctx context.Context, share float64, expand expander) error {
	for ; s.taken < s.most && s.promises(share); s.taken++ {
		before := slices.Clone(s.beta)
		addScaled(s.beta, s.step, 1)
		renew := s.taken == renewalStep && s.free > 1 && s.promises(1e-5)
		next, err := expand(ctx, renew)
		if err != nil {
			return err
		}
		if !improved(next.loss, s.at.loss) {
			s.beta = before
			addScaled(s.step, s.step, -0.5)
			continue
		}
		change := s.at.descent
		addScaled(change, next.descent, -1)
		if product := dot(s.step, change); renew {
			s.first, s.history = factorise(next.hessian), nil
		} else if product > 0 {
			s.history = append(s.history, secant{s.step, change, product})
		}
		s.aim(next)
	}
	return nil
}

// finish reports whether the fit is done: it has arrived, and has a penalty, so that no intervals need the last Hessian.
func (s *search) finish(ctx context.Context) (done bool, err error) {
	if err := s.descend(ctx, arrived, s.expand); err != nil {
		return false, err
	}
	if done = s.trainer.L2 > 0 && dot(s.step, s.at.descent) <= arrived*s.at.loss; done {
		s.loss, s.hessian = s.at.loss, s.first
		addScaled(s.beta, s.step, 1)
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
