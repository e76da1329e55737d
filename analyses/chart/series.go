package chart

import (
	"cmp"
	"slices"
	"strings"

	"dossier/analyses"
	"dossier/document"
	"dossier/internal/words"
)

const (
	mostColours = 12
	mostFacets  = 24
	// colourClasses is how many ranges stand for a colour column with too many numbers.
	colourClasses = 6
)

// ownOrder reports whether somebody chose the order of the rows.
func (p *plot) ownOrder() bool {
	return p.SQL != "" || !strings.EqualFold(cmp.Or(p.From, "data"), "data")
}

// group makes categories of a variable, in the order that the spec or the rows give.
func (p *plot) group(v *variable, byAppearance bool) error {
	v.categorise(p.rows, byAppearance || p.ownOrder())
	var first []int
	for _, level := range p.Order[v.name] {
		i := slices.Index(v.levels, level)
		if i < 0 {
			return analyses.Problem{Path: []string{"order", v.name}, Message: words.Unknown("value", level, v.levels[:min(len(v.levels), 200)])}
		}
		first = append(first, i)
	}
	v.arrange(first)
	return nil
}

// splitSeries makes categories of the colour and the facet.
func (p *plot) splitSeries() error {
	if c := p.colour; c.kind != absent {
		ordered := c.kind != categories && !c.flag
		if ordered && len(c.distinct(p.rows)) > mostColours-2 {
			if c.classify(p.rows, colourClasses); p.mark == line && p.Aggregate == "" {
				p.note("Each line stands for a range of %s.", c.label)
			}
			c.categorise(p.rows, false)
		} else if err := p.group(c, false); err != nil {
			return err
		}
		if len(c.levels) > mostColours {
			return refuse(c.key, "%s has %s, and more than %d colours cannot be told apart; use facet, or keep fewer with sql", c.name, words.Count(len(c.levels), "value"), mostColours)
		}
		p.figure.Colour = document.Colour{Column: "colour", Title: c.label, Order: c.levels, Ordered: ordered && len(c.levels) > 3 && !slices.Contains(c.levels, gap)}
	}
	if f := p.facet; f.kind != absent {
		named := f.kind == numbers
		if err := p.group(f, false); err != nil {
			return err
		} else if len(f.levels) > mostFacets {
			return refuse("facet", "%s has %s, and a chart has at most %d panels; group them, or keep fewer, with sql", f.name, words.Count(len(f.levels), "value"), mostFacets)
		}
		p.figure.Facet, p.figure.Panels, p.figure.Names = "facet", f.levels, map[string]string{}
		for _, level := range f.levels {
			if named || level == gap { // a bare number says little
				p.figure.Names[level] = f.label + ": " + level
			}
		}
	}
	return nil
}

// series returns the rows of each panel and colour that has any.
func (p *plot) series() [][]int {
	if p.facet.kind == absent && p.colour.kind == absent && len(p.rows) > 0 {
		return [][]int{slices.Clone(p.rows)}
	}
	colours := max(len(p.colour.levels), 1)
	all := make([][]int, colours*max(len(p.facet.levels), 1))
	for _, row := range p.rows {
		i := 0
		if p.facet.kind != absent {
			i = colours * int(p.facet.values[row])
		}
		if p.colour.kind != absent {
			i += int(p.colour.values[row])
		}
		all[i] = append(all[i], row)
	}
	return slices.DeleteFunc(all, func(rows []int) bool { return rows == nil })
}
