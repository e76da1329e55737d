package slices

import (
	"math"

	"dossier/analyses/internal/groups"
	"dossier/internal/metric"
	"dossier/internal/num"
	"dossier/model"
	"dossier/table"
)

// worstLoss caps a log loss at that of giving the true class 5%.
const worstLoss = 3

// rowErrors says how wrong each row is. By chance, the rows of one stratum could as well swap their errors.
type rowErrors struct {
	values []float64
	strata [][]int
}

// tamed returns the losses such that a few huge ones do not decide. They are
// ranked, but a log loss is capped, since ranks would hide a model that is often sure and wrong.
func tamed(t model.Trial) rowErrors {
	e := rowErrors{metric.Losses(t.Target, t.Predictions), [][]int{num.Sequence(len(t.Rows))}}
	if t.Target.Task == model.Regression || t.Target.Raw {
		e.values = num.Ranks(e.values)
		return e
	}
	for row, loss := range e.values {
		e.values[row] = min(loss, worstLoss)
	}
	return e
}

// unforeseen returns the tamed losses less the foreseen ones, in strata of like confidence.
func unforeseen(t model.Trial) rowErrors {
	e, expected := tamed(t), foreseen(t, worstLoss)
	for row := range e.values {
		e.values[row] -= expected[row]
	}
	e.strata = groups.Equal(expected, min(max(len(expected)/30, 1), 50))
	return e
}

// foreseen returns each row's mean log loss, up to a cap, if its probabilities are right. With no cap, that is their entropy.
func foreseen(t model.Trial, most float64) []float64 {
	term := func(p float64) float64 { return p * min(-math.Log(max(p, 1e-300)), most) }
	losses := make([]float64, len(t.Rows))
	for row := range losses {
		for _, output := range t.Predictions {
			losses[row] += term(output[row])
		}
		if t.Target.Task == model.Binary {
			losses[row] += term(1 - t.Predictions[0][row])
		}
	}
	return losses
}

// centre gives each stratum a mean of zero.
func (e rowErrors) centre(weights []float64) {
	for _, rows := range e.strata {
		if mean := num.Mean(table.Take(e.values, rows), table.Take(weights, rows)); !math.IsNaN(mean) {
			for _, row := range rows {
				e.values[row] -= mean
			}
		}
	}
}

// shuffled permutes the errors within their strata.
func (e rowErrors) shuffled(stream *num.Stream) []float64 {
	values := make([]float64, len(e.values))
	for _, rows := range e.strata {
		for i, from := range stream.Permutation(len(rows)) {
			values[rows[i]] = e.values[rows[from]]
		}
	}
	return values
}
