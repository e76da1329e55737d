// Package fit splits rows, tunes settings and trains, for any trainer.
package fit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/internal/work"
	"dossier/model"
	"dossier/table"
)

// A Fold is rows to train on, and rows to score. Both are in ascending order.
type Fold struct{ Train, Test []int }

// A Design says how rows may be split.
type Design struct {
	Target model.Target
	// Group marks rows that stay together. Time orders the rows. Either may be nil.
	Group, Time *table.Column
}

// Holdout sets aside a fraction of the rows: the latest, or else at random.
func (d Design) Holdout(rows []int, fraction float64, seed num.Seed) (Fold, error) {
	parts, err := d.deal(rows, []float64{1 - fraction, fraction}, seed)
	if err != nil {
		return Fold{}, err
	}
	return d.fold(rows, parts, 1)
}

// Folds returns k folds. In time order the rows are cut into k+1 periods, and
// each period but the first is scored by a model of those before it.
func (d Design) Folds(rows []int, k int, seed num.Seed) ([]Fold, error) {
	first := num.Bit(d.Time != nil)
	parts, err := d.deal(rows, slices.Repeat([]float64{1 / float64(k+first)}, k+first), seed)
	if err != nil {
		return nil, err
	}
	return work.Map(context.Background(), k, func(i int) (Fold, error) { return d.fold(rows, parts, first+i) })
}

// Describe says how rows are split, as in ", stratified by class".
func (d Design) Describe() string {
	description := ""
	if d.Time != nil {
		description = ", in order of " + d.Time.Name
	} else if d.Target.Task != model.Regression {
		description = ", stratified by class"
	}
	if d.Group != nil {
		description += ", keeping each " + d.Group.Name + " together"
	}
	return description
}

// fold scores one part. In time order, it trains only on rows from before
// that part, which leaves out the later rows of groups that started earlier.
func (d Design) fold(rows, parts []int, part int) (Fold, error) {
	var f Fold
	start := math.Inf(1)
	for i, row := range rows {
		if parts[i] == part {
			f.Test = append(f.Test, row)
			if d.Time != nil {
				start = min(start, d.Time.Numbers[row])
			}
		}
	}
	f.Train = num.Vector[int](len(rows) - len(f.Test))[:0]
	for i, row := range rows {
		if parts[i] != part && (d.Time == nil || d.Time.Numbers[row] < start) {
			f.Train = append(f.Train, row)
		}
	}
	if len(f.Train) == 0 || len(f.Test) == 0 {
		return f, errors.New("one side of the split would have no rows" + d.Describe())
	}
	return f, nil
}

// deal gives each row a part, so that the parts have about the given shares of the rows.
func (d Design) deal(rows []int, shares []float64, seed num.Seed) ([]int, error) {
	units := d.units(rows)
	if units.count < len(shares) {
		noun := "row"
		if d.Group != nil {
			noun = d.Group.Name + " group"
		}
		return nil, fmt.Errorf("%s cannot be cut into %d parts", words.Count(units.count, noun), len(shares))
	}
	if d.Time != nil {
		return d.dealInOrder(rows, units, shares)
	}
	return d.dealAtRandom(rows, units, shares, seed), nil
}

// units are the positions in some rows that must stay together, numbered in order of first appearance.
type units struct {
	count int
	// groups is nil if each row is a unit.
	groups [][]int
}

func (d Design) units(rows []int) units {
	if d.Group == nil {
		return units{count: len(rows)}
	}
	var groups [][]int
	index := map[float64]int{}
	for i, row := range rows {
		unit, seen := index[d.Group.Numbers[row]]
		if !seen {
			unit = len(groups)
			index[d.Group.Numbers[row]] = unit
			groups = append(groups, nil)
		}
		groups[unit] = append(groups[unit], i)
	}
	return units{len(groups), groups}
}

func (u units) size(unit int) int {
	if u.groups == nil {
		return 1
	}
	return len(u.groups[unit])
}

// members returns the positions in some units, one unit after another.
func (u units) members(order []int) []int {
	if u.groups == nil {
		return order
	}
	return slices.Concat(table.Take(u.groups, order)...)
}

// dealAtRandom takes the units in random order, and gives each to the part
// that is furthest from its share of the unit's classes, or on a tie of all
// rows. No label's name plays a part.
func (d Design) dealAtRandom(rows []int, units units, shares []float64, seed num.Seed) []int {
	order := seed.Stream().Permutation(units.count)
	members := units.members(order)
	// Fetched in a loop of their own, the classes come from memory many at a time. A byte holds model.MaxClasses.
	classes, totals := make([]uint8, len(rows)), make([]float64, max(1, len(d.Target.Classes)))
	if d.Target.Task != model.Regression {
		for n, class := range table.Take(table.Take(d.Target.Values, rows), members) {
			classes[n] = uint8(class)
		}
	}
	for _, class := range classes {
		totals[class]++
	}
	parts := make([]int, len(rows))
	counts, sizes := num.Matrix[float64](len(shares), len(totals)), make([]float64, len(shares))
	for _, u := range order {
		own := classes[:units.size(u)]
		best, least, smallest := 0, math.Inf(1), 0.0
		for part, share := range shares {
			fullness := 0.0
			for _, class := range own {
				fullness += (counts[part][class] + 0.5) / (totals[class] * totals[class] * share)
			}
			if size := sizes[part] / share; fullness < least || fullness == least && size < smallest {
				best, least, smallest = part, fullness, size
			}
		}
		for n, class := range own {
			parts[members[n]] = best
			counts[best][class]++
			sizes[best]++
		}
		classes, members = classes[len(own):], members[len(own):]
	}
	return parts
}

// dealInOrder fills the parts in order of each unit's first time. Units that
// start at the same time stay together, and every part gets some.
func (d Design) dealInOrder(rows []int, units units, shares []float64) ([]int, error) {
	starts := slices.Repeat([]float64{math.Inf(1)}, units.count)
	for u := range starts {
		for _, i := range units.members([]int{u}) {
			starts[u] = min(starts[u], d.Time.Numbers[rows[i]])
		}
	}
	order := num.Order(starts)
	timesLeft := len(slices.Compact(table.Take(starts, order)))
	if timesLeft < len(shares) {
		subject := d.Time.Name + " has"
		if d.Group != nil {
			subject = "the " + d.Group.Name + " groups start at"
		}
		return nil, fmt.Errorf("%s only %s, too few for %d periods", subject, words.Count(timesLeft, "distinct time"), len(shares))
	}
	parts := make([]int, len(rows))
	part, dealt, due := 0, 0, shares[0]
	for n, u := range order {
		if n > 0 && starts[u] != starts[order[n-1]] {
			timesLeft--
			partsLeft := len(shares) - 1 - part
			if partsLeft > 0 && (float64(dealt)+0.5 > due*float64(len(rows)) || timesLeft == partsLeft) {
				part++
				due += shares[part]
			}
		}
		for _, i := range units.members(order[n : n+1]) {
			parts[i] = part
		}
		dealt += units.size(u)
	}
	return parts, nil
}
