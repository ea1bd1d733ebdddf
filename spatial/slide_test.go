package spatial_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/spatial"
)

func (s scene) addWall(box affine.Rect) scenegraph.Node {
	return s.addShape(affine.Identity(), spatial.Box(box))
}

func (s scene) addTiles(x, y float32, columns, rows int) {
	for i := range columns * rows {
		s.add(x+float32(16*(i%columns)), y+float32(16*(i/columns)), 16)
	}
}

func (s scene) walk(n scenegraph.Node, motion affine.Vec, frames int, hook ...func(spatial.Impact) spatial.Response) affine.Vec {
	for range frames {
		s.g.SetPosition(n, s.g.Position(n).Add(s.Slide(n, motion, 1, hook...)))
	}
	return s.g.Position(n)
}

func TestABodyFitsThroughAGapOfItsOwnSize(t *testing.T) {
	for _, origin := range []float32{0, 0.1, -3000.7} {
		s := newScene()
		s.addTiles(origin, origin+116, 20, 1)
		s.addTiles(origin+64, origin+84, 5, 1)
		hero := s.add(origin+16, origin+50.3, 16)
		s.walk(hero, vec(0, 3.3), 30)
		assert.Less(t, s.walk(hero, vec(2, 1), 100).Distance(vec(origin+216, origin+100)), float32(0.01), origin)
		assert.Empty(t, s.Sweep(nil, hero, vec(50, 0), 1))
		assert.Less(t, s.walk(hero, vec(-2, 0), 100).Distance(vec(origin+16, origin+100)), float32(0.01), origin)
	}
}

func TestACircleRollsIntoAGapOfItsOwnSize(t *testing.T) {
	for i := range 120 {
		s := newScene()
		s.addWall(rect(-16, 0, 0, []float32{176, 400}[i/20%2]))
		s.addWall(rect(16, 0, 100, 176))
		hero := s.addBall(8+float32(i%20)*0.25, 190+float32(i)*0.013, 8)
		require.Less(t, s.walk(hero, vec(0.1, -1-float32(i%7)*0.3), 100).Y, float32(170), i)
	}
}

func TestASunkenBodyComesStraightUp(t *testing.T) {
	for _, y := range []float32{89, 95, 103, 118, 125} {
		s := newScene()
		s.addTiles(-96, 100, 20, 8)
		assert.Equal(t, vec(42, 88), s.walk(s.add(42, y, 12), vec(0, 0), 1), y)
	}
}

func TestAWideCornerHoldsABody(t *testing.T) {
	for _, shape := range []spatial.Shape{spatial.Circle(vec(0, 0), 8), spatial.Box(rect(-8, -8, 8, 8))} {
		for _, y := range []float32{0, 3.3, -20} {
			s := newScene()
			s.addShape(affine.Translate(vec(100, 0)).Mul(affine.Rotate(math.Pi/6)), spatial.Box(rect(0, -200, 20, 200)))
			s.addShape(affine.Translate(vec(100, 0)).Mul(affine.Rotate(-math.Pi/6)), spatial.Box(rect(0, -200, 20, 200)))
			hero := s.addShape(affine.Translate(vec(0, y)), shape)
			assert.InDelta(t, 0, s.walk(hero, vec(2, 0), 200).Y, 0.001)
			assert.Zero(t, s.Slide(hero, vec(2, 0), 1))
		}
	}
}

func TestACrateDoesNotPushABodyThroughAWall(t *testing.T) {
	for _, x := range []float32{91, 92, 92.5} {
		s := newScene()
		s.addWall(rect(100, -100, 102, 200))
		hero := s.add(x, 20, 8)
		s.add(52, 0, 48)
		assert.LessOrEqual(t, s.walk(hero, vec(0, 0), 5).X, float32(92))
		assert.Contains(t, []float32{-8, 48}, s.g.Position(hero).Y)

		s.g.SetPosition(hero, vec(x, 20))
		for _, wall := range []affine.Rect{rect(50, 0, 52, 48), rect(0, -2, 200, 0), rect(0, 48, 200, 50)} {
			s.addWall(wall)
		}
		assert.Equal(t, vec(x, 20), s.walk(hero, vec(0, 0), 5), "there is no way out")
	}
}

func TestAPointDoesNotSlideThroughALine(t *testing.T) {
	s := newScene()
	s.addShape(affine.Rotate(0.3), spatial.Box(rect(-1000, 0, 1000, 0)))
	at := s.walk(s.addBall(0, -5, 0), vec(0.1, 1.7), 200)
	assert.InDelta(t, -0.001, at.Rotate(-0.3).Y, 0.001)
}

func TestAHookMakesSlopesAndLedges(t *testing.T) {
	s := newScene()
	s.addShape(affine.Rotate(20*math.Pi/180), spatial.Box(rect(-500, 0, 500, 50)))
	ledge, hero := s.addWall(rect(-50, -60, 50, -56)), s.add(0, -20, 10)
	var standing bool
	var speed float32
	fall := func(frames int) affine.Vec {
		for range frames {
			standing, speed = false, speed+0.5
			s.walk(hero, vec(0, speed), 1, func(hit spatial.Impact) spatial.Response {
				ground := hit.Normal.Y < -0.7
				switch {
				case hit.Node == ledge && (!ground || hit.Depth > 0.1):
					return spatial.Through
				case ground:
					standing, speed = true, 0
					return spatial.Stop
				}
				return spatial.Along
			})
		}
		return s.g.Position(hero)
	}
	rest := fall(30)
	assert.Equal(t, rest, fall(100))
	assert.Equal(t, vec(0, -10), rest)
	assert.True(t, standing)
	speed = -7.75
	assert.InDelta(t, -10, fall(100).Y, 1e-4, "the jump falls short by a little")
	speed = -10
	assert.Equal(t, vec(0, -70), fall(100))
	assert.True(t, standing)
}

func TestAHookSeesImpactsInOrderAndMayEdit(t *testing.T) {
	s := newScene()
	wall, second, first, hero := s.add(60, 0, 10), s.add(35, 0, 10), s.add(20, 0, 10), s.add(0, 0, 10)
	var seen []spatial.Impact
	end := s.walk(hero, vec(100, 0), 1, func(hit spatial.Impact) spatial.Response {
		seen = append(seen, hit)
		if hit.Node == wall {
			return spatial.Along
		}
		s.Slide(wall, vec(-100, 0), 1)
		s.g.Remove(hit.Node)
		return spatial.Through
	})
	assert.Equal(t, vec(50, 0), end)
	left := vec(-1, 0)
	assert.Equal(t, []spatial.Impact{{Node: first, Share: 0.1, Normal: left}, {Node: second, Share: 0.25, Normal: left}, {Node: wall, Share: 0.5, Normal: left}}, seen)
}

func TestTilesActAsTheSameMapInOnePiece(t *testing.T) {
	seeds := 200
	if testing.Short() {
		seeds = 30
	}
	for seed := range seeds {
		r, tiled, whole := rand.New(rand.NewPCG(uint64(seed), 7)), newScene(), newScene()
		addBlock := func(x, y, columns, rows int) {
			tiled.addTiles(float32(16*x), float32(16*y), columns, rows)
			whole.addWall(rect(float32(16*x), float32(16*y), float32(16*(x+columns)), float32(16*(y+rows))))
		}
		addBlock(-1, -1, 14, 1)
		addBlock(-1, 12, 14, 1)
		addBlock(-1, 0, 1, 12)
		addBlock(12, 0, 1, 12)
		for range 7 {
			addBlock(r.IntN(12), 2+r.IntN(10), 1+r.IntN(5), 1+r.IntN(3))
		}
		shape := []spatial.Shape{spatial.Box(rect(-8, -8, 8, 8)), spatial.Box(rect(-5, -7, 5, 7)), spatial.Circle(vec(0, 0), 8), spatial.Circle(vec(0, 0), 5)}[seed%4]
		a, b := tiled.addShape(affine.Translate(vec(20, 12)), shape), whole.addShape(affine.Translate(vec(20, 12)), shape)
		var motion affine.Vec
		for frame := range 200 {
			if frame%10 == 0 {
				motion = vec(r.Float32()-0.5, r.Float32()-0.5).Mul([]float32{4, 10, 60}[r.IntN(3)])
			}
			sunk := frame%7 == 0
			if sunk {
				tiled.g.SetPosition(a, tiled.g.Position(a).Add(motion.Normalize().Mul(3*r.Float32())))
			}
			whole.g.SetPosition(b, tiled.g.Position(a))
			from, got := tiled.g.Position(a), tiled.walk(a, motion, 1)
			require.Less(t, got.Distance(whole.walk(b, motion, 1)), float32(0.02), "seed %d, frame %d, from %v by %v to %v", seed, frame, from, motion, got)
			for _, other := range tiled.Touching(nil, a) {
				overlap, _ := tiled.Overlap(a, other)
				require.Less(t, overlap.Depth, float32(0.001), "seed %d, frame %d, from %v by %v to %v", seed, frame, from, motion, got)
			}
		}
	}
}

func TestSlidingBetweenANewParentAndANewZPlacesBodiesRightly(t *testing.T) {
	for seed := range uint64(20) {
		s, r := newScene(), rand.New(rand.NewPCG(seed, 4))
		var all []scenegraph.Node
		for i := range 200 {
			all = append(all, s.add(float32(20*i), 0, 10))
			s.g.Add(all[i], affine.Identity())
		}
		group := s.g.Add(s.g.Root(), affine.Identity())
		require.Empty(t, s.Pairs())
		for _, n := range all {
			s.g.SetPosition(n, s.g.Position(n).Add(vec(0, 1)))
		}
		require.NoError(t, s.g.Reparent(all[r.IntN(len(all))], group))
		for range 1 + r.IntN(100) {
			s.g.SetZ(all[r.IntN(len(all))], r.Float32()-0.5)
		}
		require.Equal(t, vec(10, 0), s.Slide(all[7], vec(15, 0), 1), seed)
		require.Empty(t, s.Pairs(), seed)
		for i, n := range all {
			require.Equal(t, []scenegraph.Node{n}, s.InRadius(nil, vec(float32(20*i), 1), 1, 1), seed)
		}
	}
}

func TestSlidingLeavesTheSortingByZForLater(t *testing.T) {
	s := newScene()
	a, b, c := s.add(0, 0, 10), s.add(10, 0, 10), s.add(20, 0, 10)
	assert.Equal(t, []spatial.Pair{{A: a, B: b}, {A: b, B: c}}, s.Pairs())
	watcher := scenegraph.NewWatcher(s.g)
	watcher.Changes()
	s.g.SetZ(a, 1)
	assert.Equal(t, vec(0, 1), s.walk(a, vec(5, 1), 1))
	last := s.add(-10, 0, 10)
	assert.Equal(t, vec(0, 2), s.walk(a, vec(-5, 1), 1))
	assert.Empty(t, watcher.ChangesUnsorted().Displaced)
	assert.Equal(t, []spatial.Pair{{A: b, B: c}, {A: b, B: a}, {A: last, B: a}}, s.Pairs())
	assert.NotEmpty(t, watcher.Changes().Displaced)
}
