package comment

import (
	"encoding/json"
	"html"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"dossier/document"
	"dossier/internal/check"
)

var pieces = strings.Split("@octocat §@org/team §a@example.com§#12§GH-12§ABC-1§org/repo#1§!3§~bug§%v1§%\"v 1\"§&4§$5§$$x$$§^alias§deadbeef§1234567§https://example.com§www.example.com§"+
	"![a](//example.com/a.png)§[a](b)§[^1]§[[_TOC_]]§<img src=x>§<b>§</details>§</sub>§<!-- dossier 00 -->§&#64;octocat§&commat;§:tada:§\n/merge§\r/close§\u2028/lock§/§\n§\n\n§\t§ § § §"+
	"`§``§```§\n```\n§~~~§|§\\|§\\§*§**§_§~~§# §> §>>>§- §+ §1. §1§2)§---§===§[ ]§\"§'§%%§%%{init: {}}%%§;§:§.§(§)§<§>§&§!§%§a§é§語§\x00§\xff§\u202e§\u0301", "§")

var hostile = rapid.Custom(func(t *rapid.T) string {
	return strings.Join(rapid.SliceOfN(rapid.OneOf(rapid.SampledFrom(pieces), rapid.SampledFrom(pieces), rapid.StringN(0, 3, -1)), 0, 6).Draw(t, "pieces"), "")
})

var (
	tags    = regexp.MustCompile(`<[^>]*>`)
	inCode  = regexp.MustCompile(`(?s)<code[^>]*>.*?</code>`)
	ourTags = regexp.MustCompile(`^</?(h3|p|sub|blockquote|ul|li|strong|code|pre|table|thead|tbody|tr|th|td|details|summary)( style="text-align:right"| class="language-(diff|mermaid)")?>$`)
	// live has what the services link or typeset in text that is not code, as their manuals list it.
	live    = regexp.MustCompile(`[@#$~^\\\[|*]|[!&%]\w|%"|://|www\.|[A-Z]-\d|\b[0-9a-f]{7,}\b|:\w+:`)
	diagram = regexp.MustCompile(`(?s)xychart-beta\n(.*?)</code>`)
	ourRows = regexp.MustCompile(`^(  [xy]-axis "[^"#;<>{}$\n]+" -?[\d.]+ --> -?[\d.]+\n){2}(  line \[[-\d., ]+\]\n){1,2}$`)
)

// inspect reads a comment as the services would, and fails if it could do anything but show text.
func inspect(t check.T, text string) (structure []string) {
	t.Helper()
	if len(text) > Limit || !utf8.ValidString(text) {
		t.Fatalf("%d bytes, or not UTF-8", len(text))
	} else if found := regexp.MustCompile(`(?m)^/|\r|<!--|@\w`).FindString(text); found != "" {
		t.Fatalf("the source has %q:\n%s", found, text)
	}
	page := check.Rendered(t, text+"\nThe end")
	check.Equal(t, "ends outside any block", strings.HasSuffix(page, "\n<p>The end</p>\n"), true)
	check.Equal(t, "closed folds", strings.Count(page, "</details>"), strings.Count(page, "<details>"))
	for _, tag := range tags.FindAllString(page, -1) {
		if !ourTags.MatchString(tag) {
			t.Fatalf("it makes %s:\n%s", tag, text)
		} else if tag != "<code>" && tag != "</code>" {
			structure = append(structure, tag)
		}
	}
	if found := live.FindString(html.UnescapeString(tags.ReplaceAllString(inCode.ReplaceAllString(page, " "), " "))); found != "" {
		t.Fatalf("%q is outside code:\n%s", found, text)
	}
	for _, match := range diagram.FindAllStringSubmatch(page, -1) {
		if rows := html.UnescapeString(match[1]); !ourRows.MatchString(rows) || strings.Contains(rows, "%%") {
			t.Fatalf("a chart has:\n%s", rows)
		}
	}
	return structure
}

func TestAReportsTextOnlyShows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		alone := rapid.Bool().Draw(t, "alone")
		write := func(say func(string) string) string {
			doc := sample(say)
			if alone {
				doc.Changes = nil
			}
			return Write(doc, Options{Key: say("key"), Notes: []string{say("note")}, Commit: say("commit"), Mermaid: true})
		}
		inspect(t, write(func(string) string { return hostile.Draw(t, "text") }))
		// Text that is not blank leaves every block, row and cell where it was.
		got := inspect(t, write(func(text string) string { return hostile.Draw(t, "text") + text + "x" + hostile.Draw(t, "text") }))
		check.Equal(t, "structure", strings.Join(got, ""), strings.Join(inspect(t, write(func(text string) string { return text + "x" })), ""))
	})
}

func TestTextReadsAsItWasWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := hostile.Draw(t, "text")
		for _, markdown := range []string{passage(text), header("") + row(passage(text))} {
			shown := html.UnescapeString(tags.ReplaceAllString(check.Rendered(t, markdown), ""))
			bare := strings.NewReplacer("\u2060", "").Replace
			check.Equal(t, "words", strings.Join(strings.Fields(bare(shown)), " "), strings.Join(strings.Fields(bare(line(text, longPassage))), " "))
		}
	})
	const prose = `On 1,346 held-out rows, R² of bill_len fell by −0.05 (95% interval 0.1 to 0.2); "Größe" ≥ 3 isn't 年齢.`
	check.Equal(t, "plain prose", passage(prose), prose)
}

// damage replaces some of a JSON value's parts with others of their type, or drops them.
func damage(t *rapid.T, value any) any {
	hit := rapid.IntRange(0, 24).Draw(t, "hit") == 13
	switch v := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if v[key] = damage(t, v[key]); hit && rapid.Bool().Draw(t, "drop") {
				delete(v, key)
			}
		}
	case []any:
		for i := range v {
			v[i] = damage(t, v[i])
		}
		if hit {
			return v[:rapid.IntRange(0, len(v)).Draw(t, "length")]
		}
	case float64:
		if hit {
			return rapid.SampledFrom([]any{nil, 0, -1, 1e-320, 1e-9, 1234567, 1e99, math.MaxFloat64, -math.MaxFloat64}).Draw(t, "number")
		}
	case string:
		if hit {
			return nil
		}
	}
	return value
}

func TestADamagedReportStillMakesAComment(t *testing.T) {
	whole, err := json.Marshal(sample(usual))
	check.OK(t, err)
	rapid.Check(t, func(t *rapid.T) {
		var tree any
		check.OK(t, json.Unmarshal(whole, &tree))
		text, err := json.Marshal(damage(t, tree))
		check.OK(t, err)
		doc := &document.Document{}
		_ = json.Unmarshal(text, doc) // even what Parse would refuse
		inspect(t, Write(doc, Options{Mermaid: true}))
		doc.Changes = nil
		inspect(t, Write(doc, Options{Mermaid: true}))
	})
}
