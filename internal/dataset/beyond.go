package dataset

import (
	"context"
	"slices"

	"dossier/document"
	"dossier/internal/database"
	"dossier/internal/words"
)

// This file is about a database's rows beyond the sample.

// narrowEngine takes from them what dropGaps takes from the sample.
func (l *Loader) narrowEngine(ctx context.Context, features []string) {
	if l.Engine == nil || !l.Sound {
		return
	}
	if l.piloted() {
		l.Account.Removed = slices.DeleteFunc(l.Account.Removed, func(r document.Removal) bool {
			return r.Reason != l.whereReason(0) && r.Reason != openCondition
		})
	}
	for _, rule := range l.gapRules(features) {
		if err := l.Engine.Needs(rule.names...); err != nil {
			l.fault(l.node.At(rule.key), "%v", err)
			return
		}
		gapped, before := l.Engine.Gapped(rule.names), l.Engine
		if len(gapped) == 0 {
			continue
		}
		if l.Engine = before.Complete(gapped); l.piloted() {
			gaps, _ := l.tally(ctx, before, gapped, nil)
			l.tally(ctx, l.Engine, nil, nil)
			if before.Count == l.Engine.Count {
				continue
			}
			var named []string
			for j, count := range gaps {
				if count > 0 {
					named = append(named, gapped[j])
				}
			}
			l.count(document.Removal{Rows: before.Count - l.Engine.Count, Reason: rule.reasonFor(named)})
		}
	}
	if l.EngineRead = l.Engine; l.spec.Test.Where != "" {
		l.EngineRead = l.Engine.Marked(testMark)
	}
}

// piloted reports whether the sample only shows what the columns are, so that the report is about all the rows.
func (l *Loader) piloted() bool { return l.Engine != nil && l.spec.Sample == 0 }

func (l *Loader) tally(ctx context.Context, rows *database.Rows, names, categories []string) (gaps, levels []int) {
	gaps, levels, err := rows.Tally(ctx, names, categories)
	if err != nil && l.Sound {
		l.faultIn(l.node.At("query"), err)
	}
	return gaps, levels
}

// describeEngine puts the counts of all the rows in place of the pilot sample's.
func (l *Loader) describeEngine(ctx context.Context) {
	var categories []string
	for _, c := range l.Account.Columns {
		if c.Levels > 0 && c.Role != document.AsTarget {
			categories = append(categories, c.Name)
		}
	}
	names := l.table.Names()
	gaps, levels := l.tally(ctx, l.Engine, names, categories)
	for i, c := range l.Account.Columns {
		if j := slices.Index(names, c.Name); j >= 0 {
			l.Account.Columns[i].Missing, l.Account.Columns[i].Levels = gaps[j], max(c.Levels, levels[j])
		}
	}
	if l.EngineRead != l.Engine {
		l.tally(ctx, l.EngineRead, nil, nil)
	}
	if l.Account.Rows = l.Engine.Count; l.Account.TestRows > 0 {
		l.Account.TestRows = l.EngineRead.Count
	}
	l.Account.Findings = append(l.Account.Findings, document.Finding{
		Text: "The rows stayed in " + l.db.Name + ", which summed them. The columns' roles and the task were judged from a seeded sample of " + words.Count(l.Account.Sample.Rows, "row") + ".",
	})
	l.Account.Sample = nil
}

// Identity lists the columns that tell a row from others whatever the model: its target, and its identifiers or else its features.
func (d *Dataset) Identity() []string {
	names := slices.DeleteFunc(d.Table.Names(), func(name string) bool {
		return d.LeftOut[name] != Identifying && (d.LeftOut[name] == "" || !namesIdentifier(name))
	})
	if len(names) == 0 {
		names = slices.DeleteFunc(d.Features.Names(), func(name string) bool { return !d.Engine.Has(name) })
	}
	return append(slices.Sorted(slices.Values(names)), d.Target.Name)
}

// Release ends any session with a database. The dataset may be nil, and can still be used.
func (d *Dataset) Release() {
	if d != nil {
		d.loader.db.Release()
	}
}
