package scenegraph

import "github.com/downhill/downhill/internal/base/deep"

// Digest collects a [System]'s share of a checksum. The order of the calls makes no difference.
// It is valid during the call that got it.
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

// AddValue is [Digest.Add] for a value of any type, or a pointer to one, which counts as it would
// in a [Column]. In a [System.LocalChecksum], its pointers and local fields count too.
func (d *Digest) AddValue(n Node, value any) {
	if d.local {
		d.Add(n, d.hasher.Fingerprint(value))
	} else {
		d.Add(n, d.hasher.Hash(value))
	}
}

// checksumOfCopies returns the LocalChecksum of a system that has none.
func checksumOfCopies[S any](snapshot func(into *S)) func(*Digest) {
	var copies *[2]S
	var unlike uint64
	return func(d *Digest) {
		if copies == nil {
			copies = new([2]S)
		}
		snapshot(&copies[0])
		snapshot(&copies[1])
		sum := d.hasher.Fingerprint(&copies[0])
		// Such copies keep state behind pointers of their own, which may have changed at any time.
		if sum != d.hasher.Fingerprint(&copies[1]) {
			unlike++
		}
		d.Add(Node{}, sum, unlike)
	}
}

func (g *Graph) digestSystems(byIndex []uint64) uint64 {
	d := &g.digest
	*d = Digest{graph: g, byIndex: byIndex}
	counts := func(a *Attachment) bool { return a.checksum != nil }
	for _, a := range g.attachments {
		if counts(a) {
			d.salt = scramble(uint64(a.countBefore(counts)+1) << 32)
			a.checksum(d)
		}
	}
	d.byIndex = nil
	return d.sum
}

func (g *Graph) digestSystemsLocally() uint64 {
	d := &g.digest
	*d = Digest{graph: g, local: true}
	for i, a := range g.attachments {
		if a.localChecksum != nil {
			d.salt = scramble(uint64(i+1) << 32)
			a.localChecksum(d)
		}
	}
	return d.sum
}
