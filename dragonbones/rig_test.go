package dragonbones_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/dragonbones"
	"github.com/downhill/downhill/internal/lab/pose"
	"github.com/downhill/downhill/render"
)

func TestAnImageLiesAroundItsPivotHoweverTheAtlasStoresIt(t *testing.T) {
	for display, want := range map[string][]float32{
		`{"name": "plain"}`:   {-10, -5, 10, -5, 10, 5, -10, 5},
		`{"name": "turned"}`:  {-10, -5, 10, -5, 10, 5, -10, 5},
		`{"name": "trimmed"}`: {-17, -6, 3, -6, 3, 4, -17, 4},
		`{"name": "other", "path": "turned", "pivot": {"x": 1}}`:  {-20, 0, 0, 0, 0, 10, -20, 10},
		`{"name": "plain", "transform": {"x": 7, "rotate": 90}}`:  {12, -10, 12, 10, 2, 10, 2, -10},
		`{"name": "turned", "transform": {"scX": 0, "scY": 0.0}}`: {0, 0, 0, 0, 0, 0, 0, 0},
	} {
		slots := poseOf(t, load(t, skeleton(showing(display))), "", "", 0).Slots
		require.Len(t, slots, 1, display)
		assert.InDeltaSlice(t, want, slots[0].Points, 1e-4, display)
	}
}

func TestATurnedRegionIsDrawnUpright(t *testing.T) {
	// The region runs from (30, 2) to (40, 22), and the image's top left is its top right.
	for display, topLeft := range map[string]affine.Vec{
		`{"name": "turned"}`:                   {X: -10, Y: -5},
		`{"name": "turned", ` + triangle + `}`: {},
	} {
		file := load(t, skeleton(showing(display)))
		rig, err := file.Rig("")
		require.NoError(t, err)
		stage := pose.NewStage(file)
		stage.Graph.SetPosition(stage.Animator.Spawn(rig, stage.Graph.Root()), affine.Vec{X: 50, Y: 50})
		var mesh render.Mesh
		stage.Scene.Quads(&mesh, render.NewCamera(100, 100))
		sources := map[affine.Vec]affine.Vec{}
		for _, v := range mesh.Vertices {
			sources[affine.Vec{X: v.X - 50, Y: v.Y - 50}] = affine.Vec{X: v.U, Y: v.V}
		}
		assert.Equal(t, affine.Vec{X: 40, Y: 2}, sources[topLeft], display)
	}
}

func TestKeysMoveAsTheFormatSays(t *testing.T) {
	type sample struct{ seconds, x float32 }
	const slide = `"translateFrame": [{"duration": 10, "tweenEasing": 0}, {"duration": 10, "tweenEasing": 0, "x": 100}]`
	for name, c := range map[string]struct {
		animation, timeline string
		want                []sample
	}{
		"a loop returns to its first key":    {`"playTimes": 0`, slide, []sample{{0.5, 55}, {1.5, 55}, {2.25, 30}}},
		"one play holds its last key":        {`"playTimes": 1`, slide, []sample{{0.5, 55}, {1.5, 105}, {9, 105}}},
		"several plays end on the last key":  {`"playTimes": 3`, slide, []sample{{1.5, 55}, {2.5, 55}, {9, 105}}},
		"an animation's scale stretches it":  {`"scale": 2`, slide, []sample{{0.5, 30}}},
		"an offset is a head start":          {`"playTimes": 0`, `"offset": 0.25, ` + slide, []sample{{0, 55}, {0.5, 105}, {1.75, 30}}},
		"a timeline's scale stretches it":    {`"playTimes": 1`, `"scale": 0.5, ` + slide, []sample{{0.25, 55}, {1.5, 105}}},
		"a key without easing steps":         {`"playTimes": 1`, `"translateFrame": [{"duration": 3}, {"x": 10}]`, []sample{{0.29, 5}, {0.3, 15}}},
		"a key of no duration takes a frame": {`"playTimes": 1`, `"translateFrame": [{"duration": 0}, {"x": 10}]`, []sample{{0.05, 5}, {0.15, 15}}},
		"a negative easing starts slowly":    {`"playTimes": 1`, `"translateFrame": [{"duration": 10, "tweenEasing": -1}, {"x": 100}]`, []sample{{0.5, 30}}},
		"a curve may spell out its ends":     {`"playTimes": 1`, `"translateFrame": [{"duration": 4, "curve": [0,0, 0.33333,0, 0.66667,0, 1,1]}, {"x": 80}]`, []sample{{0.2, 15}}},
		"keys past the end are dropped":      {`"playTimes": 1`, `"translateFrame": [{"duration": 40, "tweenEasing": 0}, {"x": 100}]`, []sample{{1, 5}}},
	} {
		file := load(t, skeleton(`"bone": [{"name": "b", "transform": {"x": 5}}],
			"animation": [{"name": "c", "duration": 20, `+c.animation+`, "bone": [{"name": "b", `+c.timeline+`}]}]`))
		for _, want := range c.want {
			assert.InDelta(t, want.x, poseOf(t, file, "", "c", want.seconds).Bones[0].Matrix[4], 0.02, "%s, at %g s", name, want.seconds)
		}
	}
}

func TestABoneThatIsScaledToNothingAtTheOriginStaysSo(t *testing.T) {
	file := load(t, skeleton(`"bone": [{"name": "b", "transform": {"scX": 0, "scY": 0}}]`))
	assert.InDeltaSlice(t, make([]float32, 6), poseOf(t, file, "", "", 0).Bones[0].Matrix, 1e-9)
}

func TestARotationTakesTheShorterWayUnlessItsKeyNamesOne(t *testing.T) {
	for clockwise, sine := range map[string]float32{"0": -0.7071, "1": 0.7071, "-1": -0.7071, "2": -0.7071, "-2": 0.7071} {
		file := load(t, skeleton(`"bone": [{"name": "b"}], "animation": [{"name": "c", "duration": 10, "bone": [{"name": "b",
			"rotateFrame": [{"duration": 10, "tweenEasing": 0, "clockwise": `+clockwise+`}, {"rotate": -90}]}]}]`))
		assert.InDelta(t, sine, poseOf(t, file, "", "c", 0.5).Bones[0].Matrix[1], 1e-3, clockwise)
	}
}

func TestASharedMeshTakesItsOwnersShapeAndMayTakeItsKeys(t *testing.T) {
	file := load(t, skeleton(showing(`{"name": "turned", "type": "mesh", "share": "plain"},
		{"name": "trimmed", "type": "mesh", "share": "plain", "inheritDeform": false}, {"name": "plain", `+triangle+`}`)+`,
		"animation": [{"name": "c", "duration": 2, "slot": [{"name": "s", "displayFrame": [{"value": 0}, {"value": 1}]}],
			"ffd": [{"name": "plain", "slot": "s", "frame": [{"offset": 2, "vertices": [5]}]}]}]`))
	assert.Equal(t, []pose.Slot{{Name: "s", Image: "turned", Points: []float32{0, 0, 15, 0, 0, 10}, Color: []float32{1, 1, 1, 1}}}, poseOf(t, file, "", "c", 0.05).Slots)
	assert.Equal(t, []pose.Slot{{Name: "s", Image: "trimmed", Points: []float32{0, 0, 10, 0, 0, 10}, Color: []float32{1, 1, 1, 1}}}, poseOf(t, file, "", "c", 0.15).Slots)
}

func TestWeightsWithoutABindPoseHaveAVertexInEachBone(t *testing.T) {
	file := load(t, skeleton(`"bone": [{"name": "b", "transform": {"x": 100}}, {"name": "c", "transform": {"y": 50, "skX": 90, "skY": 90}}],
		"slot": [{"name": "s", "parent": "b"}], "skin": [{"slot": [{"name": "s", "display": [{"name": "plain", "type": "mesh",
			"uvs": [0,0, 1,0, 0,1], "triangles": [0,1,2], "bones": [0, 1],
			"weights": [1, 0,1,  2, 0,0.5, 1,0.5,  1, 1,1], "vertices": [1,2,  10,0, 20,0,  4,0]}]}]}],
		"animation": [{"name": "c", "ffd": [{"name": "plain", "slot": "s", "frame": [{"offset": 4, "vertices": [8, 0]}]}]}]`))
	assert.Empty(t, file.Warnings())
	assert.InDeltaSlice(t, []float32{101, 2, 55, 35, 0, 54}, poseOf(t, file, "", "", 0).Slots[0].Points, 1e-4)
	assert.InDeltaSlice(t, []float32{101, 2, 55, 39, 0, 54}, poseOf(t, file, "", "c", 0).Slots[0].Points, 1e-4)
}

func TestFormat56NamesADeformationByItsMesh(t *testing.T) {
	file := load(t, skeleton(showing(`{"name": "plain", `+triangle+`}`)+`, "animation": [{"name": "c", "duration": 2,
		"timeline": [{"type": 22, "name": "plain", "frame": [{"duration": 2, "tweenEasing": 0}, {"offset": 5, "value": [8]}]}]}]`))
	assert.InDeltaSlice(t, []float32{0, 0, 10, 0, 0, 14}, poseOf(t, file, "", "c", 0.1).Slots[0].Points, 1e-4)
}

func TestAConstraintsKeysApplyWithoutEasingToo(t *testing.T) {
	file := load(t, skeleton(`"bone": [{"name": "goal", "transform": {"y": 10}}, {"name": "b"}], "ik": [{"name": "k", "bone": "b", "target": "goal"}],
		"animation": [{"name": "c", "duration": 2, "ik": [{"name": "k", "frame": [{"weight": 0}, {"weight": 0.5}]}]}]`))
	for seconds, sine := range map[float32]float32{0.05: 0, 0.15: 0.7071} {
		assert.InDelta(t, sine, poseOf(t, file, "", "c", seconds).Bones[1].Matrix[1], 1e-3)
	}
}

func TestASkinFallsBackOnTheDefaultOne(t *testing.T) {
	file := load(t, skeleton(`"bone": [{"name": "b"}], "slot": [{"name": "s", "parent": "b"}, {"name": "t", "parent": "b"}], "skin": [
		{"name": "winter", "slot": [{"name": "t", "display": [{"name": "turned"}]}]},
		{"name": "", "slot": [{"name": "s", "display": [{"name": "plain"}]}, {"name": "t", "display": [{"name": "plain"}]}]}]`))
	winter, err := file.RigWithSkin("a", "winter")
	require.NoError(t, err)
	assert.Equal(t, "a/winter", winter.Name())
	assert.Equal(t, []string{"plain"}, winter.Images("s"))
	assert.Equal(t, []string{"turned"}, winter.Images("t"))

	plain, err := file.Rig("")
	require.NoError(t, err)
	assert.Equal(t, []string{"plain"}, plain.Images("t"))
	again, err := file.RigWithSkin("a", "default")
	require.NoError(t, err)
	assert.Same(t, plain, again)

	_, err = file.RigWithSkin("a", "summer")
	assert.EqualError(t, err, `a_ske.json: armature "a": there is no skin "summer"; choose from "winter", "default"`)
	_, err = file.Rig("z")
	assert.EqualError(t, err, `a_ske.json: there is no armature "z"; choose from "a"`)
}

func TestBlendModesReachTheScene(t *testing.T) {
	for mode, want := range map[string]render.BlendMode{
		`null`: render.BlendNormal, `"Add"`: render.BlendAdd, `10`: render.BlendMultiply, `"screen"`: render.BlendScreen, `"erase"`: render.BlendErase,
	} {
		file := load(t, skeleton(`"bone": [{"name": "b"}], "slot": [{"name": "s", "parent": "b", "blendMode": `+mode+`}],
			"skin": [{"slot": [{"name": "s", "display": [{"name": "plain"}]}]}]`))
		rig, err := file.Rig("")
		require.NoError(t, err)
		stage := pose.NewStage(file)
		slot := stage.Animator.Slot(stage.Animator.Spawn(rig, stage.Graph.Root()), "s")
		assert.Equal(t, want, stage.Scene.Style(slot).BlendMode, mode)
		assert.Empty(t, file.Warnings(), mode)
	}
}

func TestEventsOfEveryFormatFireWithTheirData(t *testing.T) {
	file := load(t, skeleton(oneSlot+`, "animation": [{"name": "c", "duration": 10,
		"frame": [{"duration": 2}, {"duration": 4, "sound": "thud"}, {"events": [{"name": "hit", "bone": "b", "ints": [3], "floats": [0.5], "strings": ["x"]}]}],
		"bone": [{"name": "b", "frame": [{"duration": 4}, {"event": "old"}]}],
		"slot": [{"name": "s", "displayFrame": [{"duration": 8}, {"actions": [{"type": "frame", "name": "swap"}]}]}]}]`))
	rig, err := file.Rig("")
	require.NoError(t, err)
	stage := pose.NewStage(file)
	_, err = stage.Spawn(rig, "c", 0)
	require.NoError(t, err)
	stage.Animator.Advance(5)
	fired := stage.Animator.Events()
	require.Len(t, fired, 4)
	for i, name := range []string{"thud", "old", "hit", "swap"} {
		assert.Equal(t, name, fired[i].Name)
		assert.InDelta(t, 0.2*float64(i+1), fired[i].Time, 1e-6)
		assert.Equal(t, i == 0, fired[i].Sound)
	}
	assert.Equal(t, "b", fired[1].Bone)
	assert.Equal(t, []int{3}, fired[2].Ints)
	assert.Equal(t, []float32{0.5}, fired[2].Floats)
	assert.Equal(t, []string{"x"}, fired[2].Strings)
	assert.Equal(t, "s", fired[3].Slot)
}

func TestANestedArmaturePlaysWhatItsHostAsks(t *testing.T) {
	const inner = `{"name": "inner", "defaultActions": [{"gotoAndPlay": "usual"}], "bone": [{"name": "b"}],
		"animation": [{"name": "first", "duration": 9}, {"name": "usual", "duration": 9}, {"name": "asked", "duration": 9}]}`
	const asking = `"actions": [{"gotoAndPlay": "asked"}]`
	for name, c := range map[string]struct{ slot, display, clip, want string }{
		"nothing":         {want: "usual"},
		"by its display":  {display: ", " + asking, want: "asked"},
		"by a pair":       {display: `, "actions": [["gotoAndPlay", "asked"]]`, want: "asked"},
		"by its slot":     {slot: ", " + asking, want: "asked"},
		"by a slot's key": {clip: `, "slot": [{"name": "s", "displayFrame": [{}, {` + asking + `}]}]`, want: "asked"},
		"by a bone's key": {clip: `, "bone": [{"name": "b", "frame": [{}, {"action": "asked"}]}]`, want: "asked"},
	} {
		file := load(t, `{"version": "5.0", "armature": [{"name": "outer", "bone": [{"name": "b"}], "slot": [{"name": "s", "parent": "b"`+c.slot+`}],
			"skin": [{"slot": [{"name": "s", "display": [{"type": "armature", "name": "inner"`+c.display+`}]}]}],
			"animation": [{"name": "c", "duration": 9`+c.clip+`}]}, `+inner+`]}`)
		rig, err := file.Rig("outer")
		require.NoError(t, err)
		stage := pose.NewStage(file)
		figure, err := stage.Spawn(rig, "c", 0)
		require.NoError(t, err)
		stage.Animator.Advance(0.1)
		assert.Equal(t, c.want, stage.Animator.Layer(stage.Animator.Nested(figure, "s"), 0).Clip(), name)
	}
}

func TestAFileDescribesItsArmatures(t *testing.T) {
	file := load(t, `{"version": "5.6", "armature": [{"name": "small"}, {"name": "large", "frameRate": 10, "defaultActions": [{"gotoAndPlay": "d"}],
		"bone": [{"name": "hand", "parent": "arm"}, {"name": "arm"}], "slot": [{"name": "front", "parent": "arm", "zIndex": 1}, {"name": "back", "parent": "arm"}],
		"skin": [{}], "animation": [{"name": "c", "duration": 5, "playTimes": 0}, {"name": "d", "duration": 20, "fadeInTime": 0.25}]}]}`)
	want := dragonbones.Armature{
		Name: "large", Bones: []string{"arm", "hand"}, Slots: []string{"back", "front"}, Skins: []string{"default"}, DefaultAnimation: "d",
		Animations: []dragonbones.Animation{{Name: "c", Duration: 0.5}, {Name: "d", Duration: 2, Plays: 1, FadeIn: 0.25}},
	}
	got, err := file.Armature("")
	require.NoError(t, err)
	assert.Equal(t, want, got)
	assert.Equal(t, want, file.Armatures()[1])
	assert.Equal(t, "5.6", file.Version())
	assert.Empty(t, poseOf(t, file, "small", "", 0).Bones)
}

func TestOfTwoMeshesWithOneNameTheHindmostIsDeformedAndTheOtherNamed(t *testing.T) {
	const mesh = `"display": [{"name": "plain", ` + triangle + `}]`
	const shift = `"name": "plain", "frame": [{"vertices": [5]}]`
	file := load(t, skeleton(`"bone": [{"name": "b"}],
		"slot": [{"name": "back", "parent": "b"}, {"name": "front", "parent": "b"}, {"name": "late", "parent": "b", "displayIndex": -1}],
		"skin": [{"slot": [{"name": "back", `+mesh+`}, {"name": "front", `+mesh+`}, {"name": "late", `+mesh+`}]}],
		"animation": [{"name": "c", "slot": [{"name": "late", "displayFrame": [{}]}],
			"ffd": [{"slot": "front", `+shift+`}, {"slot": "back", `+shift+`}, {"slot": "late", `+shift+`}]}]`))
	slots := poseOf(t, file, "", "c", 0).Slots
	assert.Equal(t, []float32{5, 0, 5}, []float32{slots[0].Points[0], slots[1].Points[0], slots[2].Points[0]})
	require.Len(t, file.Warnings(), 1)
	assert.Contains(t, file.Warnings()[0].Message, `left out for the slot "front"`)
}

func TestAnActionFadesInOverTheTimeOfTheAnimationThatItStarts(t *testing.T) {
	const held = `{"name": "near", "duration": 20, "bone": [{"name": "b", "translateFrame": [{"x": 0}]}]},
		{"name": "far", "duration": 20, "fadeInTime": 0.5, "bone": [{"name": "b", "translateFrame": [{"x": 100}]}]}`
	file := load(t, `{"version": "5.5", "frameRate": 10, "armature": [{"name": "inner", "bone": [{"name": "b"}], "animation": [`+held+`]},
		{"name": "a", `+showing(`{"type": "armature", "name": "inner"}`)+`, "animation": [`+held+`, {"name": "c", "duration": 20, "fadeInTime": 9,
			"frame": [{"duration": 5}, {"actions": [{"gotoAndPlay": "far", "slot": "s"}, {"gotoAndPlay": "far"}]}]}]}]}`)
	rig, err := file.Rig("a")
	require.NoError(t, err)
	stage := pose.NewStage(file)
	figure, err := stage.Spawn(rig, "c", 0)
	require.NoError(t, err)
	for range 75 {
		stage.Animator.Advance(0.01)
	}
	outer := stage.Animator.BoneWorld(figure, "b").TX
	assert.InDelta(t, 50, outer, 3)
	assert.InDelta(t, 50, stage.Animator.BoneWorld(stage.Animator.Nested(figure, "s"), "b").TX-outer, 3)
}
