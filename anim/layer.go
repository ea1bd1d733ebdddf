package anim

import (
	"fmt"

	"github.com/downhill/downhill/scenegraph"
)

// Layers is the number of layers that a figure has.
const Layers = 4

// Layer plays one clip at a time on a figure, or fades between several. A higher layer overrides
// the properties that its clip has tracks for, and leaves the others to the layers beneath.
type Layer struct {
	animator *Animator
	figure   scenegraph.Node
	index    uint8
}

// Playback says how a clip is played. The zero value plays all of it at once, as the clip says.
type Playback struct {
	// Fade is the seconds over which the clip takes over from what the layer played before.
	Fade float32
	// Start is the time in the clip to begin at. With 0, a layer that runs backward begins at the end.
	Start float32
	// Bones confines the clip to these bones, all beneath them, and their slots and constraints.
	Bones []string
	// Additive adds the clip's difference from the rest pose to the layers beneath.
	Additive bool
	// Loop and Once override the clip's Loop and Times.
	Loop, Once bool
}

// Play is [Layer.Play] on layer 0, with only a fade.
func (a *Animator) Play(figure scenegraph.Node, clip string, fade float32) error {
	return Layer{animator: a, figure: figure}.Play(clip, Playback{Fade: fade})
}

// Seek is [Layer.Seek] on layer 0.
func (a *Animator) Seek(figure scenegraph.Node, seconds float32) {
	Layer{animator: a, figure: figure}.Seek(seconds)
}

// SetSpeed sets how fast time passes for a figure, its fades and the figures nested in it. The
// default is 1, 0 pauses, and a negative speed plays backward.
func (a *Animator) SetSpeed(figure scenegraph.Node, speed float32) {
	mustBeFinite("SetSpeed", speed)
	a.find("SetSpeed", figure).speed = speed
}

// Speed returns what [Animator.SetSpeed] set.
func (a *Animator) Speed(figure scenegraph.Node) float32 { return a.find("Speed", figure).speed }

// Layer returns one of a figure's layers, from 0 up to [Layers].
func (a *Animator) Layer(figure scenegraph.Node, index int) Layer {
	a.find("Layer", figure)
	if index < 0 || index >= Layers {
		panic(fmt.Sprintf("anim: Layer: there is no layer %d, only 0 to %d", index, Layers-1))
	}
	return Layer{a, figure, uint8(index)}
}

func (l Layer) find(call string) member {
	if l.animator == nil {
		panic("anim: " + call + ": the zero Layer is no layer")
	}
	return l.animator.find(call, l.figure)
}

// Play starts a clip, even one that is playing. On layer 0, the nested
// figures that are shown and have a clip of that name start it too, unless they are playing it.
// After an error nothing has changed.
func (l Layer) Play(clip string, how Playback) error {
	m := l.find("Play")
	rig := m.crowd.rig
	number, err := rig.clipNames.find(clip)
	switch {
	case err != nil:
		return rig.failure("Play", err)
	case !finite(how.Fade, how.Start):
		return rig.failure("Play", errNotFinite)
	case how.Loop && how.Once:
		return rig.failure("Play", invalid("Loop and Once are both set"))
	}
	mask, err := rig.maskOf(how.Bones)
	if err != nil {
		return rig.failure("Play", err)
	}
	m = l.animator.start(m, l.index, number, mask, &how)
	l.animator.poseNow(m)
	if l.index == 0 {
		l.animator.playNested(m, clip, &how)
	}
	return nil
}

func (a *Animator) playNested(m member, clip string, how *Playback) {
	for _, image := range m.crowd.rig.nested {
		if nested, ok := a.shownFigure(m, image); ok {
			number, ok := image.rig.clipNames.numbers[clip]
			if p := nested.newest(0); ok && (p == nil || p.clip != number || p.ended) {
				nested = a.start(nested, 0, number, 0, how)
				a.poseNow(nested)
				a.playNested(nested, clip, how)
			}
		}
	}
}

func (a *Animator) start(m member, layer uint8, clip, mask int32, how *Playback) member {
	line := &m.crowd.rig.clips[clip]
	p := play{clip: clip, mask: mask, laps: line.laps, layer: layer, additive: how.Additive}
	switch {
	case how.Loop:
		p.laps = 0
	case how.Once:
		p.laps = 1
	}
	if how.Start == 0 && a.rateOf(m)*m.layers()[layer].speed < 0 {
		p.time, p.lap, p.fresh = line.duration, max(p.laps-1, 0), true
	} else {
		p.seek(line.duration, how.Start)
	}
	return a.push(m, p, how.Fade)
}

// Stop fades the layer out over so many seconds, unless it will be gone sooner. Layer 0 fades to
// the rest pose.
func (l Layer) Stop(fade float32) {
	mustBeFinite("Stop", fade)
	m := l.find("Stop")
	if p := m.last(l.index); p != nil && (p.clip != none || float32(fade*p.fadeRate) < 1-p.fade) {
		l.animator.poseNow(l.animator.push(m, play{clip: none, layer: l.index}, fade))
	}
}

// Seek poses the figure as if the layer's clip had played for so many seconds. The events on the
// way do not fire. On layer 0, the nested figures that are shown follow.
func (l Layer) Seek(seconds float32) {
	mustBeFinite("Seek", seconds)
	l.animator.seek(l.find("Seek"), l.index, seconds)
}

func (a *Animator) seek(m member, layer uint8, seconds float32) {
	p := m.newest(layer)
	if p != nil {
		p.seek(m.crowd.rig.clips[p.clip].duration, seconds)
		a.jump(m)
		a.poseNow(m)
	}
	for _, image := range m.crowd.rig.nested {
		if nested, ok := a.shownFigure(m, image); ok && layer == 0 {
			if p != nil && !m.slots()[image.slot].pinned {
				a.seek(nested, 0, m.crowd.rig.clips[p.clip].shownFor(image.slot, p, seconds))
			} else {
				a.seek(nested, 0, seconds)
			}
		}
	}
}

// shownFor returns how long a slot has shown its image, after the clip has played so many seconds.
func (l *timeline) shownFor(slot int32, p *play, seconds float32) float32 {
	c := l.showing(slot)
	if c == nil {
		return seconds
	}
	now := segmentAt(c.times, p.time)
	lastOther := func(before int) int {
		for before--; before >= 0 && c.values[before] == c.values[now]; {
			before--
		}
		return before
	}
	since := p.time
	if p.ended {
		since = seconds - float32(float32(p.lap)*l.duration)
	}
	if other := lastOther(now); other >= 0 {
		return since - c.times[other+1]
	}
	if other := lastOther(segmentAt(c.times, l.duration) + 1); other >= 0 && seconds > since {
		// It appeared in the lap before, or at the start of this one.
		if other+1 < len(c.times) {
			since += max(l.duration-c.times[other+1], 0)
		}
		return since
	}
	return seconds
}

// SetSpeed multiplies the figure's speed for this layer's clips, but not for their fades. The
// default is 1.
func (l Layer) SetSpeed(speed float32) {
	mustBeFinite("SetSpeed", speed)
	if m := l.find("SetSpeed"); speed != m.layers()[l.index].speed {
		l.animator.enlarge(m, full).layers()[l.index].speed = speed
	}
}

// SetWeight sets how far the layer overrides those beneath, from 0 to the default of 1. It is held
// to that range.
func (l Layer) SetWeight(weight float32) {
	mustBeFinite("SetWeight", weight)
	m := l.find("SetWeight")
	weight = min(max(weight, 0), 1)
	if weight == m.layers()[l.index].weight {
		return
	}
	m = l.animator.enlarge(m, full)
	blended := m.stance().blends()
	m.layers()[l.index].weight = weight
	m.remixed = m.remixed || blended != m.stance().blends()
	if m.count > 0 {
		l.animator.poseNow(m)
	}
}

// Clip returns the name of the clip that was started last, or "" if there is none or it was stopped.
func (l Layer) Clip() string {
	m := l.find("Clip")
	if p := m.newest(l.index); p != nil {
		return m.crowd.rig.clips[p.clip].name
	}
	return ""
}

// Time returns the time within that clip, from 0 to its duration.
func (l Layer) Time() float32 {
	if p := l.find("Time").newest(l.index); p != nil {
		return p.time
	}
	return 0
}

// Done reports whether that clip has run to its end, or there is none.
func (l Layer) Done() bool {
	p := l.find("Done").newest(l.index)
	return p == nil || p.ended
}
