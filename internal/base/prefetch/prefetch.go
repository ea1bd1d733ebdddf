// Package prefetch asks the processor for memory ahead of its use. Edits touch
// scattered places, and each would otherwise wait for its cache misses alone.
package prefetch

import "unsafe"

const lineSize = 64

// Of starts to fetch *p into the cache, and returns at once.
func Of[T any](p *T) { lines(unsafe.Pointer(p), (unsafe.Sizeof(*p)+lineSize-1)/lineSize) }

// All is [Of] for each element of s, which is not empty.
func All[T any](s []T) {
	lines(unsafe.Pointer(&s[0]), (uintptr(len(s))*unsafe.Sizeof(s[0])+lineSize-1)/lineSize)
}
