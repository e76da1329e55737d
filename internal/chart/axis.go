package chart

import (
	"math"
	"slices"

	"dossier/internal/num"
	"dossier/internal/words"
)

// An axis maps a range of values to shares from 0 to 1.
type axis struct {
	extent
	ticks []tick
	log   bool
}

type tick struct {
	value float64
	// under is a second line, such as the year under a month.
	label, under string
}

func (a axis) share(value float64) float64 {
	if a.log {
		return math.Log(max(value, a.low)/a.low) / math.Log(a.high/a.low)
	}
	return (value - a.low) / (a.high - a.low)
}

// newAxis pads a range by a share of its span, though not past an end at zero
// if tight, and picks the most round ticks, up to a limit, that fit.
func newAxis(e extent, padding float64, tight, whole bool, most int, fits func(a axis) bool) axis {
	span := e.high - e.low
	if size := max(math.Abs(e.low), math.Abs(e.high)); !(span > size*1e-9) {
		if span = size / 5; !(span > 0) || math.IsInf(span, 0) {
			e, span = extent{}, 1
		}
		e = extent{e.low - span/2*float64(num.Bit(e.low != 0)), e.high + span/2}
	}
	a := axis{extent: extent{e.low - padding*span, e.high + padding*span}}
	if tight && e.low == 0 {
		a.low = 0
	}
	step := num.RoundStep(span / float64(most+1))
	if whole {
		step = max(step, 1)
	}
	for ; ; step = nextStep(step) {
		finer := a.ticks
		if a.ticks = ticksAt(a.extent, step); len(a.ticks) <= 1 && len(finer) > 2 {
			// One tick gives no scale, so try the ends of those that were too close.
			if ends := (axis{extent: a.extent, ticks: []tick{finer[0], finer[len(finer)-1]}}); fits(ends) {
				return ends
			}
		}
		if len(a.ticks) <= 1 || len(a.ticks) <= most && fits(a) {
			return a
		}
	}
}

// nextStep goes 1, 2, 2.5, 5, 10. It skips 2.5 itself, since whole features need whole ticks.
func nextStep(step float64) float64 {
	next := num.RoundStep(step * 1.1)
	if ratio := next / step; ratio > 2.4 && step != 2 {
		return next / 2
	}
	return next
}

func ticksAt(e extent, step float64) []tick {
	size := max(math.Abs(e.low), math.Abs(e.high))
	unit, suffix := 1.0, ""
	for i, name := range []string{"k", "M", "B", "T"} {
		if power := math.Pow10(3 * (i + 1)); size >= max(power, 1e4) && step >= power/100 && size < 1e15 && (i > 0 || step >= 1000) {
			unit, suffix = power, name
		}
	}
	scale := words.Scale{Decimals: words.Decimals(step/unit, 1), Plain: words.ScaleOf(e.low, e.high).Plain}
	if scaled := step / unit * math.Pow10(scale.Decimals); math.Abs(scaled-math.Round(scaled)) > 0.1 {
		scale.Decimals++
	}
	var ticks []tick
	for k := math.Ceil(e.low/step - 1e-9); k <= e.high/step+1e-9; k++ {
		t := tick{value: k * step, label: scale.Format(k*step/unit) + suffix}
		if k == 0 {
			t.label = "0"
		}
		ticks = append(ticks, t)
	}
	return ticks
}

func (a axis) widestLabel() float64 {
	widths := []float64{0}
	for _, t := range a.ticks {
		widths = append(widths, textWidth(t.label))
	}
	return slices.Max(widths)
}

// across accepts ticks whose labels do not touch along a plot of the given width.
func across(width float64) func(axis) bool {
	return func(a axis) bool {
		room, last, underEnd := a.widestLabel()+12, math.Inf(-1), math.Inf(-1)
		for _, t := range a.ticks {
			at, half := a.share(t.value)*width, textWidth(t.under)/2
			if at-last < room || t.under != "" && at-half < underEnd+8 {
				return false
			}
			if last = at; t.under != "" {
				underEnd = at + half
			}
		}
		return true
	}
}

// at returns the axis with its ticks on the given values, if they are few and short, and fit.
func (a axis) at(values []float64, fits func(axis) bool) axis {
	if len(values) < 2 || len(values) > 6 {
		return a
	}
	exact := axis{extent: a.extent}
	for _, v := range values {
		scale := words.Scale{Decimals: -1, Plain: words.ScaleOf(a.low, a.high).Plain}
		exact.ticks = append(exact.ticks, tick{value: v, label: scale.Format(v)})
	}
	if exact.widestLabel() > textWidth("0.000") || !fits(exact) {
		return a
	}
	return exact
}
