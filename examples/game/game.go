package main

import (
	"fmt"
	"image/color"
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/ebitengine"
	"github.com/downhill/downhill/examples/game/world"
	"github.com/downhill/downhill/pointer"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/tick"
)

const keys = "WASD  walk      E  take or drop the wand      Mouse  aim, fire, drag crates      Wheel  zoom      Hold R  rewind      K  save      L  load"

var seaColor, ink, gold = color.RGBA{0x3a, 0xa9, 0xc9, 0xff}, color.RGBA{0x33, 0x30, 0x4a, 0xff}, color.RGBA{0xff, 0xd4, 0x5e, 0xff}

// game is the ebiten.Game.
type game struct {
	world    *world.World
	hero     world.Hero
	clock    *tick.Clock
	renderer ebitengine.Renderer
	pointers []pointer.State
	use      bool // E was pressed, and no step has seen it yet
	savePath string

	font        *font
	notice      string
	noticeUntil time.Time
	share       meter
}

func newGame(hero world.Hero, enemies int, textures []*ebiten.Image, savePath string) *game {
	// A user's hero is drawn far smaller than its pictures.
	materials := slices.Repeat([]ebitengine.Material{{Filter: ebiten.FilterLinear, Mipmaps: true}}, len(textures))
	materials[0].Mipmaps = false
	return &game{
		world: world.New(hero, enemies), hero: hero, clock: tick.NewClock(time.Second/world.Rate, 4),
		renderer: ebitengine.Renderer{Textures: textures, Materials: materials},
		savePath: savePath, font: newFont(),
		notice: "Press E to take the wand. The circle keeps the mushrooms out.", noticeUntil: time.Now().Add(5 * time.Second),
	}
}

func (g *game) Layout(int, int) (width, height int) { return world.Width, world.Height }

func (g *game) Update() error {
	switch {
	case inpututil.IsKeyJustPressed(ebiten.KeyK):
		g.report("Saved", g.save())
	case inpututil.IsKeyJustPressed(ebiten.KeyL):
		g.report("Loaded", g.load())
	}
	g.use = g.use || inpututil.IsKeyJustPressed(ebiten.KeyE)
	g.pointers = ebitengine.AppendPointers(g.pointers[:0])

	began := time.Now()
	g.world.Point(g.pointers)
	if steps := g.clock.Steps(began); ebiten.IsKeyPressed(ebiten.KeyR) {
		g.world.Rewind(2 * steps)
		g.world.Look(1)
		g.notice, g.noticeUntil = "« Rewinding", began.Add(time.Second/10)
	} else {
		for range steps {
			g.world.Step(g.input())
		}
		g.world.Look(g.clock.Blend())
	}
	g.share.add(began)
	return nil
}

func (g *game) input() world.Input {
	held := func(key, other ebiten.Key) float32 {
		if ebiten.IsKeyPressed(key) || ebiten.IsKeyPressed(other) {
			return 1
		}
		return 0
	}
	input := g.world.TakeInput()
	input.Walk.X = held(ebiten.KeyD, ebiten.KeyRight) - held(ebiten.KeyA, ebiten.KeyLeft)
	input.Walk.Y = held(ebiten.KeyS, ebiten.KeyDown) - held(ebiten.KeyW, ebiten.KeyUp)
	input.Use, g.use = g.use, false
	// With no keys, a finger leads the hero, who picks up the wand on his way.
	if input.Fire && len(ebiten.AppendTouchIDs(nil)) > 0 {
		input.Walk, input.Use = input.Aim.Sub(g.world.Graph.Position(g.world.Hero)), !g.world.Armed()
	}
	return input
}

func (g *game) Draw(screen *ebiten.Image) {
	w := g.world
	screen.Fill(seaColor)
	g.renderer.DrawMesh(screen, &w.View)
	g.renderer.DrawMesh(screen, &w.MinimapView)

	write := func(panel affine.Vec, x, y float32, c color.Color, text string) {
		g.font.draw(screen, text, panel.Add(affine.Vec{X: x, Y: y}), c)
	}
	write(world.StatusAt, 16, 30, gold, fmt.Sprintf("Mushrooms popped: %d", w.Score))
	write(world.StatusAt, 16, 84, color.White, fmt.Sprintf("%d mushrooms, %d nodes", w.Enemies, w.Graph.Len()))
	write(world.StatusAt, 16, 108, color.White, fmt.Sprintf("planner: %v, kernel: %s", w.Stats.Strategy, scenegraph.Kernel()))
	write(world.StatusAt, 16, 132, color.White, g.share.text)
	write(world.KeysAt, 465-g.font.width(keys)/2, 22, color.White, keys)
	write(world.ButtonAt, 24, 23, ink, "500 more mushrooms")
	if time.Now().Before(g.noticeUntil) {
		write(world.KeysAt, 466-g.font.width(g.notice)/2, -13, ink, g.notice)
		write(world.KeysAt, 465-g.font.width(g.notice)/2, -14, color.White, g.notice)
	}
}

// meter averages the time that the world takes, which is nearly all the library's.
type meter struct {
	since time.Time
	spent time.Duration
	text  string
}

func (m *meter) add(began time.Time) {
	if m.since.IsZero() {
		m.since = began
	}
	m.spent += time.Since(began)
	if passed := time.Since(m.since); passed > time.Second/2 {
		*m = meter{since: time.Now(), text: fmt.Sprintf("downhill: %d%% of a frame", 100*m.spent/passed)}
	}
}
