package linear

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"dossier/internal/num"
	"dossier/internal/work"
	"dossier/model"
)

// Coefficients returns the estimates, with 95% intervals unless there is a penalty.
func (f *Fit) Coefficients() model.Coefficients {
	c := model.Coefficients{Scale: f.Link.Scale}
	fixed := f.target.Outputs() - f.free
	variance, method, reference := f.variances()
	c.Method = method
	spreads := make([]float64, len(f.schema))
	work.Share(len(f.numbers), work.Workers(len(f.numbers)), func(_, i int) {
		spreads[f.numeric[i]] = math.Sqrt(num.Variance(f.numbers[i].Numbers, f.target.Weights))
	})
	for k := range f.free {
		add := func(term model.Coefficient, contrast []float64, index int) {
			term.Output, term.Estimate, term.SE = fixed+k, dot(contrast, f.beta), math.NaN()
			if f.hessian[index][index] == 0 && index%f.terms > 0 {
				term.Estimate = math.NaN()
			} else if variance != nil {
				term.SE = math.Sqrt(variance(contrast))
			}
			term.Low, term.High, term.P = math.NaN(), math.NaN(), math.NaN()
			if !math.IsNaN(term.SE) {
				reach := reference.Quantile(0.975) * term.SE
				term.Low, term.High = term.Estimate-reach, term.Estimate+reach
				if z := math.Abs(term.Estimate / term.SE); z < 1e100 {
					term.P = 2 * reference.CDF(-z)
				}
			}
			c.Terms = append(c.Terms, term)
		}
		// The features were centred, so the intercept is β₀ − Σβ·centre.
		intercept := make([]float64, len(f.beta))
		intercept[k*f.terms] = 1
		f.each(func(term, feature, _ int) { intercept[k*f.terms+term] = -f.centres[feature] })
		add(model.Coefficient{}, intercept, k*f.terms)
		f.each(func(term, feature, level int) {
			t, unit := model.Coefficient{Feature: f.schema[feature].Name, Spread: 1}, make([]float64, len(f.beta))
			if level < 0 {
				t.Spread = spreads[feature]
			} else {
				t.Level, t.Reference = f.schema[feature].Levels[level], f.schema[feature].Levels[0]
			}
			unit[k*f.terms+term] = 1
			add(t, unit, k*f.terms+term)
		})
	}
	return c
}

type distribution interface {
	Quantile(p float64) float64
	CDF(x float64) float64
}

// variances returns the variance of c·β as a function of c, the words for the
// method, and the distribution of an estimate over its standard error.
func (f *Fit) variances() (func(contrast []float64) float64, string, distribution) {
	n, rank := float64(len(f.rows)), float64(f.hessian.rank())
	classical := func(scale float64) func([]float64) float64 {
		return func(contrast []float64) float64 { return scale * dot(contrast, f.hessian.solve(contrast)) }
	}
	switch {
	case f.trainer.L2 > 0 || n <= rank:
		return nil, "", nil
	case f.trainer.Group != nil:
		groups := f.trainer.Group.Take(f.rows).Categorical()
		count := float64(len(groups.Levels))
		if count < 2 {
			return nil, "", nil
		}
		return f.sandwich(groups.Numbers, count/(count-1)*(n-1)/(n-rank)), "robust to relations within each " + groups.Name, distuv.UnitNormal
	case f.target.Task == model.Regression:
		return classical(2 * f.loss / (n - rank)), "from Student's t", distuv.StudentsT{Sigma: 1, Nu: n - rank}
	case f.target.Weights != nil: // weights are no counts of rows
		return f.sandwich(num.Floats(num.Sequence(len(f.rows))), 1), "robust (HC0), as the rows are weighted", distuv.UnitNormal
	}
	return classical(1), "Wald's", distuv.UnitNormal
}

// sandwich is Huber and White's estimate H⁻¹(Σ g·gᵀ)H⁻¹, with g each unit's summed gradient.
func (f *Fit) sandwich(units []float64, correction float64) func([]float64) float64 {
	meat, gradient := num.Matrix[float64](len(f.beta), len(f.beta)), make([]float64, len(f.beta))
	residuals, order := f.residuals(), num.Order(units)
	for i, row := range order {
		for k := range residuals {
			f.addRow(gradient[k*f.terms:], row, residuals[k][row])
		}
		if i+1 < len(order) && units[order[i+1]] == units[row] {
			continue
		}
		for a, x := range gradient {
			if x != 0 {
				addScaled(meat[a], gradient, x)
			}
		}
		clear(gradient)
	}
	return func(contrast []float64) (variance float64) {
		bread := f.hessian.solve(contrast)
		for a, x := range bread {
			variance += x * dot(meat[a], bread)
		}
		return correction * variance
	}
}

// residuals returns each free output's residuals, times the weights.
func (f *Fit) residuals() [][]float64 {
	all, b := num.Matrix[float64](f.free, len(f.rows)), f.newBatch()
	for start := 0; start < len(f.rows); start += stripRows {
		b.load(start, min(start+stripRows, len(f.rows)))
		for k := range all {
			copy(all[k][start:], b.residuals[k])
		}
	}
	return all
}
