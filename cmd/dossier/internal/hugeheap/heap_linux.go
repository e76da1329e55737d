//go:build amd64 || arm64

package hugeheap

import (
	"iter"
	"syscall"
	"unsafe"
)

// size is the power of two above growStack's frame. The margin keeps the advice inside the stack, on whole pages.
const size, margin = 128 << 20, 64 << 10

// growStack has a frame of 100 MB, which it never touches.
func growStack()

// Go takes stacks from the heap, and frees one as soon as its goroutine ends, where a slice would wait for a
// collection. Its addresses then serve later allocations, and keep the advice. A coroutine wakes no thread.
func init() {
	run, _ := iter.Pull(func(func(bool) bool) {
		growStack()
		var local byte
		top := uintptr(unsafe.Pointer(&local)) &^ (margin - 1)
		_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, top-(size-margin), size-margin, syscall.MADV_HUGEPAGE) // it is only advice
	})
	run()
}
