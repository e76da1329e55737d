package work

import (
	"context"
	"sync/atomic"
)

// A Watcher hears how far a step has come. It is called from many goroutines.
// A total of 0 means that the step's length is unknown.
type Watcher func(step string, done, total int)

type watcherKey struct{}

// Watch returns a context whose steps report to the watcher.
func Watch(ctx context.Context, watcher Watcher) context.Context {
	return context.WithValue(ctx, watcherKey{}, watcher)
}

// Step starts a step, and returns the function to call after each of its total parts.
func Step(ctx context.Context, name string, total int) (tick func()) {
	watcher, _ := ctx.Value(watcherKey{}).(Watcher)
	if watcher == nil {
		return func() {}
	}
	watcher(name, 0, total)
	var done atomic.Int64
	return func() { watcher(name, int(done.Add(1)), total) }
}
