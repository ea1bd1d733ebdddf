package dragonbones_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnErrorGivesTheFileThePlaceAndTheCause(t *testing.T) {
	_, err := tryLoad("{\"version\": \"5.5\", \"armature\": [{\"name\": \"a\", \"bone\": [\r\n  {\"name\": \"hand\", \"parent\": \"arm\"}]}]}")
	assert.EqualError(t, err, `a_ske.json:2:30: armature "a", bone "hand", parent: there is no bone "arm"`)
}

func TestABadFileIsRefusedInOneLine(t *testing.T) {
	animated := func(members string) string {
		return skeleton(showing(`{"name": "plain", `+triangle+`}`) + `, "animation": [{"name": "c", "duration": 9, ` + members + `}]`)
	}
	mesh := func(members string) string {
		return skeleton(showing(`{"name": "plain", ` + triangle + `, ` + members + `}`))
	}
	const bound = `"slotPose": [1,0,0,1,0,0], "bonePose": [0, 1,0,0,1,0,0], `
	for text, want := range map[string]string{
		" \n":                                "the file is empty",
		"<svg/>":                             ":1:1: not valid JSON: invalid character '<'",
		`{"a": 1,}`:                          ":1:8: not valid JSON",
		"DBDT\x00\x00\x00\x02":               "the binary format of DragonBones is not supported",
		"\x89PNG\r\n":                        "this is a picture",
		"PK\x03\x04":                         "this is a ZIP archive",
		`[1]`:                                `not a DragonBones file: it has no "armature"`,
		smallAtlas:                           "this is an atlas",
		`{"skeleton": {}, "bones": []}`:      "this is a Spine file",
		`{"armature": []}`:                   `the file has no "version"`,
		`{"version": "3.0", "armature": []}`: `version: format "3.0" is not read`,
		`{"version": "5.5", "armature": []}`: "the file holds no armature",
		`{"version": "5.5", "armature": {"name": "a"}}`:                "armature: want a list, not an object",
		skeleton(`"frameRate": -3`):                                    "frameRate: -3 frames a second",
		skeleton(`"bone": [{}]`):                                       `bone[0]: it has no "name"`,
		skeleton(`"bone": [7]`):                                        "bone[0]: want an object, not 7",
		skeleton(`"bone": [{"name": []}]`):                             "bone[0], name: want a string, not a list",
		skeleton(`"bone": [{"name": "b", "length": "a\nb"}]`):          `length: want a number between -1e9 and 1e9, not "a\nb"`,
		skeleton(`"bone": [{"name": "b", "length": 1e999}]`):           "length: want a number between -1e9 and 1e9, not 1e999",
		skeleton(`"bone": [{"name": "b", "inheritScale": "perhaps"}]`): `inheritScale: want true or false, not "perhaps"`,
		skeleton(`"slot": [{"name": "s"}]`):                            `slot "s": it has no "parent" bone`,
		skeleton(`"slot": [{"name": "s", "parent": "b"}]`):             `slot "s", parent: there is no bone "b"`,
		skeleton(`"bone": [{"name": "b", "parent": "b"}]`):             `bone "b": the bones form a cycle: "b" is a child of "b"`,
		skeleton(showing(`{"type": "armature", "name": "a"}`)):         `armature "a": the armatures form a cycle: "a" holds "a"`,
		skeleton(`"bone": [{"name": "b"}, {"name": "c", "parent": "b"}], "ik": [{"bone": "b", "target": "c"}]`): `"b" reaches for "c", "c" is a child of "b"`,
		skeleton(`"bone": [{"name": "b"}], "slot": [{"name": "s", "parent": "b", "blendMode": 14}]`):            "blend mode 14 is out of range",
		skeleton(showing(`{"type": 9}`)):                       "display[0], type: display type 9 is out of range",
		skeleton(showing(`{"type": "mesh", "share": "cape"}`)): `share: the skin "default" has no mesh "cape"`,

		mesh(`"triangles": [0, 1, 3]`):                                  `display "plain", triangles[2]: vertex 3 is out of range: the mesh has 3`,
		mesh(`"triangles": [0, 1, 1.5]`):                                "triangles[2]: want a whole number, not 1.5",
		mesh(`"triangles": [0, 1, null]`):                               "triangles[2]: a vertex is missing",
		mesh(`"triangles": [0, 1]`):                                     "2 indices do not make whole triangles",
		mesh(`"uvs": [0, 0]`):                                           "there are 1 uvs for 3 vertices",
		mesh(`"vertices": [0]`):                                         "1 numbers do not make pairs",
		mesh(`"weights": [1, 0, 1]`):                                    `needs a "slotPose"`,
		mesh(bound + `"weights": [1, 0, 1]`):                            "the weights end after 1 of 3 vertices",
		mesh(bound + `"weights": [1, 4, 1]`):                            "weights[1]: bone 4 is out of range: the armature has 1",
		mesh(`"bones": [0], "weights": [2, 0, 1, 0, 1, 2, 0, 1, 0, 1]`): "weights[8]: a mesh without a \"bonePose\" needs a vertex for each weight, and has only 3",
		mesh(bound + `"weights": [70, 0, 1]`):                           "weights[0]: a count of 70 bones is out of range",

		animated(`"duration": -1`):                                                    `animation "c", duration: -1 frames`,
		animated(`"zOrder": {"frame": [{"zOrder": [1, -1]}]}`):                        "zOrder, frame[0], zOrder[0]: slot 1 is out of range: the armature has 1",
		animated(`"zOrder": {"frame": [{"zOrder": [0]}]}`):                            "do not make pairs",
		animated(`"bone": [{"name": "b", "scaleFrame": [{"curve": [0, 0, 1]}, {}]}]`): `bone "b", scaleFrame[0], curve: 3 numbers do not make`,
	} {
		_, err := tryLoad(text)
		if assert.ErrorContains(t, err, want, text) {
			assert.Regexp(t, `^a_ske\.json(:\d+:\d+)?: [^\n]+$`, err.Error())
		}
	}
}

func TestAFileThatIsCutAnywhereIsCalledThat(t *testing.T) {
	text := skeleton(showing(`{"name": "pl\u0061in", "pivot": null, "closed": true, "transform": {"x": -1.5e+1}}`))
	for end := 1; end < len(text); end++ {
		_, err := tryLoad(text[:end])
		require.ErrorContains(t, err, "the file is cut short", text[:end])
	}
}

func TestWhatIsLeftOutIsNamed(t *testing.T) {
	animated := func(members string) string {
		return showing(`{"name": "plain", `+triangle+`}`) + `, "animation": [{"name": "c", "duration": 9, "playTimes": 0, ` + members + `}]`
	}
	for members, want := range map[string]string{
		`"userData": {"hp": 3}`: `armature "a", userData: left out`,
		`"bone": [{"name": "b", "userData": "x"}], "userData": {}`:                                           `bone "b", userData: left out`,
		`"bone": [{"name": "b", "userData": null}], "slot": [{"name": "s", "parent": "b", "userData": [1]}]`: `slot "s", userData: left out`,
		`"path": [{"name": "rail"}]`:                                                                   `armature "a", path "rail": left out: path constraints are not supported`,
		`"bone": [{"name": "b"}, {"name": "b"}]`:                                                       `bone "b": left out: an earlier one has the same name`,
		oneSlot + `, "ik": [{"name": "k", "bone": "b", "target": "gone"}]`:                             `ik "k", target: left out: there is no bone "gone"`,
		`"bone": [{"name": "b"}], "slot": [{"name": "s", "parent": "b", "color": {"rO": 9}}]`:          "colour offsets are not supported",
		`"bone": [{"name": "b"}], "slot": [{"name": "s", "parent": "b", "blendMode": "overlay"}]`:      `the blend mode "overlay" is not supported`,
		showing(`{"name": "hit", "type": "boundingBox"}`):                                              `display "hit": left out: bounding boxes`,
		showing(`{"name": "rail", "type": "path"}`):                                                    `display "rail": left out: paths`,
		showing(`{"name": "plain", "type": "video"}`):                                                  `"video" is unknown, and taken as "image"`,
		showing(`{"name": "gone", "type": "armature"}`):                                                `left out: there is no armature "gone"`,
		showing(`{"name": "plain", ` + triangle + `, "uvs": [0,0, 1,null, 0,1]}`):                      "uvs[3]: a number is missing, and taken as 0",
		"\"bone\": [{\"name\": \"t\xeate\"}]":                                                          "a_ske.json: the file is not in UTF-8",
		showing(`{"name": "gone"}`):                                                                    `a_ske.json: left out: images that are not in the atlas: "gone"`,
		animated(`"bone": [{"name": "gone"}]`):                                                         `left out: there is no bone "gone"`,
		animated(`"ffd": [{"name": "gone", "slot": "s"}]`):                                             `the slot "s" has no mesh "gone"`,
		animated(`"timeline": [{"name": "d", "type": 40}]`):                                            "timelines that drive other animations",
		animated(`"timeline": [{"type": 99}]`):                                                         "timelines of type 99",
		animated(`"zOrder": {"frame": [{"zOrder": [0, 3]}]}`):                                          `the slot "s" cannot move to place 3`,
		animated(`"bone": [{"name": "b", "scale": 3, "scaleFrame": [{}, {}]}]`):                        "starts anew with each play",
		animated(`"ffd": [{"name": "plain", "slot": "s", "frame": [{"offset": 6, "vertices": [1]}]}]`): "it moves vertices past the mesh's 3",
	} {
		file := load(t, skeleton(members))
		if assert.Len(t, file.Warnings(), 1, members) {
			assert.Contains(t, warningsOf(file)[0], want)
		}
		_, err := file.Rig("")
		assert.NoError(t, err, members)
	}
}

func TestASurfaceRefusesOnlyItsOwnArmature(t *testing.T) {
	file := load(t, `{"version": "5.6", "armature": [{"name": "face", "bone": [{"name": "cheek", "type": "surface"}]}, {"name": "hat"}]}`)
	_, err := file.Rig("face")
	assert.EqualError(t, err, `a_ske.json: armature "face": surfaces are not supported, and it has "cheek"`)
	_, err = file.Rig("hat")
	assert.NoError(t, err)
}

func TestAFloodOfWarningsHidesNoOtherKind(t *testing.T) {
	lines := warningsOf(load(t, skeleton(`"bone": [{"name": "b"}`+strings.Repeat(`, {"name": "b"}`, 500)+`], "path": [{}]`)))
	assert.Len(t, lines, 51)
	assert.Contains(t, lines[50], "path constraints")
}
