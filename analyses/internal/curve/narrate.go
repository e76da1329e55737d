package curve

import (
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

const (
	// mostTold is how many curves get a sentence of their own.
	mostTold = 3
	// fewRows is the number below which part of a curve is not to be relied on.
	fewRows = 20
	// mostPlaces is how many such parts a caution lists.
	mostPlaces = 4
)

// Flat reports whether the panel's leading curve has no shape. It must have been judged.
func (p *Panel) Flat() bool { return p.forms[p.Output].shape == flat }

// Noise reports whether held-out rows show no clear use for the feature.
func (p *Panel) Noise() bool { return p.evidence < convincing }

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
			r.Say("%s is %s with %s missing, and about %s otherwise.", opening, y(p.Missing[p.Output]), in.Label(p.Feature.Name), y(num.Mean(p.Values[p.Output], p.mass)))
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
		top := slices.MaxFunc(panels, func(a, b *Panel) int { return num.Bit(a.span() > b.span()) - num.Bit(a.span() < b.span()) })
		r.Say("%s has no clear shape in any feature here. Its widest curve, for %s, spans %s.", subject(top.Output), in.Label(top.Feature.Name), words.Number(top.span()))
	}
	narrateRest(r, in, further, unsure, noise, slight)
	if !in.Coefficients && slices.ContainsFunc(told, func(p *Panel) bool { return p.Grid.Kind != table.Text && p.Grid.Len() > 4 }) {
		r.Say("A wiggle within a shape is no finding, since chance could produce it.")
	}
	var places []string
	for _, p := range slices.Concat(told, further) {
		places = append(places, p.sparse(in)...)
	}
	if len(places) > mostPlaces {
		places = append(places[:mostPlaces-1], words.Whole(len(places)-mostPlaces+1)+" more places")
	}
	if places != nil {
		r.Caution("A curve is unsure where it rests on few rows, and there are under %d for %s.", fewRows, strings.Join(places, "; for "))
	}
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
		r.Say("The mean %s of %s %s small in this model.", words.Plural(len(slight), "effect", "effects"), names, words.Plural(len(slight), "is", "are"))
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

// sparse names a feature's rare levels, or each end of its axis, a quarter of
// it or more, that few rows reach. It counts all rows in use, as the model learned from more than the test rows.
func (p *Panel) sparse(in *analyses.Input) (places []string) {
	name, grid, c := in.Label(p.Feature.Name), p.Grid.Numbers, in.Whole.Features.Column(p.Feature.Name)
	if p.Grid.Kind == table.Text {
		counts := map[string]int{}
		for row := range c.Len() {
			counts[c.At(row).Text]++
		}
		var rare []string
		for i := range grid {
			if level := p.Grid.At(i).Text; counts[level] < fewRows {
				rare = append(rare, level)
			}
		}
		if rare == nil {
			return nil
		}
		return []string{name + " at " + words.Some(rare, 4)}
	}
	sorted, quarter := num.Sorted(c.Numbers), (grid[len(grid)-1]-grid[0])/4
	if len(sorted) < 2*fewRows {
		return []string{"either half of " + name}
	}
	if x := sorted[fewRows-1]; x-grid[0] > quarter {
		places = append(places, name+" below "+analyses.Describe(table.NumberValue(x)))
	}
	if x := sorted[len(sorted)-fewRows]; grid[len(grid)-1]-x > quarter {
		places = append(places, name+" above "+analyses.Describe(table.NumberValue(x)))
	}
	return places
}
