package report

import (
	"context"
	"fmt"
	"slices"

	"dossier/document"
	"dossier/internal/fit"
	"dossier/internal/metric"
	"dossier/internal/models/gbm"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/model"
)

type modelSpec struct {
	GBM       gbm.Spec `spec:"gbm,required" foreign:"type kind xgboost lightgbm" help:"gradient-boosted trees, as in gbm: {trees: 200}; a list of values is a tuning grid"`
	CV        *cvSpec  `spec:"cv" foreign:"cross_validation trControl" help:"cross-validation, which chooses among a grid and makes a single trees an upper limit"`
	Threshold float64  `spec:"threshold" default:"0.5" range:"(0, 1)" foreign:"cutoff" help:"the probability from which a row is predicted positive"`
}

type cvSpec struct {
	Folds   int    `spec:"folds,bare" default:"5" range:"[2, 1000]" foreign:"k n_splits nfold number" help:"the number of folds"`
	Repeats int    `spec:"repeats" default:"1" range:"[1, 100]" foreign:"n_repeats" help:"how often the folds are drawn anew"`
	Metric  string `spec:"metric" foreign:"scoring" help:"the score that picks the winner; by default rmse or log_loss"`
}

// maxCandidates bounds the settings in a grid, before its tree counts.
const maxCandidates = 1000

func (m *modelSpec) tuned() bool {
	return m != nil && (m.CV != nil || m.GBM.Combinations()*len(m.GBM.Sizes(false)) > 1)
}

// planModel checks the model against the data, and settles how it will be trained.
func (j *job) planModel() {
	m, root := j.spec.Model, j.file.Root
	if m == nil {
		return
	}
	cv := cvSpec{Folds: 5, Repeats: 1}
	if m.CV != nil {
		cv = *m.CV
	}
	var task model.Task
	if j.dataset != nil {
		task = j.dataset.Target.Task
	}
	objective, err := metric.Objective(cv.Metric, task)
	if err != nil {
		root.At("model", "cv", "metric").Errorf("%v", err)
	}
	if m.GBM.Combinations() > maxCandidates {
		root.At("model", "gbm").Errorf("the grid has %s besides its tree counts; the limit is %s", words.Count(m.GBM.Combinations(), "combination"), words.Whole(maxCandidates))
	}
	if j.spec.Data.Test.Keyword == "all" {
		root.At("data", "test").Errorf("test: all leaves no rows to train on; give a fraction, a path or a condition, or leave it out to score out of fold")
	}
	if j.spec.Data.Time != "" && cv.Repeats > 1 {
		root.At("model", "cv", "repeats").Errorf("folds in time order are the same each time, so they cannot be repeated")
	}
	if task != "" && task != model.Binary && root.Get("model").Get("threshold") != nil {
		root.At("model", "threshold").Errorf("threshold is for a target with two classes, but this task is %s", task)
	}
	if j.file.Err() == nil && j.spec.Data.Target == "" {
		root.At("data").Errorf("target is missing: a model needs a column to predict")
	}
	if j.file.Err() != nil {
		return
	}
	d := j.dataset
	d.Target.Threshold = m.Threshold
	j.plan = &fit.Plan{
		Design: d.Design, Features: d.Features, Fold: d.Fold, Sizes: m.GBM.Sizes(m.CV != nil), Tune: m.tuned(),
		FoldCount: cv.Folds, Repeats: cv.Repeats, Metric: objective, Seed: num.Seed(j.spec.Seed),
	}
	j.checkTrainable()
}

// checkTrainable refuses data from which the trees could learn nothing.
func (j *job) checkTrainable() {
	p, root := j.plan, j.file.Root
	if len(p.Features.Columns) == 0 {
		root.At("data").Errorf("no column is left as a feature; list some in data.features")
		return
	}
	if low, high := num.Range(p.Target.Take(p.Train).Values); low == high {
		root.At("data", "target").Errorf("the target has only one value in the %s", words.Count(len(p.Train), "training row"))
		return
	}
	rows, where := len(p.Train), "training row"
	if p.Tune || len(p.Test) == 0 && slices.ContainsFunc(j.cells, (*cell).scores) {
		folds, err := p.TuningFolds()
		if err != nil {
			root.At("model", "cv", "folds").Errorf("%s is not possible: %v", p.Scheme(), err)
			return
		}
		rows, where = len(folds[len(folds)-1].Train), "row"
	}
	if err := j.spec.Model.GBM.CheckRows(rows); err != nil {
		if where == "row" {
			root.At("model", "gbm", "min_leaf").Errorf("a fold trains on %s: %v", words.Count(rows, where), err)
		} else {
			root.At("model", "gbm", "min_leaf").Errorf("there are %s: %v", words.Count(rows, where), err)
		}
	}
}

func (j *job) train(ctx context.Context) (*fit.Result, error) {
	data, err := gbm.Bin(ctx, j.plan.Features, j.plan.Target, j.plan.Train)
	if err != nil {
		return nil, err
	}
	for _, settings := range j.spec.Model.GBM.Grid() {
		j.plan.Trainers = append(j.plan.Trainers, gbm.Trainer{Data: data, Settings: settings})
	}
	return j.plan.Run(ctx)
}

func (j *job) describeModel(fitted *fit.Result) *document.Model {
	p, target := j.plan, j.plan.Target
	m := &document.Model{Kind: "gbm", Task: string(target.Task), Params: map[string]float64{}, Classes: target.Classes}
	for _, param := range fitted.Params {
		m.Params[param.Name] = param.Value
	}
	say := func(format string, args ...any) {
		m.Findings = append(m.Findings, document.Finding{Text: fmt.Sprintf(format, args...)})
	}
	m.Summary = words.Count(int(m.Params["trees"]), "boosted tree")
	loss := "log loss"
	switch target.Task {
	case model.Regression:
		loss = "squared error"
	case model.Binary:
		m.Positive, m.Threshold = target.Classes[1], target.Threshold
	case model.Multiclass:
		m.Summary += " per class"
	}
	weighted := ""
	if target.Weights != nil {
		weighted = ", weighted by " + j.spec.Data.Weight
	}
	say("The model is %s of up to %s each, fitted by %s to %s%s.", m.Summary, words.Count(int(m.Params["splits"]), "split"), loss, words.Count(len(p.Train), "row"), weighted)
	say("Each tree sees %s of the rows, keeps at least %s in a leaf, and is scaled by a learning rate of %s.",
		words.Percent(m.Params["subsample"]), words.Whole(int(m.Params["min_leaf"])), words.Exact(m.Params["learning_rate"]))
	if t := fitted.Tuning; t != nil && len(t.Candidates) > 1 {
		say("These settings had the best %s of %s under %s.", p.Metric.Label, words.Count(len(t.Candidates), "candidate"), t.Scheme)
	}
	if m.Positive != "" {
		say("Its predictions are the probability that %s is %s, and not %s.", j.data.Label(target.Name), m.Positive, target.Classes[0])
	}
	for _, c := range p.Features.Columns {
		if len(c.Levels) > gbm.MaxBins {
			say("Of the %s of %s, it tells apart the commonest %d, and treats the rest as missing.", words.Count(len(c.Levels), "level"), j.data.Label(c.Name), gbm.MaxBins)
		}
	}
	return m
}
