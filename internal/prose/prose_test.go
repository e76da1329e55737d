package prose

import (
	"html"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"dossier/internal/check"
)

func elsewhere(t check.T, markdown string) string {
	return strings.TrimSpace(check.Rendered(t, markdown))
}

func TestEscapedTextShowsAsItself(t *testing.T) {
	pieces := strings.Fields("a é 1 12. 3) _ __ * ` ``` [ ] ( ) < > <b> &amp; &#35; & # - --- + = | ~ ! \\ : http://x.org www.x.org $ [^1] a_b")
	rapid.Check(t, func(t *rapid.T) {
		text := strings.TrimSpace(strings.Join(rapid.SliceOfN(rapid.SampledFrom(append(pieces, " ", " ")), 1, 6).Draw(t, "pieces"), ""))
		if text != "" {
			want := strings.ReplaceAll(html.EscapeString(text), "&#34;", "&quot;")
			check.Equal(t, Escape(text), elsewhere(t, Escape(text)), "<p>"+want+"</p>")
		}
	})
	check.Equal(t, "a plain name", Escape("time_outcome_2 (years)"), "time_outcome_2 (years)")
	check.Equal(t, "an address after an underscore", elsewhere(t, Escape("a_www.x.org")), "<p>a_www.x.org</p>")
}

func TestValuesAreTextInProseAndInCode(t *testing.T) {
	filled := Fill("**{{ a.b.c }}** `{{a.b.c}}` `{{ .Other }}` \\{\\{ x }}", func(string, string) string { return "*<i>`\n# x" })
	check.Equal(t, "html", elsewhere(t, filled), "<p><strong>*&lt;i&gt;` # x</strong> <code>*&lt;i&gt;' # x</code> <code>{{ .Other }}</code> {{ x }}</p>")
}

func TestHTMLIsTextAndImagesAreLinksInEveryFormat(t *testing.T) {
	p, err := NewPassage("<script>\nx\n</script>\n\nList<T> `<T>` ![pic](http://x.org/a.png) <https://x.org> [no](javascript:x) Wow![^1]\n\n[^1]: Note.", "intro", Anchors{})
	check.OK(t, err)
	for _, page := range []string{p.HTML, elsewhere(t, p.Markdown)} {
		check.Says(t, page, "&lt;script&gt;", "List&lt;T&gt; <code>&lt;T&gt;</code>", `<a href="http://x.org/a.png">pic</a>`, `<a href="https://x.org">`, "Wow!<sup", "Note.")
	}
	check.Says(t, p.HTML, `<a href="">no</a>`, `id="intro:fn:1"`)
	check.Says(t, p.Markdown, "[^intro-1]: Note.")
}

func TestNoImageSurvivesInAnyFormat(t *testing.T) {
	pieces := strings.Split("!§!§![a](http://x.org/a.png)§[a]§(b)§(<b)§www.x.org§<img src=a>§[^a]§\n\n[^a]: §\n\n[a]: http://x.org\n§[§]§\\§`§<§ §\n", "§")
	rapid.Check(t, func(t *rapid.T) {
		p, err := NewPassage(strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 8).Draw(t, "pieces"), ""), "s", Anchors{})
		check.OK(t, err)
		check.Equal(t, p.Markdown+" has an image", strings.Contains(p.HTML+elsewhere(t, p.Markdown), "<img"), false)
	})
	p, err := NewPassage("Wow!![pic](http://x.org/a.png)", "s", Anchors{})
	check.OK(t, err)
	check.Equal(t, "after an exclamation mark", elsewhere(t, p.Markdown), `<p>Wow!<a href="http://x.org/a.png">pic</a></p>`)
}

// On GitHub, an address takes all up to a space or a <, and so would take a backslash before that.
func TestHTMLStraightAfterAnAddressIsText(t *testing.T) {
	for _, source := range []string{"https://x.org/<img src=a>", `www.x.org\<img src=a>`, "https://x.org/{{ a.b.c }}"} {
		p, err := NewPassage(Fill(source, func(string, string) string { return "<img src=a>" }), "s", Anchors{})
		check.OK(t, err)
		check.Equal(t, p.Markdown+" has a <", strings.Contains(p.Markdown, "<"), false)
	}
}

func TestHeadingsGetGitHubsAnchors(t *testing.T) {
	p, err := NewPassage("# R&D, *so far*\n## R&D, so far", "text", Anchors{})
	check.OK(t, err)
	check.Equal(t, "first", p.Headings[0], Heading{2, "R&D, so far", "rd-so-far"})
	check.Says(t, p.HTML, `<h2 id="rd-so-far-1">`)
}

func TestAnOpenFenceIsFound(t *testing.T) {
	check.Equal(t, "open", Unclosed("```\ncode"), true)
	check.Equal(t, "closed", Unclosed(Fenced("", "```\ncode")), false)
}

// Our parser lists goldmark's parts itself, to leave out HTML.
func TestBlocksAndFootnotesComeOutAsGoldmarksOwnDo(t *testing.T) {
	pieces := strings.Split("[^a]§[^b]§[^c]§[^A]§[^a b]§[^a\\]]§[^]§\n[^a]: §\n[^b]: §\n\n[^c]:§\n[^a b]: §\n[^a\\]]: §\n> [^b]: §\n- [^c]: §\n§\n\n§\n    §\n> §\n- §\n# §\t§ §x§!§[§]§(u)§`§*§\\§\n|a|\n|-|\n|", "§")
	rapid.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 5, 30).Draw(t, "pieces"), "")
		var ours strings.Builder
		check.OK(t, newRenderer("s").RenderStringSource(&ours, source, parse([]byte(source))))
		check.Equal(t, source, ours.String(), strings.NewReplacer(`id="fn`, `id="s:fn`, `href="#fn`, `href="#s:fn`).Replace(check.Rendered(t, source)))
	})
}

// As on GitHub.
func TestTheFirstOfTwoNotesWithOneLabelIsShown(t *testing.T) {
	p, err := NewPassage("One[^a]\n\n[^a]: First.\n\n[^a]: Second.", "s", Anchors{})
	check.OK(t, err)
	check.Says(t, p.HTML, "<li id=\"s:fn:1\">\n<p>First.")
	check.Equal(t, "has the second", strings.Contains(p.HTML, "Second"), false)
}

func TestANoteInsideAnotherLosesNoText(t *testing.T) {
	p, err := NewPassage("One[^a] two[^b]\n\n[^a]: First.\n    [^b]: Second.\n    [^c]: Never cited.", "s", Anchors{})
	check.OK(t, err)
	check.Says(t, p.HTML, "<li id=\"s:fn:1\">\n<p>First.", "<li id=\"s:fn:2\">\n<p>Second.")
	check.Equal(t, "has the note that nothing cites", strings.Contains(p.HTML, "Never"), false)
}
