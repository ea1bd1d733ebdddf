package spatial

import (
	"cmp"
	"math"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/broadphase"
	"github.com/downhill/downhill/internal/system/wide"
	"github.com/downhill/downhill/scenegraph"
)

// Impact is a body in the way of a moving one.
type Impact struct {
	Node scenegraph.Node
	// Share is the part of the motion after which they touch, from 0 to 1.
	Share float32
	// Normal has length 1, and points from Node toward the moving body.
	Normal affine.Vec
	// Depth is how far they overlap before the motion. It is 0 if they at most touch.
	Depth float32
}

// Sweep appends the bodies on a layer of mask that n would run into if it moved by motion, in
// world space, and returns the longer slice. The first to be hit comes first, and ties go by
// tree order. The others count as still. One that n only grazes is not in the way, and one that
// it overlaps already is only if n moves further in. It moves nothing, and finds nothing if n
// is no body or motion is not finite.
func (x *Index) Sweep(dst []Impact, n scenegraph.Node, motion affine.Vec, mask Layers) []Impact {
	x.catchUp("Sweep")
	s := &x.slider
	if !finite(motion) || !s.begin(x, n, mask) {
		return dst
	}
	hits, _ := s.cast(wide.PointOf(motion))
	slices.SortFunc(hits, func(a, b hit) int {
		return cmp.Or(cmp.Compare(float32(a.share), float32(b.share)), cmp.Compare(x.rank(a.node), x.rank(b.node)))
	})
	for i := range hits {
		dst = append(dst, hits[i].impact(hits[i].share))
	}
	return dst
}

// slider is a body on its way among others.
type slider struct {
	index *Index
	node  scenegraph.Node
	mask  Layers
	solid solid
	// rounding is how far from where it was meant to be a position in float32 may lie. An overlap of up
	// to skin, which is the same but for a thin body, counts as touching.
	rounding, skin float64
	passed         []scenegraph.Node // not in the way

	obstacles []obstacle // all that lie in searched
	searched  affine.Rect

	// These are scratch space.
	hits  []hit
	exits []exit
}

type obstacle struct {
	node  scenegraph.Node
	solid solid
}

type hit struct {
	node   scenegraph.Node
	normal wide.Point
	depth  float64
	// After share of the motion they touch, and after deepShare they overlap by the skin.
	share, deepShare float64
}

func (h *hit) impact(share float64) Impact {
	return Impact{h.node, float32(share), h.normal.Round(), narrow(h.depth)}
}

// begin reports whether n takes part.
func (s *slider) begin(x *Index, n scenegraph.Node, mask Layers) bool {
	i, ok := x.placedRowOf(n)
	if !ok {
		return false
	}
	box, local := x.outlines[i].Box(), x.graph.Position(n)
	s.index, s.node, s.mask, s.solid, s.passed = x, n, mask, x.solidOf(i, &box), s.passed[:0]
	s.forgetObstacles()
	far := max(-box.Min.X, -box.Min.Y, box.Max.X, box.Max.Y, local.X, -local.X, local.Y, -local.Y)
	s.rounding = float64(float64(min(far, math.MaxFloat32)) / (1 << 21))
	s.skin = min(s.rounding, float64(s.solid.thickness()/4))
	return true
}

func (s *slider) forgetObstacles() { s.searched = broadphase.Nowhere().Box() }

// near returns the others that the body may touch on its way from one place to another, and maybe more.
func (s *slider) near(from, to wide.Point) []obstacle {
	x, moved := s.index, s.solid
	moved.center = from
	way := moved.bounds()
	moved.center = to
	way = way.Union(moved.bounds())
	// What is left of a motion after an upright wall lies within the box of the whole.
	if holds(&s.searched, &way) {
		return s.obstacles
	}
	s.obstacles, s.searched = s.obstacles[:0], way
	for _, i := range x.search(&way, Filter{Mask: s.mask}) {
		if n := x.bodies[i].node; n != s.node && overlap(new(x.outlines[i].Box()), &way) != 0 && !slices.Contains(s.passed, n) {
			s.obstacles = append(s.obstacles, obstacle{n, x.solidOf(i, &way)})
		}
	}
	return s.obstacles
}

// cast returns, in any order, what the body touches during a motion and would go into. That it has to
// go deeper than the skin keeps the seams between tiles from catching it. It also reports whether the
// body overlaps any other by more than that.
func (s *slider) cast(motion wide.Point) (hits []hit, overlaps bool) {
	// A normal in float32 could not tell a shallower approach from none.
	grazing := -motion.Length() / (1 << 22)
	s.hits = s.hits[:0]
	near := s.near(s.solid.center, s.solid.center.Add(motion))
	for i := range near {
		m, h := between(&near[i].solid, &s.solid), hit{node: near[i].node}
		gap, normal := m.separation()
		if gap < -s.skin {
			h.normal, h.depth, overlaps = normal, -gap, true
		} else {
			inner := *m
			inner.radius -= s.skin
			h.deepShare, h.normal = inner.cast(motion, false)
		}
		if !(h.normal.Dot(motion) < grazing) || math.IsInf(h.deepShare, 1) {
			continue
		}
		if gap > 0 {
			h.share, _ = m.cast(motion, true)
		}
		h.share = min(h.share, h.deepShare)
		if h.share <= 1 {
			s.hits = append(s.hits, h)
		}
	}
	return s.hits, overlaps
}
