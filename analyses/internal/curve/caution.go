package curve

import (
	"math"
	"slices"
	"strings"

	"dossier/analyses"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/table"
)

const (
	// fewRows is the number below which part of a curve is not to be relied on.
	fewRows = 20
	// mostPlaces is how many such parts a caution lists.
	mostPlaces = 4
)

// caution says what a reader should hold against the curves that have a shape.
func caution(r *analyses.Result, in *analyses.Input, shaped []*Panel) {
	var places, harmful []string
	for _, p := range shaped {
		if places = append(places, p.sparse(in)...); p.evidence < 0 {
			harmful = append(harmful, in.Label(p.Feature.Name))
		}
	}
	if harmful != nil {
		r.Caution("The model does better on the rows scored when %s %s shuffled, so those rows contradict %s.",
			words.Some(harmful, 6), words.Plural(len(harmful), "is", "are"), words.Plural(len(harmful), "that curve", "those curves"))
	}
	if len(places) > mostPlaces {
		places = append(places[:mostPlaces-1], words.Whole(len(places)-mostPlaces+1)+" more places")
	}
	if places != nil {
		r.Caution("A curve is unsure where it rests on few rows, and there are under %d for %s.", fewRows, strings.Join(places, "; for "))
	}
	if !in.Trained && !in.Test && slices.ContainsFunc(shaped, func(p *Panel) bool { return p.evidence > 0 }) {
		r.Say("If the model was trained on these rows, a shape may be noise that it learned; data.test names rows that can tell.")
	}
}

// findSparseEnds counts all rows in use, as the model learned from more than the test rows.
func (p *Panel) findSparseEnds(whole *table.Column) {
	p.below, p.above = math.NaN(), math.NaN()
	if p.Grid.Kind == table.Text {
		return
	}
	low, high := num.Ends(whole.Numbers, fewRows)
	first, last := p.Grid.Numbers[0], p.Grid.Numbers[p.Grid.Len()-1]
	if low-first > (last-first)/4 {
		p.below = low
	}
	if last-high > (last-first)/4 {
		p.above = high
	}
}

// sparse names a feature's rare levels, or its sparse ends.
func (p *Panel) sparse(in *analyses.Input) (places []string) {
	name := in.Label(p.Feature.Name)
	if !math.IsNaN(p.below) {
		places = append(places, name+" below "+analyses.Describe(table.NumberValue(p.below)))
	}
	if !math.IsNaN(p.above) {
		places = append(places, name+" above "+analyses.Describe(table.NumberValue(p.above)))
	}
	if p.Grid.Kind != table.Text {
		return places
	}
	counts := in.Whole.LevelRows(p.Feature.Name)
	var rare []string
	for i := range p.Grid.Len() {
		if level := p.Grid.At(i).Text; counts[level] < fewRows {
			rare = append(rare, level)
		}
	}
	if rare == nil {
		return nil
	}
	return []string{name + " at " + words.Some(rare, 4)}
}
