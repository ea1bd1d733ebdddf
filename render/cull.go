package render

import (
	"math"
	"math/bits"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// cull fills s.runs, in tree order, with the drawn nodes that may touch a part of the
// screen. It descends the store's hierarchy of boxes, so what lies far from there
// costs nothing, even if it has the same parent as what lies in view.
func (s *Scene) cull(screen affine.Rect) {
	s.runs = s.runs[:0]
	if s.view.blind || screen.Empty() || !s.nodes.HasBounds() {
		return
	}
	region := s.worldRegion(screen)
	if region.Empty() {
		return
	}
	s.runs = s.nodes.Cull(s.runs, &region)
	if s.view.blended {
		s.addMoving()
	}
}

// worldRegion returns a box that touches the stored world box of all that shows in a
// part of the screen. It is wider by what float32 may have lost on each level of the tree.
func (s *Scene) worldRegion(screen affine.Rect) affine.Rect {
	const spareLevels, lossPerLevel, sparePixels = 8, 1.0 / (1 << 22), 1.0 / 16
	m, middle := &s.view.toWorld, screen.Center()
	center := m.apply(point{float64(middle.X), float64(middle.Y)})
	width := float64((float64(screen.Max.X)-float64(screen.Min.X))/2) + sparePixels
	height := float64((float64(screen.Max.Y)-float64(screen.Min.Y))/2) + sparePixels
	stretch := wide{a: math.Abs(m.a), b: math.Abs(m.b), c: math.Abs(m.c), d: math.Abs(m.d)}
	half := stretch.apply(point{width, height})

	levels := float64(spareLevels)
	if !s.view.stored() {
		levels += float64(s.deepest)
	}
	margin := float64((math.Abs(center.x) + math.Abs(center.y) + half.x + half.y + s.view.farthest) * levels * lossPerLevel)
	return affine.Rect{
		Min: affine.Vec{X: float32(center.x - half.x - margin), Y: float32(center.y - half.y - margin)},
		Max: affine.Vec{X: float32(center.x + half.x + margin), Y: float32(center.y + half.y + margin)},
	}
}

func (s *Scene) addRun(tile int, lanes uint16) {
	if lanes != 0 {
		s.runs = append(s.runs, kernel.Run{Tile: int32(tile), Lanes: lanes})
	}
}

// addMoving adds the nodes that are between two places, of which the boxes know only one.
func (s *Scene) addMoving() {
	inf := float32(math.Inf(1))
	everywhere := affine.Rect{Min: affine.Vec{X: -inf, Y: -inf}, Max: affine.Vec{X: inf, Y: inf}}
	drawn := func(tile int) uint16 { return s.nodes.Drawn(tile, &everywhere) }
	if s.motion.all {
		s.runs = s.runs[:0]
		for tile := range (kernel.Slice{End: s.nodes.End()}).Tiles().End {
			s.addRun(tile, drawn(tile))
		}
		return
	}
	set := s.emptySlotSet()
	s.listSlots()
	for _, at := range s.slots {
		set.Add(int(at))
	}
	for id := s.motion.moving.Next(0); id >= 0; id = s.motion.moving.Next(id + 1) {
		if s.nodes.Has(slot.ID(id)) {
			set.Add(int(s.nodes.Slot(slot.ID(id))))
		}
	}
	s.runs = s.runs[:0]
	for first, word := range set.Words() {
		for tile := first / kernel.Lanes; word != 0; tile, word = tile+1, word>>kernel.Lanes {
			s.addRun(tile, uint16(word)&drawn(tile))
		}
	}
}

// listSlots fills s.slots from s.runs.
func (s *Scene) listSlots() {
	slots := s.slots[:0]
	for _, run := range s.runs {
		for lanes := run.Lanes; lanes != 0; lanes &= lanes - 1 {
			slots = append(slots, slot.Slot(int(run.Tile)*kernel.Lanes+bits.TrailingZeros16(lanes)))
		}
	}
	s.slots = slots
}

// gather fills s.slots, in draw order, with the nodes that may touch a part of the screen.
func (s *Scene) gather(screen affine.Rect) {
	s.cull(screen)
	s.listSlots()
	s.arrange()
}
