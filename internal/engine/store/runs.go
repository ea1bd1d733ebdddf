package store

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// These set a run of neighbouring slots within one tile, and look at its flags once.

// SetPositions is SetPosition for the slots from at on.
func (s *Store) SetPositions(at slot.Slot, positions []affine.Vec) {
	tile, lane := kernel.Locate(at)
	table, run := &s.Tables[tile], kernel.LanesFrom(lane, len(positions))
	xs, ys, flags := &s.Local[tile].TX, &s.Local[tile].TY, kernel.Moved
	switch {
	case !table.AnyIn(run, kernel.Pivoted):
	case table.AllIn(run, kernel.Pivoted):
		xs, ys, flags = &s.Pivots[tile].X, &s.Pivots[tile].Y, kernel.Moved|kernel.Turned
	default:
		for i, p := range positions {
			s.SetPosition(at+slot.Slot(i), p)
		}
		return
	}
	x, y := xs[lane:][:len(positions)], ys[lane:][:len(positions)]
	for i, p := range positions {
		x[i], y[i] = p.X, p.Y
	}
	table.Change(run, 0, flags)
	s.Mark(tile)
}

// SetRotations sets the rotations of the slots from at on.
func (s *Store) SetRotations(at slot.Slot, rotations []float32) {
	tile, lane := kernel.Locate(at)
	table, run := &s.Tables[tile], kernel.LanesFrom(lane, len(rotations))
	if !table.AllIn(run, kernel.Posed) {
		for i := range rotations {
			s.Turn(at + slot.Slot(i))
		}
	}
	copy(s.Poses[tile].Rotation[lane:], rotations)
	table.Change(run, 0, kernel.Moved|kernel.Turned)
	s.Mark(tile)
}

// SetLocals is SetLocal for the slots from at on.
func (s *Store) SetLocals(at slot.Slot, locals []affine.Matrix) {
	tile, lane := kernel.Locate(at)
	to := &s.Local[tile]
	for i := range locals {
		to.CopyFrom(lane+i, &locals[i])
	}
	s.Tables[tile].Change(kernel.LanesFrom(lane, len(locals)), poseFlags, kernel.Moved|kernel.Turned)
	s.Mark(tile)
}
