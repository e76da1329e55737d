package slices

import (
	"context"
	"math"
	"slices"

	"dossier/internal/metric"
	"dossier/internal/num"
	"dossier/internal/resample"
	"dossier/internal/words"
	"dossier/model"
	"dossier/table"
)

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

	inside, outside []int
}

// search finds the weakest segment, sets its rows aside, and looks again.
func (r *run) search(ctx context.Context) ([]score, []*table.Column, error) {
	g := &table.Column{Name: "weak segment", Kind: table.Text, Numbers: slices.Repeat([]float64{math.NaN()}, len(r.Rows))}
	left := num.Seed(r.in.Seed).For("search rows").Stream().Sample(len(r.Rows), min(len(r.Rows), searchRows))
	searched := len(left)
	var weak, hard []segment
	for len(weak) < mostSegments && len(left) >= 2*r.MinRows {
		s, isWeak, err := r.next(ctx, left)
		if err != nil {
			return nil, nil, err
		} else if s == nil {
			break
		} else if !isWeak {
			hard = append(hard, *s)
			break
		}
		for _, row := range s.inside {
			g.Numbers[row] = float64(len(weak))
		}
		weak, g.Levels, left = append(weak, *s), append(g.Levels, s.Segment), s.outside
	}
	r.Tables["segments"] = table.Of(weak)
	r.Tables["hard"] = table.Of(hard)
	r.narrateSearch(weak, hard, searched)
	if weak == nil {
		return nil, nil, nil
	}
	for _, row := range left {
		g.Numbers[row] = float64(len(weak))
	}
	g.Levels = append(g.Levels, "all other rows")
	scores, err := r.score(ctx, g)
	return scores, []*table.Column{g}, err
}

// next returns the worst segment of the rows, or nil. Even a perfect classifier
// loses more near its boundary, so a segment is weak only if its loss exceeds
// what the probabilities foresee by more than elsewhere. Otherwise it is just hard.
func (r *run) next(ctx context.Context, rows []int) (s *segment, isWeak bool, err error) {
	t := r.Take(rows)
	families := r.families(t.Rows)
	if r.in.Probabilities() {
		if s, err = r.worst(ctx, rows, unforeseen(t), families); s != nil || err != nil {
			return s, true, err
		}
	}
	if s, err = r.worst(ctx, rows, tamed(t), families); s == nil || !r.in.Probabilities() {
		return s, true, err
	}
	// The first search misses a segment in which alone the model is so sure. The bar is high, as this one was picked for its loss.
	inside, insideSE := excess(r.Take(s.inside))
	outside, outsideSE := excess(r.Take(s.outside))
	return s, inside-outside > 5*math.Hypot(insideSE, outsideSE), nil
}

// worst returns the candidate with the largest errors, unless chance explains it or its score is no worse than the whole's.
func (r *run) worst(ctx context.Context, rows []int, e rowErrors, families []family) (*segment, error) {
	found, err := r.test(ctx, r.Target.Take(rows), e, families)
	// Probabilities are searched twice, so each search gets half of the allowance.
	if found.p *= float64(1 + num.Bit(r.in.Probabilities())); err != nil || found.p > significance {
		return nil, err
	}
	lead := r.headline[0]
	s := &segment{Segment: found.cut.describe(), Metric: lead.Name, Expected: math.NaN(), P: found.p}
	for i, bin := range found.family.bins {
		if found.cut.first <= int(bin) && int(bin) <= found.cut.last {
			s.inside = append(s.inside, rows[i])
		} else {
			s.outside = append(s.outside, rows[i])
		}
	}
	inside := r.Take(s.inside)
	s.Rows, s.Value, s.Others = len(s.inside), lead.Score(inside.Target, inside.Predictions), lead.Score(r.Target.Take(s.outside), r.Predictions.Take(s.outside))
	if r.in.Probabilities() {
		s.Expected = num.Mean(foreseen(inside, math.Inf(1)), inside.Target.Weights)
	}
	if lead.Sign*(s.Value-s.Others) < 0 && lead.Sign*(s.Value-lead.Score(r.Target, r.Predictions)) < 0 {
		return s, nil
	}
	return nil, nil
}

// excess returns by how much the log loss exceeds the foreseen one, and its standard error.
func excess(t model.Trial) (mean, se float64) {
	losses := metric.Losses(t.Target, t.Predictions)
	for row, expected := range foreseen(t, math.Inf(1)) {
		losses[row] -= expected
	}
	return resample.MeanError(losses, t.Target)
}

func (r *run) narrateSearch(weak, hard []segment, searched int) {
	rows, lead, given := r.Source, r.headline[0].Label, ""
	if searched < len(r.Rows) {
		rows = "a seeded sample of " + words.Whole(searched) + " of " + rows
	}
	if hard != nil {
		given = ", given how sure it is of each row"
	}
	switch {
	case searched < 2*r.MinRows:
		r.Say("A search for weak segments takes at least %s, twice min_rows, and has only %s.", words.Count(2*r.MinRows, "row"), rows)
	case weak == nil:
		r.Say("A search of %s found no segment of %s or more where the model is weaker than chance explains%s.", rows, words.Count(r.MinRows, "row"), given)
	}
	for i, s := range slices.Concat(weak, hard) {
		scores := lead + " is " + words.Number(s.Value) + " in those " + words.Count(s.Rows, "row") + ", against " + words.Number(s.Others) + " in the others"
		switch {
		case len(weak) == 0:
			r.Say("The hardest rows are those where %s: the %s.", s.Segment, scores)
		case i == len(weak):
			r.Say("Of the rows left, the hardest are those where %s: the %s.", s.Segment, scores)
		case i == 0:
			r.Say("In a search of %s, the model is weaker than chance explains where %s: its %s.", rows, s.Segment, scores)
		default:
			r.Say("Of the rows left, it is weak where %s: its %s.", s.Segment, scores)
		}
		if i < len(weak) && s.Expected < s.Value {
			r.Say("It is too sure of itself there: its probabilities imply only %s.", words.Number(s.Expected))
		}
	}
}
