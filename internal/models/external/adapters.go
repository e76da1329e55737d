package external

import (
	"bytes"
	"cmp"
	"compress/bzip2"
	"compress/gzip"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"dossier/internal/lazy"
	"dossier/internal/models/saved"
)

var (
	//go:embed adapter.py
	pythonAdapter string
	//go:embed adapter.R
	rAdapter string
)

// A Language is one whose saved objects only its own interpreter can load.
type Language string

// The languages.
const (
	Python Language = "python"
	R      Language = "r"
)

// LanguageOf recognises a pickle, a joblib file or an R object, compressed or not. It returns "" for anything else.
func LanguageOf(name string, content []byte) Language {
	var inner io.Reader = bytes.NewReader(content)
	starts := func(prefix string) bool { return bytes.HasPrefix(content, []byte(prefix)) }
	switch {
	case starts("\x1f\x8b"):
		var err error
		if inner, err = gzip.NewReader(inner); err != nil {
			return ""
		}
	case starts("BZh"):
		inner = bzip2.NewReader(inner)
	case starts("\xfd7zXZ") && strings.EqualFold(filepath.Ext(name), ".rds"):
		return R
	case starts("\xfd7zXZ"), starts("\x5d\x00"), starts("\x04\x22\x4d\x18"), starts("\x78\x01"), starts("\x78\x5e"), starts("\x78\x9c"), starts("\x78\xda"):
		return Python // joblib's xz, lzma, lz4 and zlib
	}
	var head [2]byte
	switch _, err := io.ReadFull(inner, head[:]); {
	case err != nil:
	case head[0] == 0x80 && head[1] >= 2 && head[1] <= 5:
		return Python
	case head[1] == '\n' && strings.ContainsRune("XAB", rune(head[0])):
		return R
	}
	return ""
}

// A greeting is an adapter's first line, which describes the model that it has loaded.
type greeting struct {
	Error, Summary, Output string
	// Native is the model in a format that Dossier reads, if it has one.
	Native string
	// Features has the names. Without them, Width has their number, if that is known.
	Features    []string
	Width       int
	Categorical []string
	// Levels has the labels that the model knows, for the features where it says.
	Levels map[string][]saved.Label
	// Text, Closed and Optional list the features that are so, as in saved.Input.
	Text, Closed, Optional []string
	Classes                []saved.Label
	Reweighted             bool
	// Underscores is whether the names have them in place of spaces.
	Underscores bool
}

// Adapt starts the user's interpreter on a saved object, and describes the model. The caller closes the process.
// If the object is only a wrapper, it also returns the model file inside.
func Adapt(ctx context.Context, language Language, interpreter, path, dir string, limits Limits) (_ *saved.Model, native []byte, _ *Process, _ error) {
	m := &saved.Model{Kind: string(language)}
	var p *Process
	var script []byte
	if language == Python {
		if _, err := exec.LookPath("python"); interpreter == "" && err != nil {
			interpreter = "python3"
		}
		p = NewProcess([]string{cmp.Or(interpreter, "python"), "-c", pythonAdapter, path}, dir, limits)
		p.encode = encodeForPython
	} else {
		// Rscript mangles long expressions, so the adapter arrives on the input.
		// It is local, or a model would take its names for globals that were not saved.
		const boot = `local({input<-file("stdin","rb");eval(parse(text=URLdecode(readLines(input,1))))})`
		p, script = NewProcess([]string{cmp.Or(interpreter, "Rscript"), "-e", boot, path}, dir, limits), []byte(url.PathEscape(rAdapter)+"\n")
		p.encode, m.Spell = encodeForR, func(name string) string { return notRName().ReplaceAllString(name, ".") }
	}
	p.parse = parsePacked
	var g greeting
	for line, err := p.exchange(ctx, script); ; line, err = p.exchange(ctx, nil) {
		if errors.Is(err, exec.ErrNotFound) {
			return nil, nil, p, fmt.Errorf("%w; put it on the PATH, or name it in model.interpreter", err)
		} else if err != nil {
			return nil, nil, p, p.explain(err)
		} else if json.Unmarshal(line, &g) == nil {
			break // any line before it came from the interpreter's start-up
		}
	}
	if g.Error != "" {
		return nil, nil, p, fmt.Errorf("%s could not use it: %s", p.name, g.Error)
	}
	m.Summary, m.Classes, m.Opaque, m.Inputs = g.Summary, saved.Strings(g.Classes), p, make([]saved.Input, max(g.Width, len(g.Features)))
	m.Output = map[string]saved.Output{"values": saved.Values, "probabilities": saved.Probabilities, "scores": saved.Scores}[g.Output]
	for i, name := range g.Features {
		m.Inputs[i] = saved.Input{
			Name: name, Categorical: slices.Contains(g.Categorical, name), Levels: saved.Strings(g.Levels[name]),
			Text: slices.Contains(g.Text, name), Closed: slices.Contains(g.Closed, name), Optional: slices.Contains(g.Optional, name),
		}
	}
	if g.Underscores {
		m.Spell = saved.Underscored
	}
	if g.Reweighted {
		m.Cautions = append(m.Cautions, saved.Reweighted("class_weight or the like"))
	}
	return m, []byte(g.Native), p, nil
}

// notRName matches what read.csv turns into a dot.
var notRName = lazy.Regexp(`[^\pL\pN._]`)
