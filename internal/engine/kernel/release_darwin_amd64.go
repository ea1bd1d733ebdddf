//go:build !purego

package kernel

import "syscall"

// darwinRelease returns the version of the system's kernel, or "" if that is not to be had.
func darwinRelease() (release string, isDarwin bool) {
	release, _ = syscall.Sysctl("kern.osrelease")
	return release, true
}
