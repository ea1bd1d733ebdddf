package store

import (
	"math/bits"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// Matrices are filled in place. Go copies one with wide loads, which stall on the narrow
// stores that made it, at several times the cost of a product.

// ReadWorld sets m to a node's world, stale or not, or panics in the name of call.
func (s *Store) ReadWorld(call string, h Handle, m *affine.Matrix) {
	if at := uint32(s.Slot(call, h)); s.flagSubtrees() && s.flags[at]&kernel.Moved == 0 {
		s.worlds[at>>4].CopyTo(m, int(at))
	} else {
		s.composeWorld(m, h.ID())
	}
}

// WorldPosition returns where a node's pivot lies in the world.
func (s *Store) WorldPosition(h Handle) affine.Vec {
	if at := uint32(s.Slot("WorldPosition", h)); s.flagSubtrees() && s.flags[at]&(kernel.Moved|kernel.Pivoted) == 0 {
		return kernel.PairAt(&s.worlds[at>>4].TX[at&15]).Get()
	}
	return s.composeWorldPosition(h.ID())
}

func (s *Store) composeWorldPosition(id slot.ID) affine.Vec {
	var m affine.Matrix
	s.composeWorld(&m, id)
	if at := s.c.Slots[id]; s.c.Flags[at]&kernel.Pivoted != 0 {
		return m.Apply(s.c.Pivot(at))
	}
	return affine.Vec{X: m.TX, Y: m.TY}
}

// A read stores the worlds on a path longer than longPath, so that reads down a chain take linear
// time. It leaves out the nearest nodes, which are likely to move next, and would have their
// subtrees flagged again.
const longPath, nearest = 16, 4

// composeWorld starts from the lowest stored world above a node that is right. Only a
// stale graph has a path to compose, and that has one user at a time.
func (s *Store) composeWorld(m *affine.Matrix, id slot.ID) {
	exact := s.flagSubtrees()
	if at := s.c.Slots[id]; exact && s.c.Flags[at]&kernel.Moved == 0 {
		s.c.World[at.Tile()].CopyTo(m, int(at))
		return
	}
	path, stale := s.path[:0], 0
	for ; id != slot.None; id = s.c.Links[id].Parent {
		at := s.c.Slots[id]
		path = append(path, at)
		if s.stale.worldsLost || s.c.Flags[at]&kernel.Moved != 0 {
			stale = len(path)
		} else if exact {
			break
		}
	}
	s.path = path
	if exact && stale > longPath {
		for _, at := range slices.Backward(path[nearest:stale]) {
			s.c.ComposeNode(at)
		}
		stale, s.stale.flagByLinks = nearest, true
	}
	if stale == len(path) {
		stale--
		s.c.ReadLocal(m, path[stale])
	} else {
		s.c.World[path[stale]>>4].CopyTo(m, int(path[stale]))
	}
	for _, at := range slices.Backward(path[:stale]) {
		s.Descend(m, at)
	}
}

// Descend turns the world of the parent of the node in a slot into the node's own.
func (s *Store) Descend(world *affine.Matrix, at slot.Slot) {
	var local affine.Matrix
	s.c.ReadLocal(&local, at)
	kernel.Inherit(world, &local, s.c.Flags[at])
}

// eachTile calls visit with the tiles that hold id's subtree, and its lanes in them. The
// store must be idle.
func (s *Store) eachTile(id slot.ID, visit func(tile slot.Tile, lanes uint16)) {
	var subtree kernel.Slice
	subtree.Start, subtree.End = s.Tree.Subtree(id)
	for tile := subtree.Tiles().Start; tile < subtree.Tiles().End; tile++ {
		visit(tile, s.c.Taken[tile]&subtree.Lanes(tile))
	}
}

// SubtreeLen returns the number of nodes in id's subtree. The store must be idle.
func (s *Store) SubtreeLen(id slot.ID) (count int) {
	s.eachTile(id, func(_ slot.Tile, lanes uint16) { count += bits.OnesCount16(lanes) })
	return count
}

// AppendWorlds appends the worlds of id's subtree. The store must be idle.
func (s *Store) AppendWorlds(dst []affine.Matrix, id slot.ID) []affine.Matrix {
	known, count := len(dst), s.SubtreeLen(id)
	dst = slices.Grow(dst, count)[:known+count]
	s.kernel.ListWorlds(dst[known:], &s.c, s.c.Slots[id])
	return dst
}
