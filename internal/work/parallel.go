// Package work spreads loops over the CPUs and reports their progress.
package work

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers returns how many workers share n jobs.
func Workers(n int) int { return max(1, min(n, runtime.GOMAXPROCS(0))) }

// Share runs job(worker, i) for each i below n on the given number of
// workers, so that a job can use scratch space that belongs to its worker.
func Share(n, workers int, job func(worker, i int)) {
	if workers == 1 {
		for i := range n {
			job(0, i)
		}
		return
	}
	var next atomic.Int64
	drain := func(worker int) {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			job(worker, i)
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < workers; worker++ {
		others.Go(func() { drain(worker) })
	}
	drain(0)
	others.Wait()
}

// All runs some different jobs in parallel.
func All(jobs ...func()) { Share(len(jobs), Workers(len(jobs)), func(_, i int) { jobs[i]() }) }

// Each runs job(i) for each i below n, in parallel, until ctx is done. It
// returns the error of the lowest i, so the thread count changes nothing.
func Each(ctx context.Context, n int, job func(i int) error) error {
	errs := make([]error, n)
	Share(n, Workers(n), func(_, i int) {
		if errs[i] = ctx.Err(); errs[i] == nil {
			errs[i] = job(i)
		}
	})
	return cmp.Or(errs...)
}

// Map returns job(i) for each i below n, computed as [Each] does.
func Map[T any](ctx context.Context, n int, job func(i int) (T, error)) ([]T, error) {
	results := make([]T, n)
	err := Each(ctx, n, func(i int) (err error) {
		results[i], err = job(i)
		return err
	})
	return results, err
}

// Blocks cuts n rows into blocks of a fixed size. Sums made block by block
// are the same at any thread count.
type Blocks struct{ Rows, Size int }

// Len returns the number of blocks.
func (b Blocks) Len() int { return (b.Rows + b.Size - 1) / b.Size }

// Bounds returns the first row of block i, and the row after its last.
func (b Blocks) Bounds(i int) (start, end int) {
	return i * b.Size, min(b.Rows, (i+1)*b.Size)
}
