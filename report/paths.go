package report

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// machinePaths lists the absolute paths among the spec's files and programs, longest first.
func (j *job) machinePaths() (paths []string) {
	values := []string{j.spec.Data.Path, j.spec.Data.Test.Path}
	for _, setup := range j.setups {
		values = slices.Concat(values, setup.Command, []string{setup.Path, setup.Interpreter})
	}
	for _, value := range values {
		if _, after, found := strings.Cut(value, "="); found && !filepath.IsAbs(value) { // as in --model=PATH
			value = after
		}
		if isMachinePath(value) {
			paths = append(paths, value)
		}
	}
	slices.SortFunc(paths, func(a, b string) int { return len(b) - len(a) })
	return paths
}

// isMachinePath passes over a lone slash, and a switch such as Windows' /c.
func isMachinePath(value string) bool {
	return filepath.IsAbs(value) && strings.Count(filepath.ToSlash(value), "/") > 1
}

// hideMachinePaths rewrites them in the spec's text and params: relative to its folder if they lie there, and else as a bare name.
func (j *job) hideMachinePaths(folder string) {
	portable := func(path string) string {
		if inside, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(inside) {
			return filepath.ToSlash(inside)
		}
		return filepath.Base(path)
	}
	paths := j.machinePaths()
	var pairs []string
	for _, path := range paths {
		pairs = append(pairs, path, portable(path))
	}
	for _, param := range j.file.Params() {
		// A param may be only the start of a path, as in {{ params.env }}/bin/python.
		if text := param.Text(); isMachinePath(text) && slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(path, text) }) {
			pairs = append(pairs, text, portable(text))
		}
	}
	replacer := strings.NewReplacer(pairs...)
	j.text = replacer.Replace(j.text)
	for _, param := range j.file.Params() {
		param.Shown = cmp.Or(param.Shown, replacer.Replace(param.Text()))
	}
}
