// Package saved describes a model that was made elsewhere, and fits it to the
// data: it matches inputs and categories by name, and puts the outputs on the
// report's scale and in its order.
package saved

import (
	"strings"
	"sync/atomic"

	"dossier/internal/models/link"
	"dossier/internal/models/trees"
	"dossier/model"
	"dossier/table"
)

// Output says what a model's numbers mean.
type Output uint8

// The outputs.
const (
	// Unknown leaves it to the target.
	Unknown Output = iota
	Values
	Probabilities
	// Scores only rank rows. They are neither probabilities nor in the target's units.
	Scores
)

// A Model is a model in its own terms. Exactly one of Trees, Linear and Opaque is set.
type Model struct {
	// Kind is the format's name in report.json, and Summary the reader's.
	Kind, Summary string
	Inputs        []Input
	// Slots are what Trees and Linear read.
	Slots []Slot

	// Trees test slots, and need no Features or Link.
	Trees  *trees.Ensemble
	Linear *Linear
	// Opaque is given a table of the inputs.
	Opaque model.Model

	Link   link.Link
	Output Output
	// MaybeScores is whether the file would look the same if its Values were a custom objective's scores.
	MaybeScores bool
	// Classes are the labels in the order of the outputs, if the model stores them.
	Classes []string
	// Cautions are for the report.
	Cautions []string

	// Declared lists the columns that the spec calls categorical, which may help Settle.
	Declared []string
	// Spell, if set, alters a column's name as the model's library does.
	Spell func(string) string
	// Settle, if set, completes the inputs once each one's column is known. An indicator's is nil.
	Settle func(columns []*table.Column) error

	// nodes and levels count towards the limits.
	nodes  int
	levels atomic.Int64
}

// Linear scores are Bias[output] + Σ Weights[output][slot] × slot.
type Linear struct {
	Bias    []float64
	Weights [][]float64
}

// An Input is a column that the model takes.
type Input struct {
	// Name is empty if the model has no names.
	Name        string
	Categorical bool
	// Text is whether slots are given its labels. Otherwise they are given
	// numbers, which for a Flag stand for true and false.
	Text, Flag bool
	// Levels lists the labels that the model knows, or is nil if it does not say.
	Levels []string
	// Closed is whether any other label is an error, and Complete whether a gap is.
	Closed, Complete bool
	// UnknownIsGap is whether the model treats any other label just as it does a gap.
	UnknownIsGap bool
	// Optional is whether an Opaque model has a value of its own, for data that lacks the column.
	Optional bool
}

// A Slot is a number that the model computes from one input.
type Slot struct {
	Input int
	// Apply is nil for the input itself, which is rounded to float32 if Single is set.
	Apply  func(table.Value) float64
	Single bool
	// Jumps is whether Apply is not monotone in a numeric input.
	Jumps bool
	// ZeroIsMissing is whether the trees treat a result of 0 as a gap.
	ZeroIsMissing bool
}

// Single rounds a number to float32, as most libraries do before they compare it.
func Single(v table.Value) float64 { return float64(float32(v.Number)) }

// Underscored spells a name as LightGBM does.
func Underscored(name string) string { return strings.ReplaceAll(name, " ", "_") }

// Outputs returns the number of raw scores per row, or 0 if only a prediction can tell.
func (m *Model) Outputs() int {
	switch {
	case m.Trees != nil:
		return len(m.Trees.Base)
	case m.Linear != nil:
		return len(m.Linear.Bias)
	}
	return 0
}

// Reweighted is the caution for a classifier trained with class weights.
func Reweighted(setting string) string {
	return "The model was trained with class weights (" + setting + "), so its probabilities overstate the classes that were weighted up. " +
		"Its ranking of rows is sound, but its log loss, Brier score and curves are on that shifted scale."
}
