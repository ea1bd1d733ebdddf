package main

import (
	"unsafe"

	"github.com/downhill/downhill/internal/engine/kernel"
)

// Where things lie in the kernel's types, on a 64-bit machine.
const (
	atSlots      = int(unsafe.Offsetof(kernel.Columns{}.Slots))
	atIDs        = int(unsafe.Offsetof(kernel.Columns{}.IDs))
	atTaken      = int(unsafe.Offsetof(kernel.Columns{}.Taken))
	atFlags      = int(unsafe.Offsetof(kernel.Columns{}.Flags))
	atTables     = int(unsafe.Offsetof(kernel.Columns{}.Tables))
	atLocal      = int(unsafe.Offsetof(kernel.Columns{}.Local))
	atWorld      = int(unsafe.Offsetof(kernel.Columns{}.World))
	atPoses      = int(unsafe.Offsetof(kernel.Columns{}.Poses))
	atPivots     = int(unsafe.Offsetof(kernel.Columns{}.Pivots))
	atLocalBoxes = int(unsafe.Offsetof(kernel.Columns{}.LocalBoxes))
	atWorldBoxes = int(unsafe.Offsetof(kernel.Columns{}.WorldBoxes))

	atLive   = int(unsafe.Offsetof(kernel.Table{}.Live))
	atInside = int(unsafe.Offsetof(kernel.Table{}.Inside))
	atOuter  = int(unsafe.Offsetof(kernel.Table{}.Outer))
	atSpine  = int(unsafe.Offsetof(kernel.Table{}.Spine))
	atHeads  = int(unsafe.Offsetof(kernel.Table{}.Heads))
	atChain  = int(unsafe.Offsetof(kernel.Table{}.Chain))
	atLevels = int(unsafe.Offsetof(kernel.Table{}.Levels))
	atUp     = int(unsafe.Offsetof(kernel.Table{}.Up))

	columnSize   = int(unsafe.Sizeof(kernel.Column{}))
	tableSize    = int(unsafe.Sizeof(kernel.Table{}))
	matricesSize = int(unsafe.Sizeof(kernel.Matrices{}))
	pivotsSize   = int(unsafe.Sizeof(kernel.Pivots{}))
	// Poses and Boxes are four columns each.
	quadSize  = 4 * columnSize
	sliceSize = int(unsafe.Sizeof(kernel.Slice{}))
	spanSize  = int(unsafe.Sizeof(kernel.Span{}))
)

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

const signBit = 1 << 31
