package pointer

import (
	"fmt"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

// Router sends the events of any number of pointers to the nodes of one scene. It is for one
// goroutine at a time. Like the graph's own calls, those here panic on a dead node.
type Router struct {
	graph      *scenegraph.Graph
	scene      *render.Scene
	attachment *scenegraph.Attachment
	settings   *scenegraph.Column[setting]
	hitTest    func(render.Hit) bool
	threshold  float32

	cursors []*cursor
	hovers  []hover
	presses []*press // those beyond the length are kept for reuse
	serial  uint64   // of the last press
	owed    []hold   // presses that a restore brought back after they had ended

	updating bool
	event    Event
	left     []State // what Update returns
	hits     []render.Hit
	scratch  route
	lineages map[scenegraph.Node]lineage // empty between picks
	path     []scenegraph.Node
}

// setting is what was set for one node.
type setting struct {
	handlers    *handlers
	passThrough bool
}

type phase int

const (
	down phase = iota
	up
)

// handlers is never changed once a node has it, since clones and snapshots share it.
type handlers struct {
	kinds Kind // that have a handler in either phase
	of    [2][len(kindNames)]Handler
}

// NewRouter returns a router for a scene of g, in which no node has a handler yet. It lives
// as long as g, unless it is closed.
func NewRouter(g *scenegraph.Graph, scene *render.Scene) *Router {
	if scene.Graph() != g {
		panic("pointer: NewRouter: the scene is of another graph, or is closed")
	}
	r := &Router{graph: g, scene: scene, threshold: 4, lineages: map[scenegraph.Node]lineage{}}
	r.settings = scenegraph.NewColumn[setting](g, scenegraph.LocalValues)
	r.attachment = scenegraph.Attach(g, scenegraph.System[told]{Snapshot: r.snapshot, Restore: r.restore})
	return r
}

// Close lets go of the graph, and sends no events. The Router must not be used afterwards.
// It panics if a handler calls it.
func (r *Router) Close() {
	if r.graph != nil {
		r.checkIdle("Router.Close")
		r.settings.Close()
		r.attachment.Close()
		*r = Router{}
	}
}

// On has handler called for events of the given kinds, whose target is n or lies beneath it.
// It replaces n's handler for each of those kinds, and nil takes it away. It allocates, so
// for nodes that come and go in every frame, use their parent or clone them.
func (r *Router) On(n scenegraph.Node, kinds Kind, handler Handler) {
	r.setHandler("Router.On", n, up, kinds, handler)
}

// Intercept is [Router.On] for the way down: handler hears an event before the nodes beneath
// n do, and can stop it.
func (r *Router) Intercept(n scenegraph.Node, kinds Kind, handler Handler) {
	r.setHandler("Router.Intercept", n, down, kinds, handler)
}

func (r *Router) setHandler(call string, n scenegraph.Node, when phase, kinds Kind, handler Handler) {
	r.checkAlive(call, n)
	s, changed := r.settings.Ref(n), new(handlers)
	if s.handlers != nil {
		changed.of = s.handlers.of
	}
	for i := range kindNames {
		if kinds&(1<<i) != 0 {
			changed.of[when][i] = handler
		}
		if changed.of[down][i] != nil || changed.of[up][i] != nil {
			changed.kinds |= 1 << i
		}
	}
	s.handlers = changed
	if changed.kinds == 0 {
		s.handlers = nil
	}
}

// SetPassThrough keeps n and all beneath it from being found under a pointer. A press that
// is already theirs goes on.
func (r *Router) SetPassThrough(n scenegraph.Node, on bool) {
	r.checkAlive("Router.SetPassThrough", n)
	r.settings.Ref(n).passThrough = on
}

// SetHitTest has keep asked about each node whose bounds lie under a pointer, as
// [render.Scene.Pick] does. With nil, the default, the bounds decide.
func (r *Router) SetHitTest(keep func(render.Hit) bool) { r.hitTest = keep }

// SetDragThreshold sets how far from its start, on the screen, a press may move before it is
// a drag. The default is 4. It panics if pixels is negative or NaN.
func (r *Router) SetDragThreshold(pixels float32) {
	if !(pixels >= 0) {
		panic(fmt.Sprintf("pointer: Router.SetDragThreshold: %v is no distance", pixels))
	}
	r.threshold = pixels
}

// Hovered returns the target that the last update found under a pointer, or the zero Node if
// there was none or it has died since.
func (r *Router) Hovered(id ID) scenegraph.Node {
	if c := r.cursor(id); c != nil && r.graph.Alive(c.target) {
		return c.target
	}
	return scenegraph.Node{}
}

// Update takes the state of every pointer that there is, and calls the handlers. Give it the
// cameras in the order in which they are drawn: it looks through the last one first.
//
// A pointer that is left out, or whose place is not finite, has gone away. So list a lifted
// finger once more, with no buttons, or its press is canceled. A pointer may be listed several
// times, for what it did in turn. Update panics if a handler calls it.
//
// It returns the pointers that it did not take, for the router of a graph that is drawn behind
// this one. The slice is valid until the next Update. A pointer is taken while it is over a
// target, but a press stays with the router that it began in, up to its release.
func (r *Router) Update(pointers []State, cameras ...render.Camera) []State {
	r.checkIdle("Router.Update")
	r.updating, r.left = true, r.left[:0]
	defer func() { r.updating = false }()

	r.endRestoredPresses()
	for _, c := range r.cursors {
		if !slices.ContainsFunc(pointers, func(s State) bool { return s.ID == c.id && finite(s.At) }) {
			c.gone = true
			c.clear()
			r.cancelPresses(c)
			r.updateHovers(c)
		}
	}
	for _, state := range pointers {
		if finite(state.At) {
			r.follow(r.cursorFor(state.ID, state.At), state, cameras)
		}
	}
	r.sweepUp()
	return r.left
}

// follow sends the events that take one pointer to its new state.
func (r *Router) follow(c *cursor, state State, cameras []render.Camera) {
	moved, pressed := state.At.Sub(c.at), state.Buttons&^c.buttons
	c.at = state.At
	r.pick(c, cameras)
	r.takeOrLeave(c, state)
	c.buttons = state.Buttons
	r.updateHovers(c)
	if moved != (affine.Vec{}) {
		r.send(&c.route, Event{Kind: Move, Delta: moved})
	}
	if state.Wheel != (affine.Vec{}) {
		r.send(&c.route, Event{Kind: Wheel, Delta: state.Wheel})
	}
	for _, p := range r.presses {
		if p.id == c.id && !p.ended {
			r.continuePress(p, c, cameras)
		}
	}
	for ; pressed != 0; pressed &= pressed - 1 {
		r.beginPress(c, pressed&-pressed)
	}
}

// takeOrLeave adds what this router does not take of a pointer to Update's result. c still has
// the buttons of the state before.
func (r *Router) takeOrLeave(c *cursor, state State) {
	overTarget, heldBehind := c.target != scenegraph.Node{}, c.buttons&^c.taken != 0
	leave := heldBehind || !overTarget && c.taken == 0
	if overTarget || !leave {
		c.taken |= state.Buttons &^ c.buttons
		state.Wheel = affine.Vec{}
	}
	c.taken &= state.Buttons
	if leave {
		state.Buttons &^= c.taken
		r.left = append(r.left, state)
	}
}

// sweepUp drops what has ended, and keeps its memory. It waits until no loop is under way.
func (r *Router) sweepUp() {
	r.hovers = slices.DeleteFunc(r.hovers, func(h hover) bool { return !h.now && !h.inGraph })
	r.cursors = keepFirst(r.cursors, func(c *cursor) bool { return !c.gone || r.hoversAny(c.id) })
	r.presses = keepFirst(r.presses, func(p *press) bool { return !p.ended })
}

// keepFirst shortens list to what is kept, in order. The rest lies beyond its length, for [extend].
func keepFirst[T any](list []*T, keep func(*T) bool) []*T {
	kept := 0
	for i, each := range list {
		if keep(each) {
			list[i], list[kept] = list[kept], each
			kept++
		}
	}
	return list[:kept]
}

// extend lengthens list by one element, a used one if there is any, and returns that.
func extend[T any](list *[]*T) *T {
	last := len(*list)
	*list = slices.Grow(*list, 1)[:last+1]
	if (*list)[last] == nil {
		(*list)[last] = new(T)
	}
	return (*list)[last]
}

func finite(v affine.Vec) bool { return v.Sub(v) == affine.Vec{} }

func (r *Router) checkOpen(call string) {
	if r == nil || r.graph == nil {
		panic("pointer: " + call + ": the Router is closed, or was not made by NewRouter")
	}
}

func (r *Router) checkIdle(call string) {
	r.checkOpen(call)
	if r.updating {
		panic("pointer: " + call + ": called from a handler")
	}
}

func (r *Router) checkAlive(call string, n scenegraph.Node) {
	r.checkOpen(call)
	if !r.graph.Alive(n) {
		panic(fmt.Sprintf("pointer: %s: node %v is not alive", call, n))
	}
}
