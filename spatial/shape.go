package spatial

import (
	"fmt"
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/scenegraph"
)

// Shape is what a body collides with, in its node's own space. The zero Shape is none: such a
// body is the upright box around its node's bounds.
type Shape struct {
	// Kind says which of the other fields count.
	Kind ShapeKind
	// Box is that of a [BoxShape]. It turns, stretches and shears with the node.
	Box affine.Rect
	// Center and Radius are those of a [CircleShape]. It stays a circle, whose radius grows as
	// the longer of the node's two axes does.
	Center affine.Vec
	Radius float32
}

// ShapeKind is the kind of a [Shape].
type ShapeKind uint8

// The kinds of shape.
const (
	NoShape ShapeKind = iota
	BoxShape
	CircleShape
)

// Box returns the shape of a box that turns with its node.
func Box(box affine.Rect) Shape { return Shape{Kind: BoxShape, Box: box} }

// Circle returns the shape of a circle.
func Circle(center affine.Vec, radius float32) Shape {
	return Shape{Kind: CircleShape, Center: center, Radius: radius}
}

func (s *Shape) check() error {
	switch {
	case s.Kind > CircleShape:
		return fmt.Errorf("there is no kind of shape %d", s.Kind)
	case s.Kind == BoxShape && (s.Box.Empty() || !finite(s.Box.Min) || !finite(s.Box.Max)):
		return fmt.Errorf("the box %v is empty or not finite", s.Box)
	case s.Kind == CircleShape && !(finite(s.Center) && s.Radius >= 0 && s.Radius <= math.MaxFloat32):
		return fmt.Errorf("the circle at %v with radius %v is empty or not finite", s.Center, s.Radius)
	}
	return nil
}

// SetShape gives a body a shape, which all questions then go by exactly, or with the zero Shape
// takes it away. Its node needs no bounds. It panics if n is no body, and if the shape is empty
// or not finite.
func (x *Index) SetShape(n scenegraph.Node, shape Shape) {
	if x.checkOpen("SetShape"); !x.has(n) || !x.graph.Alive(n) {
		panic(fmt.Sprintf("spatial: SetShape: node %v is dead, or was not made a body by Set", n))
	}
	if err := shape.check(); err != nil {
		panic("spatial: SetShape: " + err.Error())
	}
	if shape == x.Shape(n) {
		return
	}
	i := int32(n.Index())
	x.shapes, x.solids = grow.AtLeast(x.shapes, len(x.bodies)), grow.AtLeast(x.solids, len(x.bodies))
	x.touch(i)
	x.shapes[i], x.bodies[i].shaped = shape, shape.Kind != NoShape
}

// Shape returns what [Index.SetShape] set, or the zero Shape.
func (x *Index) Shape(n scenegraph.Node) Shape {
	if x.checkOpen("Shape"); !x.has(n) || !x.bodies[n.Index()].shaped || !x.graph.Alive(n) {
		return Shape{}
	}
	return x.shapes[n.Index()]
}

// place puts a body's shape in the world, and returns the box around it, if that is finite.
func (x *Index) place(i int32) (affine.Rect, bool) {
	var m affine.Matrix
	x.graph.ReadWorld(x.bodies[i].node, &m)
	shape, s := &x.shapes[i], &x.solids[i]
	xAxis, yAxis, center := point{float64(m.A), float64(m.B)}, point{float64(m.C), float64(m.D)}, widen(shape.Center)
	if shape.Kind == BoxShape {
		half := widen(shape.Box.Max).sub(widen(shape.Box.Min)).mul(0.5)
		center, s.arms, s.radius = widen(shape.Box.Min).add(half), [2]point{xAxis.mul(half.x), yAxis.mul(half.y)}, 0
	} else {
		s.arms, s.radius = [2]point{}, float64(float64(shape.Radius)*math.Sqrt(max(xAxis.dot(xAxis), yAxis.dot(yAxis))))
	}
	s.center = xAxis.mul(center.x).add(yAxis.mul(center.y)).add(point{float64(m.TX), float64(m.TY)})
	box := s.bounds()
	return box, finite(box.Min) && finite(box.Max)
}

// solidOf returns a filed body's shape in the world, which must not be changed. Without one, it
// makes spare the body's box, to meet what lies in near.
func (x *Index) solidOf(i int32, near *affine.Rect, spare *solid) *solid {
	if x.bodies[i].shaped {
		return &x.solids[i]
	}
	*spare = solidOfBox(&x.boxes[i], near)
	return spare
}

// touching is 1 if two filed bodies share a point.
func (x *Index) touching(a, b int32) int32 {
	if overlap(&x.boxes[a], &x.boxes[b]) == 0 {
		return 0
	}
	if len(x.solids) == 0 || !x.bodies[a].shaped && !x.bodies[b].shaped {
		return 1
	}
	gap, _ := x.separation(a, b)
	return int32(bit(gap <= 0))
}

func (x *Index) touchesBox(i int32, box affine.Rect) bool {
	gap, _ := between(&x.solids[i], new(solidOfBox(&box, &x.boxes[i]))).separation()
	return gap <= 0
}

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
	if x.catchUp("Overlap"); !x.filed(a) || !x.filed(b) || overlap(&x.boxes[a.Index()], &x.boxes[b.Index()]) == 0 {
		return Overlap{}, false
	}
	if overlap, ok := x.overlapOf(int32(a.Index()), int32(b.Index())); ok {
		return overlap, true
	}
	return Overlap{}, false
}

func (x *Index) overlapOf(a, b int32) (Overlap, bool) {
	gap, normal := x.separation(a, b)
	return Overlap{normal.narrow(), narrow(0 - gap)}, gap <= 0
}

// separation takes two filed bodies whose boxes overlap.
func (x *Index) separation(a, b int32) (gap float64, normal point) {
	// One order for the arithmetic makes the answer the same both ways round.
	i, j := min(a, b), max(a, b)
	var spares [2]solid
	first, second := x.solidOf(i, &x.boxes[j], &spares[0]), x.solidOf(j, &x.boxes[i], &spares[1])
	if first.isRound() && second.isRound() {
		gap, normal = separationOfCircles(second.center.sub(first.center), first.radius+second.radius)
	} else {
		gap, normal = between(first, second).separation()
	}
	if a > b {
		normal = normal.mul(-1)
	}
	return gap, normal
}
