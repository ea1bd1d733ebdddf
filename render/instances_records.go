package render

import (
	"math/bits"
	"unsafe"

	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/internal/slot"
)

// writeRecords writes those that have another owner or paint, and then the worlds and bounds that may have changed.
func (b *Instances) writeRecords() {
	o := &b.order
	for first, places := range o.outdated.Words() {
		b.blocks.stale.Add(first / recordsInBlock)
		for ; places != 0; places &= places - 1 {
			b.rewrite(first + bits.TrailingZeros64(places))
		}
	}
	o.outdated.Clear()
	b.eachStale(b.followTile)
	b.watcher.Tiles.Clear()
}

// rewrite writes a whole record. That of a node with a content is blank.
func (b *Instances) rewrite(place int) {
	s, id, record := b.scene, b.order.owners[place], &b.Records[place]
	if id == slot.None {
		b.put(place, &Instance{})
		return
	}
	at, material := s.nodes.Slot(id), s.paints[id].Material
	b.blocks.materials[place] = material
	if s.materials.list[material].content {
		s.worldsAround(at)
		b.put(place, &Instance{})
	} else {
		before := *record
		s.fillRecord(record, at)
		if record.Index != before.Index || *record.words() != *before.words() {
			b.changed.Add(place)
		}
	}
	b.blocks.list[place/recordsInBlock].widen(s, at)
}

func (s *Scene) fillRecord(r *Instance, at slot.Slot) {
	id := s.view.tiles.IDs[at]
	s.worldsAround(at).CopyTo(&r.World, int(at))
	s.view.tiles.Boxes[at>>4].CopyTo(&r.Bounds, int(at))
	r.Region, r.Color, r.Index = s.paints[id].Region, s.paints[id].Color, indexOf(id)
}

// followTile brings the worlds and bounds of a tile's records up to date.
func (b *Instances) followTile(tile slot.Tile) {
	s, first := b.scene, tile.First()
	if b.order.count == 0 {
		return
	}
	worlds, bounds, plain := s.worldsAround(first), &s.view.tiles.Boxes[tile], !s.uses(emitting) && !s.uses(triangulating)
	// As bits, so that a NaN equals itself.
	m, box := (*[6][kernel.Lanes]uint32)(unsafe.Pointer(worlds)), (*[4][kernel.Lanes]uint32)(unsafe.Pointer(bounds))
	places, records := b.order.places, b.Records
	for lane, id := range (*[kernel.Lanes]slot.ID)(s.view.tiles.IDs[first:]) {
		place := int(places[id])
		if place == noRecord {
			continue
		}
		record := &records[place]
		r := record.words()
		same := r[4] == m[4][lane] && r[5] == m[5][lane] && r[0] == m[0][lane] && r[1] == m[1][lane] && r[2] == m[2][lane] && r[3] == m[3][lane] &&
			r[6] == box[0][lane] && r[7] == box[1][lane] && r[8] == box[2][lane] && r[9] == box[3][lane]
		// Triangles can reach further while their record stays the same.
		if same && plain {
			continue
		}
		at := first + slot.Slot(lane)
		b.blocks.list[uint(place)/recordsInBlock].widen(s, at)
		if !same && (plain || !s.hasContent(at)) {
			worlds.CopyTo(&record.World, lane)
			bounds.CopyTo(&record.Bounds, lane)
			b.changed.Add(place)
		}
	}
}

func (b *Instances) put(place int, record *Instance) {
	if *record.words() != *b.Records[place].words() {
		b.Records[place] = *record
		b.changed.Add(place)
	}
}

func indexOf(id slot.ID) uint32 { return uint32(id - store.Root) }

func (r *Instance) words() *[InstanceSize / 4]uint32 {
	return (*[InstanceSize / 4]uint32)(unsafe.Pointer(r))
}
