// Package testenv finds what some tests need from outside the module. Without
// it a test skips with the reason; in CI, where all is installed, it fails.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Missing skips the test for want of something, or fails it in CI.
func Missing(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

// ModuleRoot returns the top folder of the checkout, from any module inside it.
func ModuleRoot() (string, error) {
	dir, err := os.Getwd()
	for err == nil {
		if _, err := os.Stat(filepath.Join(dir, "internal", "lab", "testenv")); err == nil {
			return dir, nil
		}
		if filepath.Dir(dir) == dir {
			return "", os.ErrNotExist
		}
		dir = filepath.Dir(dir)
	}
	return "", err
}

// Cases returns the path of a file or folder in ../shared/cases, the inputs
// with outside answers that lie beside the checkout.
func Cases(t testing.TB, name ...string) string {
	t.Helper()
	root, err := ModuleRoot()
	if err != nil {
		Missing(t, "needs the checkout: %v", err)
	}
	path := filepath.Join(append([]string{root, "..", "shared", "cases"}, name...)...)
	if _, err := os.Stat(path); err != nil {
		Missing(t, "needs the shared cases beside the checkout: %v", err)
	}
	return path
}

// Program returns the path of the first of the named programs that is on PATH.
func Program(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Missing(t, "needs one of %v on PATH", names)
	return ""
}
