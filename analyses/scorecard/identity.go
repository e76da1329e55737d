package scorecard

import (
	"fmt"
	"math"
	"slices"

	"dossier/analyses"
	"dossier/document"
	"dossier/internal/metric"
	"dossier/internal/num"
	"dossier/internal/work"
	"dossier/table"
)

// Stored reports are paired by these blocks and hashes, so none of this may change.
const (
	blockCount = metric.Blocks
	origin     = num.Seed(0)
)

// blocksOf has each scored row's block.
type blocksOf = document.Identities[[]uint8]

// identify hashes the scored rows in two ways, neither of which looks at a prediction or the seed.
func identify(in *analyses.Input, s analyses.Scored) (blocks blocksOf, digests document.Identities[string]) {
	truth, whole := hashRows(in.Table, s.Rows, in.Target.Name), hashRows(in.Table, s.Rows, slices.Concat(in.Features.Names(), in.Identifiers, []string{in.Target.Name})...)
	blocks = blocksOf{Position: make([]uint8, len(s.Rows)), Values: make([]uint8, len(s.Rows))}
	var sums document.Identities[uint64]
	byPosition := func() {
		for i, row := range s.Rows {
			position := origin.With(uint64(in.Positions[row]))
			sums.Position, blocks.Position[i] = sums.Position+uint64(position.With(truth[i])), uint8(position%blockCount)
		}
	}
	byValues := func() {
		// Equal rows are numbered, or else they would all share a block.
		suspects, copies, sum := num.MayRepeat(whole), map[uint64]uint64{}, uint64(0)
		for i, hash := range whole {
			var earlier uint64
			if len(suspects) > 0 && suspects[0] == i {
				earlier, suspects = copies[hash], suspects[1:]
				copies[hash]++
			}
			values := num.Seed(hash).With(earlier)
			sum, blocks.Values[i] = sum+uint64(values), uint8(values%blockCount)
		}
		sums.Values = sum
	}
	work.All(byPosition, byValues)
	return blocks, document.Identities[string]{Position: fmt.Sprintf("%016x", sums.Position), Values: fmt.Sprintf("%016x", sums.Values)}
}

// groupBlocks keeps each of data.group's groups in one block.
func groupBlocks(in *analyses.Input, s analyses.Scored) blocksOf {
	blocks := make([]uint8, len(s.Rows))
	for i, hash := range hashRows(in.Table, s.Rows, in.Group) {
		blocks[i] = uint8(origin.With(hash) % blockCount)
	}
	return blocksOf{Position: blocks, Values: blocks}
}

// hashRows adds up a hash of each value, so that the columns' order does not count.
func hashRows(t *table.Table, rows []int, names ...string) []uint64 {
	seeds, levels := make([]num.Seed, len(names)), make([][]num.Seed, len(names))
	columns, named := make([]*table.Column, len(names)), t.ByName()
	for j, name := range names {
		columns[j], seeds[j] = named[name], origin.For(name)
		for _, level := range columns[j].Levels {
			levels[j] = append(levels[j], seeds[j].For(level))
		}
	}
	sums, blocks := num.Vector[uint64](t.Len()), work.Blocks{Rows: t.Len(), Size: 2048}
	work.Share(blocks.Len(), work.Workers(blocks.Len()), func(_, block int) {
		start, end := blocks.Bounds(block)
		clear(sums[start:end]) // adding to fresh memory would fault each page twice
		for j, c := range columns {
			if levels[j] == nil {
				seeds[j].AddHashes(sums[start:end], c.Numbers[start:end])
			} else {
				addLevels(sums[start:end], c.Numbers[start:end], seeds[j], levels[j])
			}
		}
	})
	if num.IsRun(rows) {
		return sums[rows[0]:][:len(rows)]
	}
	return table.Take(sums, rows)
}

func addLevels(sums []uint64, codes []float64, gap num.Seed, levels []num.Seed) {
	for i, code := range codes {
		if math.IsNaN(code) {
			sums[i] += uint64(gap)
		} else {
			sums[i] += uint64(levels[int(code)])
		}
	}
}
