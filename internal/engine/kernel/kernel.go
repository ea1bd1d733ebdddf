package kernel

import (
	"os"
	"strings"
)

//go:generate go run -tags purego ./gen

// Kernel is one implementation of the loops.
type Kernel uint8

// The kernels. Only those in [Available] may be called.
const (
	Go Kernel = iota
	// Vector is AVX2, NEON or WebAssembly's vectors, by the build.
	Vector
)

// EnvName is the environment variable that forces a kernel.
const EnvName = "DOWNHILL_KERNEL"

// String returns the name by which [EnvName] selects k.
func (k Kernel) String() string { return [...]string{"go", vectorName}[k] }

// Available returns the kernels that run on this processor, the fastest last.
func Available() []Kernel {
	if hasVectors() {
		return []Kernel{Go, Vector}
	}
	return []Kernel{Go}
}

// Chosen returns the fastest kernel, unless [EnvName] names the plain one.
func Chosen() Kernel {
	if !hasVectors() || strings.EqualFold(strings.TrimSpace(os.Getenv(EnvName)), Go.String()) {
		return Go
	}
	return Vector
}
