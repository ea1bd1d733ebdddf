package render

import (
	"image/color"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/bitset"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/draw"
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
	// Node, unless it is the zero Node, has a [Content] that has emitted triangles or a custom piece. The
	// batch has no records: draw item number Piece of the buffer's Pieces, as from a draw list.
	Node  scenegraph.Node
	Piece int
}

// Instances is a buffer that stays on the GPU: a record for every drawn node, in view or not,
// of which a frame uploads only those that have changed. The camera is left to the shader.
// Do not change its fields.
type Instances struct {
	// Records lie from back to front. Blank ones lie among them, as room for new ones, so that
	// an edit moves few others. Behind them all lie those that are made for the camera: the quads
	// of the contents in view, or all that a camera with Only sees.
	Records []Instance
	// Changed holds, in order, what Update has changed in Records or added to them, and
	// [Instances.Bytes] had not yet been asked for. So several cameras can share one upload.
	Changed []Range
	// Batches holds the draw calls for the camera of the last Update, without those of which
	// nothing is in view. Clips is as in a [List].
	Batches []InstanceBatch
	Clips   []Clip
	// Pieces holds the items of the batches that have a Node. Their clips are among Clips.
	Pieces List

	scene     *Scene
	watcher   *store.TileWatcher // of the tiles whose records may be out of date
	displaced bitset.Set         // by ID: subtrees that may have another place in the order
	refill    bool               // all may be out of date

	changed bitset.Set // by record
	fetches bool       // the program has called Bytes
	camera  Camera     // of the last Update

	moving  bitset.Of[slot.Tile] // tiles that show between two places
	blender *draw.Blender
	version uint64 // of that blender

	order     recordOrder
	heights   []uint32 // by ID: by which a y-sort has ordered it
	search    orderSearch
	blocks    recordBlocks
	transient transient
}

// NewInstances returns an empty buffer for a scene. It lives as long as the scene, unless it is closed.
func NewInstances(s *Scene) *Instances {
	s.sync("NewInstances")
	b := &Instances{scene: s, watcher: s.nodes.WatchTiles()}
	b.displaced.Resize(len(s.paints))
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
// The next Update leaves them out of Changed, unless they change again.
func (b *Instances) Bytes(r Range) []byte {
	records := b.Records[r.Start:r.End]
	b.changed.RemoveRange(r.Start, r.End)
	b.fetches = true
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(records))), len(records)*InstanceSize)
}

// Update brings Records up to date, and fills the other fields. The camera affects only Batches,
// Clips, Pieces and the records that are made for it, and its Snap is left to the shader. For a second
// camera, call it again: with contents or Only, after the first one's batches have been drawn.
//
// For a program that reads Records and never calls [Instances.Bytes], Changed starts afresh with
// each call that has the viewport and the zoom of the one before.
//
// Its time follows what has changed, and a little the size of the buffer. A comparator is
// asked about all its children in every call.
func (b *Instances) Update(camera Camera) {
	s := b.scene
	if s == nil {
		panic("render: Instances.Update: the buffer is closed, or was not made by NewInstances")
	}
	s.look("Instances.Update", &camera)
	if !b.fetches && camera.Viewport == b.camera.Viewport && camera.Zoom == b.camera.Zoom {
		b.changed.Clear()
	}
	b.camera = camera
	b.addMovingTiles()
	b.reorder()
	b.resize(max(len(b.Records), len(b.order.owners)))
	b.blocks.resize(len(b.order.owners))
	b.writeRecords()

	b.Batches, b.transient.buffer, b.transient.records = b.Batches[:0], b, b.transient.records[:0]
	b.Pieces.reset()
	if camera.Only == (scenegraph.Node{}) {
		b.listBatches()
		b.listContents()
	} else {
		b.listSubtree()
	}
	b.writeTransient()
	b.listChanged()
	b.Clips = append(b.Clips[:0], s.clips.list...)
}

// resize counts all new records as changed, since the GPU's copy may hold anything there.
func (b *Instances) resize(records int) {
	known := len(b.Records)
	if records == known {
		return
	}
	b.changed.RemoveRange(records, known)
	b.Records = grow.AtLeast(b.Records, records)[:records]
	b.changed.Resize(cap(b.Records))
	for at := known; at < records; at++ {
		b.changed.Add(at)
	}
}

// addMovingTiles follows a change of the blend, or of what is on its way.
func (b *Instances) addMovingTiles() {
	s, stale := b.scene, &b.watcher.Tiles
	var blender *draw.Blender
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
	b.moving.Clear()
	if blender != nil {
		blender.AddMovingTiles(&b.moving)
		blender.AddMovingTiles(stale)
	}
}

// eachStale calls visit with each watched tile, and its lanes that are drawn.
func (b *Instances) eachStale(visit func(tile slot.Tile, drawn uint16)) {
	s, stale := b.scene, &b.watcher.Tiles
	tiles := kernel.Slice{End: s.nodes.End()}.Tiles().End
	for tile := stale.Next(0); uint(tile) < uint(tiles); tile = stale.Next(tile + 1) {
		visit(tile, s.nodes.Drawn(tile))
	}
}

// writeRecords writes those that have another owner, and those whose owners may have changed.
func (b *Instances) writeRecords() {
	s, o, stale := b.scene, &b.order, &b.watcher.Tiles
	for first, places := range o.outdated.Words() {
		b.blocks.stale.Add(first / recordsInBlock)
		for ; places != 0; places &= places - 1 {
			place := first + bits.TrailingZeros64(places)
			if id := o.owners[place]; id == slot.None {
				b.put(place, &Instance{})
			} else if at := s.nodes.Slot(id); !stale.Has(at.Tile()) {
				b.write(at.Tile(), 1<<(at&15))
			}
		}
	}
	o.outdated.Clear()
	b.eachStale(b.write)
	stale.Clear()
}

// write fills the records of the nodes in some lanes of a tile.
func (b *Instances) write(tile slot.Tile, lanes uint16) {
	if lanes == 0 {
		return
	}
	s, first := b.scene, tile.First()
	ids, plain := s.view.tiles.IDs[first:][:kernel.Lanes], !s.uses(emitting) && !s.uses(triangulating)
	worlds, bounds, boxes := s.worldsAround(first), &s.view.tiles.Boxes[tile], &s.view.tiles.WorldBoxes[tile]
	for ; lanes != 0; lanes &= lanes - 1 {
		lane := bits.TrailingZeros16(lanes) % kernel.Lanes
		id := ids[lane]
		place, paint := uint(b.order.places[id]), &s.paints[id]
		record, look := &b.Records[place], &b.blocks.looks[place]
		before, lookBefore := *record.words(), *look
		record.fill(worlds, bounds, lane, id, paint)
		boxes.CopyTo(&look.box, lane)
		look.material = paint.Material
		if at := first + slot.Slot(lane); !plain {
			s.readWorldBox(&look.box, at)
			if s.hasContent(at) {
				*record = Instance{}
			}
		}
		if differ(record.words(), &before) {
			b.changed.Add(int(place))
		}
		if !b.blocks.stale.Has(int(place / recordsInBlock)) {
			b.blocks.follow(int(place), &lookBefore)
		}
	}
}

func (r *Instance) fill(worlds *kernel.Matrices, bounds *kernel.Boxes, lane int, id slot.ID, paint *kernel.Paint) {
	worlds.CopyTo(&r.World, lane)
	bounds.CopyTo(&r.Bounds, lane)
	r.Region, r.Color, r.Index = paint.Region, paint.Color, indexOf(id)
}

func (b *Instances) put(place int, record *Instance) {
	if differ(record.words(), b.Records[place].words()) {
		b.Records[place] = *record
		b.changed.Add(place)
	}
}

// differ goes by bits, and begins with the offset, which changes most often.
func differ(a, b *[InstanceSize / 4]uint32) bool {
	return a[4] != b[4] || a[5] != b[5] || (a[0]^b[0])|(a[1]^b[1])|(a[2]^b[2])|(a[3]^b[3])|(a[6]^b[6])|(a[7]^b[7])|
		(a[8]^b[8])|(a[9]^b[9])|(a[10]^b[10])|(a[11]^b[11])|(a[12]^b[12])|(a[13]^b[13])|(a[14]^b[14])|(a[15]^b[15]) != 0
}

func indexOf(id slot.ID) uint32 { return uint32(id - store.Root) }

func (r *Instance) words() *[InstanceSize / 4]uint32 {
	return (*[InstanceSize / 4]uint32)(unsafe.Pointer(r))
}

func (b *Instances) listChanged() {
	// Uploading a few records in between costs less than another call does.
	const bridged = 8
	b.Changed = b.Changed[:0]
	for first, places := range b.changed.Words() {
		for places != 0 {
			skipped := bits.TrailingZeros64(places)
			r := Range{first + skipped, first + skipped + bits.TrailingZeros64(^(places >> skipped))}
			places &= places + 1<<skipped
			if last := len(b.Changed) - 1; last >= 0 && r.Start-b.Changed[last].End <= bridged {
				b.Changed[last].End = r.End
			} else {
				b.Changed = append(b.Changed, r)
			}
		}
	}
}

// compact lets go of the memory, so the next Update changes every record.
func (b *Instances) compact() {
	*b = Instances{scene: b.scene, watcher: b.watcher, displaced: b.displaced, refill: true, fetches: b.fetches}
}
