package store

import (
	"math"
	"unsafe"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

const (
	poseFlags = kernel.Posed | kernel.Pivoted
	newPose   = kernel.Posed | kernel.Turned
)

// Fill gives a new node its data.
func (s *Store) Fill(at slot.Slot, local *affine.Matrix, flags kernel.Flags) {
	tile, lane := kernel.Locate(at)
	s.Tables[tile].Flags[lane] = flags | kernel.Moved | kernel.Turned
	s.Local[tile].CopyFrom(lane, local)
	if s.LocalBoxes != nil {
		s.LocalBoxes[tile].Set(lane, noBounds())
	}
	s.Mark(tile)
}

// Touch makes a node's world, and its subtree's, stale.
func (s *Store) Touch(at slot.Slot) {
	tile, lane := kernel.Locate(at)
	s.Tables[tile].Flags[lane] |= kernel.Moved | kernel.Turned
	s.Mark(tile)
}

// ReadLocal sets m to a node's local matrix as Compose will store it.
func (s *Store) ReadLocal(m *affine.Matrix, at slot.Slot) {
	tile, lane := kernel.Locate(at)
	if s.Tables[tile].Flags[lane]&newPose == newPose {
		s.PoseMatrix(m, at)
	} else {
		s.Local[tile].CopyTo(m, lane)
	}
}

// LocalOf returns what ReadLocal reads.
func (s *Store) LocalOf(at slot.Slot) (m affine.Matrix) {
	s.ReadLocal(&m, at)
	return m
}

// Descend turns the world of a node's parent into the node's own.
func (s *Store) Descend(world *affine.Matrix, at slot.Slot) {
	var local affine.Matrix
	s.ReadLocal(&local, at)
	kernel.Inherit(world, &local, *s.Flags(at))
}

// WorldOf returns a node's world as last composed.
func (s *Store) WorldOf(at slot.Slot) affine.Matrix {
	tile, lane := kernel.Locate(at)
	return s.World[tile].Get(lane)
}

// PoseOf returns a node's pose, or else the decomposition of its matrix.
func (s *Store) PoseOf(at slot.Slot) affine.Pose {
	if *s.Flags(at)&kernel.Posed != 0 {
		return s.Pose(at)
	}
	return s.LocalOf(at).Pose()
}

// PositionOf returns the Position of PoseOf.
func (s *Store) PositionOf(at slot.Slot) affine.Vec {
	tile, lane := kernel.Locate(at)
	if s.Tables[tile].Flags[lane]&kernel.Pivoted != 0 {
		return affine.Vec{X: s.Pivots[tile].X[lane], Y: s.Pivots[tile].Y[lane]}
	}
	return affine.Vec{X: s.Local[tile].TX[lane], Y: s.Local[tile].TY[lane]}
}

// SetLocal replaces a node's matrix and discards its pose.
func (s *Store) SetLocal(at slot.Slot, m *affine.Matrix) {
	tile, lane := kernel.Locate(at)
	flags := &s.Tables[tile].Flags[lane]
	*flags = *flags&^poseFlags | kernel.Moved | kernel.Turned
	s.Local[tile].CopyFrom(lane, m)
	s.Mark(tile)
}

// SetPose replaces a node's pose. The kernel makes the matrix.
func (s *Store) SetPose(at slot.Slot, p *affine.Pose) {
	tile, lane := kernel.Locate(at)
	if s.Poses == nil {
		s.Poses = make([]kernel.Poses, len(s.Tables))
	}
	poses, flags := &s.Poses[tile], &s.Tables[tile].Flags[lane]
	poses.Rotation[lane], poses.ScaleX[lane], poses.ScaleY[lane], poses.Skew[lane] = p.Rotation, p.Scale.X, p.Scale.Y, p.Skew
	*flags = *flags&^kernel.Pivoted | kernel.Posed | kernel.Turned | kernel.Moved
	if math.Float32bits(p.Pivot.X)|math.Float32bits(p.Pivot.Y) == 0 {
		s.Local[tile].TX[lane], s.Local[tile].TY[lane] = p.Position.X, p.Position.Y
	} else {
		if s.Pivots == nil {
			s.Pivots = make([]kernel.Pivots, len(s.Tables))
		}
		pivots := &s.Pivots[tile]
		pivots.X[lane], pivots.Y[lane], pivots.PivotX[lane], pivots.PivotY[lane] = p.Position.X, p.Position.Y, p.Pivot.X, p.Pivot.Y
		*flags |= kernel.Pivoted
	}
	s.Mark(tile)
}

// The setters of every frame skip the bounds checks, which cost as much as all the
// rest. A slot from the layout always lies within the columns.
func unchecked[T any](tiles []T, at slot.Slot) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(tiles)), uintptr(uint32(at)/kernel.Lanes)*unsafe.Sizeof(tiles[0])))
}

// SlotOf returns the slot of a node that is known to live.
func (s *Store) SlotOf(id slot.ID) slot.Slot {
	return *(*slot.Slot)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(s.Slots)), uintptr(uint32(id))*unsafe.Sizeof(s.Slots[0])))
}

// Cell returns a node's flags, and its lane.
func (s *Store) Cell(at slot.Slot) (flags *kernel.Flags, lane uint32) {
	lane = uint32(at) % kernel.Lanes
	return &unchecked(s.Tables, at).Flags[lane], lane
}

// LocalTile returns the tile of a node's local matrix.
func (s *Store) LocalTile(at slot.Slot) *kernel.Matrices { return unchecked(s.Local, at) }

// PoseTile returns the tile of a Posed node's pose.
func (s *Store) PoseTile(at slot.Slot) *kernel.Poses { return unchecked(s.Poses, at) }

// SetPosition moves a node, and leaves the rest of its pose or matrix.
func (s *Store) SetPosition(at slot.Slot, p affine.Vec) {
	tile, lane := kernel.Locate(at)
	if flags := &s.Tables[tile].Flags[lane]; *flags&kernel.Pivoted == 0 {
		*flags |= kernel.Moved
		s.Local[tile].TX[lane], s.Local[tile].TY[lane] = p.X, p.Y
	} else {
		*flags |= kernel.Moved | kernel.Turned
		s.Pivots[tile].X[lane], s.Pivots[tile].Y[lane] = p.X, p.Y
	}
	s.Mark(tile)
}

// Turn returns the place of a node's pose, for the caller to change. A node with
// only a matrix is decomposed first.
func (s *Store) Turn(at slot.Slot) (poses *kernel.Poses, lane int) {
	tile, lane := kernel.Locate(at)
	flags := &s.Tables[tile].Flags[lane]
	if *flags&kernel.Posed == 0 {
		s.SetPose(at, new(s.PoseOf(at)))
	}
	*flags |= kernel.Moved | kernel.Turned
	s.Mark(tile)
	return &s.Poses[tile], lane
}

// SetOwn sets a node's OwnLinear and OwnOffset flags.
func (s *Store) SetOwn(at slot.Slot, own kernel.Flags) {
	flags := s.Flags(at)
	*flags = *flags&^(kernel.OwnLinear|kernel.OwnOffset) | own
	s.reshaped.Mark(int(at / kernel.Lanes))
	s.Touch(at)
}
