package kernel

import (
	"encoding/binary"
	"math/bits"
	"unsafe"

	"github.com/downhill/downhill/internal/slot"
)

// Flags is the state of one slot. It moves with the node. A gap has none, but for Moved,
// which means nothing there.
type Flags = uint8

const (
	// Moved says that the node's world, and its subtree's, is stale. Compose clears it.
	Moved Flags = 1 << iota
	// Turned says that more than the position changed. In a Posed node, the pose is then
	// newer than the local matrix. Compose clears it.
	Turned
	// Posed says that the node has a pose, and not only a matrix.
	Posed
	// Pivoted says that a posed node has a pivot.
	Pivoted
	// OwnLinear says that the world takes A, B, C and D from the local matrix alone.
	OwnLinear
	// OwnOffset says the same of TX and TY. It comes only with OwnLinear.
	OwnOffset
	// Concealed says that the node, or an ancestor, is hidden.
	Concealed
	// Detached says that the node is not beneath the root.
	Detached
)

// EveryByte repeats a byte through a word when multiplied with it.
const EveryByte = 0x0101010101010101

// TileFlags is the flags of one tile.
type TileFlags [Lanes]Flags

// FlagsOf returns the flags of a tile.
func (c *Columns) FlagsOf(tile slot.Tile) *TileFlags { return (*TileFlags)(c.Flags[tile.First():]) }

func (f *TileFlags) words() (low, high uint64) {
	return binary.LittleEndian.Uint64(f[:8]), binary.LittleEndian.Uint64(f[8:])
}

// With returns the mask of the lanes that have the given single flag.
func (f *TileFlags) With(flag Flags) uint16 {
	const gatherBits = 0x0102040810204080
	low, high := f.words()
	shift := bits.TrailingZeros8(flag) & 7
	return uint16(low>>shift&EveryByte*gatherBits>>56 | high>>shift&EveryByte*gatherBits>>56<<8)
}

// Any reports whether some lane has one of the flags.
func (f *TileFlags) Any(flags Flags) bool {
	// The order of the bytes is of no matter here, and in WebAssembly words loads them one by one.
	words := (*[2]uint64)(unsafe.Pointer(f))
	return (words[0]|words[1])&(uint64(flags)*EveryByte) != 0
}

func (f *TileFlags) clear(flags Flags, lanes uint16) {
	low, high := f.words()
	binary.LittleEndian.PutUint64(f[:8], low&^(uint64(flags)*bytesOf(uint8(lanes))))
	binary.LittleEndian.PutUint64(f[8:], high&^(uint64(flags)*bytesOf(uint8(lanes>>8))))
}

// bytesOf returns a word that has a 1 in the byte of each lane of a mask.
func bytesOf(lanes uint8) uint64 {
	const ownBit = 0x8040201008040201
	return (uint64(lanes)*EveryByte&ownBit + 0x7f*EveryByte) >> 7 & EveryByte
}

// SetAll sets a flag in each of the slots, eight at a time.
func SetAll(slots []Flags, flag Flags) {
	for ; len(slots) >= 8; slots = slots[8:] {
		binary.LittleEndian.PutUint64(slots, binary.LittleEndian.Uint64(slots)|uint64(flag)*EveryByte)
	}
	for i := range slots {
		slots[i] |= flag
	}
}
