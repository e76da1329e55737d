package chart

import (
	"cmp"
	"math"
	"slices"

	"dossier/analyses/internal/groups"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/internal/work"
	"dossier/table"
)

// A datum is one thing to draw, in its variables' values. What it lacks is NaN.
type datum struct {
	facet, colour, x, xEnd, y, value, low, high, least, most, offset, rows float64
}

// datum starts one in a row's panel and colour, and at its x.
func (p *plot) datum(row int) datum {
	none := math.NaN()
	return datum{p.facet.at(row), p.colour.at(row), p.x.at(row), none, none, none, p.low.at(row), p.high.at(row), none, none, none, none}
}

// split returns the rows at each of a variable's values, from the least.
func split(v *variable, rows []int) (parts [][]int) {
	values := table.Take(v.values, rows)
	if v.kind == categories && len(v.levels) <= len(rows) { // no sort is needed
		for _, places := range groups.Rows(&table.Column{Numbers: values, Levels: v.levels}) {
			if len(places) > 0 {
				parts = append(parts, table.Take(rows, places))
			}
		}
		return parts
	}
	rows = table.Take(rows, num.Order(values))
	for start, end := 0, 1; start < len(rows); end++ {
		if end == len(rows) || v.values[rows[end]] != v.values[rows[start]] {
			parts, start = append(parts, rows[start:end]), end
		}
	}
	return parts
}

// method names how a variable's rows are combined.
func (p *plot) method(v *variable) string {
	if v.kind == absent {
		return "count"
	}
	return cmp.Or(p.Aggregate, "mean")
}

func (p *plot) aggregate(v *variable, rows []int) float64 {
	if p.method(v) == "count" {
		return float64(len(rows))
	} else if len(rows) == 1 {
		return v.values[rows[0]]
	}
	values := table.Take(v.values, rows)
	switch p.method(v) {
	case "median":
		return num.Quantile(num.Sorted(values), 0.5)
	case "sum":
		return num.Total(values, len(values))
	case "min":
		return slices.Min(values)
	case "max":
		return slices.Max(values)
	}
	return num.Mean(values, nil)
}

// retitle names a variable after what was done to it, if anything was.
func (p *plot) retitle(v *variable, combined bool) (phrase string) {
	phrase = v.label
	if combined || p.method(v) == "count" {
		v.method = p.method(v)
	}
	if method := p.method(v); method == "count" {
		if phrase = "Rows"; v.kind != absent {
			phrase += " with " + v.label
		}
	} else if combined {
		phrase = map[string]string{"mean": "Mean ", "median": "Median ", "sum": "Total ", "min": "Least ", "max": "Greatest "}[method] + p.nameOf(v)
	}
	if v.label, v.kind = cmp.Or(map[string]string{"x": p.XLabel, "y": p.YLabel}[v.key], phrase), numbers; !combined && p.method(v) != "count" {
		return "A plot of " + phrase // a sentence cannot start with the user's name for it
	}
	return phrase
}

// nameOf is a variable's label, whatever title the spec gives its axis.
func (p *plot) nameOf(v *variable) string {
	if p.stacked > 1 && v.key == "y" {
		return words.And(p.in.LabelAll(p.Y))
	}
	return p.in.Label(v.name)
}

// combine returns, for each series, a datum at each x.
func (p *plot) combine() (all [][]datum, err error) {
	combined := false
	for _, series := range p.series() {
		groups := split(p.x, series)
		data := make([]datum, len(groups))
		for i, rows := range groups {
			if len(rows) > 1 && p.low.kind != absent {
				return nil, refuse("low", "%s have %s %s, and their intervals cannot be combined; tell them apart with colour or facet, or compute one interval with sql",
					words.Count(len(rows), "row"), p.x.name, p.x.say(p.x.values[rows[0]]))
			}
			data[i], combined = p.datum(rows[0]), combined || len(rows) > 1
			data[i].y, data[i].rows = p.aggregate(p.y, rows), float64(len(rows))
		}
		all = append(all, data)
	}
	p.subject = p.retitle(p.y, combined) + " by " + p.nameOf(p.x)
	return all, p.checkLog(slices.Concat(all...), p.y, func(d datum) float64 { return d.y })
}

// checkLog refuses results that a log scale cannot show.
func (p *plot) checkLog(data []datum, v *variable, value func(datum) float64) error {
	for _, d := range data {
		for _, x := range []float64{value(d), d.low, d.least} {
			if v.log && x <= 0 {
				return refuse("log", "this chart reaches %s, and a log scale shows only numbers above zero; drop log, or leave those rows out with sql", words.Number(x))
			}
		}
	}
	return nil
}

// rank makes categories of x, with the greatest score first unless they have an order, and keeps the rows of the top ones.
func (p *plot) rank(score func(rows []int) float64) error {
	unordered := p.x.kind == categories && !p.x.flag && p.x.name != "" && !p.ownOrder() && p.Order[p.x.name] == nil
	if err := p.group(p.x, false); err != nil {
		return err
	}
	which := "first"
	if unordered {
		parts := split(p.x, p.rows)
		scores := make([]float64, len(parts))
		work.Share(len(parts), work.Workers(len(parts)), func(_, i int) { scores[i] = -score(parts[i]) })
		p.x.arrange(num.Order(scores))
		which = "highest"
	}
	if n := len(p.x.levels); n > p.Top {
		p.rows = slices.DeleteFunc(p.rows, func(row int) bool { return p.x.values[row] >= float64(p.Top) })
		p.x.levels = p.x.levels[:p.Top]
		p.note("Only the %s %d of the %s values of %s are drawn.", which, p.Top, words.Whole(n), p.nameOf(p.x))
	}
	p.figure.X.Levels = p.x.levels
	return nil
}

func (p *plot) median(rows []int) float64 {
	return num.Quantile(num.Sorted(table.Take(p.y.values, rows)), 0.5)
}
