package judge

import (
	"cmp"
	"math"
	"slices"

	"dossier/document"
	"dossier/internal/num"
	"dossier/table"
)

// A curve is one feature's partial dependence, for one class.
type curve struct {
	feature, class, shape string
	values                []table.Value
	means                 []float64
}

// curvesOf takes each feature's curve from the first pdp cell that has it.
func curvesOf(doc *document.Document) (all []*curve, named map[[2]string]*curve) {
	named = map[[2]string]*curve{}
	for _, cell := range doc.Cells {
		own := map[[2]string]*curve{}
		for _, r := range cell.Tables["shapes"].Rows() {
			if key := [2]string{r.Text("feature"), r.Text("class")}; cell.Kind == "pdp" && named[key] == nil {
				own[key] = &curve{feature: key[0], class: key[1], shape: r.Text("shape")}
				all, named[key] = append(all, own[key]), own[key]
			}
		}
		for _, r := range cell.Tables["curves"].Rows() {
			if c := own[[2]string{r.Text("feature"), r.Text("class")}]; c != nil && !r.Value("value").Missing() && !r.Value("mean").Missing() {
				c.values, c.means = append(c.values, r.Value("value")), append(c.means, r.Number("mean"))
			}
		}
	}
	return all, named
}

// reader returns a way to read the curve at any value.
func (c *curve) reader() func(table.Value) float64 {
	place := num.Finder(c.values)
	return func(x table.Value) float64 {
		if i := place(x); i >= 0 {
			return c.means[i]
		}
		return c.between(x)
	}
}

// between interpolates between numbers. It returns NaN beyond the curve's ends, and for a level.
func (c *curve) between(x table.Value) float64 {
	for i := 1; i < len(c.values) && x.Kind == table.Number; i++ {
		if a, b := c.values[i-1], c.values[i]; a.Kind == table.Number && b.Kind == table.Number && a.Number < x.Number && x.Number < b.Number {
			return c.means[i-1] + (c.means[i]-c.means[i-1])*(x.Number-a.Number)/(b.Number-a.Number)
		}
	}
	return math.NaN()
}

func curves(old, now *document.Document) []document.CurveChange {
	changes := []document.CurveChange{}
	_, olds := curvesOf(old)
	news, _ := curvesOf(now)
	label := now.Labeller()
	for _, after := range news {
		before := olds[[2]string{after.feature, after.class}]
		if before == nil {
			continue
		}
		change := document.CurveChange{Feature: after.feature, Label: label(after.feature), Class: after.class, OldShape: before.shape, NewShape: after.shape}
		at := before.reader()
		for i, x := range after.values {
			was := at(x)
			if math.IsNaN(was) || x.Kind != after.values[0].Kind {
				continue
			}
			if change.Old, change.New = append(change.Old, was), append(change.New, after.means[i]); x.Kind == table.Number {
				change.Values = append(change.Values, x.Number)
			} else {
				change.Levels = append(change.Levels, x.String())
			}
		}
		if change.New != nil {
			changes = append(changes, change)
		}
	}
	slices.SortStableFunc(changes, func(a, b document.CurveChange) int {
		return cmp.Or(num.Bit(b.OldShape != b.NewShape)-num.Bit(a.OldShape != a.NewShape), cmp.Compare(b.Distance(), a.Distance()))
	})
	return changes
}
