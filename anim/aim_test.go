package anim_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/anim"
	"github.com/downhill/downhill/scenegraph"
)

func (s stage) nodeAt(parent scenegraph.Node, x, y float32) scenegraph.Node {
	return s.g.Add(parent, affine.Translate(affine.Vec{X: x, Y: y}))
}

// distorted adds a node that may be mirrored, unequally scaled and sheared, with a pose or without.
func (s stage) distorted(d dice, parent scenegraph.Node, at affine.Vec) scenegraph.Node {
	pose := affine.Pose{
		Position: at, Rotation: d.between(-7, 7), Skew: pick(d, 0, d.between(-0.5, 0.5)),
		Scale: affine.Vec{X: pick[float32](d, 1, -1, 1.5), Y: pick[float32](d, 1, -1, 0.75)},
	}
	n := s.g.Add(parent, pose.Matrix())
	if d.oneIn(2) {
		pose.Pivot = d.vec(2)
		s.g.SetPose(n, pose)
	}
	return n
}

func (s stage) checkFaces(n, target scenegraph.Node) {
	s.t.Helper()
	axis, way := s.g.World(n).ApplyVector(affine.Vec{X: 1}).Normalize(), s.g.WorldPosition(target).Sub(s.g.WorldPosition(n)).Normalize()
	s.check(floats(axis.X, axis.Y), floats(way.X, way.Y), "the x axis")
}

func TestLookAtIsRightUnderMirrorsAndUnequalScales(t *testing.T) {
	for seed := range 200 {
		d, s := newDice(seed), newStage(t)
		eye, target := s.distorted(d, s.distorted(d, s.g.Root(), d.vec(9)), d.vec(9)), s.distorted(d, s.g.Root(), affine.Vec{X: 60, Y: d.between(-99, 99)})
		s.g.SetInherit(eye, scenegraph.Inherit(d.IntN(3)))
		before := s.g.Pose(eye)
		require.NoError(t, s.Aim(eye, target, anim.Aim{}))
		s.Advance(0)
		s.checkFaces(eye, target)
		before.Rotation = s.g.Rotation(eye)
		if s.g.HasPose(eye) {
			assert.Equal(t, before, s.g.Pose(eye))
		}
	}
}

func TestTwoBonesReachUnderMirrorsAndUnequalScales(t *testing.T) {
	for seed := range 200 {
		d, s := newDice(seed), newStage(t)
		hip := s.distorted(d, s.g.Root(), d.vec(9))
		thigh := s.distorted(d, hip, affine.Vec{})
		shin := s.distorted(d, thigh, affine.Vec{X: 30})
		// The target is near where some bend puts the tip, and at times out of reach.
		tip := s.g.Add(shin, affine.Translate(s.g.Pivot(shin).Add(affine.Vec{X: 25})))
		target := s.g.Add(s.g.Root(), affine.Translate(s.g.WorldPosition(tip)))
		s.g.SetRotation(thigh, s.g.Rotation(thigh)+2)
		s.g.SetPosition(target, s.g.Position(target).Add(d.vec(20)))
		how, scaleX := anim.Aim{TwoBones: true, Length: 25, BendNegative: d.oneIn(2)}, s.g.Scale(shin).X
		inHip := func(n scenegraph.Node) affine.Vec { p, _ := s.g.ToLocal(hip, s.g.WorldPosition(n)); return p }
		upper, lower, way := inHip(shin).Len(), inHip(tip).Distance(inHip(shin)), inHip(target).Len()
		require.NoError(t, s.Aim(shin, target, how))
		s.Advance(0)
		s.Advance(0)
		assert.InDelta(t, upper, inHip(shin).Len(), 1e-3)
		assert.InDelta(t, max(0, way-upper-lower, float32(math.Abs(float64(upper-lower)))-way), inHip(tip).Distance(inHip(target)), 0.01, "seed %d", seed)
		if bend := inHip(shin).Cross(inHip(tip)); math.Abs(float64(bend)) > 1 {
			assert.Equal(t, how.BendNegative, bend < 0)
		}
		if s.g.HasPose(shin) {
			assert.Equal(t, scaleX < 0, s.g.Scale(shin).X < 0)
		}
	}
}

func TestSlackDoesNotCreepAway(t *testing.T) {
	s := newStage(t)
	eye := s.nodeAt(s.g.Root(), 0, 0)
	s.g.SetRotation(eye, 0)
	require.NoError(t, s.Aim(eye, s.nodeAt(s.g.Root(), 0, 9), anim.Aim{Slack: 0.5}))
	for range 5 {
		s.Advance(1)
		assert.InDelta(t, math.Pi/4, s.g.Rotation(eye), 1e-6)
	}
}

func TestAimsFollowWhatTheyDependOnWhateverTheirOrder(t *testing.T) {
	s := newStage(t)
	figure := s.playing(walker(), "walk")
	eye, sun := s.nodeAt(s.g.Root(), -20, 3), s.nodeAt(s.g.Root(), 5, 50)
	require.NoError(t, s.Aim(eye, s.Slot(figure, "glove"), anim.Aim{}))
	require.NoError(t, s.Aim(s.Bone(figure, "body"), sun, anim.Aim{}))
	require.NoError(t, s.Aim(sun, eye, anim.Aim{}), "turning moves no pivot")
	s.Advance(0.5)
	s.checkWorld(s.Slot(figure, "glove"), matrix{b: 1, c: -1, x: 5, y: 10}, "the glove")
	s.checkFaces(eye, s.Slot(figure, "glove"))

	s.SetSpeed(figure, 0)
	s.g.Remove(sun)
	s.Advance(1)
	s.checkWorld(s.Slot(figure, "glove"), matrix{a: 1, d: 1, x: 10, y: 5}, "the glove, once the target is gone")
}

func TestCycleOfAimsIsRefusedByName(t *testing.T) {
	s := newStage(t)
	left, right := s.playing(walker(), "walk"), s.playing(walker(), "stand")
	require.NoError(t, s.Aim(s.Bone(left, "body"), s.Bone(right, "hand"), anim.Aim{}))
	err := s.Aim(s.Bone(right, "body"), s.Slot(left, "glove"), anim.Aim{})
	assert.ErrorIs(t, err, anim.ErrCycle)
	assert.ErrorContains(t, err, `the aim of bone "body" of figure 2v0 depends on the aim of bone "body" of figure 1v0, which depends on`)
	assert.ErrorIs(t, s.Aim(s.Bone(left, "body"), s.Bone(left, "hand"), anim.Aim{}), anim.ErrCycle)
	assert.ErrorIs(t, s.Aim(left, left, anim.Aim{}), anim.ErrCycle)
	assert.ErrorIs(t, s.Aim(s.Bone(left, "body"), right, anim.Aim{TwoBones: true, Length: 1}), anim.ErrInvalid)
	s.Advance(0)
	s.checkFaces(s.Bone(left, "body"), s.Bone(right, "hand"))
	assert.Zero(t, s.g.Rotation(s.Bone(right, "body")))

	s.StopAiming(s.Bone(left, "body"))
	assert.NoError(t, s.Aim(s.Bone(right, "body"), s.Slot(left, "glove"), anim.Aim{}))
}

func TestSlotsFollowABoneThatWasMovedByHand(t *testing.T) {
	s := newStage(t)
	figure := s.playing(walker(), "walk")
	s.g.SetRotation(s.Bone(figure, "body"), math.Pi/2)
	s.FollowBones(figure)
	s.checkWorld(s.Slot(figure, "glove"), matrix{b: 1, c: -1, y: 5}, "the glove")
}

func TestAimedLimbTakesItsSkinAlong(t *testing.T) {
	s, data := newStage(t), walker()
	tip, elbow := []anim.Weight{{Bone: "hand", Point: affine.Vec{X: 5}, Weight: 1}}, []anim.Weight{{Bone: "hand", Weight: 1}}
	data.Slots[1].Images[0].Mesh = &anim.Mesh{UVs: make([]affine.Vec, 3), Indices: []uint32{0, 1, 2}, Weights: [][]anim.Weight{tip, elbow, elbow}}
	figure := s.Spawn(newRig(t, data), s.g.Root())
	s.g.SetScale(figure, affine.Vec{X: -2, Y: 1})
	require.NoError(t, s.Aim(s.Bone(figure, "hand"), s.nodeAt(s.g.Root(), -12, 0), anim.Aim{TwoBones: true}))
	s.Advance(0)
	points := s.scene.AppendPoints(nil, s.Slot(figure, "coat"))
	s.check(floats(points[0].X, points[0].Y, points[1].X, points[1].Y), []float64{6, 0, 3, -4}, "the skin")
}

func TestCallsThatPoseAFigureKeepItsAims(t *testing.T) {
	eachForm(t, func(t *testing.T, s stage, ask asker) {
		figure := ask(s.playing(swinger(), "hold"))
		require.NoError(t, s.Aim(s.Bone(figure, "body"), s.nodeAt(s.g.Root(), 0, 100), anim.Aim{}))
		s.Advance(0.1)
		for _, call := range []func(){
			func() { require.NoError(t, s.Play(figure, "swing", 0)) },
			func() { s.Layer(figure, 0).SetWeight(0.5) },
			func() { s.Seek(figure, 0.5) },
			func() { require.NoError(t, s.SetImage(figure, "glove", "open")) },
			func() { s.Layer(figure, 0).Stop(0) },
		} {
			call()
			s.checkMatrix(s.BoneWorld(figure, "hand"), matrix{b: 1, c: -1, y: 5}, "the hand")
			assert.InDelta(t, 0, s.drawnAt()[0].Distance(affine.Vec{Y: 5}), 1e-4)
		}
	})
}

func TestAClipThatScalesToNothingHindersNoAim(t *testing.T) {
	eachForm(t, func(t *testing.T, s stage, ask asker) {
		data := walker()
		data.Bones[1].Ignores = anim.IgnoreRotation
		data.Clips = append(data.Clips, anim.Clip{Name: "vanish", Tracks: []anim.Track{track("body", anim.Scale, 0, 0)}})
		figure, target := ask(s.Spawn(newRig(t, data), s.g.Root())), s.nodeAt(s.g.Root(), 0, 10)
		require.NoError(t, s.Aim(s.Bone(figure, "body"), target, anim.Aim{}))
		s.Advance(0)
		s.checkMatrix(s.BoneWorld(figure, "hand"), matrix{b: 1, c: -1, y: 5}, "the hand")

		s.StopAiming(s.Bone(figure, "body"))
		require.NoError(t, s.Aim(s.Bone(figure, "hand"), target, anim.Aim{TwoBones: true}))
		require.NoError(t, s.Play(figure, "vanish", 0))
		s.Advance(1)
		s.Layer(figure, 0).Stop(0)
		s.Advance(1)
		assert.InDelta(t, 0, s.BoneWorld(figure, "hand").Apply(affine.Vec{X: 5}).Distance(affine.Vec{Y: 10}), 0.01)
	})
}

func TestAnAimLeavesTheSlotsOfARemovedBoneOnIt(t *testing.T) {
	eachForm(t, func(t *testing.T, s stage, ask asker) {
		figure := ask(s.playing(walker(), "stand"))
		s.g.Remove(s.Bone(figure, "hand"))
		require.NoError(t, s.Aim(s.Bone(figure, "body"), s.nodeAt(s.g.Root(), 100, 900), anim.Aim{}))
		s.Advance(0)
		assert.InDelta(t, 0, s.drawnAt()[0].Distance(affine.Vec{X: 100, Y: 105}), 1e-3)
		assert.Zero(t, s.Bone(figure, "hand"))
	})
}

func TestEveryLinkOfAChainOfAimsFacesItsTarget(t *testing.T) {
	s := newStage(t)
	links, target := []scenegraph.Node{s.nodeAt(s.g.Root(), 0, 0)}, s.nodeAt(s.g.Root(), 30, 500)
	for i := range 50 {
		links = append(links, s.nodeAt(links[i], 3, 1))
	}
	for _, i := range newDice(1).Perm(len(links)) {
		require.NoError(t, s.Aim(links[i], target, anim.Aim{}))
	}
	s.Advance(0)
	for _, link := range links {
		s.checkFaces(link, target)
	}
	assert.ErrorIs(t, s.Aim(links[0], links[40], anim.Aim{}), anim.ErrCycle)

	// A cycle that reparenting closes must not hang.
	require.NoError(t, s.g.ReparentKeepWorld(target, links[50]))
	s.Advance(0)
	assert.NoError(t, s.g.Validate())
}

// Aim keeps what it has learnt from one call to the next, which a restore makes it forget.
func TestAimFindsTheSameCyclesAfterARestore(t *testing.T) {
	for seed := range seeds(200) {
		refusals := func(restore bool) (refused []bool) {
			s, d := newStage(t), newDice(seed)
			figure := s.playing(walker(), "walk")
			nodes := []scenegraph.Node{figure, s.Slot(figure, "glove"), s.Slot(figure, "coat")}
			var before scenegraph.Snapshot
			for range 60 {
				n, other := pick(d, nodes...), pick(d, nodes...)
				switch choice := d.IntN(24); {
				case !s.g.Alive(n) || !s.g.Alive(other):
				case choice < 6:
					nodes = append(nodes, s.nodeAt(pick(d, n, s.g.Root()), 1, 2))
				case choice == 6:
					nodes = append(nodes, s.Bone(figure, pick(d, "body", "hand")))
				case choice == 7:
					s.StopAiming(n)
				case choice == 8:
					_ = s.g.Reparent(n, other)
				default:
					if restore {
						s.g.Snapshot(&before)
						s.g.Restore(&before)
					}
					refused = append(refused, s.Aim(n, other, anim.Aim{TwoBones: d.oneIn(4), Length: 1}) != nil)
				}
			}
			return refused
		}
		require.Equal(t, refusals(true), refusals(false), "seed %d", seed)
	}
}
