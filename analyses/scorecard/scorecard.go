// Package scorecard stores what a later report needs in order to tell, by a
// paired test, whether its model is better or worse. It is no cell of a spec's.
package scorecard

import (
	"context"
	"math"
	"slices"
	"strconv"

	"dossier/analyses"
	"dossier/analyses/internal/groups"
	"dossier/document"
	"dossier/internal/metric"
	"dossier/internal/num"
	"dossier/internal/work"
	"dossier/model"
	"dossier/table"
)

// Options say which groups to score. Running them fills in Card.
type Options struct {
	analyses.Scoring
	By []Slicing

	Card *document.Scorecard
}

// A Slicing is a column's groups, as the slices cell cuts them.
type Slicing struct {
	Column        string
	Bins, MinRows int
}

// Check leaves the faults to the cells and checks that ask for the groups.
func (*Options) Check(*analyses.Data) []analyses.Problem { return nil }

// Run scores all the rows as the metrics cell does, and each group as the slices cell does.
func (o *Options) Run(ctx context.Context, in *analyses.Input) (*analyses.Result, error) {
	s, err := in.Scored(&analyses.Result{})
	if err != nil || len(metric.For(in.Target)) == 0 {
		return nil, err
	} else if in.Summed != nil {
		return nil, o.inEngine(ctx, in)
	}
	rowBlocks, digests := identify(in, s)
	blocks := rowBlocks
	if in.Group != "" {
		blocks = groupBlocks(in, s)
	}
	card := &document.Scorecard{Source: s.Source, Unsure: s.Caution != "" && !in.Trained, Digests: digests, Scores: jackknife(s.Target, in.Scorers(s.Holdout), blocks)}
	for _, by := range o.By {
		g := groups.Of(in.Table.Column(by.Column).Take(s.Rows), by.Bins)
		blocks := blocks
		// Within one of data.group's own groups, the rows are the units.
		if by.Column == in.Group && len(g.Levels) >= len(in.Table.Column(in.Group).Take(s.Rows).Distinct(len(g.Levels)+1)) {
			blocks = rowBlocks
		}
		for code, rows := range groups.Rows(g) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			scores := unscored(len(rows))
			if len(rows) >= by.MinRows {
				own := blocksOf{Position: table.Take(blocks.Position, rows), Values: table.Take(blocks.Values, rows)}
				t := s.Target.Take(rows)
				scores = jackknife(t, metric.Scorers{metric.NewScorer(t, s.Predictions.Take(rows), metric.For(t)...)}, own)
			}
			card.Scores = append(card.Scores, labelled(scores, by.Column, g.Levels[code])...)
		}
	}
	o.Card = card
	return nil, nil
}

// unscored stands for a small group, whose blocks would be single rows.
func unscored(rows int) []document.Score {
	return []document.Score{{Rows: rows, Value: document.Undefined()}}
}

func labelled(scores []document.Score, by, group string) []document.Score {
	for i := range scores {
		scores[i].By, scores[i].Group = by, group
	}
	return scores
}

// jackknife gives each metric, averaged over the rounds, and again without each block.
func jackknife(t model.Target, scorers metric.Scorers, blocks blocksOf) []document.Score {
	metrics := metric.For(t)
	leaveOut := func(blockOf []uint8) (without [][]float64, filled int) {
		var seen [blockCount]bool
		for _, block := range blockOf {
			filled, seen[block] = filled+num.Bit(!seen[block]), true
		}
		without = num.Matrix[float64](blockCount, len(metrics))
		for _, s := range scorers {
			for block, scores := range s.Without(blockOf) {
				for i, score := range scores {
					without[block][i] += score / float64(len(scorers))
				}
			}
		}
		return without, filled
	}
	var filled document.Identities[int]
	var byPosition, byValues [][]float64
	var values []float64
	alike := slices.Equal(blocks.Position, blocks.Values) // as with groups
	work.All(
		func() { byPosition, filled.Position = leaveOut(blocks.Position) },
		func() {
			if !alike {
				byValues, filled.Values = leaveOut(blocks.Values)
			}
		},
		func() { values = scorers.Scores(t.Weights) },
	)
	if alike {
		byValues, filled.Values = byPosition, filled.Position
	}
	return scoresOf(metrics, len(t.Values), values, filled, byPosition, byValues)
}

// scoresOf takes the metrics' values, and for each identity those without each block.
func scoresOf(metrics []metric.Metric, rows int, values []float64, filled document.Identities[int], byPosition, byValues [][]float64) (scores []document.Score) {
	for i, value := range values {
		score := document.Score{Metric: metrics[i].Name, Rows: rows, Value: document.Number(value), Blocks: filled}
		for block := range blockCount {
			score.Without.Position, score.Without.Values = append(score.Without.Position, shorten(byPosition[block][i])), append(score.Without.Values, shorten(byValues[block][i]))
		}
		scores = append(scores, score)
	}
	return scores
}

// shorten keeps twelve digits, since these numbers are most of the card.
func shorten(x float64) document.Number {
	if !math.IsNaN(x) {
		x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 12, 64), 64) // just written, so well formed
	}
	return document.Number(x)
}
