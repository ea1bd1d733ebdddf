package spatial

import (
	"math"

	"github.com/downhill/downhill/affine"
)

// point is a vector in float64. The conversions around its products keep the compiler from
// fusing them, which would change the last bit on arm64.
type point struct{ x, y float64 }

func widen(v affine.Vec) point        { return point{float64(v.X), float64(v.Y)} }
func (p point) narrow() affine.Vec    { return affine.Vec{X: narrow(p.x) + 0, Y: narrow(p.y) + 0} }
func (p point) add(q point) point     { return point{p.x + q.x, p.y + q.y} }
func (p point) sub(q point) point     { return point{p.x - q.x, p.y - q.y} }
func (p point) mul(k float64) point   { return point{float64(p.x * k), float64(p.y * k)} }
func (p point) dot(q point) float64   { return float64(p.x*q.x) + float64(p.y*q.y) }
func (p point) cross(q point) float64 { return float64(p.x*q.y) - float64(p.y*q.x) }
func (p point) length() float64       { return math.Sqrt(p.dot(p)) }
func (p point) unit() point           { return point{p.x / p.length(), p.y / p.length()} }

// toward returns p or its opposite, whichever points more along q.
func (p point) toward(q point) point {
	if p.dot(q) < 0 {
		return point{-p.x, -p.y}
	}
	return p
}

// solid is a shape in the world: the points within radius of center ± arms[0] ± arms[1].
type solid struct {
	center point
	arms   [2]point
	radius float64
}

// solidOfBox cuts a box off far from near, which it touches: a solid as large as an endless
// floor would lose its near side to rounding.
func solidOfBox(whole, near *affine.Rect) solid {
	far := affine.Vec{X: 1 << 28, Y: 1 << 28}
	box := whole.Intersect(affine.Rect{Min: near.Min.Sub(far), Max: near.Max.Add(far)})
	// An endless side would make NaN.
	finite := func(v affine.Vec) point {
		return widen(affine.Vec{X: max(-math.MaxFloat32, min(v.X, math.MaxFloat32)), Y: max(-math.MaxFloat32, min(v.Y, math.MaxFloat32))})
	}
	low, high := finite(box.Min), finite(box.Max)
	half := high.sub(low).mul(0.5)
	return solid{center: low.add(half), arms: [2]point{{x: half.x}, {y: half.y}}}
}

func (s *solid) isRound() bool { return s.arms[0] == point{} && s.arms[1] == point{} }

// separationOfCircles is [meeting.separation] without arms.
func separationOfCircles(offset point, radii float64) (gap float64, normal point) {
	if offset == (point{}) {
		return 0 - radii, point{x: 1}
	}
	return offset.length() - radii, offset.unit()
}

// bounds returns a box that holds s, however its sides round.
func (s *solid) bounds() affine.Rect {
	reach := point{math.Abs(s.arms[0].x) + math.Abs(s.arms[1].x) + s.radius, math.Abs(s.arms[0].y) + math.Abs(s.arms[1].y) + s.radius}
	reach = reach.add(point{reach.x + math.Abs(s.center.x), reach.y + math.Abs(s.center.y)}.mul(1.0 / (1 << 23)))
	return affine.Rect{Min: s.center.sub(reach).narrow(), Max: s.center.add(reach).narrow()}
}

// meets returns how far along a ray it first touches s, which is infinite if it never does.
func (s *solid) meets(r *ray) float64 {
	m := between(s, &solid{center: point{r.x, r.y}})
	if gap, _ := m.separation(); gap <= 0 {
		return 0
	}
	distance, _ := m.cast(point{r.dx, r.dy}, true)
	return distance
}

// meeting reduces two solids to a point and one solid about the origin, with the arms and the
// radii of both. The point lies in that just if they overlap.
type meeting struct {
	offset point
	arms   [4]point // none is zero, and no two are parallel
	count  int
	radius float64
}

func between(a, b *solid) *meeting {
	m := new(meeting)
	m.set(a, b)
	return m
}

func (m *meeting) set(a, b *solid) {
	m.offset, m.radius = b.center.sub(a.center), a.radius+b.radius
	for _, arm := range [...]point{a.arms[0], a.arms[1], b.arms[0], b.arms[1]} {
		if arm == (point{}) {
			continue
		}
		i := 0
		for i < m.count && m.arms[i].cross(arm) != 0 {
			i++
		}
		m.arms[i], m.count = m.arms[i].add(arm.toward(m.arms[i])), max(m.count, i+1)
	}
}

// side returns the outward normal and the middle of that side along an arm which faces a direction.
func (m *meeting) side(arm int, facing point) (normal, middle point) {
	normal = point{-m.arms[arm].y, m.arms[arm].x}.unit().toward(facing)
	for other := range m.count {
		if other != arm {
			middle = middle.add(m.arms[other].toward(normal))
		}
	}
	return normal, middle
}

// separation returns the gap between the two, which is minus the depth if they overlap, and
// the direction in which the second gains on it fastest.
func (m *meeting) separation() (gap float64, normal point) {
	gap, normal = math.Inf(-1), point{x: 1}
	away, nearest := m.offset, math.Inf(1)
	for i, arm := range m.arms[:m.count] {
		outward, middle := m.side(i, m.offset)
		from := m.offset.sub(middle)
		if beyond := from.dot(outward); beyond > gap {
			gap, normal = beyond, outward
		}
		if from = from.sub(arm.mul(max(-1, min(1, from.dot(arm)/arm.dot(arm))))); from.dot(from) < nearest {
			away, nearest = from, from.dot(from)
		}
	}
	switch {
	case m.count > 1 && gap <= 0:
	case away == point{}:
		gap = 0
	default:
		gap, normal = away.length(), away.unit()
	}
	return gap - m.radius, normal
}

// cast returns how many times motion the second solid, which lies outside the first, can move
// until they touch, and the first one's normal there. That is infinite if they never do, or
// if they only graze and that does not count.
func (m *meeting) cast(motion point, grazing bool) (share float64, normal point) {
	never, back := math.Inf(1), motion.mul(-1)
	if motion == (point{}) {
		return never, normal
	}
	enter, leave, flat := math.Inf(-1), never, false
	// clip narrows the way to where it lies within reach of the origin, along a direction.
	clip := func(outward point, reach float64) bool {
		from, speed := m.offset.dot(outward), back.dot(outward)
		if speed == 0 {
			if beyond := math.Abs(from) - reach; beyond > 0 || beyond == 0 && !grazing {
				leave = -1
			}
			return false
		}
		leave = min(leave, (from+reach)/speed)
		if (from-reach)/speed <= enter {
			return false
		}
		enter, normal = (from-reach)/speed, outward
		return true
	}
	for i, arm := range m.arms[:m.count] {
		if outward, middle := m.side(i, back); clip(outward, middle.dot(outward)+m.radius) {
			flat = math.Abs(m.offset.add(motion.mul(enter)).sub(middle).dot(arm)) <= arm.dot(arm)
		}
	}
	if m.count == 1 && clip(m.arms[0].unit().toward(back), m.arms[0].length()+m.radius) {
		flat = false
	}
	switch {
	case enter > leave || leave < 0 || enter == leave && !grazing && m.count > 1:
		return never, normal
	// Where they touch already, rounding may put the entry just behind.
	case (enter >= 0 || enter > -leave/(1<<30)) && (flat || m.radius == 0):
		return max(enter, 0), normal
	}
	return m.castAtCorners(motion, grazing)
}

// castAtCorners is cast against the circles about the corners.
func (m *meeting) castAtCorners(motion point, grazing bool) (share float64, normal point) {
	share = math.Inf(1)
	speed, direction := motion.length(), motion.unit()
	for signs := range 1 << m.count {
		from := m.offset
		for i, arm := range m.arms[:m.count] {
			from = from.add(arm.mul(float64(signs>>i&1*2 - 1)))
		}
		ahead, aside := -from.dot(direction), from.cross(direction)
		room := float64(m.radius*m.radius) - float64(aside*aside)
		if ahead <= 0 || room < 0 || room == 0 && !grazing {
			continue
		}
		if at := max(ahead-math.Sqrt(room), 0) / speed; at < share {
			if share, normal = at, from.add(motion.mul(at)); m.radius > 0 {
				normal = normal.unit()
			}
		}
	}
	return share, normal
}
