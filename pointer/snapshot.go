package pointer

import (
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

// told is what the handlers had been told when a snapshot was taken.
type told struct {
	hovers []hover
	holds  []hold
}

// hold is a node that a press has reached, and that has yet to hear of its end.
type hold struct {
	spot
	serial       uint64
	button       Buttons
	node, target scenegraph.Node
	dragging     bool
}

func (r *Router) snapshot(into *told) {
	into.hovers = into.hovers[:0]
	for _, h := range r.hovers {
		if h.inGraph {
			into.hovers = append(into.hovers, h)
		}
	}
	into.holds = append(into.holds[:0], r.owed...)
	for _, p := range r.presses {
		if p.ended && !p.ending {
			continue
		}
		for _, l := range p.listeners {
			into.holds = append(into.holds, hold{p.spot, p.serial, p.button, l.node, p.target, p.dragging})
		}
	}
}

// restore may run inside a handler, so it moves nothing that a loop may be reading.
func (r *Router) restore(from *told) {
	r.forgetDeadNodes()
	for i := range r.hovers {
		r.hovers[i].inGraph = false
	}
	for _, h := range from.hovers {
		if r.graph.Alive(h.node) {
			r.hover(h.id, h.node).inGraph = true
			if r.cursor(h.id) == nil {
				r.cursorFor(h.id, affine.Vec{}).gone = true
			}
		}
	}
	r.owed = r.owed[:0]
	for _, h := range from.holds {
		goesOn := func(p *press) bool { return p.serial == h.serial && !p.ended && p.find(h.node) >= 0 }
		if r.graph.Alive(h.node) && !slices.ContainsFunc(r.presses, goesOn) {
			r.owed = append(r.owed, h)
		}
	}
}

// forgetDeadNodes drops the handles that a restore has killed, since it will give them to other nodes.
func (r *Router) forgetDeadNodes() {
	forget := func(n *scenegraph.Node) {
		if !r.graph.Alive(*n) {
			*n = scenegraph.Node{}
		}
	}
	forgetOn := func(way *route) {
		forget(&way.target)
		for i := range way.listeners {
			forget(&way.listeners[i].node)
		}
	}
	forget(&r.event.Target)
	forget(&r.event.Over)
	forgetOn(&r.scratch)
	for i := range r.hovers {
		forget(&r.hovers[i].node)
	}
	for _, c := range r.cursors {
		forgetOn(&c.route)
	}
	for _, p := range r.presses {
		forgetOn(&p.route)
		forget(&p.heir)
	}
}

// endRestoredPresses tells nodes that a restore took back to the middle of a press that it is over.
func (r *Router) endRestoredPresses() {
	// A handler that restores renews the list, so the count is fixed beforehand.
	for left := 2 * len(r.owed); left > 0 && len(r.owed) > 0; left-- {
		h, kind := r.owed[0], Release
		if h.dragging {
			r.owed[0].dragging, kind = false, DragEnd
		} else {
			r.owed = slices.Delete(r.owed, 0, 1)
		}
		r.scratch.spot = h.spot
		r.sendTo(h.node, h.target, Event{Kind: kind, Button: h.button, Canceled: true})
	}
}
