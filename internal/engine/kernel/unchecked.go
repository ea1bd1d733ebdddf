package kernel

import (
	"math/bits"
	"unsafe"
)

// Reach is the length of an unchecked array. With 64 bits it is above any 32-bit index, so the
// compiler checks none; with 32 it is more nodes than memory holds.
const Reach = 1 << (25 + 7*(bits.UintSize/64))

// Unchecked returns the memory of a slice as an array that needs no bounds checks, which were
// a third of the instructions of a call for one node. The caller answers for every index.
//
//go:nocheckptr
func Unchecked[T any](s []T) *[Reach]T { return (*[Reach]T)(unsafe.Pointer(unsafe.SliceData(s))) }

// Unchecked is [Unchecked] for tiles.
//
//go:nocheckptr
func (t Tiles[T]) Unchecked() *[Reach / Lanes]T {
	return (*[Reach / Lanes]T)(unsafe.Pointer(unsafe.SliceData(t)))
}

// UncheckedSlots is [Unchecked] for the slots, as the numbers by which arrays are indexed.
//
//go:nocheckptr
func (c *Columns) UncheckedSlots() *[Reach]uint32 {
	return (*[Reach]uint32)(unsafe.Pointer(unsafe.SliceData(c.Slots)))
}
