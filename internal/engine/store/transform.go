package store

import (
	"unsafe"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// The calls that take a Handle are those of every frame. They check it themselves and call
// nothing in the usual case, and the first few are small enough for the compiler to inline.

// setPositionError is a DeadError that takes less of the budget for inlining.
type setPositionError Handle

func (d setPositionError) Error() string {
	return DeadError{"SetPosition", Handle(d)}.Error()
}

// SetPosition moves a node, and leaves the rest of its pose or matrix.
func (s *Store) SetPosition(h Handle, p affine.Vec) {
	if s.lives[min(h.id, s.lastID)] != h.generation {
		panic(setPositionError(h))
	}
	at := s.slots[h.id]
	(*kernel.Pair)(unsafe.Pointer(&s.locals[at>>4].TX[at&15])).Set(p)
	if s.flags[at]&kernel.Moved == 0 {
		s.flags[at] |= kernel.Moved
		s.moved = append(s.moved, slot.ID(h.id))
	}
}

// Slot returns the slot of a node, or panics in the name of call.
func (s *Store) Slot(call string, h Handle) slot.Slot {
	if s.lives[min(h.id, s.lastID)] != h.generation {
		panic(DeadError{call, h})
	}
	return slot.Slot(s.slots[h.id])
}

// Position returns the position in a slot.
func (s *Store) Position(at slot.Slot) affine.Vec {
	return kernel.PairAt(&s.locals[uint32(at)>>4].TX[at&15]).Get()
}

// SetRotation sets a node's rotation.
func (s *Store) SetRotation(h Handle, r float32) {
	at := uint32(s.Slot("SetRotation", h))
	flags := &s.flags[at]
	if *flags&kernel.Posed == 0 {
		s.turn(h.ID())
	} else if *flags&kernel.Moved == 0 {
		s.moved = append(s.moved, h.ID())
	}
	*flags |= kernel.Moved | kernel.Turned
	s.poses[at>>4].Rotation[at&15] = r
}

// SetScale sets a live node's scale.
func (s *Store) SetScale(id slot.ID, scale affine.Vec) {
	at := s.turn(id)
	kernel.PairAt(&s.c.Poses[at.Tile()].ScaleX[at&15]).Set(scale)
}

// SetSkew sets a live node's skew.
func (s *Store) SetSkew(id slot.ID, skew float32) {
	at := s.turn(id)
	s.c.Poses[at.Tile()].Skew[at&15] = skew
}

// turn comes before a change of a node's pose, and returns its slot. A node with only a
// matrix is decomposed first.
func (s *Store) turn(id slot.ID) slot.Slot {
	at := s.c.Slots[id]
	if s.c.Flags[at]&kernel.Posed == 0 {
		s.SetPose(id, new(s.Pose(at)))
	}
	s.touch(id, at, 0, kernel.Turned)
	return at
}

// touch makes a node stale, and changes its other flags.
func (s *Store) touch(id slot.ID, at slot.Slot, unset, set kernel.Flags) {
	flags := &s.c.Flags[at]
	if *flags&kernel.Moved == 0 {
		s.moved = append(s.moved, id)
	}
	*flags = *flags&^unset | set | kernel.Moved
}

// SetLocal replaces a live node's matrix and discards its pose.
func (s *Store) SetLocal(id slot.ID, m *affine.Matrix) {
	at := s.c.Slots[id]
	s.c.Local[at.Tile()].CopyFrom(int(at), m)
	s.touch(id, at, kernel.Posed|kernel.Pivoted, kernel.Turned)
}

// SetPose replaces a live node's pose. The kernel makes the matrix.
func (s *Store) SetPose(id slot.ID, p *affine.Pose) {
	at := s.c.Slots[id]
	tile, lane := kernel.Locate(at)
	if s.c.Poses == nil {
		s.use(&s.c.Poses)
	}
	poses, flags := &s.c.Poses[tile], kernel.Posed|kernel.Turned
	poses.Rotation[lane], poses.ScaleX[lane], poses.ScaleY[lane], poses.Skew[lane] = p.Rotation, p.Scale.X, p.Scale.Y, p.Skew
	kernel.PairAt(&s.c.Local[tile].TX[lane]).Set(p.Position)
	if kernel.HasPivot(p.Pivot) {
		if s.c.Pivots == nil {
			s.use(&s.c.Pivots)
		}
		kernel.PairAt(&s.c.Pivots[tile].X[lane]).Set(p.Pivot)
		flags |= kernel.Pivoted
	}
	s.touch(id, at, kernel.Pivoted, flags)
}

// HasPose reports whether the node in a slot has a pose rather than a raw matrix.
func (s *Store) HasPose(at slot.Slot) bool { return s.flags[uint32(at)]&kernel.Posed != 0 }

// Pose returns the pose in a slot, or else the decomposition of its matrix.
func (s *Store) Pose(at slot.Slot) (p affine.Pose) {
	if !s.HasPose(at) {
		return s.Local(at).Pose()
	}
	s.c.ReadPose(&p, at)
	return p
}

// Rotation returns the Rotation of Pose.
func (s *Store) Rotation(h Handle) float32 {
	at := s.Slot("Rotation", h)
	if !s.HasPose(at) {
		return s.Pose(at).Rotation
	}
	return s.poses[uint32(at)>>4].Rotation[at&15]
}

// Scale returns the Scale of Pose.
func (s *Store) Scale(h Handle) affine.Vec {
	at := s.Slot("Scale", h)
	if !s.HasPose(at) {
		return s.Pose(at).Scale
	}
	return kernel.PairAt(&s.c.Poses[at.Tile()].ScaleX[at&15]).Get()
}

// Pivot returns the Pivot of Pose.
func (s *Store) Pivot(at slot.Slot) affine.Vec { return s.c.Pivot(at) }

// ReadLocal sets m to the local matrix in a slot.
func (s *Store) ReadLocal(m *affine.Matrix, at slot.Slot) { s.c.ReadLocal(m, at) }

// Local returns what ReadLocal reads.
func (s *Store) Local(at slot.Slot) (m affine.Matrix) {
	s.c.ReadLocal(&m, at)
	return m
}

// Inheritance is what a node takes from its parent, numbered as in package scenegraph.
type Inheritance = uint8

var ownFlags = [...]kernel.Flags{0, kernel.OwnLinear, kernel.OwnLinear | kernel.OwnOffset}

// SetInheritance sets what a live node takes from its parent.
func (s *Store) SetInheritance(id slot.ID, inherit Inheritance) {
	at := s.c.Slots[id]
	s.touch(id, at, kernel.OwnLinear|kernel.OwnOffset, ownFlags[inherit]|kernel.Turned)
}

// Inheritance returns what the node in a slot takes from its parent.
func (s *Store) Inheritance(at slot.Slot) Inheritance {
	return s.c.Flags[at]/kernel.OwnLinear&1 + s.c.Flags[at]/kernel.OwnOffset&1
}

// Presence is what a node gets from all its ancestors besides the transform. It is 0 for
// one that is drawn.
type Presence kernel.Flags

// The reasons why a node is not drawn.
const (
	Concealed = Presence(kernel.Concealed)
	Detached  = Presence(kernel.Detached)
	Absent    = Concealed | Detached
)

// Presence returns the presence of the node in a slot.
func (s *Store) Presence(at slot.Slot) Presence { return Presence(s.flags[uint32(at)]) & Absent }

// SetPresence sets the presence of the node in a slot.
func (s *Store) SetPresence(at slot.Slot, presence Presence) {
	s.c.Flags[at] = s.c.Flags[at]&^kernel.Flags(Absent) | kernel.Flags(presence)
	s.markTile(at)
}
