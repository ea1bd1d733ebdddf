package dragonbones_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/dragonbones"
	"github.com/downhill/downhill/internal/lab/pose"
)

func TestOtherSpellingsGiveTheSamePose(t *testing.T) {
	number := regexp.MustCompile(`: (-?[\d.]+)`)
	poseIn := func(spell func(string) string) pose.Pose {
		file, err := dragonbones.LoadFS(filesOf(map[string]string{
			"r_ske.json": spell(sampleText(t, "rambler_ske.json")), "r_tex.json": spell(sampleText(t, "rambler_tex.json")),
		}), "r_ske.json")
		require.NoError(t, err)
		assert.Empty(t, file.Warnings())
		return poseOf(t, file, "", "walk", 0.3)
	}
	want := poseIn(strings.Clone)
	require.Len(t, want.Slots, 17)
	for name, spell := range map[string]func(string) string{
		"byte order mark":   func(s string) string { return "\ufeff" + s },
		"CRLF":              strings.NewReplacer("\n", "\r\n").Replace,
		"CR and tabs":       strings.NewReplacer("\n", "\r", "  ", "\t").Replace,
		"quoted numbers":    func(s string) string { return number.ReplaceAllString(s, `: "$1"`) },
		"exponents":         func(s string) string { return number.ReplaceAllString(s, `: ${1}E+0`) },
		"escapes":           strings.NewReplacer(`"name"`, `"n\u0061me"`, `"x"`, `"\u0078"`, `"hips"`, `"\u0068ips"`).Replace,
		"quoted flags":      strings.NewReplacer("true", `"true"`).Replace,
		"nulls":             strings.NewReplacer(`{"name"`, `{"userData": null, "color": null, "curve": null, "name"`).Replace,
		"hollow values":     strings.NewReplacer(`{"name"`, `{"color": [], "curve": {}, "actions": {}, "name"`).Replace,
		"a numeric version": strings.NewReplacer(`"5.5"`, "5.5").Replace,
		"a later version":   strings.NewReplacer(`"version": "5.5"`, `"version": "5.7"`).Replace,
		"UTF-16": func(s string) string {
			encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			require.NoError(t, err)
			return encoded
		},
		"sorted keys in one line": func(s string) string {
			var tree any
			require.NoError(t, json.Unmarshal([]byte(s), &tree))
			text, err := json.Marshal(tree)
			require.NoError(t, err)
			return string(text)
		},
	} {
		assert.Equal(t, want, poseIn(spell), name)
	}
}

func atlasPaths(file *dragonbones.File) (paths []string) {
	for _, atlas := range file.Atlases() {
		paths = append(paths, atlas.Path)
	}
	return paths
}

func TestAtlasesAreFoundUnderTheNamesThatEditorsGive(t *testing.T) {
	for _, want := range [][]string{
		{"art/hero_tex.json"}, {"art/hero_tex_0.json", "art/hero_tex_1.json"}, {"art/hero_texture_1.json"}, {"art/inside_tex.json"}, {"art/texture.json"},
	} {
		texts := map[string]string{"art/hero_ske.json": `{"name": "inside", "version": "5.5", "armature": [{}]}`, "art/texture.json": smallAtlas, "art/other_tex.json": smallAtlas}
		for _, name := range want {
			texts[name] = smallAtlas
		}
		file, err := dragonbones.LoadFS(filesOf(texts), "art/hero_ske.json")
		require.NoError(t, err)
		assert.Equal(t, want, atlasPaths(file))
	}
}

func TestEachAtlasHasItsOwnTextureNumber(t *testing.T) {
	file, err := dragonbones.LoadFS(filesOf(map[string]string{
		"a.json": skeleton(showing(`{"name": "extra"}`)), "one.json": smallAtlas,
		"far/two.json": `{"SubTexture": [{"name": "plain"}, {"name": "extra", "x": 1, "width": 4, "height": 6, "rotated": true}]}`,
	}), "a.json", dragonbones.WithAtlas("one.json", "far/two.json"), dragonbones.WithFirstTexture(7))
	require.NoError(t, err)
	box := affine.Rect{Min: affine.Vec{X: 1}, Max: affine.Vec{X: 5, Y: 6}}
	second := file.Atlases()[1]
	assert.Equal(t, uint32(8), second.Texture)
	assert.Equal(t, []dragonbones.Region{{Name: "extra", Box: box, Turned: true}}, second.Regions)

	rig, err := file.Rig("")
	require.NoError(t, err)
	stage := pose.NewStage(file)
	style := stage.Scene.Style(stage.Animator.Slot(stage.Animator.Spawn(rig, stage.Graph.Root()), "s"))
	assert.Equal(t, uint32(8), style.Texture)
	assert.Equal(t, box, style.Region)
}

func TestAnAtlasMayLieInsideTheSkeleton(t *testing.T) {
	text := strings.TrimSuffix(skeleton(showing(`{"name": "plain"}`)), "}") + `, "textureAtlas": [` + smallAtlas + `]}`
	file, err := dragonbones.Load(strings.NewReader(text), "download")
	require.NoError(t, err)
	assert.Equal(t, []string{"s"}, poseOf(t, file, "", "", 0).SlotNames())
	_, err = file.Atlases()[0].Picture()
	assert.ErrorIs(t, err, fs.ErrNotExist)
}

func TestWithoutAnAtlasTheBonesStillMove(t *testing.T) {
	file, err := dragonbones.LoadFS(filesOf(map[string]string{"r_ske.json": sampleText(t, "rambler_ske.json")}), "r_ske.json")
	require.NoError(t, err)
	assert.Equal(t, []string{"r_ske.json: left out: all images, since no atlas was named, and none such as r_tex.json lies beside the file"}, warningsOf(file))
	walking := poseOf(t, file, "", "walk", 0.3)
	assert.Empty(t, walking.Slots)
	assert.NotEqual(t, poseOf(t, file, "", "", 0).Bones, walking.Bones)
}

func TestABadAtlasIsNamedInTheError(t *testing.T) {
	for atlas, want := range map[string]string{
		smallAtlas[:60]:                   "a_tex.json:2:",
		skeleton(oneSlot):                 `a_tex.json:1:1: not a DragonBones atlas`,
		`{"scale": 0, "SubTexture": []}`:  "a_tex.json:1:11: scale: a scale of 0 is not positive",
		`{"SubTexture": [{"width": -1}]}`: "a_tex.json:1:17: SubTexture[0]: a size of -1x0 is negative",
	} {
		_, err := dragonbones.LoadFS(filesOf(map[string]string{"a.json": skeleton(oneSlot), "a_tex.json": atlas}), "a.json")
		assert.ErrorContains(t, err, want)
	}
	_, err := dragonbones.LoadFS(filesOf(map[string]string{"a.json": skeleton(oneSlot)}), "a.json", dragonbones.WithAtlas("gone.json"))
	assert.ErrorIs(t, err, fs.ErrNotExist)
	assert.ErrorContains(t, err, "gone.json: ")
}

func pngOf(t *testing.T, width int) string {
	t.Helper()
	var encoded bytes.Buffer
	require.NoError(t, png.Encode(&encoded, image.NewRGBA(image.Rect(0, 0, width, 1))))
	return encoded.String()
}

// onDisk writes files into a new folder, and returns it.
func onDisk(t *testing.T, texts map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, filesOf(texts)))
	return dir
}

func pictureNamed(t *testing.T, dir, imagePath string) (image.Image, error) {
	t.Helper()
	quoted, err := json.Marshal(imagePath)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "a_tex.json"), []byte(`{"SubTexture": [], "imagePath": `+string(quoted)+`}`), 0o600))
	file, err := dragonbones.LoadFile(filepath.Join(dir, "a.json"))
	require.NoError(t, err)
	return file.Atlases()[0].Picture()
}

func TestThePictureIsTheOneThatTheAtlasNames(t *testing.T) {
	dir := onDisk(t, map[string]string{"a.json": skeleton(oneSlot), "a_tex.png": pngOf(t, 1), "b.png": pngOf(t, 2), "art/b.png": pngOf(t, 3)})
	for imagePath, width := range map[string]int{"": 1, "renamed.png": 1, "b.png": 2, "./b.png": 2, `C:\work\b.png`: 2, "art/b.png": 3, `art\b.png`: 3} {
		picture, err := pictureNamed(t, dir, imagePath)
		require.NoError(t, err, imagePath)
		assert.Equal(t, width, picture.Bounds().Dx(), imagePath)
	}
}

func TestABadPictureIsNamedInTheError(t *testing.T) {
	vast := []byte(pngOf(t, 1))
	binary.BigEndian.PutUint32(vast[16:], 10_000)
	binary.BigEndian.PutUint32(vast[20:], 10_000)
	binary.BigEndian.PutUint32(vast[29:], crc32.ChecksumIEEE(vast[12:29]))
	dir := onDisk(t, map[string]string{"a.json": skeleton(oneSlot), "text.png": "hello", "cut.png": pngOf(t, 9)[:45], "vast.png": string(vast), "folder/x": ""})
	for imagePath, want := range map[string]string{
		"gone.png": `a_tex.json: its picture "gone.png": file does not exist`,
		"text.png": "text.png: not a PNG or JPEG picture",
		"cut.png":  "cut.png: the picture is damaged",
		"vast.png": "vast.png: a picture of 10000x10000 pixels passes the limit",
		"folder":   "folder: not a regular file",
	} {
		_, err := pictureNamed(t, dir, imagePath)
		assert.ErrorContains(t, err, want)
	}
	_, err := dragonbones.Atlas{}.Picture()
	assert.ErrorContains(t, err, "not from a File")
}

func TestNothingOutsideTheFolderIsOpened(t *testing.T) {
	outside := onDisk(t, map[string]string{
		"other.png": pngOf(t, 1), "other_tex.json": smallAtlas,
		"in/a.json": skeleton(oneSlot), "in/b.json": `{"name": "../other", "version": "5.5", "armature": [{}]}`,
	})
	dir := filepath.Join(outside, "in")
	for _, imagePath := range []string{"../other.png", `..\other.png`, "x/../../other.png", filepath.Join(outside, "other.png")} {
		_, err := pictureNamed(t, dir, imagePath)
		assert.Error(t, err, imagePath)
	}
	_, err := pictureNamed(t, dir, "../other.png")
	assert.ErrorContains(t, err, `"../other.png" lies outside the atlas's folder`)
	file, err := dragonbones.LoadFile(filepath.Join(dir, "b.json"))
	require.NoError(t, err)
	assert.Empty(t, file.Atlases())

	if err := os.Symlink("../other.png", filepath.Join(dir, "link.png")); err != nil {
		t.Skip("needs symbolic links:", err)
	}
	_, err = pictureNamed(t, dir, "link.png")
	assert.ErrorContains(t, err, "link.png: path escapes")
	require.NoError(t, os.Symlink("../other_tex.json", filepath.Join(dir, "b_tex.json")))
	_, err = dragonbones.LoadFile(filepath.Join(dir, "b.json"))
	assert.ErrorContains(t, err, "b_tex.json: path escapes")
}
