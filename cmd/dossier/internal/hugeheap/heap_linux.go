package hugeheap

import (
	"runtime"
	"syscall"
)

const size = 128 << 20

// The slice is never touched. Once it is collected, its addresses serve later allocations, and keep the advice.
func init() {
	_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE) // it is only advice
	runtime.GC()
}
