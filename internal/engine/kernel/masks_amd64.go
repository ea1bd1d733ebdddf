//go:build !purego

package kernel

import "fmt"

// keepsMasks reports whether the system leaves AVX-512's mask registers as they were after a
// signal, which Go sends all the time. Darwin does from 21.3, which is macOS 12.2: see
// https://go.dev/issue/49233.
func keepsMasks(release string, isDarwin bool) bool {
	if !isDarwin {
		return true
	}
	var major, minor int
	_, err := fmt.Sscanf(release, "%d.%d", &major, &minor)
	return err == nil && (major > 21 || major == 21 && minor >= 3)
}
