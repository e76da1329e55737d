package analyses

import (
	"context"
	"slices"

	"dossier/internal/num"
	"dossier/internal/work"
	"dossier/model"
	"dossier/table"
)

// A Shuffle permutes some features together. Shuffles of the same repeat use the same permutation.
type Shuffle struct {
	Features []string
	Repeat   int
}

// BatchValues bounds the predictions that a cell holds at once.
const BatchValues = 1 << 23

// Shuffled visits, in parallel, each shuffle's predictions for the rows of
// [model.Round.Joined]. Values move between trials too, since a feature of a
// group or a period may have only one within a fold.
func Shuffled(ctx context.Context, round model.Round, shuffles []Shuffle, seed uint64, tick func(), visit func(shuffle int, p model.Predictions)) error {
	pool, orders := round.Features(), map[int][]int{}
	for _, s := range shuffles {
		if orders[s.Repeat] == nil {
			orders[s.Repeat] = num.Seed(seed).For("shuffle", s.Repeat).Stream().Permutation(pool.Len())
		}
	}
	starts, columns := []int{0}, pool.ByName()
	for t, trial := range round {
		starts = append(starts, starts[t]+len(trial.Rows))
	}
	for batch := range slices.Chunk(num.Sequence(len(shuffles)), max(1, BatchValues/(len(round[0].Predictions)*pool.Len()))) {
		byTrial, err := work.Map(ctx, len(round), func(t int) ([]model.Predictions, error) {
			return shuffleTrial(ctx, round[t], table.Take(shuffles, batch), func(name string, repeat int) *table.Column {
				return columns[name].Take(orders[repeat][starts[t]:starts[t+1]])
			})
		})
		if err != nil {
			return err
		}
		err = work.Each(ctx, len(batch), func(i int) error {
			p := byTrial[0][i]
			if len(byTrial) > 1 {
				p = nil
				for _, results := range byTrial {
					p = p.Append(results[i])
				}
			}
			visit(batch[i], p)
			tick()
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func shuffleTrial(ctx context.Context, trial model.Trial, shuffles []Shuffle, shuffled func(feature string, repeat int) *table.Column) ([]model.Predictions, error) {
	results := make([]model.Predictions, len(shuffles))
	var singles []int
	for i, s := range shuffles {
		if len(s.Features) == 1 {
			singles = append(singles, i)
			continue
		}
		features := trial.Features
		for _, name := range s.Features {
			features = features.With(shuffled(name, s.Repeat))
		}
		var err error
		if results[i], err = trial.Model.Predict(ctx, features); err != nil {
			return nil, err
		}
	}
	columns, err := work.Map(ctx, len(singles), func(i int) (*table.Column, error) {
		s := shuffles[singles[i]]
		return shuffled(s.Features[0], s.Repeat), nil
	})
	if err != nil {
		return nil, err
	}
	replaced, err := model.Replaced(ctx, trial.Model, trial.Features, columns)
	for i, p := range replaced {
		results[singles[i]] = p
	}
	return results, err
}

// SampleRound returns up to count of a round's rows: the same share of each trial's.
func SampleRound(round model.Round, count int, seed uint64) (sampled model.Round) {
	total, seen := 0, 0
	for _, trial := range round {
		total += len(trial.Rows)
	}
	count = min(count, total)
	for t, trial := range round {
		before := seen * count / total
		seen += len(trial.Rows)
		if share := seen*count/total - before; share > 0 {
			sampled = append(sampled, Sample(trial, share, uint64(num.Seed(seed).For("trial", t))))
		}
	}
	return sampled
}
