package saved

import (
	"fmt"
	"math"
	"slices"

	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/table"
)

// A feed gives one input its values from one feature.
type feed struct {
	// feature is a position among the features.
	feature int
	// byLevel is nil for a numeric feature. Otherwise it has the input for each level, and last for a gap.
	byLevel []table.Value
}

func (f feed) value(x float64) table.Value {
	switch {
	case f.byLevel == nil:
		return table.NumberValue(x)
	case math.IsNaN(x):
		return f.byLevel[len(f.byLevel)-1]
	}
	return f.byLevel[int(x)]
}

// feeds checks that the model can take every value of the features, and returns each input's feed.
func (w *Wiring) feeds(features *table.Table) ([]feed, error) {
	feeds, place := make([]feed, len(w.sources)), num.Finder(features.Names())
	encoders, marked, unmatched := map[string]encoder{}, map[string][]bool{}, map[string][]int{}
	for i, s := range w.sources {
		feeds[i].feature = place(s.column)
		c := features.Columns[feeds[i].feature]
		var err error
		switch {
		case s.indicator:
			if encoders[c.Name] == nil {
				encoders[c.Name], marked[c.Name] = w.encoder(c.Levels), make([]bool, len(c.Levels)+1)
			}
			var level int
			if feeds[i].byLevel, level = encoders[c.Name](s.level); level >= 0 {
				marked[c.Name][level] = true
			} else if !s.held {
				unmatched[c.Name] = append(unmatched[c.Name], i)
			}
		case w.Inputs[i].Complete && c.Gaps() > 0:
			err = fmt.Errorf("column %q has %s, which the model cannot take; fill them with derive, or add under data: missing: drop", c.Name, words.Count(c.Gaps(), "gap"))
		case c.Kind == table.Text:
			feeds[i].byLevel, err = w.levelValues(w.Inputs[i], c)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, c := range features.Columns {
		if err := w.checkReference(c, marked[c.Name], unmatched[c.Name]); err != nil {
			return nil, err
		}
	}
	return feeds, nil
}

// An encoder returns an indicator's value for each level and last for a gap, and the position of its 1, or −1.
type encoder func(spelt string) (byLevel []table.Value, level int)

// encoder gives each indicator a window on one list that has a single 1, so that memory does not grow as indicators × levels.
func (m *Model) encoder(levels []string) encoder {
	labels, n := m.spelt(levels), len(levels)+1
	shared := slices.Repeat([]table.Value{table.NumberValue(0)}, 2*n)
	shared[n] = table.NumberValue(1)
	return func(spelt string) ([]table.Value, int) {
		level := labels.Index(spelt)
		if level < 0 && spelt == GapLevel {
			level = len(levels)
		} else if level < 0 {
			return shared[:n], -1
		}
		return shared[n-level:][:n], level
	}
}

// checkReference allows one level without an indicator: the reference, which is all zeros.
// Unmatched lists the inputs that indicate none of the column's levels.
func (w *Wiring) checkReference(c *table.Column, marked []bool, unmatched []int) error {
	var bare []string
	for i, level := range c.Levels {
		if marked != nil && !marked[i] {
			bare = append(bare, level)
		}
	}
	// Alone, such a level is all zeros as its gaps were, unless gaps have an indicator.
	if err := checkGapWords(c.Name, bare); err != nil && (len(bare) > 1 || marked[len(c.Levels)]) {
		return err
	}
	if len(bare) > 1 {
		return fmt.Errorf("the model has no indicator for %s of column %q, and only one level can be the reference; merge them with derive, or leave their rows out with where", words.Some(quoted(bare), 5), c.Name)
	}
	if len(bare) == 1 && len(unmatched) > 0 {
		name, level := w.Inputs[unmatched[0]].Name, w.sources[unmatched[0]].level
		return fmt.Errorf("the model's indicator %[1]q matches no level of column %[2]q, and the level %[3]q has no indicator. "+
			"If they are the same, add under data: derive: {%[2]s: \"iif(%[2]s = '%[3]s', '%[4]s', %[2]s)\"}. "+
			"If %[3]q is the reference and no row has %[4]q, add: derive: {%[1]s: 0}", name, c.Name, bare[0], level)
	}
	return nil
}

// gapWords are what pandas' read_csv takes for a gap, and Dossier for text.
var gapWords = []string{"None", "null", "NULL", "N/A", "n/a", "<NA>", "#NA", "#N/A N/A", "nan", "-nan", "-NaN"}

// checkGapWords refuses a label that the model does not know because it was most likely a gap in training.
func checkGapWords(column string, unknown []string) error {
	for _, label := range unknown {
		if slices.Contains(gapWords, label) {
			return fmt.Errorf("column %[1]q has %[2]q, which the model does not know. pandas reads that word as a gap, so the model was probably trained on gaps there; "+
				"add under data: derive: {%[1]s: \"nullif(%[1]s, '%[2]s')\"}", column, label)
		}
	}
	return nil
}

func (w *Wiring) levelValues(in Input, c *table.Column) ([]table.Value, error) {
	var values []table.Value
	var unknown []string
	known := NewLabels(in.Levels)
	for _, level := range c.Levels {
		label := level
		if i := known.Index(level); i >= 0 {
			label = in.Levels[i]
		} else if in.Levels != nil {
			unknown = append(unknown, level)
		}
		x, numeric := Number(label)
		switch {
		case in.Text:
			values = append(values, table.TextValue(label))
		case numeric:
			values = append(values, table.NumberValue(x))
		default:
			return nil, fmt.Errorf("the model takes numbers for %q and stores no names for them, but the column has %q; derive the numbers that it was trained on, as in %s: \"CASE %[3]s WHEN '%[2]s' THEN 0 … END\"", c.Name, level, c.Name)
		}
	}
	if err := checkGapWords(c.Name, unknown); err != nil && !in.UnknownIsGap {
		return nil, err
	}
	if len(unknown) > 0 && (in.Closed || len(unknown) == len(c.Levels)) {
		return nil, fmt.Errorf("column %q has %s, which the model cannot take; it knows %s. Leave those rows out with where, or change the value with derive",
			c.Name, words.Some(quoted(unknown), 5), words.Some(quoted(in.Levels), 10))
	} else if len(unknown) > 0 {
		w.Cautions = append(w.Cautions, fmt.Sprintf("The model has not seen %s in %s, and treats %s as it does any unknown category.",
			words.Some(unknown, 5), c.Name, words.Plural(len(unknown), "it", "them")))
	}
	return append(values, table.TextValue("")), nil
}

func quoted(texts []string) []string {
	out := make([]string, len(texts))
	for i, text := range texts {
		out[i] = fmt.Sprintf("%q", text)
	}
	return out
}
