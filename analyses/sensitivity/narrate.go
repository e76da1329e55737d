package sensitivity

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"dossier/analyses"
	"dossier/internal/words"
	"dossier/table"
)

func narrate(r *analyses.Result, in *analyses.Input, panels []*panel) {
	bySwing := slices.SortedStableFunc(slices.Values(panels), func(a, b *panel) int { return cmp.Compare(b.widest().swing(), a.widest().swing()) })
	top, widest := bySwing[0], bySwing[0].widest()
	if widest.swing() == 0 {
		r.Say("No sweep changes the %s at these percentiles.", in.Quantity(0))
		return
	}
	r.Say("With the other features at their %s percentile, the %s %s.", words.Percentile(widest.quantile), in.Quantity(widest.output), widest.describe(in, top.sweep))
	scale := words.ScaleOf(0, widest.swing())
	var next []string
	for _, p := range bySwing[1:min(3, len(bySwing))] {
		if swing := p.widest().swing(); swing > 0 {
			next = append(next, in.Label(p.sweep.Name)+" at "+scale.Format(swing))
		}
	}
	if len(next) > 0 {
		r.Say("That swing of %s is the largest, followed by %s.", scale.Format(widest.swing()), words.And(next))
	}
	if all, _ := in.Varying(nil); len(panels) == len(all) {
		narrateEnds(r, in, panels, widest.output)
	}
	if len(in.Features.Columns) > 1 {
		r.Caution("Each line follows one made-up row, with every other feature at the same percentile. Such rows may not occur in the data.")
	}
}

// describe continues a sentence whose subject is the prediction.
func (p profile) describe(in *analyses.Input, sweep *table.Column) string {
	name := in.Label(sweep.Name)
	low, high := slices.Min(p.responses), slices.Max(p.responses)
	lowest, highest, last := slices.Index(p.responses, low), slices.Index(p.responses, high), len(p.responses)-1
	y := in.Formatter(low, high)
	if change := p.responses[last] - p.responses[0]; sweep.Kind != table.Text && math.Abs(change) >= 0.9*(high-low) {
		verb := "rises"
		if change < 0 {
			verb = "falls"
		}
		return fmt.Sprintf("%s from %s to %s as %s rises from %s to %s", verb, y(p.responses[0]), y(p.responses[last]), name, analyses.Show(sweep, 0), analyses.Show(sweep, last))
	}
	return fmt.Sprintf("ranges from %s, when %s is %s, to %s, when it is %s", y(low), name, analyses.Show(sweep, lowest), y(high), analyses.Show(sweep, highest))
}

// narrateEnds speaks up when no sweep can bridge the gap between the lowest and the highest quantile.
func narrateEnds(r *analyses.Result, in *analyses.Input, panels []*panel, output int) {
	perOutput := len(panels[0].profiles) / in.Target.Outputs()
	extent := func(q int) (percentile string, low, high float64) {
		low, high = math.Inf(1), math.Inf(-1)
		for _, p := range panels {
			profile := p.profiles[output*perOutput+q]
			percentile, low, high = words.Percentile(profile.quantile), min(low, slices.Min(profile.responses)), max(high, slices.Max(profile.responses))
		}
		return percentile, low, high
	}
	first, firstLow, firstHigh := extent(0)
	last, lastLow, lastHigh := extent(perOutput - 1)
	if lastHigh < firstLow {
		first, last, firstLow, firstHigh, lastLow, lastHigh = last, first, lastLow, lastHigh, firstLow, firstHigh
	}
	if firstHigh < lastLow {
		y := in.Formatter(firstLow, lastHigh)
		r.Say("No single feature outweighs the rest: with the others at their %s percentile the %s is at most %s, and at their %s it is at least %s.",
			first, in.Quantity(output), y(firstHigh), last, y(lastLow))
	}
}
