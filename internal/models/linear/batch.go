package linear

import (
	"math"

	"dossier/internal/num"
	"dossier/model"
)

const stripRows = 256

// A strip has a number for each row of a batch.
type strip [stripRows]float64

// A batch is a run of training rows under the current coefficients.
type batch struct {
	*Fit
	// start is the first row, n the number of rows, and padded that number up to a multiple of four.
	start, n, padded int
	flat             bool
	// quartets has the first dense slots, if the batch is full.
	quartets []quartet
	// slots has each row's slot in each categorical.
	slots [][]uint16
	// slotBeta has each free output's coefficients by slot.
	slotBeta [][]float64
	weights  strip
	// responses has every output, and residuals the free ones, times the weights.
	responses, residuals [][]float64
	loss                 float64

	// changes and products are space for a tracker.
	changes  roundedStrip
	products []float32

	// The rest is space for curve. Values has a strip for each dense slot, and then zeros up to a multiple of four.
	values     []strip
	curvatures strip
	scaled     *[4]strip
	byRow      [][]float64
}

func (f *Fit) newBatch() *batch {
	b := &batch{
		Fit: f, flat: f.isFlat(), slots: make([][]uint16, len(f.categorical)),
		products:  make([]float32, (f.dense+3)&^3),
		slotBeta:  num.Matrix[float64](f.free, len(f.termOf)),
		responses: num.Matrix[float64](f.target.Outputs(), stripRows), residuals: num.Matrix[float64](f.free, stripRows),
	}
	for row := range stripRows {
		b.weights[row] = 1
	}
	for k, beta := range b.slotBeta {
		for slot, term := range f.termOf {
			if term >= 0 {
				beta[slot] = f.beta[k*f.terms+term]
			}
		}
	}
	return b
}

// load takes the rows from start to before end, and sets their responses, residuals and loss.
func (b *batch) load(start, end int) {
	b.take(start, end)
	for first := 0; first+4 <= b.dense && b.n == stripRows; first += 4 {
		var q quartet
		for i := range q.values {
			values, centre := b.run(first+i, start, stripRows)
			q.values[i], q.centres[i] = (*strip)(values), centre
		}
		b.quartets = append(b.quartets, q)
	}
	b.score()
	b.compare(b.target.Values[start:end])
}

// take starts on the rows from start to before end, with scores of 0.
func (b *batch) take(start, end int) {
	b.start, b.n, b.padded, b.quartets = start, end-start, (end-start+3)&^3, b.quartets[:0]
	for i, slots := range b.levels {
		b.slots[i] = slots[start:end]
	}
	if b.target.Weights != nil {
		copy(b.weights[:], b.target.Weights[start:end])
	}
	for output := range b.responses {
		b.responses[output] = b.responses[output][:b.n]
		clear(b.responses[output])
	}
}

// score adds the raw scores to responses.
func (b *batch) score() {
	for k, scores := range b.responses[len(b.responses)-b.free:] {
		beta := b.slotBeta[k]
		for i := range b.quartets {
			addFour((*strip)(scores), &b.quartets[i], (*[4]float64)(beta[4*i:]))
		}
		for slot := 4 * len(b.quartets); slot < b.dense; slot++ {
			values, centre := b.run(slot, b.start, b.n)
			addCentred(scores, values, centre, beta[slot])
		}
		for _, slots := range b.slots {
			for row, slot := range slots {
				scores[row] += beta[slot]
			}
		}
	}
}

// compare turns the scores into responses, and holds them to the truth.
func (b *batch) compare(truth []float64) {
	first, likelihoods := b.responses[0], b.curvatures[:b.n]
	switch b.target.Task {
	case model.Binary:
		for row, y := range truth {
			likelihoods[row] = (2*y - 1) * first[row]
		}
		num.Sigmoids(likelihoods, likelihoods)
		num.Sigmoids(first, first)
	case model.Multiclass:
		num.Softmaxes(b.responses, b.responses)
		for row, y := range truth {
			likelihoods[row] = b.responses[int(y)][row]
		}
	case model.Regression:
	}
	fixed := len(b.responses) - b.free
	for k, residuals := range b.residuals {
		for row, p := range b.responses[fixed+k] {
			y := truth[row]
			if b.target.Task == model.Multiclass {
				y = float64(num.Bit(int(y) == fixed+k))
			}
			residuals[row] = b.weights[row] * (y - p)
		}
	}
	if b.loss = 0; b.target.Task != model.Regression {
		b.loss = logLoss(likelihoods, b.weights[:b.n]) + b.lossPastFloor(likelihoods, truth)
		return
	}
	for row, y := range truth {
		b.loss += float64(b.residuals[0][row]*(y-first[row])) / 2
	}
}

// lossPastFloor returns what the likelihoods lose by stopping near e⁻⁷⁰⁰. Without it, a step that
// throws an outlying row far to the wrong side can pass for a gain, and the gradient there fits no loss.
func (b *batch) lossPastFloor(likelihoods, truth []float64) (loss float64) {
	var raw *batch
	for row, p := range likelihoods {
		if p > 1e-300 {
			continue
		} else if raw == nil {
			again := *b
			raw, again.responses = &again, num.Matrix[float64](len(b.responses), b.n)
			raw.score()
		}
		lag := (1 - 2*truth[row]) * raw.responses[0][row]
		if b.target.Task == model.Multiclass {
			lag = 0
			for _, scores := range raw.responses {
				lag = max(lag, scores[row]-raw.responses[int(truth[row])][row])
			}
		}
		loss += float64(b.weights[row] * max(0, lag-700))
	}
	return loss
}

// logLoss returns −Σ w·log(p). Logarithms are slow, so neighbours of equal weight share one while their product cannot underflow.
func logLoss(likelihoods, weights []float64) (loss float64) {
	product := 1.0
	for row, p := range likelihoods {
		if product *= p; product < 1e-4 || row+1 == len(weights) || weights[row+1] != weights[row] {
			loss, product = loss-float64(weights[row]*math.Log(product)), 1
		}
	}
	return loss
}

// descend adds minus the gradient to a vector of slots for each free output.
func (b *batch) descend(descents [][]float64) {
	for k, descent := range descents {
		residuals := b.residuals[k][:b.n]
		for slot := b.dense - 1; slot >= 4*len(b.quartets); slot-- { // the last are still in the cache
			values, centre := b.run(slot, b.start, b.n)
			descent[slot] += dotCentred(residuals, values, centre)
		}
		for i := len(b.quartets) - 1; i >= 0; i-- {
			dotFour((*[4]float64)(descent[4*i:]), (*strip)(residuals), &b.quartets[i])
		}
		for _, slots := range b.slots {
			for row, slot := range slots {
				descent[slot] += residuals[row]
			}
		}
	}
}
