package model

// Linear is a model that is a sum of weighted terms.
type Linear interface {
	Coefficients() Coefficients
}

// Coefficients are a linear model's estimates.
type Coefficients struct {
	Terms []Coefficient
	// Scale names their unit, as in "log-odds". It is empty for the target's own.
	Scale string
	// Method says how the intervals were made. It is empty if there are none.
	Method string
}

// A Coefficient is the change in an output's raw score for one unit of a
// feature, or for a level against the reference. The intercept has no feature.
type Coefficient struct {
	Feature, Level, Reference string
	Output                    int
	// Estimate is NaN for a term that the others determine. Low and High bound a 95% interval.
	Estimate, SE, Low, High, P float64
	// Spread is a numeric feature's standard deviation, and 1 for a level.
	Spread float64
}
