package report

import (
	"fmt"
	"slices"

	"dossier/analyses"
	"dossier/analyses/metrics"
	"dossier/analyses/pdp"
	"dossier/analyses/scorecard"
	slicing "dossier/analyses/slices"
	"dossier/analyses/sql"
	"dossier/document"
	"dossier/internal/judge"
	"dossier/internal/query"
	"dossier/internal/spec"
)

// A rule is one of the spec's checks. A probe gathers its evidence: a cell that the report does not show.
type rule struct {
	judge.Rule
	kind judge.Kind
	node *spec.Node
	// table names the probe's result.
	probe *cell
	table string
}

// allCells has the probes too.
func (j *job) allCells() []*cell { return slices.Concat(j.cells, j.probes) }

func (j *job) decodeChecks() {
	written := j.file.Root.Child("checks")
	for i, r := range j.spec.Checks {
		if written.Faulty() {
			break
		}
		node := written.Resolved().Items()[i]
		kind, key, err := judge.KindOf(node.Keys())
		if err != nil {
			node.At(key).Name().Errorf("%v", err)
			continue
		}
		j.rules = append(j.rules, j.withProbe(rule{Rule: *r, kind: kind, node: node}))
	}
	if slices.ContainsFunc(j.allCells(), (*cell).scores) {
		j.addScorecard()
	}
}

func (j *job) withProbe(r rule) rule {
	resamples := new(0)
	if r.Bound || r.kind == judge.Gap {
		resamples = nil
	}
	switch {
	case r.kind == judge.Query:
		r.probe, r.table = j.addProbe(sql.Analysis, &sql.Options{Query: query.Counting(r.SQL)}, r.node.Child("sql"), r.node.Child("sql").Fingerprint()), "result"
	case r.kind == judge.Shape:
		o := defaults[pdp.Options](r.node)
		o.Features, o.Rows.All, o.Bands = []string{r.Feature}, "all", analyses.Choice{}
		r.probe, r.table = j.addProbe(pdp.Analysis, o, r.node.Child("feature"), r.Feature), "shapes"
	case r.By != "":
		o := defaults[slicing.Options](r.node)
		o.By, o.MinRows, o.Resamples = []string{r.By}, r.MinRows, resamples
		if c := j.slicer(r.By); c != nil { // so that the check's groups are those on the page
			o.Bins = c.options.(*slicing.Options).Bins
		}
		r.probe, r.table = j.addProbe(slicing.Analysis, o, r.node, fmt.Sprintf("%q %d %d %t", r.By, o.Bins, r.MinRows, resamples == nil)), "scores"
	default:
		r.probe, r.table = j.addProbe(metrics.Analysis, &metrics.Options{Resamples: resamples}, r.node, fmt.Sprint(resamples == nil)), "scores"
	}
	return r
}

func defaults[T any](at *spec.Node) *T {
	options := new(T)
	at.Child("").Decode(options)
	return options
}

// addProbe shares one among the checks that ask for the same.
func (j *job) addProbe(a analyses.Analysis, options analyses.Cell, node *spec.Node, asked string) *cell {
	key := "check " + a.Name + asked
	if i := slices.IndexFunc(j.probes, func(c *cell) bool { return c.key == key }); i >= 0 {
		return j.probes[i]
	}
	a.Name, a.Title = "this check", "Checks"
	c := &cell{ID: "for a check", task: &task{key: key, options: options, scope: j.scope.Fork()}, analysis: a, name: node, node: node, probing: true}
	j.probes = append(j.probes, c)
	return c
}

// addScorecard has the groups of every column that a cell or a check slices by.
func (j *job) addScorecard() {
	o := &scorecard.Options{}
	for _, c := range j.allCells() {
		s, ok := c.options.(*slicing.Options)
		for i := 0; ok && i < len(s.By); i++ {
			if k := slices.IndexFunc(o.By, func(by scorecard.Slicing) bool { return by.Column == s.By[i] }); k >= 0 {
				o.By[k].MinRows = min(o.By[k].MinRows, s.MinRows)
			} else {
				o.By = append(o.By, scorecard.Slicing{Column: s.By[i], Bins: s.Bins, MinRows: s.MinRows})
			}
		}
	}
	j.scorecard = j.addProbe(analyses.Analysis{}, o, j.file.Root, fmt.Sprint(o.By))
	j.scorecard.analysis.Title = "Scoring"
}

func (j *job) checkRules() {
	for _, r := range j.rules {
		if j.data == nil {
			return
		}
		if key, err := r.Suits(r.kind, j.data.Target); err != nil {
			r.node.At(key).Errorf("%v", err)
		}
	}
}

// judge completes a report with its scorecard, its checks and its changes from the baseline.
func (j *job) judge(doc *document.Document) {
	if j.scorecard != nil {
		doc.Scorecard = j.withTerms(j.scorecard.options.(*scorecard.Options).Card)
	}
	for _, r := range j.rules {
		e := judge.Evidence{Report: doc, Baseline: j.options.Baseline, Failure: r.probe.failure}
		if r.probe.result != nil {
			e.Table = r.probe.result.Tables[r.table]
		}
		doc.Checks = append(doc.Checks, r.Judge(r.kind, e))
	}
	if j.options.Baseline != nil {
		doc.Changes = Diff(j.options.Baseline, doc)
	}
}

// withTerms adds what else, besides the rows, must be the same for two scorecards to be paired.
func (j *job) withTerms(scores *document.Scorecard) *document.Scorecard {
	if scores == nil {
		return nil
	}
	card, scored := *scores, j.dataset.Target
	card.Weight, card.Group = j.spec.Data.Weight, j.spec.Data.Group
	card.Anonymous = len(j.data.Features.Columns)+len(j.data.Identifiers) == 0
	if scored.Weights != nil && len(j.dataset.Test) > 0 {
		scored = scored.Take(j.dataset.Test)
	}
	for _, weight := range scored.Weights {
		card.TotalWeight += weight
	}
	return &card
}

// Diff says what changed from one report to another, and whether it matters.
func Diff(old, now *document.Document) *document.Changes { return judge.Diff(old, now) }
