package anim

import (
	"slices"

	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/scenegraph"
)

// size says how much a figure has room for. Each has the least that it needs, so that a step and a
// snapshot of the many that just play a clip touch little memory.
type size uint8

const (
	small   size = iota // one clip alone; without it, the play's clip is none
	full                // layers, fades, images set by hand and nested figures
	jointed             // those, and nodes for its parts
)

// kind is what the figures of a crowd have in common.
type kind struct {
	rig  *Rig
	size size
}

// crowd is the figures of one kind.
type crowd struct {
	kind
	number int32 // in the animator's list, or in the outer crowd's
	idle   int   // for how many Advances it has been empty
	roster
	each widths

	// A nested figure that has no node is inline. It is kept in an inner crowd, at its host's index.
	inner []*crowd // by image with a rig
	outer *crowd

	poser   *solver // nil until it is needed
	drawing drawing
}

// roster is all that changes about a crowd. It has no pointers, and each slice has the same
// number of entries for every figure.
type roster struct {
	figures  []figure
	plays    []play // by layer, and within one the oldest first
	settings []settings
	slots    []slotState
	ways     []float32
	parts    []part
	looks    []float32 // the colours and steps that the slots' nodes were last given
}

// widths are those numbers.
type widths struct{ plays, settings, slots, ways, parts, looks int }

type figure struct {
	node    scenegraph.Node // zero if it is inline
	speed   float32
	elapsed float32 // how long its fades have run in this step, for blending
	count   uint8   // of plays

	stale   bool // the plays have moved since it was settled
	remixed bool // which plays count, or how, has changed since then
	pins    bool // some slot is pinned
	bound   bool
	slotted bool // its slots have nodes, which show its pictures

	customBounds bool // the program has set its bounds, or it comes from a file of version 1
}

type settings struct {
	host   scenegraph.Node // the figure that it is nested in, unless it is inline
	layers [Layers]layerState
}

type layerState struct{ speed, weight float32 }

var defaultSettings = settings{layers: [Layers]layerState{{1, 1}, {1, 1}, {1, 1}, {1, 1}}}

type slotState struct {
	shown    int32 // none if the slot is not [member.tracks]
	pinned   bool  // by SetImage
	deformed bool
}

// part is the node of a slot, a bone or a nested figure. One that was asked for and is dead stays away.
type part struct {
	node  scenegraph.Node
	asked bool
	moved bool // it is a bone, and an aim or the program has moved its node since the last pose
}

// member is one figure of a crowd. It is valid until the next one joins or leaves.
type member struct {
	*figure
	crowd *crowd
	index int
}

func (c *crowd) member(index int) member { return member{&c.figures[index], c, index} }

func entriesOf[T any](all []T, index, each int) []T { return all[index*each:][:each] }

func (m member) plays() []play      { return m.crowd.plays[m.index*m.crowd.each.plays:][:m.count] }
func (m member) slots() []slotState { return entriesOf(m.crowd.slots, m.index, m.crowd.each.slots) }
func (m member) ways() []float32    { return entriesOf(m.crowd.ways, m.index, m.crowd.each.ways) }
func (m member) parts() []part      { return entriesOf(m.crowd.parts, m.index, m.crowd.each.parts) }
func (m member) looks() []float32   { return entriesOf(m.crowd.looks, m.index, m.crowd.each.looks) }

// settings must not be changed for a small figure.
func (m member) settings() *settings {
	if m.crowd.size == small {
		return &defaultSettings
	}
	return &m.crowd.settings[m.index]
}

func (m member) layers() *[Layers]layerState { return &m.settings().layers }

// part returns the node of a part, which may be dead or zero.
func (m member) part(number int) scenegraph.Node {
	if m.crowd.size != jointed {
		return scenegraph.Node{}
	}
	return m.parts()[number].node
}

func (m member) bone(number int32) scenegraph.Node { return m.part(m.crowd.rig.bonePart(number)) }

// bones returns the parts of a jointed figure's bones.
func (m member) bones() []part { return m.parts()[len(m.crowd.rig.slots):m.crowd.rig.posedParts()] }

func newCrowd(k kind) *crowd {
	rig := k.rig
	c := &crowd{kind: k, each: widths{plays: 1}}
	if k.size >= full {
		c.each = widths{plays: maxPlays, settings: 1, slots: len(rig.slots), ways: maxPlays * 2 * rig.wide}
	}
	if k.size == jointed {
		c.each.parts, c.each.looks = rig.parts(), len(rig.restLooks())
	}
	for _, image := range rig.nested {
		inner := newCrowd(kind{image.rig, full})
		inner.number, inner.outer, c.inner = int32(image.nestedNumber), c, append(c.inner, inner)
	}
	return c
}

func (c *crowd) solver() *solver {
	if c.poser == nil {
		c.poser = newSolver(c.rig)
	}
	return c.poser
}

func (r *Rig) leastSize() size {
	if r.nested != nil {
		return full
	}
	return small
}

func (a *Animator) crowdFor(rig *Rig, s size) *crowd {
	k := kind{rig, s}
	c := a.crowdOf[k]
	if c == nil {
		c = newCrowd(k)
		c.number, a.crowds, a.crowdOf[k] = int32(len(a.crowds)), append(a.crowds, c), c
		// A loop over the old slice may be running.
		a.hostsFirst = slices.SortedStableFunc(slices.Values(a.crowds), func(x, y *crowd) int { return y.rig.nesting - x.rig.nesting })
	}
	return c
}

// resize sets the number of figures. Those that it adds have any contents.
func (c *crowd) resize(n int) {
	c.figures, c.plays, c.settings = resized(c.figures, n), resized(c.plays, n*c.each.plays), resized(c.settings, n*c.each.settings)
	c.slots, c.ways = resized(c.slots, n*c.each.slots), resized(c.ways, n*c.each.ways)
	c.parts, c.looks = resized(c.parts, n*c.each.parts), resized(c.looks, n*c.each.looks)
	for _, inner := range c.inner {
		inner.resize(n)
	}
}

func resized[T any](s []T, n int) []T { return slices.Grow(s, max(n-len(s), 0))[:n] }

// reset leaves a figure at rest, with no node.
func (m member) reset() {
	*m.figure = figure{speed: 1, stale: true, remixed: true}
	if m.crowd.size == small {
		m.crowd.plays[m.index].clip = none
		return
	}
	*m.settings() = defaultSettings
	for i := range m.slots() {
		m.slots()[i] = slotState{shown: none}
	}
	clear(m.ways())
	clear(m.parts())
	copy(m.looks(), m.crowd.rig.restLooks())
	for _, inner := range m.crowd.inner {
		inner.member(m.index).reset()
	}
}

// become gives m all that another figure of its rig has, as far as both have room for it.
func (m member) become(other member) {
	*m.figure = *other.figure
	copy(m.plays(), other.plays())
	if m.crowd.size == small && m.count == 0 {
		m.crowd.plays[m.index].clip = none
	}
	if m.crowd.size == small || other.crowd.size == small {
		return
	}
	*m.settings() = *other.settings()
	copy(m.slots(), other.slots())
	copy(m.ways(), other.ways())
	copy(m.parts(), other.parts())
	copy(m.looks(), other.looks())
	for i, inner := range m.crowd.inner {
		inner.member(m.index).become(other.crowd.inner[i].member(other.index))
	}
}

// join adds a figure at rest.
func (a *Animator) join(c *crowd, n scenegraph.Node) member {
	// Figures may come and go with no Advance between them. Half must stay free, or the next
	// to join would search again.
	if len(c.figures) == cap(c.figures) {
		a.dropDead(c)
		c.figures = slices.Grow(c.figures, len(c.figures))
	}
	c.resize(len(c.figures) + 1)
	m := c.member(len(c.figures) - 1)
	m.reset()
	m.node = n
	a.notePlace(c, m.index)
	return m
}

// move takes a figure to the crowd of another size.
func (a *Animator) move(m member, to size) member {
	moved := a.join(a.crowdFor(m.crowd.rig, to), m.node)
	moved.become(m)
	a.drop(m.crowd, m.index)
	return moved
}

// enlarge sees to it that a figure has at least some size.
func (a *Animator) enlarge(m member, least size) member {
	if m.crowd.size >= least {
		return m
	}
	if m.crowd.size == small {
		// It has nothing to settle, so Advance leaves these as they are.
		m.stale, m.remixed = false, false
	}
	return a.move(m, least)
}

// fitsSmall reports whether a figure has more room than it needs.
func (m member) fitsSmall() bool {
	return m.count <= 1 && m.crowd.size == full && m.crowd.rig.leastSize() == small && !m.stale && !m.pins &&
		!m.stance().blends() && *m.settings() == defaultSettings
}

func (m member) notePins() {
	m.pins = slices.ContainsFunc(m.slots(), func(s slotState) bool { return s.pinned })
}

// drop puts the last figure in the place of one that leaves.
func (a *Animator) drop(c *crowd, index int) {
	last := len(c.figures) - 1
	if index != last {
		c.member(index).become(c.member(last))
		a.notePlace(c, index)
	}
	c.resize(last)
}

func (a *Animator) dropDead(c *crowd) {
	for i := len(c.figures) - 1; i >= 0; i-- {
		if !a.graph.Alive(c.figures[i].node) {
			a.drop(c, i)
		}
	}
}

// place is the node of a figure, and where that is kept.
type place struct {
	node scenegraph.Node
	spot
}

type spot struct{ crowd, index int32 }

// notePlace lets lookUp find a figure, unless it is dead and its index may be another's.
func (a *Animator) notePlace(c *crowd, index int) {
	if n := c.figures[index].node; a.graph.Alive(n) {
		if n.Index() >= len(a.places) {
			a.places = grow.AtLeast(a.places, n.Index()+1)
		}
		a.places[n.Index()] = place{n, spot{c.number, int32(index)}}
	}
}

// release lets go of the rigs that have had no figure for so many Advances.
func (a *Animator) release(idle int) {
	busy := func(c *crowd) bool { return c != nil && (len(c.figures) > 0 || c.idle < idle) }
	unused := func(c *crowd) bool {
		return !busy(c) && !busy(a.crowdOf[kind{c.rig, small}]) && !busy(a.crowdOf[kind{c.rig, full}]) && !busy(a.crowdOf[kind{c.rig, jointed}])
	}
	if !slices.ContainsFunc(a.crowds, unused) {
		return
	}
	a.crowds, a.hostsFirst = slices.DeleteFunc(a.crowds, unused), slices.DeleteFunc(a.hostsFirst, unused)
	a.places, a.painter.rewinder = a.places[:0], rewinder{}
	a.painter.clearQueues()
	clear(a.crowdOf)
	for number, c := range a.crowds {
		c.number, a.crowdOf[c.kind] = int32(number), c
		a.notePlaces(c)
	}
}

func (a *Animator) notePlaces(c *crowd) {
	for index := range c.figures {
		a.notePlace(c, index)
		if c.size == jointed {
			a.noteBones(c.member(index))
		}
	}
}
