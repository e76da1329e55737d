package dataset

import (
	"math"
	"slices"

	"dossier/internal/words"
	"dossier/table"
)

// A gapRule drops the rows that have a gap in any of some columns. Its key is the one in the spec that asks for it.
type gapRule struct {
	key    string
	names  []string
	reason string
}

// gapRules drop the rows that lack a target, weight, group or time, and on request a feature.
func (l *Loader) gapRules(features []string) (rules []gapRule) {
	for _, role := range [][2]string{{"target", l.spec.Target}, {"weight", l.spec.Weight}, {"group", l.spec.Group}, {"time", l.spec.Time}} {
		if key, name := role[0], role[1]; name != "" {
			rules = append(rules, gapRule{key, []string{name}, "Dropped for a gap in the " + key + ", "})
		}
	}
	if l.spec.Missing == "drop" {
		rules = append(rules, gapRule{"missing", features, "Dropped for a gap in "})
	}
	return rules
}

func (r gapRule) reasonFor(gapped []string) string {
	if len(gapped) > 5 {
		return r.reason + "any of " + words.Count(len(gapped), "feature")
	}
	return r.reason + words.Or(gapped)
}

func (l *Loader) dropGaps(features []string) {
	if !l.Sound {
		return
	}
	for _, rule := range l.gapRules(features) {
		l.removeGaps(rule)
	}
}

func (l *Loader) removeGaps(rule gapRule) {
	var gapped []*table.Column
	columns := l.table.ByName()
	for _, name := range rule.names {
		if c := columns[name]; c.Gaps() > 0 {
			gapped = append(gapped, c)
		}
	}
	if len(gapped) == 0 {
		return
	}
	reason := rule.reasonFor(table.New(gapped...).Names())
	l.remove(rule.key, func(row int) string {
		if slices.ContainsFunc(gapped, func(c *table.Column) bool { return math.IsNaN(c.Numbers[row]) }) {
			return reason
		}
		return ""
	})
}
