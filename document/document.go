// Package document is a finished report as plain values. Every output format
// is written from it, and report.json is its encoding.
package document

import (
	"cmp"
	"encoding"
	"fmt"
	"slices"
	"strings"

	"dossier/table"
)

// Format is the version of report.json's layout.
const Format = 1

// A Document is a finished report.
type Document struct {
	Format int `json:"format"`
	// Generator names the program and its version.
	Generator string `json:"generator"`
	Title     string `json:"title"`
	Data      Data   `json:"data"`
	// Model is nil in a report on data alone.
	Model  *Model  `json:"model"`
	Cells  []Cell  `json:"cells"`
	Checks []Check `json:"checks"`
	// Scorecard is nil unless a cell or a check scores the model, and Changes unless the build had a baseline.
	Scorecard *Scorecard `json:"scorecard,omitempty"`
	Changes   *Changes   `json:"changes,omitempty"`
	// Card is nil unless the report is a model card.
	Card       *Card      `json:"card,omitempty"`
	Provenance Provenance `json:"provenance"`
}

// First returns the first cell of a kind, or an empty one.
func (d *Document) First(kind string) Cell {
	if i := slices.IndexFunc(d.Cells, func(c Cell) bool { return c.Kind == kind }); i >= 0 {
		return d.Cells[i]
	}
	return Cell{}
}

// Label returns the reader's name for a column.
func (d *Document) Label(column string) string {
	for _, c := range d.Data.Columns {
		if c.Name == column && c.Label != "" {
			return c.Label
		}
	}
	return column
}

// Labeller returns [Document.Label], for a caller that names many columns: that searches them all each time.
func (d *Document) Labeller() func(column string) string {
	labels := map[string]string{}
	for _, c := range d.Data.Columns {
		labels[c.Name] = c.Label
	}
	return func(column string) string { return cmp.Or(labels[column], column) }
}

// Data accounts for every row and column. Read, less all Removed, is Rows.
type Data struct {
	// ReadAs says how the data's file was understood.
	ReadAs string `json:"read_as,omitempty"`
	// Engine names the database that has the rows, if one does.
	Engine string `json:"engine,omitempty"`
	// Gaps counts what was read as missing, in all rows of the columns that were read.
	Gaps []Gaps `json:"gaps,omitempty"`
	Read int    `json:"read"`
	// Sample is nil unless data.sample left rows out. Those are among Removed.
	Sample  *Sample   `json:"sample,omitempty"`
	Removed []Removal `json:"removed"`
	Rows    int       `json:"rows"`
	// TestRows are among Rows, and TestRule says how they were picked.
	TestRows int    `json:"test_rows"`
	TestRule string `json:"test_rule,omitempty"`
	// Unused are among Rows, but neither train nor test the model.
	Unused   []Removal `json:"unused,omitempty"`
	Target   string    `json:"target,omitempty"`
	Features []string  `json:"features"`
	Columns  []Column  `json:"columns"`
	Findings []Finding `json:"findings,omitempty"`
}

// Gaps counts the missing values of one spelling. An empty field and a null have no text.
type Gaps struct {
	Text  string `json:"text"`
	Count int    `json:"count"`
}

// A Sample is Rows drawn at random, out Of those that meet the condition. A test file's rows are in neither count.
type Sample struct {
	Rows int `json:"rows"`
	Of   int `json:"of"`
	// Group names the column whose groups were drawn whole, if any.
	Group string `json:"group,omitempty"`
}

// A Removal is some rows that were left out, and why.
type Removal struct {
	Rows   int    `json:"rows"`
	Reason string `json:"reason"`
}

// A Role is what a report does with a column.
type Role string

// The roles.
const (
	AsTarget  Role = "target"
	AsFeature Role = "feature"
	LeftOut   Role = "left out"
)

// Unread is the type of a column that the report had no use for, and so knows only by name.
const Unread = "not read"

// A Column describes one of the data's columns, over the rows in use.
type Column struct {
	Name  string `json:"name"`
	Label string `json:"label,omitempty"`
	// Type is "number", "category" or [Unread]. Levels counts a category's values.
	Type    string `json:"type"`
	Levels  int    `json:"levels,omitempty"`
	Missing int    `json:"missing"`
	Role    Role   `json:"role"`
	// Reason says why a column is left out.
	Reason string `json:"reason,omitempty"`
	// ReadAs says what was done to its fields, such as reading percentages as fractions.
	ReadAs string `json:"read_as,omitempty"`
	// Derived is the SQL that computed the column, if any.
	Derived string `json:"derived,omitempty"`
}

// Model describes the report's model.
type Model struct {
	Kind string `json:"kind"`
	Task string `json:"task"`
	// Params has the chosen settings under the spec's names.
	Params    map[string]float64 `json:"params"`
	Classes   []string           `json:"classes,omitempty"`
	Positive  string             `json:"positive,omitempty"`
	Threshold float64            `json:"threshold,omitempty"`
	Transform string             `json:"transform,omitempty"`
	// Scores is whether the predictions only rank rows.
	Scores bool `json:"scores,omitempty"`
	// Summary names the model in a few words, as in "77 boosted trees".
	Summary  string    `json:"summary"`
	Findings []Finding `json:"findings"`
	// Export writes a GBM that Dossier trained in LightGBM's format. It is nil for any other model.
	Export encoding.TextMarshaler `json:"-"`
}

// Say adds a finding.
func (m *Model) Say(format string, args ...any) {
	m.Findings = append(m.Findings, Finding{Text: fmt.Sprintf(format, args...)})
}

// Caution adds a reason not to take the model's numbers at face value.
func (m *Model) Caution(format string, args ...any) {
	m.Findings = append(m.Findings, Finding{Text: fmt.Sprintf(format, args...), Caution: true})
}

// A Cell is the result of one entry in the spec's analyses.
type Cell struct {
	ID    string `json:"id"`
	Kind  string `json:"kind"`
	Title string `json:"title,omitempty"`
	// Source is the cell's YAML.
	Source string `json:"source,omitempty"`
	// Markdown is a text cell's body, with its inline values filled in. References
	// to figures and tables stay as written, since only a page can number them.
	Markdown string `json:"markdown,omitempty"`
	// Pictures has the files that the Markdown shows, by their addresses in it.
	Pictures map[string]Image        `json:"pictures,omitempty"`
	Tables   map[string]*table.Table `json:"tables"`
	Figures  []Figure                `json:"figures"`
	Image    *Image                  `json:"image,omitempty"`
	Listings []Listing               `json:"listings,omitempty"`
	Findings []Finding               `json:"findings"`
}

// An Image is the author's own picture. It is numbered among the figures.
type Image struct {
	// Type is a media type, such as image/png.
	Type    string `json:"type"`
	Bytes   []byte `json:"bytes"`
	Alt     string `json:"alt"`
	Caption string `json:"caption"`
	// Width is in CSS pixels, or 0 for the picture's own.
	Width int `json:"width,omitempty"`
}

// Extension returns the usual ending of such a file's name, without the dot.
func (i Image) Extension() string {
	return strings.TrimSuffix(strings.TrimPrefix(i.Type, "image/"), "+xml")
}

// A Finding is a sentence or two of plain text.
type Finding struct {
	Text string `json:"text"`
	// Caution marks a reason not to take the numbers at face value.
	Caution bool `json:"caution,omitempty"`
	// From is the id of the cell that it was gathered from, if any.
	From string `json:"from,omitempty"`
}

// These stand in a finding's From for the report's own sections. No cell's id can be the same.
const (
	FromData  = ":data"
	FromModel = ":model"
)

// Provenance is what it takes to build the report again. It holds no clock time and no machine's path.
type Provenance struct {
	Spec File `json:"spec"`
	// Source is the spec's text.
	Source string  `json:"source"`
	Seed   int     `json:"seed"`
	Params []Param `json:"params"`
	Inputs []File  `json:"inputs"`
}

// A Param is one of the spec's params, with the value that this build used.
type Param struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// A File is an input. Its path is relative to the spec.
type File struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
	// ReadAs says how a data file was understood.
	ReadAs string `json:"read_as,omitempty"`
}
