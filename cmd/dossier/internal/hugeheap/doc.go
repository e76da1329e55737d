// Package hugeheap puts the start of Go's heap in huge pages, on Linux. A small report
// would otherwise spend a fifth of its time on touching small pages for the first time.
// It imports little, so that it starts before other packages take their memory.
package hugeheap
