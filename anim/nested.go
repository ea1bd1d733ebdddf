package anim

import (
	"iter"

	"github.com/downhill/downhill/scenegraph"
)

// shows reports whether an image with a rig is the one in its slot.
func (m member) shows(i *image) bool {
	return i == m.crowd.rig.slots[i.slot].image(m.slots()[i.slot].shown)
}

// nestedIn returns the figure that a slot shows.
func (a *Animator) nestedIn(m member, slot int32) (member, bool) {
	if s := &m.crowd.rig.slots[slot]; s.nests {
		return a.shownFigure(m, s.image(m.slots()[slot].shown))
	}
	return member{}, false
}

// shownFigure returns the figure of one of m's images, if it has one and its slot shows it.
func (a *Animator) shownFigure(m member, i *image) (member, bool) {
	switch {
	case i.rig == nil || !m.shows(i):
		return member{}, false
	case !m.slotted:
		return m.crowd.inner[i.nestedNumber].member(m.index), true
	}
	// Only a damaged file has another rig there, but that could be one that holds m.
	nested, ok := a.lookUp(m.part(m.crowd.rig.nestedPart(i)))
	return nested, ok && nested.crowd.rig == i.rig
}

// inlineFigures yields the figures that m shows and that have no nodes.
func (m member) inlineFigures() iter.Seq[member] {
	return func(yield func(member) bool) {
		if m.slotted {
			return
		}
		for _, number := range m.crowd.rig.nesters {
			if i := m.crowd.rig.slots[number].image(m.slots()[number].shown); i.rig != nil && !yield(m.crowd.inner[i.nestedNumber].member(m.index)) {
				return
			}
		}
	}
}

func (a *Animator) hostOf(m member) (member, bool) {
	if m.crowd.outer != nil {
		return m.crowd.outer.member(m.index), true
	}
	return a.lookUp(m.settings().host)
}

// dormant reports whether a figure is nested, and its host or one above that does not show it.
func (a *Animator) dormant(m member) bool {
	host, ok := a.hostOf(m)
	if !ok {
		return false
	}
	for _, slot := range host.crowd.rig.nesters {
		if nested, ok := a.nestedIn(host, slot); ok && nested == m {
			return a.dormant(host)
		}
	}
	return true
}

// showNested brings a slot up to date with the plays, if it can show a figure.
func (a *Animator) showNested(m member, slot int32) {
	if m.crowd.rig.slots[slot].nests && !m.slots()[slot].pinned {
		a.show(m, slot, m.stance().shown(slot))
	}
}

func (a *Animator) setVisible(m member, visible bool) {
	if m.node != (scenegraph.Node{}) {
		a.graph.SetVisible(m.node, visible)
	}
}

// silence stops a figure that its host no longer shows, and those nested in it.
func (a *Animator) silence(m member) {
	m.count, m.stale, m.remixed = 0, true, true
	for _, slot := range m.crowd.rig.nesters {
		if nested, ok := a.nestedIn(m, slot); ok {
			a.silence(nested)
		}
	}
}

// reveal starts the figure of an image that has appeared, and those that it shows in turn.
func (a *Animator) reveal(host member, i *image) {
	m, ok := a.shownFigure(host, i)
	if !ok {
		return
	}
	m.stale = true
	if i.clip != none {
		m = a.start(m, 0, i.clip, 0, &Playback{})
	}
	for _, inner := range i.rig.nested {
		a.reveal(m, inner)
	}
}
