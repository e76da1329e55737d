//go:build unix

package external

import (
	"os"
	"os/exec"
	"syscall"
)

// isolate gives a program its own process group, so that kill reaches its children too.
func isolate(command *exec.Cmd) { command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func kill(process *os.Process) {
	_ = syscall.Kill(-process.Pid, syscall.SIGKILL) // it may have ended already
}
