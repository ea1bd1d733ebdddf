package anim

import (
	"cmp"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/posing"
	"github.com/downhill/downhill/render"
)

// outfit is what a figure's slots show, in the order of drawing. It serves one figure after
// another for as long as they look alike.
type outfit struct {
	known  bool
	looks  []float32 // that it was made for
	states []slotState
	pins   bool

	stretches       []stretch
	swapped         []swap        // the slots whose images lie elsewhere than those at rest
	bounds, regions []affine.Rect // by slot
	order           []int32
}

// stretch is a mesh, a nested figure, or the rectangles of neighbouring slots that are drawn alike.
type stretch struct {
	first  int32  // slot
	image  *image // of that slot
	mode   render.BlendMode
	color  Color
	pieces render.Pieces
}

type swap struct{ slot, shown int32 }

// update fits the outfit to the figure in a lane, and puts its slots where their images lie.
func (o *outfit) update(m member, s *solver, lane int, x *mixer) {
	if !o.known || !looksAlike(m.crowd) && !o.fits(m, s.pose(lane)) {
		o.remake(m, s, s.pose(lane), x)
	}
	for _, each := range o.swapped {
		s.place(lane, each.slot, each.shown)
	}
}

// looksAlike reports whether all of a crowd's figures always have the same outfit.
func looksAlike(c *crowd) bool { return c.rig.dressed == nil && c.size == small }

func (o *outfit) fits(m member, pose []float32) bool {
	rig, states := m.crowd.rig, m.slots()
	for _, slot := range rig.nesters {
		if states[slot].shown != o.states[slot].shown {
			return false
		}
	}
	return slices.Equal(o.looks, pose[rig.motionEnd:]) && m.pins == o.pins && (!m.pins || slices.Equal(o.states, states))
}

func (o *outfit) remake(m member, s *solver, pose []float32, x *mixer) {
	rig := s.rig
	if !o.known {
		o.known, o.bounds, o.regions = true, make([]affine.Rect, len(rig.slots)), make([]affine.Rect, len(rig.slots))
		for number := range int32(len(rig.slots)) {
			o.order = append(o.order, number)
		}
	}
	o.looks, o.states = append(o.looks[:0], pose[rig.motionEnd:]...), append(o.states[:0], m.slots()...)
	o.stretches, o.swapped, o.pins = o.stretches[:0], o.swapped[:0], m.pins
	if rig.reorders {
		rank := func(slot int32) float32 { return rig.z(rig.slots[slot].channels[slotOrder].in(pose)) }
		slices.SortFunc(o.order, func(a, b int32) int { return cmp.Or(cmp.Compare(rank(a), rank(b)), int(a-b)) })
	}
	x.fade(rig, pose)
	adjoins := false // all slots since the last stretch's have been in a row, and empty
	for i, number := range o.order {
		slot := &rig.slots[number]
		shown := slot.pick(slot.channels[slotShown].in(pose))
		if m.tracks(number) {
			shown = o.states[number].shown
		}
		image := slot.image(shown)
		adjoins = adjoins && number == o.order[i-1]+1
		o.bounds[number], o.regions[number] = image.bounds, image.region
		if image.rig == nil && image.bounds.Empty() {
			continue
		}
		if !slot.placesAlike(shown, slot.shownAtRest) {
			o.swapped = append(o.swapped, swap{number, shown})
		}
		o.add(s, image, x.colorOf(rig, slot, pose), adjoins)
		adjoins = image.rectangular()
	}
}

func (i *image) rectangular() bool { return i.rig == nil && i.mesh == nil }

func (o *outfit) add(s *solver, i *image, color Color, adjoins bool) {
	mode := s.rig.slots[i.slot].blend
	if len(o.stretches) > 0 {
		last := &o.stretches[len(o.stretches)-1]
		if adjoins && i.rectangular() && last.image.texture == i.texture && last.mode == mode && last.color == color {
			last.pieces.Count = int(i.slot-last.first) + 1
			return
		}
	}
	o.stretches = append(o.stretches, stretch{
		first: i.slot, image: i, mode: mode, color: color,
		pieces: render.Pieces{
			Count: 1, Bounds: o.bounds[i.slot:], Regions: o.regions[i.slot:],
			Lanes: render.Lanes{Numbers: posing.Numbers(s.slots[i.slot:]), Width: posing.Lanes},
		},
	})
}
