package render

import (
	"errors"
	"fmt"
	htmltemplate "html/template"
	"io/fs"
	"maps"
	"os"
	"path"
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
	s.text = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "").Replace(string(content))
	return s
}

func (f *folder) fault(s source, offset int, format string, args ...any) {
	f.faults = append(f.faults, fmt.Errorf("%s:%d: %s", s.path, 1+strings.Count(s.text[:offset], "\n"), fmt.Sprintf(format, args...)))
}

var (
	endsElement = lazy.Regexp(`(?i)</(script|style)|<!--`)
	// scriptPadding is whole-line comments and indentation.
	scriptPadding = lazy.Regexp(`(?m)^ *(//.*\n|\n)?`)
	fontFace      = lazy.Regexp(`@font-face\s*\{[^}]*\}`)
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
		l.script = scriptPadding().ReplaceAllString(script.text, "")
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

// cssPart matches a comment, an address, an import, a string or white space.
var cssPart = lazy.Regexp(`(?s)/\*.*?\*/\s*|url\(\s*(?:"([^"]*)"|'([^']*)'|([^)\s]*))\s*\)|@import|"[^"\n]*"|'[^'\n]*'|\s+`)

var assetTypes = map[string]string{
	".woff2": "font/woff2", ".woff": "font/woff", ".ttf": "font/ttf", ".otf": "font/otf",
	".svg": "image/svg+xml", ".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".webp": "image/webp",
}

// style reads a stylesheet, without its comments, and embeds the fonts and pictures that it names.
func (f *folder) style(name string) string {
	s, done := f.inline(name), 0
	var out strings.Builder
	for _, at := range cssPart().FindAllStringSubmatchIndex(s.text, -1) {
		part := s.text[at[0]:at[1]]
		switch address := string(cssPart().ExpandString(nil, "$1$2$3", s.text, at)); {
		case strings.HasPrefix(part, "/*"):
			part = ""
		case strings.TrimSpace(part) == "":
			part = " "
		case part == "@import" || strings.Contains(address, "//") && !strings.HasPrefix(address, "data:"):
			f.fault(s, at[0], "a report makes no request; put the font or picture in %s, and name it as url(FILE)", f.dir)
		case address != "" && address[0] != '#' && !strings.HasPrefix(address, "data:"):
			part = "url(" + f.asset(s, at[0], path.Clean(address)) + ")"
		}
		out.WriteString(s.text[done:at[0]] + part)
		done = at[1]
	}
	return out.String() + s.text[done:]
}

func (f *folder) asset(s source, offset int, name string) string {
	top, _, _ := strings.Cut(name, "/")
	delete(f.unused, top)
	mediaType := assetTypes[strings.ToLower(path.Ext(name))]
	if mediaType == "" {
		f.fault(s, offset, "%s is not a font or a picture: %s", name, words.Or(slices.Sorted(maps.Keys(assetTypes))))
		return ""
	}
	content, err := fs.ReadFile(f.files, name)
	if err != nil {
		f.fault(s, offset, "%s has no file %s", f.dir, name)
	}
	return dataURI(mediaType, content)
}
