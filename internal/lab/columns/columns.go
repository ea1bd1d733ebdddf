// Package columns makes random columns for the tests of the engine's loops.
package columns

import (
	"math"
	"math/rand/v2"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// Scene is a random forest in tiles, and the answers computed one node at a time.
type Scene struct {
	kernel.Columns
	Worlds []affine.Matrix // by slot
	Nodes  int
}

// Random returns a forest with gaps, every flag, and now and then a number that is out of the ordinary.
func Random(r *rand.Rand, tiles int) *Scene {
	s := &Scene{Worlds: make([]affine.Matrix, tiles*kernel.Lanes)}
	s.Taken, s.Local, s.World = make([]uint16, tiles), make([]kernel.Matrices, tiles), make([]kernel.Matrices, tiles)
	s.Poses, s.Pivots = make([]kernel.Poses, tiles), make([]kernel.Pivots, tiles)
	s.LocalBoxes, s.WorldBoxes = make([]kernel.Boxes, tiles), make([]kernel.Boxes, tiles)
	s.Slots, s.IDs = []slot.Slot{0}, make([]slot.ID, len(s.Worlds))
	s.Flags, s.Links = make([]kernel.Flags, len(s.Worlds)), []slot.Links{{}}
	s.Depths = grow.Filled(nil, len(s.Worlds), int32(slot.GapDepth))

	oddness := 20 << r.IntN(8)
	number := func() float32 {
		if r.IntN(oddness) == 0 {
			return []float32{0, math.Float32frombits(1 << 31), 1e-42, 3e38, -1e9, float32(math.Inf(1)), float32(math.NaN())}[r.IntN(7)]
		}
		return float32(r.Float32()*4) - 2
	}
	vec := func() affine.Vec { return affine.Vec{X: number(), Y: number()} }
	path := []slot.ID{0}
	deeper, gaps := min(r.IntN(110), 100), []int{0, 10, 90}[r.IntN(3)]
	// The vector kernel has a method of its own for a few levels.
	deepest := []int{2, 3, 4, 1000, 1000, 1000}[r.IntN(6)]
	// The vector kernel has other loops for nodes that all inherit everything.
	allInherit := r.IntN(2) == 0
	for at := range s.Worlds {
		if r.IntN(100) < gaps {
			continue
		}
		switch {
		case len(path) > deepest+1:
			path = path[:len(path)-1-r.IntN(8)/7]
		case len(path) > 260:
			path = path[:2]
		case r.IntN(100) >= deeper:
			path = path[:max(len(path)-1-r.IntN(4)/3*r.IntN(5), min(len(path), 2)-r.IntN(oddness)/(oddness-1), 1)]
		}
		id, parent := slot.ID(len(s.Links)), path[len(path)-1]
		s.IDs[at], s.Depths[at], s.Slots = id, int32(len(path)-1), append(s.Slots, slot.Slot(at))
		s.Links, path = append(s.Links, slot.Links{Parent: parent}), append(path, id)
		if before := s.Links[parent].Last; before != slot.None {
			s.Links[before].Next = id
		}
		s.Links[parent].Last = id

		tile, lane := kernel.Locate(slot.Slot(at))
		flags := []kernel.Flags{0, kernel.Moved | kernel.Turned | kernel.Concealed, kernel.Moved | kernel.Posed | kernel.Turned, kernel.Moved | kernel.Posed | kernel.Turned | kernel.Pivoted}[r.IntN(4)]
		if !allInherit && r.IntN(oddness) == 0 {
			flags |= kernel.OwnLinear | kernel.OwnOffset*kernel.Flags(r.IntN(2))
		}
		s.Flags[at] = flags
		local := affine.Matrix{A: number(), B: number(), C: number(), D: number(), TX: number(), TY: number()}
		s.Local[tile].CopyFrom(lane, &local)
		poses, pivots, corner := &s.Poses[tile], &s.Pivots[tile], vec()
		poses.Rotation[lane], poses.ScaleX[lane], poses.ScaleY[lane], poses.Skew[lane] = number()*5000, number(), number(), number()
		pivots.X[lane], pivots.Y[lane] = 1, number()
		s.LocalBoxes[tile].Set(lane, affine.Rect{Min: corner, Max: corner.Add(affine.Vec{X: float32(r.IntN(3)), Y: 1})})
		if flags&kernel.Posed != 0 {
			local = s.Pose(slot.Slot(at)).Matrix()
		}
		s.Worlds[at] = local
		switch {
		case parent == 0 || flags&kernel.OwnOffset != 0:
		case flags&kernel.OwnLinear != 0:
			origin := s.Worlds[s.Slots[parent]].Apply(local.Offset())
			s.Worlds[at].TX, s.Worlds[at].TY = origin.X, origin.Y
		default:
			s.Worlds[at] = s.Worlds[s.Slots[parent]].Mul(local)
		}
		s.Taken[tile] |= 1 << lane
		s.Nodes++
	}
	return s
}

// Pose returns that of a slot.
func (s *Scene) Pose(at slot.Slot) (p affine.Pose) {
	s.ReadPose(&p, at)
	return p
}

// Stored returns the world in a slot.
func (s *Scene) Stored(at int) (m affine.Matrix) {
	s.World[at/kernel.Lanes].CopyTo(&m, at)
	return m
}

// All returns one slice of all slots.
func (s *Scene) All() []kernel.Slice { return []kernel.Slice{{End: slot.Slot(len(s.IDs))}} }

// Bits returns those of some numbers, and the same for every NaN.
func Bits(numbers ...float32) (bits []uint32) {
	for _, x := range numbers {
		if math.IsNaN(float64(x)) {
			x = float32(math.NaN())
		}
		bits = append(bits, math.Float32bits(x))
	}
	return bits
}
