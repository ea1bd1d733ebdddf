// Package watchdog ends the program that starts it when that program runs
// away: when it uses too much memory, or outlives whoever could stop it. Every
// check and notebook cell is linked with it.
//
// In a program that stands still it keeps no timer and no waiting goroutine,
// since either would keep the runtime from noticing a deadlock.
//
// Its names are not promised and may change in any release.
package watchdog

import "os"

// Start sets the limits, and waits for a byte on standard input, which says that
// the program has a guard. In the guard it never returns: see [GuardVariable].
func Start() {
	if pid := os.Getenv(GuardVariable); pid != "" {
		os.Exit(guard(pid))
	}
	limitMemory()
	if _, err := os.Stdin.Read(make([]byte, 1)); err != nil {
		os.Exit(2)
	}
}
