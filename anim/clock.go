package anim

import "github.com/downhill/downhill/scenegraph"

// Fired is an event that a figure has passed, or a tween's [Signal].
type Fired struct {
	// Node is the figure, or the node of the signal.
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

// obeyEvents starts the clips that the events ask for.
func (a *Animator) obeyEvents() {
	for _, f := range a.fired {
		if f.event == nil || f.event.Play == "" {
			continue
		}
		m, ok := a.lookUp(f.node)
		if ok && f.event.Slot != "" {
			// The slot may have changed its image in this very step.
			a.poseNow(m)
			m, ok = a.nestedIn(m, m.crowd.rig.slotNames.numbers[f.event.Slot])
		}
		if !ok {
			continue
		}
		if clip, ok := m.crowd.rig.clipNames.numbers[f.event.Play]; ok {
			a.start(m, 0, clip, 0, &Playback{})
		}
	}
}

// rateOf returns a figure's speed times that of its hosts.
func (a *Animator) rateOf(f *figure) float32 {
	rate := f.speed
	for host, ok := a.lookUp(f.host); ok; host, ok = a.lookUp(host.host) {
		rate = bounded(float64(rate) * float64(host.speed))
	}
	return rate
}

// bounded keeps a product of speeds and times finite.
func bounded(x float64) float32 {
	const limit = 1e30
	switch {
	case x > limit:
		return limit
	case x < -limit:
		return -limit
	}
	return float32(x)
}

func (a *Animator) runClocks(c *crowd, dt float32) {
	for i := 0; i < len(c.figures); i++ {
		switch f := &c.figures[i]; {
		case !a.graph.Alive(f.node):
			a.drop(c, i)
			i--
		case f.count == 0 || f.speed == 0:
		case f.host == scenegraph.Node{}:
			a.runClock(c.rig, f, bounded(float64(dt)*float64(a.rates.Of(f.node))*float64(f.speed)))
		default:
			a.runClock(c.rig, f, bounded(float64(dt)*float64(a.rates.Of(f.node))*float64(a.rateOf(f))))
		}
	}
}

func (a *Animator) runClock(rig *Rig, f *figure, dt float32) {
	faded := false
	for i := range int(f.count) {
		p := &f.plays[i]
		if p.fade < 1 && dt != 0 {
			p.fade, f.stale = min(p.fade+float32(max(dt, -dt)*p.fadeRate), 1), true
			faded = faded || p.fade == 1
		}
		step := bounded(float64(dt) * float64(f.layers[p.layer%Layers].speed))
		if p.clip == none || step == 0 {
			continue
		}
		line := &rig.clips[p.clip]
		if t := p.time + step; t > 0 && t < line.duration && line.events == nil {
			p.time, p.fresh, p.ended, f.stale = t, false, false, true
			continue
		}
		w, before := winding{play: p, line: line, node: f.node, forward: step > 0}, p.time
		if line.events != nil && !f.superseded(i) {
			w.fired = &a.fired
		}
		w.wind(p.time + step)
		f.stale = f.stale || p.time != before
	}
	if faded {
		f.dropFaded()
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
		if w.ended = laps > float64(lapsLeft) || laps == float64(lapsLeft) && rest == last; w.ended {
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
