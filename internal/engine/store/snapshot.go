package store

import (
	"math"
	"math/rand/v2"

	"github.com/downhill/downhill/internal/base/bitset"
	"github.com/downhill/downhill/internal/base/deep"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/layout"
)

// Version tells the states of something apart, through restores and among all graphs.
type Version struct{ Now, last uint64 }

// NewVersion returns the version of something new.
func NewVersion() Version {
	start := rand.Uint64()
	return Version{start, start}
}

// Advance follows an edit. A restore sets Now.
func (v *Version) Advance() {
	v.last++
	v.Now = v.last
}

// Snapshot is a copy of the used part of an idle store. It has no worlds, and none of their
// boxes, which are computed faster than they could be copied there and back.
type Snapshot struct {
	Motion

	// The rest does not change with motion, and is copied only if it has.
	version     uint64 `downhill:"version"`
	placement   uint64
	Tree        layout.Snapshot
	generations []uint32
	free        bitset.Set
	counts      counts
	boxes       kernel.Tiles[kernel.Boxes]
}

// Motion is the arrays that change when nodes move.
type Motion struct {
	flags  []kernel.Flags
	locals kernel.Tiles[kernel.Matrices]
	poses  kernel.Tiles[kernel.Poses]
	pivots kernel.Tiles[kernel.Pivots]
}

// Motion returns the used part of an idle store's own arrays.
func (s *Store) Motion() Motion {
	c, tiles := &s.c, int(s.Tiles())
	return Motion{c.Flags[:tiles*kernel.Lanes], c.Local[:tiles], c.Poses[:min(tiles, len(c.Poses))], c.Pivots[:min(tiles, len(c.Pivots))]}
}

// CopyTo makes other a copy of m.
func (m Motion) CopyTo(other *Motion) {
	grow.Copy(&other.flags, m.flags)
	grow.Copy(&other.locals, m.locals)
	grow.Copy(&other.poses, m.poses)
	grow.Copy(&other.pivots, m.pivots)
}

// restingVersion is the version of all that does not change with motion, given that of the links.
func (s *Store) restingVersion(links uint64) uint64 {
	return deep.Mix(deep.Mix(deep.Mix(0, links), s.placement.Now), uint64(s.handles.limit)<<32|uint64(s.Tree.End()))
}

// Snapshot copies an idle store, whose links have the given version, but for its [Motion].
func (s *Store) Snapshot(into *Snapshot, links uint64) {
	tiles := int(s.Tiles())
	if version := s.restingVersion(links); version != into.version {
		into.version, into.placement, into.counts = version, s.placement.Now, s.handles.counts
		s.Tree.Snapshot(&into.Tree, s.handles.limit)
		grow.Copy(&into.generations, s.generations[:s.handles.limit])
		s.handles.free.CopyTo(&into.free)
		grow.Copy(&into.boxes, s.c.LocalBoxes[:min(tiles, len(s.c.LocalBoxes))])
	}
}

// Restore makes an idle store, which has at least as much room and whose links have the given
// version, what it was.
func (s *Store) Restore(from *Snapshot, links uint64) {
	tiles := max(int(s.Tiles()), len(from.locals))
	grow.Overwrite(s.c.Flags, from.flags, tiles*kernel.Lanes)
	copy(s.c.Local, from.locals)
	copy(s.c.Poses, from.poses)
	copy(s.c.Pivots, from.pivots)
	if s.restingVersion(links) != from.version {
		s.Tree.Restore(&from.Tree, s.handles.limit)
		grow.Overwrite(s.generations, from.generations, s.handles.limit)
		s.handles.free.Overwrite(&from.free)
		s.handles.counts = from.counts
		for tile := copy(s.c.LocalBoxes, from.boxes); tile < min(tiles, len(s.c.LocalBoxes)); tile++ {
			s.c.LocalBoxes[tile] = boxTile(kernel.NoBoundsBox())
		}
	}
	s.markTiles(0, slot.Tile(tiles).First())
	s.placement.Now = from.placement
	s.Sweep(1)
	s.Publish(0)
}

// Handle returns the handle that an ID had, or the zero Handle if it was not alive.
func (from *Snapshot) Handle(id slot.ID) Handle {
	if int(id) >= len(from.generations) || from.generations[id]%2 == 0 {
		return Handle{}
	}
	return Handle{uint32(id), from.generations[id]}
}

// EachMovedSince calls visit with the nodes that live now and lived then, and whose world, bounds
// or presence may differ, until it returns false.
func (s *Store) EachMovedSince(from *Snapshot, visit func(slot.ID) bool) {
	locals, poses, pivots, boxes := pair(&s.c.Local, &from.locals), pair(&s.c.Poses, &from.poses), pair(&s.c.Pivots, &from.pivots), pair(&s.c.LocalBoxes, &from.boxes)
	lasts := func(id slot.ID) bool { return s.HandleOrNone(id) == from.Handle(id) }
	movedDepth := int32(slot.GapDepth) // that of the highest moved node above this one
	for then, id := range from.Tree.IDs {
		if id == slot.None {
			continue
		}
		depth := from.Tree.Depths[then]
		if depth <= movedDepth {
			movedDepth = slot.GapDepth
		}
		if !lasts(id) {
			movedDepth = min(movedDepth, depth)
			continue
		}
		now := s.c.Slots[id]
		flags := s.c.Flags[now]
		moved := depth > movedDepth || flags != from.flags[then] || s.Tree.Parent(id) != from.Tree.Links[id].Parent || locals.differ(now, then) ||
			flags&kernel.Posed != 0 && poses.differ(now, then) || flags&kernel.Pivoted != 0 && pivots.differ(now, then)
		resized := len(from.boxes) > 0 && boxes.differ(now, then) || len(from.boxes) == 0 && !s.Bounds(now).Empty()
		if moved {
			movedDepth = min(movedDepth, depth)
		}
		if (moved || resized) && !visit(id) {
			return
		}
	}
}

// nowAndThen is one array, in a store and in a snapshot.
type nowAndThen struct{ now, then kernel.Flat }

func pair(now, then kernel.Array) nowAndThen { return nowAndThen{now.Flat(), then.Flat()} }

func (p *nowAndThen) differ(now slot.Slot, then int) bool {
	width := p.now.Width
	a, b := p.now.Columns[int(now.Tile())*width:][:width], p.then.Columns[then>>4*width:][:width]
	var difference uint32
	for column := range a {
		difference |= math.Float32bits(a[column][now&15]) ^ math.Float32bits(b[column][then&15])
	}
	return difference != 0
}

// Checksum returns the sum of the nodes' NodeChecksum. The store must be idle.
func (s *Store) Checksum() (sum kernel.Sum) {
	for start := slot.Tile(0); start < s.Tiles(); start += batchTiles {
		sum = sum.Add(s.kernel.Checksum(&s.c, kernel.Span{Start: start, End: min(start+batchTiles, s.Tiles())}))
	}
	return sum
}

// NodeChecksum mixes a node's ID with its transform, what it inherits, and its bounds.
func (s *Store) NodeChecksum(id slot.ID) kernel.Sum { return s.c.SlotChecksum(s.c.Slots[id]) }
