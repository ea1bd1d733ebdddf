package render

import (
	"slices"

	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/scenegraph"
)

// orderSearch is the memory with which reorder works.
type orderSearch struct {
	waiting   []slot.Slot // drawn nodes that have no record, in tree order
	newcomers []newcomer  // the same, in draw order
	around    []Range     // records among which their neighbours lie
}

// displace tells the buffers of subtrees that may have another place in the order, or are gone.
func (s *Scene) displace(tops []scenegraph.Node) {
	for _, buffer := range s.buffers {
		for _, n := range tops {
			buffer.displaced.Add(int(idOf(n)))
		}
	}
}

// reorder gives each drawn node a record, in draw order. Whatever may have changed its place
// gives up its record. The nodes that keep theirs are then still in order, and the others are
// inserted among them.
func (b *Instances) reorder() {
	s, o := b.scene, &b.order
	o.fit(len(s.paints))
	if b.refill || o.sparse() {
		o.reset()
		b.releaseSlots(kernel.Slice{End: s.nodes.End()})
	}
	// A comparator may panic.
	b.refill = true
	if s.uses(comparing) {
		s.resortDrawn()
	}
	b.releaseDisplaced()
	if s.uses(sortingByY) {
		b.displaceByHeight()
		b.releaseDisplaced()
	}
	b.search.waiting = b.search.waiting[:0]
	b.eachStale(b.followDrawn)
	if len(b.search.waiting) > 0 {
		if s.reorders() || !b.findNeighboursInTree() {
			b.findNeighbours()
		}
		o.insert(b.search.newcomers)
	}
	b.refill = false
}

// followDrawn releases the nodes of a tile that are no longer drawn, and has those wait that lack a record.
func (b *Instances) followDrawn(tile slot.Tile) {
	places, drawn := b.order.places, b.scene.nodes.Drawn(tile)
	for lane, id := range b.scene.view.tiles.IDs[tile.First():][:kernel.Lanes] {
		switch placed := places[id] != noRecord; {
		case placed == (drawn>>lane&1 != 0):
		case placed:
			b.order.release(id)
		default:
			b.search.waiting = append(b.search.waiting, tile.First()+slot.Slot(lane))
		}
	}
}

func (b *Instances) releaseDisplaced() {
	first := b.displaced.Next(0)
	if first < 0 {
		return
	}
	// A removed node is in no subtree.
	for id := first; id >= 0; id = b.displaced.Next(id + 1) {
		b.order.release(slot.ID(id))
	}
	b.scene.eachSubtree(&b.displaced, b.releaseSlots)
	b.displaced.Clear()
}

func (b *Instances) releaseSlots(slots kernel.Slice) {
	for _, id := range b.scene.view.tiles.IDs[slots.Start:slots.End] {
		b.order.release(id)
	}
	b.watcher.Tiles.AddRange(slots.Tiles().Start, slots.Tiles().End)
}

// displaceByHeight finds the subtrees that a y-sort sees at another height than before.
func (b *Instances) displaceByHeight() {
	s := b.scene
	fit(s, &b.heights)
	// The groups that are sorted through may have moved since the last pass.
	s.arranger.pass++
	b.eachStale(func(tile slot.Tile) {
		for _, id := range s.view.tiles.IDs[tile.First():][:kernel.Lanes] {
			sorter := parentOf(s.units[id].family)
			if id == slot.None || s.units[id].head != id || s.inherited.at(sorter).features.has(comparing) {
				continue
			}
			height := [1]uint32{s.heightOf(id)}
			if s.uses(sortingThrough) {
				s.measureThrough(height[:], []slot.ID{id}, sorter)
			}
			if replace(&b.heights[id], height[0]) {
				b.displaced.Add(int(id))
			}
		}
	})
}

// findNeighboursInTree is findNeighbours for a scene that is drawn in tree order, where a node follows the
// nearest slot before it that has a record. It gives up at a long range of slots that have none.
func (b *Instances) findNeighboursInTree() bool {
	const longRange = 256
	search, ids, places := &b.search, b.scene.view.tiles.IDs, b.order.places
	search.newcomers = search.newcomers[:0]
	previous, seen := int32(noRecord), slot.Slot(0)
	for _, at := range search.waiting {
		for before := at - 1; before >= seen; before-- {
			if place := places[ids[before]]; place != noRecord {
				previous = place
				break
			}
			if at-before > longRange {
				return false
			}
		}
		search.newcomers, seen = append(search.newcomers, newcomer{ids[at], previous}), at
	}
	return true
}

// findNeighbours lists the waiting nodes as newcomers: in draw order, each with the record that it follows.
// It searches for all at once, and needs no order of its own: it arranges them as for a draw list
// with a sample of the records, and then with ever finer samples between their neighbours.
func (b *Instances) findNeighbours() {
	const finer = 8
	s, o, search := b.scene, &b.order, &b.search
	search.around = append(search.around[:0], Range{0, len(o.owners)})
	// The first sample is about as large as what waits.
	step := len(o.owners) / max(finer, len(search.waiting))
	for ; ; step /= finer {
		b.listWithSample(max(step, 1))
		s.arrange(o.count == 0)
		search.newcomers, search.around = search.newcomers[:0], search.around[:0]
		previous, open := int32(noRecord), false
		for _, at := range s.slots {
			id := s.nodes.ID(at)
			switch place := o.places[id]; {
			case place == noRecord:
				search.newcomers = append(search.newcomers, newcomer{id, previous})
				if !open {
					search.around, open = append(search.around, Range{max(int(previous), 0), len(o.owners)}), true
				}
			// Only a comparator that contradicts itself puts records out of order.
			case place > previous:
				if open {
					search.around[len(search.around)-1].End = int(place) + 1
				}
				previous, open = place, false
			}
		}
		if step <= 1 {
			return
		}
	}
}

// listWithSample fills the scene's slots with those that wait, and with the owners of records
// around them that lie a step apart. The first and the last of each range are among these.
func (b *Instances) listWithSample(step int) {
	s, o := b.scene, &b.order
	set := s.emptySlotSet()
	for _, at := range b.search.waiting {
		set.Add(int(at))
	}
	for _, r := range b.search.around {
		for place := o.taken.Next(r.Start); uint(place) < uint(r.End); place = o.taken.Next(max(place+1, min(place+step, r.End-1))) {
			set.Add(int(s.nodes.Slot(o.owners[place])))
		}
	}
	s.slots = slices.Grow(s.slots[:0], len(b.search.waiting))
	for at := set.Next(0); at >= 0; at = set.Next(at + 1) {
		s.slots = append(s.slots, slot.Slot(at))
	}
}
