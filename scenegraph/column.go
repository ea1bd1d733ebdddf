package scenegraph

import (
	"iter"
	"reflect"
	"slices"

	"github.com/downhill/downhill/internal/base/deep"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/internal/slot"
)

const columnPage = 256

// Column holds one value of your own for each node of a graph. A new node's is the
// zero value, and a removed node's is cleared at once. Like the graph's own calls,
// its methods panic on a dead node.
//
// Snapshots and clones copy the values with the slices and maps in them, and [Graph.Checksum]
// covers all that. What a pointer or a function refers to is shared, and so are the slices and
// maps of a field with the tag `downhill:"shared"`. A field with the tag `downhill:"local"` stays
// out of checksums. A [ColumnOption] says either of the whole value.
type Column[T any] struct {
	graph      *Graph
	attachment *Attachment
	// Pages never move, so the pointers from Ref survive growth. They go by ID.
	pages       []*[columnPage]cell[T]
	plan        *deep.Plan
	copiesParts bool
	onRemove    func(Node, T)
	removed     []nodeValue[T] // that onRemove has yet to hear of, from reported on
	reported    int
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

// cell hides a value's slices from [Undo], which gets them through the snapshot's memory.
type cell[T any] struct {
	value T `downhill:"shared"`
}

type columnSnapshot[T any] struct {
	cells []cell[T]
	parts deep.Memory
	saver *deep.Saver // scratch space
}

// ColumnOption configures a new column.
type ColumnOption int

const (
	// SharedValues has snapshots and clones copy the values as Go assigns them, for slices and
	// maps that never change.
	SharedValues ColumnOption = iota + 1
	// LocalValues keeps the column out of [Graph.Checksum], for what only draws, or differs
	// between peers.
	LocalValues
)

// NewColumn returns a column for g. It lives as long as g, unless it is closed.
func NewColumn[T any](g *Graph, options ...ColumnOption) *Column[T] {
	c := &Column[T]{graph: g, plan: deep.For[T]()}
	c.copiesParts = c.plan.HasParts() && !slices.Contains(options, SharedValues)
	c.resize(g.capacity.ids)
	g.columns = append(g.columns, c)
	system := System[columnSnapshot[T]]{
		Snapshot: c.snapshot, Restore: c.restore, Incremental: true, CloneFrom: NewCloner(c, c.holds, c.cloneFrom), LocalChecksum: c.localChecksum,
	}
	if c.plan.Hashable() && !slices.Contains(options, LocalValues) {
		system.Checksum = c.checksum
	}
	c.attachment = Attach(g, system)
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

// OnRemove has removed called with each node that is removed from now on and its last value,
// which may be the zero value. The calls come at the end of [Graph.Remove], children first, and
// may use the graph. Nil stops them. They are events of the game, such as dropping loot, which a
// restore takes back and does not make. Free a sound or a texture with [Graph.SetCleanup] instead.
func (c *Column[T]) OnRemove(removed func(n Node, value T)) {
	c.checkOpen("Column.OnRemove")
	c.onRemove = removed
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

func (c *Column[T]) at(id slot.ID) *T { return &c.pages[id>>8][uint8(id)].value }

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
		c.pages = append(c.pages, new([columnPage]cell[T]))
	}
}

func (c *Column[T]) snapshot(into *columnSnapshot[T]) {
	limit := c.graph.store.IDLimit()
	clear(into.cells[min(limit, len(into.cells)):])
	into.cells = grow.Scratch(into.cells, limit)
	for i := 0; i*columnPage < limit; i++ {
		copy(into.cells[i*columnPage:], c.pages[i][:])
	}
	if c.copiesParts {
		if into.saver == nil {
			into.saver = new(deep.Saver)
		}
		into.saver.Begin(&into.parts)
		for id := range into.cells {
			deep.SaveParts(into.saver, id, c.plan, &into.cells[id].value)
		}
		into.saver.End()
	}
}

func (c *Column[T]) restore(from *columnSnapshot[T]) {
	for i, page := range c.pages {
		clear(page[copy(page[:], from.cells[min(i*columnPage, len(from.cells)):]):])
	}
	from.parts.Restore()
}

func (c *Column[T]) holds(n Node) bool { return !reflect.ValueOf(c.at(n.id())).Elem().IsZero() }

func (c *Column[T]) cloneFrom(from *Column[T], originals, clones []Node) {
	for i, clone := range clones {
		value := c.at(clone.id())
		*value = *from.at(originals[i].id())
		if c.copiesParts {
			*value = deep.Clone(c.plan, *value)
		}
	}
}

func (c *Column[T]) localChecksum(d *Digest) {
	limit := c.graph.store.IDLimit()
	for i := 0; !c.copiesParts && i*columnPage < limit; i++ {
		d.Add(Node{}, uint64(i), deep.Fingerprint(c.pages[i][:]))
	}
	for id := slot.ID(0); c.copiesParts && int(id) < limit; id++ {
		d.Add(Node{}, uint64(id), deep.FingerprintWhole(c.plan, c.at(id)))
	}
}

func (c *Column[T]) checksum(d *Digest) {
	for id := range slot.ID(c.graph.store.IDLimit()) {
		if hash := deep.Hash(c.plan, c.at(id)); hash != 0 {
			d.Add(Node(c.graph.store.Handle(id)), hash)
		}
	}
}
