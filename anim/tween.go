package anim

import (
	"cmp"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

// Tween describes changes to nodes over time, for [Animator.Start]. Each begins from whatever
// its node has when its turn comes. A Tween never changes, and may be started any number of times.
type Tween struct {
	only    change // if changes is nil, so that a single one needs no memory
	changes []change
	seconds float32
}

// change is one property of one node on its way, or a pause.
type change struct {
	run            Run
	node           scenegraph.Node
	kind           changeKind
	begun          bool
	start, seconds float32
	elapsed        float64 // since the run started
	from, to       [3]float32
	ease           Ease
	name           string
}

// Saved games hold these numbers.
type changeKind uint8

const (
	waiting changeKind = iota
	signalling
	moving
	rotating
	scaling
	fading
	tinting
)

func single(kind changeKind, n scenegraph.Node, to [3]float32, seconds float32, ease Ease) Tween {
	seconds = max(seconds, 0)
	return Tween{only: change{node: n, kind: kind, seconds: seconds, to: to, ease: ease}, seconds: seconds}
}

// MoveTo returns the tween of n's position.
func MoveTo(n scenegraph.Node, to affine.Vec, seconds float32, ease Ease) Tween {
	return single(moving, n, [3]float32{to.X, to.Y}, seconds, ease)
}

// RotateTo returns the tween of n's rotation. It takes no shorter way, so it can spin.
func RotateTo(n scenegraph.Node, radians, seconds float32, ease Ease) Tween {
	return single(rotating, n, [3]float32{radians}, seconds, ease)
}

// ScaleTo returns the tween of n's scale.
func ScaleTo(n scenegraph.Node, to affine.Vec, seconds float32, ease Ease) Tween {
	return single(scaling, n, [3]float32{to.X, to.Y}, seconds, ease)
}

// FadeTo returns the tween of n's alpha. Without a scene it only takes its time.
func FadeTo(n scenegraph.Node, alpha, seconds float32, ease Ease) Tween {
	return single(fading, n, [3]float32{alpha}, seconds, ease)
}

// TintTo returns the tween of n's tint. Without a scene it only takes its time.
func TintTo(n scenegraph.Node, to render.Tint, seconds float32, ease Ease) Tween {
	return single(tinting, n, [3]float32{to.R, to.G, to.B}, seconds, ease)
}

// Wait returns the tween that does nothing for a while.
func Wait(seconds float32) Tween {
	return single(waiting, scenegraph.Node{}, [3]float32{}, seconds, Ease{})
}

// Signal returns the tween that takes no time, and shows in [Animator.Events] with a node and a name.
func Signal(n scenegraph.Node, name string) Tween {
	return Tween{only: change{node: n, kind: signalling, name: name}}
}

// Sequence returns the tween in which each of these begins as the one before ends.
func Sequence(tweens ...Tween) (all Tween) {
	for i := range tweens {
		all.changes = tweens[i].appendChanges(all.changes, all.seconds)
		all.seconds += tweens[i].seconds
	}
	return all
}

// Together returns the tween in which all of these begin at once. It ends with the longest.
func Together(tweens ...Tween) (all Tween) {
	for i := range tweens {
		all.changes, all.seconds = tweens[i].appendChanges(all.changes, 0), max(all.seconds, tweens[i].seconds)
	}
	slices.SortStableFunc(all.changes, func(a, b change) int { return cmp.Compare(a.start, b.start) })
	return all
}

func (t *Tween) appendChanges(dst []change, delay float32) []change {
	first := len(dst)
	if dst = append(dst, t.changes...); t.changes == nil {
		dst = append(dst, t.only)
	}
	for i := first; i < len(dst); i++ {
		dst[i].start += delay
	}
	return dst
}

// Run names one start of a tween. It stays valid through snapshots and saved games. The zero Run is none.
type Run uint64

// tweens is the changes that have not ended, by run and then by start.
type tweens struct {
	changes []change
	last    Run
}

// Start starts a tween with the next [Animator.Advance]. Where two change the same property of a
// node, the later wins for as long as it lasts. Removing a node ends its changes and signals, and
// leaves the others on time. Start panics on a NaN, or an ease that [NewRig] would refuse.
func (a *Animator) Start(t Tween) Run {
	a.checkOpen("Start")
	run, first := a.tweens.last+1, len(a.tweens.changes)
	changes := t.appendChanges(a.tweens.changes, 0)
	for i := first; i < len(changes); i++ {
		c := &changes[i]
		if c.run = run; c.kind != waiting {
			a.checkLive("Start", c.node)
		}
		if err := c.check(); err != nil {
			panic("anim: Start: " + err.Error())
		}
	}
	a.tweens = tweens{changes, run}
	return run
}

func (c *change) check() error {
	if !finite(c.start, c.seconds) || !finite(c.to[:]...) {
		return errNotFinite
	}
	return c.ease.check()
}

func (t *tweens) of(r Run) []change {
	start, _ := slices.BinarySearchFunc(t.changes, r, func(c change, r Run) int { return cmp.Compare(c.run, r) })
	end := start
	for end < len(t.changes) && t.changes[end].run == r {
		end++
	}
	return t.changes[start:end]
}

// Cancel ends a run, and leaves its nodes as they stand. One that has ended is a no-op.
func (a *Animator) Cancel(r Run) {
	a.checkOpen("Cancel")
	changes := a.tweens.of(r)
	for i := range changes {
		changes[i].node, changes[i].kind = scenegraph.Node{}, signalling
	}
}

// Running reports whether a run has anything left to do.
func (a *Animator) Running(r Run) bool {
	a.checkOpen("Running")
	return slices.ContainsFunc(a.tweens.of(r), func(c change) bool { return a.lasts(&c) })
}

func (a *Animator) lasts(c *change) bool { return c.kind == waiting || a.graph.Alive(c.node) }

func (a *Animator) advanceTweens(dt float32) {
	changes, kept := a.tweens.changes, 0
	for i := range changes {
		if c := &changes[i]; a.lasts(c) && a.advanceChange(c, dt) {
			if kept != i {
				changes[kept] = *c
			}
			kept++
		}
	}
	clear(changes[kept:])
	a.tweens.changes = changes[:kept]
}

// advanceChange reports whether c goes on.
func (a *Animator) advanceChange(c *change, dt float32) bool {
	c.elapsed += float64(dt)
	now := float32(c.elapsed)
	if now < c.start {
		return true
	}
	if !c.begun {
		c.begun, c.from = true, a.read(c)
	}
	// A sequence nested in another rounds its times differently, and a change must not outlast
	// the start of the next by that.
	const rounding = 1 - 1.0/(1<<20)
	value, goesOn := c.to, now < float32((c.start+c.seconds)*rounding)
	if goesOn {
		share := c.ease.At((now - c.start) / c.seconds)
		for i, from := range c.from {
			value[i] = from + float32((c.to[i]-from)*share)
		}
	}
	a.apply(c, &value)
	return goesOn
}

func (a *Animator) read(c *change) (value [3]float32) {
	switch {
	case c.kind == moving:
		p := a.graph.Position(c.node)
		return [3]float32{p.X, p.Y}
	case c.kind == rotating:
		return [3]float32{a.graph.Rotation(c.node)}
	case c.kind == scaling:
		s := a.graph.Scale(c.node)
		return [3]float32{s.X, s.Y}
	case c.kind == fading && a.scene != nil:
		return [3]float32{a.scene.Style(c.node).Alpha}
	case c.kind == tinting && a.scene != nil:
		t := a.scene.Style(c.node).Tint
		return [3]float32{t.R, t.G, t.B}
	}
	return value
}

func (a *Animator) apply(c *change, value *[3]float32) {
	switch {
	case c.kind == moving:
		a.graph.SetPosition(c.node, affine.Vec{X: value[0], Y: value[1]})
	case c.kind == rotating:
		a.graph.SetRotation(c.node, value[0])
	case c.kind == scaling:
		a.graph.SetScale(c.node, affine.Vec{X: value[0], Y: value[1]})
	case c.kind == signalling:
		a.fired = append(a.fired, firing{node: c.node, name: c.name})
	case c.kind == fading && a.scene != nil:
		a.scene.SetAlpha(c.node, value[0])
	case c.kind == tinting && a.scene != nil:
		a.scene.SetTint(c.node, render.Tint{R: value[0], G: value[1], B: value[2]})
	}
}
