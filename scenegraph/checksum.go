package scenegraph

import (
	"math"

	"github.com/downhill/downhill/internal/base/deep"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/internal/slot"
)

// Checksum updates the graph, and returns a number for what was set in it and in its systems:
// the tree with its places and z; each node's transform, inheritance, visibility and bounds, bit
// for bit; and columns, behaviors, tags, bodies and animations. Nodes count by [Node.Index]. What
// only draws is left out, and layout, kernel, architecture and the way there make no difference.
// It is no cryptographic hash, and counts as a write.
func (g *Graph) Checksum() uint64 { return g.nodesChecksum() + g.digestSystems(nil) }

// LocalChecksum returns a number that differs from an earlier one if anything that a [Snapshot] holds
// was edited since, also what peers need not agree on. It may differ otherwise too: after setting
// what was there, or with a [System] whose copies have pointers of their own. It means nothing to
// another graph, and counts as a write.
func (g *Graph) LocalChecksum() uint64 {
	g.refresh()
	nodes := deep.Mix(deep.Mix(scramble(g.version.Now), g.store.Published()), uint64(g.store.Generation()))
	return nodes + g.digestSystemsLocally()
}

func (g *Graph) nodesChecksum() uint64 {
	g.refresh()
	if g.treeSum.budget <= 0 {
		g.treeSum.sum = 0
		for id := store.Root; int(id) < g.store.IDLimit(); id++ {
			if g.tree.Links[id].Family > 0 {
				g.treeSum.sum += g.linkChecksum(id)
			}
		}
	}
	g.treeSum.budget = g.tree.Len()/4 + 16
	return combine(g.treeSum.sum, g.store.Checksum())
}

// AppendChecksums appends a checksum for each [Node.Index], with 0 for one that is not in
// use, and returns the longer slice. Send it to a peer for [Graph.FirstDifference]. It counts as a write.
func (g *Graph) AppendChecksums(dst []uint64) []uint64 {
	g.refresh()
	start := len(dst)
	for index := range g.IndexLimit() {
		dst = append(dst, g.nodeChecksum(g.NodeAt(index).id()))
	}
	g.digestSystems(dst[start:])
	return dst
}

// FirstDifference reports whether the graph differs from a peer's [Graph.AppendChecksums],
// and returns the first node in tree order that does. A child or sibling that only the peer
// has shows in the node before it. If only a detached subtree is missing, it is the zero Node.
// What a system holds for no live node shows in the root. It counts as a write.
func (g *Graph) FirstDifference(peer []uint64) (first Node, differs bool) {
	own := g.AppendChecksums(nil)
	for _, id := range g.tree.IDs[:g.tree.End()] {
		if n := g.node(id); id != none && (n.Index() >= len(peer) || peer[n.Index()] != own[n.Index()]) {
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

// treeSum is the sum of every node's linkChecksum. Edits keep it right while budget is above
// 0, and use that up, so a graph that is never asked, or seldom, pays nothing for it.
type treeSum struct {
	sum    uint64
	budget int
}

// The signs of a node's share in the sum: before it is changed, and afterwards.
const withdrawn, entered uint64 = math.MaxUint64, 1

// sumPlace counts id, and what its place among its siblings adds.
func (g *Graph) sumPlace(id slot.ID, sign uint64) {
	if g.treeSum.budget > 0 {
		g.sumShare(id, sign)
	}
}

func (g *Graph) sumShare(id slot.ID, sign uint64) {
	parent, previous := g.tree.Parent(id), g.order.Before(id)
	g.treeSum.sum += sign * (g.linkChecksum(id) + neighbours(parent, previous, id) - neighbours(parent, previous, g.order.After(id)))
	g.treeSum.budget--
}

// sumSubtree is sumPlace with all beneath top.
func (g *Graph) sumSubtree(top slot.ID, sign uint64) {
	g.sumShare(top, sign)
	for id := g.tree.FirstChild(top); id != none && g.treeSum.budget > 0; id = g.tree.Next(id, top, true) {
		g.treeSum.sum += sign * g.linkChecksum(id)
		g.treeSum.budget--
	}
}

// linkChecksum covers a node's ID, z and visibility, its first child and its next sibling.
func (g *Graph) linkChecksum(id slot.ID) uint64 {
	l := &g.tree.Links[id]
	first, next, z := l.First, l.Next, uint32(0)
	if g.order.Used() {
		first, next, z = g.order.First(id), g.order.After(id), math.Float32bits(g.order.Z(id))
	}
	own := uint64(z) << 32
	if g.hadAbsent && g.hidden.Has(int(id)) {
		own++
	}
	return scramble(scramble(scramble(1<<32|uint64(id)))^own) + neighbours(id, none, first) + neighbours(l.Parent, id, next)
}

// neighbours is the checksum of one child following another by place, where none is either
// end of the row. Detached subtrees have no order that a user could set.
func neighbours(parent, first, second slot.ID) uint64 {
	if parent == none || first|second == none {
		return 0
	}
	return scramble(scramble(scramble(uint64(first)<<32|uint64(second))) + uint64(parent))
}

func combine(links uint64, data kernel.Sum) uint64 {
	return scramble(scramble(links) ^ (uint64(data[1])<<32 | uint64(data[0])))
}

func scramble(h uint64) uint64 {
	h = (h ^ h>>32) * 0x9e3779b97f4a7c15
	return h ^ h>>29
}
