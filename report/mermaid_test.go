//go:build browser

package report_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/width"

	"dossier/document"
	"dossier/internal/check"
	"dossier/report"
)

// drawChart renders Mermaid's source, and reports its labels and lines. A line's ends are given as shares of the chart's width.
const drawChart = `(async source => {
	document.body.innerHTML = (await mermaid.render("chart", source)).svg
	const svg = document.querySelector("svg"), frame = svg.getBoundingClientRect()
	return {
		Titles: [...svg.querySelectorAll(".title text")].map(t => t.textContent),
		Foreign: svg.querySelectorAll("a, img, image, script, foreignObject").length,
		Lines: [...svg.querySelectorAll(".plot path")].map(p => {
			const box = p.getBoundingClientRect()
			return {Colour: p.getAttribute("stroke"), Across: box.width / frame.width, Inside: box.top >= frame.top && box.bottom <= frame.bottom && box.right <= frame.right}
		}),
	}
})(%s)`

type drawnChart struct {
	Titles  []string
	Foreign int
	Lines   []struct {
		Colour string
		Across float64
		Inside bool
	}
}

func TestPagesOfMermaidDrawACommentsCharts(t *testing.T) {
	library := os.Getenv("MERMAID")
	if library == "" {
		t.Fatal("set MERMAID to the path of mermaid.min.js, as .ci/run does")
	}
	script, err := os.ReadFile(library)
	check.OK(t, err)
	b := newTab(t)
	b.open("file://"+filepath.Dir(save(t, "", "mermaid.js", string(script), "page.html", `<!doctype html><meta charset="utf-8"><script src="mermaid.js"></script><body>`))+"/page.html", 900)
	draw := func(doc *document.Document) drawnChart {
		text, err := report.Comment(doc, report.CommentOptions{Mermaid: true})
		check.OK(t, err)
		check.Says(t, text, "```mermaid")
		source, err := json.Marshal(regexp.MustCompile("(?s)```mermaid\n(.*?)\n```").FindStringSubmatch(text)[1])
		check.OK(t, err)
		chart := b.evaluate[drawnChart](fmt.Sprintf(drawChart, source))
		check.Equal(t, "links and pictures", chart.Foreign, 0)
		for _, line := range chart.Lines {
			check.Within(t, "a line's width", line.Across, 0.5, 1)
			check.Equal(t, "a line is within the chart", line.Inside, true)
		}
		return chart
	}
	chart := draw(build(t, quick("", "{pdp: {bands: false}}"), linear).Document)
	check.Equal(t, "lines", len(chart.Lines), 1)
	check.Equal(t, "the axis", chart.Titles[0], "x")

	for i, name := range []string{
		"debt (k€), 2nd/3rd", "年齢", `a" 0 --> 1`, "x\n  line [9, 9]", "```", "`**md**`", "<img src=x onerror=alert(1)>", `<a href="x">y</a>`,
		`%%{init: {"theme": "forest"}}%%`, "100% %% no comment", "#quot; #35; &amp;", "style a:#f00;", "$$x^2$$", "---", "title", `back\`, "@octocat", "a; b", "[a, b]", "it's = 1?",
	} {
		scale := []float64{1, 1e-7, 1e9, 1e18}[i%4]
		chart := draw(&document.Document{Changes: &document.Changes{Curves: []document.CurveChange{{
			Label: name, Values: []float64{-scale, 0.1 * scale, 7 * scale}, Old: []float64{-scale, 0, scale}, New: []float64{scale, 2 * scale, 0},
		}}}})
		check.Equal(t, "lines", len(chart.Lines), 2)
		check.Equal(t, "colours", chart.Lines[0].Colour+" "+chart.Lines[1].Colour, "#8c959f #2f81f7")
		check.Equal(t, "the axis", width.Narrow.String(chart.Titles[0]), strings.Join(strings.Fields(name), " "))
	}
}
