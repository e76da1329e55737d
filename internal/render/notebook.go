package render

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html"
	"slices"
	"strconv"
	"strings"

	"dossier/document"
	"dossier/internal/files"
	"dossier/internal/lazy"
)

const notebookName = "report.ipynb"

// A notebook is nbformat 4.5. Its cells are all Markdown, so it has nothing to run or to trust.
type notebook struct {
	Metadata notebookMetadata `json:"metadata"`
	Major    int              `json:"nbformat"`
	Minor    int              `json:"nbformat_minor"`
	Cells    []notebookCell   `json:"cells"`
}

type notebookMetadata struct {
	// Seal is the SHA-256 of the file as it would be with an empty seal.
	Seal      string `json:"dossier_sha256"`
	Generator string `json:"generator"`
	Title     string `json:"title"`
	// Kernel is never needed, but without one JupyterLab opens with a question.
	Kernel kernel `json:"kernelspec"`
}

type kernel struct {
	Name        string `json:"name"`
	DisplayName string `json:"display_name"`
	Language    string `json:"language"`
}

type notebookCell struct {
	Type     string   `json:"cell_type"`
	ID       string   `json:"id"`
	Metadata struct{} `json:"metadata"`
	Source   []string `json:"source"`
}

// Notebook writes the Markdown report as a Jupyter notebook.
func (l *Look) Notebook(doc *document.Document) ([]files.Output, error) {
	parts, err := l.markdownParts(doc, dialect{notebook: true, embed: imageTag})
	if err != nil {
		return nil, err
	}
	about := notebookMetadata{Generator: doc.Generator, Title: doc.Title, Kernel: kernel{"python3", "Python 3", "python"}}
	n := notebook{Metadata: about, Major: 4, Minor: 5, Cells: []notebookCell{}}
	for _, part := range parts {
		if text := strings.Trim(string(part), "\n"); text != "" {
			n.Cells = append(n.Cells, notebookCell{Type: "markdown", ID: "cell-" + strconv.Itoa(len(n.Cells)+1), Source: slices.Collect(strings.Lines(text))})
		}
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", " ")
	encoder.SetEscapeHTML(false)
	err = encoder.Encode(n)
	return []files.Output{{Name: notebookName, Bytes: seal(out.Bytes())}}, err
}

// inAttribute hides what a notebook would take for maths, for code or for the end of the tag's line.
var inAttribute = strings.NewReplacer("$", "&#36;", `\`, "&#92;", "`", "&#96;", "@", "&#64;", "\n", " ", "\r", " ")

// imageTag is the one way to embed SVG that suits every reader. JupyterLab refuses
// it as an attachment or an untrusted output, and VS Code's parser as ![](data:…).
func imageTag(_ string, i document.Image) string {
	width := ""
	if i.Width > 0 {
		width = fmt.Sprintf(` width="%d"`, i.Width)
	}
	return fmt.Sprintf(`<img alt="%s"%s src="%s">`, inAttribute.Replace(html.EscapeString(i.Alt)), width, dataURI(i.Type, i.Bytes))
}

var sealed = lazy.Regexp(`^(\{\s*"metadata": \{\s*"dossier_sha256": ")[0-9a-f]*`)

// seal writes a notebook's hash into it. A signature would not do, since Jupyter keeps one when it saves the reader's edits.
func seal(content []byte) []byte {
	blank := sealed().ReplaceAll(content, []byte("$1"))
	return sealed().ReplaceAll(blank, []byte("${1}"+files.Input{Bytes: blank}.SHA256()))
}

// untouched reports whether a notebook is as we wrote it, but for the line endings that git may give it.
func untouched(content []byte) bool {
	content = bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
	return sealed().Match(content) && bytes.Equal(seal(content), content)
}
