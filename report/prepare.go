package report

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"dossier/analyses"
	"dossier/document"
	"dossier/internal/dataset"
	"dossier/internal/files"
	"dossier/internal/fit"
	"dossier/internal/num"
	"dossier/internal/spec"
	"dossier/table"
)

type rootSpec struct {
	Title    string       `spec:"title" foreign:"name" help:"the report's title; by default the spec's name"`
	Seed     int          `spec:"seed" default:"1" foreign:"random_state random_seed" help:"the source of every random choice"`
	Params   *spec.Node   `spec:"params" foreign:"parameters vars" help:"values that -p can replace, used as {{ params.NAME }}, and in SQL as :NAME"`
	Data     dataset.Spec `spec:"data,required" foreign:"dataset" help:"the table, as in data: {path: rows.csv}"`
	Model    *modelSpec   `spec:"model" help:"the model, as in model: {gbm: {}}"`
	Analyses []*spec.Node `spec:"analyses" foreign:"cells sections" help:"the cells in order, each a name or a map with one key"`
}

// A job is a spec that has been checked against its data.
type job struct {
	spec rootSpec
	file *spec.File
	// source is the spec as a file, and text its decoded content.
	source files.Input
	text   string

	dataset *dataset.Dataset
	// data is what cells read.
	data  *analyses.Data
	plan  *fit.Plan
	cells []*cell
}

// prepare does all that can find fault with a spec. It goes on past each problem, so that all come at once.
func prepare(ctx context.Context, path string, options Options) (*job, error) {
	j, err := readSpec(path)
	if err != nil {
		return nil, inputError{err}
	}
	j.file.SetParams(options.Params)
	j.file.Root.Decode(&j.spec)
	j.decodeCells()

	if j.spec.Data.Path != "" {
		scope, err := files.NewScope(filepath.Dir(path), options.Trust)
		if err != nil {
			return nil, err
		}
		if j.dataset, err = dataset.Load(ctx, j.spec.Data, j.file, scope, num.Seed(j.spec.Seed)); err != nil {
			return nil, err
		}
	} else if j.file.Err() == nil {
		j.file.Root.At("data", "path").Errorf("path is empty")
	}
	j.planModel()
	if j.dataset != nil {
		j.data = j.cellData()
	}
	j.checkCells()
	if err := j.file.Err(); err != nil {
		return nil, inputError{err}
	}
	return j, nil
}

func readSpec(path string) (*job, error) {
	content, err := files.ReadRegular(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	if extension := strings.ToLower(filepath.Ext(path)); extension == ".csv" || extension == ".parquet" {
		return nil, fmt.Errorf("%s is data, not a spec; name it in a YAML file, as in data: {path: %s}", path, filepath.Base(path))
	}
	text, err := files.Text(content, nil)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; save the spec as UTF-8", path, err)
	}
	j := &job{source: files.Input{Name: filepath.Base(path), Bytes: content}, text: string(text)}
	j.file, err = spec.Parse(path, j.text)
	return j, err
}

// cellData returns the test rows if there are any, and otherwise all.
func (j *job) cellData() *analyses.Data {
	d := j.dataset
	data := &analyses.Data{
		Features: d.Features, Target: d.Target, Positions: d.Positions,
		Labels: j.spec.Data.Labels, LeftOut: d.LeftOut, Sources: d.Sources, Tuned: j.spec.Model.tuned(),
	}
	if len(d.Test) > 0 {
		data.Test, data.Features, data.Target, data.Positions = true, d.Features.Take(d.Test), d.Target.Take(d.Test), table.Take(d.Positions, d.Test)
	}
	return data
}

// shown returns a param's value as a report may record it.
func shown(p *spec.Param) string {
	if p.Shown != "" {
		return p.Shown
	}
	return p.Text()
}

func (j *job) provenance() document.Provenance {
	p := document.Provenance{
		Spec:   document.File{Path: j.source.Name, SHA256: j.source.SHA256()},
		Source: j.text, Seed: j.spec.Seed, Params: []document.Param{}, Inputs: j.dataset.Inputs,
	}
	for _, param := range j.file.Params() {
		p.Params = append(p.Params, document.Param{Name: param.Name, Value: shown(param)})
	}
	return p
}
