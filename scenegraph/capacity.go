package scenegraph

import "fmt"

// MaxNodes is the most nodes that a graph can hold. Going beyond it panics.
const MaxNodes = 1 << 30

// Below this many nodes, slack costs less than growing often.
const smallGraph = 8192

// capacity is what the arrays are sized for. The slack stays small, because it is
// paid for each node; so that building is linear all the same, a burst of growth
// doubles, and the next Update gives the excess back.
type capacity struct {
	ids, nodes int
	reserved   int // nodes that Reserve asked for
	growths    int // since the last Update
}

// Reserve makes room for n more nodes, so that adding them, and any edits among
// that many, need no larger arrays. Only a [Block] may: its indices are neighbours, so
// it cannot use those that single nodes left free.
func (g *Graph) Reserve(n int) {
	checkCount("Reserve", n, g.tree.Len())
	c := &g.capacity
	c.reserved = max(c.reserved, g.tree.Len()+n)
	ids := g.store.IDLimitAfter(n)
	if ids > c.ids || c.reserved > c.nodes {
		g.resize(roomFor(c.ids, ids, 0), roomFor(c.nodes, c.reserved, 0))
	}
	g.store.ReserveMoves(c.nodes)
}

// Compact gives back the memory of removed nodes, and what Reserve set aside, in the graph
// and in its systems. It changes no result, and no later handle. Nodes keep their indices, so
// each free one below the highest that is alive still takes about 32 bytes, as many again with
// a scene or with z, and a value in each column.
func (g *Graph) Compact() {
	g.store.DropFreeTail()
	g.capacity.reserved, g.capacity.growths = 0, 0
	g.resize(g.store.IDLimit(), g.tree.Len())
	g.cursors.idle = nil
	g.Update()
	for _, a := range g.attachments {
		if a.compact != nil {
			a.compact()
		}
	}
	for _, w := range g.watchers {
		w.compact()
	}
	g.runCleanups()
}

func checkCount(call string, count, present int) {
	if count < 0 || count > MaxNodes-present {
		panic(fmt.Sprintf("scenegraph: %s: cannot add %d nodes to %d; the limit is %d", call, count, present, MaxNodes))
	}
}

// makeRoom makes sure that IDs below ids, and so many nodes, fit.
func (g *Graph) makeRoom(ids, nodes int) {
	if ids > g.capacity.ids || nodes > g.capacity.nodes {
		g.grow(ids, nodes)
	}
}

func (g *Graph) grow(ids, nodes int) {
	checkCount("Add", 1, max(ids-1, nodes)-1)
	c := &g.capacity
	c.growths++
	g.resize(roomFor(c.ids, ids, c.growths), roomFor(c.nodes, nodes, c.growths))
}

// roomFor returns the next size of the arrays, which is a share larger however little
// is needed. Arrays that are nearly full grow along, or they would have to right after.
func roomFor(have, need, growths int) int {
	switch {
	case need <= have-have/16:
		return have
	case growths > 1 || have < smallGraph:
		return max(need, 2*min(have, MaxNodes/2), 16)
	default:
		return max(need, have+have/7)
	}
}

// trim ends a burst of growth.
func (g *Graph) trim() {
	c := &g.capacity
	c.growths = 0
	fit := func(have, need int) int {
		if have > max(smallGraph, need+need/7) {
			return max(smallGraph, need+need/16)
		}
		return have
	}
	// Nodes that came and went within the burst still show in the IDs.
	need := max(g.store.IDLimit(), c.reserved+1)
	if ids, nodes := fit(c.ids, need), fit(c.nodes, need); ids != c.ids || nodes != c.nodes {
		g.resize(ids, nodes)
	}
}

func (g *Graph) resize(ids, nodes int) {
	if nodes < g.capacity.nodes {
		g.cursors.freezeWalks(g)
	}
	g.capacity.ids, g.capacity.nodes = ids, nodes
	g.version.Advance()
	g.order.Resize(ids)
	g.hidden.Resize(ids)
	g.store.Resize(ids, nodes)
	for _, c := range g.columns {
		c.resize(ids)
	}
	for _, w := range g.watchers {
		w.resize(ids)
	}
}
