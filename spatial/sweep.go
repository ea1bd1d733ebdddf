package spatial

import (
	"cmp"
	"math"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

// Impact is a body in the way of a moving one.
type Impact struct {
	Node scenegraph.Node
	// Share is the part of the motion after which they touch, from 0 to 1.
	Share float32
	// Normal has length 1, and points from Node toward the moving body.
	Normal affine.Vec
}

// Sweep appends the bodies on a layer of mask that n would run into if it moved by motion, in
// world space, and returns the longer slice. The first to be hit comes first, and ties go by
// tree order. The others count as still. One that n only grazes is not in the way, and one that
// it overlaps already is only if n moves further in. It moves nothing, and finds nothing if n
// is no body or motion is not finite.
func (x *Index) Sweep(dst []Impact, n scenegraph.Node, motion affine.Vec, mask Layers) []Impact {
	if x.catchUp("Sweep"); !x.filed(n) || !finite(motion) {
		return dst
	}
	self := int32(n.Index())
	return x.sweep(dst, self, x.solidOf(self, &x.boxes[self], new(solid)), widen(motion), mask)
}

// near returns the bodies whose boxes a solid may touch on its way, and the box around that way.
func (x *Index) near(self int32, moving *solid, motion point, mask Layers) ([]int32, affine.Rect) {
	end := *moving
	end.center = end.center.add(motion)
	box := moving.bounds().Union(end.bounds())
	x.found = x.grid.search(x.found[:0], &box, mask)
	return slices.DeleteFunc(x.found, func(i int32) bool { return i == self || overlap(&x.boxes[i], &box) == 0 }), box
}

func (x *Index) sweep(dst []Impact, self int32, moving *solid, motion point, mask Layers) []Impact {
	// A normal in float32 could not tell a shallower approach from none.
	first, grazing := len(dst), -motion.length()/(1<<22)
	found, way := x.near(self, moving, motion, mask)
	for _, i := range found {
		m, share := between(x.solidOf(i, &way, new(solid)), moving), 0.0
		gap, normal := m.separation()
		if gap >= 0 {
			share, normal = m.cast(motion, false)
		}
		if share <= 1 && normal.dot(motion) < grazing {
			dst = append(dst, Impact{x.bodies[i].node, float32(share), normal.narrow()})
		}
	}
	slices.SortFunc(dst[first:], func(a, b Impact) int {
		return cmp.Or(cmp.Compare(a.Share, b.Share), cmp.Compare(x.ranks[a.Node.Index()], x.ranks[b.Node.Index()]))
	})
	return dst
}

// Slide returns how far n gets, in world space, if it tries to move by motion and slides along
// the bodies on a layer of mask. It is first pushed out of those that it overlaps, and stops a
// hair short of each, so that it does not catch on the seams of a tiled wall. Slide moves
// nothing: add the result to n's world position. If n is no body, that is motion itself.
func (x *Index) Slide(n scenegraph.Node, motion affine.Vec, mask Layers) affine.Vec {
	const tries = 4
	if x.catchUp("Slide"); !x.filed(n) || !finite(motion) {
		return motion
	}
	self := int32(n.Index())
	moving, rest := *x.solidOf(self, &x.boxes[self], new(solid)), widen(motion)
	start, box := moving.center, &x.boxes[self]
	// The hair outlasts the rounding of a position to float32.
	hair := float64((max(math.Abs(start.x), math.Abs(start.y))+rest.length())/(1<<21)) + float64(float64(girth(box))/(1<<14))
	free := true
	for try := 0; try < tries && x.pushOut(self, &moving, hair, mask); try++ {
		free = false
	}
	var last point
	for range tries {
		if x.impacts = x.sweep(x.impacts[:0], self, &moving, rest, mask); len(x.impacts) == 0 {
			if free {
				return motion
			}
			return moving.center.add(rest).sub(start).narrow()
		}
		normal := widen(x.impacts[0].Normal).unit()
		share := max(0, float64(x.impacts[0].Share)+hair/normal.dot(rest))
		moving.center, rest, free = moving.center.add(rest.mul(share)), rest.mul(1-share), false
		// In a corner, sliding along one wall would lead into the other.
		if rest = rest.sub(normal.mul(normal.dot(rest))); rest.dot(last) < 0 {
			break
		}
		last = normal
	}
	return moving.center.sub(start).narrow()
}

// pushOut moves a solid out of the body that it overlaps most, and reports whether there was one.
func (x *Index) pushOut(self int32, moving *solid, hair float64, mask Layers) bool {
	deepest, direction, rank := 0.0, point{}, int32(math.MaxInt32)
	found, box := x.near(self, moving, point{}, mask)
	for _, i := range found {
		if gap, normal := between(x.solidOf(i, &box, new(solid)), moving).separation(); gap < deepest || gap == deepest && x.ranks[i] < rank {
			deepest, direction, rank = gap, normal, x.ranks[i]
		}
	}
	if deepest < 0 {
		moving.center = moving.center.add(direction.mul(hair - deepest))
	}
	return deepest < 0
}
