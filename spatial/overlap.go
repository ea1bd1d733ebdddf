package spatial

import (
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/system/wide"
	"github.com/downhill/downhill/scenegraph"
)

// Overlap is how two bodies overlap.
type Overlap struct {
	// Normal has length 1, and points from the first body to the second.
	Normal affine.Vec
	// Depth is how far the second has to move along Normal until they only touch.
	Depth float32
}

// Overlap returns how two bodies overlap, and whether they do, whatever their filters say. One
// without a shape counts as its upright box, and what is no body overlaps nothing.
func (x *Index) Overlap(a, b scenegraph.Node) (Overlap, bool) {
	x.catchUp("Overlap")
	i, hasA := x.placedRowOf(a)
	j, hasB := x.placedRowOf(b)
	if !hasA || !hasB {
		return Overlap{}, false
	}
	found, touching := x.contact(i, j)
	if touching && !x.shaped(i) && !x.shaped(j) {
		found, _ = x.overlapOfSolids(i, j)
	}
	return found, touching
}

func (x *Index) shaped(i int32) bool { return x.bodies[i].shape.kind != NoShape }

// contact reports whether two placed bodies share a point, and how, if one has a shape.
func (x *Index) contact(i, j int32) (Overlap, bool) {
	a, b := x.outlines[i], x.outlines[j]
	if !a.isCircle() || !b.isCircle() {
		touching := overlap(new(a.box()), new(b.box())) != 0
		if touching && (x.shaped(i) || x.shaped(j)) {
			return x.overlapOfSolids(i, j)
		}
		return Overlap{}, touching
	}
	if !circlesTouch(a, b) {
		return Overlap{}, false
	}
	offset, radii := betweenCircles(a, b)
	distance := math.Sqrt(offset.Dot(offset))
	if distance == 0 {
		return Overlap{affine.Vec{X: float32(2*bit(x.inIndexOrder(i, j)) - 1)}, wide.Round(radii)}, true
	}
	return Overlap{offset.Mul(1 / distance).Round(), wide.Round(radii - distance)}, true
}

func betweenCircles(a, b outline) (offset wide.Point, radii float64) {
	return wide.Point{X: float64(b.x) - float64(a.x), Y: float64(b.y) - float64(a.y)}, float64(a.u) + float64(b.u)
}

func circlesTouch(a, b outline) bool {
	x, y, radii := float64(b.x)-float64(a.x), float64(b.y)-float64(a.y), float64(a.u)+float64(b.u)
	return float64(x*x)+float64(y*y) <= radii*radii
}

// inIndexOrder gives the arithmetic one order, which makes an answer the same both ways round.
func (x *Index) inIndexOrder(i, j int32) bool {
	return x.bodies[i].node.Index() <= x.bodies[j].node.Index()
}

// overlapOfSolids takes two bodies whose boxes overlap.
func (x *Index) overlapOfSolids(i, j int32) (Overlap, bool) {
	sign := 1.0
	if !x.inIndexOrder(i, j) {
		i, j, sign = j, i, -1
	}
	first, second := x.solidOf(i, new(x.outlines[j].box())), x.solidOf(j, new(x.outlines[i].box()))
	gap, normal := between(&first, &second).separation()
	if gap > 0 {
		return Overlap{}, false
	}
	return Overlap{normal.Mul(sign).Round(), narrow(0 - gap)}, true
}

// gapTo returns how far a body is from a solid, which lies in near, or minus their depth.
func (x *Index) gapTo(i int32, s *solid, near *affine.Rect) float64 {
	gap, _ := between(new(x.solidOf(i, near)), s).separation()
	return gap
}
