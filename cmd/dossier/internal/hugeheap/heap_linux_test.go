//go:build amd64 || arm64

package hugeheap

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"unsafe"

	"dossier/internal/check"
)

var later []byte

// This rests on how Go frees stacks, which a new release may change.
func TestLaterAllocationsKeepTheAdvice(t *testing.T) {
	if _, err := os.Stat("/sys/kernel/mm/transparent_hugepage"); err != nil {
		t.Skip("the kernel has no huge pages")
	}
	later = make([]byte, 8<<20)
	mappings, err := os.ReadFile("/proc/self/smaps")
	check.OK(t, err)
	address, inside, flags := uintptr(unsafe.Pointer(&later[len(later)-1])), false, ""
	for line := range strings.Lines(string(mappings)) {
		var start, end uintptr
		if _, err := fmt.Sscanf(line, "%x-%x", &start, &end); err == nil {
			inside = start <= address && address < end
		} else if inside && strings.HasPrefix(line, "VmFlags:") {
			flags = line
		}
	}
	check.Says(t, flags, " hg")
}
