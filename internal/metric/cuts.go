package metric

import "dossier/internal/num"

// A Cut is the outcome of selecting the rows that score at least a threshold.
type Cut struct {
	Threshold float64
	// Selected has the weight selected, and Total all of it.
	Selected, Total Tie
}

// Cuts returns the cut at each distinct score, highest first.
func (r Ranking) Cuts(weights []float64) []Cut {
	cuts, selected := make([]Cut, 0, len(r.rows)), Tie{}
	for i, row := range r.rows {
		if selected = selected.add(num.Weight(weights, int(row)), r.marks[i]); r.marks[i]&endsTie != 0 {
			cuts = append(cuts, Cut{Threshold: r.scores[row], Selected: selected})
		}
	}
	for i := range cuts {
		cuts[i].Total = selected
	}
	return cuts
}

func (c Cut) outcomes() outcomes {
	return outcomes{c.Total.Inside, c.Selected.Inside + c.Selected.Outside, c.Selected.Inside, c.Total.Inside + c.Total.Outside}
}

// Precision is the share of the selected rows that are in the class.
func (c Cut) Precision() float64 { return c.outcomes().precision() }

// Recall is the share of the class that is selected.
func (c Cut) Recall() float64 { return c.outcomes().recall() }

// FalsePositiveRate is the share of the other rows that is selected.
func (c Cut) FalsePositiveRate() float64 { return ratio(c.Selected.Outside, c.Total.Outside) }

// SelectionRate is the share of all rows that is selected.
func (c Cut) SelectionRate() float64 { return c.outcomes().selectionRate() }

// F1 is the harmonic mean of precision and recall.
func (c Cut) F1() float64 { return c.outcomes().f1() }

// Prevalence is the class's share of all rows.
func (c Cut) Prevalence() float64 { return ratio(c.Total.Inside, c.Total.Inside+c.Total.Outside) }

// Thin keeps about the given number of cuts, evenly spaced along the ROC curve, and the last.
func Thin(cuts []Cut, most int) []Cut {
	if len(cuts) <= most {
		return cuts
	}
	var kept []Cut
	next := 0.0
	for i, c := range cuts {
		if travelled := c.Recall() + c.FalsePositiveRate(); travelled >= next || i == len(cuts)-1 {
			kept, next = append(kept, c), travelled+2/float64(most)
		}
	}
	return kept
}
