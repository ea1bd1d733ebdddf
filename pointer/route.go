package pointer

import (
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

// spot is where a pointer is, and the camera that it looks through.
type spot struct {
	id          ID
	at          affine.Vec
	camera      render.Camera
	cameraPlace int
}

// route is the way that an event takes.
type route struct {
	spot
	target    scenegraph.Node
	listeners []listener // the target and its ancestors, as far as they have handlers, the root last
}

type listener struct {
	node  scenegraph.Node
	grab  affine.Vec // where a press took hold of node, in its own space
	moves bool       // MoveNode moves node for this press, and for no other
}

func (way *route) clear() { way.target, way.listeners = scenegraph.Node{}, way.listeners[:0] }

func (way *route) copyFrom(other *route) {
	way.spot, way.target, way.listeners = other.spot, other.target, append(way.listeners[:0], other.listeners...)
}

func (way *route) find(n scenegraph.Node) int {
	return slices.IndexFunc(way.listeners, func(l listener) bool { return l.node == n })
}

// trace makes way lead to target.
func (r *Router) trace(way *route, target scenegraph.Node) {
	way.target, way.listeners = target, way.listeners[:0]
	for n := target; r.graph.Alive(n); n = r.graph.Parent(n) {
		if r.settings.Get(n).handlers != nil {
			way.listeners = append(way.listeners, listener{node: n})
		}
	}
}

// listens reports whether n is alive and has a handler for one of kinds.
func (r *Router) listens(n scenegraph.Node, kinds Kind) bool {
	if !r.graph.Alive(n) {
		return false
	}
	h := r.settings.Get(n).handlers
	return h != nil && h.kinds&kinds != 0
}

// send takes an event down a route and up again.
func (r *Router) send(way *route, e Event) {
	e.Target, e.Over = way.target, r.Hovered(way.id)
	// A restore changes the listeners in place, so each is read when its turn comes.
	for i := len(way.listeners) - 1; i >= 0 && !e.stopped; i-- {
		r.call(&way.spot, way.listeners[i], down, &e)
	}
	for i := 0; i < len(way.listeners) && !e.stopped; i++ {
		r.call(&way.spot, way.listeners[i], up, &e)
	}
}

// call gives a copy of e to one handler, if there is one.
func (r *Router) call(from *spot, to listener, when phase, e *Event) {
	if !r.listens(to.node, e.Kind) {
		return
	}
	handler := r.settings.Get(to.node).handlers.of[when][e.Kind.first()]
	if handler == nil {
		return
	}
	given := &r.event
	*given = *e
	given.router, given.Node = r, to.node
	given.Pointer, given.Camera, given.Screen, given.World = from.id, from.cameraPlace, from.at, from.camera.ToWorld(from.at)
	given.Local, _ = r.toLocal(from, to.node)
	handler(given)
	e.stopped, e.Target, e.Over = given.stopped, given.Target, given.Over
}

func (r *Router) toLocal(from *spot, n scenegraph.Node) (affine.Vec, bool) {
	if !r.usable(&from.camera) {
		return affine.Vec{}, false
	}
	local, ok := affine.Translate(from.at).RelativeTo(r.scene.ScreenMatrix(from.camera, n))
	return local.Offset(), ok
}

// usable is false once a handler has removed the camera's anchor.
func (r *Router) usable(camera *render.Camera) bool {
	return camera.Anchor == scenegraph.Node{} || r.graph.Alive(camera.Anchor)
}
