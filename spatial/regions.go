package spatial

import (
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/broadphase"
	"github.com/downhill/downhill/internal/system/wide"
	"github.com/downhill/downhill/scenegraph"
)

// InRect appends the bodies on a layer of mask that overlap r, in tree order,
// and returns the longer slice.
func (x *Index) InRect(dst []scenegraph.Node, r affine.Rect, mask Layers) []scenegraph.Node {
	x.catchUp("InRect")
	if r.Empty() {
		return dst
	}
	return x.appendInOrder(dst, x.search(&r, Filter{Mask: mask}), func(i int32) bool {
		box := x.outlines[i].Box()
		return overlap(&box, &r) != 0 && (!x.shaped(i) || x.gapTo(i, new(solidOfBox(&r, &box)), &r) <= 0)
	})
}

// InRadius is [Index.InRect] for the bodies that come within radius of center. A
// center that is not finite finds nothing.
func (x *Index) InRadius(dst []scenegraph.Node, center affine.Vec, radius float32, mask Layers) []scenegraph.Node {
	x.catchUp("InRadius")
	if !finite(center) || !(radius >= 0) {
		return dst
	}
	r := around(center, float64(radius))
	return x.appendInOrder(dst, x.search(&r, Filter{Mask: mask}), func(i int32) bool { return x.distance(center, i) <= radius })
}

// Touching appends the bodies that n makes a pair with, in tree order, and returns
// the longer slice. Ask it after pushing n, to learn what that has pushed it into. If
// n is dead or no body, there are none.
func (x *Index) Touching(dst []scenegraph.Node, n scenegraph.Node) []scenegraph.Node {
	x.catchUp("Touching")
	self, ok := x.placedRowOf(n)
	if !ok {
		return dst
	}
	filter := x.bodies[self].filter
	return x.appendInOrder(dst, x.search(new(x.outlines[self].Box()), filter), func(i int32) bool {
		if i == self || !filter.meets(x.bodies[i].filter) {
			return false
		}
		_, touching := x.contact(self, i)
		return touching
	})
}

// appendInOrder appends the found bodies that pass an exact test.
func (x *Index) appendInOrder(dst []scenegraph.Node, found []int32, passes func(int32) bool) []scenegraph.Node {
	x.keys = x.keys[:0]
	for _, i := range found {
		if passes(i) {
			x.keys = append(x.keys, uint64(x.rank(x.bodies[i].node))<<32|uint64(i))
		}
	}
	for _, key := range x.sorter.Sort(x.keys) {
		dst = append(dst, x.bodies[uint32(key)].node)
	}
	return dst
}

func finite(v affine.Vec) bool { return v.X-v.X == 0 && v.Y-v.Y == 0 }

// around returns a box that holds all whose rounded distance from p is within radius.
func around(p affine.Vec, radius float64) affine.Rect {
	radius = radius*(1+1e-6) + math.SmallestNonzeroFloat32
	x, y := float64(p.X), float64(p.Y)
	return affine.Rect{
		Min: affine.Vec{X: narrow(x - radius), Y: narrow(y - radius)},
		Max: affine.Vec{X: narrow(x + radius), Y: narrow(y + radius)},
	}
}

// narrow rounds to float32. Go leaves that open for what is too large.
func narrow(v float64) float32 {
	if math.Abs(v) > math.MaxFloat32 {
		return float32(math.Copysign(math.Inf(1), v))
	}
	return float32(v)
}

// distance returns how far a finite p is from the nearest point of a body.
func (x *Index) distance(p affine.Vec, i int32) float32 {
	switch o := x.outlines[i]; {
	case o.IsCircle():
		offset, radius := betweenCircles(o, broadphase.Outline{X: p.X, Y: p.Y})
		return narrow(max(offset.Length()-radius, 0))
	case x.shaped(i):
		return narrow(max(x.gapTo(i, &solid{center: wide.PointOf(p)}, nil), 0))
	default:
		return distance(p, new(o.Box()))
	}
}

// distance returns how far a finite p is from the nearest point of box.
func distance(p affine.Vec, box *affine.Rect) float32 {
	dx, dy := outside(p.X, box.Min.X, box.Max.X), outside(p.Y, box.Min.Y, box.Max.Y)
	return narrow(math.Sqrt(float64(dx*dx) + float64(dy*dy)))
}

func outside(v, low, high float32) float64 {
	return max(float64(low)-float64(v), float64(v)-float64(high), 0)
}
