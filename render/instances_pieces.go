package render

import (
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

// transient is the records that are made for one camera, and lie behind all others.
type transient struct {
	buffer  *Instances
	records []Instance
	batch   InstanceBatch   // has the clip and the view of the node at hand
	spare   []InstanceBatch // those that were listed before the contents were asked
	cameras []cameraRecords // the latest last
}

// keptCameras is how many cameras keep their records, so that a viewport that changes does not fill the buffer.
const keptCameras = 8

// cameraRecords says where the records that were last made for a camera lie, counted from the first transient one.
type cameraRecords struct {
	cameraKey
	Range
}

// cameraKey is what tells the cameras of one frame apart, and stays the same as they move.
type cameraKey struct {
	viewport affine.Rect
	only     scenegraph.Node
	without  uint32
}

// listContents replaces each batch that stands for a content with those of its pieces.
func (b *Instances) listContents() {
	s, t := b.scene, &b.transient
	s.slots = s.slots[:0]
	for i := range b.Batches {
		if n := b.Batches[i].Node; n != (scenegraph.Node{}) {
			s.slots = append(s.slots, s.nodes.Slot(idOf(n)))
		}
	}
	if len(s.slots) == 0 {
		return
	}
	defer s.endContents()
	s.beginContents(s.view.camera.Viewport, t)
	b.Batches, t.spare = t.spare[:0], b.Batches
	for _, batch := range t.spare {
		if batch.Node == (scenegraph.Node{}) {
			b.Batches = append(b.Batches, batch)
			continue
		}
		t.batch = InstanceBatch{View: batch.View, Clip: batch.Clip}
		s.emit(s.nodes.Slot(idOf(batch.Node)))
	}
}

// listSubtree lists all that a camera with Only sees. Its records need not be neighbours, and if it is detached there are none.
func (b *Instances) listSubtree() {
	s, t := b.scene, &b.transient
	s.gather(s.view.camera.Viewport)
	defer s.endContents()
	s.beginContents(s.view.camera.Viewport, t)
	for _, at := range s.slots {
		id := s.nodes.ID(at)
		m := &s.materials.list[s.paints[id].Material]
		t.batch = InstanceBatch{}
		switch region := s.aimBatch(&t.batch, m.context); {
		case region.Empty():
		case m.content:
			s.emit(at)
		default:
			if m.triangles {
				t.batch.Triangles = s.node(id)
			}
			s.fillRecord(t.add(m.texture, m.mode), at)
		}
	}
}

func (t *transient) take(e *Emitter, piece *Item, points []affine.Vec) {
	s, b := e.scene, t.buffer
	if piece.Triangles == nil && !piece.Custom {
		record := t.add(piece.Texture, piece.BlendMode)
		s.worldsAround(e.at).CopyTo(&record.World, int(e.at))
		record.World, record.Bounds, record.Region = record.World.Mul(piece.Matrix), piece.Bounds, piece.Region
		record.Color, record.Index = premultiplied(piece.Tint, piece.Alpha), indexOf(e.id())
		return
	}
	batch := t.batch
	batch.Texture, batch.BlendMode, batch.Node, batch.Piece = piece.Texture, piece.BlendMode, piece.Node, len(b.Pieces.Items)
	b.Pieces.take(e, piece, points)
	if len(b.Pieces.Items) > batch.Piece {
		b.Batches = append(b.Batches, batch)
	}
}

// add returns the next record, which it has put into a batch.
func (t *transient) add(texture uint32, mode BlendMode) *Instance {
	b, batch := t.buffer, t.batch
	place := len(b.order.owners) + len(t.records)
	batch.Range, batch.Texture, batch.BlendMode = Range{place, place}, texture, mode
	last := len(b.Batches) - 1
	if last >= 0 && b.Batches[last].End == place && batch.Triangles == (scenegraph.Node{}) {
		batch.Start = b.Batches[last].Start
	}
	if last < 0 || b.Batches[last] != batch {
		batch.Start = place
		b.Batches, last = append(b.Batches, batch), last+1
	}
	b.Batches[last].End++
	t.records = append(t.records, Instance{})
	return &t.records[len(t.records)-1]
}

// writeTransient moves the new records, and the batches that name them, clear of the other cameras'.
func (b *Instances) writeTransient() {
	t, first, camera := &b.transient, len(b.order.owners), &b.scene.view.camera
	offset, end := t.findRoom(cameraKey{camera.Viewport, camera.Only, camera.Without})
	b.resize(first + end)
	for i := range t.records {
		b.put(first+offset+i, &t.records[i])
	}
	for i := 0; offset > 0 && i < len(b.Batches); i++ {
		if r := &b.Batches[i].Range; r.End > first {
			r.Start, r.End = r.Start+offset, r.End+offset
		}
	}
}

// findRoom gives a camera the first place at which its records fit, and also returns where those of all cameras end.
func (t *transient) findRoom(key cameraKey) (start, end int) {
	t.cameras = slices.DeleteFunc(t.cameras, func(c cameraRecords) bool { return c.cameraKey == key })
	if size := len(t.records); size > 0 {
		t.cameras = slices.Delete(t.cameras, 0, count(len(t.cameras) == keptCameras))
		inTheWay := func(c cameraRecords) bool { return c.Start < start+size && start < c.End }
		for i := slices.IndexFunc(t.cameras, inTheWay); i >= 0; i = slices.IndexFunc(t.cameras, inTheWay) {
			start = t.cameras[i].End
		}
		t.cameras = append(t.cameras, cameraRecords{key, Range{start, start + size}})
	}
	for _, c := range t.cameras {
		end = max(end, c.End)
	}
	return start, end
}
