package fit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"dossier/internal/metric"
	"dossier/internal/num"
	"dossier/internal/resample"
	"dossier/internal/words"
	"dossier/internal/work"
	"dossier/model"
	"dossier/table"
)

// ErrUnscored means that the metric was undefined in every fold.
var ErrUnscored = errors.New("undefined in every fold")

// A Plan is everything needed to choose, train and score a model.
type Plan struct {
	Design
	Features *table.Table
	// Fold has the training rows, and the test rows if there are any.
	Fold
	// The candidates are each trainer at each of the ascending sizes.
	Trainers []model.Trainer
	Sizes    []int
	// Tune asks for cross-validation, which more than one candidate needs.
	Tune               bool
	FoldCount, Repeats int
	Metric             metric.Metric
	Seed               num.Seed
}

// A Result is the chosen model, trained on all training rows.
type Result struct {
	Model  model.Model
	Params []model.Param
	// Tuning is nil if the plan asked for none.
	Tuning *model.Tuning

	plan    *Plan
	trainer model.Trainer
	size    int
}

// Run chooses the settings and trains the model.
func (p *Plan) Run(ctx context.Context) (*Result, error) {
	r := &Result{plan: p, trainer: p.Trainers[0], size: p.Sizes[0]}
	var err error
	if p.Tune {
		if r.Tuning, err = p.tune(ctx); err != nil {
			return nil, err
		}
		r.trainer, r.size = p.Trainers[r.Tuning.Chosen/len(p.Sizes)], p.Sizes[r.Tuning.Chosen%len(p.Sizes)]
	}
	r.Params = r.trainer.Params(r.size)
	r.Model, err = r.trainer.Train(ctx, p.Train, r.size, uint64(p.Seed.For("model")), work.Step(ctx, "Training", r.size))
	return r, err
}

// Scheme describes the cross-validation.
func (p *Plan) Scheme() string {
	scheme := fmt.Sprintf("%d-fold cross-validation", p.FoldCount)
	if p.Repeats > 1 {
		scheme = fmt.Sprintf("%d repeats of %s", p.Repeats, scheme)
	}
	return scheme + p.Describe()
}

// TuningFolds returns the folds on which candidates are compared.
func (p *Plan) TuningFolds() ([]Fold, error) { return p.repeated("tuning") }

// repeated returns the folds of all repeats. Each purpose gets different ones.
func (p *Plan) repeated(purpose string) ([]Fold, error) {
	var all []Fold
	for repeat := range p.Repeats {
		folds, err := p.Folds(p.Train, p.FoldCount, p.Seed.For(purpose+" folds", repeat))
		if err != nil {
			return nil, err
		}
		all = append(all, folds...)
	}
	return all, nil
}

// tune scores every candidate on every fold, with one fit for all sizes. The
// candidates share each fold's subsamples, so chance favours none of them.
func (p *Plan) tune(ctx context.Context) (*model.Tuning, error) {
	folds, err := p.TuningFolds()
	if err != nil {
		return nil, err
	}
	fits, largest := len(folds)*len(p.Trainers), slices.Max(p.Sizes)
	tick := work.Step(ctx, "Cross-validating", fits*largest)
	scores := num.Matrix[float64](len(p.Trainers)*len(p.Sizes), len(folds))
	err = work.Each(ctx, fits, func(i int) error {
		f, t := i/len(p.Trainers), i%len(p.Trainers)
		m, err := p.Trainers[t].Train(ctx, folds[f].Train, largest, uint64(p.Seed.For("tuning", f)), tick)
		if err != nil {
			return err
		}
		trial := model.Trial{Features: p.Features, Target: p.Target}.Take(folds[f].Test)
		return m.Stages(ctx, trial.Features, p.Sizes, func(stage int, predictions model.Predictions) {
			scores[t*len(p.Sizes)+stage][f] = p.Metric.Score(trial.Target, predictions)
		})
	})
	if err != nil {
		return nil, err
	}
	return p.choose(scores)
}

// choose picks the best mean score, and on a tie the first candidate. A
// candidate has no score if it is undefined in a fold where another has one.
func (p *Plan) choose(scores [][]float64) (*model.Tuning, error) {
	scored := slices.DeleteFunc(num.Sequence(len(scores[0])), func(fold int) bool {
		return !slices.ContainsFunc(scores, func(s []float64) bool { return !math.IsNaN(s[fold]) })
	})
	t := &model.Tuning{Metric: p.Metric.Name, Scheme: p.Scheme(), Chosen: -1, Folds: len(scores[0]), Undefined: len(scores[0]) - len(scored)}
	for i, byFold := range scores {
		byFold = table.Take(byFold, scored)
		params := p.Trainers[i/len(p.Sizes)].Params(p.Sizes[i%len(p.Sizes)])
		c := model.Candidate{Params: params, Score: num.Mean(byFold, nil), SD: num.SD(byFold)}
		t.Candidates = append(t.Candidates, c)
		// The margin keeps a rounding error from deciding.
		if !math.IsNaN(c.Score) && (t.Chosen < 0 || p.Metric.Sign*(c.Score-t.Candidates[t.Chosen].Score) > 1e-12*math.Abs(c.Score)) {
			t.Chosen = i
		}
	}
	if t.Chosen < 0 {
		return nil, fmt.Errorf("%s is %w", p.Metric.Name, ErrUnscored)
	}
	return t, nil
}

func (p *Plan) trial(ctx context.Context, m model.Model, rows []int) (t model.Trial, err error) {
	t = model.Trial{Model: m, Features: p.Features.Share(rows), Target: p.Target.Take(rows)}
	if t.Rows = rows; len(p.Test) > 0 {
		t.Rows = num.Sequence(len(rows))
	}
	t.Predictions, err = m.Predict(ctx, t.Features)
	return t, err
}

// Holdout returns the test rows, or else trains the chosen settings on fresh
// folds: the folds that picked the winner would flatter it.
func (r *Result) Holdout(ctx context.Context) (*model.Holdout, error) {
	p := r.plan
	if len(p.Test) > 0 {
		trial, err := p.trial(ctx, r.Model, p.Test)
		return &model.Holdout{Rounds: []model.Round{{trial}}, Source: "the " + words.Count(len(p.Test), "test row")}, err
	}
	folds, err := p.repeated("scoring")
	if err != nil {
		return nil, err
	}
	tick := work.Step(ctx, "Scoring out of fold", len(folds)*r.size)
	trials, err := work.Map(ctx, len(folds), func(f int) (model.Trial, error) {
		m, err := r.trainer.Train(ctx, folds[f].Train, r.size, uint64(p.Seed.For("scoring", f)), tick)
		if err != nil {
			return model.Trial{}, err
		}
		return p.trial(ctx, m, folds[f].Test)
	})
	if err != nil {
		return nil, err
	}
	h := &model.Holdout{Rounds: slices.Collect(slices.Chunk(model.Round(trials), p.FoldCount))}
	h.Source, h.Scheme = words.Count(len(h.Rounds[0].Joined().Rows), "held-out row"), p.Scheme()
	if p.Time != nil && len(p.Trainers)*len(p.Sizes) > 1 {
		h.Caution = "The same periods chose the model's settings, so this score may be a little too good. Setting data.test keeps the latest rows for an independent one."
	}
	return h, nil
}

// Refits trains the chosen settings on resamples of the training rows, or of their groups.
func (r *Result) Refits(ctx context.Context, count int) ([]model.Model, error) {
	p := r.plan
	units, tick := resample.UnitsOf(p.Target.Take(p.Train)), work.Step(ctx, "Refitting for bands", count*r.size)
	return work.Map(ctx, count, func(i int) (model.Model, error) {
		rows := make([]int, 0, len(p.Train))
		for position, times := range units.Draw(p.Seed.For("refit rows", i)) {
			for range int(times) {
				rows = append(rows, p.Train[position])
			}
		}
		return r.trainer.Train(ctx, rows, r.size, uint64(p.Seed.For("refit", i)), tick)
	})
}
