package spatial

import (
	"fmt"
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

// Shape is what a body collides with, in its node's own space. The zero Shape is none: such a
// body is the upright box around its node's bounds. A figure's hold every pose that it can show.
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

// packedShape is a [Shape] in less memory.
type packedShape struct {
	numbers [4]float32 // the Min and Max of a box, or the center and radius of a circle
	kind    ShapeKind
}

func (s *Shape) pack() packedShape {
	switch s.Kind {
	case BoxShape:
		return packedShape{[4]float32{s.Box.Min.X, s.Box.Min.Y, s.Box.Max.X, s.Box.Max.Y}, BoxShape}
	case CircleShape:
		return packedShape{[4]float32{s.Center.X, s.Center.Y, s.Radius}, CircleShape}
	default:
		return packedShape{}
	}
}

func (p *packedShape) unpack() Shape {
	switch first := (affine.Vec{X: p.numbers[0], Y: p.numbers[1]}); p.kind {
	case BoxShape:
		return Box(affine.Rect{Min: first, Max: affine.Vec{X: p.numbers[2], Y: p.numbers[3]}})
	case CircleShape:
		return Circle(first, p.numbers[2])
	default:
		return Shape{}
	}
}

// SetShape gives a body a shape, which all questions then go by exactly, or with the zero Shape
// takes it away. Its node needs no bounds. It panics if n is no body, and if the shape is empty
// or not finite.
func (x *Index) SetShape(n scenegraph.Node, shape Shape) {
	x.checkOpen("SetShape")
	i, ok := x.liveRowOf(n)
	if !ok {
		panic(fmt.Sprintf("spatial: SetShape: node %v is dead, or was not made a body by Set", n))
	}
	if err := shape.check(); err != nil {
		panic("spatial: SetShape: " + err.Error())
	}
	x.set(body{n, x.bodies[i].filter, shape.pack()})
}

// Shape returns what [Index.SetShape] set, or the zero Shape.
func (x *Index) Shape(n scenegraph.Node) Shape {
	x.checkOpen("Shape")
	if i, ok := x.liveRowOf(n); ok {
		return x.bodies[i].shape.unpack()
	}
	return Shape{}
}
