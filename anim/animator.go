package anim

import (
	"cmp"
	"fmt"
	"slices"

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
	kernel     posing.Kernel
	attachment *scenegraph.Attachment
	painter    *painter
	step       uint64 // the scene's step in which the clocks last ran, or 0
	fitting    bool   // the animator itself is setting a figure's bounds

	crowds     []*crowd
	hostsFirst []*crowd
	crowdOf    map[kind]*crowd
	places     []place // by node index; those of dead nodes stay
	mayBeBone  []bool  // by node index

	tweens tweens
	aims   aims
	fired  []firing
	events []Fired // made from fired on demand

	// These are scratch space.
	mixer    mixer
	surveyor surveyor
	actions  []action
	cloneOf  []scenegraph.Node // by node index
	dueBound []scenegraph.Node
	tweened  []scenegraph.Node // figures of which a tween has moved a bone
}

// NewAnimator returns an animator for g, which lives as long as g unless it is closed. The scene
// must be g's, or nil, as on a server: the graph then gets the same transforms, bounds and order.
func NewAnimator(g *scenegraph.Graph, scene *render.Scene) *Animator {
	if scene != nil && scene.Graph() != g {
		panic("anim: NewAnimator: the scene is of another graph, or is closed")
	}
	a := newAnimator(g, scene)
	a.attachment = scenegraph.Attach(g, scenegraph.System[state]{
		Snapshot: a.snapshot, Restore: a.restore, Incremental: true, Checksum: a.checksum, LocalChecksum: a.localChecksum,
		CloneFrom: scenegraph.NewCloner(a, a.animates, a.cloneFrom), Compact: a.compact, SetBounds: a.yieldBounds,
	})
	return a
}

func newAnimator(g *scenegraph.Graph, scene *render.Scene) *Animator {
	a := &Animator{graph: g, scene: scene, rates: timescale.For(g), kernel: posing.For(store.Of(g).Kernel()), crowdOf: map[kind]*crowd{}}
	a.painter, a.mixer.kernel = &painter{Animator: a}, a.kernel
	return a
}

// Close leaves the nodes and the figures as they stand, and frees the memory that is not needed
// to draw them. The Animator must not be used afterwards. If you will still clone or save a
// figure, or set its bounds, first give its slots their nodes with [Animator.Slot].
func (a *Animator) Close() {
	if a.graph != nil {
		a.attachment.Close()
		a.painter.Animator = &Animator{graph: a.graph, scene: a.scene, kernel: a.kernel, crowds: a.crowds, places: a.places, mixer: a.mixer}
		*a = Animator{}
	}
}

// idleAdvances is how long a rig with no figures keeps its crowds for the next.
const idleAdvances = 1000

// Advance moves the tweens on by dt seconds, then the figures, and then applies the aims. A
// negative dt winds the clips back, and leaves the tweens where they are.
//
// At each node dt is multiplied by the time scales of the graph's loop, so what is paused stands
// still, as does what is detached.
//
// It moves the nodes of a figure's bones and slots, whether they are seen or not. A figure that
// has none is posed when a camera sees it.
func (a *Animator) Advance(dt float32) {
	a.checkOpen("Advance")
	mustBeFinite("Advance", dt)
	a.fired = a.fired[:0]
	a.rates.Refresh()
	a.advanceTweens(max(dt, 0))
	carry := a.enterStep()
	for _, c := range a.hostsFirst {
		a.runClocks(c, dt, carry)
		c.idle++
		if len(c.figures) > 0 {
			c.idle = 0
		}
	}
	// The order of the figures depends on which were removed when, and a saved game forgets that.
	slices.SortStableFunc(a.fired, func(x, y firing) int { return cmp.Compare(x.node.Index(), y.node.Index()) })
	a.obeyEvents()
	a.dropEndedAims()
	a.poseStale()
	a.followTweens()
	a.applyAims()
	a.release(idleAdvances)
}

// inStep reports whether the clocks have run since the scene's last BeginStep.
func (a *Animator) inStep() bool { return a.step != 0 && a.step == a.scene.Step() }

// enterStep returns 1 if they have, and otherwise 0.
func (a *Animator) enterStep() float32 {
	if a.inStep() {
		return 1
	}
	if a.scene != nil {
		a.step = a.scene.Step()
	}
	return 0
}

func (a *Animator) checkOpen(call string) {
	if a.graph == nil {
		panic("anim: " + call + ": the Animator is closed, or was not made by NewAnimator")
	}
}

func (a *Animator) checkLive(call string, n scenegraph.Node) {
	a.checkOpen(call)
	if !a.graph.Alive(n) {
		panic(fmt.Sprintf("anim: %s: node %v is dead", call, n))
	}
}

// lookUp returns the figure whose node is n, if that is alive and there is one.
func (a *Animator) lookUp(n scenegraph.Node) (member, bool) {
	if index := n.Index(); uint(index) < uint(len(a.places)) && a.graph.Alive(n) {
		if at := &a.places[index]; at.node == n {
			return a.crowds[at.crowd].member(int(at.index)), true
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
