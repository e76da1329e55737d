package dataset

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"dossier/document"
	"dossier/internal/num"
	"dossier/internal/query"
	"dossier/internal/spec"
	"dossier/internal/words"
	"dossier/table"
)

type evaluator func(context.Context, *table.Table, string, query.Params) (query.Result, error)

// sql evaluates an expression, or records its fault.
func (l *Loader) sql(ctx context.Context, evaluate evaluator, expression string, at *spec.Node) (query.Result, bool) {
	result, err := evaluate(ctx, l.table, expression, l.param)
	doubted := false
	for _, name := range result.Reads {
		if _, derived := l.Sources[name]; !derived {
			l.read, doubted = append(l.read, name), doubted || l.doubt(name) != ""
		}
	}
	if err == nil {
		err = l.checkSQL(expression, result.Reads)
	}
	if err != nil && doubted { // the doubt is the cause, and is reported later
		l.Sound = false
	} else if err != nil {
		l.faultIn(at, err)
	}
	return result, err == nil
}

func (l *Loader) param(name string) (table.Value, error) { return Param(l.file, name) }

// Param gives SQL a param's value: a number or a flag if it is written as one, and otherwise text.
func Param(file *spec.File, name string) (table.Value, error) {
	p, err := file.Param(name)
	if err != nil {
		return table.Value{}, err
	}
	text := p.Text()
	x, err := strconv.ParseFloat(text, 64)
	isCode := len(text) > 1 && text[0] == '0' && text[1] != '.' || !(math.Abs(x) < 1<<53) && !strings.ContainsAny(text, ".eE")
	switch lower := strings.ToLower(text); {
	case p.IsList():
		return table.Value{}, fmt.Errorf("%s is a list or a map, but SQL takes single values", name)
	case p.Quoted():
	case err == nil && !isCode:
		return table.NumberValue(x), nil
	case lower == "true" || lower == "false":
		return table.FlagValue(lower == "true"), nil
	}
	return table.Value{Kind: table.Text, Text: text}, nil
}

// derive adds the columns in the spec's order, so that each can use those before it.
func (l *Loader) derive(ctx context.Context) {
	for _, name := range l.node.Child("derive").Keys() {
		l.deriveOne(ctx, name)
	}
}

func (l *Loader) deriveOne(ctx context.Context, name string) {
	result, ok := query.Result{}, false
	if expression, decoded := l.spec.Derive[name]; decoded {
		result, ok = l.sql(ctx, query.Evaluate, expression, l.node.At("derive", name))
	}
	if ok && l.Sound && len(result.Reads) > 0 && result.Column.Gaps() == l.table.Len() {
		if l.streamed {
			l.caution("%s is a gap in every row of the sample.", name)
		} else {
			l.fault(l.node.At("derive", name), "this gives a gap in every row; note that SQL's date functions take dates written year first")
		}
	}
	if !ok {
		l.Sound, result.Column = false, gaps(name, l.table.Len())
	}
	l.noteSources(name, result.Reads)
	result.Column.Name = name
	l.table = l.table.With(result.Column)
}

func (l *Loader) noteSources(name string, reads []string) {
	sources := slices.Clone(reads)
	for _, read := range reads {
		sources = append(sources, l.Sources[read]...)
	}
	l.Sources[name] = slices.Clone(num.Firsts(sources))
}

// filter applies where, and marks the rows that meet the test condition.
func (l *Loader) filter(ctx context.Context) {
	if condition := strings.TrimSpace(l.spec.Where); condition != "" {
		if result, ok := l.sql(ctx, query.Test, condition, l.node.At("where")); ok && l.Sound {
			reasons := [2]string{l.whereReason(0), l.whereReason(math.NaN())}
			l.remove("where", func(row int) string {
				if met := result.Column.Numbers[row]; met != 1 {
					return reasons[num.Bit(math.IsNaN(met))]
				}
				return ""
			})
		}
	}
	if l.spec.Test.Where == "" || l.sibling {
		return
	}
	if result, ok := l.sql(ctx, query.Test, l.spec.Test.Where, l.node.At("test", "where")); ok {
		for row, met := range result.Column.Numbers {
			l.isTest[row] = met == 1
		}
	}
}

const openCondition = "Filtered out, as a gap leaves the condition open"

// whereReason is that for a row in which the condition is 0 or a gap.
func (l *Loader) whereReason(met float64) string {
	if math.IsNaN(met) {
		return openCondition
	}
	return "Filtered out by " + strings.Join(strings.Fields(l.spec.Where), " ")
}

// remove takes out the rows that have a reason, and counts them by it.
func (l *Loader) remove(key string, reasonFor func(row int) string) {
	kept := num.Vector[int](l.table.Len())[:0]
	var removals []document.Removal
	for row := range l.table.Len() {
		reason := reasonFor(row)
		if reason == "" {
			kept = append(kept, row)
		} else if i := slices.IndexFunc(removals, func(r document.Removal) bool { return r.Reason == reason }); i >= 0 {
			removals[i].Rows++
		} else {
			removals = append(removals, document.Removal{Rows: 1, Reason: reason})
		}
	}
	switch {
	case len(removals) == 0:
	case len(kept) == 0:
		l.leavesNone(key, l.table.Len(), removals[0])
	default:
		slices.SortFunc(removals, func(a, b document.Removal) int { return strings.Compare(a.Reason, b.Reason) })
		l.count(removals...)
		l.table, l.Positions, l.isTest = l.table.Take(kept), table.Take(l.Positions, kept), table.Take(l.isTest, kept)
	}
}

func (l *Loader) leavesNone(key string, rows int, first document.Removal) {
	l.fault(l.node.At(key), "this leaves none of the %s (%s)", words.Count(rows, "row"), first.Reason)
}

// count adds removals to the account, each to any earlier one with its reason.
func (l *Loader) count(removals ...document.Removal) {
	for _, r := range removals {
		if i := slices.IndexFunc(l.Account.Removed, func(earlier document.Removal) bool { return earlier.Reason == r.Reason }); i >= 0 {
			l.Account.Removed[i].Rows += r.Rows
		} else if r.Rows > 0 {
			l.Account.Removed = append(l.Account.Removed, r)
		}
	}
}

// split settles the training and the test rows. Rows of weight 0 train nothing.
func (l *Loader) split(seed num.Seed) {
	test, at := l.spec.Test, l.node.At("test")
	if test.Keyword == "all" {
		l.Test = num.Vector[int](len(l.isTest))[:0]
	} else {
		l.Train = num.Vector[int](len(l.isTest))[:0]
	}
	for row, isTest := range l.isTest {
		if isTest || test.Keyword == "all" {
			l.Test = append(l.Test, row)
		} else if num.Weight(l.Target.Weights, row) > 0 || !l.needs.Trains {
			l.Train = append(l.Train, row)
		}
	}
	l.noteUnused("Neither, as the weight is 0")
	switch {
	case test.Fraction > 0:
		var err error
		if l.Fold, err = l.Holdout(l.Train, test.Fraction, seed.For("test rows")); err != nil {
			l.fault(at, "%v", err)
			return
		}
		l.Account.TestRule = "a seeded draw" + l.Describe()
		if l.Time != nil {
			l.Account.TestRule = "the latest" + l.Describe()
		}
		l.noteUnused("Neither, as they are in a training group but not before the test rows")
	case test.Path != "":
		l.Account.TestRule = "from " + l.Inputs[1].Path
	case test.Where != "":
		l.Account.TestRule = "where " + strings.Join(strings.Fields(test.Where), " ")
	case test.Keyword == "all":
		l.Account.TestRule = "all, as the spec declares"
		if l.needs.Trains {
			return // the model has its own message
		}
	default:
		return
	}
	if len(l.Test) == 0 || len(l.Train) == 0 && l.needs.Trains {
		l.fault(at, "this leaves %s for training and %s for testing", words.Count(len(l.Train), "row"), words.Whole(len(l.Test)))
		return
	}
	l.checkSplit()
}

func (l *Loader) noteUnused(reason string) {
	rows := l.table.Len() - len(l.Train) - len(l.Test)
	for _, earlier := range l.Account.Unused {
		rows -= earlier.Rows
	}
	if rows > 0 {
		l.Account.Unused = append(l.Account.Unused, document.Removal{Rows: rows, Reason: reason})
	}
}

func (l *Loader) caution(format string, args ...any) {
	l.Account.Findings = append(l.Account.Findings, document.Finding{Text: fmt.Sprintf(format, args...), Caution: true})
}
