package saved

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"dossier/table"
)

// Number reads a label that stands for a number: digits, or true or false.
func Number(label string) (float64, bool) {
	if i := slices.Index([]string{"false", "true"}, strings.ToLower(label)); i >= 0 {
		return float64(i), true
	}
	x, err := strconv.ParseFloat(label, 64)
	return x, err == nil && math.Abs(x) < 1<<53
}

// Labels finds labels as another program may have written them: 1 as 1.0, true as True or 1.
type Labels struct {
	exact  map[string]int
	number map[float64]int
}

// NewLabels indexes a list.
func NewLabels(labels []string) Labels {
	l := Labels{map[string]int{}, map[float64]int{}}
	for i, label := range slices.Backward(labels) {
		l.exact[norm.NFC.String(label)] = i
		if x, ok := Number(label); ok {
			l.number[x] = i
		}
	}
	return l
}

// Index returns a label's position in the list, or −1.
func (l Labels) Index(label string) int {
	if i, found := l.exact[norm.NFC.String(label)]; found {
		return i
	}
	if x, ok := Number(label); ok {
		if i, found := l.number[x]; found {
			return i
		}
	}
	return -1
}

// Coded returns the function from a label to its position, which is NaN for a gap or an unknown label.
func Coded(levels []string) func(table.Value) float64 {
	labels := NewLabels(levels)
	return func(v table.Value) float64 {
		if i := labels.Index(v.Text); i >= 0 && !v.Missing() {
			return float64(i)
		}
		return math.NaN()
	}
}

// LevelsOf returns the labels that occur in a column, up to a limit.
func LevelsOf(c *table.Column, limit int) []string {
	var labels []string
	for _, v := range c.Distinct(limit) {
		labels = append(labels, c.Decode(v).String())
	}
	return labels
}

// Label writes a class or a category from a JSON file as text.
type Label string

// UnmarshalJSON takes a string, a number or a flag.
func (l *Label) UnmarshalJSON(text []byte) error {
	if x, err := strconv.ParseFloat(string(text), 64); err == nil && math.Abs(x) < 1<<53 {
		*l = Label(table.NumberValue(x).String())
		return nil
	} else if text[0] != '"' {
		*l = Label(text)
		return nil
	}
	return json.Unmarshal(text, (*string)(l))
}

// Strings converts labels.
func Strings(labels []Label) []string {
	var texts []string
	for _, label := range labels {
		texts = append(texts, string(label))
	}
	return texts
}
