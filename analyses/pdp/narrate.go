package pdp

import (
	"fmt"
	"slices"

	"dossier/analyses"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/model"
	"dossier/table"
)

// narrate describes the first few curves that hold at least 1% of the
// predictions' variance, and bounds the rest. The first is always described.
func narrate(r *analyses.Result, in *analyses.Input, panels []*panel, predictions model.Predictions, weights []float64) {
	const most = 3
	told, others, reach := 0, 0, 0.0
	for _, p := range panels {
		large := p.variance >= 0.01*num.Variance(predictions[p.output], weights)
		if told < most && p.variance > 0 && (large || told == 0) {
			subject := "The mean " + in.Quantity(p.output)
			if told > 0 && in.Target.Task != model.Multiclass {
				subject = "It"
			}
			r.Say("%s %s.", subject, p.describe(in))
			told++
			continue
		}
		others++
		for _, means := range p.means {
			reach = max(reach, slices.Max(means)-slices.Min(means))
		}
	}
	object := "it"
	if in.Target.Task == model.Multiclass {
		object = "a class's probability"
	}
	switch {
	case told == 0:
		r.Say("The mean %s is the same at every value on these grids.", in.Quantity(0))
	case others > 0 && reach == 0:
		r.Say("No other feature here moves %s at all.", object)
	case others > 0:
		r.Say("No other feature here moves %s by more than %s.", object, words.Ceiling(reach))
	}
}

// describe continues a sentence whose subject is the mean prediction.
func (p *panel) describe(in *analyses.Input) string {
	name, curve := in.Label(p.feature.Name), p.means[p.output]
	last, lowest, highest := len(curve)-1, slices.Index(curve, slices.Min(curve)), slices.Index(curve, slices.Max(curve))
	y := func(i int) string { return in.Formatter(curve[lowest], curve[highest])(curve[i]) }
	x := func(i int) string { return analyses.Show(p.grid, i) }
	if p.grid.Kind == table.Text {
		return fmt.Sprintf("is highest, at %s, when %s is %s, and lowest, at %s, when it is %s", y(highest), name, x(highest), y(lowest), x(lowest))
	}
	form, fit := classify(curve, p.mass)
	switch {
	case form == rising && curve[last] > curve[0], form == falling && curve[last] < curve[0]:
		move := map[shape]string{rising: "rise", falling: "fall"}[form]
		text := fmt.Sprintf("%ss from %s to %s as %s rises from %s to %s", move, y(0), y(last), name, x(0), x(last))
		from, to := middle(fit)
		if values := p.grid.Numbers; values[to]-values[from] < 0.75*(values[last]-values[0]) && x(from) != x(to) {
			text += fmt.Sprintf("; most of the %s lies between %s and %s", move, x(from), x(to))
		}
		return text
	case form == peak && highest > 0 && highest < last:
		return fmt.Sprintf("rises from %s to a peak of %s as %s rises from %s to %s, then falls to %s at %s", y(0), y(highest), name, x(0), x(highest), y(last), x(last))
	case form == valley && lowest > 0 && lowest < last:
		return fmt.Sprintf("falls from %s to a low of %s as %s rises from %s to %s, then rises to %s at %s", y(0), y(lowest), name, x(0), x(lowest), y(last), x(last))
	}
	return fmt.Sprintf("varies between %s and %s with %s, in no simple pattern", y(lowest), y(highest), name)
}
