//go:build browser

package report_test

import (
	"context"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"dossier/internal/check"
)

// A tab is a page in a Chromium of its own.
type tab struct {
	ctx context.Context
	t   *testing.T
}

// newTab starts Chromium for the length of a test. An error or a warning in
// its console fails the test, as a breach of a page's policy therefore does.
func newTab(t *testing.T) tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true), chromedp.WSURLReadTimeout(2*time.Minute))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium will not start as root otherwise
	}
	ctx, cancel := context.WithTimeout(context.Background(), 8*time.Minute)
	ctx, closeBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	messages := chromedp.Console(ctx)
	var listening sync.WaitGroup
	listening.Go(func() {
		for m, err := range messages {
			if err == nil && (m.IsException() || m.Type == "error" || m.Type == "warning") {
				t.Errorf("the console says: %s", m)
			}
		}
	})
	t.Cleanup(func() {
		closeTab()
		closeBrowser()
		cancel()
		listening.Wait()
	})
	return tab{ctx, t}
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	check.OK(b.t, chromedp.Do(b.ctx, steps...))
}

// open loads a page in a window of the given width.
func (b tab) open(url string, width int64) {
	b.t.Helper()
	b.do(chromedp.EmulateViewport(width, 900), chromedp.Navigate(url))
}

// evaluate returns the value of a JavaScript expression, or of the promise that it gives.
func (b tab) evaluate[T any](expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	check.OK(b.t, err)
	return value
}
