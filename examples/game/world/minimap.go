package world

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/examples/game/art"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

// MapSide is the side of the minimap, in pixels.
const MapSide = 180

// closeUp is the group of all that the minimap's picture leaves out.
const closeUp = 1

// MapCamera sees the whole island, without those who walk on it.
var MapCamera = render.Camera{
	Viewport: affine.Rect{Max: vec(MapSide, MapSide)}, Center: vec(mapSize/2, mapSize/2), Zoom: float32(MapSide) / mapSize, Without: closeUp,
}

// Dots is a content that marks the mushrooms and the hero on the minimap.
type Dots struct {
	World  *World
	places []affine.Vec
}

// Emit gives out a dot for each.
func (d *Dots) Emit(_ scenegraph.Node, out *render.Emitter) {
	if !out.Drawing() {
		return
	}
	g := d.World.Graph
	d.places = d.places[:0]
	for n := range g.Children(d.World.Crowd) {
		d.places = append(d.places, g.Position(n))
	}
	out.SetTransform(MapCamera.Matrix())
	out.SetColor(render.Tint{R: 0.85, G: 0.25, B: 0.25}, 1)
	out.Quads(&render.Pieces{Count: len(d.places), Positions: d.places, Bounds: smallDot, Regions: dotRegion})
	out.SetColor(render.Tint{R: 0.1, G: 0.3, B: 1}, 1)
	hero := g.Position(d.World.Hero)
	out.Quad(affine.Rect{Min: hero.Sub(vec(100, 100)), Max: hero.Add(vec(100, 100))}, art.Dot.Region)
}

var smallDot, dotRegion = []affine.Rect{{Min: vec(-14, -14), Max: vec(14, 14)}}, []affine.Rect{art.Dot.Region}
