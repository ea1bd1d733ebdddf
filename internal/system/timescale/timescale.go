// Package timescale tells the systems of a graph how fast time runs at each node.
package timescale

import (
	"math"
	"slices"

	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/scenegraph"
)

// Source appends the live nodes at which it multiplies time by something other than 1.
type Source func(dst []Scale) []Scale

// Rates multiplies the scales of all a graph's sources down its tree.
type Rates struct {
	graph   *scenegraph.Graph
	sources []*Source
	stale   bool // scales must be gathered again
	scales  []Scale

	nodes []nodeRate // by node index
	known []int32    // the indices whose entries are not zero
	path  []int32
}

// Scale is what time is multiplied by at a node and beneath it.
type Scale struct {
	Node   scenegraph.Node
	Factor float32
}

type nodeRate struct {
	own, rate       float32
	hasOwn, hasRate bool
}

// For returns g's rates.
func For(g *scenegraph.Graph) *Rates {
	r := scenegraph.Shared[Rates](g)
	r.graph = g
	return r
}

// Add makes a source count, until remove is called.
func (r *Rates) Add(s Source) (remove func()) {
	r.sources, r.stale = append(r.sources, &s), true
	return func() {
		r.sources, r.stale = slices.DeleteFunc(r.sources, func(other *Source) bool { return other == &s }), true
	}
}

// Invalidate says that a source may give something else than it did.
func (r *Rates) Invalidate() { r.stale = true }

// Refresh must come between a change to the tree or to a source, and the next [Rates.Of].
func (r *Rates) Refresh() {
	if r.stale {
		r.gather()
	}
	for _, index := range r.known {
		r.nodes[index] = nodeRate{}
	}
	r.known = r.known[:0]
	r.scales = slices.DeleteFunc(r.scales, func(s Scale) bool { return !r.graph.Alive(s.Node) })
	for _, s := range r.scales {
		entry := r.entry(s.Node)
		if entry.hasOwn {
			s.Factor = product(s.Factor, entry.own)
		}
		entry.own, entry.hasOwn, r.known = s.Factor, true, append(r.known, int32(s.Node.Index()))
	}
}

func (r *Rates) gather() {
	r.scales, r.stale = r.scales[:0], false
	for _, source := range r.sources {
		r.scales = (*source)(r.scales)
	}
}

// Scaled reports whether [Rates.Of] may be anything but 1 for an attached node.
func (r *Rates) Scaled() bool { return len(r.scales) > 0 }

// Of returns what time is multiplied by at a live node. That is 0 if it is detached.
func (r *Rates) Of(n scenegraph.Node) float32 {
	switch {
	case !r.graph.Attached(n):
		return 0
	case len(r.scales) == 0:
		return 1
	}
	return r.inherited(n)
}

// inherited caches the rates of n's ancestors, so that each is worked out once.
func (r *Rates) inherited(n scenegraph.Node) float32 {
	rate := float32(1)
	for r.path = r.path[:0]; n != (scenegraph.Node{}); n = r.graph.Parent(n) {
		if entry := r.entry(n); entry.hasRate {
			rate = entry.rate
			break
		}
		r.path = append(r.path, int32(n.Index()))
	}
	for _, index := range slices.Backward(r.path) {
		entry := &r.nodes[index]
		if entry.hasOwn {
			rate = product(rate, entry.own)
		}
		entry.rate, entry.hasRate, r.known = rate, true, append(r.known, index)
	}
	return rate
}

func (r *Rates) entry(n scenegraph.Node) *nodeRate {
	if n.Index() >= len(r.nodes) {
		r.nodes = grow.AtLeast(r.nodes, r.graph.IndexLimit())
	}
	return &r.nodes[n.Index()]
}

// Compact gives back the memory that goes by node index.
func (r *Rates) Compact() { r.nodes, r.known, r.path = nil, nil, nil }

func product(a, b float32) float32 { return min(a*b, math.MaxFloat32) }
