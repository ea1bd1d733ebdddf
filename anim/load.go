package anim

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/base/sections"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/internal/system/stored"
	"github.com/downhill/downhill/scenegraph"
)

// Load reads what [Animator.Save] wrote, and no further, in place of all that the animator has.
// Load the graph and the scene first. It finds each figure's rig among the given ones, and those
// nested in them, by name. The rig must have the same bones, slots and images as it had, with tracks
// for the same colours, images and orders, and the clips that are playing. Its keys may differ.
//
// If the data is damaged, or names a node, rig or clip that is not there, Load fails and changes nothing.
func (a *Animator) Load(r io.Reader, rigs ...*Rig) error {
	a.checkOpen("Load")
	l := loader{Animator: a, identities: map[*Rig]identity{}, rigs: map[identity]*Rig{}, loaded: map[scenegraph.Node]*Rig{}, awaited: map[scenegraph.Node]*Rig{}}
	err := l.load(r, rigs)
	if err == nil {
		a.restore(&l.state)
	}
	return stored.Failure("anim: Load", err)
}

type loader struct {
	*Animator
	state           state
	identities      map[*Rig]identity
	rigs            map[identity]*Rig
	loaded, awaited map[scenegraph.Node]*Rig // the figures so far, and those nested in them
}

func (l *loader) load(r io.Reader, rigs []*Rig) error {
	if err := l.learn(rigs); err != nil {
		return err
	}
	data, err := fileFormat.ReadKnown(r, figuresTag, aimsTag, runsTag, numbersTag, oldRunsTag)
	if err != nil {
		return err
	}
	figures, aims := sections.NewFields(figuresTag, data[0]), sections.NewFields(aimsTag, data[1])
	for figures.More() {
		if err := l.readFigure(figures); err != nil {
			return cmp.Or(figures.Err(), err)
		}
	}
	l.state.tweens, err = readTweens(l.graph, data[2], data[3], data[4])
	for aimed := map[scenegraph.Node]bool{}; aims.More(); {
		l.readAim(aims, aimed)
	}
	return cmp.Or(figures.Err(), err, aims.Err())
}

func (l *loader) learn(given []*Rig) error {
	queue := slices.Clone(given)
	for i := 0; i < len(queue); i++ {
		rig := queue[i]
		if _, known := l.identities[rig]; known || rig == nil {
			continue
		}
		id := rig.identity()
		if l.identities[rig] = id; l.rigs[id] == nil {
			l.rigs[id] = rig
		} else if i < len(given) {
			return errTwins(id.name)
		}
		for _, image := range rig.nested {
			queue = append(queue, image.rig)
		}
	}
	return nil
}

func (l *loader) rigFor(n scenegraph.Node, id identity) (*Rig, error) {
	if rig := l.awaited[n]; rig != nil && l.identities[rig] == id {
		return rig, nil
	}
	if rig := l.rigs[id]; rig != nil {
		return rig, nil
	}
	for known := range l.rigs {
		if known.name == id.name {
			return nil, invalid("rig %q has other bones, slots or images than it had, or other tracks for their looks", id.name)
		}
	}
	return nil, fmt.Errorf("%w among those given", unknown("rig", id.name))
}

func (l *loader) liveOrZero(f *sections.Fields, n stored.Node) scenegraph.Node {
	if n == (stored.Node{}) {
		return scenegraph.Node{}
	}
	return stored.Live(f, l.graph, n)
}

func (l *loader) readFigure(f *sections.Fields) error {
	record, name := sections.Next[figureRecord](f), string(f.Bytes())
	read := figure{
		node: stored.Live(f, l.graph, record.Node), host: l.liveOrZero(f, record.Host),
		speed: record.Speed, stale: record.Stale, bound: record.Bound, swapped: true,
	}
	rig, err := l.rigFor(read.node, identity{name, record.Outline})
	if err != nil {
		return err
	}
	host := l.loaded[read.host]
	sound := l.loaded[read.node] == nil && finite(read.speed) && record.Plays <= maxPlays && (!read.bound || rig.bindable()) &&
		(read.host == scenegraph.Node{} || host != nil && host.nesting > rig.nesting)
	for i, layer := range record.Layers {
		read.layers[i] = layerState{layer.Speed, layer.Weight}
		sound = sound && finite(layer.Speed) && layer.Weight >= 0 && layer.Weight <= 1
	}
	if !sound {
		f.Fail("has an impossible figure at node %v", read.node)
	}
	c := l.crowdFor(rig)
	l.loaded[read.node], l.state.rosters = rig, grow.AtLeast(l.state.rosters, len(l.crowds))
	roster := &l.state.rosters[c.number]
	l.readParts(f, rig, roster)
	for ; read.count < record.Plays && f.Err() == nil; read.count++ {
		if read.plays[read.count], err = readPlay(f, c); err != nil {
			return fmt.Errorf("rig %q: %w", name, err)
		}
		if read.count > 0 && read.plays[read.count].layer < read.plays[read.count-1].layer {
			f.Fail("has the layers of node %v out of order", read.node)
		}
	}
	read.dropFaded()
	roster.figures = append(roster.figures, read)
	return nil
}

func (l *loader) readParts(f *sections.Fields, rig *Rig, into *roster) {
	parts := make([]store.Handle, rig.parts())
	for i, n := range sections.NextSlice[stored.Node](f, uint32(len(parts))) {
		part, node := rig.storedPart(i), l.liveOrZero(f, n)
		if parts[part] = store.Handle(node); part >= rig.posedParts() {
			l.awaited[node] = rig.nested[part-rig.posedParts()].rig
		}
	}
	into.parts = append(into.parts, parts...)
	for i, s := range sections.NextSlice[slotRecord](f, uint32(len(rig.slots))) {
		if into.slots = append(into.slots, slotState{s.Shown, s.Pinned, s.Deformed}); s.Shown < none || int(s.Shown) >= len(rig.slots[i].images) {
			f.Fail("shows image %d in slot %q", s.Shown, rig.slotNames.list[i])
		}
	}
	into.looks = append(into.looks, sections.NextSlice[float32](f, uint32(len(rig.restLooks())))...)
}

func readPlay(f *sections.Fields, c *crowd) (p play, err error) {
	r, clip := sections.Next[playRecord](f), string(f.Bytes())
	p = play{clip: none, fade: r.Fade, fadeRate: r.FadeRate, lap: r.Lap, laps: r.Laps, layer: r.Layer, additive: r.Additive, fresh: r.Fresh, ended: r.Ended}
	if !finite(r.Time, r.Fade, r.FadeRate) || min(r.Time, r.Fade, r.FadeRate) < 0 || r.Fade > 1 || r.Layer >= Layers || r.Laps < 0 || r.Lap < 0 || r.Lap >= max(r.Laps, 1) {
		f.Fail("plays clip %q in an impossible way", clip)
	}
	var tops []string
	for ; r.Bones > 0 && f.Err() == nil; r.Bones-- {
		tops = append(tops, string(f.Bytes()))
	}
	if p.mask, err = c.maskOf(tops); err != nil || r.Stopped {
		return p, err
	}
	if p.clip, err = c.rig.clipNames.find(clip); err == nil {
		p.time = min(r.Time, c.rig.clips[p.clip].duration)
	}
	return p, err
}

func (l *loader) readAim(f *sections.Fields, aimed map[scenegraph.Node]bool) {
	r := sections.Next[aimRecord](f)
	m := aim{Aim: r.Aim, node: l.liveOrZero(f, r.Node), target: l.liveOrZero(f, r.Target), figure: l.liveOrZero(f, r.Figure), joints: r.Joints}
	if m.upper = m.node; l.graph.Alive(m.node) {
		if m.TwoBones {
			m.upper = l.graph.Parent(m.node)
		}
		if aimed[m.node] || !l.graph.Alive(m.upper) || !finite(m.Length, m.Slack) {
			f.Fail("has an impossible aim of node %v", m.node)
		}
	}
	aimed[m.node], l.state.aims = true, append(l.state.aims, m)
}
