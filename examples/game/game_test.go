package main

import (
	"bytes"
	"flag"
	"image"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/dragonbones"
	"github.com/downhill/downhill/examples/game/world"
	"github.com/downhill/downhill/internal/lab/sample"
	"github.com/downhill/downhill/pointer"
)

var screenshotPath = flag.String("screenshot", "", "write the window's picture to this PNG file")

// gameEnv makes the test program be the game.
const gameEnv = "BE_THE_GAME"

func TestMain(m *testing.M) {
	if os.Getenv(gameEnv) != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

// player plays the real game, and learns its state from the games that it saves.
type player struct {
	*screen
	savePath string
}

var button, buttonColor = buttonAt.Add(vec(12, 17)), color.RGBA{R: 0xf2, G: 0xbb, B: 0x45}

func newPlayer(t *testing.T, args ...string) player {
	p := player{newScreen(t, world.Width, world.Height), filepath.Join(t.TempDir(), "new", "game.save")}
	self, err := os.Executable()
	require.NoError(t, err)
	p.run(exec.Command(self, append(args, "-save", p.savePath)...), gameEnv+"=1")
	p.awaitColor("the button", button, buttonColor)
	return p
}

func (p player) save() (data []byte) {
	_ = os.Remove(p.savePath) // At first there is none.
	p.do("key k")
	p.await("the game is saved", func() bool {
		data, _ = os.ReadFile(p.savePath)
		return data != nil
	})
	return data
}

func (p player) awaitState(what string, condition func(w *world.World) bool) (w *world.World) {
	p.Helper()
	p.await(what, func() bool {
		var err error
		w, err = world.Load(p.save(), world.Wizard)
		require.NoError(p, err)
		w.Look(1)
		return condition(w)
	})
	return w
}

func TestTheGameIsPlayedInARealWindow(t *testing.T) {
	p := newPlayer(t, "-enemies", "0")
	first := p.awaitState("a step has run", func(w *world.World) bool { return w.Steps > 0 })
	start, toScreen := first.Graph.Position(first.Hero), first.Camera.ToScreen
	p.awaitColor("the hero's hat", toScreen(start.Add(vec(0, -56))), color.RGBA{R: 0x41, G: 0x73, B: 0xe0})
	p.awaitColor("the sea of the minimap", mapAt.Add(vec(12, 12)), seaColor)
	p.awaitColor("the health bar", statusAt.Add(vec(270, 50)), color.RGBA{R: 0xff, G: 0x6b, B: 0x73})

	body, lid, from, goal := vec(0, -8), vec(0, -31), world.Camp.Add(vec(170, 0)), world.Camp.Add(vec(0, 100))
	held := color.RGBA{R: 0xe8, G: 0x85, B: 0x3a}
	p.moveMouse(toScreen(from.Add(body)))
	p.awaitColor("the highlighted crate", toScreen(from.Add(lid)), held)
	p.do("mousedown 1")
	p.awaitFrames()
	p.moveMouse(toScreen(goal.Add(body)))
	p.awaitColor("the dragged crate", toScreen(goal.Add(lid)), held)
	p.do("mouseup 1")
	p.awaitState("the crate has moved", func(w *world.World) bool {
		w.Point([]pointer.State{{At: toScreen(goal.Add(body))}})
		return w.Graph.Position(w.Router.Hovered(0)).Distance(goal) < 2
	})
	atCamp := p.save()

	p.moveMouse(button)
	p.awaitColor("the highlighted button", button, color.RGBA{R: 0xf2, G: 0x8c, B: 0x26})
	p.do("click 1 key e")
	p.awaitState("mushrooms have come, and the wand is held", func(w *world.World) bool { return w.Enemies == 500 && w.Armed() })

	p.do("keydown a")
	p.awaitState("the hero has walked", func(w *world.World) bool { return w.Graph.Position(w.Hero).X < start.X-100 })
	p.do("keyup a")
	turn := float32(0)
	later := p.awaitState("a mushroom has popped", func(w *world.World) bool {
		turn++
		p.moveMouse(vec(world.Width/2, world.Height/2).Add(vec(80, 0).Rotate(turn)))
		p.do("mousedown 1 sleep 0.3 mouseup 1")
		return w.Score > 0
	})

	p.do("keydown r")
	p.awaitState("time has gone back", func(w *world.World) bool { return w.Steps < later.Steps-20 })
	p.do("keyup r")

	require.NoError(t, os.WriteFile(p.savePath, atCamp, 0o644))
	p.do("key l")
	p.awaitColor("the crate of the loaded game", toScreen(goal.Add(lid)), color.RGBA{R: 0xe8, G: 0xb2, B: 0x6a})
	p.awaitState("the hero is back", func(w *world.World) bool { return w.Graph.Position(w.Hero) == start && w.Enemies == 0 })
}

func TestADragonBonesHeroIsDrawnFromItsOwnAtlasAndSaved(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, sample.Figure()))
	file, err := dragonbones.LoadFile(filepath.Join(dir, sample.FigureName))
	require.NoError(t, err)
	atlas, err := file.Atlases()[0].Picture()
	require.NoError(t, err)
	counts, commonest := map[color.RGBA]int{}, color.RGBA{}
	for i := range atlas.Bounds().Dx() * atlas.Bounds().Dy() {
		if c := color.RGBAModel.Convert(atlas.At(i%atlas.Bounds().Dx(), i/atlas.Bounds().Dx())).(color.RGBA); c.A == 0xff && c.R > c.B+60 {
			counts[c]++
			if counts[c] > counts[commonest] {
				commonest = c
			}
		}
	}
	p := newPlayer(t, "-enemies", "0", "-hero", filepath.Join(dir, sample.FigureName))
	p.await("the commonest warm colour of the atlas shows where the hero stands", func() bool {
		return count(p.picture(), image.Rect(-15, -96, 15, 0).Add(image.Pt(world.Width/2, world.Height/2)), commonest) > 50
	})

	// The file of -save holds that hero, and the game loads it again.
	rig, err := file.Rig("")
	require.NoError(t, err)
	hero, err := world.HeroOf(rig)
	require.NoError(t, err)
	withCrowd, err := world.New(hero, 33).Save()
	require.NoError(t, err)
	_, err = world.Load(p.save(), world.Wizard)
	require.ErrorContains(t, err, rig.Name())
	require.NoError(t, os.WriteFile(p.savePath, withCrowd, 0o644))
	p.do("key l")
	p.awaitFrames()
	loaded, err := world.Load(p.save(), hero)
	require.NoError(t, err)
	assert.Equal(t, 33, loaded.Enemies)
}

func TestAFullCrowdGivesANoticeOnAPanel(t *testing.T) {
	p := newPlayer(t, "-enemies", strconv.Itoa(world.MaxEnemies))
	panel, at := color.RGBA{R: 0x2b, G: 0x30, B: 0x49}, vec(world.Width/2, world.Height-90)
	shows := func() bool {
		return count(p.picture(), image.Rect(-100, 0, 100, 1).Add(image.Pt(int(at.X), int(at.Y))), panel) == 200
	}
	p.await("the first notice has gone", func() bool { return !shows() })
	p.moveMouse(button)
	p.do("click 1")
	p.await("a notice shows", shows)
}

func TestBadArgumentsAreNamed(t *testing.T) {
	assert.ErrorContains(t, run("", -1, ""), "enemies must be from 0 to 50000, not -1")
	assert.ErrorContains(t, run(filepath.Join(t.TempDir(), "missing_ske.json"), 0, ""), "missing_ske.json")
}

// The picture of the README comes from: go test ./game -run FullCrowd -screenshot ../../docs/images/game.png
func TestTheFullCrowdGathersAtTheCamp(t *testing.T) {
	p := newPlayer(t)
	p.await("mushrooms of each colour are in view", func() bool {
		picture, caps := p.picture(), []color.RGBA{{R: 0xf0, G: 0x56, B: 0x4f}, {R: 0xf5, G: 0xa0, B: 0x3c}, {R: 0x9d, G: 0x72, B: 0xe0}}
		return !slices.ContainsFunc(caps, func(c color.RGBA) bool { return count(picture, picture.Rect, c) < 5000 })
	})
	if *screenshotPath == "" {
		return
	}
	p.do("key e mousemove 1020 560 sleep 5 mousedown 1")
	p.do("sleep 0.6 mousemove 1020 500 sleep 0.4")
	var file bytes.Buffer
	require.NoError(t, (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&file, p.picture()))
	require.NoError(t, os.WriteFile(*screenshotPath, file.Bytes(), 0o644))
}
