package render

import (
	"math"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/scenegraph"
)

// Clip is a box to which drawing is confined. The first of a list is the camera's viewport.
type Clip struct {
	// Scissor is the upright box on the screen around what this clip and all outer ones leave.
	Scissor affine.Rect
	// Exact says that all of them are upright on the screen, or turned by right angles, so
	// that Scissor is enough. Otherwise make a mask from the Box and Matrix of each.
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
func (s *Scene) clipOf(id slot.ID) int { return s.placeClip(s.inherited.at(id).clip) }

// An endless side would come out of a matrix as NaN.
const far = 1 << 60

var allFinite = affine.Rect{Min: affine.Vec{X: -far, Y: -far}, Max: affine.Vec{X: far, Y: far}}

func (s *Scene) placeClip(clipper slot.ID) int {
	if clipper == slot.None {
		return 0
	}
	c := &s.clips
	fit(s, &c.placed)
	for c.path = c.path[:0]; !c.has(clipper); clipper = s.inherited.at(s.nodes.Parent(clipper)).clip {
		c.path = append(c.path, clipper)
	}
	place := int(c.placed[clipper])
	for _, id := range slices.Backward(c.path) {
		n, outer := s.node(id), &c.list[place]
		box, m := s.styles.of(n).Clip.Intersect(allFinite), s.screenMatrix(s.nodes.Slot(id))
		if s.view.hasOneSpace && s.inherited.at(id).space != s.view.world.space {
			box, m = allFinite, affine.Identity()
		}
		upright := straighten(&m)
		c.list = append(c.list, Clip{
			Scissor: outer.Scissor.Intersect(m.ApplyRect(box)), Exact: outer.Exact && upright,
			Node: n, Box: box, Matrix: m, Outer: place,
		})
		place = len(c.list) - 1
		c.placed[id] = int32(place)
	}
	return place
}

// straighten reports whether m keeps both axes on the screen's, and then makes that exact. No
// float32 is a right angle, so the cosine of one is only close to 0.
func straighten(m *affine.Matrix) bool {
	negligible := func(x, beside float32) bool { return math.Abs(float64(x)) <= math.Abs(float64(beside))/(1<<20) }
	switch {
	case negligible(m.B, m.A) && negligible(m.C, m.D):
		m.B, m.C = 0, 0
	case negligible(m.A, m.B) && negligible(m.D, m.C):
		m.A, m.D = 0, 0
	default:
		return false
	}
	return true
}
