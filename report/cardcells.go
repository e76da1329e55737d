package report

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"dossier/analyses"
	"dossier/analyses/metrics"
	"dossier/analyses/pdp"
	slicing "dossier/analyses/slices"
	"dossier/internal/words"
	"dossier/model"
	"dossier/table"
)

// Limits that keep a card's own cells short and quick.
const (
	cardRows    = 20_000
	cardCurves  = 6
	cardClasses = 8
)

// scoreCard sees that a card has its overall results. It comes before the data is read, since scoring asks more of that.
func (j *job) scoreCard() error {
	if j.spec.Card == nil || j.spec.Model == nil || j.spec.Data.Target == "" || j.metricsCell() >= 0 {
		return nil
	}
	return j.insertCells(0, "metrics")
}

// metricsCell returns the position of the first, or −1.
func (j *job) metricsCell() int {
	return slices.IndexFunc(j.cells, func(c *cell) bool { return c.analysis.Name == metrics.Analysis.Name })
}

// slicer returns the first cell that scores a column's groups, or nil.
func (j *job) slicer(column string) *cell {
	for _, c := range j.cells {
		if options, ok := c.options.(*slicing.Options); ok && slices.Contains(options.By, column) {
			return c
		}
	}
	return nil
}

// addCardCells adds results for each factor that lacks them, and the usual cells if the spec lists none.
func (j *job) addCardCells(factors []string) error {
	var items, by []string
	scored, usual := j.metricsCell() >= 0, j.file.Root.Get("analyses") == nil
	for _, name := range factors {
		if j.slicer(name) == nil {
			by = append(by, strconv.Quote(name))
		}
	}
	if scored && by != nil {
		items = append(items, "slices: {title: Performance by factor, by: ["+strings.Join(by, ", ")+"]}")
	} else if scored && usual && len(j.data.Features.Columns) > 0 {
		items = append(items, "slices: {title: Weak segments}")
	}
	if usual {
		items = append(items, usualCells(j.data, scored)...)
	}
	at := j.metricsCell() + 1
	if err := j.insertCells(at, items...); err != nil {
		return err
	}
	added := j.cells[at : at+len(items)]
	if scored && by != nil { // so that a comparison with a baseline covers the factors' groups
		j.probes = slices.DeleteFunc(j.probes, func(c *cell) bool { return c == j.scorecard })
		j.addScorecard()
		added = append(slices.Clone(added), j.scorecard)
	}
	for _, c := range added {
		switch options := c.options.(type) {
		case *pdp.Options:
			c.options = strongestCurves{options}
		case *slicing.Options:
			c.node = j.cardNode().Child("factors")
		}
		if t := j.done[c.key]; t != nil {
			c.task = t
		}
	}
	return nil
}

// usualCells lists those that suit the task and the model, after the scores.
func usualCells(data *analyses.Data, scored bool) (items []string) {
	t, few := data.Target, len(data.Target.Classes) <= cardClasses
	switch {
	case !scored:
	case t.Task == model.Regression:
		items = []string{"residuals"}
	case t.Raw && few:
		items = []string{"roc"}
	case few:
		items = []string{"confusion", "calibration"}
	default:
		items = []string{"confusion"}
	}
	sample := ""
	if data.Table.Len() > cardRows && !data.Slow {
		sample = fmt.Sprintf(": {rows: %d}", cardRows)
	}
	if data.Callable && scored {
		items = append(items, "importance"+sample)
	}
	if data.Callable && few {
		items = append(items, "pdp"+sample)
	}
	return items
}

// insertCells adds cells, each given as YAML, as if the spec had them. Any fault in one is the card's.
func (j *job) insertCells(at int, items ...string) error {
	if len(items) == 0 {
		return nil
	}
	before := len(j.cells)
	if err := j.decodeCells(j.file.Include("card", "- "+strings.Join(items, "\n- ")).Items()); err != nil {
		return err
	}
	for _, c := range j.cells[before:] {
		c.name, c.node, c.key = j.cardNode().At(), j.cardNode(), "card "+c.key
	}
	j.cells = slices.Concat(j.cells[:at], j.cells[before:], j.cells[at:before])
	j.placeCells()
	return nil
}

// strongestCurves is partial dependence on the features that matter most, which are known only once the cell runs.
type strongestCurves struct{ *pdp.Options }

func (s strongestCurves) Run(ctx context.Context, in *analyses.Input) (*analyses.Result, error) {
	features, _ := in.Varying(nil)
	if len(features) <= cardCurves {
		return s.Options.Run(ctx, in)
	}
	strongest, err := in.Strongest(ctx, features, cardCurves)
	if err != nil {
		return nil, err
	}
	options := *s.Options
	options.Features = table.New(strongest...).Names()
	result, err := options.Run(ctx, in)
	if err == nil && len(result.Figures) > 0 {
		result.Figures[0].Caption = fmt.Sprintf("The strongest %d of the %s. %s", cardCurves, words.Count(len(in.Features.Columns), "feature"), result.Figures[0].Caption)
	}
	return result, err
}
