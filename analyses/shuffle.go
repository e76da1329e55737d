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

// batchValues bounds the predictions that are held at once.
const batchValues = 1 << 23

// Shuffled visits, in parallel, each shuffle's predictions for the rows of
// [model.Round.Joined]. Features are permuted within each trial.
func Shuffled(ctx context.Context, round model.Round, shuffles []Shuffle, seed uint64, tick func(), visit func(shuffle int, p model.Predictions)) error {
	joined := round.Joined().Predictions
	for batch := range slices.Chunk(num.Sequence(len(shuffles)), max(1, batchValues/(len(joined)*len(joined[0])))) {
		byTrial, err := work.Map(ctx, len(round), func(t int) ([]model.Predictions, error) {
			return shuffleTrial(ctx, round[t], table.Take(shuffles, batch), num.Seed(seed).For("trial", t))
		})
		if err != nil {
			return err
		}
		err = work.Each(ctx, len(batch), func(i int) error {
			var p model.Predictions
			for _, results := range byTrial {
				p = p.Append(results[i])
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

func shuffleTrial(ctx context.Context, trial model.Trial, shuffles []Shuffle, seed num.Seed) ([]model.Predictions, error) {
	results, orders := make([]model.Predictions, len(shuffles)), map[int][]int{}
	var singles []int
	var columns []*table.Column
	for i, s := range shuffles {
		if orders[s.Repeat] == nil {
			orders[s.Repeat] = seed.For("shuffle", s.Repeat).Stream().Permutation(trial.Features.Len())
		}
		if len(s.Features) == 1 {
			singles, columns = append(singles, i), append(columns, trial.Features.Column(s.Features[0]).Take(orders[s.Repeat]))
			continue
		}
		features := trial.Features
		for _, name := range s.Features {
			features = features.With(features.Column(name).Take(orders[s.Repeat]))
		}
		var err error
		if results[i], err = trial.Model.Predict(ctx, features); err != nil {
			return nil, err
		}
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
