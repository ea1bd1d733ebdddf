package dragonbones_test

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/dragonbones"
	"github.com/downhill/downhill/internal/lab/pose"
	"github.com/downhill/downhill/render"
)

// everything has one of each thing that a file can hold.
var everything = `{"version": "5.6", "frameRate": 10, "armature": [{"name": "a", "defaultActions": [{"gotoAndPlay": "c"}],
"bone": [{"name": "b", "alpha": 0.5, "length": 5}, {"name": "c", "parent": "b", "length": 5, "inheritScale": 0, "transform": {"x": 5, "skX": 10, "scY": 2}}, {"name": "a"}],
"ik": [{"name": "c", "bone": "c", "target": "a", "chain": 1, "weight": 0.5}],
"slot": [{"name": "b", "parent": "b", "zIndex": 1, "blendMode": 1, "displayIndex": 1}, {"name": "c", "parent": "c", "color": {"aM": 50}}],
"skin": [{"slot": [{"name": "b", "display": [{"name": "turned", "pivot": {"x": 1}}, {"name": "b", "type": 1}, null]},
 {"name": "c", "display": [{"name": "plain", ` + triangle + `, "slotPose": [1,0,0,1,0,0], "bonePose": [0,1,0,0,1,0,0, 1,1,0,0,1,5,0], "weights": [1,0,1, 2,0,0.5,1,0.5, 1,1,1]}]}]},
 {"name": "b", "slot": [{"name": "c", "display": [{"name": "trimmed", "type": 2, "share": "plain"}]}]}],
"animation": [{"name": "c", "duration": 6, "playTimes": 2, "scale": 2, "frame": [{"duration": 2, "sound": "b"}, {"action": "c", "events": [{"name": "b", "bone": "b", "ints": [1]}]}],
 "zOrder": {"frame": [{"duration": 2, "zOrder": [0, 1]}, {}]}, "ik": [{"name": "c", "frame": [{"weight": 0.2}, {"bendPositive": 0}]}],
 "bone": [{"name": "b", "offset": 0.5, "scale": 0.5, "rotateFrame": [{"duration": 3, "curve": [0.2,0,0.8,1], "clockwise": 1}, {"rotate": 90, "tweenEasing": 2}]},
  {"name": "c", "frame": [{"duration": 2, "tweenEasing": 0, "tweenRotate": 1}, {"transform": {"x": 1}}]}],
 "slot": [{"name": "b", "displayFrame": [{"value": 0}, {"value": 1, "actions": [{"gotoAndPlay": "c"}]}], "colorFrame": [{"duration": 4, "tweenEasing": 0}, {"value": {"aM": 0}}]}],
 "ffd": [{"name": "plain", "slot": "c", "frame": [{"duration": 3, "tweenEasing": 0}, {"offset": 1, "vertices": [1, 2]}]}],
 "timeline": [{"type": 23, "name": "c", "frame": [{"duration": 4, "tweenEasing": 0}, {"value": 3}]}, {"type": 24, "name": "b", "frame": [{"duration": 5, "tweenEasing": 0.5}, {"value": 0}]}]}]},
{"name": "b", "bone": [{"name": "b"}], "animation": [{"name": "c", "duration": 1}]}]}`

// exercise checks that a file is refused in one line, or else gives rigs that play and draw.
func exercise(t *testing.T, text, atlas string) {
	file, err := dragonbones.LoadFS(filesOf(map[string]string{"a_ske.json": text, "a_tex.json": atlas}), "a_ske.json")
	if err != nil {
		require.Regexp(t, `^a_(ske|tex)\.json(:\d+:\d+)?: [^\n\r]+$`, err.Error())
		return
	}
	for _, a := range file.Armatures() {
		for _, skin := range append(a.Skins, "") {
			rig, err := file.RigWithSkin(a.Name, skin)
			if err != nil {
				require.ErrorContains(t, err, "surfaces are not supported")
				continue
			}
			stage := pose.NewStage(file)
			for _, clip := range append(rig.Clips(), "") {
				figure, err := stage.Spawn(rig, clip, 0.15)
				require.NoError(t, err)
				stage.Animator.Advance(0.3)
				require.Len(t, stage.Read(figure).Bones, len(rig.Bones()))
				stage.Scene.Quads(new(render.Mesh), render.NewCamera(100, 100))
				stage.Graph.Remove(figure)
			}
		}
	}
}

func FuzzFile(f *testing.F) {
	f.Add(everything, smallAtlas)
	f.Add(skeleton(showing(`{"name": "plain"}`)), smallAtlas)
	f.Add(nested(3, 2), `{"SubTexture": []}`)
	f.Fuzz(exercise)
}

var (
	places       = regexp.MustCompile(`(?:[:,\[] ?)(-?[\d.]+|"[abc]")`).FindAllStringSubmatchIndex(everything, -1)
	replacements = []string{"0", "1", "-1", "2", "3", "0.01", "0.5", "100", "1e9", "-1e9", "1e-30", "null", `""`, `"a"`, `"b"`, `"c"`, "[]", "{}"}
)

// edited returns everything, with a value replaced for each two bytes of edits.
func edited(edits []byte) string {
	chosen := map[int]string{}
	for ; len(edits) >= 2; edits = edits[2:] {
		chosen[int(edits[0])%len(places)] = replacements[int(edits[1])%len(replacements)]
	}
	var text strings.Builder
	from := 0
	for i, place := range places {
		if replacement, ok := chosen[i]; ok {
			text.WriteString(everything[from:place[2]] + replacement)
			from = place[3]
		}
	}
	return text.String() + everything[from:]
}

// FuzzValues keeps the JSON valid, so that its time goes to what the values mean.
func FuzzValues(f *testing.F) {
	f.Add([]byte{})
	f.Add([]byte{90, 0, 120, 8})
	f.Fuzz(func(t *testing.T, edits []byte) { exercise(t, edited(edits), smallAtlas) })
}

func TestAnyOneValueMayBeWrong(t *testing.T) {
	require.Empty(t, load(t, everything).Warnings())
	require.Less(t, len(places), 256)
	stride := 3
	if testing.Short() {
		stride = len(replacements)
	}
	for place := range places {
		t.Run(strconv.Itoa(place), func(t *testing.T) {
			for replacement := place % stride; replacement < len(replacements); replacement += stride {
				exercise(t, edited([]byte{byte(place), byte(replacement)}), smallAtlas)
			}
		})
	}
}
