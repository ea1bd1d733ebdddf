package value

import (
	"github.com/downhill/downhill/internal/system/wide"
)

// Transform is a list of transforms, multiplied out. Only its offset can depend
// on where it is used, and that linearly, so using it costs the same however long
// the list was.
type Transform struct {
	fixed matrix3D
	// relative, unless nil, adds to the offset: [axis of the result][axis that a percentage refers to].
	relative *[3][2]Length
	// Perspective is left out. That changes nothing while what it acts on has no depth.
	perspective, inexact bool
}

func noTransform() *Transform { return &Transform{fixed: in3D(wide.Identity())} }

func (t *Transform) multiply(m matrix3D) {
	t.inexact = t.inexact || t.perspective && m.leavesPlane()
	t.fixed.mul(&m)
}

func (t *Transform) translate(by [3]Length) {
	for axis, l := range by {
		l.Px = 0
		if l == (Length{}) {
			continue
		}
		if t.relative == nil {
			t.relative = new([3][2]Length)
		}
		t.inexact = t.inexact || t.perspective && axis == 2
		// A depth holds no percentage, so it may stand with either axis.
		for i, row := range t.fixed {
			t.relative[i][axis%2] = t.relative[i][axis%2].plus(l.times(row[axis]))
		}
	}
	t.multiply(translate3D(by[0].Px, by[1].Px, by[2].Px))
}

func (t *Transform) resolve(box Size, font Font) matrix3D {
	m := t.fixed
	if t.relative != nil {
		for i, offset := range t.relative {
			m[i][3] += offset[0].Resolve(box.W, font) + offset[1].Resolve(box.H, font)
		}
	}
	return m
}

// Compose returns the product of transforms about an origin, seen along the z axis.
// A nil one is skipped, and percentages refer to box. It reports false if leaving
// out a perspective has changed the result.
func Compose(transforms []*Transform, origin Origin, box ViewBox, font Font) (m wide.Matrix, exact bool) {
	x, y, z := box.X+origin.X.Resolve(box.W, font), box.Y+origin.Y.Resolve(box.H, font), origin.Z.Resolve(0, font)
	all := Transform{fixed: translate3D(x, y, z)}
	for _, t := range transforms {
		if t != nil {
			all.multiply(t.resolve(box.Size, font))
			all.perspective, all.inexact = all.perspective || t.perspective, all.inexact || t.inexact
		}
	}
	all.multiply(translate3D(-x, -y, -z))
	return all.fixed.flatten(), !all.inexact
}
