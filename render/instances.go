package render

import (
	"image/color"
	"slices"
	"unsafe"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/bitset"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/scenegraph"
)

// InstanceSize is the number of bytes in an [Instance].
const InstanceSize = 64

// Instance is the record of one drawn node, which a GPU can read as it is: fourteen float32 at
// the offsets 0, 24 and 40, four bytes at 56 and a uint32 at 60, in the machine's byte order.
// The zero Instance is blank: it has no area and no colour, and draws nothing.
type Instance struct {
	// World is A, B, C, D, TX and TY, as they show between steps.
	World affine.Matrix
	// Bounds and Region are each the x and y of Min, and then of Max.
	Bounds, Region affine.Rect
	// Color is that of a [Vertex].
	Color color.RGBA
	// Index is the node's [scenegraph.Node.Index].
	Index uint32
}

// Range is the records from Start up to, and without, End.
type Range struct{ Start, End int }

// InstanceBatch is the records that one instanced draw call takes.
type InstanceBatch struct {
	Range
	// View takes the records' worlds to the screen.
	View affine.Matrix
	// Clip, Texture and BlendMode are as in a [Batch].
	Clip      int
	Texture   uint32
	BlendMode BlendMode
	// Triangles is the zero Node for quads. Otherwise the batch has one record, and this is its
	// node: draw [Scene.Triangles] of it in place of the bounds.
	Triangles scenegraph.Node
}

// Instances is a buffer that stays on the GPU: a record for every drawn node, in view or not,
// of which a frame uploads only those that have changed. The camera is left to the shader.
// Do not change its fields.
type Instances struct {
	// Records lie from back to front. Blank ones lie among them, for the nodes that are not drawn
	// and as room for new ones, so that an edit moves few others.
	Records []Instance
	// Changed holds, in order, what the last Update has changed in Records or added to them.
	Changed []Range
	// Batches holds the draw calls for the camera of the last Update, without those of which a clip
	// leaves nothing. Clips is as in a [List].
	Batches []InstanceBatch
	Clips   []Clip

	scene   *Scene
	watcher *store.TileWatcher // of the tiles whose records may be out of date
	changed bitset.Set         // by record
	refill  bool               // all may be out of date

	moving  bitset.Set // tiles that show between two places
	blender *store.Blender
	version uint64 // of that blender

	order     instanceOrder
	materials recordMaterials
}

// NewInstances returns an empty buffer for a scene. It lives as long as the scene, unless it is closed.
func NewInstances(s *Scene) *Instances {
	s.sync("NewInstances")
	b := &Instances{scene: s, watcher: s.nodes.WatchTiles()}
	s.buffers = append(s.buffers, b)
	return b
}

// Close frees the buffer, which must not be used afterwards.
func (b *Instances) Close() {
	if s := b.scene; s != nil {
		s.buffers = slices.DeleteFunc(s.buffers, func(other *Instances) bool { return other == b })
		b.watcher.Close()
		*b = Instances{}
	}
}

// Bytes returns the memory of some records, to upload at the offset r.Start·[InstanceSize].
func (b *Instances) Bytes(r Range) []byte {
	records := b.Records[r.Start:r.End]
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(records))), len(records)*InstanceSize)
}

// Update brings Records up to date, and fills the other fields. The camera affects only Batches
// and Clips, and its Snap is left to the shader. Upload the changed ranges after every call; for
// a second camera, call it again.
//
// Its time follows what has changed, and the number of batches. But a sorted subtree in which
// anything changes is sorted as a whole. All nodes are ordered again when a setting of the order
// changes, and in a scene with layers also when a node comes, goes, or is hidden or shown.
func (b *Instances) Update(camera Camera) {
	s := b.scene
	if s == nil {
		panic("render: Instances.Update: the buffer is closed, or was not made by NewInstances")
	}
	s.look("Instances.Update", &camera)
	tiles, stale := kernel.Slice{End: s.nodes.End()}.Tiles().End, &b.watcher.Tiles
	b.resize(tiles * kernel.Lanes)
	if replace(&b.order.arranged, s.reorders()) || b.refill {
		for tile := range tiles {
			stale.Add(tile)
		}
		b.order.known, b.refill = false, false
	}
	if b.order.arranged {
		b.arrange(tiles)
	}
	b.addMovingTiles()
	for tile := stale.Next(0); uint(tile) < uint(tiles); tile = stale.Next(tile + 1) {
		b.writeTile(tile)
	}
	stale.Clear()
	b.listChanged()
	b.listBatches()
}

// resize counts all new records as changed, since the GPU's copy may hold anything there.
func (b *Instances) resize(records int) {
	known := len(b.Records)
	if records == known {
		return
	}
	b.Records = grow.AtLeast(b.Records, records)[:records]
	b.materials.resize(records)
	b.changed.Resize(cap(b.Records))
	for at := known; at < records; at++ {
		b.Records[at] = Instance{}
		b.changed.Add(at)
		b.watcher.Tiles.Add(at / kernel.Lanes)
	}
	// Records that are cut off may have belonged to nodes that remain.
	if records < known {
		b.order.known = false
		clear(b.order.drawn[min(records/kernel.Lanes, len(b.order.drawn)):])
	}
}

// addMovingTiles follows a change of the blend, or of what is on its way.
func (b *Instances) addMovingTiles() {
	s, stale := b.scene, &b.watcher.Tiles
	var blender *store.Blender
	var version uint64
	if s.view.blended {
		blender, version = s.motion.blender, s.motion.blender.Version()
	}
	if blender == b.blender && version == b.version {
		return
	}
	b.blender, b.version = blender, version
	b.moving.Resize(s.nodes.SlotLimit() / kernel.Lanes)
	for tile := b.moving.Next(0); tile >= 0; tile = b.moving.Next(tile + 1) {
		stale.Add(tile)
	}
	if b.moving.Clear(); blender != nil {
		blender.AddMovingTiles(&b.moving)
		blender.AddMovingTiles(stale)
	}
}

func (b *Instances) writeTile(tile int) {
	drawn, first := b.scene.nodes.Drawn(tile), slot.Slot(tile*kernel.Lanes)
	for at := first; at < first+kernel.Lanes; at, drawn = at+1, drawn>>1 {
		switch {
		case drawn&1 != 0 && b.order.arranged:
			b.write(int(b.order.places[at]), at)
		case drawn&1 != 0:
			b.write(int(at), at)
		case b.materials.byRecord[at] != blankMaterial:
			b.Records[at] = Instance{}
			b.materials.set(int(at), blankMaterial)
			b.changed.Add(int(at))
		}
	}
}

// write puts the node of a slot into a record.
func (b *Instances) write(place int, at slot.Slot) {
	s := b.scene
	id, record := s.view.tiles.IDs[at], &b.Records[place]
	paint, before := &s.paints[id], *record.words()
	s.worldsAround(at).CopyTo(&record.World, int(at))
	s.view.tiles.Boxes[at>>4].CopyTo(&record.Bounds, int(at))
	record.Region, record.Color, record.Index = paint.Region, paint.Color, indexOf(id)
	for i, word := range record.words() {
		if word != before[i] {
			b.changed.Add(place)
			break
		}
	}
	if b.materials.byRecord[place] != paint.Material {
		b.materials.set(place, paint.Material)
	}
}

func indexOf(id slot.ID) uint32 { return uint32(id - store.Root) }

func (r *Instance) words() *[InstanceSize / 4]uint32 {
	return (*[InstanceSize / 4]uint32)(unsafe.Pointer(r))
}

func (b *Instances) listChanged() {
	// Uploading a few records in between costs less than another call does.
	const bridged = 8
	b.Changed = b.Changed[:0]
	for at := b.changed.Next(0); at >= 0; at = b.changed.Next(at + 1) {
		if last := len(b.Changed) - 1; last >= 0 && at-b.Changed[last].End <= bridged {
			b.Changed[last].End = at + 1
		} else {
			b.Changed = append(b.Changed, Range{at, at + 1})
		}
	}
	b.changed.Clear()
}

// compact lets go of the memory, so the next Update changes every record.
func (b *Instances) compact() { *b = Instances{scene: b.scene, watcher: b.watcher} }
