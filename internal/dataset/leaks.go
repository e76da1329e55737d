package dataset

import (
	"hash/maphash"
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
	seed, hashes := maphash.MakeSeed(), make([]uint64, l.table.Len())
	for _, c := range append(slices.Clone(l.Features.Columns), l.table.Column(l.spec.Target)) {
		for row := 0; c != nil && row < len(hashes); row++ {
			hashes[row] = maphash.Comparable(seed, [2]uint64{hashes[row], math.Float64bits(c.Numbers[row])})
		}
	}
	counts, repeated, copies := make(map[uint64]int, len(l.Train)), 0, 0
	for _, row := range l.Train {
		counts[hashes[row]]++
	}
	for _, row := range l.Train {
		repeated += num.Bit(counts[hashes[row]] > 1)
	}
	for _, row := range l.Test {
		copies += num.Bit(counts[hashes[row]] > 0)
	}
	expected := float64(repeated) / float64(len(l.Train)) * float64(len(l.Test))
	if float64(copies) > expected+0.1*float64(len(l.Test))+4*math.Sqrt(expected+1) {
		return copies
	}
	return 0
}
