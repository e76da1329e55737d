package curve

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"dossier/analyses"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/model"
	"dossier/table"
)

// mostTold is how many curves get a sentence of their own.
const mostTold = 3

// Flat reports whether the panel's leading curve has no shape. It must have been judged.
func (p *Panel) Flat() bool { return p.forms[p.Output].shape == flat }

// Noise reports whether shuffling the feature makes no clear difference on held-out rows, for better or worse.
func (p *Panel) Noise() bool { return math.Abs(p.evidence) < convincing }

func (p *Panel) span() (span float64) {
	for _, values := range p.Values {
		span = max(span, slices.Max(values)-slices.Min(values))
	}
	return span
}

// Narrate describes the curves that have a shape, and says why the others are
// no finding. Subject starts a sentence about an output, as in "The mean prediction".
func Narrate(r *analyses.Result, in *analyses.Input, panels []*Panel, subject func(output int) string) {
	var told, further, unsure, noise, slight []*Panel
	for _, p := range panels {
		opening := subject(p.Output)
		if len(r.Findings) > 0 && in.Target.Task != model.Multiclass {
			opening = "It"
		}
		gap := p.gapDominates() && !p.Noise()
		switch {
		case len(told) < mostTold && !p.Flat():
			text := p.describe(in)
			if gap {
				text += "; with " + in.Label(p.Feature.Name) + " missing, it is " + p.formatter(in)(p.Missing[p.Output])
			}
			r.Say("%s %s.", opening, text)
			told = append(told, p)
		case gap && p.evidence >= convincing:
			y := p.formatter(in)
			low, high := num.Range(p.Values[p.Output])
			r.Say("%s is %s with %s missing, and otherwise %s.", opening, y(p.Missing[p.Output]), in.Label(p.Feature.Name), strings.Join(slices.Compact([]string{y(low), y(high)}), " to "))
		case !p.Flat():
			further = append(further, p)
		case p.Noise() && p.evidence >= suggestive && p.forms[p.Output].large:
			unsure = append(unsure, p)
		case p.Noise():
			noise = append(noise, p)
		default:
			slight = append(slight, p)
		}
	}
	if len(r.Findings) == 0 {
		top := slices.MaxFunc(panels, func(a, b *Panel) int { return cmp.Compare(a.span(), b.span()) })
		r.Say("%s has no clear shape in any feature here. Its widest curve, for %s, spans %s.", subject(top.Output), in.Label(top.Feature.Name), words.Number(top.span()))
	}
	narrateRest(r, in, further, unsure, noise, slight)
	if !in.Coefficients && slices.ContainsFunc(told, func(p *Panel) bool { return p.Grid.Kind != table.Text && p.Grid.Len() > 4 }) {
		r.Say("A wiggle within a shape is no finding, since chance could produce it.")
	}
	caution(r, in, slices.Concat(told, further))
}

func narrateRest(r *analyses.Result, in *analyses.Input, further, unsure, noise, slight []*Panel) {
	list := func(panels []*Panel) (names string, widest float64) {
		var labels []string
		for _, p := range panels {
			labels, widest = append(labels, in.Label(p.Feature.Name)), max(widest, p.span())
		}
		return words.Some(labels, 6), widest
	}
	if names, widest := list(further); len(further) > 0 {
		r.Say("It also moves with %s, by up to %s.", names, words.Ceiling(widest))
	}
	if names, _ := list(unsure); len(unsure) > 0 {
		r.Say("The %s for %s may be real, but the rows scored are too few to rule out chance.", words.Plural(len(unsure), "curve", "curves"), names)
	}
	if names, _ := list(slight); len(slight) > 0 {
		scope := "Over the values drawn"
		if slices.ContainsFunc(slight, func(p *Panel) bool { return p.Feature.Gaps() > 0 }) {
			scope += ", and gaps aside"
		}
		r.Say("%s, the mean %s of %s %s small in this model.", scope, words.Plural(len(slight), "effect", "effects"), names, words.Plural(len(slight), "is", "are"))
	}
	if names, _ := list(noise); len(noise) > 0 {
		r.Say("The %s for %s %s no finding: %s not clearly help the model on the rows scored.",
			words.Plural(len(noise), "curve", "curves"), names, words.Plural(len(noise), "is", "are"), words.Plural(len(noise), "that feature does", "those features do"))
	}
}

func (p *Panel) formatter(in *analyses.Input) func(float64) string {
	low, high := num.Range(append(slices.Clone(p.Values[p.Output]), p.Missing[min(p.Output, len(p.Missing)):min(p.Output+1, len(p.Missing))]...))
	if low < 0 { // an effect, and no probability
		return words.ScaleOf(low, high).Format
	}
	return in.Formatter(low, high)
}

// describe continues a sentence whose subject is the curve. It follows the fitted shape, and says nothing finer.
func (p *Panel) describe(in *analyses.Input) string {
	name, values, f := in.Label(p.Feature.Name), p.Values[p.Output], p.forms[p.Output]
	last, lowest, highest := len(values)-1, slices.Index(f.fit, slices.Min(f.fit)), slices.Index(f.fit, slices.Max(f.fit))
	y := func(i int) string { return p.formatter(in)(values[i]) }
	x := func(i int) string { return analyses.Show(p.Grid, i) }
	switch {
	case p.Grid.Kind == table.Text:
		return fmt.Sprintf("is highest, at %s, when %s is %s, and lowest, at %s, when it is %s", y(highest), name, x(highest), y(lowest), x(lowest))
	case f.shape == rising || f.shape == falling:
		move, start, end := map[shape]string{rising: "rise", falling: "fall"}[f.shape], 0, last
		// An end that few rows reach may stray from the shape.
		if change := f.fit[last] - f.fit[0]; math.Abs(values[last]-values[0]-change) > math.Abs(change)/4 {
			start, end = middle(f.fit)
		}
		text := fmt.Sprintf("%ss from %s to %s as %s rises from %s to %s", move, y(start), y(end), name, x(start), x(end))
		from, to := middle(f.fit)
		if grid := p.Grid.Numbers; grid[to]-grid[from] < 0.75*(grid[end]-grid[start]) && x(from) != x(to) {
			text += fmt.Sprintf("; most of the %s lies between %s and %s", move, x(from), x(to))
		}
		return text
	case f.shape == peak:
		return fmt.Sprintf("rises from %s to a peak of %s as %s rises from %s to about %s, then falls to %s at %s", y(0), y(highest), name, x(0), x(highest), y(last), x(last))
	case f.shape == valley:
		return fmt.Sprintf("falls from %s to a low of %s as %s rises from %s to about %s, then rises to %s at %s", y(0), y(lowest), name, x(0), x(lowest), y(last), x(last))
	}
	return fmt.Sprintf("varies between %s and %s with %s, in no simple pattern", y(lowest), y(highest), name)
}
