//go:build browser

package report_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"dossier/document"
	"dossier/internal/check"
	"dossier/report"
)

// address writes a report's page, and returns its address as a file.
func (b built) address() string {
	paths, err := report.Write(b.t.Context(), b.Document, b.t.TempDir(), report.HTML)
	check.OK(b.t, err)
	return "file://" + paths[0]
}

// pointIn scrolls to a shape in a figure's visible plot, and returns a point at shares of its width and height.
func (b tab) pointIn(figure int, shape string, across, down float64) (x, y float64) {
	b.t.Helper()
	at := b.evaluate[[]float64](fmt.Sprintf(`(async () => {
		const shape = [...document.getElementById("figure:%d").querySelectorAll(%q)].find((e) => e.closest(".plot").checkVisibility());
		shape.closest(".plot").scrollIntoView({block: "center"});
		await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
		const box = shape.getBoundingClientRect();
		return [box.left + %v * box.width, box.top + %v * box.height];
	})()`, figure, shape, across, down))
	return at[0], at[1]
}

func (b tab) tooltip() string {
	b.t.Helper()
	check.Equal(b.t, "has a tooltip", b.evaluate[bool](`(async () => {
		for (let i = 0; i < 600 && !document.querySelector(".tip"); i++) await new Promise(requestAnimationFrame);
		return !!document.querySelector(".tip");
	})()`), true)
	text := b.evaluate[string](`(({left, right}) => left < 0 || right > innerWidth ? "off the screen" : document.querySelector(".tip").innerText)(document.querySelector(".tip").getBoundingClientRect())`)
	return strings.ReplaceAll(text, "\n", "|")
}

func TestPagesShowValuesOnHoverAndTouch(t *testing.T) {
	address := build(t, `data: {path: d.csv}
analyses:
  - chart: {mark: line, x: year, y: sales, colour: shop, low: least, high: most}
  - chart: {mark: bar, x: shop, y: sales, aggregate: sum}
  - chart: {mark: point, x: least, y: sales}
  - chart: {mark: box, x: shop, y: sales}
  - chart: {mark: heatmap, x: shop, y: kind, value: sales, aggregate: sum}
`, `year,shop,kind,sales,least,most
2020,<b>,p,-1500,-1600,-1400
2021,<b>,p,2000,1900,2100
2022,<b>,q,4000,3900,4100
2020,south,p,5000,4900,5100
2021,south,p,7000,6900,7100
2022,south,q,12000,11000,13000
`).address()
	b := newTab(t)
	for _, width := range []int64{1280, 360} {
		b.open(address, width)
		b.do(chromedp.EmulateViewport(width, 900, chromedp.EmulateTouch))
		for _, c := range []struct {
			figure       int
			shape        string
			across, down float64
			want         string
		}{
			{1, ".line.h0", 0.05, 0.9, "shop: <b>|year|2020|sales|−1,500|Interval|−1,600 to −1,400"},
			{1, ".line.h1", 0.98, 0.05, "shop: south|year|2022|sales|12,000|Interval|11,000 to 13,000"},
			{2, ".bar", 0.1, 0.1, "shop|south|Total sales|24,000"},
			{3, ".plot", 0.2, 0.85, "least|−1,600|sales|−1,500"},
			{4, ".box", 0.99, 0.1, "shop|south|Median|7,000|Middle half|6,000 to 9,500|Whiskers|5,000 to 12,000"},
			{5, ".tile.r0", 0.5, 0.5, "shop|<b>|kind|p|Total sales|500"},
		} {
			x, y := b.pointIn(c.figure, c.shape, c.across, c.down)
			if width < 400 {
				b.do(chromedp.TapXY(x, y))
			} else {
				b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x, y))
			}
			if got := b.tooltip(); got != c.want {
				t.Errorf("figure %d at %d pixels says %q, not %q", c.figure, width, got, c.want)
			}
			b.do(chromedp.KeyEvent(kb.Escape))
			check.Equal(t, "tooltips after Escape", b.evaluate[int](`document.querySelectorAll(".tip").length`), 0)
		}
	}
}

func TestPagesSortTablesByValue(t *testing.T) {
	b := newTab(t)
	b.open(build(t, `data: {path: d.csv, where: name <> 'z'}
analyses:
  - sql: SELECT name, n, 1 / (3 + tiny) AS close FROM data
  - text: |
      | Name | Range |
      |---|---|
      | a | 1,200 to 1,300 |
      | b | −5 to 2 |
      | c | |
      | d | 30 to 40 |
`, "name,n,tiny\na10,1000,1\nb,-20,1e-9\nc,,3e-9\nA9,3,2e-9\ne,-20,2\nz,0,0\n").address(), 1280)
	// sortBy presses a key on a header, and returns its state and the rows' names.
	sortBy := func(table, column int, key string) string {
		header := fmt.Sprintf(`document.querySelectorAll("table")[%d].rows[0].cells[%d]`, table, column)
		b.evaluate[bool](header + `.querySelector("button").focus(), true`)
		b.do(chromedp.KeyEvent(key))
		return b.evaluate[string](`[...` + header + `.closest("table").querySelectorAll("[aria-sort]")].map((h) => h.getAttribute("aria-sort")) + ": " + [...` +
			header + `.closest("table").tBodies[0].rows].map((row) => row.cells[0].textContent.split(" ")[0]).join(" ")`)
	}
	check.Equal(t, "up", sortBy(0, 1, kb.Enter), "ascending: b e A9 a10 c")
	check.Equal(t, "down", sortBy(0, 1, " "), "descending: a10 A9 b e c")
	check.Equal(t, "back", sortBy(0, 1, kb.Enter), ": a10 b c A9 e")
	check.Equal(t, "by unrounded values", sortBy(0, 2, kb.Enter), "ascending: e a10 c A9 b")
	check.Equal(t, "text", sortBy(0, 0, kb.Enter), "ascending: A9 a10 b c e")
	check.Equal(t, "intervals", sortBy(1, 1, kb.Enter), "ascending: b d a c")
	check.Equal(t, "a total", strings.HasSuffix(sortBy(2, 1, kb.Enter), " Read Used"), true)
}

// download clicks a figure's button, and returns the rows of the file that arrives.
func (b tab) download(figure int, name string) [][]string {
	b.t.Helper()
	dir := b.t.TempDir()
	_, err := chromedp.CallBrowser(b.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: dir})
	check.OK(b.t, err)
	b.do(chromedp.Click(chromedp.CSS(fmt.Sprintf(`[id="figure:%d"] .download`, figure))))
	for {
		if content, err := os.ReadFile(filepath.Join(dir, name)); err == nil && len(content) > 0 {
			text, marked := strings.CutPrefix(string(content), "\ufeff")
			check.Equal(b.t, "has a byte-order mark, and ends its lines in CRLF", marked && strings.HasSuffix(text, "\r\n"), true)
			rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
			check.OK(b.t, err)
			return rows
		}
		b.do(chromedp.Sleep(50 * time.Millisecond))
	}
}

func TestPagesDownloadJustWhatAFigureDraws(t *testing.T) {
	doc := build(t, quick("test: 0.5", "{pdp: {features: [x], ice: 3, bands: 10}}"), linear)
	var recorded struct {
		Cells []struct {
			Tables map[string][]map[string]json.RawMessage
		}
	}
	check.OK(t, json.Unmarshal([]byte(doc.write(report.JSON)["report.json"]), &recorded))
	b := newTab(t)
	b.open(doc.address(), 1280)
	rows := b.download(1, "pdp.csv")
	header, tables := rows[0], map[string][][]string{}
	check.Equal(t, "columns", strings.Join(slices.Sorted(slices.Values(header)), " "), "feature high line low mean prediction share table value")
	for _, row := range rows[1:] {
		tables[row[0]] = append(tables[row[0]], row)
	}
	for name, columns := range map[string][]string{"curves": {"feature", "value", "mean", "low", "high"}, "ice": {"feature", "value", "prediction"}} {
		want := recorded.Cells[0].Tables[name]
		check.Equal(t, "rows of "+name, len(tables[name]), len(want))
		for i, row := range tables[name] {
			for _, column := range columns {
				check.Equal(t, name+"."+column, row[slices.Index(header, column)], strings.Trim(string(want[i][column]), `"`))
			}
		}
	}

	b.open(oddShops(t).address(), 1280)
	rows = b.download(1, "bars.csv")
	var texts []string
	for _, row := range rows[1:] {
		texts = append(texts, row[0])
	}
	want := append([]string{"'=1+1", "'@SUM(A1)", "'+x", "'-y", "a;'=2"}, shopTexts[5:]...)
	check.Equal(t, "texts", fmt.Sprintf("%q", slices.Sorted(slices.Values(texts))), fmt.Sprintf("%q", slices.Sorted(slices.Values(want))))
	check.Equal(t, "columns", len(rows[0]), 2)

	// This figure leaves most of its table to report.json.
	limited := fortyFeatures(t)
	limited.Cells = slices.DeleteFunc(limited.Cells, func(c document.Cell) bool { return c.ID != "importance" })
	limited.Cells[0].Figures[0].Layers[0].Limit = 5
	b.open(limited.address(), 1280)
	check.Equal(t, "rows, with the header", len(b.download(1, "importance.csv")), 6)
}

func TestPagesAreWholeWithoutScript(t *testing.T) {
	address, b := oddShops(t).address(), newTab(t)
	const controls = `document.querySelectorAll("button, [aria-sort], .tip").length`
	const text = `document.querySelectorAll(".download").forEach((b) => b.remove()), document.body.innerText.replace(/\s+/g, " ")`
	b.open(address, 1280)
	check.Within(t, "controls with script", b.evaluate[float64](controls), 3, 100)
	with := b.evaluate[string](text)
	_, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	check.OK(t, err)
	b.open(address, 1280)
	check.Equal(t, "controls without", b.evaluate[int](controls), 0)
	check.Equal(t, "text", b.evaluate[string](text), with)
	check.Says(t, with, shopTexts...)
	check.Equal(t, "YAML is folded", strings.Contains(b.evaluate[string](`document.querySelector(".source").innerText`), "- text:"), false)
	b.do(chromedp.Click(chromedp.CSS(".source summary")))
	check.Says(t, b.evaluate[string](`document.querySelector(".source").innerText`), "- text: |")
}

// listings has a wide result, a long one and an empty one.
func listings(t *testing.T) built {
	return build(t, `data: {path: d.csv}
analyses:
  - sql: SELECT *, x * 1e6 AS a, z * 1e6 AS b, y * 1e6 AS c, x AS d, z AS e, y AS f, x AS g, z AS h, y AS i FROM data LIMIT 1
  - sql: {query: SELECT * FROM data, show: 100}
  - sql: SELECT * FROM data WHERE x > 99
`, linear)
}

func TestPagesHaveNoSeriousFaultOfAccess(t *testing.T) {
	axe, err := os.ReadFile(os.Getenv("AXE"))
	if err != nil {
		t.Fatal("set AXE to the path of axe-core's axe.min.js, as .ci/run does:", err)
	}
	pages := map[string]built{"forty": fortyFeatures(t), "shops": oddShops(t), "listings": listings(t)}
	for _, path := range append(examples(t), check.Path("testdata/gallery.yaml")) {
		pages[filepath.Base(path)] = buildFile(t, path)
	}
	b := newTab(t)
	for name, page := range pages {
		for scheme, width := range map[string]int64{"light": 1280, "dark": 390} {
			_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
			check.OK(t, err)
			b.open(page.address(), width)
			faults := b.evaluate[[]string](string(axe) + `;
				document.querySelectorAll("details").forEach((fold) => (fold.open = true));
				axe.run({resultTypes: ["violations"], preload: false}).then((r) => r.violations.filter((v) => ["serious", "critical"].includes(v.impact)).map((v) => v.id + ": " + v.nodes[0].html.slice(0, 200)))`)
			if len(faults) > 0 {
				t.Errorf("%s in %s: %q", name, scheme, faults)
			}
		}
	}
}
