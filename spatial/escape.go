package spatial

import (
	"math"
	"slices"

	"github.com/downhill/downhill/internal/system/wide"
)

// exit is an offset that may take a body out of all that it overlaps.
type exit struct {
	offset wide.Point
	length float64 // infinite once it has been tried
}

// maxExits is how many are tried.
const maxExits = 96

// leaveOverlaps moves the solid out of the bodies that it overlaps, if there is a way nearby.
func (s *slider) leaveOverlaps(hooks []func(Impact) Response) {
	s.hits = s.hits[:0]
	near := s.near(s.solid.center, s.solid.center)
	for i := range near {
		if gap, normal := between(&near[i].solid, &s.solid).separation(); gap < -s.skin {
			s.hits = append(s.hits, hit{node: near[i].node, normal: normal, depth: -gap})
		}
	}
	slices.SortFunc(s.hits, func(a, b hit) int { return a.node.Index() - b.node.Index() })
	deepest := 0.0
	for i := range s.hits {
		if s.respond(hooks, s.hits[i].impact(0)) != Through {
			deepest = max(deepest, s.hits[i].depth)
		}
	}
	if deepest > 0 {
		// A body that is squeezed in a corridor must not turn up at its far end.
		limit := 2 * (deepest + float64(girth(new(s.solid.bounds()))))
		s.solid.center = s.solid.center.Add(s.shortestExit(limit))
	}
}

// shortestExit searches best first. Any way out passes a side of the body that is overlapped most, so
// each side gives an offset from which to go on. That leaves tiles as it would leave one piece.
func (s *slider) shortestExit(limit float64) (fallback wide.Point) {
	s.exits = append(s.exits[:0], exit{})
	for range maxExits {
		next := &s.exits[0]
		for i := range s.exits {
			if s.exits[i].length < next.length {
				next = &s.exits[i]
			}
		}
		if next.length > limit {
			break
		}
		next.length = math.Inf(1)
		offset := next.offset
		if s.branch(offset) {
			continue
		}
		switch crosses, unearths := s.judge(offset); {
		case !crosses:
			return offset
		case unearths && fallback == wide.Point{}:
			fallback = offset
		}
	}
	return fallback
}

// branch reports whether the body overlaps another at some offset, and adds the ways out of that.
func (s *slider) branch(offset wide.Point) bool {
	moved := s.solid
	moved.center = moved.center.Add(offset)
	var worst *obstacle
	least, away := -s.skin, wide.Point{}
	near := s.near(moved.center, moved.center)
	for i := range near {
		if gap, normal := between(&near[i].solid, &moved).separation(); gap < least || gap == least && worst != nil && near[i].node.Index() < worst.node.Index() {
			worst, least, away = &near[i], gap, normal
		}
	}
	if worst == nil {
		return false
	}
	m := between(&worst.solid, &moved)
	push := func(direction wide.Point) {
		to := offset.Add(direction.Mul(worst.solid.reach(direction) + moved.reach(direction) - m.offset.Dot(direction)))
		if !slices.ContainsFunc(s.exits, func(e exit) bool { d := e.offset.Sub(to); return d.Dot(d) <= s.skin*s.skin/4 }) {
			s.exits = append(s.exits, exit{to, to.Length()})
		}
	}
	push(away)
	sides := m.arms[:m.count]
	if m.count == 0 {
		sides = []wide.Point{away, away.Perp()}
	}
	for _, side := range sides {
		push(side.Perp().Unit())
		push(side.Perp().Unit().Mul(-1))
	}
	return true
}

// judge reports whether the way to an offset takes the body to the other side of another. It unearths
// the body if that lies within one, and crosses only those that are as thick, as tiles are.
func (s *slider) judge(offset wide.Point) (crosses, unearths bool) {
	moved := s.solid
	moved.center = moved.center.Add(offset)
	thinnestCrossed, thinnestAround := math.Inf(1), math.Inf(1)
	near := s.near(s.solid.center, moved.center)
	for i := range near {
		other := &near[i].solid
		if gap, _ := between(other, &solid{center: s.solid.center}).separation(); gap <= 0 {
			thinnestAround = min(thinnestAround, other.thickness())
		} else if s.crosses(other, &moved, offset) {
			thinnestCrossed = min(thinnestCrossed, other.thickness())
		}
	}
	return !math.IsInf(thinnestCrossed, 1), thinnestCrossed >= thinnestAround-s.rounding
}

func (s *slider) crosses(other, moved *solid, offset wide.Point) bool {
	m := between(other, &s.solid)
	gap, before := m.separation()
	if gap < -s.skin {
		_, after := between(other, moved).separation()
		return before.Dot(after) < -0.5
	}
	m.radius -= s.skin
	share, _ := m.cast(offset, false)
	return share < 1
}
