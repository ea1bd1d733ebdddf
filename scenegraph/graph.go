package scenegraph

import (
	"math/rand/v2"
	"sync"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/crossover"
	"github.com/downhill/downhill/internal/base/bitset"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/internal/engine/zorder"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/layout"
)

const none = slot.None

// link lets package render ask for a read-only view of the store.
type link = store.Link

// Graph is a tree of transforms. Make one with [New], and do not copy it. It needs
// no closing. After [Graph.Update], any number of goroutines may read until the
// next write; otherwise it is for one goroutine at a time, since reads then write too: they compose
// worlds, sort siblings or update. A call that writes even to an updated graph says so.
type Graph struct {
	store  store.Store // first, which keeps the accessors small enough to inline
	tree   *layout.Tree
	order  zorder.Order
	hidden bitset.Set // by ID
	// hadAbsent is set once a node was hidden or detached.
	hadAbsent bool
	capacity  capacity
	treeSum   treeSum
	version   store.Version // of the tree: its handles, links, z, visibility and capacity

	lockstep *uint64 // its id, or nil
	strategy Strategy
	workers  int
	planner  *crossover.Planner

	columns     []anyColumn
	watchers    []*Watcher
	watching    sync.Mutex // held to start or close one
	attachments []*Attachment
	cleanups    *cleanups // nil until one is added
	digest      Digest
	shared      []any // a pointer of each type
	cursors     cursors
	link
}

// Option configures a new graph.
type Option func(*settings)

type settings struct {
	strategy Strategy
	workers  int
	profile  *crossover.Profile
	lockstep *uint64
}

// WithStrategy sets how [Graph.Update] works. The default is [Auto]. A strategy
// chooses which nodes are composed, never how, and setters cost the same under each.
func WithStrategy(s Strategy) Option {
	s.check("WithStrategy")
	return func(o *settings) { o.strategy = s }
}

// WithWorkers lets a sweep use up to n goroutines, where the planner finds that it
// pays. They end before Update returns. The default is 1, as is any n below that.
func WithWorkers(n int) Option { return func(o *settings) { o.workers = max(n, 1) } }

// WithProfile gives the planner measured costs in place of the built-in ones. They
// change times only, never results. It panics if [crossover.Profile.Validate] fails,
// which it cannot for a profile that was calibrated or loaded.
func WithProfile(p crossover.Profile) Option {
	if err := p.Validate(); err != nil {
		panic("scenegraph: WithProfile: " + err.Error())
	}
	return func(o *settings) { o.profile = &p }
}

// WithLockstep makes handles repeatable, for peers that send them to each other: in graphs with
// the same id, the same calls give the same handles, also after [Graph.Restore], and after a
// [Load] with that id. The price is that those graphs take each other's handles, and that one
// which a restore made dead is given out again. Equal checksums need none of this.
func WithLockstep(id uint64) Option { return func(o *settings) { o.lockstep = &id } }

// Kernel returns the name of the kernel that a new graph runs: "avx2", "neon",
// "wasm" or "go". The environment variable DOWNHILL_KERNEL=go forces the last.
func Kernel() string { return kernel.Chosen().String() }

// New returns a graph that holds only its root.
func New(options ...Option) *Graph {
	g := newEmpty(options)
	g.add(none, none, new(affine.Identity()))
	g.Update()
	return g
}

func newEmpty(options []Option) *Graph {
	k := kernel.Chosen()
	builtIn := crossover.BuiltIn(k.String())
	s := settings{workers: 1, profile: &builtIn}
	for _, option := range options {
		option(&s)
	}
	planner, err := crossover.NewPlanner(*s.profile)
	if err != nil {
		panic("scenegraph: New: " + err.Error())
	}
	g := &Graph{strategy: s.strategy, workers: s.workers, planner: planner, version: store.NewVersion(), lockstep: s.lockstep}
	g.store.Init(k)
	g.startClock(0)
	g.tree, g.link = &g.store.Tree, g.store.Link()
	g.order = zorder.New(g.tree)
	return g
}

// startClock chooses where generations begin. In lockstep that follows from the id and the salt.
func (g *Graph) startClock(salt uint64) {
	seed := rand.Uint32()
	if g.lockstep != nil {
		seed = uint32(scramble(scramble(*g.lockstep) + salt))
	}
	g.store.SetClock(store.NewClock(seed))
}

// Root returns the node above all that is drawn. It can be transformed and hidden
// like any other, but neither removed nor moved.
func (g *Graph) Root() Node { return Node(g.store.Handle(store.Root)) }

// Len returns the number of live nodes, detached ones too, without the root.
func (g *Graph) Len() int { return g.tree.Len() - 1 }

// Alive reports whether n is a node of this graph, and was not removed.
func (g *Graph) Alive(n Node) bool { return g.store.Alive(store.Handle(n)) }

// IndexLimit returns a number above every live node's [Node.Index].
func (g *Graph) IndexLimit() int { return g.store.IDLimit() - int(store.Root) }

// NodeAt returns the live node with the given [Node.Index], or the zero Node.
func (g *Graph) NodeAt(index int) Node {
	if uint(index) >= uint(g.IndexLimit()) {
		return Node{}
	}
	return g.node(store.Root + slot.ID(index))
}

// node returns the handle of an ID, or the zero Node if that is none or dead.
func (g *Graph) node(id slot.ID) Node { return Node(g.store.HandleOrNone(id)) }

// live returns n's ID, or panics in the name of call.
func (g *Graph) live(call string, n Node) slot.ID {
	if !g.Alive(n) {
		panic(store.DeadError{Call: call, Handle: store.Handle(n)})
	}
	return store.Handle(n).ID() // not n.id(), which would keep Visible from inlining
}

// slot returns n's slot, or panics in the name of call.
func (g *Graph) slot(call string, n Node) slot.Slot { return g.store.Slot(call, store.Handle(n)) }

// movable is live for calls that the root cannot take.
func (g *Graph) movable(call string, n Node) slot.ID {
	if g.live(call, n) == store.Root {
		panic("scenegraph: " + call + ": the root has no place to leave, and no siblings")
	}
	return n.id()
}
