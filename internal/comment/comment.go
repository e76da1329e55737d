// Package comment writes a report as a review comment in Markdown. The report
// may come from anyone: all its text passes through text.go, and nothing is assumed of its shape.
package comment

import (
	"cmp"
	"slices"
	"strings"

	"dossier/document"
	"dossier/internal/lazy"
	"dossier/internal/words"
)

// Options are what a comment says besides its report.
type Options struct {
	// Key tells the report from others on the same request.
	Key string
	// Notes are cautions from the job, such as why there is no baseline.
	Notes []string
	// Link leads to the full report, and Commit is what it was built from.
	Link, Commit string
	// Mermaid adds charts.
	Mermaid bool
}

type comment struct {
	writer
	Options
	doc *document.Document
}

// Write returns the comment, in at most Limit bytes. With no document, it says that the report did not build.
func Write(doc *document.Document, options Options) string {
	c := &comment{Options: options, doc: doc}
	if doc == nil {
		c.heading("❌", "Dossier", "the report did not build", "Job")
		c.cautions()
		return c.finish()
	}
	icon, verdict := c.verdict()
	c.heading(icon, cmp.Or(doc.Title, "Dossier"), verdict, "Full report")
	c.cautions()
	if doc.Changes != nil {
		c.paragraph("the summary", passage(doc.Changes.Summary))
	} else {
		c.paragraph("the summary", passage(c.finding("metrics")))
	}
	c.urgentChecks()
	if doc.Changes != nil {
		c.changes(doc.Changes)
	} else {
		c.alone()
	}
	c.fold("Cautions from the report", func() {
		c.list(list{what: "cautions", items: each(c.reportCautions(), bullet), most: 15})
	})
	return c.finish()
}

func (c *comment) checksThat(status document.Status) []document.Check {
	return where(c.doc.Checks, func(check document.Check) bool { return check.Status == status })
}

// verdict is green only if a check passed and nothing speaks against the change.
func (c *comment) verdict() (icon, text string) {
	var parts []string
	for _, status := range []document.Status{document.Failed, document.Inconclusive, document.Passed, document.Skipped} {
		if n := len(c.checksThat(status)); n > 0 && parts == nil {
			icon, parts = icons[status], []string{words.Count(n, "check") + " " + string(status)}
		} else if n > 0 {
			parts = append(parts, words.Whole(n)+" "+string(status))
		}
	}
	text, doubt := strings.Join(parts, ", "), len(c.Notes) > 0
	if changes := c.doc.Changes; changes != nil {
		anyThatIs := func(v document.Verdict) bool {
			return slices.ContainsFunc(changes.Metrics, func(m document.Change) bool { return m.Verdict == v && v != changes.Verdict })
		}
		doubt = doubt || changes.Verdict == document.Worse || anyThatIs(document.Worse) || changes.Caution != "" || len(changes.Slices) > 0
		if phrase := phrases[changes.Verdict]; phrase != "" && changes.Caution == "" {
			if changes.Verdict != document.Worse && (anyThatIs(document.Worse) || anyThatIs(document.Better)) { // the leading metric does not speak for all
				phrase += " in " + name(changes.Metrics[0].Label)
			}
			text = strings.TrimSuffix(phrase+"; "+text, "; ")
		}
	}
	if doubt && !c.doc.Failed() {
		icon = "⚠️"
	}
	return cmp.Or(icon, "📊"), text
}

var phrases = map[document.Verdict]string{
	document.Better: "better than the baseline", document.Worse: "worse than the baseline",
	document.Unclear: "no clear change", document.Unchanged: "no change",
}

var (
	plainLink  = lazy.Regexp(`^https?://[\w.:/?=&%#~+-]{1,500}$`)
	commitHash = lazy.Regexp(`^[0-9a-f]{7,64}$`)
)

// IsLink reports whether an address can stand in a comment.
func IsLink(address string) bool { return plainLink().MatchString(address) }

func (c *comment) heading(icon, title, verdict, linkText string) {
	c.paragraph("the title", strings.TrimSuffix("### "+icon+" "+name(title)+": "+verdict, ": "))
	var about []string
	if key := strings.TrimSpace(line(withoutSecrets(c.Key), 2*longName)); key != "" {
		about = append(about, code(key))
	}
	if commitHash().MatchString(c.Commit) {
		about = append(about, "at "+code(c.Commit[:7]))
	}
	if IsLink(c.Link) {
		about = append(about, "["+linkText+"]("+c.Link+")")
	}
	if about != nil {
		c.paragraph("the link", "<sub>"+strings.Join(about, " · ")+"</sub>")
	}
}

func (c *comment) cautions() {
	cautions := c.Notes
	if c.doc != nil && c.doc.Changes != nil && c.doc.Changes.Caution != "" {
		cautions = append([]string{c.doc.Changes.Caution}, cautions...)
	}
	if c.doc != nil && c.doc.Scorecard != nil && c.doc.Scorecard.Unsure {
		cautions = append(slices.Clip(cautions), "The scored rows may include some that the model was trained on.")
	}
	c.list(list{what: "notes", most: 5, items: each(cautions, func(text string) string { return "> ⚠️ " + passage(text) + "\n>\n" })})
}

var icons = map[document.Status]string{document.Failed: "❌", document.Inconclusive: "⚠️", document.Passed: "✅", document.Skipped: "➖"}

func checkName(check document.Check) string {
	return "- " + cmp.Or(icons[check.Status], "➖") + " **" + name(check.Name) + "**"
}

func checkItem(check document.Check) string {
	status := ""
	if check.Status != document.Failed && check.Status != document.Passed {
		status = " (" + name(string(check.Status)) + ")"
	}
	return strings.TrimSuffix(checkName(check)+status+": "+passage(check.Detail), ": ") + "\n"
}

// urgentChecks shows every failed check. If they cannot all fit, the last lose their details before any loses its name.
func (c *comment) urgentChecks() {
	failed := c.checksThat(document.Failed)
	items := each(failed, func(check document.Check) string { return checkName(check) + "\n" })
	size := len(strings.Join(items, "")) + sentence
	for i, check := range failed {
		item := checkItem(check)
		if size += len(item) - len(items[i]); !c.fits(size) {
			c.leaveOut("details of failed checks")
			break
		}
		items[i] = item
	}
	c.list(list{what: "failed checks", items: items})
	c.list(list{what: "inconclusive checks", items: each(c.checksThat(document.Inconclusive), checkItem), most: 10})
}

func (c *comment) otherChecks() {
	others := where(c.doc.Checks, func(check document.Check) bool {
		return check.Status != document.Failed && check.Status != document.Inconclusive
	})
	summary := "Checks"
	if len(others) < len(c.doc.Checks) {
		summary = "Other checks"
	}
	c.fold(summary+" ("+words.Whole(len(others))+")", func() { c.list(list{what: "checks", items: each(others, checkItem), most: 50}) })
}

// aggregate lists the cells whose findings are about many rows at once. Any other might quote a row.
var aggregate = []string{"metrics", "tuning", "roc", "calibration", "confusion", "thresholds", "residuals", "compare", "slices", "drift", "importance", "pdp"}

func (c *comment) reportCautions() (cautions []string) {
	findings := slices.Clone(c.doc.Data.Findings)
	if c.doc.Model != nil {
		findings = append(findings, c.doc.Model.Findings...)
	}
	for _, cell := range c.doc.Cells {
		if slices.Contains(aggregate, cell.Kind) {
			findings = append(findings, cell.Findings...)
		}
	}
	seen := map[string]bool{}
	for _, f := range findings {
		if f.Caution && !seen[f.Text] {
			cautions, seen[f.Text] = append(cautions, f.Text), true
		}
	}
	return cautions
}
