package render

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/bitset"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

const recordsInBlock = 128

// materialRun is neighbouring records of one block that are blank or of one material. The first
// and the last are not blank. A node with triangles or a content has a run of its own.
type materialRun struct {
	start, end int32
	material   uint32
	box        affine.Rect // in the world
}

// recordBlocks sums up each block of records, so that listing the batches reads only those that have changed.
type recordBlocks struct {
	boxes []affine.Rect   // by record, in the world
	runs  [][]materialRun // by block
	stale bitset.Set      // by block
}

func (t *recordBlocks) resize(records int) {
	blocks := records / recordsInBlock
	t.boxes, t.runs = grow.AtLeast(t.boxes, records), grow.AtLeast(t.runs, blocks)[:blocks]
	t.stale.Resize(cap(t.runs))
}

func (b *Instances) findRuns(block int) {
	s, first := b.scene, block*recordsInBlock
	runs, boxes := b.blocks.runs[block][:0], b.blocks.boxes[first:][:recordsInBlock]
	var run *materialRun
	for i, id := range b.order.owners[first:][:recordsInBlock] {
		if id == slot.None {
			continue
		}
		if material := s.paints[id].Material; run == nil || material != run.material || !s.materials.list[material].quad() {
			runs = append(runs, materialRun{start: int32(first + i), material: material, box: nowhere})
			run = &runs[len(runs)-1]
		}
		run.end = int32(first + i + 1)
		enclose(&run.box, &boxes[i])
	}
	b.blocks.runs[block] = runs
}

// enclose is a faster Union for world boxes, which hold no NaN.
func enclose(around, box *affine.Rect) {
	if box.Min.X < around.Min.X {
		around.Min.X = box.Min.X
	}
	if box.Min.Y < around.Min.Y {
		around.Min.Y = box.Min.Y
	}
	if box.Max.X > around.Max.X {
		around.Max.X = box.Max.X
	}
	if box.Max.Y > around.Max.Y {
		around.Max.Y = box.Max.Y
	}
}

// touches is a faster Overlaps for boxes that are not empty, or are NaN.
func touches(box, region *affine.Rect) bool {
	return box.Min.X <= region.Max.X && box.Max.X >= region.Min.X && box.Min.Y <= region.Max.Y && box.Max.Y >= region.Min.Y
}

// listBatches joins the runs in view. Those between two of a batch may be out of view, if they have its material.
// A content gets a batch that stands for its pieces.
func (b *Instances) listBatches() {
	s, stale := b.scene, &b.blocks.stale
	for block := stale.Next(0); block >= 0; block = stale.Next(block + 1) {
		b.findRuns(block)
	}
	stale.Clear()
	var (
		m        *material
		batch    InstanceBatch
		region   affine.Rect
		joinable bool // the last batch reaches up to the run at hand
	)
	for _, runs := range b.blocks.runs {
		for i := range runs {
			run := &runs[i]
			if next := &s.materials.list[run.material]; next != m {
				if m == nil || next.context != m.context {
					region = s.aimBatch(&batch, next.context)
				}
				m, joinable = next, false
			}
			switch {
			case !touches(&run.box, &region):
			case joinable:
				b.Batches[len(b.Batches)-1].End = int(run.end)
			default:
				b.Batches = append(b.Batches, batch)
				added := &b.Batches[len(b.Batches)-1]
				added.Range, added.Texture, added.BlendMode, joinable = Range{int(run.start), int(run.end)}, m.texture, m.mode, m.quad()
				if m.triangles {
					added.Triangles = s.node(b.order.owners[run.start])
				} else if m.content {
					added.Node = s.node(b.order.owners[run.start])
				}
			}
		}
	}
}

// aimBatch sets a batch's clip and view, and returns the part of the world that shows through them, or NaN.
func (s *Scene) aimBatch(batch *InstanceBatch, c context) affine.Rect {
	if c.groups&s.view.camera.Without != 0 {
		return kernel.NoBoundsBox()
	}
	batch.Clip = s.placeClip(c.clip)
	l, scissor := s.lensOf(c.space), s.clips.list[batch.Clip].Scissor
	if l.blind || scissor.Empty() {
		return kernel.NoBoundsBox()
	}
	l.toScreen.narrow(&batch.View)
	return s.worldRegion(l, scissor)
}
