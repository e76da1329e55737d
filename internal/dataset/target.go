package dataset

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"dossier/internal/words"
	"dossier/model"
	"dossier/table"
)

const maxClasses = 100

// takeTarget settles the task, the classes and the weights.
func (l *loader) takeTarget() {
	if l.spec.Target == "" {
		for _, key := range []string{"task", "positive"} {
			if l.node.Get(key) != nil && l.node.Get("target") == nil {
				l.fault(l.node.At(key), "%s needs a target", key)
			}
		}
		return
	}
	c, at := l.table.Column(l.spec.Target), l.node.At("target")
	if l.doubts[c.Name] != "" && !l.Sound || c.Gaps() == c.Len() {
		return // reported already
	}
	l.checkFinite(c, "target")
	distinct := len(c.Distinct(maxClasses + 1))
	numeric := c.Kind == table.Number && !slices.Contains(l.spec.Categorical, c.Name)
	l.Target = model.Target{Name: c.Name, Values: c.Numbers}
	switch task := l.spec.Task; {
	case distinct < 2:
		l.fault(at, "the target has only one value, %s, in the %s in use", c.Decode(c.Distinct(1)[0]), words.Count(c.Len(), "row"))
	case task == "regression" && c.Kind == table.Text:
		l.fault(l.node.At("task"), "regression needs numbers, but %s holds %s", c.Name, strings.TrimSuffix(contents(c), ","))
	case task == "regression" || task == "" && numeric && distinct > 2:
		l.Target.Task = model.Regression
	case distinct > maxClasses:
		l.fault(at, "the target has over %d distinct values, which is too many classes", maxClasses)
	case task == "binary" && distinct > 2 || task == "multiclass" && distinct == 2:
		l.fault(l.node.At("task"), "the target has %d classes, so the task is not %s; write classification", distinct, task)
	default:
		l.takeClasses(c)
	}
	if task := l.Target.Task; l.spec.Positive != "" && task != "" && task != model.Binary {
		l.fault(l.node.At("positive"), "positive is for a target with two classes, but this task is %s", task)
	}
}

func (l *loader) takeClasses(c *table.Column) {
	labels := c.Categorical()
	if !l.checkSpelling(labels, "target") {
		return
	}
	l.Target.Task = model.Multiclass
	if len(labels.Levels) == 2 {
		l.Target.Task = model.Binary
		if l.positive(labels, c.Kind) == 0 {
			labels = labels.Recode([]string{labels.Levels[1], labels.Levels[0]})
		}
	}
	l.Target.Classes, l.Target.Values = labels.Levels, labels.Numbers
}

// positive returns which of two labels is the positive class.
func (l *loader) positive(labels *table.Column, kind table.Kind) int {
	given := l.spec.Positive
	if given == "" {
		if i := slices.IndexFunc(labels.Levels, func(label string) bool {
			return slices.Contains([]string{"1", "true", "yes"}, strings.ToLower(label))
		}); i >= 0 {
			return i
		}
		if counts := labels.Counts(); counts[0] < counts[1] {
			return 0
		}
		return 1
	}
	// The spec may write a number or a flag in another way than the data does.
	if x, err := strconv.ParseFloat(given, 64); err == nil && kind != table.Text {
		given = table.Value{Kind: kind, Number: x}.String()
	} else if flag := slices.Index([]string{"false", "true"}, strings.ToLower(given)); flag >= 0 && kind != table.Text {
		given = table.Value{Kind: kind, Number: float64(flag)}.String()
	}
	i := slices.Index(labels.Levels, given)
	if i < 0 {
		l.fault(l.node.At("positive"), "%s", words.Unknown("class", l.spec.Positive, labels.Levels))
	}
	return i
}

// takeDesign reads the weight, group and time columns.
func (l *loader) takeDesign() {
	if c := l.table.Column(l.spec.Weight); l.spec.Weight != "" && l.doubts[c.Name] == "" {
		l.checkFinite(c, "weight")
		at := l.node.At("weight")
		switch negative := slices.IndexFunc(c.Numbers, func(w float64) bool { return w < 0 }); {
		case c.Kind == table.Text:
			l.fault(at, "weights must be numbers, but %s holds text", c.Name)
		case negative >= 0:
			l.fault(at, "a weight may not be negative, but data row %d has %s", l.Positions[negative], c.At(negative))
		case l.Sound && !slices.ContainsFunc(c.Numbers, func(w float64) bool { return w > 0 }):
			l.fault(at, "every weight is 0")
		}
		l.Target.Weights = c.Numbers
	}
	for key, name := range map[string]string{"weight": l.spec.Weight, "group": l.spec.Group, "time": l.spec.Time} {
		if name != "" && name == l.spec.Target {
			l.fault(l.node.At(key), "the target cannot also be the %s", key)
		}
	}
	if l.spec.Group != "" {
		l.Group = l.table.Column(l.spec.Group)
	}
	if l.spec.Time != "" {
		l.Time = l.instants(l.table.Column(l.spec.Time))
	}
}

var timeLayouts = []string{
	time.DateOnly, time.DateTime, "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05Z07", "2006-01-02 15:04:05Z0700",
	"2006-01-02 15:04", "2006-01-02 15:04Z07:00", "2006-01", "2006-1-2", "2006/1/2", "2006/1/2 15:04:05",
}

// instants turns ISO dates into seconds, which sort properly whatever their zones.
func (l *loader) instants(c *table.Column) *table.Column {
	if c.Kind != table.Text {
		return c
	}
	seconds := c.Map(func(text string) float64 {
		for _, layout := range timeLayouts {
			if t, err := time.Parse(layout, strings.Replace(text, "T", " ", 1)); err == nil {
				return float64(t.Unix()) + float64(t.Nanosecond())/1e9
			}
		}
		return math.Inf(1)
	})
	if row := slices.Index(seconds, math.Inf(1)); row >= 0 && l.doubts[c.Name] == "" {
		l.fault(l.node.At("time"), "time takes numbers or dates written year first, as in 2025-03-04, but data row %d has %q", l.Positions[row], c.At(row).Text)
	}
	return table.Numbers(c.Name, seconds)
}
