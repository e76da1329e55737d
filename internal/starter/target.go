package starter

import (
	"fmt"
	"slices"
	"strings"

	"dossier/internal/lazy"
	"dossier/internal/words"
	"dossier/model"
	"dossier/table"
)

var (
	className   = lazy.Regexp(`(?i)(^|[^\pL])(y|target|label|class|species|category|type|digit|cluster|outcome|status|diagnosis)$`)
	blandName   = lazy.Regexp(`(?i)^(.|data(set)?|df|train(ing)?|test|table|export)$`)
	outcomeName = lazy.Regexp(`(?i)(^|[^\pL])(churn(ed)?|default(ed)?|fraud|survived|price|response|result)$`)
)

// chooseTask decides whether a few whole numbers are amounts or codes for classes.
func (p *plan) chooseTask(target *table.Column) string {
	values := target.Distinct(21)
	if n := len(values); target.Kind != table.Number || n <= 2 || n > 20 || target.Len() < 5*n || !target.Whole() {
		return ""
	}
	codes := className().MatchString(target.Name) && values[0] >= 0 && values[len(values)-1] <= float64(len(values))
	task, why := "regression", "or classification, if these numbers are codes"
	if codes {
		task, why = "classification", "or regression, if these numbers are amounts"
	}
	if p.Saved == "" { // a saved model knows its task
		p.Settings = append(p.Settings, setting{Key: "task", YAML: task, Why: why})
		p.note("%s has %d whole values, which are taken for %s. If that is wrong, change task.", quote(target.Name), len(values), task)
	}
	return task
}

// likelyTargets takes those with a telling name, the last column, and those with two values.
func likelyTargets(s *survey) (names []string) {
	usable := slices.DeleteFunc(slices.Clone(s.columns), func(c column) bool { return c.Reason != "" || len(c.Distinct(2)) < 2 || len(c.Levels) > 20 })
	for _, likely := range []func(c column) bool{
		func(c column) bool { return className().MatchString(c.Name) || outcomeName().MatchString(c.Name) },
		func(c column) bool { return c.Name == usable[len(usable)-1].Name },
		func(c column) bool { return len(c.Distinct(3)) == 2 },
	} {
		for _, c := range usable {
			if likely(c) && !slices.Contains(names, c.Name) {
				names = append(names, c.Name)
			}
		}
	}
	return names[:min(len(names), 4)]
}

// describeTarget returns the count of the rarest class, or else of the rows.
func (p *plan) describeTarget(t model.Target) (rarest int) {
	name := p.Title
	if p.Title = "What predicts " + p.Target; !strings.EqualFold(name, p.Target) && !blandName().MatchString(name) {
		p.Title += " in " + name
	}
	if t.Task == model.Regression {
		return len(t.Values)
	}
	counts := make([]int, len(t.Classes))
	for _, class := range t.Values {
		counts[int(class)]++
	}
	rarest, p.Crowded = slices.Min(counts), len(counts) > 8
	if p.About = words.Whole(len(counts)) + " classes"; t.Task == model.Binary {
		share := float64(counts[1]) / float64(len(t.Values))
		p.About, p.Rare = fmt.Sprintf("%s of the rows are %s, the positive class", words.Percent(share), quote(t.Classes[1])), share < 0.15
	}
	if rarest < 10 {
		p.note("The rarest class has only %s, so its scores will be unsure.", words.Count(rarest, "row"))
	}
	return rarest
}
