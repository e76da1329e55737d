// Package render writes a document as HTML, Markdown, a notebook or JSON.
package render

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"dossier/document"
	"dossier/internal/files"
	"dossier/internal/lazy"
	"dossier/templates"
)

const signature = "<!-- " + templates.Signature + " -->"

var signed = lazy.Regexp(`<!-- Written by Dossier\.|^\{\s*"format":\s*\d+,\s*"generator":\s*"Dossier |^tree\ngenerator=Dossier `)

var hashedName = lazy.Regexp(`^figures/[\w-]+\.([0-9a-f]{12})\.\w+$`)

// Ours reports whether this package wrote a file. A picture can hold no signature, so its name has its hash.
func Ours(name string, content io.Reader) bool {
	if match := hashedName().FindStringSubmatch(name); match != nil {
		picture, err := io.ReadAll(content)
		return err == nil && shortHash(picture) == match[1]
	}
	if name == notebookName {
		whole, err := io.ReadAll(content)
		return err == nil && untouched(whole)
	}
	head, err := io.ReadAll(io.LimitReader(content, signedWithin))
	return err == nil && signed().Match(head)
}

// signedWithin is how many bytes at a file's start must hold its signature.
const signedWithin = 512

// sign adds the signature where a template left it out. Front matter must come first, so there it is a YAML comment.
func sign(page []byte) []byte {
	if signed().Match(page[:min(len(page), signedWithin)]) {
		return page
	} else if rest, found := bytes.CutPrefix(page, []byte("---\n")); found {
		return slices.Concat([]byte("---\n# "+signature+"\n"), rest)
	}
	return slices.Concat([]byte(signature+"\n"), page)
}

func shortHash(content []byte) string { return files.Input{Bytes: content}.SHA256()[:12] }

func dataURI(mediaType string, content []byte) string {
	return "data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(content)
}

// Figures matches the files that [Look.GitHub] writes beside its page.
const Figures = "figures/*"

// JSON writes every number.
func (*Look) JSON(doc *document.Document) ([]files.Output, error) {
	encoded, err := json.Marshal(doc)
	return []files.Output{{Name: "report.json", Bytes: append(encoded, '\n')}}, err
}

// Model writes the trained trees in LightGBM's text format.
func (*Look) Model(doc *document.Document) ([]files.Output, error) {
	if doc.Model == nil || doc.Model.Export == nil {
		return nil, fmt.Errorf("%w: only a gbm that Dossier trains can be written", ErrNoModel)
	}
	text, err := doc.Model.Export.MarshalText()
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoModel, err)
	}
	return []files.Output{{Name: "model.txt", Bytes: text}}, nil
}

// ErrNoModel means that a report's model cannot be written.
var ErrNoModel = errors.New("the format model is not possible")
