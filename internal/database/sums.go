package database

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"dossier/internal/metric"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/model"
)

// MaxGroups is the most that one slicing may have.
const MaxGroups = 200

// A Group is the rows that have one code from each cut.
type Group struct {
	Codes []int
	*metric.Sums
}

// Groups returns the sums for each combination of codes that occurs, in order. With no cut, all rows are one group.
func (s *Scored) Groups(ctx context.Context, cuts ...Cut) ([]Group, error) {
	if s.known == nil {
		if err := s.survey(ctx); err != nil {
			return nil, err
		}
	}
	key, room := "CAST(0 AS BIGINT)", 1.0
	for _, c := range cuts {
		key, room = fmt.Sprintf("(%s * %d + %s)", key, c.gap()+1, s.code(c)), room*float64(c.gap()+1)
	}
	if groups, known := s.known[key]; known {
		return groups, nil
	}
	if len(cuts) > 1 {
		var count float64
		if err := s.total(ctx, s.from(), reading{"count(DISTINCT " + key + ")", &count}); err != nil {
			return nil, err
		} else if count > MaxGroups || room > 1<<53 {
			return nil, fmt.Errorf("crossing these columns makes %s, and the limit is %d; use fewer columns or bins", words.Count(int(count), "group"), MaxGroups)
		}
	}
	from := s.placed(key)
	parts, err := s.parts(ctx, from, s.outputs())
	if err != nil {
		return nil, err
	}
	ranks := map[int][][metric.Blocks]metric.Ranks{}
	for output := 0; output < len(s.Predictions) && s.Target.Task != model.Regression; output++ {
		if err := s.rank(ctx, from, output, ranks); err != nil {
			return nil, err
		}
	}
	var groups []Group
	for _, code := range slices.Sorted(maps.Keys(parts)) {
		g := Group{make([]int, len(cuts)), metric.NewSums(s.Target, parts[code], ranks[code])}
		for i, c := range slices.Backward(cuts) {
			g.Codes[i], code = code%(c.gap()+1), code/(c.gap()+1)
		}
		groups = append(groups, g)
	}
	s.known[key] = groups
	return groups, nil
}

// Baselines returns the scores of the best constant prediction, given the sums of all the rows.
func (s *Scored) Baselines(ctx context.Context, all *metric.Sums) ([]float64, error) {
	t := all.Target()
	if t.Task != model.Regression {
		return metric.Baselines(t), nil
	}
	parts, err := s.parts(ctx, " FROM (SELECT y, w, 0 AS g, 0 AS b"+s.plain()+") AS t", []string{number(num.Mean(t.Values, t.Weights))})
	if err != nil {
		return nil, err
	}
	return metric.NewSums(t, parts[0], nil).Scores(), nil
}

// parts sums the losses of predictions p by group and block, and a classifier's also by class and decision.
func (s *Scored) parts(ctx context.Context, from string, p []string) (map[int][]metric.Part, error) {
	var part metric.Part
	var group, block, decision, rows, offset, spread, least, most, zeros float64
	keys, readings := []reading{{"g", &group}, {"b", &block}}, []reading{{"count(*)", &rows}}
	var terms []reading
	centre := 0.0
	if s.Target.Task == model.Regression {
		centre = num.Quantile(num.Sorted(s.Target.Values), 0.5)
		miss, off := "abs(y - "+p[0]+")", "(y - "+number(centre)+")"
		terms = []reading{{square(miss), &part.Squared}, {miss, &part.Absolute}, {"(CASE WHEN y = 0 THEN 0 ELSE " + miss + " / abs(y) END)", &part.Relative}, {off, &offset}, {square(off), &spread}}
		readings = append(readings, reading{"min(CASE WHEN w > 0 THEN y END)", &least}, reading{"max(CASE WHEN w > 0 THEN y END)", &most}, reading{countIf("w > 0 AND y = 0"), &zeros})
	} else if keys = append(keys, reading{"y", &part.Truth}); !s.Target.Raw {
		decided, logLoss, squared := s.verdicts(p)
		keys, terms = append(keys, reading{decided, &decision}), []reading{{logLoss, &part.Log}, {squared, &part.Squared}}
	}
	terms = append(terms, reading{"1", &part.Weight}, reading{"w", &part.Squares})
	bounds, measures := make([]float64, len(terms)), make([]reading, len(terms))
	for i, term := range terms {
		measures[i] = reading{"max(abs(w * " + term.value + "))", &bounds[i]}
	}
	if err := s.total(ctx, s.plain(), measures...); err != nil {
		return nil, err
	}
	// Each term and key is named, so that it is computed once.
	var items, named []string
	for i, key := range keys {
		items, named = append(items, fmt.Sprintf("%s AS k%d", key.value, i)), append(named, fmt.Sprintf("k%d", i))
		readings = append(readings, reading{named[i], key.into})
	}
	for i, term := range terms {
		items = append(items, fmt.Sprintf("w * %s AS t%d", term.value, i))
		readings = append(readings, reading{s.exactSum(fmt.Sprintf("t%d", i), bounds[i]), term.into})
	}
	parts, count := map[int][]metric.Part{}, 0.0
	err := s.scan(ctx, readings, fmt.Sprintf(" FROM (SELECT y, w, %s%s%s) AS t GROUP BY %s ORDER BY %[4]s", list(items), from, s.fence, list(named)), func() {
		own := part
		own.Block, own.Decision, own.Rows, count = int(block), int(decision), int(rows), count+rows
		if least == most && s.Target.Task == model.Regression {
			own.Truth = least
		} else if least < most {
			mean := offset / own.Weight
			own.Truth, own.Variance = centre+mean, max(0, spread/own.Weight-mean*mean)
		}
		if zeros > 0 {
			own.Relative = math.NaN()
		}
		parts[int(group)] = append(parts[int(group)], own)
	})
	if err != nil {
		return nil, err
	}
	return parts, s.expect(count)
}

// verdicts writes a classifier's decision and its two losses, as package metric defines them.
func (s *Scored) verdicts(p []string) (decision, logLoss, squared string) {
	decision, chance, errors := "CASE WHEN p0 >= "+number(s.Target.Threshold)+" THEN 1 ELSE 0 END", "abs(1 - y - p0)", []string{square("(y - p0)")}
	if len(p) > 1 {
		decision, chance, errors = "CASE greatest("+list(p)+")", "CASE y", nil
		for class, own := range p {
			decision, chance = fmt.Sprintf("%s WHEN %s THEN %d", decision, own, class), fmt.Sprintf("%s WHEN %d THEN %s", chance, class, own)
			errors = append(errors, square(fmt.Sprintf("(CASE WHEN y = %d THEN 1 - %s ELSE %[2]s END)", class, own)))
		}
		decision, chance = decision+" END", chance+" END"
	}
	return decision, fmt.Sprintf("(-ln(least(greatest(%s, %s), %s)))", chance, number(metric.LeastChance), number(1-metric.LeastChance)), "(" + strings.Join(errors, " + ") + ")"
}

// ranking has the weights i inside the class and o outside it, at each score p in each block. In descending order
// of p, found and selected are the running sums of i and of i + o, and tied_i and tied_o those of the score itself.
// Then gain and cost are the sums, over the scores from p down, of how their precisions move with found and selected.
const ranking = ` FROM (SELECT *, sum(round(i / selected * %[4]s)) OVER up / %[4]s AS gain, sum(round(i / selected * found / selected * %[4]s)) OVER up / %[4]s AS cost
FROM (SELECT g, b, p, i, o, sum(i) OVER down AS found, sum(i + o) OVER down AS selected, sum(i) OVER tie AS tied_i, sum(o) OVER tie AS tied_o
FROM (SELECT g, b, p, sum(CASE WHEN inside THEN w ELSE 0 END) AS i, sum(CASE WHEN inside THEN 0 ELSE w END) AS o
FROM (SELECT g, b, p%[2]d AS p, y = %[3]d AS inside, round(w * %[5]s) AS w%[1]s) AS t WHERE w > 0 GROUP BY g, p, b) AS t
WINDOW down AS (PARTITION BY g ORDER BY p DESC), tie AS (PARTITION BY g ORDER BY p DESC RANGE BETWEEN CURRENT ROW AND CURRENT ROW)) AS t
WINDOW up AS (PARTITION BY g ORDER BY p)) AS t GROUP BY g, b`

// rank adds an output's rank sums to each group's. The running sums are of whole numbers under 2⁵³, and so are the same in any order.
func (s *Scored) rank(ctx context.Context, from string, output int, ranks map[int][][metric.Blocks]metric.Ranks) error {
	const total = 1 << 52
	_, exponent := math.Frexp(s.heaviest * float64(s.Count))
	class := output + num.Bit(s.Target.Task == model.Binary)
	var group, block float64
	var r metric.Ranks
	readings := []reading{
		{"g", &group}, {"b", &block}, {"sum(i)", &r.Inside}, {"sum(o)", &r.Outside},
		{s.exactSum("o * (found - tied_i / 2)", total*total), &r.Right}, {s.exactSum("i * (selected - found - tied_o / 2)", total*total), &r.Wrong},
		{s.exactSum("i * found / selected", total), &r.Precision}, {s.exactSum("(i * gain - (i + o) * cost)", 64*total), &r.Pull},
	}
	return s.scan(ctx, readings, fmt.Sprintf(ranking, from, output, class, number(1<<46), number(math.Ldexp(total, -exponent))), func() {
		if ranks[int(group)] == nil {
			ranks[int(group)] = make([][metric.Blocks]metric.Ranks, len(s.Predictions))
		}
		ranks[int(group)][output][int(block)] = r
	})
}
