package spatial_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/spatial"
)

func vec(x, y float32) affine.Vec             { return affine.Vec{X: x, Y: y} }
func rect(x0, y0, x1, y1 float32) affine.Rect { return affine.Rect{Min: vec(x0, y0), Max: vec(x1, y1)} }

func (s scene) addShape(m affine.Matrix, shape spatial.Shape) scenegraph.Node {
	n := s.g.Add(s.g.Root(), m)
	s.Set(n, anything)
	s.SetShape(n, shape)
	return n
}

func (s scene) addBall(x, y, radius float32) scenegraph.Node {
	return s.addShape(affine.Translate(vec(x, y)), spatial.Circle(vec(0, 0), radius))
}

func (s scene) outline(n scenegraph.Node) outline {
	if box, _ := s.g.WorldBounds(n); s.Shape(n).Kind == spatial.NoShape {
		return outlineOf(spatial.Box(box), affine.Identity())
	}
	return outlineOf(s.Shape(n), s.g.World(n))
}

func TestATurnedBladeHitsOnlyWhatItTouches(t *testing.T) {
	s := newScene()
	blade, enemy := s.addShape(affine.Rotate(math.Pi/4), spatial.Box(rect(0, -2, 100, 2))), s.addBall(65, 5, 5)
	assert.Empty(t, s.Contacts())
	s.g.SetPosition(enemy, vec(50, 58))
	contacts := s.Contacts()
	require.Len(t, contacts, 1)
	c := contacts[0]
	assert.Equal(t, spatial.Pair{A: blade, B: enemy}, c.Pair)
	assert.InDeltaSlice(t, []float32{1.343146, -0.707107, 0.707107}, []float32{c.Depth, c.Normal.X, c.Normal.Y}, 1e-5)
}

// slack is where rounding may decide either way.
const slack = 1e-4

// yard is bodies of every kind. On a lattice they touch exactly, lie flat and run parallel.
type yard struct {
	scene
	*rand.Rand
	lattice bool
	nodes   []scenegraph.Node
}

func (y *yard) number(limit int) float32 {
	if y.lattice {
		return float32(y.IntN(2*limit+1) - limit)
	}
	return float32(limit) * (2*y.Float32() - 1)
}

func (y *yard) vec(limit int) affine.Vec { return vec(y.number(limit), y.number(limit)) }

func (y *yard) matrix() affine.Matrix {
	return affine.Matrix{A: y.number(2), B: y.number(1), C: y.number(1), D: y.number(2), TX: y.number(10), TY: y.number(10)}
}

func eachYard(test func(y *yard)) {
	count := uint64(200)
	if testing.Short() {
		count = 40
	}
	for seed := range count {
		y := &yard{scene: newScene(), Rand: rand.New(rand.NewPCG(seed, 5)), lattice: seed%2 == 0}
		for range 8 {
			corner := y.vec(2)
			box := affine.Rect{Min: corner, Max: corner.Add(y.vec(2)).Add(vec(2, 2))}
			n := y.addShape(y.matrix(), []spatial.Shape{{}, spatial.Box(box), spatial.Box(box), spatial.Circle(corner, 1+y.number(1))}[y.IntN(4)])
			y.g.SetBounds(n, box)
			y.nodes = append(y.nodes, n)
		}
		for range 3 {
			test(y)
			y.g.SetLocal(y.nodes[y.IntN(len(y.nodes))], y.matrix())
			n := y.nodes[y.IntN(len(y.nodes))]
			y.g.SetPosition(n, y.g.Position(n).Add(y.vec(1)))
		}
	}
}

// requireSide checks an answer that should be whether gap is not above zero.
func requireSide(t *testing.T, gap float64, touches bool, what string) {
	if math.Abs(gap) > slack && gap < 0 != touches {
		require.Failf(t, what, "the gap is %v, and the answer %v", gap, touches)
	}
}

func TestOverlapsAgreeWithPlainGeometry(t *testing.T) {
	eachYard(func(y *yard) {
		contacts := slices.DeleteFunc(y.Contacts(), func(c spatial.Contact) bool { return c.Phase == spatial.Exit })
		for i, a := range y.nodes {
			touching := y.Touching(nil, a)
			for _, b := range y.nodes[i+1:] {
				between := y.outline(a).against(y.outline(b))
				overlap, ok := y.Overlap(a, b)
				requireSide(t, between.gap(0), ok, "Overlap")
				at := slices.IndexFunc(contacts, func(c spatial.Contact) bool { return c.Pair == spatial.Pair{A: a, B: b} })
				require.Equal(t, [2]bool{ok, ok}, [2]bool{at >= 0, slices.Contains(touching, b)})
				if !ok {
					continue
				}
				require.InDelta(t, -between.gap(0), overlap.Depth, slack)
				require.InDelta(t, 1, overlap.Normal.Len(), slack)
				require.InDelta(t, 0, between.gap(wide(overlap.Normal.Mul(overlap.Depth))), slack, "the depth along the normal parts them")
				require.InDelta(t, 1, between.gap(wide(overlap.Normal.Mul(overlap.Depth+1))), 1e-2, "the normal leads away")
				reverse, _ := y.Overlap(b, a)
				require.Equal(t, spatial.Overlap{Normal: overlap.Normal.Mul(-1), Depth: overlap.Depth}, reverse)
				if y.Shape(a).Kind+y.Shape(b).Kind != spatial.NoShape {
					require.Equal(t, overlap, contacts[at].Overlap)
				}
			}
		}
	})
}

func TestRaysAndRegionsMeetTheShapes(t *testing.T) {
	eachYard(func(y *yard) {
		origin, direction, radius := y.vec(10), y.vec(2), 4+y.number(3)
		region := affine.Rect{Min: origin, Max: origin.Add(y.vec(3)).Add(vec(3, 3))}
		hits, nearest := y.Ray(nil, origin, direction, 20, 1), y.Nearest(nil, origin, len(y.nodes), 1)
		inRect, inRadius := y.InRect(nil, region, 1), y.InRadius(nil, origin, radius, 1)
		for _, n := range y.nodes {
			seen, isN := y.outline(n).against(outline{points: []complex128{wide(origin)}}), func(h spatial.Hit) bool { return h.Node == n }
			requireSide(t, seen.gap(0)-float64(radius), slices.Contains(inRadius, n), "InRadius")
			requireSide(t, y.outline(n).against(outlineOf(spatial.Box(region), affine.Identity())).gap(0), slices.Contains(inRect, n), "InRect")
			require.InDelta(t, max(0, seen.gap(0)), nearest[slices.IndexFunc(nearest, isN)].Distance, slack)

			unit, at := wide(direction.Normalize()), slices.IndexFunc(hits, isN)
			requireSide(t, seen.closest(20*unit), at >= 0, "Ray")
			if at >= 0 {
				end := unit * complex(float64(hits[at].Distance), 0)
				require.Less(t, seen.gap(end), slack)
				require.True(t, end == 0 || seen.closest(end) > -slack, "it was hit earlier")
			}
		}
	})
}

func TestSweepsStopWhereTheShapesFirstTouch(t *testing.T) {
	eachYard(func(y *yard) {
		for _, n := range y.nodes[:4] {
			motion := y.vec(3).Mul(4)
			impacts := y.Sweep(nil, n, motion, 1)
			require.True(t, slices.IsSortedFunc(impacts, func(a, b spatial.Impact) int { return cmp.Compare(a.Share, b.Share) }))
			for _, other := range y.nodes[4:] {
				between, at := y.outline(other).against(y.outline(n)), slices.IndexFunc(impacts, func(i spatial.Impact) bool { return i.Node == other })
				if start := between.gap(0); start < -slack {
					deeper := between.gap(wide(motion)*1e-6) < start-1e-9
					require.True(t, !deeper || at >= 0 && impacts[at].Share == 0, "it moves further in")
					continue
				}
				requireSide(t, between.closest(wide(motion)), at >= 0, "Sweep")
				if at >= 0 {
					end, normal := wide(motion.Mul(impacts[at].Share)), wide(impacts[at].Normal)
					require.InDelta(t, 0, between.closest(end), slack)
					require.InDelta(t, 1, between.gap(end+normal), 1e-2, "the normal leads away")
					require.Negative(t, dot(normal, wide(motion)))
				}
			}
		}
	})
}

func TestSlidingNeverEndsInsideOrGoesFurtherThanAsked(t *testing.T) {
	eachYard(func(y *yard) {
		for _, n := range y.nodes {
			for step := 0; step < 4 && len(y.Touching(nil, n)) == 0; step++ {
				motion := y.vec(8)
				got := y.Slide(n, motion, 1)
				require.Less(t, got.Len(), motion.Len()+0.01)
				y.g.SetPosition(n, y.g.Position(n).Add(got))
				for _, other := range y.Touching(nil, n) {
					require.Greater(t, y.outline(n).against(y.outline(other)).gap(0), -slack)
				}
			}
		}
	})
}

func TestABodyThatTouchesATurnedWallMayGoAlongItButNotIn(t *testing.T) {
	for i := range 200 {
		along := vec(float32(1+i%7), float32(i/7%7-3))
		into, s := vec(-along.Y, along.X), newScene()
		axes := affine.Matrix{A: along.X, B: along.Y, C: into.X, D: into.Y}
		wall := s.addShape(axes, spatial.Box(rect(-9, 1, 9, 2)))
		n := s.addShape(affine.Translate(along.Mul(float32(i/49))).Mul(axes), spatial.Box(rect(-1, -1, 1, 1)))
		impacts := s.Sweep(nil, n, into.Mul(9), 1)
		require.Len(t, impacts, 1, along)
		require.Equal(t, wall, impacts[0].Node)
		require.InDelta(t, 0, impacts[0].Share, 1e-6)
		require.Empty(t, s.Sweep(nil, n, along.Mul(3), 1), along)
		require.Less(t, s.Slide(n, along.Add(into), 1).Distance(along), float32(0.01))
	}
}

func TestABoxRegionFindsAFlatShape(t *testing.T) {
	for i := range 100 {
		s := newScene()
		n := s.addShape(affine.Identity(), spatial.Box(rect(0, -3, 0, 7)))
		require.Equal(t, []scenegraph.Node{n}, s.InRect(nil, rect(-1, float32(i)/17, 1, 6), 1))
	}
}

func TestAFastBulletDoesNotPassAThinWall(t *testing.T) {
	s := newScene()
	far, near := s.addShape(affine.Translate(vec(500, 0)), spatial.Box(rect(0, -9, 0, 9))), s.add(251, -0.25, 0.5)
	bullet := s.addBall(0, 0, 1)
	assert.Equal(t, []spatial.Impact{{Node: near, Share: 0.25, Normal: vec(-1, 0)}, {Node: far, Share: 0.499, Normal: vec(-1, 0)}},
		s.Sweep(nil, bullet, vec(1000, 0), 1))
	assert.Empty(t, s.Sweep(nil, bullet, vec(1000, 0), 2))
	assert.Empty(t, s.Sweep(nil, bullet, vec(float32(math.Inf(1)), 0), 1))
	assert.Equal(t, vec(3, 4), s.Slide(s.g.Root(), vec(3, 4), 1))
}

func TestAHeroSlidesAlongATiledWallIntoACorner(t *testing.T) {
	for _, origin := range []float32{0, 30_000} {
		for _, shape := range []spatial.Shape{spatial.Circle(vec(0, 0), 5), spatial.Box(rect(-5, -5, 5, 5))} {
			s := newScene()
			for i := range 20 {
				s.add(origin+float32(16*i), origin+5, 16)
			}
			s.add(origin+300, origin-11, 16)
			// It begins inside the wall.
			hero := s.addShape(affine.Translate(vec(origin+8, origin+1)), shape)
			for frame := 1; frame <= 120; frame++ {
				s.g.SetPosition(hero, s.g.Position(hero).Add(s.Slide(hero, vec(3, 2), 1)))
				require.Less(t, s.g.Position(hero).Distance(vec(origin+min(8+3*float32(frame), 295), origin)), float32(0.1), "frame %d", frame)
			}
		}
	}
}

func TestAnEndlessFloorIsMetExactly(t *testing.T) {
	for _, far := range []float32{1e4, 1e20, math.MaxFloat32, inf} {
		s := newScene()
		floor, ball := s.add(0, 0, 1), s.addBall(7, 9.5, 1)
		s.g.SetBounds(floor, rect(-far, 10, far, far))
		overlap, _ := s.Overlap(ball, floor)
		assert.Equal(t, spatial.Overlap{Normal: vec(0, 1), Depth: 0.5}, overlap, far)
		s.g.SetPosition(ball, vec(7, 5))
		assert.Equal(t, []spatial.Impact{{Node: floor, Share: 0.5, Normal: vec(0, -1)}}, s.Sweep(nil, ball, vec(1, 8), 1), far)
	}
}

func TestAFrameWithShapesAllocatesNothing(t *testing.T) {
	s := newScene()
	for i := range 30 {
		s.addShape(affine.Rotate(float32(i)), spatial.Box(rect(20, -1, 50, 1)))
	}
	hero, frame := s.addBall(0, 0, 6), float32(0)
	var impacts []spatial.Impact
	var hits []spatial.Hit
	var nodes []scenegraph.Node
	var snapshot scenegraph.Snapshot
	play := func() {
		s.g.Snapshot(&snapshot)
		s.g.SetPosition(hero, vec(0, 0))
		s.g.Restore(&snapshot)
		frame++
		s.g.SetPosition(hero, vec(40, 0).Rotate(frame/10))
		s.Contacts()
		s.Overlap(hero, s.g.FirstChild(s.g.Root()))
		s.Slide(hero, vec(30, 30), 1)
		impacts = s.Sweep(impacts[:0], hero, vec(-50, 9), 1)
		hits = s.Nearest(s.Ray(hits[:0], vec(0, 0), vec(1, 1), 99, 1), vec(0, 0), 3, 1)
		nodes = s.InRect(s.InRadius(nodes[:0], vec(0, 0), 30, 1), rect(0, 0, 40, 40), 1)
	}
	for range 200 {
		play()
	}
	assert.Zero(t, testing.AllocsPerRun(1, func() {
		for range 100 {
			play()
		}
	}))
}

func TestABadShapeIsRefusedByName(t *testing.T) {
	s := newScene()
	n, nan := s.addBall(0, 0, 1), float32(math.NaN())
	for _, shape := range []spatial.Shape{{Kind: 3}, spatial.Box(rect(1, 0, 0, 1)), spatial.Circle(vec(nan, 0), 1), spatial.Circle(vec(0, 0), -1)} {
		assert.Panics(t, func() { s.SetShape(n, shape) }, shape)
	}
	assert.PanicsWithValue(t, "spatial: SetShape: node 0v0 is dead, or was not made a body by Set", func() { s.SetShape(s.g.Root(), spatial.Shape{}) })
	assert.Equal(t, spatial.Circle(vec(0, 0), 1), s.Shape(n))

	s.g.Remove(n)
	assert.Zero(t, s.Shape(s.add(0, 0, 1)), "a node with the same index")
}
