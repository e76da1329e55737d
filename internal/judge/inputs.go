package judge

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"dossier/document"
	"dossier/internal/lazy"
	"dossier/internal/num"
	"dossier/internal/words"
)

// sentences collects the differences in one part of two reports.
type sentences []string

func (s *sentences) say(format string, args ...any) { *s = append(*s, fmt.Sprintf(format, args...)) }

func (s *sentences) compare(subject, old, now string) {
	show := func(text string) string {
		if text == "" {
			return "none"
		}
		return text
	}
	if old != now {
		s.say("%s went from %s to %s.", subject, show(old), show(now))
	}
}

// compareSets returns the names that came or went.
func (s *sentences) compareSets(noun string, old, now []string) (moved []string) {
	for _, side := range []struct {
		verb string
		in   []string
		from map[string]bool
	}{{"Added", now, num.Set(old)}, {"Removed", old, num.Set(now)}} {
		if only := slices.DeleteFunc(slices.Clone(side.in), func(name string) bool { return side.from[name] }); len(only) > 0 {
			s.say("%s the %s %s.", side.verb, words.Plural(len(only), noun, noun+"s"), words.Some(only, 10))
			moved = append(moved, only...)
		}
	}
	return moved
}

var modelFile = lazy.Regexp(`model$|pickle$|^R object$`)

func (s *sentences) compareFiles(old, now *document.Document, ofModel bool) {
	hashes := func(doc *document.Document) (paths []string, byPath map[string]string) {
		byPath = map[string]string{}
		for _, in := range doc.Provenance.Inputs {
			if modelFile().MatchString(in.ReadAs) == ofModel {
				paths, byPath[in.Path] = append(paths, in.Path), in.SHA256
			}
		}
		return paths, byPath
	}
	oldPaths, before := hashes(old)
	paths, after := hashes(now)
	s.compareSets("file", oldPaths, paths)
	for _, path := range paths {
		if before[path] != "" && before[path] != after[path] {
			s.say("The file %s has changed.", path)
		}
	}
}

func dataChanges(old, now *document.Document) []string {
	s, a, b := sentences{}, old.Data, now.Data
	s.compareFiles(old, now, false)
	s.compare("The rows in use", words.Whole(a.Rows), words.Whole(b.Rows))
	s.compare("The test rows", words.Whole(a.TestRows), words.Whole(b.TestRows))
	s.compare("The target", a.Target, b.Target)
	if old.Scorecard != nil && now.Scorecard != nil {
		s.compare("The column of weights", old.Scorecard.Weight, now.Scorecard.Weight)
		s.compare("The column of groups", old.Scorecard.Group, now.Scorecard.Group)
	}
	told := num.Set(s.compareSets("feature", a.Features, b.Features))
	names := func(columns []document.Column) (names []string) {
		for _, c := range columns {
			if !told[c.Name] {
				names = append(names, c.Name)
			}
		}
		return names
	}
	s.compareSets("column", names(a.Columns), names(b.Columns))
	var columns sentences
	earlier := map[string]document.Column{}
	for _, c := range a.Columns {
		earlier[c.Name] = c
	}
	for _, c := range b.Columns {
		was, had := earlier[c.Name]
		if !had || c.Role == document.LeftOut || was.Role == document.LeftOut {
			continue
		}
		if was.Type != c.Type {
			columns.compare("The type of "+c.Name, was.Type, c.Type)
		} else {
			columns.compare("The levels of "+c.Name, words.Whole(was.Levels), words.Whole(c.Levels))
		}
		if before, after := float64(was.Missing)/float64(a.Rows), float64(c.Missing)/float64(b.Rows); math.Abs(after-before) >= 0.01 || before == 0 && after > 0 {
			columns.compare("The gaps in "+c.Name, words.Percent(before), words.Percent(after))
		}
	}
	if more := len(columns) - 10; more > 1 {
		columns = append(columns[:10], "There are "+words.Whole(more)+" more such changes in the columns.")
	}
	return append(s, columns...)
}

func modelChanges(old, now *document.Document) []string {
	s := sentences{}
	a, b := document.Model{}, document.Model{}
	if old.Model != nil {
		a = *old.Model
	}
	if now.Model != nil {
		b = *now.Model
	}
	if a.Kind != b.Kind || a.Kind == "column" {
		s.compare("The model", a.Summary, b.Summary)
	}
	s.compareFiles(old, now, true)
	for _, name := range slices.Sorted(maps.Keys(b.Params)) {
		if was, had := a.Params[name]; had && a.Kind == b.Kind {
			s.compare("The setting "+name, words.Exact(was), words.Exact(b.Params[name]))
		}
	}
	if a.Kind != "" && b.Kind != "" {
		s.compare("The threshold", words.Exact(a.Threshold), words.Exact(b.Threshold))
		s.compare("The transform", a.Transform, b.Transform)
		s.compareSets("label", a.Classes, b.Classes)
	}
	s.compare("The seed", fmt.Sprint(old.Provenance.Seed), fmt.Sprint(now.Provenance.Seed))
	s.compare("The program", old.Generator, now.Generator)
	return s
}

// checkChanges matters to a reviewer, since a change can also pass by loosening a check.
func checkChanges(old, now *document.Document) []string {
	s := sentences{}
	for _, was := range old.Checks {
		i := slices.IndexFunc(now.Checks, func(c document.Check) bool { return c.Name == was.Name && c.Rule == was.Rule })
		if i < 0 {
			i = slices.IndexFunc(now.Checks, func(c document.Check) bool { return c.Name == was.Name })
		}
		if i < 0 {
			s.say("This check is gone: %s.", was.Name)
		} else if rule := now.Checks[i].Rule; rule != was.Rule && was.Rule != "" {
			s.say("This check has another rule: %s. It was “%s”, and is now “%s”.", was.Name, was.Rule, rule)
		} else if status := now.Checks[i].Status; status != was.Status && was.Status != document.Skipped && status != document.Skipped {
			s.say("This check went from %s to %s: %s.", was.Status, status, was.Name)
		}
	}
	for _, c := range now.Checks {
		if !slices.ContainsFunc(old.Checks, func(was document.Check) bool { return was.Name == c.Name }) {
			s.say("This check is new: %s.", c.Name)
		}
	}
	return s
}

// specChanges also shows the params, as comments below the spec.
func specChanges(old, now *document.Document) string {
	text := func(doc *document.Document) []byte {
		source := strings.TrimRight(doc.Provenance.Source, "\n") + "\n"
		for _, p := range doc.Provenance.Params {
			source += "# built with " + p.Name + "=" + p.Value + "\n"
		}
		return []byte(source)
	}
	_, hunks, found := strings.Cut(string(diff.Diff("old", text(old), "new", text(now))), "\n@@")
	if !found {
		return ""
	}
	return "@@" + hunks
}
