package render

import (
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/bitset"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

const recordsInBlock = 128

// materialRun is neighbouring records that are blank or of one material. The first and the last
// are not blank. A node with triangles or a content has a run of its own.
type materialRun struct {
	Range
	material uint32
}

// recordBlocks sums up each block of records, so that listing the batches reads only those that have changed.
type recordBlocks struct {
	materials []uint32 // by record, for those that have an owner
	list      []recordBlock
	stale     bitset.Set // blocks whose runs may be others
	joined    []joinedRun
	found     []materialRun
}

// recordBlock has boxes in the world. They are measured only when reach does not settle what is in view.
type recordBlock struct {
	reach    affine.Rect // around all its records, and perhaps where they have been
	measured bool        // boxes is up to date
	runs     []materialRun
	boxes    []affine.Rect // around each run
}

// joinedRun is a run that goes on across blocks. It becomes a batch if any of its parts is in view.
type joinedRun struct {
	materialRun
	part int // the place of its first part among that block's runs
	seen int // the block whose part was last found in view, and is tried first
}

func (t *recordBlocks) resize(records int) {
	blocks := records / recordsInBlock
	if blocks == len(t.list) {
		return
	}
	t.materials, t.list = grow.AtLeast(t.materials, records), grow.AtLeast(t.list, blocks)[:blocks]
	t.stale.Resize(cap(t.list))
	t.joined = t.joined[:0]
}

// findRuns reports whether a block's runs have changed.
func (b *Instances) findRuns(block int) bool {
	t, first := &b.blocks, block*recordsInBlock
	materials, runs := t.materials[first:][:recordsInBlock], t.found[:0]
	var run *materialRun
	joinable := false
	for i, owner := range b.order.owners[first:][:recordsInBlock] {
		if owner == slot.None {
			continue
		}
		if material := materials[i]; !joinable || material != run.material {
			runs = append(runs, materialRun{Range{Start: first + i}, material})
			run, joinable = &runs[len(runs)-1], b.scene.materials.list[material].quad()
		}
		run.End = first + i + 1
	}
	own := &t.list[block]
	t.found, own.measured = runs, false
	if slices.Equal(runs, own.runs) {
		return false
	}
	own.runs = append(own.runs[:0], runs...)
	return true
}

// widen takes in the box of the node in a slot, whose record lies in the block. Its tile must be composed.
func (own *recordBlock) widen(s *Scene, at slot.Slot) {
	var box affine.Rect
	s.readWorldBox(&box, at)
	own.reach = kernel.Union(own.reach, box)
	own.measured = false
}

// joinRuns brings the blocks' runs and the joined ones up to date.
func (b *Instances) joinRuns() {
	t := &b.blocks
	for block := t.stale.Next(0); block >= 0; block = t.stale.Next(block + 1) {
		if b.findRuns(block) {
			t.joined = t.joined[:0]
		}
	}
	t.stale.Clear()
	if len(t.joined) > 0 {
		return
	}
	var last *joinedRun
	for block := range t.list {
		for part, run := range t.list[block].runs {
			if last != nil && last.material == run.material && b.scene.materials.list[run.material].quad() {
				last.End = run.End
			} else {
				t.joined = append(t.joined, joinedRun{run, part, block})
				last = &t.joined[len(t.joined)-1]
			}
		}
	}
}

// inView reports whether any part of a run touches a region of the world. One that stays in view costs one test.
func (b *Instances) inView(run *joinedRun, region *affine.Rect) bool {
	first, last := int(uint(run.Start)/recordsInBlock), int(uint(run.End-1)/recordsInBlock)
	for range last - first + 1 {
		if own := &b.blocks.list[run.seen]; touches(&own.reach, region) && len(own.runs) > 0 {
			if holds(region, &own.reach) || touches(&b.boxesOf(own)[run.part*count(run.seen == first)], region) {
				return true
			}
		}
		run.seen++
		if run.seen > last {
			run.seen = first
		}
	}
	return false
}

func (b *Instances) boxesOf(own *recordBlock) []affine.Rect {
	if own.measured {
		return own.boxes
	}
	s := b.scene
	own.boxes, own.reach, own.measured = own.boxes[:0], nowhere, true
	var box affine.Rect
	for _, run := range own.runs {
		around := nowhere
		for _, id := range b.order.owners[run.Start:run.End] {
			if id != slot.None {
				at := s.nodes.Slot(id)
				s.worldsAround(at)
				s.readWorldBox(&box, at)
				around = kernel.Union(around, box)
			}
		}
		own.boxes = append(own.boxes, around)
		own.reach = kernel.Union(own.reach, around)
	}
	return own.boxes
}

// touches is a faster Overlaps for boxes that are not empty.
func touches(box, region *affine.Rect) bool {
	return box.Min.X <= region.Max.X && box.Max.X >= region.Min.X && box.Min.Y <= region.Max.Y && box.Max.Y >= region.Min.Y
}

// listBatches lists the runs in view. A content gets a batch that stands for its pieces.
func (b *Instances) listBatches() {
	b.joinRuns()
	var (
		s      = b.scene
		aimed  *material
		batch  InstanceBatch
		region affine.Rect
	)
	for i := range b.blocks.joined {
		run := &b.blocks.joined[i]
		m := &s.materials.list[run.material]
		if aimed == nil || m.context != aimed.context {
			aimed, region = m, s.aimBatch(&batch, m.context)
		}
		if region.Empty() || !b.inView(run, &region) {
			continue
		}
		b.Batches = append(b.Batches, batch)
		added := &b.Batches[len(b.Batches)-1]
		added.Range, added.Texture, added.BlendMode = run.Range, m.texture, m.mode
		if m.triangles {
			added.Triangles = s.node(b.order.owners[run.Start])
		} else if m.content {
			added.Node = s.node(b.order.owners[run.Start])
		}
	}
}

// aimBatch sets a batch's clip and view, and returns the part of the world that shows through them, which may be empty.
func (s *Scene) aimBatch(batch *InstanceBatch, c context) affine.Rect {
	if c.groups&s.view.camera.Without != 0 {
		return nowhere
	}
	batch.Clip = s.placeClip(c.clip)
	l, scissor := s.lensOf(c.space), s.clips.list[batch.Clip].Scissor
	if l.blind || scissor.Empty() {
		return nowhere
	}
	l.toScreen.CopyTo(&batch.View)
	return s.worldRegion(l, scissor)
}
