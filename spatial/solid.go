package spatial

import (
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/system/wide"
)

// toward returns p or its opposite, whichever points more along q.
func toward(p, q wide.Point) wide.Point {
	if p.Dot(q) < 0 {
		return p.Mul(-1)
	}
	return p
}

// solid is a shape in the world: the points within radius of center ± arms[0] ± arms[1].
type solid struct {
	center wide.Point
	arms   [2]wide.Point
	radius float64
}

// solidOfBox cuts a box off far from near, which it touches: a solid as large as an endless
// floor would lose its near side to rounding.
func solidOfBox(whole, near *affine.Rect) solid {
	const far = 1 << 28
	low, high := wide.PointOf(whole.Min), wide.PointOf(whole.Max)
	if !(girth(whole) < far) {
		box := whole.Intersect(affine.Rect{Min: near.Min.Sub(affine.Vec{X: far, Y: far}), Max: near.Max.Add(affine.Vec{X: far, Y: far})})
		// An endless side would make NaN.
		finite := func(v float32) float64 { return float64(max(-math.MaxFloat32, min(v, math.MaxFloat32))) }
		low, high = wide.Pt(finite(box.Min.X), finite(box.Min.Y)), wide.Pt(finite(box.Max.X), finite(box.Max.Y))
	}
	half := high.Sub(low).Mul(0.5)
	return solid{center: low.Add(half), arms: [2]wide.Point{{X: half.X}, {Y: half.Y}}}
}

// reach returns how far s extends from its center along a direction of length 1.
func (s *solid) reach(direction wide.Point) float64 {
	return math.Abs(s.arms[0].Dot(direction)) + math.Abs(s.arms[1].Dot(direction)) + s.radius
}

// thickness returns the width of s where it is least.
func (s *solid) thickness() float64 {
	half := s.radius
	if area := math.Abs(s.arms[0].Cross(s.arms[1])); area > 0 {
		half += area / math.Sqrt(max(s.arms[0].Dot(s.arms[0]), s.arms[1].Dot(s.arms[1])))
	}
	return half + half
}

// bounds returns a box that holds s, however its sides round.
func (s *solid) bounds() affine.Rect {
	reach := wide.Pt(math.Abs(s.arms[0].X)+math.Abs(s.arms[1].X)+s.radius, math.Abs(s.arms[0].Y)+math.Abs(s.arms[1].Y)+s.radius)
	reach = reach.Add(wide.Pt(reach.X+math.Abs(s.center.X), reach.Y+math.Abs(s.center.Y)).Mul(1.0 / (1 << 23)))
	return affine.Rect{Min: s.center.Sub(reach).Round(), Max: s.center.Add(reach).Round()}
}

// meets returns how far along a ray it first touches s, which is infinite if it never does.
func (s *solid) meets(r *ray) float64 {
	m := between(s, &solid{center: wide.Pt(r.x, r.y)})
	if gap, _ := m.separation(); gap <= 0 {
		return 0
	}
	distance, _ := m.cast(wide.Pt(r.dx, r.dy), true)
	return distance
}

// meeting reduces two solids to a point and one solid about the origin, with the arms and the
// radii of both. The point lies in that just if they overlap.
type meeting struct {
	offset wide.Point
	arms   [4]wide.Point // none is zero, and no two are parallel
	count  int
	radius float64 // less than 0 takes so much off each side
}

func between(a, b *solid) *meeting {
	m := new(meeting)
	m.set(a, b)
	return m
}

func (m *meeting) set(a, b *solid) {
	m.offset, m.radius = b.center.Sub(a.center), a.radius+b.radius
	for _, arm := range [...]wide.Point{a.arms[0], a.arms[1], b.arms[0], b.arms[1]} {
		if arm == (wide.Point{}) {
			continue
		}
		i := 0
		for i < m.count && m.arms[i].Cross(arm) != 0 {
			i++
		}
		m.arms[i], m.count = m.arms[i].Add(toward(arm, m.arms[i])), max(m.count, i+1)
	}
}

// middle returns that of the side along an arm that has some outward normal.
func (m *meeting) middle(arm int, outward wide.Point) (middle wide.Point) {
	for other := range m.count {
		if other != arm {
			middle = middle.Add(toward(m.arms[other], outward))
		}
	}
	return middle
}

// separation returns the gap between the two, which is minus the depth if they overlap, and
// the direction in which the second gains on it fastest.
func (m *meeting) separation() (gap float64, normal wide.Point) {
	gap, normal = math.Inf(-1), wide.Point{X: 1}
	arms, outermost := m.arms[:m.count], 0
	for i, arm := range arms {
		across := arm.Perp().Unit()
		beyond := math.Abs(m.offset.Dot(across))
		for other := range arms {
			if other != i {
				beyond -= math.Abs(arms[other].Dot(across))
			}
		}
		if beyond > gap {
			gap, normal, outermost = beyond, across, i
		}
	}
	if m.count > 0 {
		normal = toward(normal, m.offset)
	}
	if m.count > 1 && gap <= 0 {
		return gap - m.radius, normal
	}
	// The nearest point lies on the side that is passed furthest.
	away := m.offset
	if m.count > 0 {
		arm := arms[outermost]
		away = away.Sub(m.middle(outermost, normal))
		away = away.Sub(arm.Mul(max(-1, min(1, away.Dot(arm)/arm.Dot(arm)))))
	}
	if away == (wide.Point{}) {
		return 0 - m.radius, normal
	}
	return away.Length() - m.radius, away.Unit()
}

// cast returns how many times motion the second solid, which lies outside the first, can move
// until they touch, and the first one's normal there. That is infinite if they never do, or
// if they only graze and that does not count.
func (m *meeting) cast(motion wide.Point, grazing bool) (share float64, normal wide.Point) {
	never, back := math.Inf(1), motion.Mul(-1)
	if motion == (wide.Point{}) {
		return never, normal
	}
	enter, leave, flat := math.Inf(-1), never, false
	// clip narrows the way to where it lies within reach of the origin, along a direction.
	clip := func(outward wide.Point, reach float64) bool {
		from, speed := m.offset.Dot(outward), back.Dot(outward)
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
		outward := toward(arm.Perp().Unit(), back)
		if middle := m.middle(i, outward); clip(outward, middle.Dot(outward)+m.radius) {
			flat = math.Abs(m.offset.Add(motion.Mul(enter)).Sub(middle).Dot(arm)) <= arm.Dot(arm)
		}
	}
	if m.count == 1 && clip(toward(m.arms[0].Unit(), back), m.arms[0].Length()+m.radius) {
		flat = false
	}
	switch {
	case enter > leave || leave < 0 || enter == leave && !grazing && m.count > 1:
		return never, normal
	// Where they touch already, rounding may put the entry just behind.
	case (enter >= 0 || enter > -leave/(1<<30)) && (flat || m.radius <= 0):
		return max(enter, 0), normal
	}
	return m.castAtCorners(motion, grazing)
}

// castAtCorners is cast against the circles about the corners.
func (m *meeting) castAtCorners(motion wide.Point, grazing bool) (share float64, normal wide.Point) {
	share = math.Inf(1)
	speed, direction := motion.Length(), motion.Unit()
	for signs := range 1 << m.count {
		from := m.offset
		for i, arm := range m.arms[:m.count] {
			from = from.Add(arm.Mul(float64(signs>>i&1*2 - 1)))
		}
		ahead, aside := -from.Dot(direction), from.Cross(direction)
		room := float64(m.radius*m.radius) - float64(aside*aside)
		if ahead <= 0 || room < 0 || room == 0 && !grazing {
			continue
		}
		if at := max(ahead-math.Sqrt(room), 0) / speed; at < share {
			share, normal = at, from.Add(motion.Mul(at))
			if m.radius > 0 {
				normal = normal.Unit()
			}
		}
	}
	return share, normal
}
