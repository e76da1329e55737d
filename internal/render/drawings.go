package render

import (
	"maps"
	"reflect"

	"dossier/internal/chart"
	"dossier/internal/work"
)

// Drawings keeps the figures of the last page by their names, since drawing is most of a page's cost.
type Drawings struct{ last map[string]*figure }

// draw gives each figure its HTML: the last page's, if it shows the very same tables in the same way.
func (d *Drawings) draw(blocks []block) {
	now := map[string]*figure{}
	var fresh []*figure
	for _, b := range blocks {
		f := b.Figure
		if f == nil {
			continue
		}
		if was := d.last[f.name]; was != nil && was.looksLike(f) {
			f.html = was.html
		} else {
			fresh = append(fresh, f)
		}
		now[f.name] = f
	}
	work.Share(len(fresh), work.Workers(len(fresh)), func(_, i int) { fresh[i].html = chart.Inline(fresh[i].Figure, fresh[i].tables, fresh[i].name) })
	d.last = now
}

func (f *figure) looksLike(other *figure) bool {
	a, b := f.Figure, other.Figure
	a.Caption = b.Caption
	return maps.Equal(f.tables, other.tables) && reflect.DeepEqual(a, b)
}
