package linear

import (
	"context"
	"math"
	"slices"
)

// rowsPerTerm is how many rows give a Hessian to start from, and draftRows how many give one that is nearly that of all.
const rowsPerTerm, draftRows = 24, 10_000

// After its draft, a fit that is near its end settles within finalSteps.
const draftSteps, finalSteps = 12, 5

// hasten tries to fit a long table with Hessians from a part of its rows. A part that misjudges a rare feature
// can throw its coefficient to where the loss has no curve, and Newton's method does not come back from there.
// So the fit is done only if it soon settles where every term keeps some of its curve.
func (f *Fit) hasten(ctx context.Context) (done bool, err error) {
	every := f.sampling()
	if every == 1 {
		return false, nil
	}
	rough, err := f.estimate(ctx, every, true)
	first := factorise(rough.hessian)
	if err != nil || first.rank() < len(first) { // the part lacks a level, or cannot tell two terms apart
		return false, err
	}
	if f.costly() {
		done, err = f.approachRoughly(ctx, first)
	} else {
		err = f.draft(ctx, first, every)
	}
	if done || err != nil {
		return done, err
	}
	done, err = f.newton(ctx, finalSteps)
	for j := range first {
		done = done && f.hessian[j][j] > 1e-3*first[j][j]
	}
	return done, err
}

// approachRoughly searches from a rough Hessian. That takes more steps, and the wider a table is, the more of them a Hessian is worth.
func (f *Fit) approachRoughly(ctx context.Context, first factor) (done bool, err error) {
	s := &search{Fit: f, first: first, most: approachSteps + 10 + f.dense/32}
	if f.categorical == nil && len(f.numeric) > roundedSlots {
		err = s.descendRounded(ctx)
	} else {
		err = s.start(ctx, s.expand)
	}
	if err != nil {
		return false, err
	}
	return s.finish(ctx)
}

// sampling returns for how many strips of rows one stands in a rough Hessian.
func (f *Fit) sampling() int {
	if every := len(f.rows) / max(draftRows, rowsPerTerm*len(f.beta)); !f.costly() && every >= 4 {
		return every
	} else if f.costly() && f.categorical == nil {
		return max(1, min(len(f.rows)/(rowsPerTerm*f.terms), 8))
	}
	return 1
}

// draft takes Newton steps with rough Hessians. It stops at the last point that it has seen to be better.
func (f *Fit) draft(ctx context.Context, hessian factor, every int) error {
	best, least := slices.Clone(f.beta), math.Inf(1)
	defer func() { f.beta = best }()
	for i := range draftSteps {
		at, err := f.expand(ctx, false)
		if err != nil || !(at.loss < least) {
			return err
		}
		if best, least = slices.Clone(f.beta), at.loss; i > 0 {
			rough, err := f.estimate(ctx, every, true)
			if err != nil {
				return err
			}
			hessian = factorise(rough.hessian)
		}
		step := hessian.solve(at.descent)
		if dot(step, at.descent) <= 1e-7*at.loss {
			break
		}
		addScaled(f.beta, step, 1)
	}
	return nil
}
