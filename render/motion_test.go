package render

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/system/wide"
	"github.com/downhill/downhill/scenegraph"
)

// blendedPose is the float64 model of a pose on its way.
func blendedPose(a, b affine.Pose, t float64) wide.Matrix {
	lerp := func(x, y float32) float64 { return float64(x) + (float64(y)-float64(x))*t }
	sin, cos := math.Sincos(float64(a.Rotation) + math.Remainder(float64(b.Rotation)-float64(a.Rotation), 2*math.Pi)*t)
	x, y, skew := lerp(a.Scale.X, b.Scale.X), lerp(a.Scale.Y, b.Scale.Y), lerp(a.Skew, b.Skew)
	m := wide.Matrix{A: cos * x, B: sin * x, C: cos*x*skew - sin*y, D: sin*x*skew + cos*y}
	pivot := m.Apply(wide.PointOf(b.Pivot))
	m.TX, m.TY = lerp(a.Position.X, b.Position.X)-pivot.X, lerp(a.Position.Y, b.Position.Y)-pivot.Y
	return m
}

// Large subtrees that follow few movers are culled by where they are stored, and slots shift beneath the step.
func TestASmallViewOfABlendedWorldEqualsAFloat64Model(t *testing.T) {
	seeds, seen := uint64(24), 0
	if testing.Short() {
		seeds = 4
	}
	for seed := range seeds {
		s, random := newStage(), rand.New(rand.NewPCG(seed, 9))
		within := func(limit float32) float32 { return float32((2*random.Float32() - 1) * limit) }
		pose := func(n node, reach float32) affine.Pose {
			return affine.Pose{
				Position: vec(within(reach), within(reach)), Rotation: within(9), Skew: within(0.2),
				Scale: vec(1+within(0.2), 1+within(0.2)), Pivot: s.g.Pivot(n),
			}
		}
		setPose := s.g.SetPose
		// Animation writes raw matrices, which mostly turn little in a step.
		if seed%4 == 3 {
			setPose = func(n node, p affine.Pose) {
				p.Rotation = s.g.Rotation(n) + p.Rotation/9
				s.g.SetLocal(n, p.Matrix())
			}
		}
		nodes, groups := []node{s.root}, []node{s.root}
		add := func() node {
			n := s.sprite(groups[random.IntN(len(groups))], 0, 0)
			s.g.SetPivot(n, vec(float32(random.IntN(2)*7), 0))
			setPose(n, pose(n, 300))
			if random.IntN(150) == 0 {
				s.g.SetInherit(n, scenegraph.Inherit(seed%3))
			}
			nodes = append(nodes, n)
			return n
		}
		for i := range 1500 {
			if n := add(); i%100 == 0 {
				groups = append(groups, n)
				s.g.SetInherit(n, scenegraph.Inherit(uint64(i/100%4/3)*seed%3))
			}
		}
		for range 6 {
			setPose(s.root, pose(s.root, 9))
			s.BeginStep()
			starts := map[node]affine.Pose{}
			for _, n := range nodes {
				starts[n] = s.g.Pose(n)
			}
			for range 1 + random.IntN(3) {
				group := groups[random.IntN(len(groups))]
				setPose(group, pose(group, 300))
				if seed%2 == 0 {
					s.g.WorldPosition(nodes[random.IntN(len(nodes))])
				}
			}
			for range []int{0, 3, 300}[random.IntN(3)] {
				n := nodes[random.IntN(len(nodes))]
				setPose(n, pose(n, 300))
			}
			for range random.IntN(2) * 30 {
				n := add()
				starts[n] = s.g.Pose(n)
			}
			for range 2 {
				blend := random.Float32()
				s.SetBlend(blend)
				s.camera = Camera{Viewport: box(0, 0, 150, 150), Center: vec(within(400), within(400))}
				seen += checkBlendedView(t, s, starts, float64(blend))
			}
		}
	}
	assert.Greater(t, seen, 50*int(seeds))
}

func checkBlendedView(t *testing.T, s *stage, starts map[node]affine.Pose, blend float64) int {
	t.Helper()
	const slack = 0.02
	items, worlds := s.list().Items, map[node]wide.Matrix{}
	total := len(items)
	for _, n := range slices.AppendSeq([]node{s.root}, s.g.Descendants(s.root)) {
		world, parent := blendedPose(starts[n], s.g.Pose(n), blend), worlds[s.g.Parent(n)]
		if n != s.root {
			under(&world, &parent, []kernel.Flags{0, kernel.OwnLinear, kernel.OwnLinear | kernel.OwnOffset}[s.g.Inherit(n)])
		}
		worlds[n] = world
		var want affine.Matrix
		world.CopyTo(&want)
		want = s.camera.Matrix().Mul(want)
		if len(items) > 0 && items[0].Node == n {
			require.Less(t, want.Apply(vec(10, 7)).Distance(items[0].Matrix.Apply(vec(10, 7))), float32(slack))
			items = items[1:]
		} else if n != s.root {
			var shape polygon
			shape.setBox(box(0, 0, 10, 10))
			shape.transform(wide.MatrixOf(want))
			require.False(t, shape.cut(box(slack, slack, 150-slack, 150-slack)), "%v is missing", n)
		}
	}
	require.Empty(t, items)
	return total
}

func (s *stage) shownAt(n node) affine.Vec { return s.ScreenMatrix(s.camera, n).Offset() }

func TestADrawInMidStepChangesNoLaterBlend(t *testing.T) {
	s := newStage()
	crowd := s.group(s.root, 0, 0)
	for range 100 {
		s.sprite(crowd, 0, 0)
	}
	rider := s.sprite(s.root, 8, 0)
	s.BeginStep()
	horse := s.group(s.root, 0, 0)
	for range 100 {
		s.sprite(horse, 0, 0)
	}
	require.NoError(t, s.g.Reparent(rider, horse))
	s.SetBlend(0.5)
	assert.Equal(t, vec(8, 0), s.shownAt(rider))
	s.g.SetPosition(horse, vec(100, 0))
	assert.Equal(t, vec(58, 0), s.shownAt(rider), "half way from 8 to 108")
}

func TestCompactInMidStepKeepsTheStartOfAReparentedNode(t *testing.T) {
	s := newStage()
	old, flat := s.group(s.root, 100, 0), s.group(s.root, 0, 0)
	n := s.sprite(old, 10, 0)
	s.g.SetScale(flat, vec(0, 0))
	s.BeginStep()
	require.NoError(t, s.g.Reparent(n, flat))
	s.g.Remove(old)
	s.g.Compact()
	require.NoError(t, s.g.Reparent(n, s.root))
	s.SetBlend(0.5)
	assert.Equal(t, vec(60, 0), s.shownAt(n))

	s.BeginStep()
	s.g.SetPosition(n, vec(20, 0))
	assert.Equal(t, vec(15, 0), s.shownAt(n), "in the step that gives back the memory")
}

// With a cost for each node that followed its depth, this test would take minutes.
func TestReparentingAndSortingDeepInAChainTakeLinearTime(t *testing.T) {
	depth := 50_000
	if testing.Short() {
		depth = 2000
	}
	s := newStage()
	top := s.group(s.root, 0, 0)
	last := top
	for range depth {
		sorted := s.sprite(last, 0, 0)
		s.sprite(sorted, 0, 0)
		s.SetYSort(sorted, true)
		last = s.group(last, 0, 0)
		s.SetBehindParent(last, true)
	}
	from, to := s.group(last, 0, 0), s.group(last, 8, 0)
	leaves := make([]node, depth)
	for i := range leaves {
		leaves[i] = s.sprite(from, 0, 0)
	}
	buffer := NewInstances(s.Scene)
	buffer.Update(s.camera)
	s.g.SetPosition(top, vec(1, 0))
	buffer.Update(s.camera)
	assert.Equal(t, leaves[0].Index(), int(buffer.Records[buffer.Batches[0].Start].Index))

	s.BeginStep()
	for _, n := range leaves {
		require.NoError(t, s.g.Reparent(n, to))
	}
	s.SetBlend(0.5)
	assert.Equal(t, vec(5, 0), s.shownAt(leaves[0]))
}

func TestRestoringAStepFromBeforeTheGraphGrewAllocatesNothing(t *testing.T) {
	s := newStage()
	hero := s.sprite(s.root, 0, 0)
	s.BeginStep()
	s.g.SetPosition(hero, vec(10, 0))
	s.SetBlend(0.5)
	var snapshot scenegraph.Snapshot
	s.g.Snapshot(&snapshot)
	retry := func() {
		for range 500 {
			s.g.SetRotation(s.sprite(s.root, 0, 0), 1)
		}
		s.BeginStep()
		s.g.Restore(&snapshot)
	}
	retry()
	retry()
	assert.Zero(t, testing.AllocsPerRun(3, retry))
	assert.Equal(t, vec(5, 0), s.shownAt(hero))
}

func TestACoinJumpsIntoTheHUDAndGlidesWithinIt(t *testing.T) {
	s := newStage()
	s.camera = NewCamera(800, 600)
	s.camera.Center = vec(5000, 5000)
	hud, purse, hills := s.group(s.root, 0, 0), s.group(s.root, 100, 0), s.group(s.root, 0, 0)
	s.SetScreenSpace(hud, true)
	s.SetScreenSpace(purse, true)
	s.SetScroll(hills, vec(0, 0))
	coin := s.sprite(s.root, 5000, 5000)
	halfway := func(position affine.Vec, change func()) affine.Vec {
		s.BeginStep()
		s.SetBlend(0.5)
		change()
		s.g.SetPosition(coin, position)
		return s.ScreenMatrix(s.camera, coin).Offset()
	}
	under := func(parent node) func() { return func() { require.NoError(t, s.g.Reparent(coin, parent)) } }
	assert.Equal(t, vec(20, 20), halfway(vec(20, 20), under(hud)))
	assert.Equal(t, vec(70, 20), halfway(vec(20, 20), under(purse)))
	assert.Equal(t, vec(400, 300), halfway(vec(5000, 5000), under(s.root)))
	assert.Equal(t, vec(30, 30), halfway(vec(30, 30), under(hills)))
	assert.Equal(t, vec(90, 90), halfway(vec(90, 90), func() { s.SetScreenSpace(coin, true) }))

	assert.Equal(t, vec(95, 90), halfway(vec(100, 90), func() {}))
	assert.Equal(t, vec(95, 90), halfway(vec(90, 90), func() {
		s.SetScreenSpace(coin, false)
		s.ScreenMatrix(s.camera, coin)
		s.SetScreenSpace(coin, true)
	}), "it is back in its space, though it was seen in another")
	var snapshot scenegraph.Snapshot
	s.g.Snapshot(&snapshot)
	halfway(vec(0, 0), func() { s.SetScreenSpace(coin, false) })
	s.g.Restore(&snapshot)
	assert.Equal(t, vec(95, 90), s.ScreenMatrix(s.camera, coin).Offset())
}

// Blending every mover again for each label would take minutes.
func TestScreenMatrixBetweenSettersTakesLinearTime(t *testing.T) {
	count := 200_000
	if testing.Short() {
		count /= 10
	}
	g := scenegraph.New()
	s, camera := NewScene(g), NewCamera(0, 0)
	var walkers, labels []scenegraph.Node
	for range count {
		walkers, labels = append(walkers, g.Add(g.Root(), affine.Identity())), append(labels, g.Add(g.Root(), affine.Identity()))
	}
	s.BeginStep()
	for _, n := range walkers {
		g.SetPosition(n, affine.Vec{X: 10})
	}
	s.SetBlend(0.5)
	for i, n := range walkers {
		g.SetPosition(labels[i], s.ScreenMatrix(camera, n).Offset())
	}
	require.Equal(t, affine.Vec{X: 5}, g.Position(labels[count-1]))
}

// This is for the race detector.
func TestTwoScenesMayStartToTrackAnUpdatedGraphAtOnce(t *testing.T) {
	g := scenegraph.New()
	g.SetBounds(g.Add(g.Root(), affine.Identity()), affine.Rect{Max: affine.Vec{X: 1, Y: 1}})
	scenes := []*Scene{NewScene(g), NewScene(g)}
	g.Update()
	var readers sync.WaitGroup
	for _, s := range scenes {
		readers.Go(func() {
			s.BeginStep()
			_, damaged := s.Damage(NewCamera(10, 10))
			assert.True(t, damaged)
		})
	}
	readers.Wait()
}
