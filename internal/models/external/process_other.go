//go:build !unix

package external

import (
	"os"
	"os/exec"
)

func isolate(*exec.Cmd) {}

func kill(process *os.Process) {
	_ = process.Kill() // it may have ended already
}
