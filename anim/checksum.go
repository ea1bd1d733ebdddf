package anim

import (
	"math"

	"github.com/downhill/downhill/internal/base/deep"
	"github.com/downhill/downhill/scenegraph"
)

func pair(high, low float32) uint64 {
	return uint64(math.Float32bits(high))<<32 | uint64(math.Float32bits(low))
}

func wholePair(high, low int32) uint64 { return uint64(uint32(high))<<32 | uint64(uint32(low)) }

func flags(all ...bool) (word uint64) {
	for _, set := range all {
		word <<= 1
		if set {
			word++
		}
	}
	return word
}

// liveIndex is how a handle counts in a checksum.
func (a *Animator) liveIndex(n scenegraph.Node) uint64 { return uint64(a.ifAlive(n).Index() + 1) }

// The kinds of entry in a checksum.
const (
	figureEntry = iota + 1<<8
	layersEntry
	slotEntry
	partEntry
	playEntry
	wayEntry
	aimEntry
)

// checksum takes in what a file would, so which crowd a figure is in makes no difference.
func (a *Animator) checksum(d *scenegraph.Digest) {
	for _, c := range a.crowds {
		for i := range c.figures {
			if n := c.figures[i].node; a.graph.Alive(n) {
				a.digest(d, n, c.member(i), 0)
			}
		}
	}
	for i := range a.aims.list {
		if m := &a.aims.list[i]; a.holds(m) {
			d.Add(m.node, aimEntry, a.liveIndex(m.target), pair(m.Length, m.Slack), flags(m.TwoBones, m.BendNegative))
		}
	}
	a.checksumTweens(d)
}

// localChecksum goes by the bytes, since a history asks twice in every step.
func (a *Animator) localChecksum(d *scenegraph.Digest) {
	addCrowds(d, a.crowds)
	d.Add(scenegraph.Node{}, deep.Fingerprint(a.aims.list), deep.Fingerprint(a.tweens.changes), deep.Fingerprint(a.tweens.numbers),
		a.tweens.last, deep.Fingerprint(a.fired))
}

func addCrowds(d *scenegraph.Digest, crowds []*crowd) {
	for _, c := range crowds {
		d.Add(scenegraph.Node{}, deep.Fingerprint(c.figures), deep.Fingerprint(c.plays), deep.Fingerprint(c.settings),
			deep.Fingerprint(c.slots), deep.Fingerprint(c.ways), deep.Fingerprint(c.parts))
		addCrowds(d, c.inner)
	}
}

// digest adds a figure to its node's checksum. The path tells those inline in it apart.
func (a *Animator) digest(d *scenegraph.Digest, n scenegraph.Node, m member, path uint64) {
	rig, plays := m.crowd.rig, m.plays()
	d.Add(n, figureEntry, path, pair(m.speed, 0)|flags(m.customBounds, m.bound, m.slotted))
	for i := range plays {
		p := &plays[i]
		d.Add(n, playEntry, path, wholePair(p.clip, int32(rig.mask(p.mask).sum)), pair(p.time, p.fade), wholePair(p.lap, p.laps),
			pair(p.fadeRate, 0)|uint64(i)<<16|uint64(p.layer)<<8|flags(p.additive, p.fresh, p.ended))
	}
	if m.crowd.size == small {
		return
	}
	for i, layer := range m.layers() {
		if layer != defaultSettings.layers[i] {
			d.Add(n, layersEntry, path, uint64(i), pair(layer.speed, layer.weight))
		}
	}
	for i := range plays {
		for at := range rig.wide {
			if fade, weight := m.waysAt(&plays[i], at); fade != 0 || weight != 0 {
				d.Add(n, wayEntry, path, wholePair(int32(i), int32(at)), pair(fade+0, weight+0))
			}
		}
	}
	for i, s := range m.slots() {
		if s.shown != none {
			d.Add(n, slotEntry, path, wholePair(int32(i), s.shown), flags(s.pinned))
		}
	}
	for i, p := range m.parts() {
		if p.asked {
			d.Add(n, partEntry, uint64(i), a.liveIndex(p.node))
		}
	}
	for nested := range m.inlineFigures() {
		a.digest(d, n, nested, path*(maxNodes+1)+uint64(nested.crowd.number)+1)
	}
}
