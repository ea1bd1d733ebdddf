package spatial

import (
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/internal/system/wide"
)

// outline is where a body lies in the world, in 16 bytes. A circle is its center, its radius and
// a NaN. Any other body is the upright box around it, from its Min to its Max.
type outline struct{ x, y, u, v float32 }

var (
	infinity  = float32(math.Inf(1))
	noOutline = outline{infinity, infinity, -infinity, -infinity}
)

// circleMark is the NaN of a circle.
const circleMark = 0x7fc00000

func outlineOf(box affine.Rect) outline {
	if box.Empty() {
		return noOutline
	}
	return outline{box.Min.X, box.Min.Y, box.Max.X, box.Max.Y}
}

func (o outline) isCircle() bool { return o.v != o.v }
func (o outline) absent() bool   { return o.y > o.v }

func (o outline) equals(p outline) bool {
	return o.x == p.x && o.y == p.y && o.u == p.u && math.Float32bits(o.v) == math.Float32bits(p.v)
}

// box returns a box that holds the body, however its sides round.
func (o outline) box() affine.Rect {
	if o.isCircle() {
		reach := o.u + float32((o.u+abs(o.x)+abs(o.y))*(1.0/(1<<22)))
		o = outline{o.x - reach, o.y - reach, o.x + reach, o.y + reach}
	}
	return affine.Rect{Min: affine.Vec{X: o.x, Y: o.y}, Max: affine.Vec{X: o.u, Y: o.v}}
}

func abs(v float32) float32 { return math.Float32frombits(math.Float32bits(v) &^ (1 << 31)) }

// batch is how many bodies are placed at once, so that they are still in the cache for the next step.
const batch = 128

// place works out the outlines of bodies from the columns of the graph, which is up to date.
func (x *Index) place(outlines []outline, bodies []body) {
	outlines = outlines[:len(bodies)]
	for i := 0; i < len(bodies); i++ {
		if b := &bodies[i]; b.shape.kind == CircleShape {
			i += placeCircles(outlines[i:], bodies[i:], x.columns) - 1
		} else {
			outlines[i] = x.placeOther(b)
		}
	}
}

// placeCircles returns how many bodies it has placed before one that is no circle. It calls
// nothing, so its loop stays in registers.
func placeCircles(outlines []outline, bodies []body, c *kernel.Columns) int {
	outlines = outlines[:len(bodies)]
	slots, flags, worlds := c.Slots, c.Flags, c.World
	for i := range bodies {
		b, o := &bodies[i], &outlines[i]
		if b.shape.kind != CircleShape {
			return i
		}
		at := uint32(slots[store.Handle(b.node).ID()])
		m, lane, shape := &worlds[at/kernel.Lanes], at%kernel.Lanes, &b.shape.numbers
		ax, ay, bx, by := m.A[lane], m.B[lane], m.C[lane], m.D[lane]
		longer := float32(ax*ax) + float32(ay*ay)
		if other := float32(bx*bx) + float32(by*by); other > longer {
			longer = other
		}
		x := float32(ax*shape[0]) + float32(bx*shape[1]) + m.TX[lane]
		y := float32(ay*shape[0]) + float32(by*shape[1]) + m.TY[lane]
		radius := float32(shape[2] * float32(math.Sqrt(float64(longer))))
		o.x, o.y, o.u, o.v = x, y, radius, math.Float32frombits(circleMark)
		if sum := x + y + radius; sum-sum != 0 || flags[at]&kernel.Detached != 0 {
			*o = noOutline
		}
	}
	return len(bodies)
}

func (x *Index) placeOther(b *body) outline {
	if b.node.Index() < 0 {
		return noOutline
	}
	c, at := x.columns, x.rank(b.node)
	switch flags := c.Flags[at]; {
	case flags&kernel.Detached != 0:
		return noOutline
	case b.shape.kind == BoxShape:
		var s solid
		x.placeBox(&s, b)
		if box := s.bounds(); finite(box.Min) && finite(box.Max) {
			return outlineOf(box)
		}
		return noOutline
	case flags&kernel.Concealed == 0 && c.WorldBoxes != nil:
		if box := c.WorldBoxes[at/kernel.Lanes].Get(int(at)); !box.Empty() {
			return outlineOf(box)
		}
	}
	local, ok := x.graph.Bounds(b.node)
	if !ok {
		return noOutline
	}
	return outlineOf(boxAround(x.graph.World(b.node), local))
}

// boxAround is [affine.Matrix.ApplyRect], but for it zero times infinity is zero.
func boxAround(m affine.Matrix, box affine.Rect) affine.Rect {
	span := func(k, low, high float32) (least, most float32) {
		switch {
		case k == 0:
			return 0, 0
		case k < 0:
			low, high = high, low
		}
		return float32(k * low), float32(k * high)
	}
	along := func(byX, byY, offset float32) (least, most float32) {
		x0, x1 := span(byX, box.Min.X, box.Max.X)
		y0, y1 := span(byY, box.Min.Y, box.Max.Y)
		return x0 + y0 + offset, x1 + y1 + offset
	}
	left, right := along(m.A, m.C, m.TX)
	top, bottom := along(m.B, m.D, m.TY)
	return affine.Rect{Min: affine.Vec{X: left, Y: top}, Max: affine.Vec{X: right, Y: bottom}}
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
		s.center, s.radius = wide.Pt(float64(o.x), float64(o.y)), float64(o.u)
	case BoxShape:
		x.placeBox(&s, b)
	default:
		s = solidOfBox(new(o.box()), near)
	}
	return s
}
