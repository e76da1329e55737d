package query

import (
	"context"
	"fmt"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

// The limits, which docs/limits.md states. A query may take perMillion for each
// million rows in its tables. Beyond that it has patience, and a build's queries have sharedPatience in all.
var (
	patience, perMillion, sharedPatience = 15 * time.Second, 15 * time.Second, 5 * time.Minute

	maxMemory int64 = 2 << 30
	// Indexes and aggregates such as median keep their values outside SQLite. They may add maxHeap, and heapPerRow for each row.
	maxHeap, heapPerRow int64 = 1 << 30, 400
)

const (
	maxValue = 16 << 20
	// The limits on a result.
	maxRows, maxValues, maxText = 1_000_000, 10_000_000, 256 << 20
	// An expression may give textPerRow for each row, and growth times the text that it reads. Beyond that, a build's have maxText in all.
	textPerRow, growth = 200, 4
	// maxColumns is SQLite's, less the one that we add.
	maxColumns = 1999
)

// An allowance is the time and the text that queries have used beyond what their rows account for.
type allowance struct{ time, text atomic.Int64 }

type allowanceKey struct{}

// Together makes the queries under a context share their limits, so that many cannot do what one may not.
func Together(ctx context.Context) context.Context {
	return context.WithValue(ctx, allowanceKey{}, new(allowance))
}

func allowanceOf(ctx context.Context) *allowance {
	if shared, ok := ctx.Value(allowanceKey{}).(*allowance); ok {
		return shared
	}
	return new(allowance)
}

// limited runs a query within its limits. SQLite cannot be stopped in the
// midst of one call, such as instr on long texts, so it is left to end by itself.
func limited[T any](ctx context.Context, sources []Source, query func(context.Context) (T, error)) (none T, _ error) {
	shared, start, rows := allowanceOf(ctx), time.Now(), 0
	for _, source := range sources {
		rows += source.Len()
	}
	earned, spare := perMillion/1e6*time.Duration(rows), min(patience, sharedPatience-time.Duration(shared.time.Load()))
	defer func() { shared.time.Add(int64(max(0, time.Since(start)-earned))) }()
	late := fmt.Sprintf("this SQL ran past its limit of %.0f seconds; look for a join with no = in its condition, or a recursion with no end", (earned + spare).Seconds())
	if spare < patience {
		late = fmt.Sprintf("the spec's SQL ran past its limit of %.0f seconds in all, beyond what its rows account for", sharedPatience.Seconds())
	}
	ctx, stop := context.WithTimeoutCause(ctx, earned+spare, &Error{Message: late})
	defer stop()

	var result T
	done, mostHeap := make(chan error, 1), heap(allocated)+maxHeap+heapPerRow*int64(rows)
	go func() {
		var err error
		result, err = query(ctx)
		done <- err
	}()
	for look := time.Tick(10 * time.Millisecond); ; {
		select {
		case err := <-done:
			if ctx.Err() == nil {
				return result, err
			}
		case <-ctx.Done():
			return none, context.Cause(ctx)
		case <-look:
			if heap(live) > mostHeap {
				return none, &Error{Message: "this SQL holds more values, as for median or mode, than its limit of 1 GB and 400 bytes for each row of its tables"}
			}
		}
	}
}

// The heap's bytes now, with any garbage, and those that the last collection found in use.
const allocated, live = "/memory/classes/heap/objects:bytes", "/gc/heap/live:bytes"

func heap(name string) int64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
