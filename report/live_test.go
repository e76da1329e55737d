//go:build browser

package report_test

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"dossier/internal/check"
)

// await polls, across reloads, until an expression is true.
func (b tab) await(expression string) {
	b.t.Helper()
	for b.ctx.Err() == nil {
		if holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](`document.readyState === "complete" && `+expression)); err == nil && holds {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	b.t.Fatalf("never true: %s", expression)
}

func TestPagesReloadLiveAndKeepTheirPlace(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "dossier")
	check.OK(t, exec.CommandContext(t.Context(), "go", "build", "-o", binary, "dossier/cmd/dossier").Run())
	spec := quick("", "{text: First}", "metrics", "importance", "pdp", "residuals")
	path := save(t, strings.Replace(spec, "pdp", "pdq", 1), "d.csv", linear)
	server := exec.Command(binary, "serve", path, "--port", "0")
	messages, err := server.StderrPipe()
	check.OK(t, err)
	check.OK(t, server.Start())
	t.Cleanup(func() { // after the browser has gone
		check.OK(t, server.Process.Signal(os.Interrupt))
		check.OK(t, server.Wait())
	})
	first, err := bufio.NewReader(messages).ReadString('\n')
	check.OK(t, err)
	go func() { _, _ = io.Copy(io.Discard, messages) }()

	const alert, text = `document.getElementById("preview:alert")`, `document.querySelector("main")?.textContent`
	b := newTab(t)
	b.open(regexp.MustCompile(`http://127\.0\.0\.1:\d+/`).FindString(first), 1280)
	b.await(alert + `.textContent.includes('unknown analysis "pdq"')`)

	put(t, path, "report.yaml", spec)
	b.await(text + `?.includes("First") === true`)
	check.Equal(t, "scrolled", b.evaluate[int](`document.querySelector("details.listing").open = true; scrollTo({top: 900, behavior: "instant"}); scrollY`), 900)

	put(t, path, "report.yaml", strings.Replace(spec, "First", "Second", 1))
	b.await(text + `.includes("Second")`)
	check.Equal(t, "scroll after a reload", b.evaluate[int]("scrollY"), 900)
	check.Equal(t, "still unfolded", b.evaluate[bool](`document.querySelector("details.listing").open`), true)

	put(t, path, "report.yaml", strings.Replace(spec, "metrics", "<b>", 1))
	b.await(alert + `.checkVisibility() && ` + alert + `.textContent.includes('"<b>"')`)
	check.Says(t, b.evaluate[string](text), "Second")

	put(t, path, "report.yaml", strings.Replace(spec, "First", "Second", 1))
	b.await("!" + alert + `.checkVisibility()`)
	check.Equal(t, "scroll after an error", b.evaluate[int]("scrollY"), 900)
}
