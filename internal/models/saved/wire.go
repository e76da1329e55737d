package saved

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/table"
)

// A Wiring says which of the data's columns feeds each of a model's inputs.
type Wiring struct {
	*Model
	sources []source
}

// A source is a column, or if indicator is set, whether the column has a level.
type source struct {
	column    string
	indicator bool
	// level is as the model spells it. GapLevel marks the rows with a gap.
	level string
	// held is whether the data also has the indicator as a column, and so vouches for its name.
	held bool
}

// GapLevel is the level of the indicator that pandas' get_dummies(dummy_na=True) adds.
const GapLevel = "nan"

// Wire matches the model's inputs to a table's columns. Listed names the
// inputs if the model does not. Columns in oneHot feed their indicators.
func (m *Model) Wire(t *table.Table, listed, oneHot []string) (*Wiring, error) {
	if m.Spell == nil {
		m.Spell = func(name string) string { return name }
	}
	if m.Inputs[0].Name == "" {
		if len(listed) != len(m.Inputs) {
			return nil, fmt.Errorf("the model stores no names for its %s, so data.features must list them in the order of training, but it lists %d; add under data: features: [COLUMN, …]",
				words.Count(len(m.Inputs), "feature"), len(listed))
		}
		for i, name := range listed {
			m.Inputs[i].Name = name
		}
	}
	bySpelling := map[string][]*table.Column{}
	for _, c := range t.Columns {
		bySpelling[m.spell(c.Name)] = append(bySpelling[m.spell(c.Name)], c)
	}
	m.Inputs = slices.DeleteFunc(m.Inputs, func(in Input) bool { return in.Optional && bySpelling[m.spell(in.Name)] == nil })
	w := &Wiring{Model: m}
	columns := make([]*table.Column, len(m.Inputs))
	var absent []string
	bases := m.oneHotColumns(t, oneHot)
	for i, in := range m.Inputs {
		direct, err := only(bySpelling[m.spell(in.Name)], in.Name)
		if err != nil {
			return nil, err
		}
		if s, ok := m.indicator(in.Name, direct, bases); ok {
			w.sources = append(w.sources, s)
		} else if direct != nil {
			w.sources, columns[i] = append(w.sources, source{column: direct.Name}), direct
		} else {
			absent = append(absent, in.Name)
		}
	}
	if len(absent) > 0 {
		return nil, m.explainAbsent(t, absent)
	}
	for _, name := range oneHot {
		if t.Column(name) != nil && !slices.ContainsFunc(w.sources, func(s source) bool { return s.indicator && s.column == name }) {
			return nil, fmt.Errorf("one_hot lists %q, but the model takes no indicator named like %s_LEVEL", name, name)
		}
	}
	if m.Settle != nil {
		return w, m.Settle(columns)
	}
	return w, nil
}

func (m *Model) spell(name string) string { return m.Spell(norm.NFC.String(name)) }

// only returns the one column, if any, that is spelt as an input's name is.
func only(alike []*table.Column, name string) (*table.Column, error) {
	switch len(alike) {
	case 0:
		return nil, nil
	case 1:
		return alike[0], nil
	}
	return nil, fmt.Errorf("the model's %q could be column %q or %q, since its library spells them alike; list the other in data.drop", name, alike[0].Name, alike[1].Name)
}

// A base is a column that feeds indicators.
type base struct {
	column, prefix string
	levels         func() Labels
}

func (m *Model) oneHotColumns(t *table.Table, names []string) (bases []base) {
	columns := t.ByName()
	for _, name := range names {
		if c := columns[name]; c != nil {
			bases = append(bases, base{name, m.spell(name) + "_", sync.OnceValue(func() Labels { return m.spelt(c.Categorical().Levels) })})
		}
	}
	return bases
}

// indicator recognises COLUMN_LEVEL. A column of that very name wins, unless it can be that indicator.
func (m *Model) indicator(name string, direct *table.Column, bases []base) (s source, ok bool) {
	var levels func() Labels
	name = m.spell(name)
	for _, b := range bases {
		if level, found := strings.CutPrefix(name, b.prefix); found && len(b.column) > len(s.column) {
			s, levels, ok = source{b.column, true, level, direct != nil}, b.levels, true
		}
	}
	if ok && direct != nil && s.level != GapLevel && levels().Index(s.level) < 0 {
		ok = direct.Kind != table.Text && !slices.ContainsFunc(direct.Numbers, func(x float64) bool { return x != 0 })
	}
	return s, ok
}

// spelt indexes levels as the indicators that are named after them spell them.
func (m *Model) spelt(levels []string) Labels { return NewLabels(m.spellAll(levels)) }

func (m *Model) spellAll(names []string) []string {
	respelt := make([]string, len(names))
	for i, name := range names {
		respelt[i] = m.spell(name)
	}
	return respelt
}

func (m *Model) explainAbsent(t *table.Table, absent []string) error {
	var bases []string
	respelt := m.spellAll(absent)
	for _, c := range t.Columns {
		prefix, levels := m.spell(c.Name)+"_", sync.OnceValue(func() Labels { return m.spelt(LevelsOf(c, 1000)) })
		if slices.ContainsFunc(respelt, func(name string) bool {
			level, found := strings.CutPrefix(name, prefix)
			return found && levels().Index(level) >= 0
		}) {
			bases = append(bases, c.Name)
		}
	}
	switch {
	case len(bases) > 0:
		return fmt.Errorf("the model takes indicators such as %q; add under model: one_hot: [%s]", absent[0], strings.Join(bases, ", "))
	case len(absent) == 1:
		return errors.New("the model needs a column that the data lacks: " + words.Unknown("column", absent[0], t.Names()))
	}
	return fmt.Errorf("the model needs columns that the data lacks: %s", words.Some(absent, 10))
}

// Features returns the columns that the model reads, and those of them that it takes as categories.
func (w *Wiring) Features() (all, categorical []string) {
	for i, s := range w.sources {
		if all = append(all, s.column); s.indicator || w.Inputs[i].Categorical {
			categorical = append(categorical, s.column)
		}
	}
	return num.Firsts(all), num.Firsts(categorical)
}

// Columns returns the columns that feed the named inputs directly.
func (w *Wiring) Columns(inputs []string) (columns []string) {
	for i, s := range w.sources {
		if !s.indicator && slices.Contains(inputs, w.Inputs[i].Name) {
			columns = append(columns, s.column)
		}
	}
	return columns
}

// PassAsIn makes each input take the kind of value that its column has in the table, unless it is known to take text.
func (w *Wiring) PassAsIn(t *table.Table) {
	columns := t.ByName()
	for i, s := range w.sources {
		if kind := columns[s.column].Kind; !s.indicator && !w.Inputs[i].Text {
			w.Inputs[i].Text, w.Inputs[i].Flag = kind == table.Text, kind == table.Flag
		}
	}
}
