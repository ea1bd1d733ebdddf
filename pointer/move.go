package pointer

import (
	"iter"

	"github.com/downhill/downhill/scenegraph"
)

// MoveNode is a handler for [Drag] that keeps the point at which the event's Node was pressed
// under the pointer, whatever the camera and the node's ancestors do. It stops the event, so
// that they are not dragged too, and leaves a node that is scaled flat where it is.
//
// Of several pointers on one node, the first to drag moves it. When that lets go, the next
// goes on from where the node is.
func MoveNode(e *Event) {
	if e.Kind != Drag {
		return
	}
	e.Stop()
	r, p := e.router, e.press
	place := p.find(e.Node)
	if place < 0 {
		return
	}
	hold := &p.listeners[place]
	for _, other := range r.otherHolds(p, e.Node) {
		if other.moves {
			r.takeHold(p, hold)
			return
		}
	}
	hold.moves = true
	r.moveUnder(&p.spot, hold)
	for otherPress, other := range r.otherHolds(p, e.Node) {
		r.takeHold(otherPress, other)
	}
}

// otherHolds yields the presses besides p that have hold of n.
func (r *Router) otherHolds(p *press, n scenegraph.Node) iter.Seq2[*press, *listener] {
	return func(yield func(*press, *listener) bool) {
		for _, other := range r.presses {
			if i := other.find(n); i >= 0 && other != p && !other.ended && !yield(other, &other.listeners[i]) {
				return
			}
		}
	}
}

// moveUnder moves a node so that the point at which it is held lies under a pointer.
func (r *Router) moveUnder(pointer *spot, hold *listener) {
	n := hold.node
	// A node that glides between steps would trail the pointer, and overshoot in catching up.
	r.scene.Teleport(n)
	local, ok := r.toLocal(pointer, n)
	if !ok {
		return
	}
	toParent := r.graph.Local(n)
	if parent := r.graph.Parent(n); r.graph.Inherit(n) == scenegraph.InheritPosition && r.graph.Alive(parent) {
		toParent, _ = r.scene.ScreenMatrix(pointer.camera, n).RelativeTo(r.scene.ScreenMatrix(pointer.camera, parent)) // It is zero if there is none.
	}
	r.graph.SetPosition(n, r.graph.Position(n).Add(toParent.ApplyVector(local.Sub(hold.grab))))
}
