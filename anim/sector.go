package anim

import (
	"math"

	"github.com/downhill/downhill/affine"
)

// sector is a set of complex numbers: those with a length in a span, and an angle within spread of
// a unit vector's. The zero sector is the number 0.
type sector struct {
	middle affine.Vec
	spread float32 // π or more for all angles
	length span
}

func disc(radius float32) sector { return sector{affine.Vec{X: 1}, math.Pi, span{0, radius}} }

// arc returns the unit vectors at some angles.
func arc(angles span) sector {
	sin, cos := affine.Sincos(float32(angles.least/2) + float32(angles.most/2))
	return sector{affine.Vec{X: cos, Y: sin}, float32((angles.most - angles.least) / 2), span{1, 1}}
}

func product(a, b affine.Vec) affine.Vec { return rotation(a).ApplyVector(b) }

func conjugate(v affine.Vec) affine.Vec { return affine.Vec{X: v.X, Y: -v.Y} }

func corners(box affine.Rect) [4]affine.Vec {
	return [4]affine.Vec{box.Min, {X: box.Max.X, Y: box.Min.Y}, box.Max, {X: box.Min.X, Y: box.Max.Y}}
}

func pointBox(p affine.Vec) affine.Rect { return affine.Rect{Min: p, Max: p} }

// sumOf returns the box around the sums of any two points of two boxes.
func sumOf(a, b affine.Rect) affine.Rect {
	return affine.Rect{Min: a.Min.Add(b.Min), Max: a.Max.Add(b.Max)}
}

// sectorAround returns a sector that holds a box.
func sectorAround(box affine.Rect) sector {
	nearest := affine.Vec{X: min(max(0, box.Min.X), box.Max.X), Y: min(max(0, box.Min.Y), box.Max.Y)}.Len()
	farthest := affine.Vec{X: max(-box.Min.X, box.Max.X), Y: max(-box.Min.Y, box.Max.Y)}.Len()
	if !(nearest > 0) {
		return disc(farthest)
	}
	s := sector{middle: box.Center().Normalize(), length: span{nearest, farthest}}
	if box.Min != box.Max {
		for _, corner := range corners(box) {
			angle := product(corner, conjugate(s.middle)).Angle()
			s.spread = max(s.spread, angle, -angle)
		}
	}
	return s
}

func (s sector) times(t sector) sector {
	if s.length.most == 0 || t.length.most == 0 {
		return sector{}
	}
	return sector{product(s.middle, t.middle), s.spread + t.spread, s.length.times(t.length)}
}

func (s sector) conjugate() sector { return sector{conjugate(s.middle), s.spread, s.length} }

func (s sector) plus(t sector) sector {
	switch {
	case t.length.most == 0:
		return s
	case s.length.most == 0:
		return t
	}
	sum := sectorAround(sumOf(s.box(affine.Vec{X: 1}), t.box(affine.Vec{X: 1})))
	sum.length.most = min(sum.length.most, s.length.most+t.length.most)
	return sum
}

// box returns the box around the products of its numbers and one other.
func (s sector) box(by affine.Vec) affine.Rect {
	if s.length.most == 0 {
		return affine.Rect{}
	}
	size := by.Len()
	if !(s.spread < math.Pi) {
		radius := affine.Vec{X: size, Y: size}.Mul(s.length.most)
		return affine.Rect{Min: radius.Mul(-1), Max: radius}
	}
	sin, cos := affine.Sincos(s.spread)
	middle := product(s.middle, by)
	first, last, edge := product(middle, affine.Vec{X: cos, Y: sin}), product(middle, affine.Vec{X: cos, Y: -sin}), float32(cos*size)
	along := func(first, last, middle float32) span {
		all := spanOf(first, last)
		if middle >= edge {
			all.most = size
		}
		if -middle >= edge {
			all.least = -size
		}
		return all.times(s.length)
	}
	return boxOf(along(first.X, last.X, middle.X), along(first.Y, last.Y, middle.Y))
}

// linearSet is a set of linear maps. Each takes z to p·z + q·z̄, with p from one sector and q from
// another. So what only turns and scales has no q, and its mirror image no p.
type linearSet struct{ p, q sector }

var unchanged = linearSet{p: arc(span{})}

// linearSetOf returns the maps of a [Transform] whose numbers lie in some spans.
func linearSetOf(rotation, skew, scaleX, scaleY span) linearSet {
	cos, sin := spansOf(arc(skew).box(affine.Vec{X: 1}))
	half := span{0.5, 0.5}
	x, y, shear := scaleX.times(half), cos.times(scaleY).times(half), sin.times(scaleY).times(half)
	turn := arc(rotation)
	return linearSet{turn.times(sectorAround(boxOf(x.plus(y), shear))), turn.times(sectorAround(boxOf(x.plus(y.negated()), shear.negated())))}
}

// times returns the maps that apply one of t, and then one of s.
func (s linearSet) times(t linearSet) linearSet {
	return linearSet{s.p.times(t.p).plus(s.q.times(t.q.conjugate())), s.p.times(t.q).plus(s.q.times(t.p.conjugate()))}
}

// stretch returns the most by which a length is multiplied.
func (s linearSet) stretch() float32 { return s.p.length.most + s.q.length.most }

// spun returns a set that takes a point at least as far as s, turned by any angle.
func (s linearSet) spun() linearSet { return linearSet{p: disc(s.stretch())} }

// keepsSides reports whether no map mirrors.
func (s linearSet) keepsSides() bool { return s.p.length.least > s.q.length.most }

// heading returns the directions of the x axis.
func (s linearSet) heading() sector {
	axis := s.p.plus(s.q)
	if !(axis.length.least > 0) {
		return arc(span{-math.Pi, math.Pi})
	}
	return sector{axis.middle, axis.spread, span{1, 1}}
}

// box returns the box around where a point may go.
func (s linearSet) box(point affine.Vec) affine.Rect {
	return sumOf(s.p.box(point), s.q.box(conjugate(point)))
}
