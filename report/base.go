package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"dossier/analyses"
	"dossier/internal/dataset"
	"dossier/internal/files"
	"dossier/internal/lazy"
	"dossier/internal/modeling"
	"dossier/internal/num"
	"dossier/internal/spec"
)

// A base is what cells stand on: the data, the further tables and the model. It can serve many builds.
type base struct {
	key string
	// origin is the reading of the spec that it was made from, and asked has the files that it read.
	origin *spec.File
	asked  *files.Scope
	// stop ends whatever the model is doing, for good, and stopped says whether it has.
	stop    context.CancelFunc
	stopped func() error

	dataset *dataset.Dataset
	data    *analyses.Data
	tables  map[string]*dataset.Table
	// model is nil in a report on data alone.
	model  *modeling.Setup
	fitted *modeling.Fitted
	// trainedOn is the reading of the spec that fitted was made from, if that was an earlier base's.
	trainedOn *spec.File
	// ready is whether it had no fault, and scored whether that holds for cells that score the model.
	ready, scored bool
	// done has the tasks that have run on it, by their keys.
	done map[string]*task
}

// baseKey is the same for two jobs only if one base can serve both.
func (j *job) baseKey() string {
	root := j.file.Root
	return fmt.Sprint(j.spec.Seed, j.pilot(), root.Child("data").Fingerprint("labels"), root.Child("tables").Fingerprint(), root.Child("model").Fingerprint(), slices.Sorted(slices.Values(j.reserved())))
}

func (j *job) env(scope *files.Scope) modeling.Env {
	return modeling.Env{Scope: scope, Data: j.spec.Data, Seed: num.Seed(j.spec.Seed), Given: j.options.Model, Generator: generator}
}

// openBase reads the files. It returns the context that the base works under, also for later builds.
func (j *job) openBase(ctx context.Context) context.Context {
	ctx, stop := context.WithCancel(ctx)
	j.base = &base{key: j.baseKey(), origin: j.file, asked: j.scope.Fork(), stop: stop, stopped: ctx.Err, done: map[string]*task{}}
	if j.spec.Model != nil {
		j.model = modeling.Open(ctx, *j.spec.Model, j.file.Root.Child("model"), j.env(j.asked))
	}
	j.readTables(ctx)
	plan := dataset.Plan{Given: j.options.Data, Seed: num.Seed(j.spec.Seed), Mentions: j.mentions(j.model), Pilot: j.pilot()}
	if j.model != nil {
		plan.Categories, plan.Classes, plan.Passed = j.model.Categories(), j.model.Classes, j.model.Passed()
	}
	loader := dataset.NewLoader(ctx, j.spec.Data, j.file, j.asked, plan)
	if loader == nil {
		return ctx
	}
	var needs dataset.Needs
	if j.model != nil {
		needs = j.model.Needs(loader)
	}
	needs.Predictions = append(needs.Predictions, j.reserved()...)
	j.dataset = loader.Prepare(ctx, needs, num.Seed(j.spec.Seed))
	j.checkModel()
	j.data = j.dataOf(j.dataset, j.model)
	return ctx
}

func (j *job) scores() bool { return slices.ContainsFunc(j.allCells(), (*cell).scores) }

func (j *job) checkModel() {
	if j.model != nil {
		j.model.Check(j.dataset, j.scores())
	}
}

var tableName = lazy.Regexp(`^[A-Za-z]\w*$`)

func (j *job) readTables(ctx context.Context) {
	j.tables = map[string]*dataset.Table{}
	node, taken := j.file.Root.Child("tables"), []string{"data"}
	for _, name := range node.Keys() {
		switch at := node.Child(name); {
		case !tableName().MatchString(name) || slices.Contains(taken, strings.ToLower(name)):
			at.Name().Errorf("a table needs a name of its own other than data, made of letters, digits and underscores")
		case !at.Faulty():
			j.tables[name] = dataset.ReadTable(ctx, j.file, j.asked, *j.spec.Tables[name], j.spec.Data.Categorical, at)
		}
		taken = append(taken, strings.ToLower(name))
	}
}

// takeOver makes a job use an earlier one's base, and the tasks whose files are as they were.
func (j *job) takeOver(b *base) {
	j.base = b
	j.file.Succeed(b.origin)
	j.file.Succeed(cmp.Or(b.trainedOn, b.origin))
	if j.scores() && !b.scored {
		j.checkModel()
	}
	for _, c := range j.allCells() {
		_, reads := c.options.(analyses.Reader)
		if t := b.done[c.key]; t != nil && !reads && !t.scope.Asked.Changed() {
			c.task = t
		}
	}
}

// borrowModel takes the trained model of a base that differs only in which other columns it read.
func (j *job) borrowModel(b *base) {
	if b.data.Trained && j.dataset != nil && slices.Equal(j.dataset.Inputs, b.dataset.Inputs) {
		j.fitted, j.trainedOn = b.fitted, cmp.Or(b.trainedOn, b.origin)
		j.file.Succeed(j.trainedOn)
	}
}

// fit trains or loads the model, if that is still to do.
func (j *job) fit(ctx context.Context) (err error) {
	if j.model != nil && j.fitted == nil {
		if j.fitted, err = j.model.Fit(ctx); j.fitted == nil {
			return cmp.Or(err, j.faults())
		}
	}
	j.ready, j.scored = true, j.scored || j.scores()
	return nil
}

// keep stores the tasks that have run, and ends the others. After a whole build, it also ends those that the spec has lost.
func (b *base) keep(cells []*cell, whole bool) (err error) {
	for key, t := range b.done {
		if i := slices.IndexFunc(cells, func(c *cell) bool { return c.key == key }); i < 0 && whole || i >= 0 && cells[i].task != t {
			err = cmp.Or(err, t.close())
			delete(b.done, key)
		}
	}
	for _, c := range cells {
		if b.done[c.key] = c.task; c.result == nil {
			err = cmp.Or(err, c.close())
			delete(b.done, c.key)
		}
	}
	return err
}

// close ends any program that a model started. After an error, its predictions must not be used.
func (b *base) close() (err error) {
	if b == nil {
		return nil
	}
	defer b.stop()
	if b.model != nil {
		err = b.model.Close()
	}
	return cmp.Or(err, b.keep(nil, true))
}
