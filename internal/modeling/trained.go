package modeling

import (
	"context"
	"errors"
	"math"
	"math/bits"
	"slices"
	"sync"

	"dossier/analyses"
	"dossier/document"
	"dossier/internal/dataset"
	"dossier/internal/fit"
	"dossier/internal/metric"
	"dossier/internal/models/gbm"
	"dossier/internal/models/lightgbm"
	"dossier/internal/models/linear"
	"dossier/internal/models/link"
	"dossier/internal/models/trees"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/model"
	"dossier/table"
)

// trained is a model that Dossier fits.
type trained struct {
	*Setup
	plan *fit.Plan
}

func (t *trained) close() {}

func (t *trained) needs(*table.Table) dataset.Needs {
	n := dataset.Needs{Trains: true}
	if t.Classes != nil {
		n.Outcome = func(target *table.Column) dataset.Outcome { return t.outcomeOf(t.Classes, target, "classes") }
	}
	return n
}

func (t *trained) sizes() []int {
	if t.GBM == nil {
		return []int{1}
	}
	return t.GBM.Sizes(t.CV != nil)
}

func (t *trained) combinations() int {
	if t.GBM == nil {
		return len(t.Linear.L2)
	}
	return t.GBM.Combinations()
}

func (t *trained) traits() analyses.Traits {
	tuned := t.CV != nil || t.combinations()*len(t.sizes()) > 1 || t.node.Faulty()
	return analyses.Traits{Callable: true, Trained: true, Tuned: tuned, Influence: t.GBM != nil, Coefficients: t.Linear != nil}
}

func (t *trained) check(scored bool) {
	cv, d := CV{Folds: 5, Repeats: 1}, t.data
	if t.CV != nil {
		cv = *t.CV
	}
	objective, err := metric.Objective(cv.Metric, d.Target)
	if err != nil {
		t.node.At("cv", "metric").Errorf("%v", err)
	}
	t.checkSize(cv)
	if t.Data.Test.Keyword == "all" {
		t.dataNode("test").Errorf("test: all leaves no rows to train on; give a fraction, a path or a condition, or leave it out to score out of fold")
	}
	if t.Data.Time != "" && cv.Repeats > 1 {
		t.node.At("cv", "repeats").Errorf("folds in time order are the same each time, so they cannot be repeated")
	}
	if t.Data.Target == "" && !t.dataNode().Faulty() {
		t.dataNode().Errorf("target is missing: a model needs a column to predict")
	}
	if t.node.Root().Faulty() {
		return
	}
	t.plan = &fit.Plan{
		Design: d.Design, Features: t.features, Fold: d.Fold, Sizes: t.sizes(), Tune: t.traits().Tuned,
		FoldCount: cv.Folds, Repeats: cv.Repeats, Metric: objective, Seed: t.Seed,
	}
	t.checkTrainable(scored)
}

// checkTrainable refuses data from which the model could learn nothing.
func (t *trained) checkTrainable(scored bool) {
	p := t.plan
	low, high := num.Range(p.Target.Take(p.Train).Values)
	switch {
	case len(p.Features.Columns) == 0:
		t.dataNode().Errorf("no column is left as a feature; list some in data.features")
		return
	case low == high:
		t.dataNode("target").Errorf("the target has only one value in the %s", words.Count(len(p.Train), "training row"))
		return
	case t.Transform == "log" && low <= 0, t.Transform == "log1p" && low <= -1:
		t.node.At("transform").Errorf("the target goes down to %s, which has no %s", words.Number(low), t.Transform)
	}
	rows := words.Count(len(p.Train), "training row")
	fewest := len(p.Train)
	if p.Tune || len(p.Test) == 0 && scored {
		folds, err := p.TuningFolds()
		if err != nil {
			t.node.At("cv", "folds").Errorf("%s is not possible: %v", p.Scheme(), err)
			return
		}
		fewest = len(folds[len(folds)-1].Train)
		rows = words.Count(fewest, "training row") + " in a fold"
	}
	if t.Linear != nil {
		if err := linear.Check(p.Features, t.data.Gaps, p.Target.Outputs()); err != nil {
			t.node.At("linear").Errorf("%v", err)
		}
	} else if err := t.GBM.CheckRows(fewest); err != nil {
		t.node.At("gbm", "min_leaf").Errorf("there are %s: %v", rows, err)
	}
}

// undo returns the link that turns predictions back from the spec's transform.
func (s *Setup) undo() link.Link {
	return map[string]link.Link{"log": link.Exp, "log1p": link.Expm1}[s.Transform]
}

func (t *trained) trainers(ctx context.Context) (trainers []model.Trainer, err error) {
	target := t.plan.Target
	if forward := map[string]func(float64) float64{"log": math.Log, "log1p": math.Log1p}[t.Transform]; forward != nil {
		target.Values = slices.Clone(target.Values)
		link.Each("", forward).Apply([][]float64{target.Values})
	}
	if t.Linear != nil {
		for _, l2 := range slices.Sorted(slices.Values(t.Linear.L2)) {
			trainers = append(trainers, linear.Trainer{Features: t.features, Target: target, Group: t.plan.Group, L2: l2, Transform: t.undo()})
		}
		return trainers, nil
	}
	data, err := gbm.Bin(ctx, t.features, target, t.plan.Train)
	for _, settings := range t.GBM.Grid() {
		trainers = append(trainers, gbm.Trainer{Data: data, Settings: settings, Transform: t.undo()})
	}
	return trainers, err
}

func (t *trained) fit(ctx context.Context) (_ *Fitted, err error) {
	if t.plan.Trainers, err = t.trainers(ctx); err != nil {
		return nil, err
	}
	result, err := t.plan.Run(ctx)
	if errors.Is(err, fit.ErrUnscored) {
		t.node.At("cv", "metric").Errorf("%v; choose another metric, or fewer folds", err)
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if l, ok := result.Model.(*linear.Fit); ok && l.Separated() {
		t.node.At("linear").Errorf("the features separate the classes perfectly, so no finite coefficients fit best; look for a leak, or add a penalty, as in linear: {l2: 1}")
		return nil, nil
	}
	var refits []model.Model
	return &Fitted{Description: t.describeTraining(result), Subject: analyses.Subject{
		Model: result.Model, Tuning: result.Tuning,
		Predictions: sync.OnceValues(func() (model.Predictions, error) { return result.Model.Predict(ctx, t.read().Features) }),
		// Out-of-fold scoring trains again, so it waits for a cell that needs it.
		Holdout: sync.OnceValues(func() (*model.Holdout, error) { return result.Holdout(ctx) }),
		Refits: func(count int) (_ []model.Model, err error) {
			if len(refits) < count {
				refits, err = result.Refits(ctx, count)
			}
			return refits[:min(count, len(refits))], err
		},
		RefitsQuickly: t.effort(result) <= quickEffort,
	}}, nil
}

// quickEffort is about 25 ms of one core's work.
const quickEffort = 2e7

// effort estimates the additions in one fit. It is a count and not a time, so that a report is the same on any machine.
func (t *trained) effort(result *fit.Result) float64 {
	width, outputs := float64(len(t.features.Columns)+8), float64(t.plan.Target.Outputs())
	if t.Linear != nil {
		return float64(len(t.plan.Train)) * width * width * outputs * outputs * 4
	}
	rounds, splits := result.Params[0].Value, result.Params[1].Value
	return (float64(len(t.plan.Train))*float64(bits.Len(uint(splits))) + 500*splits) * width * outputs * rounds
}

func (t *trained) describeTraining(result *fit.Result) *document.Model {
	p, m := t.plan, &document.Model{Params: map[string]float64{}}
	for _, param := range result.Params {
		m.Params[param.Name] = param.Value
	}
	loss, rows := "log loss", words.Count(len(p.Train), "row")
	if p.Target.Task == model.Regression {
		loss = "squared error"
	}
	if p.Target.Weights != nil {
		rows += ", weighted by " + t.Data.Weight
	}
	if e, ok := result.Model.(*trees.Ensemble); ok {
		t.describeTrees(m, e, loss, rows)
	} else {
		m.Kind, m.Summary = "linear", map[model.Task]string{model.Regression: "linear regression", model.Binary: "logistic regression", model.Multiclass: "multinomial logistic regression"}[p.Target.Task]
		if l2 := m.Params["l2"]; l2 > 0 {
			rows += ", with a ridge penalty of " + words.Exact(l2)
		}
		m.Say("The model is a %s, fitted by %s to %s.", m.Summary, loss, rows)
		m.Summary = words.Capital(m.Summary)
	}
	if tuning := result.Tuning; tuning != nil && len(tuning.Candidates) > 1 {
		m.Say("These settings had the best %s of %s under %s.", p.Metric.Label, words.Count(len(tuning.Candidates), "candidate"), tuning.Scheme)
	}
	return m
}

func (t *trained) describeTrees(m *document.Model, e *trees.Ensemble, loss, rows string) {
	m.Kind, m.Summary = "gbm", words.Count(int(m.Params["trees"]), "boosted tree")
	if len(e.Base) > 1 {
		m.Summary += " per class"
	}
	m.Say("The model is %s of up to %s each, fitted by %s to %s.", m.Summary, words.Count(int(m.Params["splits"]), "split"), loss, rows)
	m.Say("Each tree sees %s of the rows, keeps at least %s in a leaf, and is scaled by a learning rate of %s.",
		words.Percent(m.Params["subsample"]), words.Whole(int(m.Params["min_leaf"])), words.Exact(m.Params["learning_rate"]))
	export := lightgbm.Export{Ensemble: e, Task: t.plan.Target.Task, Transform: t.Transform, Generator: t.Generator}
	asRead := t.data.Table.ByName()
	for _, c := range t.features.Columns {
		export.Kinds = append(export.Kinds, asRead[c.Name].Kind)
		if len(c.Levels) > gbm.MaxBins {
			m.Say("Of the %s of %s, it tells apart the commonest %d, and treats the rest as missing.", words.Count(len(c.Levels), "level"), c.Name, gbm.MaxBins)
		}
	}
	m.Export = export
}
