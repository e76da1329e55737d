package starter

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"dossier/internal/dataset"
	"dossier/internal/lazy"
	"dossier/internal/num"
	"dossier/internal/spec"
	"dossier/internal/words"
	"dossier/internal/work"
	"dossier/table"
)

// A survey is what the data shows.
type survey struct {
	// columns has all but the target.
	columns []column
	data    *dataset.Dataset
	// features are the columns that the model will read, those that say most alone first.
	features []*table.Column
	// group is the name in data.group, if any.
	group string
}

type column struct {
	*table.Column
	dataset.Review
	distinct int
	// passedOver is whether a build leaves it out unasked.
	passedOver bool
}

// survey reviews every column, and settles the target.
func (p *plan) survey(ctx context.Context, loader *dataset.Loader, file *spec.File) (s *survey, err error) {
	t, s := loader.Table(), &survey{}
	if p.Target != "" && t.Column(p.Target) == nil {
		return nil, errors.New("--target: " + words.Unknown("column", p.Target, t.Names()))
	}
	s.columns, err = work.Map(ctx, len(t.Columns), func(j int) (column, error) { return review(loader, t.Columns[j]), nil })
	if err != nil || p.Target == "" {
		return s, err
	}
	s.columns = slices.DeleteFunc(s.columns, func(c column) bool { return c.Name == p.Target })
	data := loader.Spec()
	data.Features, data.Task = []string{}, p.chooseTask(t.Column(p.Target))
	s.data = loader.With(data).Prepare(ctx, dataset.Needs{}, 1)
	if target := s.data.Table.Column(p.Target); target.Gaps() == target.Len() {
		return nil, fmt.Errorf("the target %s has no values", quote(p.Target))
	}
	return s, plain(file.Err())
}

func review(loader *dataset.Loader, c *table.Column) column {
	r := column{Column: c, Review: loader.Review(c), distinct: len(c.Levels)}
	r.passedOver = r.Reason != "" && r.Refusal == ""
	if c.Kind != table.Text && (r.Key || subjectName().MatchString(c.Name)) {
		r.distinct = len(slices.Compact(num.Sorted(c.Numbers)))
	}
	if c.Kind == table.Text && !r.passedOver && r.distinct > 20 && isFreeText(c) {
		r.Reason, r.Refusal = "it is free text, or has too many categories to learn from", ""
	}
	return r
}

// isFreeText reports whether most rows have a value to themselves, or there are many and they are sentences.
func isFreeText(c *table.Column) bool {
	var lone, spaces int
	for code, count := range c.Counts() {
		lone, spaces = lone+num.Bit(count == 1), spaces+strings.Count(c.Levels[code], " ")
	}
	return 2*lone > c.Len()-c.Gaps() || len(c.Levels) > 100 && spaces > 5*len(c.Levels)
}

var subjectName = lazy.Regexp(`(?i)^(subject|patient|participant|person|customer|client|user|member|account|household|student|employee|device|session)([ _.-]?(id|no|nr|number|code|key|name))?$`)

// leaveOut notes the columns that a build would pass over or refuse, and keeps the others as features.
func (p *plan) leaveOut(s *survey) {
	var reasons, categorical []string
	byReason := map[string][]string{}
	for _, c := range s.columns {
		switch {
		case c.Name == s.group:
			continue
		case c.Reason == "":
			s.features = append(s.features, c.Column)
			continue
		case c.Mixed && c.distinct <= 12 && c.Len() >= 5*c.distinct:
			p.note("%s has words among its few numbers, so it is taken as categories.", quote(c.Name))
			s.features, categorical = append(s.features, c.Column), append(categorical, c.Name)
			continue
		case c.Refusal != "":
			p.note("Left out %s until it is mended: %s.", quote(c.Name), c.Refusal)
		case byReason[c.Reason] == nil:
			reasons = append(reasons, c.Reason)
			fallthrough
		default:
			byReason[c.Reason] = append(byReason[c.Reason], c.Name)
		}
		if c.passedOver { // the report then gives the reason, which drop would hide
			p.Remarks = append(p.Remarks, quote(c.Name)+" is left out: "+c.Reason+".")
		} else {
			p.Drop = append(p.Drop, omission{Column: c.Name, Why: c.Reason})
		}
	}
	if categorical != nil {
		p.Settings = append(p.Settings, setting{Key: "categorical", YAML: p.list(categorical), Why: "words among a few numbers; if they mean a gap, list them in csv.missing instead"})
	}
	for _, reason := range reasons {
		names := byReason[reason]
		p.note("Left out %s: %s%s.", some(names), words.Plural(len(names), "it", "each"), strings.TrimPrefix(reason, "it"))
	}
}

// fewestGroups is the least that cross-validation can split usefully.
const fewestGroups = 10

// chooseGroup keeps together the rows of the first identifier that repeats.
// One with gaps is only suggested, as it would cost rows.
func (p *plan) chooseGroup(s *survey) {
	repeats := slices.DeleteFunc(slices.Clone(s.columns), func(c column) bool {
		named := c.Key && c.Reason != "" || subjectName().MatchString(c.Name) && (c.Kind == table.Text || c.Whole())
		return !named || c.Refusal != "" || c.distinct < fewestGroups || c.distinct == c.Len()-c.Gaps()
	})
	if len(repeats) == 0 {
		return
	}
	c := repeats[max(0, slices.IndexFunc(repeats, func(c column) bool { return c.Gaps() == 0 }))]
	found := words.Count(c.distinct, "value") + " in " + words.Count(c.Len(), "row")
	if c.Gaps() > 0 {
		p.Settings = append(p.Settings, setting{"group", p.value(c.Name), "it repeats; this would keep its rows together, and drop those that lack it", true})
		p.note("%s repeats, with %s. If those rows are related, scores will be too good until you set group, which drops the %s without it.", quote(c.Name), found, words.Count(c.Gaps(), "row"))
		return
	}
	s.group = c.Name
	p.Settings = append(p.Settings, setting{Key: "group", YAML: p.value(c.Name), Why: found + "; rows that share one are never split between training and scoring"})
	p.note("%s repeats, with %s, so it is the group: its rows stay together, and it is no feature.", quote(c.Name), found)
}

// suggestTime only suggests, since a date may as well be a birthday.
func (p *plan) suggestTime(s *survey) {
	i := slices.IndexFunc(s.columns, func(c column) bool { return c.Time && c.Gaps() == 0 && c.distinct > 6 })
	if i < 0 {
		return
	}
	name := s.columns[i].Name
	p.Settings = append(p.Settings, setting{"time", p.value(name), "to train on earlier rows and score on later ones, as a forecast must", true})
	p.note("%s holds dates. If the model is to predict later rows from earlier ones, uncomment time, or its scores may be too good.", quote(name))
}

var factorName = lazy.Regexp(`(?i)(^|[^\pL])(sex|gender|age|race|ethnicity|nationality|religion|disability|language|country|region)($|[^\pL])`)

// likelyFactors lists a few columns whose names suggest groups of people or places.
func likelyFactors(s *survey) (names []string) {
	for _, c := range s.columns {
		if factorName().MatchString(c.Name) && c.Reason == "" && len(c.Levels) <= 20 && len(names) < 4 {
			names = append(names, c.Name)
		}
	}
	return names
}
