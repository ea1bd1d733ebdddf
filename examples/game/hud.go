package main

import (
	"bytes"
	"fmt"
	"time"

	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"golang.org/x/image/font/gofont/gomedium"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/ebitengine"
	"github.com/downhill/downhill/examples/game/art"
	"github.com/downhill/downhill/examples/game/world"
	"github.com/downhill/downhill/pointer"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

const keys = "WASD  walk      E  take or drop the wand      Mouse  aim, fire, drag crates      Wheel  zoom      Hold R  rewind      K  save      L  load"

// The top left corners of the HUD's parts.
var statusAt, mapAt, buttonAt = vec(16, 16), vec(world.Width-212, 16), vec(world.Width-212, 222)

// hud has a graph of its own, so it is neither saved nor rewound.
type hud struct {
	graph  *scenegraph.Graph
	scene  *render.Scene
	router *pointer.Router
	camera render.Camera
	face   *text.GoTextFace
	dots   world.Dots

	score, health, details, button, notice scenegraph.Node
	noticeUntil                            time.Time
}

func newHUD(mapTexture uint32) *hud {
	g := scenegraph.New()
	scene := render.NewScene(g)
	font, _ := text.NewGoTextFaceSource(bytes.NewReader(gomedium.TTF)) // It is built in.
	h := &hud{
		graph: g, scene: scene, router: pointer.NewRouter(g, scene), camera: render.NewCamera(world.Width, world.Height),
		face: &text.GoTextFace{Source: font, Size: 15},
	}
	status := h.addPanel(g.Root(), statusAt, vec(300, 150), art.Panel)
	h.score, h.details = h.add(status, vec(16, 15)), h.add(status, vec(16, 69))
	scene.SetTint(h.score, render.Tint{R: 1, G: 0.83, B: 0.37})
	trough := h.addPanel(status, vec(16, 44), vec(268, 12), art.Bar)
	scene.SetOwnColor(trough, render.Tint{R: 1, G: 1, B: 1}, 0.2)
	h.health = h.addPanel(trough, affine.Vec{}, vec(268, 12), art.Bar)
	scene.SetTint(h.health, render.Tint{R: 1, G: 0.42, B: 0.45})

	frame, mapBox := h.addPanel(g.Root(), mapAt, vec(196, 196), art.Panel), world.MapCamera.Viewport
	island, dots := h.add(frame, vec(8, 8)), h.add(frame, vec(8, 8))
	g.SetBounds(island, mapBox)
	scene.SetTexture(island, mapTexture)
	scene.SetRegion(island, mapBox)
	g.SetBounds(dots, mapBox)
	scene.SetContent(dots, &h.dots)

	h.button = h.addPanel(g.Root(), buttonAt, vec(196, 38), art.Button)
	h.router.On(h.button, pointer.Enter, func(e *pointer.Event) { scene.SetTint(e.Node, world.Highlight) })
	h.router.On(h.button, pointer.Leave, func(e *pointer.Event) { scene.SetTint(e.Node, render.Tint{R: 1, G: 1, B: 1}) })
	caption := h.add(h.button, vec(98, 8))
	scene.SetTint(caption, render.Tint{R: 0.2, G: 0.19, B: 0.29})
	h.write(caption, "500 more mushrooms", text.AlignCenter)

	h.setBanner(h.addBanner(world.Height-50), keys)
	h.notice = h.addBanner(world.Height - 92)
	h.router.SetPassThrough(h.notice, true)
	return h
}

func (h *hud) add(parent scenegraph.Node, at affine.Vec) scenegraph.Node {
	return h.graph.Add(parent, affine.Translate(at))
}

// addPanel adds a box with round corners, which keeps presses from the world.
func (h *hud) addPanel(parent scenegraph.Node, at, size affine.Vec, sprite art.Sprite) scenegraph.Node {
	n, half := h.add(parent, at), sprite.Region.Size().Mul(0.5).Sub(vec(1, 1))
	h.graph.SetBounds(n, affine.Rect{Max: size})
	h.scene.SetRegion(n, sprite.Region)
	h.scene.SetContent(n, render.NineSlice{Left: half.X, Top: half.Y, Right: half.X, Bottom: half.Y, Scale: vec(1.0/art.Density, 1.0/art.Density)})
	h.router.On(n, pointer.Press, (*pointer.Event).Stop)
	return n
}

// addBanner adds a centred panel for a line of text.
func (h *hud) addBanner(top float32) scenegraph.Node {
	banner := h.addPanel(h.graph.Root(), vec(world.Width/2, top), affine.Vec{}, art.Panel)
	h.add(banner, vec(0, 8))
	return banner
}

func (h *hud) setBanner(banner scenegraph.Node, line string) {
	half := float32(text.AdvanceAt(line, len(line), h.face)/2) + 18
	h.graph.SetBounds(banner, affine.Rect{Min: vec(-half, 0), Max: vec(half, 34)})
	h.write(h.graph.FirstChild(banner), line, text.AlignCenter)
}

func (h *hud) write(n scenegraph.Node, words string, align text.Align) {
	ebitengine.SetLabel(h.scene, n, ebitengine.Label{Text: words, Face: h.face, Layout: text.LayoutOptions{LineSpacing: 24, PrimaryAlign: align}})
}

// notify shows a line for a while.
func (h *hud) notify(line string, duration time.Duration) {
	h.setBanner(h.notice, line)
	h.noticeUntil = time.Now().Add(duration)
}

// show makes the HUD tell of a world.
func (h *hud) show(w *world.World, percent float64) {
	h.dots.World = w
	h.write(h.score, fmt.Sprint("Mushrooms popped: ", w.Score), text.AlignStart)
	h.write(h.details, fmt.Sprintf("%d mushrooms, %d nodes\nplanner: %v, kernel: %s\ndownhill: %.0f%% of a frame",
		w.Enemies, w.Graph.Len(), w.Stats.Strategy, scenegraph.Kernel(), percent), text.AlignStart)
	h.graph.SetBounds(h.health, affine.Rect{Max: vec(268*w.Health, 12)})
	h.graph.SetVisible(h.notice, time.Now().Before(h.noticeUntil))
}

func vec(x, y float32) affine.Vec { return affine.Vec{X: x, Y: y} }
