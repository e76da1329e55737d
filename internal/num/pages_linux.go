package num

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// hugePage is the size on most CPUs.
const hugePage = 2 << 20

// preferHugePages asks for them as NumPy does. To touch a small page for the first time costs more than most work on it.
// The advice covers whole huge pages, which neighbouring vectors then share.
func preferHugePages[T any](values []T) {
	if bytes := uintptr(len(values)) * unsafe.Sizeof(values[0]); bytes >= hugePage/2 {
		start := uintptr(unsafe.Pointer(unsafe.SliceData(values)))
		first, end := start&^(hugePage-1), (start+bytes+hugePage-1)&^(hugePage-1)
		_, _, _ = unix.Syscall(unix.SYS_MADVISE, first, end-first, unix.MADV_HUGEPAGE) // it is only advice
	}
}
