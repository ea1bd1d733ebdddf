package scenegraph_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/scenegraph"
)

func TestDroppingKeepsThePivotAndTheMirrorsAxis(t *testing.T) {
	g := scenegraph.New()
	n, ground := g.Add(g.Root(), affine.Identity()), g.Add(g.Root(), affine.Identity())
	pose := affine.Pose{Position: vec(100, 200), Pivot: vec(16, 64), Scale: vec(-1, 1), Rotation: 115 * degree}
	g.SetPose(n, pose)
	require.NoError(t, g.ReparentKeepWorld(n, ground))
	assert.Equal(t, pose, g.Pose(n))
	assertVec(t, g.WorldPosition(n), 100, 200)
}

func TestTurningUnderAMirror(t *testing.T) {
	g := scenegraph.New()
	body := addPosed(g, g.Root(), vec(0, 0), 0, vec(-1, 1))
	arm := g.Add(body, affine.Identity())
	for _, degrees := range []float32{80, 90, 100} {
		g.SetRotation(arm, degrees*degree)
		assert.InDelta(t, 180-degrees, g.WorldRotation(arm)/degree, 1e-4)
	}
	for scale, want := range map[affine.Vec]float32{vec(-1, 1): 135, vec(2, 1): 63.4349} {
		g.SetScale(body, scale)
		require.NoError(t, g.LookAt(arm, vec(10, 10)))
		assert.InDelta(t, want, g.Rotation(arm)/degree, 1e-3)
		before := g.Pose(arm)
		require.NoError(t, g.LookAt(arm, vec(10, 10)))
		require.NoError(t, g.LookAt(arm, vec(0, 0)))
		assert.Equal(t, before, g.Pose(arm))
	}
}

// eachLimb gives test the end of a chain with mirrors, shears, pivots and every inheritance.
func eachLimb(t *testing.T, test func(p *player, n scenegraph.Node)) {
	p := newPlayer(t, rand.New(rand.NewPCG(1, 9)).IntN, 0)
	for range rounds(1500) {
		n := p.g.Root()
		for range 3 {
			n = p.g.Add(n, affine.Identity())
			p.g.SetPose(n, p.wildPose())
			p.g.SetInherit(n, scenegraph.Inherit(max(0, p.intn(6)-3)))
		}
		test(p, n)
	}
}

func (p *player) wildPose() affine.Pose {
	factor := func() float32 { return float32(float32(1-2*p.intn(2)) * (1.25 + p.number(0.75))) }
	pose := p.pose()
	pose.Scale, pose.Skew = vec(factor(), factor()), p.number(0.5)
	return pose
}

func requireSameDirection(t require.TestingT, want, got float32) {
	require.InDelta(t, 0, math.Remainder(float64(got-want), 2*math.Pi), 1e-4)
}

func signs(v affine.Vec) [2]bool { return [2]bool{v.X < 0, v.Y < 0} }

func TestSetWorldRotationAndLookAtChangeTheRotationAlone(t *testing.T) {
	eachLimb(t, func(p *player, n scenegraph.Node) {
		g, pose, angle := p.g, p.g.Pose(n), p.number(3)
		require.NoError(t, g.SetWorldRotation(n, angle))
		requireSameDirection(t, angle, g.WorldRotation(n))

		target := g.WorldPosition(n).Add(vec(50, 0).Rotate(p.number(3)))
		require.NoError(t, g.LookAt(n, target))
		requireSameDirection(t, target.Sub(g.WorldPosition(n)).Angle(), g.WorldRotation(n))
		pose.Rotation = g.Rotation(n)
		require.NoError(t, g.LookAt(n, target))
		equal(t, "Pose", pose, g.Pose(n))
	})
}

func TestTransformAboutKeepsThePivotAndTheSignsOfTheScale(t *testing.T) {
	eachLimb(t, func(p *player, n scenegraph.Node) {
		g, before, point := p.g, p.g.Pose(n), p.vec(20)
		require.NoError(t, g.TransformAbout(n, point, affine.Identity()))
		equal(t, "Pose", before, g.Pose(n))

		mirror := float32(1 - 2*p.intn(2))
		change := affine.Rotate(p.number(4)).Mul(affine.Scale(vec(mirror*1.5, 0.75)))
		want := affine.Translate(point).Mul(change).Mul(affine.Translate(point.Mul(-1))).Mul(g.World(n))
		require.NoError(t, g.TransformAbout(n, point, change))
		requireNear(t, dense(want), g.World(n))
		require.True(t, g.HasPose(n))
		equal(t, "Pivot", before.Pivot, g.Pivot(n))
		was, is := signs(before.Scale), signs(g.Scale(n))
		equal(t, "one sign changed", mirror < 0, was[0] != is[0] != (was[1] != is[1]))
		require.True(t, was[0] == is[0] || was[1] == is[1])
	})
}

func TestKeepWorldKeepsThePivotUnderAnyParent(t *testing.T) {
	eachLimb(t, func(p *player, n scenegraph.Node) {
		g, parent := p.g, p.g.Add(p.g.Root(), p.wildPose().Matrix())
		g.SetPivot(n, vec(3, 4))
		world, position, was := g.World(n), g.WorldPosition(n), signs(g.Scale(n))
		require.NoError(t, g.ReparentKeepWorld(n, parent))
		requireNear(t, dense(world), g.World(n))
		require.Less(t, position.Distance(g.WorldPosition(n)), float32(1e-3))
		equal(t, "Pivot", vec(3, 4), g.Pivot(n))
		is := signs(g.Scale(n))
		require.True(t, was[0] == is[0] || was[1] == is[1], "only a mirror changes a sign, and only one")
	})
}

func TestMovePivotLeavesTheShapeInPlace(t *testing.T) {
	eachLimb(t, func(p *player, n scenegraph.Node) {
		g, pivot := p.g, p.vec(10)
		if p.intn(2) == 0 {
			g.SetLocal(n, g.Local(n))
		}
		world := g.World(n)
		g.MovePivot(n, pivot)
		requireNear(t, dense(world), g.World(n))
		equal(t, "Pivot", pivot, g.Pivot(n))
	})
}

func TestSubtreeBoundsInFitsEachNodeInThatSpace(t *testing.T) {
	eachLimb(t, func(p *player, n scenegraph.Node) {
		g := p.g
		chain := []scenegraph.Node{g.Parent(g.Parent(n)), g.Parent(n), n, g.Root()}
		space, hidden, want := chain[p.intn(4)], p.intn(6), kernel.NoBox()
		for i, n := range chain[:3] {
			box := affine.Rect{Min: p.vec(1), Max: p.vec(1).Add(vec(3, 3))}
			g.SetBounds(n, box)
			g.SetVisible(n, i != hidden)
			if i < hidden {
				inSpace, _ := g.World(n).RelativeTo(g.World(space))
				want = want.Union(inSpace.ApplyRect(box))
			}
		}
		got, ok := g.SubtreeBoundsIn(chain[0], space)
		equal(t, "has bounds", hidden > 0, ok)
		if ok {
			require.Less(t, got.Min.Distance(want.Min)+got.Max.Distance(want.Max), float32(1e-2))
		}
	})
}

func TestUnderAFlatParentTheWorldSettersFailAndChangeNothing(t *testing.T) {
	g := scenegraph.New()
	flat := addPosed(g, g.Root(), vec(1, 2), 30, vec(0, 1))
	n := addPosed(g, flat, vec(3, 4), 10, vec(1, 1))
	g.SetBounds(n, rect(0, 0, 1, 1))
	before := g.Checksum()
	assert.ErrorIs(t, g.SetWorldRotation(n, 1), scenegraph.ErrSingular)
	assert.ErrorIs(t, g.LookAt(n, vec(9, 9)), scenegraph.ErrSingular)
	assert.ErrorIs(t, g.TransformAbout(n, vec(9, 9), affine.Rotate(1)), scenegraph.ErrSingular)
	_, ok := g.SubtreeBoundsIn(g.Root(), flat)
	assert.False(t, ok)
	assert.Equal(t, before, g.Checksum())
}

func TestSetScalesAndSetPosesEqualSingleCalls(t *testing.T) {
	eachEngine(t, func(t *testing.T, options ...scenegraph.Option) {
		p := newPlayer(t, rand.New(rand.NewPCG(1, 10)).IntN, 0, append(options, scenegraph.WithLockstep(1))...)
		// More than one call of a kernel takes.
		bulk, single, count := p.g, scenegraph.New(scenegraph.WithLockstep(1)), 9000
		nodes := addChildren(bulk, bulk.Root(), count)
		addChildren(single, single.Root(), count)
		scales, poses := make([]affine.Vec, count), make([]affine.Pose, count)
		for i := range nodes {
			scales[i], poses[i] = p.vec(3), p.pose()
		}
		for _, from := range []int{count - 100, 3} {
			bulk.SetPoses(nodes[from:], poses[from:])
			bulk.Update()
			bulk.SetScales(nodes, scales)
			for i, n := range nodes {
				if i >= from {
					single.SetPose(n, poses[i])
				}
				single.SetScale(n, scales[i])
			}
			equal(t, "Checksum", single.Checksum(), bulk.Checksum())
			require.NoError(t, bulk.Validate())
		}
	})
}

func TestTransformAboutLeavesARawMatrixRawAndAFlatPoseItsSigns(t *testing.T) {
	g := scenegraph.New()
	raw, flat := g.Add(g.Root(), at(3, 0)), addPosed(g, g.Root(), vec(3, 0), 0, vec(0, -2))
	for _, n := range []scenegraph.Node{raw, flat} {
		require.NoError(t, g.TransformAbout(n, vec(1, 0), affine.Rotate(90*degree)))
		assertVec(t, g.WorldPosition(n), 1, 2)
	}
	assert.False(t, g.HasPose(raw))
	assertVec(t, g.Scale(flat), 0, -2)
	assert.InDelta(t, 90*degree, g.Rotation(flat), 1e-5)
}

func TestKeepingAWorldKeepsTheWholeTurnsOfARotation(t *testing.T) {
	g := scenegraph.New()
	n, plain, turned := g.Add(g.Root(), at(1, 2)), g.Add(g.Root(), at(0, 0)), g.Add(g.Root(), at(5, 5))
	g.SetRotation(n, 4)
	g.SetRotation(turned, 0.25)
	require.NoError(t, g.ReparentKeepWorld(n, plain))
	assert.Equal(t, float32(4), g.Rotation(n))
	require.NoError(t, g.ReparentKeepWorld(n, turned))
	assert.InDelta(t, 3.75, g.Rotation(n), 1e-5)
	require.NoError(t, g.TransformAbout(n, vec(0, 0), affine.Pose{Rotation: 3, Scale: vec(1, 1)}.Matrix()))
	assert.InDelta(t, 6.75, g.Rotation(n), 1e-5)
}

func TestAnInfiniteArgumentIsNotBlamedOnTheParent(t *testing.T) {
	g := scenegraph.New()
	n, far := g.Add(g.Root(), at(1, 2)), vec(float32(math.Inf(1)), 0)
	for _, err := range []error{
		g.TransformAbout(n, far, affine.Identity()), g.TransformAbout(n, vec(0, 0), at(far.X, 0)),
		g.SetWorld(n, at(far.X, 0)), g.SetWorldPosition(n, far), g.LookAt(n, far), g.SetWorldRotation(n, far.X),
	} {
		assert.ErrorContains(t, err, "that is asked for is not finite")
		assert.ErrorIs(t, err, scenegraph.ErrSingular)
	}
	assert.Equal(t, at(1, 2), g.Local(n))
}
