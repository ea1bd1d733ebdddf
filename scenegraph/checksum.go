package scenegraph

import (
	"math"

	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/internal/slot"
)

// structure tells the states of the tree apart: its handles, links, z and visibility.
type structure struct {
	version  uint64 // 0 after an edit
	checksum uint64
	summed   bool
}

func (g *Graph) currentStructure() *structure {
	if g.structure.version == 0 {
		g.versions++
		g.structure = structure{version: g.versions}
	}
	return &g.structure
}

// Checksum updates the graph, and returns a number for what was set in it: the live handles,
// the tree with its places and z, and each node's transform, inheritance, visibility and
// bounds, bit for bit. Layout, kernel, architecture and the way there make no difference, and
// columns and other systems are left out. It is no cryptographic hash, and counts as a write.
func (g *Graph) Checksum() uint64 {
	g.refresh()
	s := g.currentStructure()
	if !s.summed {
		for id := store.Root; int(id) < g.store.IDLimit(); id++ {
			if g.tree.Links[id].Family > 0 {
				s.checksum += g.linkChecksum(id)
			}
		}
		s.summed = true
	}
	return combine(s.checksum, g.store.Checksum())
}

// AppendChecksums appends a checksum for each [Node.Index], with 0 for one that is not in
// use, and returns the longer slice. Send it to a peer for [Graph.FirstDifference].
func (g *Graph) AppendChecksums(dst []uint64) []uint64 {
	for index := range g.IndexLimit() {
		dst = append(dst, g.nodeChecksum(g.NodeAt(index).id()))
	}
	return dst
}

// FirstDifference reports whether the graph differs from a peer's [Graph.AppendChecksums],
// and returns the first node in tree order that does. A child or sibling that only the peer
// has shows in the node before it. If only a detached subtree is missing, it is the zero Node.
func (g *Graph) FirstDifference(peer []uint64) (first Node, differs bool) {
	g.settleOrder()
	for _, id := range g.tree.IDs[:g.tree.End()] {
		if n := g.node(id); id != none && (n.Index() >= len(peer) || peer[n.Index()] != g.nodeChecksum(id)) {
			return n, true
		}
	}
	for index, sum := range peer {
		differs = differs || sum != 0 && g.NodeAt(index) == Node{}
	}
	return Node{}, differs
}

func (g *Graph) nodeChecksum(id slot.ID) uint64 {
	if id == none {
		return 0
	}
	return combine(g.linkChecksum(id), g.store.NodeChecksum(id)) | 1
}

func (g *Graph) linkChecksum(id slot.ID) uint64 {
	l := &g.tree.Links[id]
	first, next, z := l.First, l.Next, uint32(0)
	if g.order.Used() {
		first, next, z = g.order.First(id), g.order.After(id), math.Float32bits(g.order.Z(id))
	}
	// Detached subtrees have no order that a user could set.
	if l.Parent == none {
		next = none
	}
	if g.hadAbsent && g.hidden.Has(int(id)) {
		first = ^first
	}
	pair := func(high, low uint32) uint64 { return uint64(high)<<32 | uint64(low) }
	h := scramble(pair(g.store.Handle(id).Generation(), uint32(id)))
	h = scramble(h ^ pair(uint32(l.Parent), uint32(next)))
	return scramble(h ^ pair(uint32(first), z))
}

func combine(links uint64, data kernel.Sum) uint64 {
	return scramble(scramble(links) ^ (uint64(data[1])<<32 | uint64(data[0])))
}

func scramble(h uint64) uint64 {
	h = (h ^ h>>32) * 0x9e3779b97f4a7c15
	return h ^ h>>29
}
