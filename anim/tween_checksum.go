package anim

import (
	"math"

	"github.com/downhill/downhill/scenegraph"
)

// checksumTweens takes in what a file would, but for the stamps, and the colours that fades began from,
// of which a server has none.
func (a *Animator) checksumTweens(d *scenegraph.Digest) {
	for i := range a.tweens.changes {
		c := &a.tweens.changes[i]
		if !a.lasts(c) {
			continue
		}
		from := c.from
		if c.kind == fading || c.kind == tinting {
			from = [3]float32{}
		}
		// Two points on the ease stand for it.
		d.Add(c.node, c.serial, uint64(c.kind), hashName(c.name), math.Float64bits(c.elapsed), pair(c.seconds, c.to[2]),
			pair(c.to[0], c.to[1]), pair(from[0], from[1]), pair(c.ease.At(0.3), c.ease.At(0.8)))
	}
	for _, n := range a.tweens.numbers {
		if a.graph.Alive(n.node) {
			d.Add(n.node, hashName(n.name), pair(n.value, 0))
		}
	}
}

// hashName is FNV-1a.
func hashName(name string) uint64 {
	hash := uint64(14695981039346656037)
	for i := range len(name) {
		hash = (hash ^ uint64(name[i])) * 1099511628211
	}
	return hash
}
