package anim_test

import (
	"bytes"
	"math"
	"runtime"
	"slices"
	"sync"
	"testing"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/anim"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/spatial"
	ticking "github.com/downhill/downhill/tick"
)

type asker = func(figure scenegraph.Node) scenegraph.Node

// drawnAt returns where the first corner of each of the pictures lies.
func (s stage) drawnAt() (corners []affine.Vec) {
	for _, item := range s.items() {
		corners = append(corners, item.Matrix.Apply(item.Bounds.Min))
	}
	return corners
}

func TestAFigureIsOneNodeUntilMoreAreAskedFor(t *testing.T) {
	s, data := newStage(t), walker()
	data.Bones = append(data.Bones, anim.Bone{Name: "tail", Parent: "body"})
	data.Slots[1].Images[0] = anim.Image{Rig: newRig(t, walker()), Clip: "walk"}
	figure, other := s.playing(data, "walk"), s.playing(data, "walk")
	s.Advance(0.5)
	before := s.g.Checksum()
	assert.Equal(t, affine.Translate(affine.Vec{X: 10, Y: 5}), s.BoneWorld(figure, "hand"))
	assert.Len(t, s.items(), 6)
	assert.Equal(t, 2, s.g.Len())
	assert.Equal(t, before, s.g.Checksum())
	assert.PanicsWithValue(t, `anim: BoneWorld: rig "walker": there is no bone "foot"`, func() { s.BoneWorld(figure, "foot") })

	own, tail := s.nodeAt(figure, 0, 0), s.Bone(figure, "tail")
	assert.Equal(t, 5, s.g.Len(), "with the body")
	assert.Equal(t, affine.Translate(affine.Vec{X: 5, Y: 5}), s.g.World(tail), "a bone with no Rest")
	hand, coat := s.Bone(figure, "hand"), s.Slot(figure, "coat")
	assert.Equal(t, []scenegraph.Node{s.Slot(figure, "glove"), coat, s.Bone(figure, "body"), own}, slices.Collect(s.g.Children(figure)))
	assert.Equal(t, []scenegraph.Node{hand, tail}, slices.Collect(s.g.Children(s.Bone(figure, "body"))))
	assert.Equal(t, []scenegraph.Node{s.Nested(figure, "coat")}, slices.Collect(s.g.Children(coat)))
	assert.Equal(t, float32(0.5), s.Layer(s.Nested(figure, "coat"), 0).Time())
	assert.Zero(t, s.g.ChildCount(other))
}

func TestAHatChangesNeitherWhatAFigureCollidesWithNorItsPictures(t *testing.T) {
	s := newStage(t)
	figure, wall := s.playing(walker(), "walk"), s.nodeAt(s.g.Root(), 0, 0)
	s.Advance(0.5)
	box, _ := s.g.Bounds(figure)
	index := spatial.NewIndex(s.g)
	index.Set(figure, spatial.Filter{Layer: 1, Mask: 1})
	index.Set(wall, spatial.Filter{Layer: 1, Mask: 1})
	index.SetShape(wall, spatial.Circle(box.Max, 0.5))
	pictures := len(s.items())
	shown, _ := s.scene.ShownBounds(figure)
	check := func() {
		assert.Equal(t, []spatial.Pair{{A: figure, B: wall}}, index.Pairs())
		assert.Len(t, s.items(), pictures)
		now, _ := s.scene.ShownBounds(figure)
		assert.Equal(t, shown, now)
	}
	check()
	s.g.Add(s.Slot(figure, "coat"), affine.Identity())
	check()
	s.scene.SetContent(figure, nil) // as in a scene that was just loaded
	require.NoError(t, s.Load(bytes.NewReader(s.saved()), s.Rig(figure)))
	check()
}

func TestAFigureIsPickedAndMeasuredByItsPictures(t *testing.T) {
	s := newStage(t)
	figure := s.playing(walker(), "walk")
	s.Advance(0.5)
	picked := func(x, y float32) (nodes []scenegraph.Node) {
		for _, hit := range s.scene.Pick(nil, everywhere, affine.Vec{X: x, Y: y}, nil) {
			nodes = append(nodes, hit.Node)
		}
		return nodes
	}
	assert.Equal(t, []scenegraph.Node{figure}, picked(10.5, 5.5))
	assert.Empty(t, picked(8, 5.5), "between the pictures")
	shown, _ := s.scene.ShownBounds(figure)
	assert.Equal(t, affine.Rect{Min: affine.Vec{X: 5, Y: 5}, Max: affine.Vec{X: 11, Y: 6}}, shown)
	glove := s.Slot(figure, "glove")
	assert.Equal(t, []scenegraph.Node{glove}, picked(10.5, 5.5))
}

func TestBoundsGrowForABlendAndShrinkAfterIt(t *testing.T) {
	s, data := newStage(t), walker()
	data.Clips = []anim.Clip{{Name: "up", Tracks: []anim.Track{track("body", anim.Position, 0, -50)}}}
	figure := s.playing(data, "up")
	top := func() float32 { box, _ := s.g.Bounds(figure); return box.Min.Y }
	assert.InDelta(t, -50, top(), 0.2)
	require.NoError(t, s.Layer(figure, 1).Play("up", anim.Playback{Additive: true}))
	assert.InDelta(t, -100, top(), 0.2)
	s.Layer(figure, 1).Stop(0.5)
	s.Advance(1)
	assert.InDelta(t, -50, top(), 0.2)
}

func TestBodiesOnAFigureAndOnItsHiddenSword(t *testing.T) {
	s := newStage(t)
	index, figure, dummy := spatial.NewIndex(s.g), s.playing(walker(), "walk"), s.nodeAt(s.g.Root(), 10, 5)
	sword := s.nodeAt(s.Bone(figure, "hand"), 0, 0)
	for _, n := range []scenegraph.Node{sword, dummy} {
		index.Set(n, spatial.Filter{Layer: 1, Mask: 1})
		index.SetShape(n, spatial.Circle(affine.Vec{}, 1))
	}
	s.g.SetVisible(figure, false)
	require.Empty(t, index.Contacts())
	s.Advance(0.5)
	require.Len(t, index.Contacts(), 1)

	index.Remove(sword)
	index.Contacts()
	s.g.SetPosition(dummy, affine.Vec{X: 50, Y: 50})
	index.Set(figure, spatial.Filter{Layer: 1, Mask: 1})
	assert.Len(t, index.Contacts(), 1, "with no shape it is the box of all poses, up to that of \"stand\"")
}

func TestFigureIsPosedBetweenStepsWithItsMeshes(t *testing.T) {
	s, data := newStage(t), walker()
	data.Slots[1].Images[0].Mesh = &anim.Mesh{Points: []affine.Vec{{}, {X: 1}, {Y: 1}}, UVs: make([]affine.Vec, 3), Indices: []uint32{0, 1, 2}}
	data.Clips[0].Tracks = append(data.Clips[0].Tracks, anim.Track{Target: "coat", Property: anim.Deform, Keys: []anim.Key{{}, {Time: 1, Offsets: []affine.Vec{{X: 80}}}}})
	figure := s.playing(data, "walk")
	s.scene.SetBlend(0.5)
	xs := func() []float32 { v := s.mesh().Vertices; return []float32{v[0].X, v[4].X} }
	for _, c := range []struct {
		what  string
		steps []float32
		time  float32
	}{{"one Advance", []float32{0.25}, 0.125}, {"two", []float32{0.25, 0.25}, 0.5}, {"none", nil, 0.75}, {"over the end of the loop", []float32{0.375}, 0.9375}, {"backward", []float32{-0.5}, 0.875}} {
		s.scene.BeginStep()
		s.heard(c.steps...)
		assert.Equal(t, []float32{5 + 10*c.time, 90 * c.time}, xs(), c.what)
	}
	s.Seek(figure, 0)
	require.NoError(t, s.Play(figure, "stand", 1))
	s.Layer(figure, 0).SetSpeed(0)
	s.scene.BeginStep()
	s.Advance(0.5)
	assert.Equal(t, float32(30), xs()[0], "a quarter into a fade")
}

func TestAimedBoneIsDrawnBetweenStepsWhereItsSwordIs(t *testing.T) {
	s := newStage(t)
	figure, target := s.playing(walker(), "stand"), s.nodeAt(s.g.Root(), 900, 100)
	s.g.SetBounds(s.nodeAt(s.Bone(figure, "hand"), 0, 0), unitBox)
	require.NoError(t, s.Aim(s.Bone(figure, "body"), target, anim.Aim{}))
	s.Advance(0)
	s.scene.BeginStep()
	s.g.SetPosition(target, affine.Vec{X: 100, Y: 900})
	s.Advance(0.1)
	s.scene.SetBlend(0.5)
	corners := s.drawnAt()
	for _, at := range []affine.Vec{corners[0], corners[2]} {
		assert.InDelta(t, 0, at.Distance(affine.Vec{X: 5}.Rotate(math.Pi/4).Add(affine.Vec{X: 100, Y: 100})), 0.01)
	}
}

func TestASwordStaysInTheHandThroughACut(t *testing.T) {
	eachForm(t, func(t *testing.T, s stage, ask asker) {
		figure := ask(s.playing(walker(), "walk"))
		s.g.SetBounds(s.nodeAt(s.Bone(figure, "hand"), 0, 0), unitBox)
		s.scene.SetBlend(0.5)
		for _, cut := range []func(){func() { s.Seek(figure, 0.5) }, func() { require.NoError(t, s.Play(figure, "stand", 0)) }} {
			s.scene.BeginStep()
			cut()
			corners := s.drawnAt()
			assert.Equal(t, corners[0], corners[2])
		}
	})
}

func TestWhatIsAddedToASlotOrABoneIsDrawnAtItsDepth(t *testing.T) {
	s, data := newStage(t), walker()
	data.Slots = slices.Insert(data.Slots, 1, anim.Slot{Name: "peg", Bone: "hand"})
	figure := s.playing(data, "walk")
	sword, hat := s.nodeAt(s.Bone(figure, "body"), 0, 1), s.nodeAt(s.Slot(figure, "peg"), 0, 2)
	s.g.SetBounds(sword, unitBox)
	s.g.SetBounds(hat, unitBox)
	assert.Equal(t, []affine.Vec{{X: 5}, {X: 5, Y: 2}, {}, {Y: 1}}, s.drawnAt())
	s.g.SetVisible(s.Bone(figure, "body"), false)
	assert.Equal(t, []affine.Vec{{X: 5}, {X: 5, Y: 2}, {}}, s.drawnAt(), "hiding a bone leaves its slots")
}

func swinger() *anim.RigData {
	const degree = math.Pi / 180
	data := walker()
	data.Clips = []anim.Clip{
		{Name: "hold", Tracks: []anim.Track{track("body", anim.Rotation, 0, -60*degree)}},
		{Name: "swing", Tracks: []anim.Track{track("body", anim.Rotation, 0, 100*degree, 1, 140*degree)}},
		{Name: "spin", Loop: true, Tracks: []anim.Track{track("body", anim.Rotation, 0, 0, 0.75, 2*math.Pi)}},
	}
	return data
}

func TestABlendKeepsItsWayRoundThroughSnapshotsAndSaves(t *testing.T) {
	for name, blend := range map[string]func(s stage, figure scenegraph.Node) error{
		"a fade":           func(s stage, n scenegraph.Node) error { return s.Play(n, "swing", 1) },
		"a fade to a spin": func(s stage, n scenegraph.Node) error { return s.Play(n, "spin", 1) },
		"half a weight": func(s stage, n scenegraph.Node) error {
			s.Layer(n, 1).SetWeight(0.5)
			return s.Layer(n, 1).Play("swing", anim.Playback{})
		},
	} {
		t.Run(name, func(t *testing.T) {
			eachForm(t, func(t *testing.T, s stage, ask asker) {
				figure := ask(s.playing(swinger(), "hold"))
				require.NoError(t, blend(s, figure))
				var snapshot scenegraph.Snapshot
				for step := range 70 {
					before := s.BoneWorld(figure, "body")
					if step%3 == 0 {
						s = game{stage: s, rigs: []*anim.Rig{s.Rig(figure)}}.loaded(game{stage: s}.save()).stage
					}
					s.g.Snapshot(&snapshot)
					s.Advance(0.3)
					s.g.Restore(&snapshot)
					s.Advance(1.0 / 60)
					turn := wrapped(matrixOf(s.BoneWorld(figure, "body")).angle() - matrixOf(before).angle())
					require.Less(t, math.Abs(turn), 20*math.Pi/180, "step %d", step)
				}
			})
		})
	}
}

func TestStopAtOnceEndsAFadeOut(t *testing.T) {
	s := newStage(t)
	figure := s.playing(walker(), "walk")
	layer := s.Layer(figure, 1)
	require.NoError(t, layer.Play("stand", anim.Playback{}))
	s.Layer(figure, 0).SetSpeed(0)
	layer.Stop(1)
	s.Advance(0.25)
	layer.Stop(5)
	s.Advance(0.25)
	assert.Equal(t, float32(50), s.bodyX(figure), "a slower one changes nothing")
	layer.Stop(0)
	assert.Zero(t, s.bodyX(figure))
}

func TestHiddenFigureKeepsItsNestedFiguresTime(t *testing.T) {
	eachForm(t, func(t *testing.T, s stage, ask asker) {
		inner, data := walker(), walker()
		inner.Clips = []anim.Clip{{Name: "flash", Duration: 9, Events: []anim.Event{{Time: 0.5, Name: "!"}}}}
		data.Slots[0].Images[1] = anim.Image{Rig: newRig(t, inner), Clip: "flash"}
		data.Clips = []anim.Clip{{Name: "show", Tracks: []anim.Track{track("glove", anim.Shown, 0, 0, 1, 1, 2, 0)}}}
		figure := ask(s.playing(data, "show"))
		s.g.SetVisible(figure, false)
		assert.Empty(t, s.heard(slices.Repeat([]float32{0.125}, 11)...))
		require.Equal(t, "!", s.heard(0.125))
		if node := s.Events()[0].Node; s.g.ChildCount(figure) < 2 {
			assert.Equal(t, figure, node)
		} else {
			assert.Equal(t, s.Nested(figure, "glove"), node)
		}
		assert.Empty(t, s.heard(slices.Repeat([]float32{0.125}, 20)...))
	})
}

func TestAnEventFadesItsClipIn(t *testing.T) {
	eachForm(t, func(t *testing.T, s stage, ask asker) {
		data := walker()
		data.Clips[2].FadeIn = 0.5
		data.Clips[0] = anim.Clip{Name: "wait", Events: []anim.Event{{Time: 1, Play: "stand"}}}
		figure := ask(s.playing(data, "wait"))
		s.heard(1, 0.25)
		assert.Equal(t, float32(50), s.BoneWorld(figure, "body").TX)
	})
}

func TestFiguresObeyTheLoopsTime(t *testing.T) {
	eachForm(t, func(t *testing.T, s stage, ask asker) {
		data := walker()
		data.Slots[1].Images[0] = anim.Image{Rig: newRig(t, walker()), Clip: "walk"}
		loop, level, figure := ticking.NewLoop(s.g), s.nodeAt(s.g.Root(), 0, 0), ask(s.playing(data, "walk"))
		require.NoError(t, s.g.Reparent(figure, level))
		loop.SetTimeScale(level, 0.5)
		s.Advance(0.5)
		loop.SetTimeScale(level, 0)
		s.Advance(0.5)
		s.g.Detach(figure)
		s.Advance(0.5)
		s.g.Clone(figure, s.g.Root(), nil)
		assert.Equal(t, []affine.Vec{{X: 7.5, Y: 2.5}, {X: 10, Y: 5}, {X: 5, Y: 5}}, s.drawnAt())
	})
}

func TestSlotsFollowATweenOnABone(t *testing.T) {
	eachForm(t, func(t *testing.T, s stage, ask asker) {
		figure := ask(s.Spawn(newRig(t, walker()), s.g.Root()))
		s.Start(anim.MoveTo(s.Bone(figure, "body"), affine.Vec{Y: -800}, 1, anim.Ease{}))
		s.Advance(0.5)
		assert.Equal(t, []affine.Vec{{X: 5, Y: -400}, {Y: -400}}, s.drawnAt())
		s.checkBounds(figure, "after the tween")
	})
}

func TestClosedAnimatorLeavesItsFiguresAsTheyStand(t *testing.T) {
	eachForm(t, func(t *testing.T, s stage, ask asker) {
		ask(s.playing(walker(), "stand"))
		s.Close()
		assert.Equal(t, []affine.Vec{{X: 105, Y: 100}, {X: 100, Y: 100}}, s.drawnAt())
	})
}

func TestFigureGoesOnInAnotherGraph(t *testing.T) {
	eachForm(t, func(t *testing.T, s stage, ask asker) {
		figure, other := ask(s.playing(walker(), "walk")), newStage(t)
		require.NoError(t, s.Layer(figure, 1).Play("stand", anim.Playback{Fade: 1, Bones: []string{"body"}}))
		other.g.CloneFrom(s.g, figure, other.g.Root(), nil)
		s.Advance(0.5)
		other.Advance(0.5)
		assert.Equal(t, []affine.Vec{{X: 57.5, Y: 52.5}, {X: 52.5, Y: 52.5}}, other.drawnAt())
	})
}

func TestChecksumTellsFiguresApart(t *testing.T) {
	sums := map[uint64]int{}
	for i, change := range []func(s stage, n scenegraph.Node){
		func(stage, scenegraph.Node) {},
		func(s stage, n scenegraph.Node) { s.Seek(n, 0.5) },
		func(s stage, n scenegraph.Node) { s.SetSpeed(n, 2) },
		func(s stage, n scenegraph.Node) { s.Layer(n, 2).SetSpeed(2) },
		func(s stage, n scenegraph.Node) { _ = s.Play(n, "twice", 0) },
		func(s stage, n scenegraph.Node) { _ = s.SetImage(n, "glove", "fist") },
		func(s stage, n scenegraph.Node) { _ = s.SetImage(n, "glove", "open") },
		func(s stage, n scenegraph.Node) { _ = s.Aim(n, s.g.Root(), anim.Aim{}) },
	} {
		s := newStage(t)
		change(s, s.playing(walker(), "walk"))
		require.NotContains(t, sums, s.g.Checksum(), "change %d", i)
		sums[s.g.Checksum()] = i
	}
}

func TestAnimatorLetsGoOfARigThatIsOutOfUse(t *testing.T) {
	for name, wait := range map[string]func(s stage){
		"Compact": func(s stage) { s.g.Compact() },
		"time":    func(s stage) { s.heard(make([]float32, 1001)...) },
	} {
		eachForm(t, func(t *testing.T, s stage, ask asker) {
			figure, stays := ask(s.playing(walker(), "walk")), s.playing(swinger(), "hold")
			rig := weak.Make(s.Rig(figure))
			s.scene.Quads(new(render.Mesh), everywhere)
			s.g.Remove(figure)
			wait(s)
			runtime.GC()
			assert.Nil(t, rig.Value(), name)
			assert.Equal(t, "hold", s.Layer(stays, 0).Clip())
			assert.Len(t, s.items(), 2)
		})
	}
}

func TestGoroutinesShareARig(t *testing.T) {
	rig, sums := newRig(t, newDice(3).rig("shared")), make([]uint64, 4)
	var group sync.WaitGroup
	for i := range sums {
		group.Go(func() {
			s := newStage(t)
			figure := s.Spawn(rig, s.g.Root())
			for _, bone := range append(rig.Bones()[i%2:], "bone 0") {
				assert.NoError(t, s.Layer(figure, 1).Play("clip 1", anim.Playback{Bones: []string{bone}}))
			}
			s.Advance(0.25)
			s.mesh()
			sums[i] = s.g.Checksum()
		})
	}
	group.Wait()
	assert.Len(t, slices.Compact(sums), 1)
}

func TestANinthClipPushesOutTheFaintest(t *testing.T) {
	s := newStage(t)
	figure := s.playing(walker(), "stand")
	for range 7 {
		require.NoError(t, s.Play(figure, "walk", 100))
		s.Advance(0.125)
	}
	before := s.bodyX(figure)
	require.NoError(t, s.Play(figure, "twice", 100))
	assert.Greater(t, s.bodyX(figure), before, "a walk has gone")
	assert.InDelta(t, before, s.bodyX(figure), 0.5, "and not the stand")
}

func TestAClipThatIsStartedInReverseBeginsAtItsEnd(t *testing.T) {
	s := newStage(t)
	figure := s.playing(walker(), "stand")
	s.SetSpeed(figure, -1)
	require.NoError(t, s.Play(figure, "twice", 0))
	assert.Equal(t, float32(10), s.bodyX(figure))
	s.Advance(0.25)
	require.NoError(t, s.Play(figure, "twice", 0))
	assert.Equal(t, float32(10), s.bodyX(figure), "Play always restarts")
}

func TestEventsComeByTheIndexOfTheNode(t *testing.T) {
	s := newStage(t)
	figures := []scenegraph.Node{s.playing(walker(), "walk"), s.playing(walker(), "walk"), s.playing(walker(), "walk")}
	s.Bone(figures[0], "hand")
	s.Layer(figures[1], 1).SetSpeed(2)
	s.Advance(0.25)
	var nodes []scenegraph.Node
	for _, e := range s.Events() {
		nodes = append(nodes, e.Node)
	}
	assert.Equal(t, figures, nodes)
}
