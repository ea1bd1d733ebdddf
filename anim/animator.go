package anim

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/posing"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/internal/system/timescale"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

// Animator plays clips, tweens and aims on the nodes of one graph. It is for one goroutine at a
// time. Its calls panic on a dead node, and on one that is no figure where they need a figure.
type Animator struct {
	graph      *scenegraph.Graph
	scene      *render.Scene // may be nil
	rates      *timescale.Rates
	poser      store.Poser
	kernel     posing.Kernel
	attachment *scenegraph.Attachment

	crowds     []*crowd // in the order of their making, which no restore turns back
	hostsFirst []*crowd
	crowdOf    map[*Rig]*crowd
	places     []place // by node index; right only for a live figure

	tweens tweens
	aims   aims
	fired  []firing
	events []Fired // made from fired on demand

	// These are scratch space.
	cloneOf  []scenegraph.Node // by node index
	dueBound []scenegraph.Node
	revealed bool // some nested figure has appeared
}

type place struct{ crowd, index int32 }

// NewAnimator returns an animator for g, which lives as long as g unless it is closed. The scene
// must be g's, or nil, as on a server: the graph then gets the same transforms, bounds and order.
func NewAnimator(g *scenegraph.Graph, scene *render.Scene) *Animator {
	if scene != nil && scene.Graph() != g {
		panic("anim: NewAnimator: the scene is of another graph, or is closed")
	}
	a := &Animator{graph: g, scene: scene, rates: timescale.For(g), poser: store.PoserOf(g), crowdOf: map[*Rig]*crowd{}}
	a.kernel = posing.For(a.poser.Kernel())
	a.attachment = scenegraph.Attach(g, scenegraph.System[state]{Snapshot: a.snapshot, Restore: a.restore, Clone: a.clone, Compact: a.compact})
	return a
}

// Close frees the animator's memory, and leaves the nodes as they stand. The Animator must not
// be used afterwards.
func (a *Animator) Close() {
	if a.graph != nil {
		a.attachment.Close()
		*a = Animator{}
	}
}

// Advance moves the tweens on by dt seconds, then the figures, and then applies the aims. A
// negative dt winds the clips back, and leaves the tweens where they are.
//
// At each node dt is multiplied by the time scales of the graph's loop, so what is paused stands
// still, as does what is detached.
//
// A figure is posed only if its pose has changed and it is drawn. The clock of a hidden
// one runs and fires events, and the first Advance after it reappears poses it.
func (a *Animator) Advance(dt float32) {
	a.checkOpen("Advance")
	mustBeFinite("Advance", dt)
	a.fired = a.fired[:0]
	a.rates.Refresh()
	a.advanceTweens(max(dt, 0))
	for _, c := range a.hostsFirst {
		a.runClocks(c, dt)
	}
	// The order of the figures depends on which were removed when, and a saved game forgets that.
	slices.SortStableFunc(a.fired, func(x, y firing) int { return cmp.Compare(x.node.Index(), y.node.Index()) })
	a.obeyEvents()
	a.dropEndedAims()
	a.poseStale()
	a.applyAims()
}

func (a *Animator) checkOpen(call string) {
	if a.graph == nil {
		panic("anim: " + call + ": the Animator is closed, or was not made by NewAnimator")
	}
}

func (a *Animator) checkLive(call string, n scenegraph.Node) {
	if a.checkOpen(call); !a.graph.Alive(n) {
		panic(fmt.Sprintf("anim: %s: node %v is dead", call, n))
	}
}

// lookUp returns the figure whose node is n, if that is alive and there is one.
func (a *Animator) lookUp(n scenegraph.Node) (member, bool) {
	if index := n.Index(); uint(index) < uint(len(a.places)) && a.graph.Alive(n) {
		at := a.places[index]
		if c := a.crowds[at.crowd]; int(at.index) < len(c.figures) && c.figures[at.index].node == n {
			return c.member(int(at.index)), true
		}
	}
	return member{}, false
}

// find is lookUp for a figure that must be there, and panics in the name of call.
func (a *Animator) find(call string, figure scenegraph.Node) member {
	a.checkLive(call, figure)
	m, ok := a.lookUp(figure)
	if !ok {
		panic(fmt.Sprintf("anim: %s: node %v is no figure", call, figure))
	}
	return m
}

// notePlace lets lookUp find a figure, unless it is dead and its index may be another's.
func (a *Animator) notePlace(c *crowd, index int) {
	if n := c.figures[index].node; a.graph.Alive(n) {
		a.places = grow.AtLeast(a.places, n.Index()+1)
		a.places[n.Index()] = place{c.number, int32(index)}
	}
}
