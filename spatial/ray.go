package spatial

import (
	"iter"
	"math"
	"slices"

	"github.com/downhill/downhill/affine"
)

// Ray appends the bodies on a layer of mask that a ray meets within length,
// which may be infinite, and returns the longer slice. The nearest comes first, and
// ties go by tree order. Distances are in world units, however long direction is. An
// origin or direction that is not finite finds nothing, and a zero direction finds
// what holds the origin.
func (x *Index) Ray(dst []Hit, origin, direction affine.Vec, length float32, mask Layers) []Hit {
	x.catchUp("Ray")
	if !finite(origin) || !finite(direction) || !(length >= 0) {
		return dst
	}
	r := newRay(origin, direction, length)
	x.found = x.found[:0]
	for s := range x.grid.shelves(mask, 0) {
		l := x.grid.level(s)
		for box := range r.pieces(&l.bounds, 3/l.inverse, l.count*bit(s%levelCount < levelCount-1)) {
			x.found = x.grid.searchLevel(x.found, s, &box, mask)
		}
	}
	if s := &x.strips; s.count > 0 && Layers(s.Layers)&mask != 0 {
		for box := range r.pieces(x.stripBounds(), 8*float64(s.Size), s.count) {
			x.found = x.searchStrips(x.found, &box, mask)
		}
	}
	x.keys = x.keys[:0]
	for _, i := range x.found {
		near, far := r.clip(new(x.outlines[i].Box()))
		if near <= far && x.shaped(i) {
			near, far = new(x.solidOf(i, nil)).meets(&r), r.length
		}
		if near <= far && near < math.Inf(1) {
			x.keys = append(x.keys, x.hitKey(i, narrow(near)))
		}
	}
	slices.Sort(x.keys)
	x.keys = slices.Compact(x.keys)
	return x.appendHits(dst)
}

// ray has a direction of length 1, or of none.
type ray struct{ x, y, dx, dy, length float64 }

func newRay(origin, direction affine.Vec, length float32) ray {
	r := ray{x: float64(origin.X), y: float64(origin.Y)}
	dx, dy := float64(direction.X), float64(direction.Y)
	if norm := math.Sqrt(float64(dx*dx) + float64(dy*dy)); norm > 0 {
		r.dx, r.dy, r.length = dx/norm, dy/norm, float64(length)
	}
	return r
}

// clip returns where the ray enters and leaves a box; near > far if it misses.
func (r *ray) clip(box *affine.Rect) (near, far float64) {
	near, far = clipAxis(0, r.length, r.x, r.dx, box.Min.X, box.Max.X)
	return clipAxis(near, far, r.y, r.dy, box.Min.Y, box.Max.Y)
}

func clipAxis(near, far, from, step float64, low, high float32) (float64, float64) {
	if step == 0 {
		if from < float64(low) || from > float64(high) {
			return 1, 0
		}
		return near, far
	}
	a, b := (float64(low)-from)/step, (float64(high)-from)/step
	return max(near, min(a, b)), min(far, max(a, b))
}

// piece returns a box around a part of the ray, with room for all rounding.
func (r *ray) piece(from, to float64) affine.Rect {
	slack := (math.Abs(r.x) + math.Abs(r.y) + to) * 1e-12
	x0, x1, y0, y1 := r.x+r.dx*from, r.x+r.dx*to, r.y+r.dy*from, r.y+r.dy*to
	return affine.Rect{
		Min: affine.Vec{X: narrow(min(x0, x1) - slack), Y: narrow(min(y0, y1) - slack)},
		Max: affine.Vec{X: narrow(max(x0, x1) + slack), Y: narrow(max(y0, y1) + slack)},
	}
}

// pieces yields boxes that cover the ray where it passes among so many bodies within bounds.
func (r *ray) pieces(bounds *affine.Rect, step float64, bodies int) iter.Seq[affine.Rect] {
	return func(yield func(affine.Rect) bool) {
		near, far := r.clip(bounds)
		if near > far {
			return
		}
		pieces := math.Floor((far-near)/step) + 1
		// Far out, floats are coarser than the pieces, and each would find the same bodies.
		if !(pieces*8 < float64(bodies)) || math.Abs(r.x)+math.Abs(r.y)+far > step*(1<<20) {
			yield(around(affine.Vec{}, math.Inf(1)))
			return
		}
		for i := 0; i < int(pieces) && yield(r.piece(near, min(near+step, far))); i++ {
			near += step
		}
	}
}
