package pointer

import (
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

// cursor is a pointer as the last update left it, with the route to what is under it.
type cursor struct {
	route
	buttons Buttons
	taken   Buttons // those of buttons that Update keeps from the routers behind
	gone    bool
}

// hover is a node that has heard Enter and no Leave. Only a restore makes the flags differ.
type hover struct {
	id      ID
	node    scenegraph.Node
	now     bool // by the events that were really sent
	inGraph bool // by those whose effects the graph still has
}

func (r *Router) cursor(id ID) *cursor {
	for _, c := range r.cursors {
		if c.id == id {
			return c
		}
	}
	return nil
}

// cursorFor returns the cursor of a pointer. One that is new, or has come back, starts at at.
func (r *Router) cursorFor(id ID, at affine.Vec) *cursor {
	c := r.cursor(id)
	if c == nil {
		c = extend(&r.cursors)
	} else if !c.gone {
		return c
	}
	*c = cursor{route: route{spot: spot{id: id, at: at}, listeners: c.listeners[:0]}}
	return c
}

// pick finds the route to what is under c.
func (r *Router) pick(c *cursor, cameras []render.Camera) {
	front := -1
	for place := len(cameras) - 1; place >= 0; place-- {
		camera := &cameras[place]
		if !camera.Viewport.Contains(c.at) || !r.usable(camera) {
			continue
		}
		front = max(front, place)
		r.hits = r.scene.Pick(r.hits[:0], *camera, c.at, r.hitTest)
		if target, found := r.firstTarget(r.hits); found {
			r.trace(&c.route, target)
			c.camera, c.cameraPlace = *camera, place
			return
		}
	}
	if front >= 0 {
		c.camera, c.cameraPlace = cameras[front], front
	}
	if root := r.graph.Root(); front >= 0 && (lineage{}).with(r.settings.Get(root)).takesEvents() {
		r.trace(&c.route, root)
	} else {
		c.clear()
	}
}

// lineage is what a node and its ancestors say about being a target.
type lineage struct{ handled, passThrough bool }

func (l lineage) with(s setting) lineage {
	return lineage{l.handled || s.handlers != nil, l.passThrough || s.passThrough}
}

func (l lineage) takesEvents() bool { return l.handled && !l.passThrough }

// firstTarget returns the front hit that takes events.
func (r *Router) firstTarget(hits []render.Hit) (scenegraph.Node, bool) {
	defer clear(r.lineages)
	for _, hit := range hits {
		if r.lineageOf(hit.Node).takesEvents() {
			return hit.Node, true
		}
	}
	return scenegraph.Node{}, false
}

// lineageOf keeps the ancestors' too, so that many hits deep in a tree do not each climb to the root.
func (r *Router) lineageOf(n scenegraph.Node) (l lineage) {
	path := r.path[:0]
	for ; r.graph.Alive(n); n = r.graph.Parent(n) {
		if above, known := r.lineages[n]; known {
			l = above
			break
		}
		path = append(path, n)
	}
	for _, n := range slices.Backward(path) {
		l = l.with(r.settings.Get(n))
		r.lineages[n] = l
	}
	r.path = path
	return l
}

// updateHovers sends Leave and Enter, so that the nodes on c's route are the entered ones.
func (r *Router) updateHovers(c *cursor) {
	for i := len(r.hovers) - 1; i >= 0; i-- {
		h := &r.hovers[i]
		if h.id == c.id && (h.now || h.inGraph) && (c.find(h.node) < 0 || !r.listens(h.node, Enter|Leave)) {
			h.now, h.inGraph = false, false
			r.tell(c, h.node, Leave)
		}
	}
	for i := len(c.listeners) - 1; i >= 0; i-- {
		if n := c.listeners[i].node; r.listens(n, Enter|Leave) {
			if h := r.hover(c.id, n); !h.now || !h.inGraph {
				h.now, h.inGraph = true, true
				r.tell(c, n, Enter)
			}
		}
	}
}

// hover returns the record of a pointer over a node, which it adds if there is none.
func (r *Router) hover(id ID, n scenegraph.Node) *hover {
	i := slices.IndexFunc(r.hovers, func(h hover) bool { return h.id == id && h.node == n })
	if i < 0 {
		i, r.hovers = len(r.hovers), append(r.hovers, hover{id: id, node: n})
	}
	return &r.hovers[i]
}

func (r *Router) hoversAny(id ID) bool {
	return slices.ContainsFunc(r.hovers, func(h hover) bool { return h.id == id })
}

// tell sends an event to n alone.
func (r *Router) tell(c *cursor, n scenegraph.Node, kind Kind) {
	r.scratch.spot = c.spot
	r.sendTo(n, n, Event{Kind: kind})
}

// sendTo sends an event to n alone, from the spot of the scratch route.
func (r *Router) sendTo(n, target scenegraph.Node, e Event) {
	way := &r.scratch
	way.target, way.listeners = target, append(way.listeners[:0], listener{node: n})
	r.send(way, e)
}
