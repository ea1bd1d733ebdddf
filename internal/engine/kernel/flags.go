package kernel

import (
	"encoding/binary"
	"math/bits"
)

// Flags is the state of one slot. It moves with the node.
type Flags = uint8

const (
	// Moved says that the node's world, and its subtree's, is stale. Compose clears it.
	Moved Flags = 1 << iota
	// Turned says that more than the offset changed. In a Posed node, the pose is then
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

// With returns the mask of the lanes that have the given single flag.
func (t *Table) With(flag Flags) uint16 {
	const gatherBits = 0x0102040810204080
	shift := bits.TrailingZeros8(flag) & 7
	low := binary.LittleEndian.Uint64(t.Flags[:8]) >> shift & EveryByte
	high := binary.LittleEndian.Uint64(t.Flags[8:]) >> shift & EveryByte
	return uint16(low*gatherBits>>56 | high*gatherBits>>56<<8)
}

// Any reports whether some lane has one of the flags.
func (t *Table) Any(flags Flags) bool {
	return (binary.LittleEndian.Uint64(t.Flags[:8])|binary.LittleEndian.Uint64(t.Flags[8:]))&(uint64(flags)*EveryByte) != 0
}

// LaneBytes picks some of a table's flags: it has a byte of 1 for each of those lanes.
type LaneBytes struct{ low, high uint64 }

// lanesBelow holds the lanes below each number.
var lanesBelow = func() (table [2 * Lanes]LaneBytes) {
	for n := range Lanes + 1 {
		table[n] = LaneBytes{uint64(EveryByte) >> (64 - 8*min(n, 8)), uint64(EveryByte) >> (64 - 8*max(n-8, 0))}
	}
	return table
}()

// LanesFrom returns count lanes from first on.
func LanesFrom(first, count int) LaneBytes {
	before, upTo := &lanesBelow[first&(Lanes-1)], &lanesBelow[(first+count)&(2*Lanes-1)]
	return LaneBytes{upTo.low ^ before.low, upTo.high ^ before.high}
}

// AnyIn reports whether one of the lanes has the flag.
func (t *Table) AnyIn(lanes LaneBytes, flag Flags) bool {
	le := binary.LittleEndian
	return le.Uint64(t.Flags[:8])&(lanes.low*uint64(flag))|le.Uint64(t.Flags[8:])&(lanes.high*uint64(flag)) != 0
}

// AllIn reports whether all of the lanes have the flag.
func (t *Table) AllIn(lanes LaneBytes, flag Flags) bool {
	le := binary.LittleEndian
	return lanes.low*uint64(flag)&^le.Uint64(t.Flags[:8])|lanes.high*uint64(flag)&^le.Uint64(t.Flags[8:]) == 0
}

// Change clears and then sets flags in the lanes.
func (t *Table) Change(lanes LaneBytes, unset, set Flags) {
	le := binary.LittleEndian
	le.PutUint64(t.Flags[:8], le.Uint64(t.Flags[:8])&^(lanes.low*uint64(unset))|lanes.low*uint64(set))
	le.PutUint64(t.Flags[8:], le.Uint64(t.Flags[8:])&^(lanes.high*uint64(unset))|lanes.high*uint64(set))
}
