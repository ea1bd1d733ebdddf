package broadphase

import (
	"math"

	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// Kind says what a body's outline is made from.
type Kind uint32

// The kinds, which have the numbers of package spatial's.
const (
	Bounds Kind = iota // those of its node
	Box
	Circle
)

// Body is what the loops read of one.
type Body struct {
	ID          slot.ID // none for one that takes no part
	Kind        Kind
	Layer, Mask uint32
	// Numbers is the Min and Max of a box, or the center and radius of a circle.
	Numbers [4]float32
}

// lanes is how many items a vector loop takes at once. The rest go through plain Go.
const lanes = 8

// Batch is the most bodies that a call should be given, so that they are still in the cache for the next.
const Batch = 256

func wholeVectors(k kernel.Kernel, count int) int {
	if k != kernel.Vector {
		return 0
	}
	return count &^ (lanes - 1)
}

// Place works out the outlines of bodies from columns that are up to date.
func Place(k kernel.Kernel, outlines []Outline, bodies []Body, c *kernel.Columns) {
	outlines = outlines[:len(bodies)]
	done := wholeVectors(k, len(bodies))
	if done > 0 {
		placeVector(outlines, bodies[:done], c)
	}
	for i := done; i < len(bodies); i++ {
		outlines[i] = bodies[i].Outline(c)
	}
}

// Outline is [Place] for one body.
func (b *Body) Outline(c *kernel.Columns) Outline {
	if b.ID == slot.None {
		return Nowhere()
	}
	tile, lane := kernel.Locate(c.Slots[b.ID])
	m, local := &c.World[tile], Outline{b.Numbers[0], b.Numbers[1], b.Numbers[2], b.Numbers[3]}
	ax, ay, bx, by, tx, ty := m.A[lane], m.B[lane], m.C[lane], m.D[lane], m.TX[lane], m.TY[lane]
	switch {
	case b.Kind == Circle:
		longer := float32(ax*ax) + float32(ay*ay)
		if other := float32(bx*bx) + float32(by*by); other > longer {
			longer = other
		}
		x, y := float32(ax*local.X)+float32(bx*local.Y)+tx, float32(ay*local.X)+float32(by*local.Y)+ty
		radius := float32(local.U * float32(math.Sqrt(float64(longer))))
		if (x-x)+(y-y)+(radius-radius) != 0 {
			return Nowhere()
		}
		return Outline{x, y, radius, math.Float32frombits(CircleMark)}
	case b.Kind == Bounds && len(c.LocalBoxes) == 0:
		return Nowhere()
	case b.Kind == Bounds:
		boxes := &c.LocalBoxes[tile]
		local = Outline{boxes.MinX[lane], boxes.MinY[lane], boxes.MaxX[lane], boxes.MaxY[lane]}
	}
	left, right := local.extent(ax, bx, tx, b.Kind)
	top, bottom := local.extent(ay, by, ty, b.Kind)
	if local.X <= local.U && left <= right && top <= bottom {
		return Outline{left, top, right, bottom}
	}
	return Nowhere()
}

// extent returns where a local box lies along one axis of the world. That of a shape has room for
// all rounding, and is NaN unless it is finite.
func (o Outline) extent(byX, byY, offset float32, kind Kind) (least, most float32) {
	x0, x1 := span(byX, o.X, o.U)
	y0, y1 := span(byY, o.Y, o.V)
	least, most = x0+y0+offset, x1+y1+offset
	if kind == Box {
		room := float32((abs(x0) + abs(x1) + abs(y0) + abs(y1) + abs(offset)) * Slack)
		room += room - room
		least, most = least-room, most+room
	}
	return least, most
}

// span returns k·[low, high] in order. For it zero times infinity is zero.
func span(k, low, high float32) (least, most float32) {
	switch {
	case k == 0:
		return 0, 0
	case k < 0:
		low, high = high, low
	}
	return float32(k * low), float32(k * high)
}
