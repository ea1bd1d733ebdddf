package kernel

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/slot"
)

// Sum is a checksum in two halves, which vector lanes can add up.
type Sum [2]uint32

// Add returns the checksum of two sets of nodes together.
func (s Sum) Add(t Sum) Sum { return Sum{s[0] + t[0], s[1] + t[1]} }

// The constants of the checksum, which peers compare: a change breaks that between releases.
const (
	MixFactor = 0x9e3779b1
	MixShift  = 15
	// SummedFlags are those that a user has set.
	SummedFlags = Posed | OwnLinear | OwnOffset
	// NoBounds is each number of the local box of a node that has none.
	NoBounds = 0x7fc00000
)

func mix(h, word uint32) uint32 {
	h = (h ^ word) * MixFactor
	return h ^ h>>MixShift
}

// SlotChecksum says what every kernel adds up for each node.
func (c *Columns) SlotChecksum(s slot.Slot) Sum {
	tile, lane := Locate(s)
	l, flags := c.Local[tile].Lane(lane), c.Flags[s]
	linear, pivot := [...]float32{l.A, l.B, l.C, l.D}, c.Pivot(s)
	if flags&Posed != 0 {
		p := &c.Poses[tile]
		linear = [...]float32{p.Rotation[lane], p.ScaleX[lane], p.ScaleY[lane], p.Skew[lane]}
	}
	box := noBoundsTile.Lane(0)
	if c.LocalBoxes != nil {
		box = c.LocalBoxes[tile].Lane(lane)
	}
	first := mix(uint32(c.IDs[s]), 0)
	second := mix(first, uint32(flags&SummedFlags))
	for _, x := range [...]float32{l.TX, l.TY, linear[0], linear[1], linear[2], linear[3]} {
		first = mix(first, math.Float32bits(x))
	}
	for _, x := range [...]float32{pivot.X, pivot.Y, box.MinX, box.MinY, box.MaxX, box.MaxY} {
		second = mix(second, math.Float32bits(x))
	}
	first = mix(first, second)
	return Sum{first, mix(second, bits.RotateLeft32(first, 16))}
}

// noBoundsTile stands in for each array that is not in use.
var noBoundsTile = func() (t Boxes) {
	for lane := range Lanes {
		t.Set(lane, NoBoundsBox())
	}
	return t
}()

// ChecksumJob is what the vector kernel adds up.
type ChecksumJob struct {
	Columns              *Columns
	Span                 Span
	Poses, Pivots, Boxes optionalTiles
	Sums                 [2][8]uint32
}

// optionalTiles is an array or, if that is not in use, one tile of size 0.
type optionalTiles struct {
	Start    unsafe.Pointer
	TileSize int
}

func (a Flat) optional() optionalTiles {
	if a.Columns == nil {
		return optionalTiles{unsafe.Pointer(&noBoundsTile), 0}
	}
	return optionalTiles{unsafe.Pointer(&a.Columns[0]), a.Width * int(unsafe.Sizeof(Column{}))}
}

// Checksum returns the sum of SlotChecksum over the nodes of a span.
func (k Kernel) Checksum(c *Columns, span Span) (sum Sum) {
	checkSpans([]Span{span}, len(c.World))
	if k == Go {
		return checksumGo(c, span)
	}
	job := ChecksumJob{Columns: c, Span: span, Poses: c.Poses.Flat().optional(), Pivots: c.Pivots.Flat().optional(), Boxes: c.LocalBoxes.Flat().optional()}
	checksumVector(&job)
	for lane := range job.Sums[0] {
		sum = sum.Add(Sum{job.Sums[0][lane], job.Sums[1][lane]})
	}
	return sum
}

// checksumGo is SlotChecksum for a tile at a time, in which the lanes do not wait for each other.
func checksumGo(c *Columns, span Span) (sum Sum) {
	for tile := span.Start; tile < span.End; tile++ {
		local, flags, ids, boxes := &c.Local[tile], c.FlagsOf(tile), (*[Lanes]slot.ID)(c.IDs[tile.First():]), &noBoundsTile
		if c.LocalBoxes != nil {
			boxes = &c.LocalBoxes[tile]
		}
		for lanes := c.Taken[tile]; lanes != 0; lanes &= lanes - 1 {
			lane := bits.TrailingZeros16(lanes) & (Lanes - 1)
			l, box, linear := local.Lane(lane), boxes.Lane(lane), &local.A[lane]
			if flags[lane]&Posed != 0 {
				linear = &c.Poses[tile].Rotation[lane]
			}
			var pivot affine.Vec
			if flags[lane]&Pivoted != 0 {
				pivot = PairAt(&c.Pivots[tile].X[lane]).Get()
			}
			four := (*LaneBox)(unsafe.Pointer(linear))
			first := mix(uint32(ids[lane]), 0)
			second := mix(first, uint32(flags[lane]&SummedFlags))
			first, second = mixTwo(first, l.TX, l.TY), mixTwo(second, pivot.X, pivot.Y)
			first, second = mixTwo(first, four.MinX, four.MinY), mixTwo(second, box.MinX, box.MinY)
			first, second = mixTwo(first, four.MaxX, four.MaxY), mixTwo(second, box.MaxX, box.MaxY)
			first = mix(first, second)
			sum[0] += first
			sum[1] += mix(second, bits.RotateLeft32(first, 16))
		}
	}
	return sum
}

func mixTwo(h uint32, x, y float32) uint32 {
	return mix(mix(h, math.Float32bits(x)), math.Float32bits(y))
}
