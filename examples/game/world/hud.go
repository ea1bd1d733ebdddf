package world

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/examples/game/art"
	"github.com/downhill/downhill/render"
)

// The groups that a camera can leave out.
const closeUp, onMinimap = 1, 2

// The top left corners of the HUD's parts.
var (
	StatusAt = vec(16, 16)
	MapAt    = vec(Width-212, 16)
	ButtonAt = vec(Width-212, 222)
	KeysAt   = vec((Width-art.Keys.Bounds.Max.X)/2, Height-50)
)

var minimap = render.Camera{
	Viewport: affine.Rect{Min: MapAt.Add(vec(8, 8)), Max: MapAt.Add(vec(188, 188))},
	Center:   vec(mapSize/2, mapSize/2),
	Zoom:     180.0 / mapSize,
	Without:  closeUp,
}

var white = render.Tint{R: 1, G: 1, B: 1}

func (w *World) addHUD() {
	w.Panels = w.add(w.Graph.Root(), affine.Vec{})
	w.Scene.SetScreenSpace(w.Panels, true)
	w.Scene.SetGroups(w.Panels, closeUp)
	w.addSprite(w.Panels, MapAt, art.MapFrame)
	w.addSprite(w.Panels, KeysAt, art.Keys)
	w.Button = w.addSprite(w.Panels, ButtonAt, art.Button)

	trough := w.addSprite(w.addSprite(w.Panels, StatusAt, art.Status), vec(16, 44), art.Bar)
	w.Scene.SetOwnColor(trough, white, 0.2)
	w.HealthBar = w.addSprite(trough, affine.Vec{}, art.Bar)
	w.Scene.SetTint(w.HealthBar, render.Tint{R: 1, G: 0.42, B: 0.45})
}
