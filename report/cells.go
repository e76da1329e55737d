package report

import (
	"fmt"
	"slices"
	"strconv"

	"dossier/analyses"
	"dossier/internal/files"
	"dossier/internal/spec"
	"dossier/internal/words"
	"dossier/table"
)

// cellSpec has the keys that every cell takes.
type cellSpec struct {
	ID      string  `spec:"id" help:"the cell's name in inline values and in report.json; by default its kind, then kind_2"`
	Title   *string `spec:"title" help:"the heading; an empty one leaves it out"`
	Caption string  `spec:"caption" help:"your own words, put before the caption of the cell's figure or table"`
}

type cell struct {
	cellSpec
	*task
	analysis analyses.Analysis
	// item is the cell's entry in the spec, name is where that names the analysis, and node holds its options.
	item, name, node *spec.Node
	// body is where a text cell's Markdown is written.
	body *spec.Node
	// probing marks a cell that works for the checks. If its rows have a fault, that is its failure, and no error in the spec.
	probing bool
	failure string
}

// A task is the work behind a cell, which a later build can take over.
type task struct {
	// key tells it from any other work on the same base.
	key     string
	options analyses.Cell
	extras
	// scope has the files that it read.
	scope *files.Scope

	result *analyses.Result
	// ranking and reads are what the result took from other cells: the features' order, and tables by their names.
	ranking []string
	reads   map[string]*table.Table
}

func (c *cell) scores() bool {
	scorer, ok := c.options.(analyses.Scorer)
	return ok && scorer.Scores()
}

func (j *job) decodeCells(items []*spec.Node) error {
	known := append(Analyses(), j.options.Analyses...)
	var names []string
	for _, a := range known {
		if slices.Contains(names, a.Name) || a.Name == includeKey || !isID(a.Name) || a.New == nil {
			return fmt.Errorf("the analysis %q needs a plain name of its own, and a New function", a.Name)
		}
		names = append(names, a.Name)
	}
	labels, twins := j.file.Root.Child("data").Child("labels").Fingerprint(), map[string]int{}
	if items = j.withIncludes(items, nil); !j.file.Root.At("analyses").AtMost(len(items), maxCells, "cells") {
		return nil
	}
	for _, item := range items {
		name, value, ok := item.Entry()
		if !ok {
			item.Errorf("a cell is a name, or a map with one key; start each cell with a dash, and indent its options under its name")
			continue
		}
		i := slices.Index(names, name.Text())
		if i < 0 {
			name.Errorf("%s", words.Unknown("analysis", name.Text(), append(names, includeKey)))
			continue
		}
		c := &cell{analysis: known[i], task: &task{options: known[i].New(), scope: j.scope.Fork()}, item: item, name: name, node: value, body: value.At("body")}
		value.Decode(append(c.targets(c.analysis), c.options, &c.cellSpec)...)
		c.key = labels + name.Text() + value.Fingerprint("id", "title", "caption")
		twins[c.key]++
		c.key += strconv.Itoa(twins[c.key])
		j.cells = append(j.cells, c)
	}
	j.nameCells()
	return nil
}

func (j *job) checkCells() {
	for _, c := range j.allCells() {
		switch name := c.analysis.Name; {
		case c == j.scorecard: // what asks for it has its faults
		case c.analysis.Needs != analyses.Nothing && j.model == nil:
			c.name.Errorf("%s needs a model; add model: {gbm: {}}, or model: {path: FILE}", name)
		case c.analysis.Needs == analyses.Calls && !j.model.Traits().Callable:
			c.name.Errorf("%s needs to call the model, and a column of predictions cannot be called; give the model itself, with path, command or url", name)
		case c.scores() && j.spec.Data.Target == "" && !j.model.Traits().Trained && !j.file.Root.Child("data").Faulty():
			c.name.Errorf("%s needs the true values; add under data: target: COLUMN", name)
		case j.data != nil && (c.result == nil || len(c.reads) > 0):
			for _, problem := range c.options.Check(j.dataFor(&shelf{job: j, reader: c})) {
				c.blame(problem)
			}
		}
	}
	for _, c := range j.cells {
		j.fillText(c, false)
	}
}

// blame records a problem at the option that it names. The path's last step may be a word within the value, as in SQL.
func (c *cell) blame(problem analyses.Problem) {
	at := c.node.At(problem.Path...)
	if len(problem.Path) > 1 {
		at = at.Within(problem.Path[len(problem.Path)-1])
	}
	at.Errorf("%s", problem.Message)
}
