package dataset

import (
	"math"
	"slices"

	"dossier/internal/num"
	"dossier/internal/words"
)

// checkSplit looks at test rows that the user chose, for ways in which training could see into them.
func (l *Loader) checkSplit() {
	at := l.node.At("test")
	if l.Target.Weights != nil && num.Mean(l.Target.Take(l.Test).Weights, nil) == 0 {
		l.fault(at, "every test row has a weight of 0")
	}
	if len(l.Train) == 0 {
		return
	}
	if l.needs.Trains && l.spec.Test.Path != "" {
		if copies := l.copiedRows(); copies > 0 {
			l.fault(at, "%s of the %s are copies of training rows, so its scores would be too good; take them out of one file", words.Whole(copies), words.Count(len(l.Test), "test row"))
		}
	}
	if l.Time != nil {
		start, _ := num.Range(l.Time.Take(l.Test).Numbers)
		if _, end := num.Range(l.Time.Take(l.Train).Numbers); end > start {
			l.caution("Some training rows are later in %s than some test rows, so test scores may be too good for the future.", l.Time.Name)
		}
	}
	if l.Group == nil {
		return
	}
	trained, shared := l.Group.Take(l.Train).Distinct(len(l.Train)), 0
	for _, group := range l.Group.Take(l.Test).Distinct(len(l.Test)) {
		_, found := slices.BinarySearch(trained, group)
		shared += num.Bit(found)
	}
	if shared > 0 {
		l.caution("%s of %s %s both training and test rows, so test scores may be too good for new groups.",
			words.Count(shared, "value"), l.Group.Name, words.Plural(shared, "has", "have"))
	}
}

// copiedRows counts the test rows that equal a training row in every column,
// if that is far more than the repeats among the training rows would explain.
func (l *Loader) copiedRows() int {
	var columns [][]float64
	for _, c := range append(slices.Clone(l.Features.Columns), l.table.Column(l.spec.Target)) {
		if c != nil {
			columns = append(columns, c.Numbers)
		}
	}
	// Most pairs of files share few rows, which a few columns show.
	if few := columns[max(0, len(columns)-4):]; len(few) < len(columns) {
		if copies, _ := l.countCopies(few); 10*copies <= len(l.Test) {
			return 0
		}
	}
	copies, repeated := l.countCopies(columns)
	expected := float64(repeated) / float64(len(l.Train)) * float64(len(l.Test))
	if float64(copies) > expected+0.1*float64(len(l.Test))+4*math.Sqrt(expected+1) {
		return copies
	}
	return 0
}

// countCopies counts the test rows that equal a training row in the columns, and the training rows that equal another.
func (l *Loader) countCopies(columns [][]float64) (copies, repeated int) {
	hashes := num.HashRows(columns, l.table.Len())
	suspects := num.MayRepeat(hashes)
	trained := make(map[uint64]int32, len(suspects))
	for _, row := range suspects {
		if _, trains := slices.BinarySearch(l.Train, row); trains {
			trained[hashes[row]]++
		}
	}
	for _, row := range suspects {
		copies += num.Bit(l.isTest[row] && trained[hashes[row]] > 0)
	}
	for _, count := range trained {
		repeated += int(count) * num.Bit(count > 1)
	}
	return copies, repeated
}
