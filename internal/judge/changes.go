package judge

import (
	"cmp"
	"slices"
	"strings"

	"dossier/document"
	"dossier/internal/num"
	"dossier/internal/words"
)

// leaders has the metrics that speak for a model, by its task. The first that a report has leads.
var leaders = map[string][]string{"regression": {"rmse"}, "binary": {"auc"}, "multiclass": {"log_loss", "auc"}}

// Diff says what changed from one report to another, and whether it matters.
func Diff(old, now *document.Document) *document.Changes {
	p := pair(old, now)
	c := &document.Changes{
		Caution: cmp.Or(p.obstacle, p.caution), Verdict: document.NotCompared, Summary: "The scores were not compared.",
		Metrics: []document.Change{}, Slices: []document.Change{}, Ranks: ranks(old, now), Curves: []document.CurveChange{},
		Data: dataChanges(old, now), Model: modelChanges(old, now), Checks: checkChanges(old, now), Spec: specChanges(old, now),
	}
	if old.Model == nil && now.Model == nil {
		c.Caution, c.Summary = "", "Neither report has a model to compare."
	} else if old.Model != nil && now.Model != nil && question(old) == question(now) {
		c.Curves = curves(old, now)
	}
	if p.obstacle != "" {
		return c
	}
	c.Metrics = append(c.Metrics, p.changes(func(s document.Score) bool { return s.By == "" })...)
	for _, name := range slices.Backward(leaders[now.Model.Task]) {
		if i := slices.IndexFunc(c.Metrics, func(m document.Change) bool { return m.Metric == name && m.Verdict != document.NotCompared }); i > 0 {
			c.Metrics = slices.Concat(c.Metrics[i:i+1], c.Metrics[:i], c.Metrics[i+1:])
		}
	}
	if len(c.Metrics) == 0 {
		return c
	}
	for _, slice := range p.changes(func(s document.Score) bool { return s.By != "" && s.Metric == c.Metrics[0].Metric }) {
		if slice.Verdict != document.NotCompared {
			c.Groups++
		}
		if slice.Verdict == document.Worse {
			c.Slices = append(c.Slices, slice)
		}
	}
	c.Verdict, c.Summary = c.Metrics[0].Verdict, summary(c, p)
	return c
}

func summary(c *document.Changes, p pairing) string {
	lead := c.Metrics[0]
	others := map[document.Verdict][]string{}
	for _, m := range c.Metrics[1:] {
		others[m.Verdict] = append(others[m.Verdict], m.Label)
	}
	var sentences []string
	switch lead.Verdict {
	case document.NotCompared:
		sentences = []string{words.Capital(lead.Label) + " is undefined in one of the two reports."}
	case document.Unchanged:
		if len(others[document.Unchanged]) == len(c.Metrics)-1 && len(c.Slices) == 0 {
			return "Every score is unchanged."
		}
		sentences = []string{words.Capital(lead.Label) + " is unchanged, at " + words.Number(float64(lead.New)) + "."}
	case document.Unclear:
		sentences = []string{"There is no clear change in " + lead.Label + ", which " + movement(lead) + "."}
	default:
		subject := "The model is "
		if p.confounded {
			subject = "The score is "
		}
		sentences = []string{subject + string(lead.Verdict) + ": " + lead.Label + " " + movement(lead) + "."}
	}
	var against []string
	for _, verdict := range []document.Verdict{document.Worse, document.Better} {
		if names := others[verdict]; names != nil && verdict != lead.Verdict {
			against = append(against, words.Some(names, 3)+" "+words.Plural(len(names), "is ", "are ")+string(verdict))
		}
	}
	if against != nil {
		sentences = append(sentences, "But "+strings.Join(against, ", while ")+".")
	}
	if len(c.Slices) > 0 {
		var names []string
		for _, s := range c.Slices {
			names = append(names, p.now.Label(s.By)+" = "+s.Group)
		}
		sentences = append(sentences, words.Capital(lead.Label)+" is worse for "+words.Some(names, 3)+".")
	}
	return join(sentences...)
}

// ranks goes by permutation importance or influence, or else by SHAP, if both reports have it.
func ranks(old, now *document.Document) []document.Rank {
	all := []document.Rank{}
	for _, from := range [][2]string{{"importance", "scores"}, {"shap", "importance"}} {
		features := func(doc *document.Document) (names []string) {
			for _, r := range doc.First(from[0]).Tables[from[1]].Rows() {
				names = append(names, r.Text("feature"))
			}
			return num.Firsts(names)
		}
		before, after := features(old), features(now)
		if before == nil || after == nil {
			continue
		}
		label, oldRank, newRank := now.Labeller(), num.Finder(before), num.Finder(after)
		for _, name := range num.Firsts(slices.Concat(after, before)) {
			all = append(all, document.Rank{Feature: name, Label: label(name), Old: oldRank(name) + 1, New: newRank(name) + 1})
		}
		break
	}
	return all
}
