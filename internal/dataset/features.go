package dataset

import (
	"math"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"dossier/internal/lazy"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/internal/work"
	"dossier/table"
)

// Identifying is the reason for which an identifier is left out.
const Identifying = "it only identifies rows"

// chooseFeatures returns the features' names, and notes why other columns are left out.
func (l *Loader) chooseFeatures() []string {
	listed := l.spec.Features != nil
	if listed && l.spec.Drop != nil {
		l.fault(l.node.At("drop"), "give either features or drop, not both")
	}
	var features []string
	inSpec, dropped, needed := num.Set(l.spec.Features), num.Set(l.spec.Drop), num.Set(l.needs.Features)
	for _, c := range l.table.Columns {
		var reason string
		switch {
		case l.LeftOut[c.Name] != "":
			reason = l.LeftOut[c.Name]
		case slices.Contains(l.needs.Predictions, c.Name):
			reason = "it holds predictions"
		case c.Name == l.spec.Target:
			reason = "it is the target"
		case c.Name == l.spec.Weight:
			reason = "it holds the weights"
		case listed && !inSpec[c.Name]:
			reason = l.unlisted()
		case dropped[c.Name]:
			reason = "it is in data.drop"
		case l.needs.Features != nil && !needed[c.Name]:
			reason = notTaken
		case !listed && l.needs.Features == nil:
			reason = l.unsuited(c)
		}
		if reason == "" {
			features = append(features, c.Name)
			continue
		}
		l.LeftOut[c.Name] = reason
		if inSpec[c.Name] && !l.sibling {
			l.fault(l.node.At("features", c.Name), "%q cannot be a feature: %s", c.Name, reason)
		} else if needed[c.Name] {
			l.fault(l.node.At("features"), "the model takes %q, which cannot be a feature: %s", c.Name, reason)
		}
	}
	if l.needs.Features != nil && l.Sound {
		return l.needs.Features
	} else if l.needs.Unmet { // so that only the model's fault is reported
		l.LeftOut = nil
		return l.table.Names()
	}
	if listed {
		return slices.DeleteFunc(slices.Clone(l.spec.Features), func(name string) bool { return l.LeftOut[name] != "" })
	}
	return features
}

const notTaken = "the model does not take it"

// unlisted is the reason for a column that is not among features which are fixed.
func (l *Loader) unlisted() string {
	if l.spec.Features != nil {
		return "it is not in data.features"
	}
	return notTaken
}

// unsuited says why a column is no feature unless the spec lists it, or returns "".
func (l *Loader) unsuited(c *table.Column) string {
	targetSources := l.Sources[l.spec.Target]
	switch {
	case c.Name == l.spec.Group:
		return "it holds the groups"
	case c.Name == l.spec.Time:
		return "it orders the rows in time"
	case slices.Contains(targetSources, c.Name):
		return "the target is derived from it"
	case slices.Contains(l.Sources[c.Name], l.spec.Target):
		return "it is derived from the target"
	case slices.ContainsFunc(l.Sources[c.Name], func(source string) bool { return slices.Contains(targetSources, source) }):
		return "it is derived from a column that the target is derived from"
	case l.isCategorical(c.Name):
		return ""
	case c.Kind == table.Text && len(c.Levels) > 0 && !slices.ContainsFunc(c.Levels, func(level string) bool { return !dateLike().MatchString(level) }):
		return "it holds dates; derive a number from them to use it"
	case l.identifies(c):
		return Identifying
	}
	return ""
}

var (
	dateLike = lazy.Regexp(`^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d|\d\d?[- ]\pL{3,9}[- ]\d{2,4}|\pL{3,9} \d\d?, \d{4})([ T]\d.*)?$`)
	// identifierName matches id, customer_id, PassengerId and the like.
	identifierName = lazy.Regexp(`(?i:(^|[^\pL])(id|uuid|guid)([^\pL]*$))|(?i:^id[^\pL])|\p{Ll}(Id|ID)$`)
	// indexName matches the names of row numbers and keys, which other columns may have too.
	indexName = lazy.Regexp(`(?i)^(index|idx|row|rowid|row_?names?|row_?num(ber)?|unnamed: \d+|__index_level_\d+__|\.\.\.1|.*id|.*[^\pL](number|no|nr|key))$`)
)

func namesIdentifier(name string) bool {
	return strings.Contains(strings.ToLower(name), "id") && identifierName().MatchString(name) // the pattern is slow to compile
}

// identifies reports whether a column names rows instead of describing them. It
// looks at the main file's rows before any filter.
func (l *Loader) identifies(c *table.Column) bool {
	upTo := func(rows int) *table.Column {
		if first := slices.Index(l.isTest[:rows], true); first >= 0 {
			rows = first
		}
		return c.Like(c.Numbers[:rows])
	}
	// Most columns have a fraction or repeat a value at once, which settles it cheaply.
	named, head := namesIdentifier(c.Name), upTo(min(c.Len(), 2000))
	if c.Kind == table.Flag || !head.Whole() || !named && 2*len(head.Distinct(head.Len())) < head.Len()-head.Gaps() {
		return false
	} else if c = upTo(c.Len()); !c.Whole() {
		return false
	}
	present := num.Sorted(c.Numbers)
	n, distinct := float64(len(present)), float64(len(slices.Compact(slices.Clone(present))))
	switch {
	case named:
		return distinct > 20 || distinct > n/2
	case indexName().MatchString(c.Name):
		return distinct > 0.9*n
	case n < 10 || l.doubt(c.Name) != "":
		return false
	case c.Kind == table.Text:
		return distinct >= 0.95*n
	}
	// A series has one row for each year, which is a feature all the same.
	if present[0] >= 1700 && present[len(present)-1] <= 2200 {
		return false
	}
	if l.streamed && l.countsRows(c) {
		return true
	}
	// Whole numbers that never repeat, though n draws from their range would
	// be expected to hold n²/(2·range) equal pairs.
	span := present[len(present)-1] - present[0] + 1
	// A short run is a row number or a serial only by where it starts: 58 to 72 are heights.
	return distinct == n && (span == n && (present[0] <= 1 || present[0] >= 100) || n*n/(2*span) > 20)
}

// countsRows recognises a row number in a sample, where it has holes.
func (l *Loader) countsRows(c *table.Column) bool {
	for row, x := range c.Numbers {
		if x-c.Numbers[0] != float64(l.Positions[row]-l.Positions[0]) {
			return false
		}
	}
	return true
}

// takeFeatures builds the features' table, in which a categorical is text with only its own levels.
func (l *Loader) takeFeatures(names []string) {
	columns := l.table.Columns
	gaps, largest := make([]int, len(columns)), make([]float64, len(columns))
	work.Share(len(columns), work.Workers(len(columns)), func(_, j int) { gaps[j], largest[j] = num.Survey(columns[j].Numbers) })
	l.Gaps = make(map[string]int, len(columns))
	for j, c := range columns {
		l.Gaps[c.Name] = gaps[j]
	}
	finite := len(columns) == 0 || slices.Max(largest) <= mostSize
	named := l.table.ByName()
	l.Features = table.New(make([]*table.Column, len(names))...)
	work.Share(len(names), work.Workers(len(names)), func(_, j int) {
		c := named[names[j]]
		if c.Kind != table.Number || l.isCategorical(c.Name) {
			c = c.Categorical()
		}
		l.Features.Columns[j] = c
	})
	for _, c := range l.Features.Columns {
		if c.Kind == table.Text {
			l.checkSpelling(c, "path")
		}
		if !finite && !l.needs.Unmet && !l.needs.Unread {
			l.checkFinite(c, "path")
		}
	}
	l.cautionRepeatedIdentifiers()
}

// checkSpelling refuses levels that differ only in case, width, spacing or a
// final full stop, which would split one category in two without a word.
// Listing the column as categorical takes it as it is.
func (l *Loader) checkSpelling(c *table.Column, key string) bool {
	if l.isCategorical(c.Name) || l.doubt(c.Name) != "" || l.needs.Unmet {
		return true
	}
	seen := map[string]string{}
	for _, level := range c.Levels {
		plain := strings.Join(strings.Fields(strings.ToLower(width.Fold.String(strings.TrimSuffix(level, ".")))), " ")
		if other, clash := seen[plain]; clash {
			l.fault(l.node.At(key), "column %q has both %q and %q; if they are the same, correct the file or derive the column, as with lower(), and otherwise list it in data.categorical", c.Name, other, level)
			return false
		}
		seen[plain] = level
	}
	return true
}

// mostSize keeps the squares of numbers from overflowing.
const mostSize = 1e100

// checkFinite refuses infinities, and numbers of over mostSize.
func (l *Loader) checkFinite(c *table.Column, key string) {
	if _, largest := num.Survey(c.Numbers); largest <= mostSize {
		return
	}
	row, at := slices.IndexFunc(c.Numbers, func(x float64) bool { return math.Abs(x) > mostSize }), l.node.At(key)
	if _, derived := l.Sources[c.Name]; derived {
		at = l.node.At("derive", c.Name)
	}
	l.fault(at, "column %q is infinite or beyond 1e100 in data row %d; to make that a gap, derive the column as iif(abs(x) > 1e100, NULL, x)", c.Name, l.Positions[row])
}

// cautionRepeatedIdentifiers suggests group where rows seem to share a subject.
func (l *Loader) cautionRepeatedIdentifiers() {
	for _, c := range l.table.Columns {
		if l.spec.Group != "" || !l.needs.Trains || c.Name == l.spec.Target || l.LeftOut[c.Name] == "" || !namesIdentifier(c.Name) {
			continue
		}
		if distinct, present := len(slices.Compact(num.Sorted(c.Numbers))), c.Len()-c.Gaps(); distinct > 20 && distinct < present {
			l.caution("%s looks like an identifier, and has %s in %s. If rows with the same %s are related, set data.group to it, so that they are never split between training and scoring.",
				c.Name, words.Count(distinct, "value"), words.Count(present, "row"), c.Name)
		}
	}
}
