package starter

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/template"

	"dossier/internal/lazy"
	"dossier/internal/words"
	"dossier/templates"
)

// Default is the template for a user who names none.
const Default = "explain"

var starters = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Delims("<%", "%>").Funcs(new(plan).funcs()).ParseFS(templates.Starters, "starters/*"))
})

// Templates lists the kinds of spec.
func Templates() []string {
	names, _ := fs.Glob(templates.Starters, "starters/*.yaml") // the pattern is valid
	for i, name := range names {
		names[i] = strings.TrimSuffix(path.Base(name), ".yaml")
	}
	return names
}

func (p *plan) funcs() template.FuncMap {
	return template.FuncMap{"value": p.value, "list": p.list, "quote": quote, "markdown": markdown}
}

// render runs a template twice, since a value may add a param, and params stand first.
func (p *plan) render(name string) (string, error) {
	t := template.Must(starters().Clone()).Funcs(p.funcs())
	var text strings.Builder
	for range 2 {
		text.Reset()
		if err := t.ExecuteTemplate(&text, name, p); err != nil {
			return "", err
		}
	}
	return text.String(), nil
}

// Drops reports whether any column is dropped, and not only suggested.
func (p *plan) Drops() bool {
	return slices.ContainsFunc(p.Drop, func(o omission) bool { return !o.Off })
}

// value writes text so that a spec reads it back. What looks like a param
// becomes one, since a param's own value is taken as it is.
func (p *plan) value(text string) string {
	if !strings.Contains(text, "{{") || !strings.Contains(text, "params.") {
		return quote(text)
	}
	i := slices.IndexFunc(p.Params, func(other param) bool { return other.Value == text })
	if i < 0 {
		i = len(p.Params)
		p.Params = append(p.Params, param{Name: "name_" + strconv.Itoa(i+1), Value: text})
	}
	return reference(p.Params[i].Name)
}

func (p *plan) list(texts []string) string {
	values := make([]string, len(texts))
	for i, text := range texts {
		values[i] = p.value(text)
	}
	return "[" + strings.Join(values, ", ") + "]"
}

func reference(name string) string { return `"{{ params.` + name + ` }}"` }

var (
	plainText = lazy.Regexp(`^(\.\.?/)*[\pL_]([\pL\pN_ ./-]*[\pL\pN_.])?$`)
	keyword   = lazy.Regexp(`(?i)^(true|false|yes|no|on|off|null)$`)
	// unsafeInName matches what a file's name is better without.
	unsafeInName = lazy.Regexp(`[^\pL\pM\pN_.-]+`)
	markup       = lazy.Regexp(`[[:punct:]]`)
)

// quote writes text as YAML on one line, which also suits a comment or a terminal. Go's escapes are all YAML's too.
func quote(text string) string {
	if plainText().MatchString(text) && !keyword().MatchString(text) {
		return text
	}
	return strconv.Quote(text)
}

// some names a few columns.
func some(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = quote(name)
	}
	return words.Some(quoted, 6)
}

// markdown lists names so that they stay text in a text cell.
func markdown(names []string) string {
	return markup().ReplaceAllString(strings.Join(strings.Fields(words.And(names)), " "), `\$0`)
}

// stem returns a file's name without its extensions, of which data.csv.gz has two.
func stem(file string) string {
	name := filepath.Base(file)
	for _, compressed := range []string{".gz", ".zst", ".bz2", ".xz", ".zip"} {
		name = strings.TrimSuffix(name, compressed)
	}
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// Name returns the name, without .yaml, of the spec for a data file. A shell needs no quotes around it.
func Name(data string) string {
	if name := strings.Trim(unsafeInName().ReplaceAllString(stem(data), "-"), "-."); name != "" {
		return name
	}
	return "report"
}
