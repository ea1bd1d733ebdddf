// Package prefetch asks the processor for memory ahead of its use. Edits touch
// scattered places, and each would otherwise wait for its cache misses alone.
package prefetch

import "unsafe"

const lineSize = 64

// Of starts to fetch *p into the cache, and returns at once.
func Of[T any](p *T) { lines(unsafe.Pointer(p), (unsafe.Sizeof(*p)+lineSize-1)/lineSize) }
