package main

import (
	"errors"
	"fmt"
	"image/color"
	"io/fs"
	"log"
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/downhill/downhill/ebitengine"
	"github.com/downhill/downhill/examples/game/world"
	"github.com/downhill/downhill/pointer"
	"github.com/downhill/downhill/tick"
)

var seaColor = color.RGBA{0x3a, 0xa9, 0xc9, 0xff}

// game is the ebiten.Game.
type game struct {
	world    *world.World
	hero     world.Hero
	hud      *hud
	clock    *tick.Clock
	renderer ebitengine.Renderer
	savePath string
	spent    time.Duration // on the world in a frame, on average; nearly all of it is the library's

	pointers               []pointer.State
	use, summon, rewinding bool // The first two last until a step has seen them.
}

func newGame(hero world.Hero, enemies int, textures []*ebiten.Image, savePath string) *game {
	// A user's hero is drawn far smaller than its pictures.
	materials := slices.Repeat([]ebitengine.Material{{Filter: ebiten.FilterLinear, Mipmaps: true}}, len(textures))
	materials[0].Mipmaps = false
	w, island := world.New(hero, enemies), ebiten.NewImage(world.MapSide, world.MapSide)
	g := &game{
		world: w, hero: hero, hud: newHUD(uint32(len(textures))), clock: tick.NewClock(time.Second/world.Rate, 4),
		renderer: ebitengine.Renderer{Textures: append(textures, island), Materials: materials}, savePath: savePath,
	}
	island.Fill(seaColor)
	g.renderer.Draw(island, w.Scene, world.MapCamera) // The minimap's picture is the same in every game.
	g.hud.router.On(g.hud.button, pointer.Click, func(*pointer.Event) { g.summon = true })
	g.hud.notify("Press E to take the wand. The circle keeps the mushrooms out.", 5*time.Second)
	return g
}

func (g *game) Layout(int, int) (width, height int) { return world.Width, world.Height }

func (g *game) Update() error {
	switch {
	case typed(ebiten.KeyK):
		g.report("Saved", g.save())
	case typed(ebiten.KeyL):
		g.report("Loaded", g.load())
	}
	g.use = g.use || typed(ebiten.KeyE)
	g.rewinding = typed(ebiten.KeyR) || g.rewinding && ebiten.IsKeyPressed(ebiten.KeyR)
	g.pointers = ebitengine.AppendPointers(g.pointers[:0])

	began := time.Now()
	g.world.Point(g.hud.router.Update(g.pointers, g.hud.camera))
	if steps := g.clock.Steps(began); g.rewinding {
		g.use, g.summon = false, false
		g.world.Rewind(2 * steps)
		g.world.Look(1)
		g.hud.notify("« Rewinding", time.Second/10)
	} else {
		for range steps {
			g.step()
		}
		g.world.Look(g.clock.Blend())
	}
	g.spent += (time.Since(began) - g.spent) / 64
	return nil
}

func (g *game) step() {
	w := g.world
	input, deaths := w.TakeInput(), w.Deaths
	input.Walk = vec(held(ebiten.KeyD, ebiten.KeyRight)-held(ebiten.KeyA, ebiten.KeyLeft), held(ebiten.KeyS, ebiten.KeyDown)-held(ebiten.KeyW, ebiten.KeyUp))
	input.Use, input.Summon, g.use, g.summon = g.use, g.summon, false, false
	// With no keys, a finger leads the hero, who picks up the wand on his way.
	if input.Fire && len(ebiten.AppendTouchIDs(nil)) > 0 {
		input.Walk, input.Use = input.Aim.Sub(w.Graph.Position(w.Hero)), !w.Armed()
	}
	w.Step(input)
	if w.Deaths > deaths {
		g.hud.notify("The mushrooms got you. Hold R to take it back.", 4*time.Second)
	} else if input.Summon && w.Enemies == world.MaxEnemies {
		g.hud.notify(fmt.Sprintf("The island is full: it has room for %d mushrooms.", world.MaxEnemies), 3*time.Second)
	}
}

// isShortcut reports whether keys are meant for the browser or the desktop.
func isShortcut() bool {
	return ebiten.IsKeyPressed(ebiten.KeyControl) || ebiten.IsKeyPressed(ebiten.KeyMeta) || ebiten.IsKeyPressed(ebiten.KeyAlt)
}

func typed(key ebiten.Key) bool { return inpututil.IsKeyJustPressed(key) && !isShortcut() }

func held(key, other ebiten.Key) float32 {
	if (ebiten.IsKeyPressed(key) || ebiten.IsKeyPressed(other)) && !isShortcut() {
		return 1
	}
	return 0
}

func (g *game) Draw(screen *ebiten.Image) {
	screen.Fill(seaColor)
	g.renderer.DrawMesh(screen, &g.world.View)
	g.hud.show(g.world, 100*g.spent.Seconds()*ebiten.ActualFPS())
	g.renderer.Draw(screen, g.hud.scene, g.hud.camera)
}

func (g *game) save() error {
	data, err := g.world.Save()
	if err != nil {
		return err
	}
	return writeSave(g.savePath, data)
}

func (g *game) load() error {
	data, err := readSave(g.savePath)
	if errors.Is(err, fs.ErrNotExist) {
		return errors.New("no game has been saved")
	} else if err != nil {
		return err
	}
	loaded, err := world.Load(data, g.hero)
	if err == nil {
		g.world = loaded
	}
	return err
}

// report says on the screen and in the log how saving or loading went.
func (g *game) report(notice string, err error) {
	if err != nil {
		notice = "Failed: " + err.Error()
	}
	g.hud.notify(notice, 3*time.Second)
	w := g.world
	at := w.Graph.Position(w.Hero)
	log.Printf("%s (step %d, hero at %.0f %.0f, score %d, %d mushrooms, armed %t)", notice, w.Steps, at.X, at.Y, w.Score, w.Enemies, w.Armed())
}
