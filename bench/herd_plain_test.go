package bench_test

import (
	"cmp"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/render"
)

// The herd is a whole game: sheep trot about a square field, shove each other and turn back at its
// fence. They are drawn from the far side to the near, between two steps.
const (
	sheepRadius   = 12
	sheepSpeed    = 50
	sheepReach    = 40 // no picture gets farther from the feet
	roomForASheep = 56 // the side of each one's share of the field
	trotSeconds   = 0.5
	trotSpans     = 4
	rewindSteps   = 8
	herdWidth     = 1280
	herdHeight    = 720
)

// limb is a bone with one picture. Parents come first.
type limb struct {
	name    string
	parent  int // counted from 1, or 0
	joint   affine.Vec
	picture affine.Rect
	swing   [trotSpans + 1]float32
}

func limbBox(length, half float32) affine.Rect {
	return affine.Rect{Min: affine.Vec{X: -half, Y: -half}, Max: affine.Vec{X: length, Y: half}}
}

var sheepLimbs = [...]limb{
	{"body", 0, affine.Vec{X: -7, Y: -13}, limbBox(17, 6), [...]float32{0, -0.06, 0, 0.06, 0}},
	{"hind leg", 1, affine.Vec{Y: 4}, limbBox(5, 2), [...]float32{1.2, 1.5, 1.9, 1.6, 1.2}},
	{"hind hoof", 2, affine.Vec{X: 5}, limbBox(4, 1), [...]float32{0.5, 0.1, 0, 0.4, 0.5}},
	{"front leg", 1, affine.Vec{X: 13, Y: 4}, limbBox(5, 2), [...]float32{1.9, 1.6, 1.2, 1.5, 1.9}},
	{"front hoof", 4, affine.Vec{X: 5}, limbBox(4, 1), [...]float32{0, 0.4, 0.5, 0.1, 0}},
	{"tail", 1, affine.Vec{X: -5, Y: -2}, limbBox(5, 2), [...]float32{2.6, 3, 2.6, 2.2, 2.6}},
	{"head", 1, affine.Vec{X: 16, Y: -4}, limbBox(8, 3), [...]float32{0.2, 0.35, 0.2, 0.05, 0.2}},
	{"ear", 7, affine.Vec{X: 1, Y: -3}, limbBox(4, 1), [...]float32{-2.2, -1.8, -2.2, -2.6, -2.2}},
}

type sheep struct {
	at, heading affine.Vec
	phase       float32 // seconds into the trot
}

func fieldSide(count int) float32 { return roomForASheep * float32(math.Sqrt(float64(count))) }

func newFlock(count int) (flock []sheep) {
	r := rand.New(rand.NewPCG(8, 1))
	for range count {
		at := affine.Vec{X: r.Float32(), Y: r.Float32()}.Mul(fieldSide(count))
		flock = append(flock, sheep{at, affine.Vec{X: sheepSpeed}.Rotate(2 * math.Pi * r.Float32()), trotSeconds * r.Float32()})
	}
	return flock
}

// trot returns where a sheep goes in a step, and turns it if it is past the fence.
func trot(at affine.Vec, heading *affine.Vec, shove affine.Vec, side float32) affine.Vec {
	if at.X < 0 || at.X > side {
		heading.X = float32(math.Copysign(float64(heading.X), float64(-at.X)))
	}
	if at.Y < 0 || at.Y > side {
		heading.Y = float32(math.Copysign(float64(heading.Y), float64(-at.Y)))
	}
	return at.Add(heading.Mul(frameStep)).Add(shove)
}

// plainHerd is the game with no library. It sorts the sheep into cells in each step, and poses
// only those in view.
type plainHerd struct {
	side           float32
	flock          []sheep
	before, shoves []affine.Vec
	past           [rewindSteps][]sheep

	cellOf, cellEnds []int32
	penned           []pennedSheep // by cell
	rows             []sheepRow    // those in view, by y
	vertices         []render.Vertex
}

type pennedSheep struct {
	x, y   float32
	number int32
}

type sheepRow struct {
	y      float32
	number int32
}

func newPlainHerd(count int) *plainHerd {
	return &plainHerd{
		side: fieldSide(count), flock: newFlock(count), before: make([]affine.Vec, count), shoves: make([]affine.Vec, count),
		cellOf: make([]int32, count), penned: make([]pennedSheep, count),
	}
}

func (h *plainHerd) remember(step int) { h.past[step] = append(h.past[step][:0], h.flock...) }
func (h *plainHerd) rewind()           { copy(h.flock, h.past[0]) }

func (h *plainHerd) step() {
	h.shove()
	for i := range h.flock {
		s := &h.flock[i]
		h.before[i], s.at, s.phase = s.at, trot(s.at, &s.heading, h.shoves[i], h.side), s.phase+frameStep
		if s.phase >= trotSeconds {
			s.phase -= trotSeconds
		}
	}
}

// pen sorts the sheep by their cells, which have an empty one on each side, and returns the cells in a row.
func (h *plainHerd) pen() (across int32) {
	const perUnit = 1.0 / (4 * sheepRadius)
	inner := int32(h.side*perUnit) + 1
	across = inner + 2
	h.cellEnds = slices.Grow(h.cellEnds[:0], int(across*across))[:across*across]
	clear(h.cellEnds)
	for i := range h.flock {
		at := h.flock[i].at
		cell := min(max(int32(at.Y*perUnit), 0), inner-1)*across + min(max(int32(at.X*perUnit), 0), inner-1) + 1
		h.cellOf[i] = cell
		h.cellEnds[cell]++
	}
	sum := int32(0)
	for cell, count := range h.cellEnds {
		h.cellEnds[cell], sum = sum, sum+count
	}
	for i, cell := range h.cellOf {
		h.penned[h.cellEnds[cell]] = pennedSheep{h.flock[i].at.X, h.flock[i].at.Y, int32(i)}
		h.cellEnds[cell]++
	}
	return across
}

func (h *plainHerd) shove() {
	across, penned, ends, shoves := h.pen(), h.penned, h.cellEnds, h.shoves
	clear(shoves)
	for i, one := range penned {
		cell := h.cellOf[one.number]
		for _, near := range [...][]pennedSheep{penned[i+1 : ends[cell+1]], penned[ends[cell+across-2]:ends[cell+across+1]]} {
			for _, other := range near {
				dx, dy := other.x-one.x, other.y-one.y
				squared := dx*dx + dy*dy
				if squared >= 4*sheepRadius*sheepRadius || squared == 0 {
					continue
				}
				share := sheepRadius/2/float32(math.Sqrt(float64(squared))) - 0.25
				way := affine.Vec{X: dx * share, Y: dy * share}
				shoves[one.number], shoves[other.number] = shoves[one.number].Sub(way), shoves[other.number].Add(way)
			}
		}
	}
}

// findRows keeps the order from frame to frame if all are in view, since it hardly changes.
func (h *plainHerd) findRows(camera *render.Camera) {
	half := camera.Viewport.Size().Mul(0.5 / camera.Zoom).Add(affine.Vec{X: sheepReach, Y: sheepReach})
	if half.Y < h.side/2 || len(h.rows) < len(h.flock) {
		view := affine.Rect{Min: camera.Center.Sub(half), Max: camera.Center.Add(half)}
		h.rows = h.rows[:0]
		for i := range h.flock {
			if view.Contains(h.flock[i].at) {
				h.rows = append(h.rows, sheepRow{h.flock[i].at.Y, int32(i)})
			}
		}
		slices.SortFunc(h.rows, func(a, b sheepRow) int { return cmp.Compare(a.y, b.y) })
		return
	}
	rows := h.rows
	for end := range rows {
		next, at := sheepRow{h.flock[rows[end].number].at.Y, rows[end].number}, end
		for ; at > 0 && next.y < rows[at-1].y; at-- {
			rows[at] = rows[at-1]
		}
		rows[at] = next
	}
}

func (h *plainHerd) draw(camera render.Camera, blend float32) []render.Vertex {
	const each = 4 * len(sheepLimbs)
	h.findRows(&camera)
	h.vertices = slices.Grow(h.vertices[:0], each*len(h.rows))[:each*len(h.rows)]
	middle := camera.Viewport.Center()
	for i, row := range h.rows {
		s, before := &h.flock[row.number], h.before[row.number]
		feet := before.Add(s.at.Sub(before).Mul(blend)).Sub(camera.Center).Mul(camera.Zoom).Add(middle)
		phase := s.phase - (1-blend)*frameStep
		if phase < 0 {
			phase += trotSeconds
		}
		drawSheep((*[each]render.Vertex)(h.vertices[each*i:]), feet, camera.Zoom, phase*(trotSpans/trotSeconds))
	}
	return h.vertices
}

// drawSheep needs no matrices: no limb is scaled, so each has an angle and a place.
func drawSheep(to *[4 * len(sheepLimbs)]render.Vertex, feet affine.Vec, zoom, spans float32) {
	type placed struct{ angle, cos, sin, x, y float32 }
	var all [1 + len(sheepLimbs)]placed
	all[0] = placed{cos: zoom, x: feet.X, y: feet.Y}
	wool := color.RGBA{R: 255, G: 255, B: 255, A: 255}
	span := min(uint(spans), trotSpans-1)
	share := spans - float32(span)
	for i := range sheepLimbs {
		l, own := &sheepLimbs[i], &all[i+1]
		up := &all[l.parent]
		angle := up.angle + l.swing[span] + (l.swing[span+1]-l.swing[span])*share
		sin, cos := affine.Sincos(angle)
		sin, cos = sin*zoom, cos*zoom
		x, y := up.x+up.cos*l.joint.X-up.sin*l.joint.Y, up.y+up.sin*l.joint.X+up.cos*l.joint.Y
		own.angle, own.cos, own.sin, own.x, own.y = angle, cos, sin, x, y
		box, quad := &l.picture, (*[4]render.Vertex)(to[4*i:])
		x0, y0, x1, y1 := x+cos*box.Min.X, y+sin*box.Min.X, x+cos*box.Max.X, y+sin*box.Max.X
		sideX, sideY := sin*box.Max.Y, cos*box.Max.Y
		setCorner(&quad[0], x0+sideX, y0-sideY, 0, 0, wool)
		setCorner(&quad[1], x1+sideX, y1-sideY, 1, 0, wool)
		setCorner(&quad[2], x1-sideX, y1+sideY, 1, 1, wool)
		setCorner(&quad[3], x0-sideX, y0+sideY, 0, 1, wool)
	}
}
