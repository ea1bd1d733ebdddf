package kernel

import (
	"unsafe"

	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/slot"
)

// Tiles is a slice of tiles that hold nothing but an even number of columns, at most six.
type Tiles[T Matrices | Poses | Pivots | Boxes] []T

// Array is [Tiles] of any type.
type Array interface {
	// Resize sets the number of tiles, and keeps what lies in them.
	Resize(tiles int)
	// Flat returns the memory of the tiles.
	Flat() Flat
}

// Flat is tiles as one row of columns, Width for each tile. Columns is nil if they are.
type Flat struct {
	Columns []Column
	Width   int
}

// Resize implements [Array]. With 0 it makes t nil.
func (t *Tiles[T]) Resize(tiles int) {
	*t = grow.Exactly(*t, tiles)
	if tiles == 0 {
		*t = nil
	}
}

// Flat implements [Array].
func (t *Tiles[T]) Flat() Flat {
	width := int(unsafe.Sizeof((*t)[0]) / unsafe.Sizeof(Column{}))
	return Flat{unsafe.Slice((*Column)(unsafe.Pointer(unsafe.SliceData(*t))), len(*t)*width), width}
}

// Movable is all that goes with a node from slot to slot. Each array has a tile for every 16 flags.
type Movable struct {
	Arrays []Flat
	Flags  []Flags
}

// Copy copies count neighbouring slots, at least one. The two ranges may overlap.
func (k Kernel) Copy(m *Movable, to, from, count slot.Slot) {
	if min(to, from, count-1) < 0 || int(max(to, from))+int(count) > len(m.Flags) {
		panic("kernel: a copy lies outside the columns")
	}
	if k == Vector && count <= MaxSlots {
		copySlotsVector(m, int(to), int(from), int(count))
	} else {
		copySlotsGo(m, to, from, count)
	}
}

func copySlotsGo(m *Movable, to, from, count slot.Slot) {
	copy(m.Flags[to:to+count], m.Flags[from:])
	for count > 0 {
		// A piece lies within one tile on both sides. The first is that which no other needs to read.
		offset, piece := slot.Slot(0), min(count, Lanes-max(to&15, from&15))
		if to > from {
			piece = min(count, 1+min((to+count-1)&15, (from+count-1)&15))
			offset = count - piece
		}
		if piece == Lanes {
			piece = count &^ (Lanes - 1)
			if to > from {
				offset = count - piece
			}
			for _, a := range m.Arrays {
				copy(a.Columns[int(to+offset)/Lanes*a.Width:], a.Columns[int(from+offset)/Lanes*a.Width:][:int(piece)/Lanes*a.Width])
			}
		} else {
			copyLanes(m.Arrays, to+offset, from+offset, piece)
		}
		count -= piece
		if to <= from {
			to, from = to+piece, from+piece
		}
	}
}

func copyLanes(arrays []Flat, to, from, count slot.Slot) {
	for _, a := range arrays {
		target, source := a.Columns[int(to>>4)*a.Width:][:a.Width], a.Columns[int(from>>4)*a.Width:][:a.Width]
		for i := range count {
			if to > from {
				i = count - 1 - i
			}
			copyNumbers(unsafe.Pointer(&target[0][(to+i)&15]), Lanes, unsafe.Pointer(&source[0][(from+i)&15]), Lanes, a.Width)
		}
	}
}

// copyNumbers copies count numbers, which is even, that lie at the given strides.
func copyNumbers(to unsafe.Pointer, toStride int, from unsafe.Pointer, fromStride, count int) {
	for i := 0; i < 4*count; i += 8 {
		*(*uint32)(unsafe.Add(to, i*toStride)) = *(*uint32)(unsafe.Add(from, i*fromStride))
		*(*uint32)(unsafe.Add(to, (i+4)*toStride)) = *(*uint32)(unsafe.Add(from, (i+4)*fromStride))
	}
}

// Rearrange gives slot s what lay in slot from[s], unless that is negative. It overwrites
// scratch, which is at least as large.
func (a Flat) Rearrange(from []int32, scratch Flat) {
	// A node's numbers are one cache line as a record, and up to six in a tile.
	records := unsafe.Slice(&scratch.Columns[0][0], len(scratch.Columns)*Lanes)[:len(from)*a.Width]
	for at := range from {
		copyNumbers(unsafe.Pointer(&records[at*a.Width]), 1, unsafe.Pointer(&a.Columns[at>>4*a.Width][at&15]), Lanes, a.Width)
	}
	for at, source := range from {
		if source >= 0 {
			copyNumbers(unsafe.Pointer(&a.Columns[at>>4*a.Width][at&15]), Lanes, unsafe.Pointer(&records[int(source)*a.Width]), 1, a.Width)
		}
	}
}

// RearrangeFlags is [Flat.Rearrange] for the flags, of which a gap gets none.
func RearrangeFlags(flags []Flags, from []int32, scratch Flat) {
	old := unsafe.Slice((*Flags)(unsafe.Pointer(&scratch.Columns[0])), len(scratch.Columns)*Lanes)[:len(from)+1]
	old[0] = 0
	copy(old[1:], flags)
	for at, source := range from {
		flags[at] = old[source+1]
	}
}
