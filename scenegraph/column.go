package scenegraph

import (
	"iter"
	"slices"

	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/internal/slot"
)

const columnPage = 256

// Column holds one value of your own for each node of a graph. A new node's is the
// zero value, and a removed node's is cleared at once. Like the graph's own calls,
// its methods panic on a dead node.
//
// Snapshots and [Graph.CloneAll] copy the values as Go assigns them, so what a pointer, slice
// or map among them refers to is shared, and does not roll back.
type Column[T any] struct {
	graph      *Graph
	attachment *Attachment
	// Pages never move, so the pointers from Ref survive growth. They go by ID.
	pages    []*[columnPage]T
	onRemove func(Node, T)
	removed  []nodeValue[T] // that onRemove has yet to hear of, from reported on
	reported int
}

type nodeValue[T any] struct {
	node  Node
	value T
}

// anyColumn is a Column of any type, as its graph sees it.
type anyColumn interface {
	resize(ids int)
	forget(removed []slot.ID)
	reportRemoved()
}

// NewColumn returns a column for g. It lives as long as g, unless it is closed.
func NewColumn[T any](g *Graph) *Column[T] {
	c := &Column[T]{graph: g}
	c.resize(g.capacity.ids)
	g.columns = append(g.columns, c)
	c.attachment = Attach(g, System[[]T]{Snapshot: c.snapshot, Restore: c.restore, Clone: c.clone})
	return c
}

// Get returns n's value.
func (c *Column[T]) Get(n Node) T { return *c.ref("Column.Get", n) }

// Set sets n's value.
func (c *Column[T]) Set(n Node, value T) { *c.ref("Column.Set", n) = value }

// Ref returns a pointer to n's value, which is valid until n is removed.
func (c *Column[T]) Ref(n Node) *T { return c.ref("Column.Ref", n) }

// All yields each live node, the root too, with a pointer to its value, in the order of
// [Node.Index]. The body may edit, and the loop meets no node that was added since it began.
func (c *Column[T]) All() iter.Seq2[Node, *T] {
	return func(yield func(Node, *T) bool) { c.each(yield) }
}

func (c *Column[T]) each(yield func(Node, *T) bool) {
	c.checkOpen("Column.All")
	g := c.graph
	all := g.cursors.begin()
	defer g.cursors.finish(all)
	for id := range slot.ID(g.store.IDLimit()) {
		if n := g.node(id); n != (Node{}) {
			all.nodes = append(all.nodes, n)
		}
	}
	for _, n := range all.nodes {
		if g.Alive(n) && !yield(n, c.ref("Column.All", n)) {
			return
		}
	}
}

// OnRemove has release called with each node that is removed from now on and its last
// value, which may be the zero value, so that it can free what that holds. The calls come
// at the end of [Graph.Remove], children first, and may use the graph. Nil stops them.
// A restore makes none.
func (c *Column[T]) OnRemove(release func(n Node, value T)) {
	c.checkOpen("Column.OnRemove")
	c.onRemove = release
}

// Close frees the values. The Column must not be used afterwards.
func (c *Column[T]) Close() {
	if g := c.graph; g != nil {
		// A removal may be going through the columns, and keeps the old slice.
		g.columns = slices.DeleteFunc(slices.Clone(g.columns), func(other anyColumn) bool { return other == anyColumn(c) })
		c.attachment.Close()
		*c = Column[T]{}
	}
}

// columnError is the value of the panic about a closed column, or else a dead node.
type columnError struct {
	call  string
	graph *Graph
	node  Node
}

func (e columnError) Error() string {
	if e.graph == nil {
		return "scenegraph: " + e.call + ": the Column is closed, or was not made by NewColumn"
	}
	return store.DeadError{Call: e.call, Handle: store.Handle(e.node)}.Error()
}

func (c *Column[T]) checkOpen(call string) {
	if c.graph == nil {
		panic(columnError{call: call})
	}
}

func (c *Column[T]) ref(call string, n Node) *T {
	if c.graph == nil || !c.graph.Alive(n) {
		panic(columnError{call, c.graph, n})
	}
	return c.at(n.id())
}

func (c *Column[T]) at(id slot.ID) *T { return &c.pages[id>>8][uint8(id)] }

func (c *Column[T]) forget(removed []slot.ID) {
	var zero T
	for _, id := range removed {
		if c.onRemove != nil {
			c.removed = append(c.removed, nodeValue[T]{c.graph.node(id), *c.at(id)})
		}
		*c.at(id) = zero
	}
}

// reportRemoved goes on where it was, if onRemove removes more or has panicked.
func (c *Column[T]) reportRemoved() {
	for c.reported < len(c.removed) && c.onRemove != nil {
		r := c.removed[c.reported]
		c.reported++
		c.onRemove(r.node, r.value)
	}
	clear(c.removed)
	c.removed, c.reported = c.removed[:0], 0
}

func (c *Column[T]) resize(ids int) {
	pages := (ids + columnPage - 1) / columnPage
	if pages < len(c.pages) {
		c.pages, c.removed = slices.Clone(c.pages[:pages]), append([]nodeValue[T](nil), c.removed...)
	}
	for len(c.pages) < pages {
		c.pages = append(c.pages, new([columnPage]T))
	}
}

func (c *Column[T]) snapshot(into *[]T) {
	limit := c.graph.store.IDLimit()
	clear((*into)[min(limit, len(*into)):])
	*into = grow.Scratch(*into, limit)
	for i := 0; i*columnPage < limit; i++ {
		copy((*into)[i*columnPage:], c.pages[i][:])
	}
}

func (c *Column[T]) restore(from *[]T) {
	for i, page := range c.pages {
		clear(page[copy(page[:], (*from)[min(i*columnPage, len(*from)):]):])
	}
}

func (c *Column[T]) clone(originals, clones []Node) {
	for i, clone := range clones {
		*c.at(clone.id()) = *c.at(originals[i].id())
	}
}
