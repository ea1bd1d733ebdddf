//go:build unix

package scratch

import (
	"os/exec"
	"syscall"
)

// cancelWithChildren puts the command in a process group of its own, so that
// cancelling it also ends whatever it started.
func cancelWithChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
