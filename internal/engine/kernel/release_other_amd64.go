//go:build !purego && !darwin

package kernel

func darwinRelease() (release string, isDarwin bool) { return "", false }
