package scenario

import (
	"cmp"
	"math"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/spatial"
)

// naive is the broad phase that tests every body against every other, written to
// be as fast as that can be: the boxes lie packed, and the loop has one rare branch.
type naive struct {
	graph   *scenegraph.Graph
	watcher *scenegraph.Watcher
	byIndex []naiveBody

	bodies     []naiveBody // in tree order
	boxes      []affine.Rect
	pairs      []spatial.Pair
	met, meets map[spatial.Pair]bool
	contacts   []spatial.Contact
}

type naiveBody struct {
	node scenegraph.Node
	spatial.Filter
}

// NewNaive returns the double loop as a [Finder]. It serves the scenarios only,
// whose bodies keep their order and get their filters once.
func NewNaive(g *scenegraph.Graph) Finder {
	return &naive{graph: g, watcher: scenegraph.NewWatcher(g), met: map[spatial.Pair]bool{}, meets: map[spatial.Pair]bool{}}
}

func (f *naive) Set(n scenegraph.Node, filter spatial.Filter) {
	f.byIndex = grow.AtLeast(f.byIndex, n.Index()+1)
	f.byIndex[n.Index()] = naiveBody{n, filter}
}

func (f *naive) catchUp() {
	changes := f.watcher.Changes()
	if len(changes.Added)+len(changes.Removed) > 0 {
		f.bodies = f.bodies[:0]
		for n := range f.graph.Descendants(f.graph.Root()) {
			if n.Index() < len(f.byIndex) && f.byIndex[n.Index()].node == n {
				f.bodies = append(f.bodies, f.byIndex[n.Index()])
			}
		}
	} else if !changes.Everything && len(changes.Moved) == 0 {
		return
	}
	f.boxes = f.boxes[:0]
	for _, b := range f.bodies {
		box, _ := f.graph.WorldBounds(b.node)
		f.boxes = append(f.boxes, box)
	}
}

// nextOverlap returns the place of the first box from a place on that overlaps a.
func nextOverlap(a affine.Rect, boxes []affine.Rect, from int) int {
	bit := func(b bool) (n uint8) {
		if b {
			n = 1
		}
		return n
	}
	for i := from; i < len(boxes); i++ {
		b := &boxes[i]
		if bit(a.Min.X <= b.Max.X)&bit(b.Min.X <= a.Max.X) != 0 && a.Min.Y <= b.Max.Y && b.Min.Y <= a.Max.Y {
			return i
		}
	}
	return len(boxes)
}

func (b naiveBody) meets(other naiveBody) bool {
	return b.Mask&other.Layer != 0 && other.Mask&b.Layer != 0
}

func (f *naive) Contacts() []spatial.Contact {
	f.catchUp()
	f.met, f.meets = f.meets, f.met
	clear(f.meets)
	last := len(f.pairs)
	for i, box := range f.boxes {
		for j := nextOverlap(box, f.boxes, i+1); j < len(f.boxes); j = nextOverlap(box, f.boxes, j+1) {
			if a, b := f.bodies[i], f.bodies[j]; a.meets(b) {
				pair := spatial.Pair{A: a.node, B: b.node}
				f.pairs, f.meets[pair] = append(f.pairs, pair), true
			}
		}
	}
	f.contacts = f.contacts[:0]
	for i, pair := range f.pairs {
		switch {
		case i < last && !f.meets[pair]:
			f.contacts = append(f.contacts, spatial.Contact{Pair: pair, Phase: spatial.Exit})
		case i >= last && f.met[pair]:
			f.contacts = append(f.contacts, spatial.Contact{Pair: pair, Phase: spatial.Stay})
		case i >= last:
			f.contacts = append(f.contacts, spatial.Contact{Pair: pair, Phase: spatial.Enter})
		}
	}
	f.pairs = slices.Delete(f.pairs, 0, last)
	return f.contacts
}

func (f *naive) Touching(dst []scenegraph.Node, n scenegraph.Node) []scenegraph.Node {
	f.catchUp()
	box, _ := f.graph.WorldBounds(n)
	for j := nextOverlap(box, f.boxes, 0); j < len(f.boxes); j = nextOverlap(box, f.boxes, j+1) {
		if b := f.bodies[j]; b.node != n && b.meets(f.byIndex[n.Index()]) {
			dst = append(dst, b.node)
		}
	}
	return dst
}

func (f *naive) Nearest(dst []spatial.Hit, p affine.Vec, k int, mask spatial.Layers) []spatial.Hit {
	f.catchUp()
	start := len(dst)
	for i, box := range f.boxes {
		dx := float64(min(max(p.X, box.Min.X), box.Max.X)) - float64(p.X)
		dy := float64(min(max(p.Y, box.Min.Y), box.Max.Y)) - float64(p.Y)
		distance := float32(math.Sqrt(float64(dx*dx) + float64(dy*dy)))
		if f.bodies[i].Layer&mask != 0 && (len(dst)-start < k || distance < dst[len(dst)-1].Distance) {
			dst = append(dst[:min(len(dst), start+k-1)], spatial.Hit{Node: f.bodies[i].node, Distance: distance})
			slices.SortStableFunc(dst[start:], func(a, b spatial.Hit) int { return cmp.Compare(a.Distance, b.Distance) })
		}
	}
	return dst
}
