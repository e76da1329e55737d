package report

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"dossier/document"
	"dossier/internal/dataset"
	"dossier/internal/files"
	"dossier/internal/judge"
	"dossier/internal/modeling"
	"dossier/internal/num"
	"dossier/internal/spec"
	"dossier/internal/words"
)

type rootSpec struct {
	Title    string                        `spec:"title" foreign:"name" help:"the report's title; by default the spec's name"`
	Seed     int                           `spec:"seed" default:"1" foreign:"random_state random_seed" help:"the source of every random choice"`
	Params   *spec.Node                    `spec:"params" foreign:"parameters vars" help:"values that -p can replace, used as {{ params.NAME }}, and in SQL as :NAME"`
	Data     dataset.Spec                  `spec:"data" foreign:"dataset" help:"the table, as in data: {path: rows.csv}"`
	Tables   map[string]*dataset.TableSpec `spec:"tables" help:"further files for SQL and charts, by name, as in tables: {regions: regions.csv}"`
	Model    *modeling.Spec                `spec:"model" help:"the model, as in model: {gbm: {}} or model: {path: model.json}"`
	Card     *cardSpec                     `spec:"card" foreign:"model_card" help:"what only people know about the model; it makes the report a model card"`
	Analyses []*spec.Node                  `spec:"analyses" foreign:"cells sections" help:"the cells in order, each a name or a map with one key"`
	Checks   []*judge.Rule                 `spec:"checks" foreign:"tests gates assertions" help:"what must hold, as in checks: [{metric: auc, min: 0.8}]; one that fails makes the exit code 1"`
}

// A job is one build of a spec.
type job struct {
	options Options
	spec    rootSpec
	file    *spec.File
	// source is the spec as a file, and text its decoded content.
	source files.Input
	text   string
	// scope has the spec and the files that it includes, which are listed in included.
	scope        *files.Scope
	included     []document.File
	includePaths []string
	// portable rewrites this machine's paths in a part of the spec.
	portable func(text string) string

	cells []*cell
	// places has each cell's position, and byID the cells under their ids in lower case.
	places map[*cell]int
	byID   map[string][]*cell
	// finders has the rows that inline values ask of each result.
	finders map[resultName]*rowFinder
	// rules are the checks. Probes work for them, and for the scorecard, which is one too.
	rules     []rule
	probes    []*cell
	scorecard *cell
	*base
	running *activity
	used    tally
}

// decode finds the faults that show in the spec alone. It goes on past each, so that all come at once.
func (j *job) decode() error {
	j.file.Recorded = j.options.recorded
	j.file.SetParams(j.options.Params)
	j.file.Root.Child("data").Child("database").Conceal()
	j.file.Root.Decode(&j.spec)
	if j.options.Model != nil && j.spec.Model == nil {
		j.spec.Model = &modeling.Spec{}
		j.file.Root.Child("model").Decode(j.spec.Model)
	}
	err := cmp.Or(j.decodeCells(j.spec.Analyses), j.scoreCard())
	j.checkCounts()
	if j.decodeChecks(); j.file.Stopped() {
		return j.file.Err()
	}
	return err
}

// check finds the cells' faults, and returns all that the spec has.
func (j *job) check(ctx context.Context) error {
	if err := j.checkCard(); err != nil {
		return err
	}
	for _, c := range j.cells {
		if c.result != nil {
			continue
		}
		j.readFile(c)
		if j.readPictures(c); j.dataset != nil && j.dataset.Sound {
			j.openExtras(ctx, c)
		}
	}
	if j.dataset != nil {
		columns := j.dataset.Table.ByName()
		for name := range j.spec.Data.Labels {
			if columns[name] == nil {
				j.file.Root.Child("data").At("labels", name).Name().Errorf("%s", words.Unknown("column", name, j.dataset.Table.Names()))
			}
		}
	}
	j.checkCells()
	j.checkRules()
	j.hideMachinePaths()
	return cmp.Or(ctx.Err(), j.faults())
}

func (j *job) faults() error {
	if err := j.file.Err(); err != nil {
		return inputError{err}
	}
	return nil
}

func readSpec(path string, options Options) (j *job, err error) {
	content := []byte(options.Spec)
	if extension := strings.ToLower(filepath.Ext(path)); slices.Contains([]string{".csv", ".tsv", ".gz", ".xlsx", ".jsonl", ".parquet"}, extension) {
		return nil, fmt.Errorf("%s is data, not a spec; name it in a YAML file, as in data: {path: %s}", path, filepath.Base(path))
	}
	if err = files.TextLimit.Check(int64(len(content))); options.Spec == "" {
		content, err = files.ReadRegular(path, files.TextLimit)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	text, err := files.Text(content, nil)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; save the spec as UTF-8", path, err)
	}
	j = &job{options: options, source: files.Input{Name: filepath.Base(path), Bytes: content}, text: string(text), finders: map[resultName]*rowFinder{}}
	j.file, err = spec.Parse(path, j.text)
	return j, err
}

// shown returns a param's value as a report may record it.
func shown(p *spec.Param) string { return spec.HideConnections(cmp.Or(p.Shown, p.Text())) }

func (j *job) provenance() document.Provenance {
	p := document.Provenance{
		Spec:   document.File{Path: j.source.Name, SHA256: j.source.SHA256()},
		Source: j.portable(j.file.Public()), Seed: j.spec.Seed, Params: []document.Param{}, Inputs: slices.Clone(j.dataset.Inputs),
	}
	if j.model != nil {
		p.Inputs = append(p.Inputs, j.model.Inputs...)
	}
	for _, name := range j.file.Root.Child("tables").Keys() {
		p.Inputs = append(p.Inputs, j.tables[name].Input)
	}
	p.Inputs = append(p.Inputs, j.included...)
	for _, c := range j.cells {
		p.Inputs = append(p.Inputs, c.inputs...)
	}
	p.Inputs = num.Firsts(p.Inputs)
	for _, param := range j.file.Params() {
		p.Params = append(p.Params, document.Param{Name: param.Name, Value: shown(param)})
	}
	return p
}
