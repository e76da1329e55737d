package curve

import (
	"context"
	"math"
	"slices"

	"dossier/analyses"
	"dossier/internal/metric"
	"dossier/internal/num"
	"dossier/internal/resample"
	"dossier/internal/work"
	"dossier/model"
	"dossier/table"
)

const (
	shuffles = 5
	// convincing is the evidence, in standard errors, below which a curve is taken for noise.
	convincing = 3
	// suggestive is the evidence from which more rows might well confirm a curve.
	suggestive = 2
	// compelling is what a small curve needs. A stand-in for a stronger feature often reaches three or four.
	compelling = 5
	// small is the share of the predictions' variance below which a curve is small.
	small = 0.01
	// evidenceRows bounds the held-out rows that are shuffled.
	evidenceRows = 10_000
)

// A form is a curve's shape, with the fit that the shape was read from.
type form struct {
	shape shape
	fit   []float64
	large bool
}

// A Shape is a row of the table shapes.
type Shape struct {
	Feature  string  `table:"feature"`
	Class    string  `table:"class,optional"`
	Shape    string  `table:"shape"`
	From     float64 `table:"from"`
	To       float64 `table:"to"`
	Range    float64 `table:"range"`
	Evidence float64 `table:"evidence"`
	// Few rows lie beyond these, on an end that is over a quarter of the axis.
	SparseBelow float64 `table:"sparse_below"`
	SparseAbove float64 `table:"sparse_above"`
}

// Judge names each curve's shape, after discounting noise. Sample has the rows that the curves were averaged over.
func Judge(ctx context.Context, in *analyses.Input, panels []*Panel, sample model.Trial) ([]Shape, error) {
	if err := weigh(ctx, in, panels); err != nil {
		return nil, err
	}
	var shapes []Shape
	var overall []float64
	for _, predictions := range sample.Predictions {
		overall = append(overall, num.Variance(predictions, sample.Target.Weights))
	}
	whole := in.Whole.Features.ByName()
	work.Share(len(panels), work.Workers(len(panels)), func(_, j int) { panels[j].findSparseEnds(whole[panels[j].Feature.Name]) })
	for _, p := range panels {
		for output, values := range p.Values {
			f := p.formOf(output, overall[output])
			row := Shape{p.Feature.Name, in.Target.Class(output), f.shape.String(), math.NaN(), math.NaN(), slices.Max(values) - slices.Min(values), p.evidence, p.below, p.above}
			if f.shape != flat && p.Grid.Kind != table.Text {
				from, to := middle(f.fit)
				row.From, row.To = p.Grid.Numbers[from], p.Grid.Numbers[to]
			}
			p.forms, shapes = append(p.forms, f), append(shapes, row)
		}
	}
	return shapes, nil
}

func (p *Panel) formOf(output int, overall float64) form {
	values := p.Values[output]
	variance := num.Variance(values, p.mass)
	f := form{irregular, values, variance >= small*overall}
	if p.Grid.Kind != table.Text {
		f.shape, f.fit = classify(values, p.mass)
	}
	// Evidence for a feature says nothing of a small curve if it may lie in another class, in the gaps, or in an interaction.
	vouched := math.Abs(p.evidence) >= compelling && output == p.Output && !p.gapDominates() && variance >= small/10*overall
	if variance <= 1e-24*overall || p.Noise() || !f.large && (!vouched || f.shape == irregular && p.Grid.Kind != table.Text) {
		f.shape = flat
	}
	return f
}

// gapDominates reports whether the value for a gap lies further from the curve than the curve spans.
func (p *Panel) gapDominates() bool {
	if p.Missing == nil {
		return false
	}
	low, high := num.Range(p.Values[p.Output])
	return max(low-p.Missing[p.Output], p.Missing[p.Output]-high) > high-low
}

// weigh shuffles each feature among held-out rows, and sets its evidence: the
// mean rise in each row's loss, over its standard error.
func weigh(ctx context.Context, in *analyses.Input, panels []*Panel) error {
	if in.Target.Values == nil || in.Target.Raw && in.Target.Task == model.Regression || len(panels) == 0 {
		return nil
	}
	holdout, err := in.Holdout()
	if err != nil {
		return ctx.Err() // too few rows or groups to fold: the curves are then judged by their size
	}
	seed := num.Seed(in.Seed).For("evidence")
	round := analyses.SampleRound(holdout.Rounds[0], in.Explained(analyses.Rows{}, evidenceRows), uint64(seed))
	var all []analyses.Shuffle
	for _, p := range panels {
		for repeat := range shuffles {
			all = append(all, analyses.Shuffle{Features: []string{p.Feature.Name}, Repeat: repeat})
		}
	}
	joined, losses := round.Joined(), make([][]float64, len(all))
	err = analyses.Shuffled(ctx, round, all, uint64(seed), work.Step(ctx, "Weighing the curves", len(all)), func(i int, p model.Predictions) {
		losses[i] = metric.Losses(joined.Target, p)
	})
	if err != nil {
		return err
	}
	base, features := metric.Losses(joined.Target, joined.Predictions), round.Features().ByName()
	return work.Each(ctx, len(panels), func(j int) error {
		p := panels[j]
		if !analyses.Varies(features[p.Feature.Name]) {
			return nil
		}
		rises := make([]float64, len(base))
		for _, shuffled := range losses[j*shuffles:][:shuffles] {
			for row, loss := range shuffled {
				rises[row] += (loss - base[row]) / shuffles
			}
		}
		mean, se := resample.MeanError(rises, joined.Target)
		if p.evidence = mean / se; !(se > 0) {
			p.evidence = 0
		}
		return nil
	})
}
