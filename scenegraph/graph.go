package scenegraph

import (
	"fmt"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/crossover"
	"github.com/downhill/downhill/internal/base/bitset"
	"github.com/downhill/downhill/internal/engine/inside"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/internal/engine/zorder"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/layout"
)

const rootID layout.ID = 1

// Graph is a tree of transforms. Make one with [New], and do not copy it. It needs
// no closing. After [Graph.Update], any number of goroutines may read until the
// next write; otherwise it is for one goroutine at a time.
type Graph struct {
	handles handles
	store   store.Store
	tree    *layout.Tree
	order   zorder.Order
	hidden  bitset.Set // by ID
	// hadStanding is set once a node was hidden or detached.
	hadStanding bool

	strategy Strategy
	workers  int
	planner  *crossover.Planner
	capacity capacity
	marking  marking

	columns  []follower
	watchers []*Watcher
	cursors  cursors
}

// Option configures a new graph.
type Option func(*settings)

type settings struct {
	strategy Strategy
	workers  int
	profile  *crossover.Profile
}

// WithStrategy sets how [Graph.Update] works. The default is [Auto]. [Full] keeps
// no stale ranges, and [Incremental] never stops keeping them.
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

// Kernel returns the name of the kernel that a new graph runs: "avx512", "avx2",
// "neon" or "go". The environment variable DOWNHILL_KERNEL forces one, if the
// processor has it.
func Kernel() string { return kernel.Chosen().String() }

// New returns a graph that holds only its root.
func New(options ...Option) *Graph {
	g := newEmpty(options)
	g.makeRoom(int(rootID)+1, 1)
	g.insert(g.handles.take(int(rootID), 1), layout.None, layout.None, new(affine.Identity()))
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
	g := &Graph{strategy: s.strategy, workers: s.workers, planner: planner}
	g.handles.limit = int(rootID)
	g.store.Init(k, (*storeOwner)(g))
	g.tree = g.store.Tree
	g.order = zorder.New(g.tree)
	return g
}

// Root returns the node above all that is drawn. It can be transformed and hidden
// like any other, but neither removed nor moved.
func (g *Graph) Root() Node { return Node{rootID, 1} }

// Len returns the number of live nodes, detached ones too, without the root.
func (g *Graph) Len() int { return g.tree.Len() - 1 }

// Alive reports whether n is a node of g that was not removed.
func (g *Graph) Alive(n Node) bool {
	generations, id := g.handles.generations, uint(uint32(n.id))
	return id < uint(len(generations)) && generations[id] == n.generation
}

// IndexLimit returns a number above every live node's [Node.Index].
func (g *Graph) IndexLimit() int { return g.handles.limit - 1 }

// NodeAt returns the live node with the given [Node.Index], or the zero Node.
func (g *Graph) NodeAt(index int) Node {
	if index < 0 || index >= g.IndexLimit() || g.handles.generations[index+1]%2 == 0 {
		return Node{}
	}
	return g.node(layout.ID(index + 1))
}

// node returns the handle of a live ID, or of none.
func (g *Graph) node(id layout.ID) Node {
	if id == layout.None {
		return Node{}
	}
	return Node{id, g.handles.generations[id]}
}

// deadNodeError is the value of the panic about a handle that is not alive. As a
// type, unlike a formatted string, it leaves the check cheap enough to inline.
type deadNodeError struct {
	call string
	node Node
}

func (d deadNodeError) Error() string {
	if d.node == (Node{}) {
		return fmt.Sprintf("scenegraph: %s: the zero Node is no node", d.call)
	}
	return fmt.Sprintf("scenegraph: %s: node %v is dead, or of another graph", d.call, d.node)
}

// live returns n's ID, or panics in the name of call.
func (g *Graph) live(call string, n Node) layout.ID {
	if !g.Alive(n) {
		panic(deadNodeError{call, n})
	}
	return n.id
}

// slot returns n's slot, or panics in the name of call.
func (g *Graph) slot(call string, n Node) slot.Slot {
	if !g.Alive(n) {
		panic(deadNodeError{call, n})
	}
	return g.store.SlotOf(n.id)
}

// movable is live for calls that the root cannot take.
func (g *Graph) movable(call string, n Node) layout.ID {
	if g.live(call, n) == rootID {
		panic("scenegraph: " + call + ": the root has no place to leave, and no siblings")
	}
	return n.id
}

func init() {
	inside.Store = func(g any) *store.Store { return &g.(*Graph).store }
}
