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
			g.Remove(g.LastChild(n))
			g.SetScale(n, g.Scale(g.FirstChild(n)))
			g.SetScale(g.FirstChild(n), vec(1, 1))
			must(g.Reparent(n, w.Crowd))
		}
	}
}
