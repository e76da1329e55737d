package analyses

import (
	"cmp"
	"context"
	"math"
	"slices"

	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/internal/work"
	"dossier/model"
	"dossier/table"
)

// Strongest returns up to count of the features, in order of the report's
// importance cell, or else of how far a shuffle moves the predictions.
func (in *Input) Strongest(ctx context.Context, features []*table.Column, count int) ([]*table.Column, error) {
	strength := map[string]float64{}
	for rank, name := range in.Ranking {
		strength[name] = float64(len(in.Ranking) - rank)
	}
	if slices.ContainsFunc(features, func(c *table.Column) bool { return strength[c.Name] == 0 }) {
		all, err := in.Trial()
		if err != nil {
			return nil, err
		}
		sample := Sample(all, slowRows, in.Seed)
		order := num.Seed(in.Seed).For("strongest").Stream().Permutation(sample.Features.Len())
		var shuffled []*table.Column
		sampled := sample.Features.ByName()
		for _, c := range features {
			shuffled = append(shuffled, sampled[c.Name].Take(order))
		}
		results, err := model.Replaced(ctx, in.Model, sample.Features, shuffled)
		if err != nil {
			return nil, err
		}
		clear(strength)
		for j, p := range results {
			for output := range p {
				for row, x := range p[output] {
					strength[features[j].Name] += math.Abs(x - sample.Predictions[output][row])
				}
			}
		}
	}
	ranked := slices.SortedStableFunc(slices.Values(features), func(a, b *table.Column) int { return cmp.Compare(strength[b.Name], strength[a.Name]) })
	return ranked[:min(count, len(ranked))], nil
}

// Exact reports whether the model's Shapley values are exact, and so cheap.
func Exact(m model.Model) bool {
	a, ok := m.(model.Attributer)
	return ok && a.Exact()
}

// Attribute returns a model's Shapley values for some rows: exact if it can, and otherwise against a background sample of the data.
func (in *Input) Attribute(ctx context.Context, m model.Model, rows *table.Table, background int) (*model.Attribution, error) {
	all := model.Trial{Features: in.Features, Target: in.Target}
	if Exact(m) {
		return m.(model.Attributer).Attribute(ctx, rows, all)
	}
	sample := Sample(all, background, uint64(num.Seed(in.Seed).For("background")))
	var err error
	if sample.Predictions, err = m.Predict(ctx, sample.Features); err != nil {
		return nil, err
	}
	a, err := model.SampledShapley(ctx, m, rows, sample, in.Seed, work.Step(ctx, "Shapley values", rows.Len()))
	if err == nil {
		a.Method = "interventional Shapley values, estimated against a seeded background of " + words.Count(sample.Features.Len(), "row")
	}
	return a, err
}

// ScaleOf names an output's raw scale, as in "log-odds of malignant".
func (d *Data) ScaleOf(a *model.Attribution, output int) string {
	switch class := d.Target.Class(output); {
	case a.Scale == "":
		return d.Response(output)
	case d.Target.Task == model.Binary:
		return a.Scale + " of " + d.Target.Classes[1]
	case class != "":
		return a.Scale + " of " + class
	}
	return a.Scale + " of the " + d.Response(output)
}

// Describe writes one of a column's values for a sentence or a label.
func Describe(v table.Value) string {
	switch {
	case v.Missing():
		return "missing"
	case v.Kind != table.Number:
		return v.String()
	case v.Number == math.Trunc(v.Number) && math.Abs(v.Number) < 1e4: // it may be a year
		return words.Scale{Plain: true}.Format(v.Number)
	}
	return words.Number(v.Number)
}

// CheckColumns finds the names under an option's key that are no columns of the data.
func (d *Data) CheckColumns(key string, names ...string) (problems []Problem) {
	columns := d.Table.ByName()
	for _, name := range names {
		if name != "" && columns[name] == nil {
			problems = append(problems, Problem{[]string{key, name}, words.Unknown("column", name, d.Table.Names())})
		}
	}
	return problems
}

// A Choice is an option that takes true, false or a number.
type Choice struct {
	Count int   `spec:",bare" range:"[0, 1000]"`
	On    *bool `spec:",bare"`
	// Unset is true unless the spec has the option.
	Unset bool `spec:",bare" default:"true"`
}

// Or returns the number: usual for true, 0 for false, and if the option is left out, usual only if byDefault.
func (c Choice) Or(usual int, byDefault bool) int {
	if c.On != nil && *c.On || c.Unset && byDefault {
		return usual
	}
	return c.Count
}
