package spatial

import (
	"fmt"
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/base/radix"
	"github.com/downhill/downhill/internal/system/lineup"
	"github.com/downhill/downhill/scenegraph"
)

// Layers is a set of up to 32 layers, one to a bit. What they mean is up to you.
type Layers uint32

// AllLayers is every layer.
const AllLayers Layers = math.MaxUint32

// Filter says what a body meets. Two bodies meet only if each one's Mask admits
// the other's Layer. Other questions take a mask of their own, and look at Layer alone.
type Filter struct {
	// Layer is where the body lies: usually one bit. On none, nothing finds it.
	Layer Layers
	// Mask is the layers that it wants to meet.
	Mask Layers
}

func (f Filter) meets(other Filter) bool { return f.Mask&other.Layer != 0 && other.Mask&f.Layer != 0 }

// Index holds the bodies of one graph.
type Index struct {
	graph      *scenegraph.Graph
	watcher    *scenegraph.Watcher
	attachment *scenegraph.Attachment
	state
	scratch
}

// state is all that an index remembers. A body goes by the index of its node.
type state struct {
	bodies []body
	boxes  []affine.Rect // exact, for those in the grid
	ranks  []int32       // its place in order
	// These are empty until a body has a shape.
	shapes []Shape
	solids []solid

	order     lineup.List[struct{}]
	touched   []int32 // to be put in order, if they are still there
	grid      grid
	pairs     pairFinder
	lastPairs []Pair // as of the last Contacts
}

type scratch struct {
	answer   []Pair
	answered bool // answer holds the candidates that touch
	contacts contactBook
	found    []int32
	keys     []uint64
	impacts  []Impact
	subtrees lineup.Subtrees
	sorter   radix.Sorter
	arrivals lineup.Sorter[struct{}]
}

type body struct {
	node    scenegraph.Node
	shaped  bool
	touched bool
	ordered bool // it is attached, and has a rank
	filed   bool // it is in the grid as well
}

// NewIndex returns an index for g, with no bodies yet. It lives as long as g, unless
// it is closed. A graph may have several.
func NewIndex(g *scenegraph.Graph) *Index {
	x := &Index{graph: g, watcher: scenegraph.NewWatcher(g)}
	x.grid.reset(1, 0)
	x.attachment = scenegraph.Attach(g, scenegraph.System[snapshot]{Snapshot: x.snapshot, Restore: x.restore, Clone: x.clone, Compact: x.compact})
	return x
}

// Set makes n a body, or changes its filter. It panics if n is dead.
func (x *Index) Set(n scenegraph.Node, f Filter) {
	if x.checkOpen("Set"); !x.graph.Alive(n) {
		panic(fmt.Sprintf("spatial: Set: node %v is dead", n))
	}
	i := int32(n.Index())
	if int(i) >= len(x.bodies) {
		x.grow(int(i) + 1)
	}
	if x.bodies[i].node != n || x.grid.items[i].filter != f {
		x.touch(i)
		x.bodies[i].shaped = x.bodies[i].shaped && x.bodies[i].node == n
		x.bodies[i].node, x.grid.items[i].filter = n, f
	}
}

// Get returns n's filter, and whether n is a body. A dead n is none.
func (x *Index) Get(n scenegraph.Node) (Filter, bool) {
	if x.checkOpen("Get"); !x.has(n) || !x.graph.Alive(n) {
		return Filter{}, false
	}
	return x.grid.items[n.Index()].filter, true
}

// Remove makes n no body; removing the node from the graph does so too. If it is
// none, or dead, that is a no-op.
func (x *Index) Remove(n scenegraph.Node) {
	if x.has(n) {
		i := int32(n.Index())
		x.withdraw(i)
		x.bodies[i].node, x.bodies[i].shaped = scenegraph.Node{}, false
	}
}

// Close lets go of the graph. The Index must not be used afterwards.
func (x *Index) Close() {
	if x.graph != nil {
		x.watcher.Close()
		x.attachment.Close()
		*x = Index{}
	}
}

func (x *Index) checkOpen(call string) {
	if x.graph == nil {
		panic("spatial: " + call + ": the Index is closed")
	}
}

func (x *Index) has(n scenegraph.Node) bool {
	i := uint(n.Index())
	return i < uint(len(x.bodies)) && x.bodies[i].node == n
}

func (x *Index) filed(n scenegraph.Node) bool { return x.has(n) && x.bodies[n.Index()].filed }

func (x *Index) grow(size int) {
	x.bodies = grow.AtLeast(x.bodies, size)
	size = len(x.bodies)
	x.boxes, x.ranks = grow.AtLeast(x.boxes, size), grow.AtLeast(x.ranks, size)
	x.grid.grow(size)
	x.pairs.news = grow.AtLeast(x.pairs.news, size)
}

func (x *Index) touch(i int32) {
	x.withdraw(i)
	if b := &x.bodies[i]; !b.touched {
		b.touched, x.touched = true, append(x.touched, i)
	}
}

func (x *Index) withdraw(i int32) {
	x.unfile(i)
	if b := &x.bodies[i]; b.ordered {
		b.ordered = false
		x.order.Drop(x.ranks[i])
	}
}

func (x *Index) unfile(i int32) {
	if b := &x.bodies[i]; b.filed {
		b.filed = false
		x.grid.remove(i)
		x.pairs.noteRefiled(i)
	}
}

// catchUp comes before every question.
func (x *Index) catchUp(call string) {
	x.checkOpen(call)
	changes, before := x.watcher.Changes(), x.grid.work
	for _, n := range changes.Removed {
		x.Remove(n)
	}
	x.subtrees.Walk(x.graph, changes.Displaced, func(n scenegraph.Node) bool {
		if x.has(n) {
			x.touch(int32(n.Index()))
		}
		return true
	})
	if changes.Everything {
		x.followAll()
	}
	for _, n := range changes.Moved {
		if x.has(n) && x.bodies[n.Index()].ordered {
			x.follow(n)
		}
	}
	x.admitTouched()
	if x.grid.due(int((x.grid.work - before) / insertWork)) {
		x.retune()
	}
}

func (x *Index) followAll() {
	for _, e := range x.order.Entries {
		if !e.Hole() {
			x.follow(e.Node)
		}
	}
}

func (x *Index) admitTouched() {
	for _, i := range x.touched {
		b := &x.bodies[i]
		b.touched = false
		// A watcher tells nothing of a node that came and went.
		if !x.graph.Alive(b.node) {
			b.node = scenegraph.Node{}
		} else if x.graph.Attached(b.node) {
			b.ordered = true
			x.order.Arrivals = append(x.order.Arrivals, lineup.Entry[struct{}]{Node: b.node})
			x.follow(b.node)
		}
	}
	x.touched = x.touched[:0]
	x.order.Settle(x.graph, x.ranks, &x.arrivals)
}

// follow reads a body's box. The grid holds a looser one, and hears nothing while
// the box stays inside that.
func (x *Index) follow(n scenegraph.Node) {
	i := int32(n.Index())
	b, old := &x.bodies[i], x.boxes[i]
	var box affine.Rect
	var ok bool
	if b.shaped {
		box, ok = x.place(i)
	} else {
		box, ok = x.graph.WorldBounds(n)
	}
	if !ok {
		x.unfile(i)
		return
	}
	x.boxes[i] = box
	switch {
	case !b.filed:
		b.filed = true
		x.grid.insert(i, box)
	case box == old && !b.shaped:
		return
	case fits(&box, &x.grid.items[i].loose):
		x.pairs.noteMoved(i)
		return
	default:
		x.grid.remove(i)
		x.grid.insert(i, loosen(box, old, float32(x.grid.cell)))
	}
	x.pairs.noteRefiled(i)
}

// fits reports whether loose holds box, and is not much too large for it.
func fits(box, loose *affine.Rect) bool {
	return loose.Min.X <= box.Min.X && loose.Min.Y <= box.Min.Y && box.Max.X <= loose.Max.X && box.Max.Y <= loose.Max.Y &&
		!(girth(loose) > 8*girth(box))
}

func girth(box *affine.Rect) float32 { return (box.Max.X - box.Min.X) + (box.Max.Y - box.Min.Y) }

// foresight is how many more steps like its last a loose box makes room for.
const foresight = 16

// loosen returns a box with room for where a body that came from old is heading.
func loosen(box, old affine.Rect, cell float32) affine.Rect {
	most := min(girth(&box)/2, cell/2)
	step := box.Min.Sub(old.Min)
	speed := max(step.X, -step.X, step.Y, -step.Y)
	// A margin would be wasted on what jumps.
	if !(speed < most) {
		return box
	}
	pad, ahead := most/8, step.Mul(foresight)
	if speed*foresight > most {
		ahead = step.Mul(most / speed)
	}
	if ahead.X-ahead.X != 0 || ahead.Y-ahead.Y != 0 {
		return box
	}
	return affine.Rect{
		Min: affine.Vec{X: box.Min.X - (pad - min(ahead.X, 0)), Y: box.Min.Y - (pad - min(ahead.Y, 0))},
		Max: affine.Vec{X: box.Max.X + (pad + max(ahead.X, 0)), Y: box.Max.Y + (pad + max(ahead.Y, 0))},
	}
}
