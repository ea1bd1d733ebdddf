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
	// an edit moves few others. Behind them all lie those that are made for a camera: the quads
	// of the contents in view, or all that a camera with Only sees.
	Records []Instance
	// Changed holds, in order, the records that Update has changed or added and that
	// [Instances.Bytes] had not returned since. So a second Update loses no upload.
	// In a program that never calls Bytes, an Update with the very camera of the one before starts it afresh.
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
// Clips, Pieces and the records that are made for it, and its Snap is left to the shader.
//
// For a second camera, call it again. Until the scene is edited, a copy of the first one's batches
// can still be drawn, before or after the upload: up to eight cameras that differ in Viewport,
// Only or Without each keep the records that were made for them.
//
// Its time follows what has changed, and the number of batches in view or not. A comparator is
// asked about all its children in every call.
func (b *Instances) Update(camera Camera) {
	s := b.scene
	if s == nil {
		panic("render: Instances.Update: the buffer is closed, or was not made by NewInstances")
	}
	s.look("Instances.Update", &camera)
	repeated := !replace(&b.camera, camera)
	if repeated && !b.fetches {
		b.changed.Clear()
	}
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
	b.changed.AddRange(known, records)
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

// eachStale calls visit with each watched tile.
func (b *Instances) eachStale(visit func(slot.Tile)) {
	stale, tiles := &b.watcher.Tiles, kernel.Slice{End: b.scene.nodes.End()}.Tiles().End
	for tile := stale.Next(0); uint(tile) < uint(tiles); tile = stale.Next(tile + 1) {
		visit(tile)
	}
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
