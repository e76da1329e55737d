package dataset

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"dossier/document"
	"dossier/internal/query"
	"dossier/internal/source"
	"dossier/table"
)

// A sample is the rows of lowest rank among those that meet where. A rank is a hash of the
// seed and the row's position or group, so every way of reading the same rows draws the same.
// The loader draws it from the rows that it holds; a stream lets a reader do so first.

// notDrawn is the reason for the rows that a sample leaves out.
const notDrawn = "Not drawn for the sample"

// ranks ranks the rows of t. Position gives each one's place in the input.
func (l *Loader) ranks(t *table.Table, position func(row int) int) []uint64 {
	seed, ranks := l.plan.Seed.For("sample"), make([]uint64, t.Len())
	group, byPosition := t.Column(l.spec.Group), seed.For("")
	for row := range ranks {
		switch {
		case group == nil || math.IsNaN(group.Numbers[row]):
			ranks[row] = uint64(byPosition.With(uint64(position(row))))
		case row > 0 && group.Numbers[row] == group.Numbers[row-1]:
			ranks[row] = ranks[row-1]
		default:
			ranks[row] = uint64(seed.For(group.At(row).String()))
		}
	}
	return ranks
}

// draw takes the sample, and accounts for it. The rows of a test file all stay.
func (l *Loader) draw() {
	if l.spec.Sample == 0 || !l.Sound || l.sibling {
		return
	}
	main := l.table.Len()
	if first := slices.Index(l.isTest, true); first >= 0 && l.spec.Test.Path != "" {
		main = first
	}
	ranks := l.ranks(l.table, func(row int) int { return l.Positions[row] })[:main]
	cutoff, testRows := source.Cutoff(ranks, l.spec.Sample), l.table.Len()-main
	l.remove("sample", func(row int) string {
		if row < main && ranks[row] > cutoff {
			return notDrawn
		}
		return ""
	})
	if i := slices.IndexFunc(l.Account.Removed, func(r document.Removal) bool { return r.Reason == notDrawn }); i >= 0 {
		left, drawn := l.Account.Removed[i], l.table.Len()-testRows
		l.Account.Removed = append(slices.Delete(l.Account.Removed, i, i+1), left)
		l.Account.Sample = &document.Sample{Rows: drawn, Of: drawn + left.Rows, Group: l.spec.Group}
	}
}

// A stream ranks batches of rows as a reader meets them.
type stream struct {
	*Loader
	// derived lists the columns that where and group may need.
	derived []string
	// filtered counts the rows that where refuses, and open those for which a gap leaves it open.
	filtered, open int
	// fault is the first in the SQL. After it, where is passed over.
	fault error
}

// newStream returns nil unless a sample is asked for, and each row can be judged by itself.
func (l *Loader) newStream() *stream {
	s, needed := &stream{Loader: l}, l.spec.Where+" "+l.spec.Group
	if l.spec.Sample == 0 || query.AcrossRows(l.spec.Where) || query.AcrossRows(l.spec.Test.Where) {
		return nil
	}
	for _, name := range slices.Backward(l.node.Child("derive").Keys()) {
		if expression := l.spec.Derive[name]; query.AcrossRows(expression) {
			return nil
		} else if strings.Contains(Gist(needed), Gist(name)) {
			s.derived, needed = slices.Insert(s.derived, 0, name), needed+" "+expression
		}
	}
	return s
}

func (s *stream) rank(ctx context.Context, batch *table.Table, before int) ([]uint64, error) {
	if before == 0 {
		s.filtered, s.open, s.fault = 0, 0, nil
	}
	var met []float64
	if s.fault == nil {
		batch, met, s.fault = s.judge(ctx, batch)
	}
	ranks := s.ranks(batch, func(row int) int { return before + row + 1 })
	for row, x := range met {
		if math.IsNaN(x) {
			ranks[row], s.open = source.Unfit, s.open+1
		} else if x == 0 {
			ranks[row], s.filtered = source.Unfit, s.filtered+1
		}
	}
	return ranks, ctx.Err()
}

// judge returns the table with its derived columns, and the value of any condition in each row.
func (s *stream) judge(ctx context.Context, t *table.Table) (*table.Table, []float64, error) {
	for _, name := range s.derived {
		result, err := query.Evaluate(ctx, t, s.spec.Derive[name], s.param)
		if err != nil {
			return t, nil, err
		}
		result.Column.Name = name
		t = t.With(result.Column)
	}
	if strings.TrimSpace(s.spec.Where) == "" {
		return t, nil, nil
	}
	result, err := query.Test(ctx, t, s.spec.Where, s.param)
	return t, cmp.Or(result.Column, &table.Column{}).Numbers, err
}

// readSample reads the rows of the spec's sample, or all rows if it cannot be drawn on the way.
func (l *Loader) readSample(ctx context.Context, read origin, options source.Options) *source.File {
	s := l.newStream()
	if s == nil {
		return read(options)
	}
	sampling := options
	sampling.Sample = &source.Sample{Rows: l.spec.Sample, Rank: func(batch *table.Table, before int) ([]uint64, error) { return s.rank(ctx, batch, before) }}
	f := read(sampling)
	if f == nil {
		return nil
	}
	if s.fault != nil {
		// A fault that shows in these rows too gets its message later. Any other may be one of a batch alone.
		if _, _, err := s.judge(ctx, f.Table); err == nil {
			return read(options)
		}
	}
	l.streamed = true
	l.count(document.Removal{Rows: s.filtered, Reason: l.whereReason(0)}, document.Removal{Rows: s.open, Reason: l.whereReason(math.NaN())},
		document.Removal{Rows: f.Rows - f.Table.Len() - s.filtered - s.open, Reason: notDrawn})
	return f
}
