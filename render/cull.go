package render

import (
	"math"
	"math/bits"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/draw"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// cull fills s.runs, in tree order, with the drawn nodes that may touch a part of the
// screen. It descends the store's hierarchy of boxes, so what lies far from there
// costs nothing, even if it has the same parent as what lies in view.
func (s *Scene) cull(screen affine.Rect) {
	s.runs = s.runs[:0]
	if screen.Empty() || s.view.tiles.Boxes == nil {
		return
	}
	seen := s.view.subtree
	s.eachSpace(func(slots kernel.Slice, l *lens) {
		slots = kernel.Slice{Start: max(slots.Start, seen.Start), End: min(slots.End, seen.End)}
		if slots.Start >= slots.End || l.blind {
			return
		}
		if s.view.detached {
			s.cullDetached(slots, l, &screen)
		} else if region := s.worldRegion(l, screen); !region.Empty() {
			s.cullSlots(slots, &region)
		}
	})
	if s.view.camera.Without != 0 && s.uses(grouping) || s.uses(blanking) {
		s.dropUnseen(s.view.camera.Without)
	}
}

// cullDetached tests the nodes one by one, as the store culls only what is attached.
func (s *Scene) cullDetached(slots kernel.Slice, l *lens, screen *affine.Rect) {
	const sparePixels = 1
	region := affine.Rect{Min: screen.Min.Sub(affine.Vec{X: sparePixels, Y: sparePixels}), Max: screen.Max.Add(affine.Vec{X: sparePixels, Y: sparePixels})}
	var quad draw.Quad
	for at := slots.Start; at < slots.End; at++ {
		if s.nodes.ID(at) == slot.None || !s.view.sees(at, s.nodes.Flags(at)) || s.nodes.Bounds(at).Empty() {
			continue
		}
		s.placeQuad(&quad, l, at)
		if quad.Touches(&region) {
			s.appendToRuns(at)
		}
	}
}

// What float32 may lose on each level of a tree, and the levels that stand for the camera's own rounding.
const lossPerLevel, spareLevels = 1.0 / (1 << 22), 8

func (s *Scene) cullSlots(slots kernel.Slice, region *affine.Rect) {
	known := len(s.runs)
	if s.view.blended {
		s.runs = s.motion.blender.Cull(s.runs, slots, region, float64(spareLevels+s.deepest)*lossPerLevel)
	} else {
		s.runs = s.nodes.Cull(s.runs, slots, region)
	}
	s.cullOverhangs(known, slots, region)
}

// dropUnseen leaves out the nodes in some groups, and the blank ones, which would break up the runs of quads.
func (s *Scene) dropUnseen(groups uint32) {
	kept, paints, materials := s.runs[:0], s.paints, s.materials.list
	for _, run := range s.runs {
		ids := s.view.tiles.IDs[run.Tile.First():]
		for lanes := run.Lanes; lanes != 0; lanes &= lanes - 1 {
			lane := bits.TrailingZeros16(lanes)
			if m := &materials[paints[ids[lane]].Material]; m.groups&groups != 0 || m.blank {
				run.Lanes &^= 1 << lane
			}
		}
		if run.Lanes != 0 {
			kept = append(kept, run)
		}
	}
	s.runs = kept
}

// worldRegion returns a box that touches the world box of all that shows in a
// part of the screen. It is wider by what float32 may have lost on each level of the tree.
func (s *Scene) worldRegion(l *lens, screen affine.Rect) affine.Rect {
	const sparePixels = 1.0 / 16
	center, half := l.toWorld.ApplyBox(screen, sparePixels)
	levels := float64(spareLevels)
	if l.anchored {
		levels += float64(s.deepest)
	}
	margin := float64((math.Abs(center.X) + math.Abs(center.Y) + half.X + half.Y + s.view.farthest) * levels * lossPerLevel)
	return boxAround(center, half, margin)
}

func countLanes(runs []draw.Run) (lanes int) {
	for _, run := range runs {
		lanes += bits.OnesCount16(run.Lanes)
	}
	return lanes
}

// listSlots fills s.slots with those of some runs.
func (s *Scene) listSlots(runs []draw.Run) {
	s.slots = grow.Scratch(s.slots, countLanes(runs))
	slots, n := s.slots, 0
	for _, run := range runs {
		first := run.Tile.First()
		for lanes := uint32(run.Lanes); lanes != 0; lanes &= lanes - 1 {
			slots[n] = first + slot.Slot(bits.TrailingZeros32(lanes))
			n++
		}
	}
}

// gather fills s.slots, in draw order, with the nodes that may touch a part of the screen.
func (s *Scene) gather(screen affine.Rect) {
	s.cull(screen)
	s.listSlots(s.runs)
	s.arrange(screen == s.view.camera.Viewport)
}
