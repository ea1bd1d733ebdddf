//go:build !unix

package scratch

import "os/exec"

// cancelWithChildren leaves the default, which ends the command alone: these
// systems have no process groups.
func cancelWithChildren(*exec.Cmd) {}
