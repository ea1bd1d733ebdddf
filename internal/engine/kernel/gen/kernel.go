package main

import (
	"math/bits"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	. "github.com/downhill/downhill/internal/engine/kernel/gen/vec"
)

var kernelRoutines = []Routine{
	{Name: "composeVector", Describe: compose},
	{Name: "composeStreamsVector", Describe: composeStreams},
	{Name: "composeShortVector", Describe: composeShort},
	{Name: "boundVector", Describe: bound},
	{Name: "encloseVector", Describe: enclose},
	{Name: "overlapVector", Describe: overlap},
	{Name: "copySlotsVector", Describe: copySlots},
	{Name: "checksumVector", Describe: checksum},
	{Name: "setPositionsVector", Describe: bulk[affine.Vec](setPositions)},
	{Name: "setRotationsVector", Describe: bulk[float32](setPoseColumns(colRotation))},
	{Name: "setScalesVector", Describe: bulk[affine.Vec](setPoseColumns(colScaleX))},
	{Name: "setPosesVector", Describe: bulk[affine.Pose](setPoses)},
	{Name: "setLocalsVector", Describe: bulk[affine.Matrix](setLocals)},
	{Name: "getWorldsVector", Describe: bulk[affine.Matrix](getWorlds)},
	{Name: "listWorldsVector", Describe: listWorlds},
}

// A part is the slots of a tile that one vector holds.
const parts = kernel.Lanes / Lanes

// The columns of a tile of matrices.
const (
	colA = iota
	colB
	colC
	colD
	colTX
	colTY
	matrixColumns
)

// The columns of a tile of poses, of pivots and of boxes.
const (
	colRotation, colX, colMinX = iota, iota, iota
	colScaleX, colY, colMinY
	colScaleY, _, colMaxX
	colSkew, _, colMaxY
)

// column returns the address of a column, given that of the same lanes in a tile's first.
func column(first Ptr, number int) Ptr {
	return As[float32](As[kernel.Column](first).Add(Const(number)))
}

// partOf returns the address of a part in a tile's first column.
func partOf(tile Ptr, part int) Ptr { return tile.Bytes(4 * Lanes * part) }

// slotIn returns the address of a slot in the first column of a slice of tiles.
func slotIn(tiles Ptr, slot Int) Ptr {
	return As[float32](tiles.Index(slot.Shr(Const(4)))).Add(slot.And(Const(kernel.Lanes - 1))).Held()
}

// takenIn returns the lanes that hold a node, in the part that begins at a slot.
func takenIn(columns Ptr, first Int) Int {
	return As[uint8](columns.Field("Taken").Deref()).Add(first.Shr(Const(3))).Int()
}

// flagged returns the mask of the lanes that have a flag.
func flagged(flags Vec, flag kernel.Flags) Vec { return flags.HasBit(bits.TrailingZeros8(flag)) }

// eachTile runs a body for the tiles of so many spans.
func eachTile(first Ptr, count Int, body func(tile Int)) {
	Each(first, count, func(span Ptr) { For(span.Field("Start").Int(), span.Field("End").Int(), 1, body) })
}
