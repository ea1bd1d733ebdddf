package scenegraph

import "github.com/downhill/downhill/internal/base/deep"

// Digest collects a [System]'s share of a checksum. The order of the calls makes no difference.
// It is valid during [System.Checksum] only.
type Digest struct {
	graph   *Graph
	salt    uint64
	sum     uint64
	local   bool
	byIndex []uint64 // if the checksums of the nodes are asked for
	hasher  deep.Hasher
}

// Add adds numbers that the system holds for n, which may be dead, or the zero Node for
// what belongs to none.
func (d *Digest) Add(n Node, words ...uint64) {
	h := deep.Mix(d.salt, uint64(n.id()))
	for _, word := range words {
		h = deep.Mix(h, word)
	}
	h = scramble(h)
	d.sum += h
	if d.byIndex != nil {
		if !d.graph.Alive(n) {
			n = d.graph.Root()
		}
		// The lowest bit says that the index is in use.
		d.byIndex[n.Index()] += h << 1
	}
}

// AddValue is [Digest.Add] for a value of any type, or a pointer to one, which counts as it would in a [Column].
func (d *Digest) AddValue(n Node, value any) { d.Add(n, d.hasher.Hash(value)) }

// Local reports whether this is for [Graph.LocalChecksum], to which a system adds what only draws as well.
func (d *Digest) Local() bool { return d.local }

func (g *Graph) digestSystems(local bool, byIndex []uint64) uint64 {
	d := &g.digest
	d.graph, d.sum, d.local, d.byIndex = g, 0, local, byIndex
	counts := func(a *Attachment) bool { return a.checksum != nil && (local || !a.local) }
	for _, a := range g.attachments {
		if counts(a) {
			d.salt = scramble(uint64(a.countBefore(counts)+1) << 32)
			a.checksum(d)
		}
	}
	d.byIndex = nil
	return d.sum
}
