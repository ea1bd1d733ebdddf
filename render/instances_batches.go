package render

import (
	"sort"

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
	looks []recordLook    // by record
	runs  [][]materialRun // by block
	stale bitset.Set      // by block
}

// recordLook is what a batch needs of a record that has an owner.
type recordLook struct {
	box      affine.Rect // in the world
	material uint32
}

func (t *recordBlocks) resize(records int) {
	blocks := records / recordsInBlock
	t.looks, t.runs = grow.AtLeast(t.looks, records), grow.AtLeast(t.runs, blocks)[:blocks]
	t.stale.Resize(cap(t.runs))
}

// follow takes in the new look of a record whose block is not stale. That is read again only if the run may split or shrink.
func (t *recordBlocks) follow(place int, before *recordLook) {
	look, runs := &t.looks[place], t.runs[place/recordsInBlock]
	if *look == *before {
		return
	}
	run := &runs[sort.Search(len(runs), func(i int) bool { return int(runs[i].end) > place })]
	was, around := &before.box, &run.box
	if look.material == before.material && was.Min.X > around.Min.X && was.Min.Y > around.Min.Y && was.Max.X < around.Max.X && was.Max.Y < around.Max.Y {
		enclose(around, &look.box)
	} else {
		t.stale.Add(place / recordsInBlock)
	}
}

func (b *Instances) findRuns(block int) {
	first, runs := block*recordsInBlock, b.blocks.runs[block][:0]
	owners, looks := b.order.owners[first:][:recordsInBlock], b.blocks.looks[first:][:recordsInBlock]
	var run *materialRun
	joinable := false
	for i := range looks {
		if owners[i] == slot.None {
			continue
		}
		if material := looks[i].material; !joinable || material != run.material {
			runs = append(runs, materialRun{start: int32(first + i), material: material, box: nowhere})
			run, joinable = &runs[len(runs)-1], b.scene.materials.list[material].quad()
		}
		run.end = int32(first + i + 1)
		enclose(&run.box, &looks[i].box)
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
