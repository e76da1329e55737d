package render

import (
	"errors"
	"fmt"
	htmltemplate "html/template"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"text/template"

	"dossier/internal/lazy"
	"dossier/internal/words"
	"dossier/templates"
)

// A Look is the templates, styles and script that a report is written with.
type Look struct {
	html                       *htmltemplate.Template
	markdown                   *template.Template
	pageCSS, figureCSS, script string
}

// A TemplateError is a fault in a template, with its file and line.
type TemplateError struct{ error }

var templatePrefix = lazy.Regexp(`^(html/)?template: ?|executing ".*?" | in type .*`)

func templateError(err error) error {
	if err == nil {
		return nil
	}
	return TemplateError{errors.New(templatePrefix().ReplaceAllString(err.Error(), ""))}
}

// Default returns Dossier's own look.
var Default = sync.OnceValues(func() (*Look, error) { return (&folder{}).look() })

// Load returns the look in which a folder's files replace ours.
func Load(dir string) (*Look, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot read the templates: %w", err)
	}
	root, err := os.OpenRoot(dir) // a link that came with a pull request must not put another file in the page
	if err != nil {
		return nil, fmt.Errorf("cannot read the templates: %w", err)
	}
	defer root.Close()
	f := &folder{dir: dir, files: root.FS(), unused: map[string]bool{}}
	for _, entry := range entries {
		if name := entry.Name(); !litter().MatchString(name) {
			f.unused[name] = true
		}
	}
	if len(f.unused) == 0 {
		return nil, fmt.Errorf("%s has no templates; `dossier templates %[1]s` writes ours there", dir)
	}
	return f.look()
}

// litter matches what editors and file managers leave in a folder.
var litter = lazy.Regexp(`^[.#]|~$|^(Thumbs\.db|desktop\.ini)$`)

// A folder is the user's templates, being read.
type folder struct {
	dir    string
	files  fs.FS
	unused map[string]bool
	known  []string
	faults []error
}

// A source is a template's text. Its path names it in messages.
type source struct {
	path, text string
	own        bool
}

func (f *folder) read(name string) source {
	s, from := source{path: name}, fs.FS(templates.Look)
	if f.known = append(f.known, name); f.unused[name] {
		s, from = source{path: filepath.Join(f.dir, name), own: true}, f.files
		delete(f.unused, name)
	}
	content, err := fs.ReadFile(from, name)
	f.faults = append(f.faults, err)
	// A browser hashes a script after it has made the line endings alike.
	s.text = strings.ReplaceAll(strings.ReplaceAll(strings.ReplaceAll(string(content), "\r\n", "\n"), "\r", "\n"), "\ufeff", "")
	return s
}

func (f *folder) fault(s source, offset int, format string, args ...any) {
	f.faults = append(f.faults, fmt.Errorf("%s:%d: %s", s.path, 1+strings.Count(s.text[:offset], "\n"), fmt.Sprintf(format, args...)))
}

var (
	endsElement = lazy.Regexp(`<(?i:/(script|style)|!--)`)
	fontFace    = lazy.Regexp(`@font-face\s*\{[^}]*\}`)
)

// inline reads a file that will stand inside an element of the page.
func (f *folder) inline(name string) source {
	s := f.read(name)
	if at := endsElement().FindStringIndex(s.text); at != nil {
		f.fault(s, at[0], "%s would break the element that holds this file", s.text[at[0]:at[1]])
	}
	return s
}

func (f *folder) look() (*Look, error) {
	figureCSS, pageCSS, extraCSS := f.style("figure.css"), f.style("page.css"), f.style("extra.css")
	script, html, markdown := f.inline("page.js"), f.read("report.html"), f.read("report.md")
	// A font is left out of figures' own files, which would each repeat it.
	l := &Look{pageCSS: figureCSS + pageCSS + extraCSS, figureCSS: figureCSS + fontFace().ReplaceAllString(extraCSS, ""), script: script.text}
	if !script.own {
		l.script = unpadded(script.text)
	}
	var htmlErr, markdownErr error
	l.html, htmlErr = htmltemplate.New(html.path).Funcs(htmlFuncs).Parse(html.text)
	l.markdown, markdownErr = template.New(markdown.path).Funcs(dialect{}.funcs(nil, nil)).Parse(markdown.text)
	f.faults = append(f.faults, templateError(htmlErr), templateError(markdownErr))
	for _, name := range slices.Sorted(maps.Keys(f.unused)) {
		f.faults = append(f.faults, fmt.Errorf("%s: %s", f.dir, words.Unknown("template", name, f.known)))
	}
	return l, errors.Join(f.faults...)
}

// unpadded takes the indentation, the empty lines and the whole-line comments out of a script.
func unpadded(script string) string {
	var out strings.Builder
	for line := range strings.Lines(script) {
		if line = strings.TrimLeft(line, " "); line != "\n" && !strings.HasPrefix(line, "//") {
			out.WriteString(line)
		}
	}
	return out.String()
}
