package trees

import (
	"dossier/internal/num"
	"dossier/internal/work"
)

// blockRows keeps a block's columns in the cache while every tree reads them.
const blockRows = 2048

// A block sends its rows down a tree together, as a list that each split
// partitions. No branch then depends on the data, so none is mispredicted.
type block struct {
	columns [][]float64
	rows    []uint16
	// lists has a buffer for each depth of the descent under way.
	lists [][]uint16
}

func newBlock(columns [][]float64, start, end int) *block {
	b := &block{columns: window(columns, start, end), rows: make([]uint16, end-start)}
	for i := range b.rows {
		b.rows[i] = uint16(i)
	}
	return b
}

// listBlocks cuts rows for trees whose sums are exact in any order. A large tree comes from memory
// once for each block, so its blocks are as long as it is, and every worker gets as many.
func listBlocks(trees []Tree, rows int) work.Blocks {
	size, workers := min(max(blockRows, len(trees[0].Nodes)), 1<<15), work.Workers(rows/256)
	count := (rows/(size*workers) + 1) * workers
	return work.Blocks{Rows: rows, Size: rows/count + 1}
}

func (b *block) addTrees(trees []Tree, raw [][]float64) {
	for _, tree := range trees {
		b.add(tree.Nodes, 0, 0, b.rows, raw[tree.Output])
	}
}

// add adds each row's leaf below a node to its score.
func (b *block) add(nodes []Node, at int32, depth int, rows []uint16, scores []float64) {
	for ; len(rows) > 0; depth++ {
		n := &nodes[at]
		if n.IsLeaf() {
			addTo(scores, rows, n.Value)
			return
		}
		left, right := b.split(n, depth, rows, b.columns[n.Feature])
		b.add(nodes, n.Left, depth+1, left, scores)
		at, rows = n.Right, right
	}
}

func addTo(scores []float64, rows []uint16, value float64) {
	for _, row := range rows {
		scores[row] += value
	}
}

// split divides rows by a node's test on a column. The lists last until the next split at this depth.
func (b *block) split(n *Node, depth int, rows []uint16, column []float64) (left, right []uint16) {
	for len(b.lists) <= depth {
		b.lists = append(b.lists, make([]uint16, len(b.rows)))
	}
	out := b.lists[depth][:len(rows)]
	var front int
	if n.LeftLevels == nil {
		front = partition(out, rows, column, n.Threshold, n.MissingLeft)
	} else {
		front = partitionBy(out, rows, func(row uint16) bool { return n.GoesLeft(column[row]) })
	}
	return out[:front], out[front:]
}

// partition puts the rows that a numeric split sends left at the front of out, and the others after them, backwards.
var partition = partitionPlain

func partitionPlain(out, rows []uint16, column []float64, threshold float64, missingLeft bool) (front int) {
	if missingLeft { // every comparison with NaN is false
		return partitionBy(out, rows, func(row uint16) bool { return !(column[row] > threshold) })
	}
	return partitionBy(out, rows, func(row uint16) bool { return column[row] <= threshold })
}

// partitionBy writes each row to both ends of the free space, and one end keeps it.
func partitionBy(out, rows []uint16, left func(row uint16) bool) (front int) {
	for i, row := range rows {
		out[front], out[len(out)-1-i+front] = row, row
		front += num.Bit(left(row))
	}
	return front
}
