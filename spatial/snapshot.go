package spatial

import (
	"math"

	"github.com/downhill/downhill/internal/base/deep"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/scenegraph"
)

func (x *Index) currentVersion() uint64 {
	if x.version == 0 {
		x.versions++
		x.version = x.versions
	}
	return x.version
}

func (x *Index) snapshot(into *state) {
	x.hear(x.watcher.Changes())
	if into.version != x.currentVersion() {
		grow.Copy(&into.bodies, x.bodies)
		into.version = x.version
	}
	grow.Copy(&into.lastPairs, x.lastPairs)
	into.reordered = x.reordered
}

// restore leaves it to the watcher to say what has moved.
func (x *Index) restore(from *state) {
	grow.Copy(&x.lastPairs, from.lastPairs)
	x.reordered = x.reordered || from.reordered
	if from.version == x.version && x.version != 0 {
		return
	}
	// A body that comes back is new to the watcher, which does not say if it is then displaced.
	x.reordered = true
	x.addRows(len(from.bodies) - len(x.bodies))
	wanted := func(i int) body {
		if i < len(from.bodies) {
			return from.bodies[i]
		}
		return body{}
	}
	// A node may have another row than it had, so all leave before any comes.
	for i := range x.bodies {
		if b := &x.bodies[i]; b.node != (scenegraph.Node{}) && *b != wanted(i) {
			x.vacate(int32(i))
		}
	}
	x.free = x.free[:0]
	for i := len(x.bodies) - 1; i >= 0; i-- {
		switch b := wanted(i); {
		case b.node == scenegraph.Node{}:
			x.free = append(x.free, int32(i))
		case b.node != x.bodies[i].node:
			x.occupy(int32(i), b)
		}
	}
	x.version = from.version
}

func (x *Index) localChecksum(d *scenegraph.Digest) {
	d.Add(scenegraph.Node{}, x.currentVersion(), deep.Fingerprint(x.lastPairs))
}

func (x *Index) checksum(d *scenegraph.Digest) {
	both := func(x, y float32) uint64 { return uint64(math.Float32bits(x))<<32 | uint64(math.Float32bits(y)) }
	for i := range x.bodies {
		if b, n := &x.bodies[i], &x.bodies[i].shape.numbers; x.graph.Alive(b.node) {
			d.Add(b.node, uint64(b.filter.Layer)<<32|uint64(b.filter.Mask), uint64(b.shape.kind), both(n[0], n[1]), both(n[2], n[3]))
		}
	}
	for _, pair := range x.lastPairs {
		d.Add(pair.A, uint64(pair.B.Index()))
	}
}

func (x *Index) holds(n scenegraph.Node) bool {
	_, ok := x.rowOf(n)
	return ok
}

func (x *Index) cloneFrom(from *Index, originals, clones []scenegraph.Node) {
	for k, clone := range clones {
		if i, ok := from.rowOf(originals[k]); ok {
			x.set(body{clone, from.bodies[i].filter, from.bodies[i].shape})
		}
	}
}

func (x *Index) compact() { x.rebuild(x.liveBodies(), append([]Pair(nil), x.lastPairs...)) }

// liveBodies goes by node index.
func (x *Index) liveBodies() (bodies []body) {
	for _, row := range x.rows {
		if row != 0 && x.graph.Alive(x.bodies[row-1].node) {
			bodies = append(bodies, x.bodies[row-1])
		}
	}
	return bodies
}

// rebuild replaces all state.
func (x *Index) rebuild(bodies []body, lastPairs []Pair) {
	x.watcher.Changes()
	x.state, x.cache, x.scratch = state{lastPairs: lastPairs, reordered: true}, cache{}, scratch{}
	x.grid.reset(1, 0)
	for _, b := range bodies {
		x.set(b)
	}
}
