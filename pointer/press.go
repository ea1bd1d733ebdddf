package pointer

import (
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

// press is a button that is down, with the route that it went down on.
type press struct {
	route
	serial   uint64
	button   Buttons
	from     affine.Vec      // where it began, or where the last Drag was
	heir     scenegraph.Node // asked for by Capture
	dragging bool
	ended    bool
	ending   bool // some of its nodes have yet to hear that it has ended
}

func (r *Router) beginPress(c *cursor, button Buttons) {
	// If a handler has just taken the target away, the press is not for what that uncovered.
	if !r.attached(c.target) {
		return
	}
	r.serial++
	p := extend(&r.presses)
	*p = press{route: p.route, serial: r.serial, button: button, from: c.at}
	p.copyFrom(&c.route)
	for i := range p.listeners {
		r.takeHold(p, &p.listeners[i])
	}
	r.sendPress(p, Press, affine.Vec{})
}

func (r *Router) takeHold(p *press, l *listener) {
	if r.graph.Alive(l.node) {
		l.grab, _ = r.toLocal(&p.spot, l.node)
	}
}

func (r *Router) attached(n scenegraph.Node) bool { return r.graph.Alive(n) && r.graph.Attached(n) }

func (r *Router) continuePress(p *press, c *cursor, cameras []render.Camera) {
	p.at = c.at
	if p.cameraPlace < len(cameras) {
		p.camera = cameras[p.cameraPlace]
	}
	wantsDrag := func(l listener) bool { return r.listens(l.node, anyDrag) }
	if !p.dragging && r.attached(p.target) && p.at.Distance(p.from) > r.threshold && slices.ContainsFunc(p.listeners, wantsDrag) {
		p.dragging = true
		r.sendPress(p, DragStart, affine.Vec{})
	}
	if p.dragging && r.attached(p.target) {
		moved := p.at.Sub(p.from)
		p.from = p.at
		r.sendPress(p, Drag, moved)
	}
	if !r.attached(p.target) {
		r.endPress(p, true)
	} else if c.buttons&p.button == 0 {
		r.endPress(p, false)
		if !p.dragging {
			r.click(p, c)
		}
	}
}

// sendPress sends an event during which a handler may capture the press.
func (r *Router) sendPress(p *press, kind Kind, delta affine.Vec) {
	r.send(&p.route, Event{Kind: kind, Button: p.button, Delta: delta, press: p})
	if heir := p.heir; heir != (scenegraph.Node{}) {
		p.heir = scenegraph.Node{}
		r.handOver(p, heir)
	}
}

// handOver gives p another target.
func (r *Router) handOver(p *press, heir scenegraph.Node) {
	left := extend(&r.presses)
	*left = press{route: left.route, serial: p.serial, button: p.button, dragging: p.dragging}
	left.copyFrom(&p.route)
	r.trace(&p.route, heir)
	for i := range p.listeners {
		if old := left.find(p.listeners[i].node); old >= 0 {
			p.listeners[i] = left.listeners[old]
			left.listeners = slices.Delete(left.listeners, old, old+1)
		} else {
			r.takeHold(p, &p.listeners[i])
		}
	}
	r.endPress(left, true)
}

func (r *Router) endPress(p *press, canceled bool) {
	p.ended, p.ending = true, true
	if p.dragging {
		r.send(&p.route, Event{Kind: DragEnd, Button: p.button, Canceled: canceled})
	}
	r.send(&p.route, Event{Kind: Release, Button: p.button, Canceled: canceled})
	p.ending = false
}

// click sends Click along what the routes of the press and of its pointer share.
func (r *Router) click(p *press, c *cursor) {
	if !r.attached(p.target) {
		return
	}
	p.listeners = slices.DeleteFunc(p.listeners, func(l listener) bool { return c.find(l.node) < 0 })
	if p.target != c.target && len(p.listeners) > 0 {
		p.target = p.listeners[0].node
	}
	r.send(&p.route, Event{Kind: Click, Button: p.button})
}

func (r *Router) cancelPresses(c *cursor) {
	for _, p := range r.presses {
		if p.id == c.id && !p.ended {
			r.endPress(p, true)
		}
	}
}
