package starter

import (
	"cmp"
	"context"
	"fmt"

	"dossier/analyses"
	"dossier/analyses/profile"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/model"
	"dossier/table"
)

// certain is the share of the target beyond which a feature is more likely a copy than a cause.
const certain = 0.99

// findLeaks points out the features that give the target away, and orders the features by what they say alone.
// It drops the plainest leaks of a model to be trained, unless nothing else would be left.
func (p *plan) findLeaks(ctx context.Context, s *survey) error {
	d, asRead := s.data, s.data.Table.ByName()
	for i, c := range s.features {
		if s.features[i] = cmp.Or(asRead[c.Name], c); c.Kind != table.Number {
			s.features[i] = s.features[i].Categorical()
		}
	}
	features := table.New(s.features...)
	leaks, err := measure(ctx, features, d.Target)
	if err != nil || leaks.Len() == 0 {
		return err
	}
	cleared, err := s.standIns(ctx, features)
	if err != nil {
		return err
	}
	s.features = nil
	scores, named := leaks.Column("score").Numbers, features.ByName()
	for row, score := range scores {
		name := leaks.Column("feature").At(row).Text
		finding := fmt.Sprintf("alone accounts for %s of the variation in %s", words.Percent(score), quote(p.Target))
		switch {
		case leaks.Column("likely").Numbers[row] == 0 || cleared[name]:
		case p.Saved != "":
			p.Remarks = append(p.Remarks, fmt.Sprintf("Likely leakage: %s %s.", quote(name), finding))
			p.note("Likely leakage: %s %s. Check that it is known before the outcome is.", quote(name), finding)
		case score >= certain && scores[len(scores)-1] < certain:
			p.Drop, p.Leaks = append(p.Drop, omission{Column: name, Why: "likely leakage: it " + finding}), append(p.Leaks, name)
			p.note("Likely leakage: %s %s, so it is left out. If it is known before the outcome is, take it off the drop list.", quote(name), finding)
			continue
		default:
			p.Drop = append(p.Drop, omission{name, "likely leakage: it " + finding, true})
			p.note("Likely leakage: %s %s. It is kept; unless it is known before the outcome is, drop it.", quote(name), finding)
		}
		s.features = append(s.features, named[name])
	}
	return nil
}

func measure(ctx context.Context, features *table.Table, target model.Target) (*table.Table, error) {
	whole := analyses.Whole{Table: features, Features: features, Target: target}
	return profile.Leaks(ctx, &analyses.Input{Data: &analyses.Data{Whole: whole}, Seed: 1}, features.Columns)
}

// standIns finds the features that say little once each group has one row. If one
// seems to give the target away, it only tells the groups apart, as an exact age does.
func (s *survey) standIns(ctx context.Context, features *table.Table) (map[string]bool, error) {
	weak := map[string]bool{}
	if s.group == "" {
		return weak, nil
	}
	firsts, _ := table.New(s.data.Table.Column(s.group)).Unique()
	target := s.data.Target.Take(firsts)
	if low, high := num.Range(target.Values); low == high { // as when every subject starts well
		return weak, nil
	}
	leaks, err := measure(ctx, features.Take(firsts), target)
	for row := range leaks.Len() {
		weak[leaks.Column("feature").At(row).Text] = leaks.Column("score").Numbers[row] < 0.7
	}
	return weak, err
}
