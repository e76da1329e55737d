package main

import (
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// quietTime keeps a quick build from flashing a bar.
const quietTime = 200 * time.Millisecond

// A progress shows the current step on a terminal. Elsewhere it is nil, and silent.
type progress struct {
	out io.Writer

	mu      sync.Mutex
	current step
	stop    func()
}

type step struct {
	name        string
	done, total int
}

func newProgress(out io.Writer) *progress {
	if file, ok := out.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) || os.Getenv("TERM") == "dumb" {
		return nil
	}
	p := &progress{out: out}
	quit := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() { p.draw(quit) })
	p.stop = sync.OnceFunc(func() {
		close(quit)
		drawing.Wait()
	})
	return p
}

func (p *progress) watcher() func(name string, done, total int) {
	if p == nil {
		return nil
	}
	return func(name string, done, total int) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.current = step{name, done, total}
	}
}

// clear removes the bar for good.
func (p *progress) clear() {
	if p != nil {
		p.stop()
	}
}

// draw redraws on a timer, so that the work itself never waits for the terminal.
// A bar that cannot be drawn is no reason to stop, so its errors are dropped.
func (p *progress) draw(quit <-chan struct{}) {
	var bar *progressbar.ProgressBar
	var shown step
	for wait := quietTime; ; wait = 80 * time.Millisecond {
		select {
		case <-quit:
			if bar != nil {
				_ = bar.Clear()
			}
			return
		case <-time.After(wait):
		}
		p.mu.Lock()
		now := p.current
		p.mu.Unlock()
		if bar == nil || now.name != shown.name || now.total != shown.total {
			if bar != nil {
				_ = bar.Clear()
			}
			bar, shown = newBar(p.out, now), now
		}
		_ = bar.Set(min(now.done, max(now.total-1, 0)))
	}
}

func newBar(out io.Writer, s step) *progressbar.ProgressBar {
	total := s.total
	if total == 0 {
		total = -1 // a spinner
	}
	return progressbar.NewOptions(total,
		progressbar.OptionSetWriter(out), progressbar.OptionSetDescription(s.name), progressbar.OptionSetWidth(30),
		progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false), progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionSpinnerType(14), progressbar.OptionSetSpinnerChangeInterval(0))
}
