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
	only    step   // if steps is nil, so that a single one needs no memory
	steps   []step // by start
	seconds float32
	gates   gate // the highest that a step names
}

// step is a change as a Tween describes it.
type step struct {
	node           scenegraph.Node // of a wait, that by whose clock it goes, if there is one
	kind           changeKind
	awaits, opens  gate
	start, seconds float32 // if no node is paused or scaled
	to             [3]float32
	ease           Ease
	name           string // of a signal or a number
}

// gate numbers a joint in a sequence, from 1 on. The changes that await it begin once all that
// open it have ended, which no time could say, since each goes by the clock of its own node.
type gate uint32

func single(s step) Tween {
	s.seconds = max(s.seconds, 0)
	return Tween{only: s, seconds: s.seconds}
}

// MoveTo returns the tween of n's position.
func MoveTo(n scenegraph.Node, to affine.Vec, seconds float32, ease Ease) Tween {
	return single(step{kind: moving, node: n, to: [3]float32{to.X, to.Y}, seconds: seconds, ease: ease})
}

// RotateTo returns the tween of n's rotation. It takes no shorter way, so it can spin.
func RotateTo(n scenegraph.Node, radians, seconds float32, ease Ease) Tween {
	return single(step{kind: rotating, node: n, to: [3]float32{radians}, seconds: seconds, ease: ease})
}

// ScaleTo returns the tween of n's scale.
func ScaleTo(n scenegraph.Node, to affine.Vec, seconds float32, ease Ease) Tween {
	return single(step{kind: scaling, node: n, to: [3]float32{to.X, to.Y}, seconds: seconds, ease: ease})
}

// FadeTo returns the tween of n's alpha. Without a scene it only takes its time.
func FadeTo(n scenegraph.Node, alpha, seconds float32, ease Ease) Tween {
	return single(step{kind: fading, node: n, to: [3]float32{alpha}, seconds: seconds, ease: ease})
}

// TintTo returns the tween of n's tint. Without a scene it only takes its time.
func TintTo(n scenegraph.Node, to render.Tint, seconds float32, ease Ease) Tween {
	return single(step{kind: tinting, node: n, to: [3]float32{to.R, to.G, to.B}, seconds: seconds, ease: ease})
}

// NumberTo returns the tween of a plain number, such as a zoom, that n keeps under a name. See
// [Animator.Number].
func NumberTo(n scenegraph.Node, name string, to, seconds float32, ease Ease) Tween {
	return single(step{kind: numbering, node: n, name: name, to: [3]float32{to}, seconds: seconds, ease: ease})
}

// Wait returns the tween that does nothing for a while. It goes by the clock of the node that
// is changed before it, or else after it.
func Wait(seconds float32) Tween { return single(step{kind: waiting, seconds: seconds}) }

// Signal returns the tween that takes no time, and shows in [Animator.Events] with a node and a name.
func Signal(n scenegraph.Node, name string) Tween {
	return single(step{kind: signalling, node: n, name: name})
}

// Sequence returns the tween in which each of these begins as the one before ends.
func Sequence(tweens ...Tween) (all Tween) {
	var before gate
	for i := range tweens {
		var after gate
		if i < len(tweens)-1 {
			all.gates++
			after = all.gates
		}
		all.include(&tweens[i], all.seconds, before, after)
		all.seconds, before = all.seconds+tweens[i].seconds, after
	}
	all.giveWaitsNodes()
	return all
}

// Together returns the tween in which all of these begin at once. It ends with the longest.
func Together(tweens ...Tween) (all Tween) {
	for i := range tweens {
		all.include(&tweens[i], 0, 0, 0)
		all.seconds = max(all.seconds, tweens[i].seconds)
	}
	all.giveWaitsNodes()
	slices.SortStableFunc(all.steps, func(a, b step) int { return cmp.Compare(a.start, b.start) })
	return all
}

func (t *Tween) len() int { return max(len(t.steps), 1) }

func (t *Tween) step(i int) *step {
	if t.steps == nil {
		return &t.only
	}
	return &t.steps[i]
}

// include adds the steps of a part, between two of t's gates.
func (t *Tween) include(part *Tween, delay float32, before, after gate) {
	renumber := func(inner, outer gate) gate {
		if inner == 0 {
			return outer
		}
		return t.gates + inner
	}
	for i := range part.len() {
		s := *part.step(i)
		s.start, s.awaits, s.opens = s.start+delay, renumber(s.awaits, before), renumber(s.opens, after)
		t.steps = append(t.steps, s)
	}
	t.gates += part.gates
}

func (t *Tween) giveWaitsNodes() {
	first := slices.IndexFunc(t.steps, func(s step) bool { return s.node != scenegraph.Node{} })
	if first < 0 {
		return
	}
	last := t.steps[first].node
	for i := range t.steps {
		if s := &t.steps[i]; s.kind == waiting && s.node == (scenegraph.Node{}) {
			s.node = last
		} else {
			last = s.node
		}
	}
}

func (s *step) check() error {
	if !finite(s.start, s.seconds) || !finite(s.to[:]...) {
		return errNotFinite
	}
	return s.ease.check()
}
