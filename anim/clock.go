package anim

import (
	"math"

	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/scenegraph"
)

// Fired is an event that a figure has passed, or a tween's [Signal].
type Fired struct {
	// Node is the figure, or the node of the signal. A nested figure that has no node goes by its host's.
	Node scenegraph.Node
	// Clip is empty for a signal.
	Clip string
	Event
}

type firing struct {
	node  scenegraph.Node
	name  string // of the clip, or else of the signal
	event *Event
}

// maxLaps is the most whole laps whose events one step fires.
const maxLaps = 1000

// Events returns what the last [Animator.Advance] passed, by the index of the node, and for one
// clip in the order of passing. An event fires once each time that it is reached, forward or
// backward, for up to 1,000 laps in one step. A clip that is fading out fires none. The slice is
// valid until the next call of Events, and a loop over it may do anything else.
func (a *Animator) Events() []Fired {
	a.checkOpen("Events")
	a.events = a.events[:0]
	for _, f := range a.fired {
		if f.event == nil {
			a.events = append(a.events, Fired{Node: f.node, Event: Event{Name: f.name}})
		} else {
			a.events = append(a.events, Fired{f.node, f.name, *f.event})
		}
	}
	return a.events
}

// action is an event that plays a clip.
type action struct {
	node  scenegraph.Node
	inner *crowd // of the figure, if that is nested and has no node of its own
	event *Event
}

// obeyEvents starts the clips that the events ask for.
func (a *Animator) obeyEvents() {
	for _, act := range a.actions {
		m, ok := a.lookUp(act.node)
		if ok && act.inner != nil {
			m = act.inner.member(m.index)
		}
		if ok && act.event.Slot != "" {
			// The slot may have changed its image in this very step.
			slot := m.crowd.rig.slotNames.numbers[act.event.Slot]
			a.showNested(m, slot)
			m, ok = a.nestedIn(m, slot)
		}
		if !ok {
			continue
		}
		if clip, ok := m.crowd.rig.clipNames.numbers[act.event.Play]; ok {
			var how Playback
			if m.newest(0) != nil {
				how.Fade = m.crowd.rig.clips[clip].fadeIn
			}
			a.start(m, 0, clip, 0, &how)
		}
	}
	clear(a.actions)
	a.actions = a.actions[:0]
}

// rateOf returns a figure's speed times that of its hosts.
func (a *Animator) rateOf(m member) float32 {
	if host, ok := a.hostOf(m); ok {
		return bounded(float64(a.rateOf(host)) * float64(m.speed))
	}
	return m.speed
}

// bounded keeps a product of speeds and times finite.
func bounded(x float64) float32 {
	const limit = 1e30
	if math.Abs(x) > limit {
		x = math.Copysign(limit, x)
	}
	return float32(x)
}

// runClocks moves the clocks of a crowd on. Carry is 1 if they have run in this step before, and otherwise 0.
func (a *Animator) runClocks(c *crowd, dt, carry float32) {
	nodes, clips, unscaled := store.Of(a.graph), c.rig.clips, !a.rates.Scaled()
	for i := 0; i < len(c.figures); i++ {
		f := &c.figures[i]
		handle := store.Handle(f.node)
		if !nodes.Alive(handle) {
			a.drop(c, i)
			i--
			continue
		}
		// Most figures just play a clip, and a call for each would double their cost.
		scale := float32(1)
		if !unscaled || nodes.Presence(nodes.Slot("Advance", handle))&store.Detached != 0 {
			scale = a.rates.Of(f.node)
		}
		if c.size == small && f.count == 1 {
			p, step := &c.plays[i], float32(float32(dt*scale)*f.speed)
			if clips[p.clip].uneventful(p.time, step) {
				p.glide(step, carry)
				continue
			}
		}
		m := c.member(i)
		a.runClock(m, f.node, bounded(float64(dt)*float64(scale)), a.rateOf(m), carry)
	}
}

// uneventful reports whether a step from some time moves, and touches neither an event nor an end of the clip.
func (l *timeline) uneventful(from, step float32) bool {
	to := from + step
	for i := range l.events {
		if t := l.events[i].Time; (t-from)*(t-to) <= 0 {
			return false
		}
	}
	return to > 0 && to < l.duration && step != 0
}

func (p *play) glide(step, carry float32) {
	p.time, p.moved, p.fresh, p.ended = p.time+step, float32(p.moved*carry)+step, false, false
}

// runClock moves a figure on, and those nested in it that have no nodes. Their events go by node.
func (a *Animator) runClock(m member, node scenegraph.Node, dt, rate, carry float32) {
	if m.count > 0 {
		a.runPlays(m, node, bounded(float64(dt)*float64(rate)), carry)
	}
	for nested := range m.inlineFigures() {
		a.runClock(nested, node, dt, bounded(float64(rate)*float64(nested.speed)), carry)
	}
}

func (a *Animator) runPlays(m member, node scenegraph.Node, dt, carry float32) {
	elapsed, faded, plays, layers := float32(math.Abs(float64(dt))), false, m.plays(), m.layers()
	m.elapsed = float32(m.elapsed*carry) + elapsed
	for i := range plays {
		p := &plays[i]
		if p.fade < 1 && dt != 0 {
			p.fade, m.stale = min(p.fade+float32(elapsed*p.fadeRate), 1), true
			faded = faded || p.fade == 1
		}
		p.moved *= carry
		step := bounded(float64(dt) * float64(layers[p.layer%Layers].speed))
		if p.clip == none || step == 0 {
			continue
		}
		before := p.time
		switch line := &m.crowd.rig.clips[p.clip]; {
		case line.uneventful(p.time, step):
			p.glide(step, 1)
		case !p.ended || p.fresh || step < 0 || p.time < line.duration:
			a.wind(m, node, i, step)
		}
		m.stale = m.stale || p.time != before
	}
	if faded {
		m.dropFaded()
	}
}

func (a *Animator) wind(m member, node scenegraph.Node, i int, step float32) {
	p, heard := &m.plays()[i], len(a.fired)
	w := winding{play: p, line: &m.crowd.rig.clips[p.clip], node: node, forward: step > 0}
	if w.line.events != nil && !superseded(m.plays(), i) {
		w.fired = &a.fired
	}
	time, lap := p.time, p.lap
	w.wind(time + step)
	if p.ended {
		step = bounded(float64(float64(p.lap-lap)*float64(w.line.duration)) + float64(p.time-time))
	}
	p.moved += step
	for _, f := range a.fired[heard:] {
		if f.event.Play != "" {
			act := action{node: node, event: f.event}
			if m.crowd.outer != nil {
				act.inner = m.crowd
			}
			a.actions = append(a.actions, act)
		}
	}
}

// winding is one step of a play that may pass events, or the ends of its clip.
type winding struct {
	*play
	line    *timeline
	node    scenegraph.Node
	forward bool
	fired   *[]firing // nil if none are to fire
}

// wind goes to a time that may lie in another lap.
func (w *winding) wind(t float32) {
	duration := w.line.duration
	first, last, lapsLeft := float32(0), duration, w.laps-1-w.lap
	if !w.forward {
		first, last, lapsLeft = duration, 0, w.lap
	}
	if duration == 0 || w.laps > 0 && lapsLeft == 0 && w.forward == (t > last) {
		w.pass(last)
		w.ended = true
		return
	}
	laps, rest := 0.0, t
	if t < 0 || t >= duration && w.forward {
		laps, rest = divide(t, duration)
		laps = max(laps, -laps)
	}
	if w.laps > 0 {
		w.ended = laps > float64(lapsLeft) || laps == float64(lapsLeft) && rest == last
		if w.ended {
			laps, rest = float64(lapsLeft), last
		}
		if w.forward {
			w.lap += int32(laps)
		} else {
			w.lap -= int32(laps)
		}
	}
	if w.fired != nil {
		for range int(min(laps, maxLaps)) {
			w.pass(last)
			w.time, w.fresh = first, true
		}
	}
	w.pass(rest)
}

// pass goes to a time in the same lap.
func (w *winding) pass(to float32) {
	for i := 0; w.fired != nil && i < len(w.line.events); i++ {
		e, low, high := &w.line.events[i], w.time, to
		if !w.forward {
			e, low, high = &w.line.events[len(w.line.events)-1-i], to, w.time
		}
		if low <= e.Time && e.Time <= high && (w.fresh || e.Time != w.time) {
			*w.fired = append(*w.fired, firing{w.node, w.line.name, e})
		}
	}
	w.time, w.fresh = to, false
}
