package gbm

import (
	"slices"
	"sync"

	"dossier/internal/num"
	"dossier/model"
)

// shardRows is small enough that a shard's rows stay in the cache and fit a uint16.
const shardRows = 16384

// A shard owns a run of training rows, and does all the work that touches
// single rows. The shards depend on the data alone, never on the thread count.
type shard struct {
	// The same bins twice: histograms read many features at once, and splits one.
	panels   []panel
	byColumn [][]uint8

	// bagWeights are the weights, but 0 outside the bag.
	truth, weights, bagWeights []float64
	// These three are indexed by output and row.
	scores, residuals, curvatures [][]float64
	// These have each output's Σ|residual| and Σresidual² over the bag.
	sizes, squares []float64
	// addends has what each row adds to a histogram of each kind.
	addends [][]int64

	stream  *num.Stream
	bagSize int
	// drawn is this round's subsample, and members each node's part of it.
	drawn   members
	members []members
	slopes  []slope

	dealt, undealt, working []uint16
}

// members are a node's rows: those that the tree is fitted to, and the rest.
type members struct{ bag, rest []uint16 }

// unitWeights is shared, to spare the cache.
var unitWeights = sync.OnceValue(func() []float64 { return slices.Repeat([]float64{1}, shardRows) })

func newShard(data *Data, rows []int, target model.Target, base []float64, bagSize, panels int, seed num.Seed) *shard {
	n, width := len(rows), len(data.features)
	lists := num.Matrix[uint16](3, n)
	s := &shard{
		byColumn: num.Matrix[uint8](width, n),
		truth:    target.Values, weights: target.Weights,
		residuals: num.Matrix[float64](len(base), n), curvatures: num.Matrix[float64](len(base), n),
		sizes: make([]float64, len(base)), squares: make([]float64, len(base)), addends: num.Matrix[int64](1, n),
		stream: seed.Stream(), bagSize: bagSize,
		dealt: lists[0], undealt: lists[1], working: lists[2],
	}
	for j, f := range data.features {
		column := s.byColumn[j]
		for i, row := range rows {
			column[i] = f.bins[row]
		}
	}
	s.panels = newPanels(s.byColumn, panels)
	if s.weights == nil {
		s.weights = unitWeights()[:n]
	}
	if s.bagWeights = s.weights; bagSize < n {
		s.bagWeights = make([]float64, n)
	}
	for _, score := range base {
		s.scores = append(s.scores, slices.Repeat([]float64{score}, n))
	}
	return s
}

// draw picks the round's bag. A bag of all rows is drawn only once.
func (s *shard) draw() {
	if len(s.drawn.bag) < len(s.truth) {
		s.stream.Deal(s.bagSize, s.dealt, s.undealt)
		s.drawn = members{s.dealt[:s.bagSize], s.undealt[:len(s.truth)-s.bagSize]}
	}
	if len(s.drawn.rest) > 0 {
		weights, bagWeights := s.weights, s.bagWeights
		clear(bagWeights)
		for _, row := range s.drawn.bag {
			bagWeights[row] = weights[row]
		}
	}
}

// plant starts a tree: all rows go to the root, and residuals into fixed point.
func (s *shard) plant(output int, scale float64, countBits uint) {
	n := copy(s.working, s.drawn.bag)
	copy(s.working[n:], s.drawn.rest)
	s.members = append(s.members[:0], members{s.working[:n], s.working[n:]})
	addends := s.addends[0][:len(s.residuals[output])]
	for row, residual := range s.residuals[output] {
		addends[row] = int64(residual*scale)<<(countBits&63) + 1
	}
}

// divide sends a node's rows to two new nodes.
func (s *shard) divide(node int, feature int, left *side, spare []uint16) {
	m, column := s.members[node], s.byColumn[feature]
	bag, rest := partition(m.bag, spare, column, left), partition(m.rest, spare, column, left)
	s.members = append(s.members, members{m.bag[:bag], m.rest[:rest]}, members{m.bag[bag:], m.rest[rest:]})
}

// A side is 1 for each bin that goes left.
type side [MaxBins + 1]uint8

// partitionGo moves the rows that go left to the front, and counts them. It keeps
// both parts in ascending order, which the memory prefetcher likes.
func partitionGo(rows, spare []uint16, column []uint8, left *side) int {
	return partitionFrom(0, 0, rows, spare, column, left)
}

// partitionFrom goes on from row i, when count rows have gone left and the others to spare.
func partitionFrom(i, count int, rows, spare []uint16, column []uint8, left *side) int {
	for ; i < len(rows); i++ {
		row := rows[i]
		rows[count], spare[i-count] = row, row
		count += int(left[column[row]])
	}
	copy(rows[count:], spare)
	return count
}

// accumulate adds a node's bag to a histogram's tallies for one panel.
func (s *shard) accumulate(node, panel int, h histogram) {
	p := s.panels[panel]
	for kind, addends := range s.addends {
		addRows(h[kind*len(h)/len(s.addends)+p.first*stride:][:p.width*stride], s.members[node].bag, p.bins, p.width, addends)
	}
}

// measure sums each leaf's residuals and curvatures.
func (s *shard) measure(output int, leaves []leaf) {
	residuals, curvatures := s.residuals[output], s.curvatures[output]
	s.slopes = s.slopes[:0]
	for i := range leaves {
		var sum slope
		for _, row := range s.members[leaves[i].node].bag {
			sum.residual += residuals[row]
			sum.curvature += curvatures[row]
		}
		s.slopes = append(s.slopes, sum)
	}
}

// raise adds a leaf's value to the scores of its rows.
func (s *shard) raise(output, node int, value float64) {
	scores, m := s.scores[output], s.members[node]
	for _, row := range m.bag {
		scores[row] += value
	}
	for _, row := range m.rest {
		scores[row] += value
	}
}
