package kernel

import (
	"unsafe"

	"github.com/downhill/downhill/affine"
)

// Follower is the part of a bulk setter that keeps pace with the slots: as long as the
// next handles are live, and are exactly the nodes of the next tile, it sets that tile
// whole. Only AVX-512 has it. With other kernels, and wherever it stops, the caller
// sets runs of slots in Go, with the same result.
type Follower struct {
	columns     *Columns
	generations *uint32
	handles     unsafe.Pointer
	values      unsafe.Pointer
	left        int
	tile        int
}

// Follow starts at a tile. H must be an ID and a generation, 32 bits each, and there is
// one value for each handle: a rotation, or a position. It returns how many it set, and
// the tile at which it stopped. It sets the nodes' flags, but marks no tile.
func Follow[H any, V float32 | affine.Vec](k Kernel, c *Columns, tile int, generations []uint32, handles []H, values []V) (set, end int) {
	if k != AVX512 || len(handles) < Lanes {
		return 0, tile
	}
	if unsafe.Sizeof(handles[0]) != 8 || len(values) != len(handles) || len(generations) < len(c.Slots) {
		panic("kernel: Follow: the slices do not fit together")
	}
	f := Follower{c, &generations[0], unsafe.Pointer(&handles[0]), unsafe.Pointer(&values[0]), len(handles), tile}
	followTiles(&f, unsafe.Sizeof(values[0]) == 4)
	return len(handles) - f.left, f.tile
}
