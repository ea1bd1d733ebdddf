package spatial

import (
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/broadphase"
	"github.com/downhill/downhill/internal/engine/kernel"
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
	x.catchUpUnsorted("Overlap")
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
	switch {
	case a.IsCircle() && b.IsCircle():
		if !circlesTouch(a, b) {
			return Overlap{}, false
		}
	case !a.IsCircle() && !b.IsCircle() && bit(a.X > b.U)|bit(b.X > a.U)|bit(a.Y > b.V)|bit(b.Y > a.V) != 0:
		return Overlap{}, false
	case !x.shaped(i) && !x.shaped(j):
		return Overlap{}, true
	case overlap(new(a.Box()), new(b.Box())) != 0:
		return x.overlapOfSolids(i, j)
	default:
		return Overlap{}, false
	}
	offset, radii := betweenCircles(a, b)
	distance := math.Sqrt(offset.Dot(offset))
	if distance == 0 {
		return Overlap{affine.Vec{X: float32(2*bit(x.inIndexOrder(i, j)) - 1)}, wide.Round(radii)}, true
	}
	return Overlap{offset.Mul(1 / distance).Round(), wide.Round(radii - distance)}, true
}

func betweenCircles(a, b broadphase.Outline) (offset wide.Point, radii float64) {
	return wide.Point{X: float64(b.X) - float64(a.X), Y: float64(b.Y) - float64(a.Y)}, float64(a.U) + float64(b.U)
}

func circlesTouch(a, b broadphase.Outline) bool {
	x, y, radii := float64(b.X)-float64(a.X), float64(b.Y)-float64(a.Y), float64(a.U)+float64(b.U)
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
	first, second := x.solidOf(i, new(x.outlines[j].Box())), x.solidOf(j, new(x.outlines[i].Box()))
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

// placeBox sets s to the solid of a body with a [BoxShape].
func (x *Index) placeBox(s *solid, b *body) {
	at, n := x.rank(b.node), &b.shape.numbers
	m, lane := &x.columns.World[at/kernel.Lanes], at%kernel.Lanes
	column := func(x, y *kernel.Column) wide.Point { return wide.Pt(float64(x[lane]), float64(y[lane])) }
	xAxis, yAxis := column(&m.A, &m.B), column(&m.C, &m.D)
	low := wide.Pt(float64(n[0]), float64(n[1]))
	half := wide.Pt(float64(n[2]), float64(n[3])).Sub(low).Mul(0.5)
	center := low.Add(half)
	s.center = xAxis.Mul(center.X).Add(yAxis.Mul(center.Y)).Add(column(&m.TX, &m.TY))
	s.arms[0], s.arms[1], s.radius = xAxis.Mul(half.X), yAxis.Mul(half.Y), 0
}

// solidOf returns a placed body's shape in the world. Without one, that is as much of its box
// as matters to what lies in near.
func (x *Index) solidOf(i int32, near *affine.Rect) (s solid) {
	switch b, o := &x.bodies[i], x.outlines[i]; b.shape.kind {
	case CircleShape:
		s.center, s.radius = wide.Pt(float64(o.X), float64(o.Y)), float64(o.U)
	case BoxShape:
		x.placeBox(&s, b)
	default:
		s = solidOfBox(new(o.Box()), near)
	}
	return s
}
