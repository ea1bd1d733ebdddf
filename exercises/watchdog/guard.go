package watchdog

import (
	"io"
	"os"
	"strconv"
)

// GuardVariable is the environment variable that turns a second copy of the
// program into a guard for the first, whose process ID it holds. The guard
// kills that process when its own standard input ends. Given a pipe, that is
// when the process at the other end dies, on every system.
const GuardVariable = "DOWNHILL_GUARD"

func guard(pid string) (status int) {
	number, err := strconv.Atoi(pid)
	if err != nil || number <= 0 {
		return 2
	}
	process, err := os.FindProcess(number)
	if err != nil {
		return 0 // It has ended already.
	}
	_, _ = io.Copy(io.Discard, os.Stdin) // A broken pipe is an end too.
	_ = process.Kill()
	return 0
}
