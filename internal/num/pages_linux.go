package num

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// hugePage is the size on most CPUs.
const hugePage = 2 << 20

// preferHugePages asks for them as NumPy does. To touch a small page for the first time costs more than most work on it.
func preferHugePages[T any](values []T) {
	start := unsafe.Pointer(unsafe.SliceData(values))
	if bytes := len(values) * int(unsafe.Sizeof(values[0])); bytes >= 2*hugePage {
		skip := int(-uintptr(start) % hugePage)
		_ = unix.Madvise(unsafe.Slice((*byte)(start), bytes)[skip:][:(bytes-skip)/hugePage*hugePage], unix.MADV_HUGEPAGE) // it is only advice
	}
}
