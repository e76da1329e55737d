package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector sets how much garbage may gather, and does so again after each collection.
// Go allows as much as there is in use. But columns of numbers have no pointers and cost
// a collection nothing, so they earn only a quarter. A GOGC in the environment wins.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(heap)
	debug.SetGCPercent(garbagePercent(heap[0].Value.Uint64(), heap[1].Value.Uint64()))
	runtime.AddCleanup(new([64]byte), func(struct{}) { paceCollector() }, struct{}{})
}

// garbagePercent allows up to 24 MiB in any case, so that a small report needs few collections.
// Past the start it is capped, because it holds until just after the next one, however much the heap has grown by then.
func garbagePercent(live, scanned uint64) int {
	if live < 1<<20 {
		return 800 // of Go's least heap, 4 MiB
	}
	return int(min(300, 100*max(24<<20, live/4+min(scanned, live))/max(live, 1)))
}
