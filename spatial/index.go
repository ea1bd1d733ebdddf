package spatial

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/base/radix"
	"github.com/downhill/downhill/internal/engine/broadphase"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/internal/slot"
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
	store      *store.Store
	columns    *kernel.Columns
	kernel     kernel.Kernel
	watcher    *scenegraph.Watcher
	attachment *scenegraph.Attachment
	versions   uint64 // how many were given out; no restore turns it back
	state
	cache
	scratch
}

// state is what an index cannot work out again.
type state struct {
	bodies []body // by row; a free one is zero
	// version tells the contents of bodies apart, which spares a snapshot the copy. It is 0 after an edit.
	version   uint64
	lastPairs []Pair // as of the last Contacts
	reordered bool   // they may no longer be in tree order
}

type body struct {
	node   scenegraph.Node
	filter Filter
	shape  packedShape
}

// cache follows from the bodies and the graph. Each body that has an outline lies either in the
// strips or in the grid. Where it does changes times only, never answers.
type cache struct {
	rows    []int32 // by node index, counted from 1
	free    []int32
	onLayer [32]int // how many bodies

	sources   []broadphase.Body    // by row: a body as the loops read it
	outlines  []broadphase.Outline // by row
	isPending []bool               // by row
	pending   []int32              // the rows whose outlines may be stale
	allMoved  bool                 // so may all others

	strips  strips
	grid    grid
	pairs   pairFinder
	planner planner
}

type scratch struct {
	answer   []Pair
	answered bool // answer holds the candidates that touch
	contacts contactBook
	found    []int32
	keys     []uint64
	slider   slider
	sorter   radix.Sorter
}

// NewIndex returns an index for g, with no bodies yet. It lives as long as g, unless
// it is closed. A graph may have several.
func NewIndex(g *scenegraph.Graph) *Index {
	s := store.Of(g)
	x := &Index{graph: g, store: s, columns: s.Columns(), kernel: s.Kernel(), watcher: scenegraph.NewWatcher(g)}
	x.grid.reset(1, 0)
	x.attachment = scenegraph.Attach(g, scenegraph.System[state]{
		Snapshot: x.snapshot, Restore: x.restore, Incremental: true, Checksum: x.checksum, LocalChecksum: x.localChecksum,
		CloneFrom: scenegraph.NewCloner(x, x.holds, x.cloneFrom), Compact: x.compact,
	})
	return x
}

// Set makes n a body, or changes its filter. It panics if n is dead.
func (x *Index) Set(n scenegraph.Node, f Filter) {
	x.checkOpen("Set")
	if !x.graph.Alive(n) {
		panic(fmt.Sprintf("spatial: Set: node %v is dead", n))
	}
	b := body{node: n, filter: f}
	if i, ok := x.rowOf(n); ok {
		b.shape = x.bodies[i].shape
	}
	x.set(b)
}

// Get returns n's filter, and whether n is a body. A dead n is none.
func (x *Index) Get(n scenegraph.Node) (Filter, bool) {
	x.checkOpen("Get")
	if i, ok := x.liveRowOf(n); ok {
		return x.bodies[i].filter, true
	}
	return Filter{}, false
}

// Remove makes n no body; removing the node from the graph does so too. If it is
// none, or dead, that is a no-op.
func (x *Index) Remove(n scenegraph.Node) {
	if i, ok := x.rowOf(n); ok {
		x.vacate(i)
		x.free = append(x.free, i)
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

// rowOf finds a dead node too, until the index has heard of its removal.
func (x *Index) rowOf(n scenegraph.Node) (row int32, ok bool) {
	if index := uint(n.Index()); index < uint(len(x.rows)) {
		row = x.rows[index] - 1
		return row, row != none && x.bodies[row].node == n
	}
	return none, false
}

func (x *Index) liveRowOf(n scenegraph.Node) (row int32, ok bool) {
	row, ok = x.rowOf(n)
	return row, ok && x.graph.Alive(n)
}

// placedRowOf is rowOf for a body that takes part. The index has caught up.
func (x *Index) placedRowOf(n scenegraph.Node) (row int32, ok bool) {
	row, ok = x.rowOf(n)
	return row, ok && !x.outlines[row].Absent()
}

// rank returns a number by which live nodes sort into tree order. The index has caught up.
func (x *Index) rank(n scenegraph.Node) uint32 { return uint32(x.columns.Slots[store.Handle(n).ID()]) }

// nodeAt undoes rank.
func (x *Index) nodeAt(rank uint32) scenegraph.Node {
	return scenegraph.Node(x.store.HandleAt(slot.Slot(rank)))
}

// set puts b in the row that its node's index has, or in a new one.
func (x *Index) set(b body) {
	i, _ := x.rowOf(b.node)
	switch last := len(x.free) - 1; {
	case i != none && x.bodies[i] == b:
		return
	case i != none:
		x.vacate(i)
	case last >= 0:
		i, x.free = x.free[last], x.free[:last]
	default:
		i = int32(len(x.bodies))
		x.addRows(1)
	}
	x.occupy(i, b)
}

func (x *Index) addRows(count int) {
	for range count {
		x.sources = append(x.sources, broadphase.Body{})
		x.bodies, x.outlines = append(x.bodies, body{}), append(x.outlines, broadphase.Nowhere())
	}
	size := len(x.bodies)
	x.isPending, x.pairs.news = grow.AtLeast(x.isPending, size), grow.AtLeast(x.pairs.news, size)
	x.grid.grow(size)
	// Each holds a row at most once. With room for all, a frame that is busier than any before allocates nothing.
	for _, rows := range [...]*[]int32{&x.free, &x.pending, &x.pairs.moved, &x.pairs.refiled} {
		*rows = slices.Grow(*rows, max(size-len(*rows), 0))
	}
}

func (x *Index) occupy(i int32, b body) {
	x.rows = grow.AtLeast(x.rows, b.node.Index()+1)
	x.bodies[i], x.rows[b.node.Index()], x.version = b, i+1, 0
	x.sources[i] = broadphase.Body{Kind: broadphase.Kind(b.shape.kind), Layer: uint32(b.filter.Layer), Mask: uint32(b.filter.Mask), Numbers: b.shape.numbers}
	x.countOnLayers(b.filter.Layer, 1)
	x.markPending(i)
}

func (x *Index) vacate(i int32) {
	b := &x.bodies[i]
	x.withdraw(i)
	x.countOnLayers(b.filter.Layer, -1)
	x.rows[b.node.Index()], x.version = 0, 0
	*b, x.sources[i] = body{}, broadphase.Body{}
}

func (x *Index) countOnLayers(layers Layers, change int) {
	for ; layers != 0; layers &= layers - 1 {
		x.onLayer[bits.TrailingZeros32(uint32(layers))] += change
	}
}

// count returns the number of bodies, placed or not.
func (x *Index) count() int { return len(x.bodies) - len(x.free) }
