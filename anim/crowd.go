package anim

import (
	"slices"

	"github.com/downhill/downhill/internal/engine/posing"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/scenegraph"
)

// crowd is the figures of one rig.
type crowd struct {
	rig    *Rig
	number int32
	roster
	masks  []mask // the first holds all bones; none is ever taken away
	solver *solver
	due    []int // the figures to pose; scratch space
}

// roster is all that changes about a crowd. It has no pointers, and each slice has the same
// number of entries for every figure.
type roster struct {
	figures []figure
	parts   []store.Handle // zero for one that a bound figure lacks
	slots   []slotState
	looks   []float32 // the colours and steps of the pose that was last applied
}

// maxPlays is the most clips that one figure mixes.
const maxPlays = 8

type figure struct {
	node  scenegraph.Node
	host  scenegraph.Node // the figure that it is nested in
	speed float32
	count uint8 // of plays

	stale   bool // the nodes are behind the plays
	bound   bool
	swapped bool // some slot may show another image than at rest

	layers [Layers]layerState
	plays  [maxPlays]play // by layer, and within one the oldest first
}

type layerState struct{ speed, weight float32 }

type slotState struct {
	shown    int32
	pinned   bool // by SetImage
	deformed bool
}

// member is one figure of a crowd. It is valid until the next one joins or leaves.
type member struct {
	*figure
	crowd *crowd
	index int
}

func (c *crowd) member(index int) member { return member{&c.figures[index], c, index} }

func entriesOf[T any](all []T, index, each int) []T { return all[index*each:][:each] }

func (m member) parts() []store.Handle { return entriesOf(m.crowd.parts, m.index, m.crowd.rig.parts()) }
func (m member) slots() []slotState    { return entriesOf(m.crowd.slots, m.index, len(m.crowd.rig.slots)) }
func (m member) looks() []float32 {
	return entriesOf(m.crowd.looks, m.index, len(m.crowd.rig.restLooks()))
}

func (m member) part(part int) scenegraph.Node { return scenegraph.Node(m.parts()[part]) }

func (l *layout) restLooks() []float32 { return l.rest[l.motionEnd:] }

func (a *Animator) crowdFor(rig *Rig) *crowd {
	c := a.crowdOf[rig]
	if c == nil {
		c = &crowd{rig: rig, number: int32(len(a.crowds)), masks: []mask{{channels: rig.ones}}, solver: newSolver(rig)}
		a.crowds, a.crowdOf[rig] = append(a.crowds, c), c
		a.hostsFirst = append(a.hostsFirst, c)
		slices.SortStableFunc(a.hostsFirst, func(x, y *crowd) int { return y.rig.nesting - x.rig.nesting })
	}
	return c
}

// join adds a figure at rest that has no parts yet.
func (a *Animator) join(c *crowd, n scenegraph.Node) member {
	// Figures may come and go with no Advance between them. Half must stay free, or the next
	// to join would search again.
	if len(c.figures) == cap(c.figures) {
		a.dropDead(c)
		c.figures = slices.Grow(c.figures, len(c.figures))
	}
	f := figure{node: n, speed: 1}
	for i := range f.layers {
		f.layers[i] = layerState{speed: 1, weight: 1}
	}
	c.figures, c.looks = append(c.figures, f), append(c.looks, c.rig.restLooks()...)
	// The vector loop reads beyond the last figure.
	c.parts = slices.Grow(c.parts, c.rig.parts()+posing.Lanes)
	for range c.rig.parts() {
		c.parts = append(c.parts, store.Handle{})
	}
	for range c.rig.slots {
		c.slots = append(c.slots, slotState{shown: none})
	}
	a.notePlace(c, len(c.figures)-1)
	return c.member(len(c.figures) - 1)
}

// become gives m all that another figure of its crowd has.
func (m member) become(other member) {
	*m.figure = *other.figure
	copy(m.parts(), other.parts())
	copy(m.slots(), other.slots())
	copy(m.looks(), other.looks())
}

// drop puts the last figure in the place of a dead one.
func (a *Animator) drop(c *crowd, index int) {
	last := len(c.figures) - 1
	c.member(index).become(c.member(last))
	a.notePlace(c, index)
	c.figures, c.parts = c.figures[:last], c.parts[:last*c.rig.parts()]
	c.slots, c.looks = c.slots[:last*len(c.rig.slots)], c.looks[:last*len(c.rig.restLooks())]
}

func (a *Animator) dropDead(c *crowd) {
	for i := len(c.figures) - 1; i >= 0; i-- {
		if !a.graph.Alive(c.figures[i].node) {
			a.drop(c, i)
		}
	}
}
