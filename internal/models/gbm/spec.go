package gbm

import (
	"fmt"
	"slices"

	"dossier/internal/num"
	"dossier/internal/words"
)

// Spec is the spec's gbm section. Each key takes one value or a list.
type Spec struct {
	Trees        TreeCount `spec:"trees" default:"100" foreign:"n_estimators n.trees ntree num_iterations num_boost_round nrounds iterations max_iter" help:"the number of boosting rounds"`
	Splits       []int     `spec:"splits" default:"3" range:"[1, 4095]" foreign:"num_leaves max_leaves max_leaf_nodes max_depth depth interaction.depth interaction_depth" help:"splits per tree, grown best first: one fewer than its leaves, or 2^d − 1 for a full tree of depth d"`
	LearningRate []float64 `spec:"learning_rate" default:"0.1" range:"(0, 1]" foreign:"eta shrinkage lr" help:"the factor on each tree"`
	Subsample    []float64 `spec:"subsample" default:"0.5" range:"(0, 1]" foreign:"bag.fraction bag_fraction bagging_fraction" help:"the share of the rows that each tree sees"`
	MinLeaf      []int     `spec:"min_leaf" default:"10" range:"[1, inf]" foreign:"n.minobsinnode min_samples_leaf min_data_in_leaf min_child_samples min_child_weight" help:"the fewest of those rows in a leaf"`
}

// A TreeCount is one number, which cross-validation takes as an upper limit, or a list, which it takes as given.
type TreeCount struct {
	Single int   `spec:",bare" range:"[1, 100000]"`
	List   []int `spec:",bare" range:"[1, 100000]"`
}

// Sizes returns the tree counts to try, in ascending order.
func (s Spec) Sizes(crossValidated bool) []int {
	switch {
	case s.Trees.List != nil:
		return slices.Sorted(slices.Values(s.Trees.List))
	case crossValidated:
		return num.Sequence(s.Trees.Single + 1)[1:]
	}
	return []int{s.Trees.Single}
}

// Combinations returns the length of [Spec.Grid].
func (s Spec) Combinations() int {
	return len(s.Splits) * len(s.LearningRate) * len(s.Subsample) * len(s.MinLeaf)
}

// Grid returns every combination of settings, those with fewer splits first.
func (s Spec) Grid() []Settings {
	var grid []Settings
	for _, splits := range slices.Sorted(slices.Values(s.Splits)) {
		for _, rate := range slices.Sorted(slices.Values(s.LearningRate)) {
			for _, subsample := range slices.Sorted(slices.Values(s.Subsample)) {
				for _, minLeaf := range slices.Sorted(slices.Values(s.MinLeaf)) {
					grid = append(grid, Settings{splits, rate, subsample, minLeaf})
				}
			}
		}
	}
	return grid
}

// CheckRows says why no candidate could make a single split in so few rows.
func (s Spec) CheckRows(rows int) error {
	if bag, fewest := BagSize(rows, slices.Max(s.Subsample)), slices.Min(s.MinLeaf); bag < 2*fewest {
		return fmt.Errorf("each tree sees %s of them, too few for two leaves of %s; lower min_leaf or raise subsample", words.Whole(bag), words.Whole(fewest))
	}
	return nil
}
