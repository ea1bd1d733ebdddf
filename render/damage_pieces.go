package render

import (
	"hash/maphash"
	"slices"
	"unsafe"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/slot"
)

// pieceHash sums up what a content emits, which may change with no word to the scene.
type pieceHash struct{ maphash.Hash }

func (h *pieceHash) take(_ *Emitter, piece *Item, points []affine.Vec) {
	numbers := [1]struct {
		matrix         affine.Matrix
		bounds, region affine.Rect
		tint           Tint
		alpha          float32
		texture, kind  uint32
	}{{piece.Matrix, piece.Bounds, piece.Region, piece.Tint, piece.Alpha, piece.Texture, uint32(piece.BlendMode)<<1 | uint32(count(piece.Custom))}}
	hashNumbers(&h.Hash, numbers[:])
	if t := piece.Triangles; t != nil {
		hashNumbers(&h.Hash, points)
		hashNumbers(&h.Hash, t.uvs)
		hashNumbers(&h.Hash, t.indices)
	}
}

// hashNumbers needs a type without padding.
func hashNumbers[T any](h *maphash.Hash, values []T) {
	_, _ = h.Write(unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), len(values)*int(unsafe.Sizeof(values[0])))) // It never fails.
}

// touchContents touches the nodes in view whose contents emit something else than in the last call.
func (s *Scene) touchContents() {
	d, viewport := &s.damage, s.view.camera.Viewport
	s.cull(viewport)
	s.listSlots(s.runs)
	s.slots = slices.DeleteFunc(s.slots, func(at slot.Slot) bool { return !s.hasContent(at) })
	defer s.endContents()
	s.beginContents(viewport, &d.hash)
	for _, at := range s.slots {
		d.hash.Reset()
		s.emit(at)
		if id := s.nodes.ID(at); replace(&d.shown[id].pieces, d.hash.Sum64()) {
			d.touched.Add(int(id))
		}
	}
}
