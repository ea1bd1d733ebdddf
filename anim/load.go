package anim

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/downhill/downhill/internal/base/sections"
	"github.com/downhill/downhill/internal/system/stored"
	"github.com/downhill/downhill/scenegraph"
)

// Load reads what [Animator.Save] wrote, and no further, in place of all that the animator has.
// Load the graph and the scene first. It finds each figure's rig among the given ones, and those
// nested in them, by name. The rig must have the same bones, slots and images as it had, and the
// clips that are playing. Its keys and pictures may differ, and the figures then show the new ones.
//
// If the data is damaged, or names a node, rig or clip that is not there, Load fails and changes nothing.
func (a *Animator) Load(r io.Reader, rigs ...*Rig) error {
	a.checkOpen("Load")
	l := loader{Animator: newAnimator(a.graph, nil), named: map[string][]*Rig{}, awaited: map[scenegraph.Node]*Rig{}, fits: map[claim]bool{}}
	err := l.load(r, rigs)
	if err == nil {
		var loaded state
		l.snapshot(&loaded)
		a.abandonRuns(&loaded.tweens)
		a.restore(&loaded)
		a.resume(l.outdated)
	}
	return stored.Failure("anim: Load", err)
}

// resume makes again what no file holds. The outdated figures were saved with other pictures, or may have been.
func (a *Animator) resume(outdated []scenegraph.Node) {
	for _, c := range a.crowds {
		for i := range c.figures {
			m := c.member(i)
			a.paint(m)
			switch {
			case !m.slotted:
			case m.stale:
				m.forgetLooks()
			default:
				a.mixer.mix(m.stance(), c.solver().pose(0))
				copy(m.looks(), c.solver().pose(0)[c.rig.motionEnd:])
			}
		}
	}
	for _, n := range outdated {
		m := a.find("Load", n)
		if m.slotted {
			a.redress(m)
		}
		a.fit(m)
	}
}

// loader reads into an animator of its own, which touches neither graph nor scene.
type loader struct {
	*Animator
	named    map[string][]*Rig
	awaited  map[scenegraph.Node]*Rig // the figures nested in those so far
	fits     map[claim]bool
	outdated []scenegraph.Node
}

// claim is that a rig had some sum in version 1 of the file.
type claim struct {
	rig *Rig
	sum uint32
}

func (l *loader) load(r io.Reader, rigs []*Rig) error {
	if err := l.learn(rigs); err != nil {
		return err
	}
	data, err := stored.Read(fileFormat, r, l.graph, figuresTag, oldFiguresTag, aimsTag, runsTag, numbersTag, oldRunsTag)
	if err != nil {
		return err
	}
	if err := readAll(sections.NewFields(figuresTag, data[0]), l.readFigure); err != nil {
		return err
	}
	if err := readAll(sections.NewFields(oldFiguresTag, data[1]), l.readOldFigure); err != nil {
		return err
	}
	l.tweens, err = readTweens(l.graph, data[3], data[4], data[5])
	aims := sections.NewFields(aimsTag, data[2])
	for aimed := map[scenegraph.Node]bool{}; aims.More(); {
		l.readAim(aims, aimed)
	}
	return cmp.Or(err, aims.Err())
}

func readAll(f *sections.Fields, read func(*sections.Fields) error) error {
	for f.More() {
		if err := read(f); err != nil {
			return cmp.Or(f.Err(), err)
		}
	}
	return f.Err()
}

func (l *loader) learn(given []*Rig) error {
	queue, known := slices.Clone(given), map[*Rig]bool{nil: true}
	for i := 0; i < len(queue); i++ {
		rig := queue[i]
		if known[rig] {
			continue
		}
		if i < len(given) && slices.ContainsFunc(l.named[rig.name], func(other *Rig) bool { return other.identity() == rig.identity() }) {
			return errTwins(rig.name)
		}
		known[rig], l.named[rig.name] = true, append(l.named[rig.name], rig)
		for _, image := range rig.nested {
			queue = append(queue, image.rig)
		}
	}
	return nil
}

// rigFor returns the first rig of a name that fits, after the one that the figure's host has for it.
func (l *loader) rigFor(n scenegraph.Node, name string, fits func(*Rig) bool) (*Rig, error) {
	if rig := l.awaited[n]; rig != nil && rig.name == name && fits(rig) {
		return rig, nil
	}
	if i := slices.IndexFunc(l.named[name], fits); i >= 0 {
		return l.named[name][i], nil
	}
	if l.named[name] != nil {
		return nil, invalid("rig %q has other bones, slots or images than it had", name)
	}
	return nil, fmt.Errorf("%w among those given", unknown("rig", name))
}

func (l *loader) liveOrZero(f *sections.Fields, n stored.Node) scenegraph.Node {
	if n == (stored.Node{}) {
		return scenegraph.Node{}
	}
	return stored.Live(f, l.graph, n)
}

func (l *loader) readFigure(f *sections.Fields) error {
	record, name, form := sections.Next[figureRecord](f), string(f.Bytes()), sections.Next[formRecord](f)
	rig, err := l.rigFor(record.Node.Node(), name, func(r *Rig) bool { return r.fingerprint().outline == record.Outline })
	if err != nil {
		return err
	}
	room := full
	if form.Jointed || form.Slotted {
		room = jointed
	}
	m := l.add(f, &record, rig, room)
	m.slotted, m.customBounds = form.Slotted, form.Slotted && !form.Jointed
	for i, p := range sections.NextSlice[partRecord](f, uint32(len(m.parts()))) {
		l.setPart(f, m, i, p)
	}
	if form.Art != rig.fingerprint().art {
		l.outdated = append(l.outdated, m.node)
	}
	err = readState(f, m)
	if m.fitsSmall() && f.Err() == nil {
		l.move(m, small)
	}
	return err
}

// readOldFigure reads one of version 1, in which every part has a node.
func (l *loader) readOldFigure(f *sections.Fields) error {
	record, clock, name := sections.Next[figureRecord](f), sections.Next[clockRecord](f), string(f.Bytes())
	rig, err := l.rigFor(record.Node.Node(), name, func(r *Rig) bool {
		c := claim{r, record.Outline}
		l.fits[c] = l.fits[c] || r.fitsFormat1(c.sum)
		return l.fits[c]
	})
	if err != nil {
		if l.named[name] != nil {
			err = fmt.Errorf("%w, or other tracks for their looks", err)
		}
		return err
	}
	m := l.add(f, &record, rig, jointed)
	m.slotted, m.customBounds, l.outdated = true, true, append(l.outdated, m.node)
	for i, n := range sections.NextSlice[stored.Node](f, uint32(rig.parts())) {
		l.setPart(f, m, i, partRecord{Node: n, Asked: true})
	}
	setSlots(f, m, sections.NextSlice[slotRecord](f, uint32(len(rig.slots))))
	sections.NextSlice[float32](f, uint32(len(rig.restLooks())))
	return readPlays(f, m, &clock, func(*play) {})
}

func (l *loader) add(f *sections.Fields, record *figureRecord, rig *Rig, room size) member {
	n, host := stored.Live(f, l.graph, record.Node), l.liveOrZero(f, record.Host)
	if hostRig := l.Rig(host); l.Rig(n) != nil || host != (scenegraph.Node{}) && (hostRig == nil || hostRig.nesting <= rig.nesting) {
		f.Fail("has an impossible figure at node %v", n)
	}
	m := l.join(l.crowdFor(rig, room), n)
	m.settings().host = host
	return m
}

func (l *loader) setPart(f *sections.Fields, m member, number int, record partRecord) {
	rig, n := m.crowd.rig, l.liveOrZero(f, record.Node)
	m.parts()[number] = part{n, record.Asked, record.Moved}
	if number >= rig.posedParts() {
		l.awaited[n] = rig.nested[number-rig.posedParts()].rig
	} else if number >= len(rig.slots) && f.Err() == nil {
		l.noteBone(n)
	}
}

func readState(f *sections.Fields, m member) error {
	clock, remixed := sections.Next[clockRecord](f), sections.Next[bool](f)
	setSlots(f, m, sections.NextSlice[slotRecord](f, sections.Next[uint32](f)))
	err := readPlays(f, m, &clock, func(p *play) { readWays(f, m, p) })
	m.remixed = remixed
	for i := 0; !m.slotted && i < len(m.crowd.inner) && err == nil && f.Err() == nil; i++ {
		err = readState(f, m.crowd.inner[i].member(m.index))
	}
	return err
}

func setSlots(f *sections.Fields, m member, records []slotRecord) {
	rig := m.crowd.rig
	if len(records) != 0 && len(records) != len(rig.slots) {
		f.Fail("has %d slots for rig %q", len(records), rig.name)
		return
	}
	for i, s := range records {
		m.slots()[i] = slotState{s.Shown, s.Pinned, s.Deformed}
		if s.Shown < none || int(s.Shown) >= len(rig.slots[i].images) {
			f.Fail("shows image %d in slot %q", s.Shown, rig.slotNames.list[i])
		}
	}
	m.notePins()
}

// readPlays gives a figure its clocks. After each play it calls more for what follows that.
func readPlays(f *sections.Fields, m member, clock *clockRecord, more func(*play)) error {
	rig := m.crowd.rig
	m.speed, m.bound = clock.Speed, clock.Bound
	sound := finite(m.speed) && clock.Plays <= maxPlays && (!m.bound || m.slotted && rig.bindable())
	for i, layer := range clock.Layers {
		m.layers()[i] = layerState{layer.Speed, layer.Weight}
		sound = sound && finite(layer.Speed) && layer.Weight >= 0 && layer.Weight <= 1
	}
	if !sound {
		f.Fail("has an impossible figure at node %v", m.node)
	}
	for m.count < clock.Plays && f.Err() == nil {
		p, err := readPlay(f, rig)
		if err != nil {
			return fmt.Errorf("rig %q: %w", rig.name, err)
		}
		if m.count > 0 && p.layer < m.plays()[m.count-1].layer {
			f.Fail("has the layers of node %v out of order", m.node)
		}
		p.seat = m.count
		more(&p)
		m.count++
		m.plays()[p.seat] = p
	}
	m.dropFaded()
	m.stale, m.remixed = clock.Stale, false
	return nil
}

func readWays(f *sections.Fields, m member, p *play) {
	rig := m.crowd.rig
	for _, r := range sections.NextSlice[wayRecord](f, sections.Next[uint32](f)) {
		if r.Bone >= uint32(len(rig.bones)) || !finite(r.Fade, r.Weight) {
			f.Fail("has an impossible fade at node %v", m.node)
			return
		}
		angle := boneRotation
		if r.Skew {
			angle = boneSkew
		}
		if at := int(rig.bones[r.Bone].channels[angle].at); at != none && at < rig.wide {
			m.waysOf(p)[at], m.waysOf(p)[rig.wide+at] = r.Fade, r.Weight
		}
	}
}

func readPlay(f *sections.Fields, rig *Rig) (p play, err error) {
	r, clip := sections.Next[playRecord](f), string(f.Bytes())
	p = play{clip: none, fade: r.Fade, fadeRate: r.FadeRate, lap: r.Lap, laps: r.Laps, layer: r.Layer, additive: r.Additive, fresh: r.Fresh, ended: r.Ended}
	if !finite(r.Time, r.Fade, r.FadeRate) || min(r.Time, r.Fade, r.FadeRate) < 0 || r.Fade > 1 || r.Layer >= Layers || r.Laps < 0 || r.Lap < 0 || r.Lap >= max(r.Laps, 1) {
		f.Fail("plays clip %q in an impossible way", clip)
	}
	var tops []string
	for ; r.Bones > 0 && f.Err() == nil; r.Bones-- {
		tops = append(tops, string(f.Bytes()))
	}
	p.mask, err = rig.maskOf(tops)
	if err != nil || r.Stopped {
		return p, err
	}
	p.clip, err = rig.clipNames.find(clip)
	if err == nil {
		p.time = min(r.Time, rig.clips[p.clip].duration)
	}
	return p, err
}

func (l *loader) readAim(f *sections.Fields, aimed map[scenegraph.Node]bool) {
	r := sections.Next[aimRecord](f)
	m := aim{Aim: r.Aim, node: l.liveOrZero(f, r.Node), target: l.liveOrZero(f, r.Target), figure: l.liveOrZero(f, r.Figure), joints: r.Joints}
	m.upper = m.node
	if l.graph.Alive(m.node) {
		if m.TwoBones {
			m.upper = l.upperOf(m.node)
		}
		if aimed[m.node] || !l.graph.Alive(m.upper) || !finite(m.Length, m.Slack) {
			f.Fail("has an impossible aim of node %v", m.node)
		}
	}
	aimed[m.node], l.aims.list = true, append(l.aims.list, m)
}
