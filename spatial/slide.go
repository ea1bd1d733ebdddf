package spatial

import (
	"cmp"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/system/wide"
	"github.com/downhill/downhill/scenegraph"
)

// Response is what a hook of [Index.Slide] makes of an impact.
type Response uint8

const (
	// Along slides along the body that was hit, as without a hook.
	Along Response = iota
	// Through passes through it, for the rest of this slide.
	Through
	// Stop ends the slide where they touch.
	Stop
)

// Slide returns how far n gets, in world space, if it tries to move by motion and slides along
// the bodies on a layer of mask. It ends in touch with what stops it. Tiles act as one piece, and n fits
// through a gap of its own size. Slide moves nothing: add the result to n's world position. If n is
// no body, that is motion itself.
//
// If n overlaps others, it first leaves them by the shortest way that crosses no further body.
//
// A hook is optional. It sees each impact in turn, and may ask the index and edit the graph. The
// bodies that n overlaps come first, with a Depth, and n leaves them unless the answer is [Through].
// Of several hooks, the first to answer other than [Along] decides.
func (x *Index) Slide(n scenegraph.Node, motion affine.Vec, mask Layers, hook ...func(Impact) Response) affine.Vec {
	x.catchUpUnsorted("Slide")
	// A hook may slide another body meanwhile.
	s := x.slider
	if !finite(motion) || !s.begin(x, n, mask) {
		return motion
	}
	x.slider = slider{}
	start, wanted := s.solid.center, wide.PointOf(motion)
	hits, overlaps := s.cast(wanted)
	if overlaps {
		s.leaveOverlaps(hook)
		hits, _ = s.cast(wanted)
	}
	inPlace := s.solid.center == start
	if unhindered := s.slide(wanted, hits, hook); !unhindered || !inPlace {
		motion = s.solid.center.Sub(start).Round()
	}
	x.slider = s
	return motion
}

// respond asks the hooks, and notes what the body passes through.
func (s *slider) respond(hooks []func(Impact) Response, impact Impact) Response {
	response := Along
	for _, hook := range hooks {
		s.forgetObstacles()
		// An earlier call may have removed it.
		if _, ok := s.index.liveRowOf(impact.Node); !ok {
			return Through
		}
		if hook != nil && response == Along {
			response = hook(impact)
			s.index.catchUpUnsorted("Slide")
		}
	}
	if response == Through {
		s.passed = append(s.passed, impact.Node)
	}
	return response
}

// maxSurfaces is how many a slide follows.
const maxSurfaces = 8

// slide moves the solid, given what motion hits, and reports whether nothing was in its way.
func (s *slider) slide(motion wide.Point, hits []hit, hooks []func(Impact) Response) (unhindered bool) {
	start, heading, left := s.solid.center, motion, 1.0
	// A body too thin to have a skin stays clear, so that rounding does not take it past a line.
	clearance := 0.0
	if s.skin < s.rounding {
		clearance = s.rounding + float64(motion.Length()/(1<<21))
	}
	onTheSpot := 0 // hits since the body last advanced
	for surface := range maxSurfaces {
		h, response := s.firstHit(hits, left, hooks)
		if response == Through {
			s.solid.center = s.solid.center.Add(heading)
			return surface == 0
		}
		share := max(0, h.share+clearance/h.normal.Dot(heading))
		s.solid.center, left = s.solid.center.Add(heading.Mul(share)), float64(left*(1-share))
		if share*heading.Length() > s.rounding {
			onTheSpot = 0
		}
		// To be back at the first of two surfaces is to be in a corner.
		onTheSpot++
		if response == Stop || onTheSpot == 3 {
			break
		}
		// Sliding what was asked for, and not what the last surface made of it, lets a wide corner hold the body.
		heading = motion.Mul(left)
		heading = heading.Sub(h.normal.Mul(h.normal.Dot(heading)))
		hits, _ = s.cast(heading)
	}
	if s.solid.center.Sub(start).Length() <= s.rounding {
		s.solid.center = start
	}
	return false
}

// firstHit answers [Through] if nothing is in the way. The hits are of the share of the whole motion that is left.
func (s *slider) firstHit(hits []hit, left float64, hooks []func(Impact) Response) (hit, Response) {
	slices.SortFunc(hits, func(a, b hit) int {
		return cmp.Or(cmp.Compare(a.deepShare, b.deepShare), a.node.Index()-b.node.Index())
	})
	for i := range hits {
		if response := s.respond(hooks, hits[i].impact(1-float64(left*(1-hits[i].share)))); response != Through {
			return hits[i], response
		}
	}
	return hit{}, Through
}
