package render

import (
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/scenegraph"
)

// Clip is a box to which drawing is confined. The first of a list is the camera's viewport.
type Clip struct {
	// Scissor is the upright box on the screen around what this clip and all outer ones leave.
	Scissor affine.Rect
	// Exact says that all of them are upright on the screen, so that Scissor is enough.
	// Otherwise make a mask from the Box and Matrix of each.
	Exact bool
	// Node is the node that clips, or the zero Node for the viewport.
	Node scenegraph.Node
	// Box is the clip in that node's space, and Matrix takes it to the screen.
	Box    affine.Rect
	Matrix affine.Matrix
	// Outer is the place in the list of the clip around this one, or −1 for the viewport.
	Outer int
}

// clips is those of the current view that some node has asked for.
type clips struct {
	list   []Clip
	placed []int32 // by ID: the place in list, if the clip there has that node
	path   []slot.ID
	leave  []bool // for each of list: whether it leaves the point that is being picked
}

func (c *clips) reset(viewport affine.Rect) {
	c.list = append(c.list[:0], Clip{Scissor: viewport, Exact: true, Box: viewport, Matrix: affine.Identity(), Outer: -1})
	c.leave = append(c.leave[:0], true)
}

func (c *clips) has(id slot.ID) bool {
	return int(c.placed[id]) < len(c.list) && idOf(c.list[c.placed[id]].Node) == id
}

// clipOf returns the place in s.clips of the innermost clip around a node.
func (s *Scene) clipOf(id slot.ID) int {
	if s.clipped == 0 {
		return 0
	}
	return s.placeClip(s.inherited[id].clip)
}

func (s *Scene) placeClip(clipper slot.ID) int {
	// An endless side would come out of a matrix as NaN.
	const far = 1 << 60
	finite := affine.Rect{Min: affine.Vec{X: -far, Y: -far}, Max: affine.Vec{X: far, Y: far}}

	c := &s.clips
	fit(s, &c.placed)
	for c.path = c.path[:0]; !c.has(clipper); clipper = s.inherited[s.nodes.Parent(clipper)].clip {
		c.path = append(c.path, clipper)
	}
	place := int(c.placed[clipper])
	for _, id := range slices.Backward(c.path) {
		n, outer := s.node(id), &c.list[place]
		box, m := s.styleOf(n).Clip.Intersect(finite), s.screenMatrix(s.nodes.Slot(slot.ID(id)))
		c.list = append(c.list, Clip{
			Scissor: outer.Scissor.Intersect(m.ApplyRect(box)),
			Exact:   outer.Exact && (m.B == 0 && m.C == 0 || m.A == 0 && m.D == 0),
			Node:    n, Box: box, Matrix: m, Outer: place,
		})
		place = len(c.list) - 1
		c.placed[id] = int32(place)
	}
	return place
}
