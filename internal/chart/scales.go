package chart

import (
	"math"
	"slices"

	"dossier/document"
	"dossier/internal/dates"
	"dossier/internal/num"
	"dossier/internal/words"
)

// logAxis pads a positive range, and ticks it at 1, 2 and 5, at 1 and 3, or at powers of ten.
func logAxis(e extent, padding float64, most int, fits func(axis) bool) axis {
	pad := math.Pow(e.high/e.low, padding)
	if !(e.high > e.low*(1+1e-9)) {
		pad = 2
	}
	a := axis{extent: extent{e.low / pad, e.high * pad}, log: true}
	if a.high < 8*a.low { // too short a range to hold three of 1, 2 and 5
		a.ticks = newAxis(a.extent, 0, false, false, most, func(even axis) bool { even.log = true; return fits(even) }).ticks
		return a
	}
	for round := 0; ; round++ {
		a.ticks = nil
		for power := int(math.Floor(math.Log10(a.low))); power <= int(math.Log10(a.high)+1); power++ {
			for _, digit := range [][]float64{{1, 2, 5}, {1, 3}, {1}}[min(round, 2)] {
				if value := digit * math.Pow10(power); value >= a.low && value <= a.high && power%max(round-1, 1) == 0 {
					a.ticks = append(a.ticks, tick{value: value, label: powerLabel(digit, power, a.high >= 1e4)})
				}
			}
		}
		if len(a.ticks) <= 1 || len(a.ticks) <= most+2 && fits(a) {
			return a
		}
	}
}

func powerLabel(digit float64, power int, short bool) string {
	switch {
	case power < -4 || power >= 15:
		return words.Exact(digit) + "e" + words.Exact(float64(power))
	case power >= 3 && short:
		return words.Exact(digit*math.Pow10(power%3)) + string("kMBT"[power/3-1])
	}
	return words.Fixed(digit*math.Pow10(power), max(0, -power))
}

// dateAxis ticks a range at the shortest calendar step that fits and is no finer than the grain.
func dateAxis(e extent, grain dates.Step, fits func(axis) bool) axis {
	pad := 0.025 * (e.high - e.low)
	if pad == 0 {
		pad = grain.Length() / 2
	}
	a := axis{extent: extent{e.low - pad, e.high + pad}}
	for _, step := range dates.Steps {
		if step.Length() < max(grain.Length(), (a.high-a.low)/13) {
			continue
		}
		finer, context := a.ticks, ""
		a.ticks = nil
		for at := step.Start(a.low, 1); at <= a.high; at = step.Start(at, 1) {
			label, under := dateLabels(at, step)
			if a.ticks = append(a.ticks, tick{value: at, label: label}); under != context {
				a.ticks[len(a.ticks)-1].under, context = under, under
			}
		}
		if len(a.ticks) > 1 && a.ticks[0].under != context && !fits(a) {
			a.ticks[0].under = "" // the next one implies it
		}
		if len(a.ticks) == 0 && finer != nil {
			a.ticks = finer[:1]
		}
		if len(a.ticks) <= 1 || fits(a) {
			break
		}
	}
	return a
}

// dateLabels returns a tick's label, and the larger unit to write under it where that changes.
func dateLabels(seconds float64, step dates.Step) (label, under string) {
	format := dates.Time(seconds).Format
	switch {
	case step.Months >= 12:
		return format("2006"), ""
	case step.Months > 0:
		return format("Jan"), format("2006")
	case step.Seconds >= dates.Day:
		return format("2 Jan"), format("2006")
	case step.Seconds >= 60:
		return format("15:04"), format("2 Jan 2006")
	}
	return format("15:04:05"), format("2 Jan 2006")
}

// ordinalAxis spaces levels evenly, and names as many as fit.
func ordinalAxis(e extent, levels []string, width float64) axis {
	a := axis{extent: extent{e.low - 0.4, e.high + 0.4}}
	for i := max(0, int(e.low)); i <= min(int(e.high), len(levels)-1); i++ {
		a.ticks = append(a.ticks, tick{value: float64(i), label: shorten(levels[i], width/3)})
	}
	every := int(math.Ceil((a.widestLabel() + 10) / (width / (a.high - a.low))))
	if every == 2 && len(a.ticks) <= fewPoints { // on two lines, all fit
		for i := 1; i < len(a.ticks); i += 2 {
			a.ticks[i].label, a.ticks[i].under = "", a.ticks[i].label
		}
		return a
	}
	a.ticks = slices.DeleteFunc(a.ticks, func(t tick) bool { return int(t.value-e.low)%every != 0 })
	return a
}

// xAxis suits a panel's x values, or those of all panels if they share the scale. Slot is the room that a bar at one of them has.
func (c *chart) xAxis(p *panel, width float64) (a axis, slot float64) {
	values := c.sharedX
	if !c.SharedX {
		values = xValues(p)
	}
	if len(values) == 0 { // none suits the scale
		values = []float64{1}
	}
	e := extent{values[0], values[len(values)-1]}
	if first := c.Layers[0]; first.Mark == document.Bar && first.XEnd == "" {
		if slot = e.high - e.low; slot == 0 {
			slot = 1
		}
		for i, v := range values[1:] {
			slot = min(slot, v-values[i])
		}
		e = extent{e.low - slot/2, e.high + slot/2}
	}
	switch c.X.Scale {
	case document.Log:
		return logAxis(e, 0.025, 7, across(width)), slot
	case document.Date:
		return dateAxis(e, dates.Grain(values), across(width)), slot
	case document.Ordinal:
		return ordinalAxis(e, c.X.Levels, width), slot
	}
	whole := !slices.ContainsFunc(values, func(v float64) bool { return v != math.Trunc(v) })
	return newAxis(e, 0.025, false, whole, 7, across(width)).at(values, across(width)), slot
}

// xValues returns the distinct x values, in order.
func xValues(panels ...*panel) []float64 {
	var values []float64
	for _, p := range panels {
		for _, t := range p.traces {
			for _, at := range t.points {
				if t.X != "" && t.Mark != document.Rug {
					values = append(values, at.x.Number, at.xEnd)
				}
			}
		}
	}
	return slices.Compact(num.Sorted(values))
}
