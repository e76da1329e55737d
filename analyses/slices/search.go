package slices

import (
	"context"
	"math"
	"slices"

	"dossier/analyses/internal/groups"
	"dossier/internal/metric"
	"dossier/internal/num"
	"dossier/internal/resample"
	"dossier/internal/words"
	"dossier/internal/work"
	"dossier/model"
	"dossier/table"
)

const (
	// significance is a little under 5%, which then also covers the error of having so few trials.
	significance = 0.04
	trials       = 249
	mostSegments = 3
	// worstLoss is the log loss of giving the true class 5%.
	worstLoss  = 3
	searchRows = 20_000
	// pairedFeatures is the most features for which pairs of conditions are tried too.
	pairedFeatures = 20
)

// A family gives each row a bin, and lists the runs of bins that are candidates.
type family struct {
	bins  []uint16
	count int
	cuts  []cut
	// handicap is the share of its candidates' scores that is withheld, so that a simpler one wins a near tie.
	handicap float64
}

type cut struct {
	first, last int
	describe    func() string
}

// levelsOf makes each of a slicing's groups a candidate.
func levelsOf(g *table.Column) family {
	f := family{bins: make([]uint16, g.Len()), count: len(g.Levels)}
	for row, code := range g.Numbers {
		f.bins[row] = uint16(code)
	}
	for code, level := range g.Levels {
		f.cuts = append(f.cuts, cut{code, code, func() string { return g.Name + " is " + level }})
	}
	return f
}

// rangesOf makes each run of a number's tenths a candidate, and its gaps.
func rangesOf(c *table.Column) family {
	edges := groups.Edges(num.Sorted(c.Numbers), 10)
	gap := len(edges) + 1
	f := family{bins: make([]uint16, c.Len()), count: gap + 1, cuts: []cut{{gap, gap, func() string { return c.Name + " is missing" }}}}
	for row, bin := range groups.Assign(c.Numbers, edges) {
		if f.bins[row] = uint16(gap); !math.IsNaN(bin) {
			f.bins[row] = uint16(bin)
		}
	}
	for first := range gap {
		for last := first; last < gap; last++ {
			f.cuts = append(f.cuts, cut{first, last, func() string { return c.Name + " is " + groups.Span(edges, first, last) }})
		}
	}
	return f
}

// both makes each combination of two families' bins a candidate.
func both(a, b family) family {
	f := family{bins: make([]uint16, len(a.bins)), count: a.count * b.count, handicap: 0.1}
	for row := range f.bins {
		f.bins[row] = a.bins[row]*uint16(b.count) + b.bins[row]
	}
	for bin := range f.count {
		f.cuts = append(f.cuts, cut{bin, bin, func() string { return a.cuts[bin/b.count].describe() + " and " + b.cuts[bin%b.count].describe() }})
	}
	return f
}

func (r *run) families(rows []int) (all []family) {
	var coarse []family
	for _, c := range r.in.Features.Columns {
		c = c.Take(rows)
		c.Name = r.in.Label(c.Name)
		g := groups.Of(c, 3)
		if c.Kind == table.Number && len(c.Distinct(7)) > 6 {
			all = append(all, rangesOf(c))
		} else if len(g.Levels) <= math.MaxUint16 {
			all = append(all, levelsOf(g))
		}
		if len(g.Levels) <= 30 {
			coarse = append(coarse, levelsOf(g))
		}
	}
	for i := 0; i < len(coarse) && len(coarse) <= pairedFeatures; i++ {
		for _, other := range coarse[:i] {
			all = append(all, both(other, coarse[i]))
		}
	}
	return all
}

// A finding is the candidate with the largest errors, and the chance that noise gives one as bad.
type finding struct {
	family family
	cut    cut
	p      float64
}

// test compares the worst candidate with the worst in each of many trials in
// which no row's error has to do with its features (Westfall and Young, 1993).
// A trial permutes the errors, or with groups flips each whole group's sign.
func (r *run) test(ctx context.Context, trial model.Trial, families []family) (finding, error) {
	t := trial.Target
	errors, weights := tamed(trial), t.Weights
	mean, units := num.Mean(errors, weights), resample.UnitsOf(t)
	for row := range errors {
		errors[row] -= mean
	}
	scales := make([][]float64, len(families))
	for i, f := range families {
		scales[i] = f.scales(weights, r.MinRows)
	}
	worst := func(values []float64) (found finding, largest float64) {
		weighted, centre := make([]float64, len(values)), num.Mean(values, weights)
		for row, x := range values {
			weighted[row] = num.Weight(weights, row) * (x - centre)
		}
		for i, f := range families {
			sums := f.running(weighted)
			for j, c := range f.cuts {
				if z := (sums[c.last+1] - sums[c.first]) * scales[i][j]; z > largest {
					found, largest = finding{family: f, cut: c}, z
				}
			}
		}
		return found, largest
	}
	found, observed := worst(errors)
	exceeds, err := work.Map(ctx, trials, func(i int) (float64, error) {
		order := num.Seed(r.in.Seed).For("segments", i).Stream().Permutation(units.Count)
		values := make([]float64, len(errors))
		for row, unit := range units.Of {
			if values[row] = errors[row] * float64(order[unit]%2*2-1); t.Groups == nil {
				values[row] = errors[order[row]]
			}
		}
		_, largest := worst(values)
		return float64(num.Bit(largest >= observed*(1-1e-9))), nil
	})
	found.p = (1 + num.Mean(exceeds, nil)*trials) / (1 + trials)
	return found, err
}

// tamed returns each row's loss such that a few huge ones do not decide. A log
// loss is capped, since ranks would hide a model that is often sure and wrong.
// Other losses are ranked, as are those in groups, whose flips need symmetry.
func tamed(t model.Trial) []float64 {
	losses := metric.Losses(t.Target, t.Predictions)
	if t.Target.Task == model.Regression || t.Target.Raw || t.Target.Groups != nil {
		return num.Ranks(losses)
	}
	for row, loss := range losses {
		losses[row] = min(loss, worstLoss)
	}
	return losses
}

// running returns the sums of the values in the bins before each.
func (f family) running(values []float64) []float64 {
	sums := make([]float64, f.count+1)
	for row, bin := range f.bins {
		sums[int(bin)+1] += values[row]
	}
	for bin := range f.count {
		sums[bin+1] += sums[bin]
	}
	return sums
}

// scales returns what turns each candidate's sum into a standard score, up to
// a common factor. It is 0 for one with too few rows, inside or outside.
func (f family) scales(weights []float64, fewest int) []float64 {
	n := len(f.bins)
	ones, squares := make([]float64, n), make([]float64, n)
	for row := range n {
		ones[row], squares[row] = 1, num.Weight(weights, row)*num.Weight(weights, row)
	}
	counts, sums, scales := f.running(ones), f.running(squares), make([]float64, len(f.cuts))
	for i, c := range f.cuts {
		rows, size := int(counts[c.last+1]-counts[c.first]), sums[c.last+1]-sums[c.first]
		if rows >= fewest && n-rows >= fewest && size > 0 && size < sums[f.count] {
			scales[i] = (1 - f.handicap) / math.Sqrt(size*(1-size/sums[f.count]))
		}
	}
	return scales
}

// A segment is rows on which the model does worse than chance explains. Value and Others are the metric inside and outside it.
type segment struct {
	Segment string  `table:"segment"`
	Rows    int     `table:"rows"`
	Metric  string  `table:"metric"`
	Value   float64 `table:"value"`
	Others  float64 `table:"others"`
	// Expected is the log loss inside it if the model's probabilities were right.
	Expected float64 `table:"expected,optional"`
	P        float64 `table:"p_value"`

	tooSure bool
}

// search finds the worst segment, sets its rows aside, and looks again.
func (r *run) search(ctx context.Context) ([]score, []*table.Column, error) {
	g := &table.Column{Name: "weak segment", Kind: table.Text, Numbers: slices.Repeat([]float64{math.NaN()}, len(r.Rows))}
	left := num.Seed(r.in.Seed).For("search rows").Stream().Sample(len(r.Rows), min(len(r.Rows), searchRows))
	searched, lead := len(left), r.headline[0]
	var segments []segment
	for len(segments) < mostSegments && len(left) >= 2*r.MinRows {
		t := r.Take(left)
		found, err := r.test(ctx, t, r.families(t.Rows))
		if err != nil {
			return nil, nil, err
		} else if found.p > significance {
			break
		}
		var inside, outside []int
		for i, bin := range found.family.bins {
			if found.cut.first <= int(bin) && int(bin) <= found.cut.last {
				inside = append(inside, left[i])
			} else {
				outside = append(outside, left[i])
			}
		}
		measure := func(rows []int) float64 { return lead.Score(r.Target.Take(rows), r.Predictions.Take(rows)) }
		s := segment{Segment: found.cut.describe(), Rows: len(inside), Metric: lead.Name, Value: measure(inside), Others: measure(outside), P: found.p}
		s.Expected, s.tooSure = expected(r.Take(inside))
		if !(lead.Sign*(s.Value-s.Others) < 0 && lead.Sign*(s.Value-lead.Score(r.Target, r.Predictions)) < 0) {
			break
		}
		for _, row := range inside {
			g.Numbers[row] = float64(len(segments))
		}
		segments, g.Levels, left = append(segments, s), append(g.Levels, s.Segment), outside
	}
	r.set("segments", table.Of(segments))
	r.narrateSearch(segments, searched)
	if segments == nil {
		return nil, nil, nil
	}
	for _, row := range left {
		g.Numbers[row] = float64(len(segments))
	}
	g.Levels = append(g.Levels, "all other rows")
	scores, err := r.score(ctx, g)
	return scores, []*table.Column{g}, err
}

// expected returns the mean entropy of the probabilities, or NaN if there are none, and whether the log loss is clearly higher.
func expected(t model.Trial) (entropy float64, exceeded bool) {
	if t.Target.Task == model.Regression || t.Target.Raw {
		return math.NaN(), false
	}
	term := func(p float64) float64 { return -p * math.Log(max(p, 1e-300)) }
	entropies, excesses := make([]float64, len(t.Rows)), metric.Losses(t.Target, t.Predictions)
	for row := range entropies {
		for _, output := range t.Predictions {
			entropies[row] += term(output[row])
		}
		if t.Target.Task == model.Binary {
			entropies[row] += term(1 - t.Predictions[0][row])
		}
		excesses[row] -= entropies[row]
	}
	excess, se := resample.MeanError(excesses, t.Target)
	return num.Mean(entropies, t.Target.Weights), excess > 3*se
}

func (r *run) narrateSearch(segments []segment, searched int) {
	rows, lead := r.Source, r.headline[0]
	if searched < len(r.Rows) {
		rows = "a seeded sample of " + words.Whole(searched) + " of " + rows
	}
	switch {
	case searched < 2*r.MinRows:
		r.Say("A search for weak segments takes at least %s, twice min_rows, and has only %s.", words.Count(2*r.MinRows, "row"), rows)
	case segments == nil:
		r.Say("A search of %s found no segment of %s or more where the model is weaker than chance explains.", rows, words.Count(r.MinRows, "row"))
	}
	for i, s := range segments {
		value, count, others := words.Number(s.Value), words.Count(s.Rows, "row"), words.Number(s.Others)
		if i == 0 {
			r.Say("In a search of %s, the model is weaker than chance explains where %s: its %s is %s in those %s, against %s in the others.", rows, s.Segment, lead.Label, value, count, others)
		} else {
			r.Say("Of the rows left, it is weaker where %s (%s in %s, against %s).", s.Segment, value, count, others)
		}
		if s.tooSure {
			r.Say("It is too sure of itself there: its probabilities imply a log loss of only %s.", words.Number(s.Expected))
		} else if s.Expected > (s.Value+s.Others)/2 {
			r.Say("It knows these rows to be hard: its own probabilities imply %s.", words.Number(s.Expected))
		}
	}
}
