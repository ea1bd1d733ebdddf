package world

import (
	"slices"

	"github.com/downhill/downhill/scenegraph"
)

// upgrade converts a game that was saved when each tile, each dot of the minimap and each part
// of the HUD was a node, and a mushroom was a node with its figure beneath it.
func (w *World) upgrade() {
	g := w.Graph
	for n := range g.Children(g.Root()) {
		if _, isFence := w.bodies.Get(n); !isFence && !slices.Contains([]scenegraph.Node{w.Things, w.Shots, w.Eye}, n) {
			g.Remove(n)
		}
	}
	w.addBackdrop()
	w.addCrowd()
	g.Remove(g.LastChild(w.Hero))
	for n := range g.Children(w.Things) {
		if w.actors.Get(n).Kind == enemy {
			figure := g.FirstChild(n)
			mushroom := w.addEnemy(w.animator.Rig(figure), g.Position(n), w.animator.Layer(figure, 0).Time())
			g.SetScale(mushroom, g.Scale(figure))
			w.actors.Set(mushroom, w.actors.Get(n))
			g.Remove(n)
		}
	}
}
