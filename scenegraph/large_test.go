package scenegraph_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/scenegraph"
)

// plainNode is a node of a model in float32, whose worlds must match bit for bit.
type plainNode struct {
	handle       scenegraph.Node // zero if there is none
	parent       int             // an Index, or -1
	pose         affine.Pose
	local        affine.Matrix
	posed, stale bool
	inherit      scenegraph.Inherit
}

// largeScene makes the same edits to a graph and to its model.
type largeScene struct {
	*rand.Rand
	t     *testing.T
	g     *scenegraph.Graph
	nodes []plainNode // by Index
	// edited says that more than transforms has changed, so that stale may be incomplete.
	edited  bool
	bounded bool
	watcher *scenegraph.Watcher
	worlds  map[int]affine.Matrix // as the watcher was last told
}

func (s *largeScene) put(n plainNode) {
	for len(s.nodes) <= n.handle.Index() {
		s.nodes = append(s.nodes, plainNode{})
	}
	s.nodes[n.handle.Index()], s.edited = n, true
}

func (s *largeScene) pose() affine.Pose {
	p := affine.Pose{Position: vec(s.Float32(), -s.Float32()), Rotation: s.Float32(), Scale: vec(1, 1-s.Float32()/4096)}
	if s.IntN(64) == 0 {
		p.Pivot = vec(1, s.Float32())
	}
	return p
}

func (s *largeScene) add(parent scenegraph.Node) scenegraph.Node {
	local := s.pose().Matrix()
	n := s.g.Add(parent, local)
	if s.bounded && s.IntN(2) == 0 {
		s.g.SetBounds(n, affine.Rect{Max: vec(1, 2)}) // Validate checks the boxes.
	}
	s.put(plainNode{handle: n, parent: parent.Index(), local: local})
	return n
}

// grow adds a chain, a comb, a bush or a row.
func (s *largeScene) grow(top scenegraph.Node, count int) {
	path, kind, deepest := []scenegraph.Node{top}, s.IntN(5), []int{3, 126, 130, 258, count}[s.IntN(5)]
	for range count {
		switch {
		case len(path) > deepest:
			path = path[:1+s.IntN(len(path))]
		case kind == 1 && s.IntN(2) == 0, kind == 2 && s.IntN(12) > 0, kind == 3 && s.IntN(200) > 0:
			path = path[:max(1, len(path)-1)]
		case kind == 4 && s.IntN(3) == 0:
			path = path[:max(1, len(path)-s.IntN(6))]
		}
		path = append(path, s.add(path[len(path)-1]))
	}
}

func (s *largeScene) pick() *plainNode {
	for {
		if n := &s.nodes[s.IntN(min(len(s.nodes), 4<<s.IntN(28)))]; n.handle != (scenegraph.Node{}) {
			return n
		}
	}
}

// world composes a node's world, and those above it that are not known yet.
func (s *largeScene) world(i int, known map[int]affine.Matrix) affine.Matrix {
	n := &s.nodes[i]
	world, ok := known[i]
	if ok {
		return world
	}
	world = n.local
	if n.posed {
		world = n.pose.Matrix()
	}
	if n.parent >= 0 {
		product := s.world(n.parent, known).Mul(world)
		n.stale = n.stale || s.nodes[n.parent].stale
		switch n.inherit {
		case scenegraph.InheritNothing:
		case scenegraph.InheritPosition:
			world.TX, world.TY = product.TX, product.TY
		default:
			world = product
		}
	}
	known[i] = world
	return world
}

func (n *plainNode) shift(to affine.Vec) {
	n.pose.Position, n.local.TX, n.local.TY, n.stale = to, to.X, to.Y, true
}

// setInBulk writes a stretch of the tree order, perhaps with a node twice.
func (s *largeScene) setInBulk(order []scenegraph.Node) {
	order = order[s.IntN(len(order)):]
	nodes := slices.DeleteFunc(slices.Clone(order[:min(len(order), 1<<s.IntN(16))]), func(n scenegraph.Node) bool { return !s.g.Alive(n) })
	if len(nodes) > 0 && s.IntN(2) == 0 {
		nodes = slices.Insert(nodes, s.IntN(len(nodes)), nodes[s.IntN(len(nodes)):]...)
	}
	var (
		positions []affine.Vec
		locals    []affine.Matrix
		poses     []affine.Pose
		rotations []float32
	)
	call := s.IntN(5)
	for _, handle := range nodes {
		n, p := &s.nodes[handle.Index()], s.pose()
		n.stale = true
		switch call {
		case 0:
			locals, n.local, n.posed = append(locals, p.Matrix()), p.Matrix(), false
		case 1:
			poses, n.pose, n.posed = append(poses, p), p, true
		case 2:
			if !n.posed {
				n.pose, n.posed = n.local.Pose(), true
			}
			rotations, n.pose.Rotation = append(rotations, p.Rotation), p.Rotation
		default:
			positions = append(positions, p.Position)
			n.shift(p.Position)
		}
	}
	s.g.SetLocals(nodes[:len(locals)], locals)
	s.g.SetPoses(nodes[:len(poses)], poses)
	s.g.SetRotations(nodes[:len(rotations)], rotations)
	s.g.SetPositions(nodes[:len(positions)], positions)
}

func (s *largeScene) move(order []scenegraph.Node) {
	n, p := s.pick(), s.pose()
	switch s.IntN(16) {
	case 0, 1:
		n.pose, n.posed, n.stale = p, true, true
		s.g.SetPose(n.handle, p)
	case 2:
		n.inherit = scenegraph.Inherit(s.IntN(3))
		n.stale = true
		s.g.SetInherit(n.handle, n.inherit)
	case 3:
		s.setInBulk(order)
	case 4, 5:
		require.Equal(s.t, s.world(n.handle.Index(), map[int]affine.Matrix{}), s.g.World(n.handle), "a read of %v", n.handle)
	default:
		n.shift(p.Position)
		s.g.SetPosition(n.handle, p.Position)
	}
}

func (s *largeScene) edit() {
	g, n, other := s.g, s.pick(), s.pick().handle
	s.edited = true
	switch kind := s.IntN(10); {
	case kind == 0 || n.handle == g.Root():
		s.grow(n.handle, 1<<s.IntN(10))
	case kind == 1:
		g.Detach(n.handle)
		n.parent = -1
	case kind == 2 && len(s.nodes) < 50_000:
		clones := map[int]scenegraph.Node{}
		top := g.Clone(n.handle, other, func(original, clone scenegraph.Node) { clones[original.Index()] = clone })
		for original, handle := range clones {
			clone := s.nodes[original]
			clone.handle, clone.parent = handle, clones[clone.parent].Index()
			if handle == top {
				clone.parent = other.Index()
			}
			s.put(clone)
		}
	case kind == 3:
		for range 1 << s.IntN(11) {
			if leaf := s.pick(); leaf.handle != g.Root() && (g.ChildCount(leaf.handle) == 0 || s.IntN(500) == 0) {
				s.remove(leaf)
			}
		}
	case kind == 4:
		g.SetZ(n.handle, s.Float32())
	case kind == 5 && n.parent >= 0:
		g.MoveToBack(n.handle)
	case kind == 6 && s.IntN(4) == 0:
		g.Compact()
	case g.Reparent(n.handle, other) == nil:
		n.parent = other.Index()
	}
}

// remove avoids the graph's loops, which would settle it.
func (s *largeScene) remove(n *plainNode) {
	leaf := s.g.ChildCount(n.handle) == 0
	s.g.Remove(n.handle)
	*n = plainNode{}
	for i := 0; !leaf && i < len(s.nodes); i++ {
		if !s.g.Alive(s.nodes[i].handle) {
			s.nodes[i] = plainNode{}
		}
	}
}

// checkWatcher requires that it has listed each node whose world is new.
func (s *largeScene) checkWatcher(worlds map[int]affine.Matrix) {
	changes, before := s.watcher.Changes(), s.worlds
	s.worlds = worlds
	for _, n := range slices.Concat(changes.Moved, changes.Added) {
		delete(before, n.Index())
	}
	for i, was := range before {
		if is, alive := worlds[i]; alive && is != was && !changes.Everything {
			require.Failf(s.t, "a moved node is not listed", "%v", s.nodes[i].handle)
		}
	}
}

// update returns the nodes beneath the root in tree order.
func (s *largeScene) update(strategy scenegraph.Strategy) []scenegraph.Node {
	stats, known, stale := s.g.UpdateWith(strategy), map[int]affine.Matrix{}, 0
	for i := range s.nodes {
		if n := &s.nodes[i]; n.handle != (scenegraph.Node{}) {
			if want, got := s.world(i, known), s.g.World(n.handle); want != got {
				require.Equal(s.t, want, got, "%v after %+v", n.handle, stats)
			}
		}
	}
	s.checkWatcher(known)
	for i := range s.nodes {
		if s.nodes[i].stale {
			s.nodes[i].stale, stale = false, stale+1
		}
	}
	if stats.Strategy == scenegraph.Full {
		require.Equal(s.t, len(known), stats.Composed)
	} else if !s.edited {
		require.Equal(s.t, stale, stats.Composed)
	}
	s.edited = false
	require.NoError(s.t, s.g.Validate())

	view := s.g.View(s.g.Root())
	order, listed := view.AppendNodes(nil), view.AppendWorlds(nil)
	worlds := make([]affine.Matrix, len(order))
	s.g.Worlds(order, worlds)
	for i, n := range order {
		if want := known[n.Index()]; worlds[i] != want || listed[i] != want {
			require.Equal(s.t, []affine.Matrix{want, want}, []affine.Matrix{worlds[i], listed[i]}, "%v in bulk", n)
		}
	}
	return order
}

// The sizes and depths lie on both sides of the kernels' windows, streams and batches.
func TestLargeAndDeepScenesGiveTheBitsOfAPlainModel(t *testing.T) {
	for seed := range uint64(rounds(24)) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			s := largeScene{Rand: rand.New(rand.NewPCG(seed, 5)), t: t, g: scenegraph.New(eagerWorkers(1 + int(seed%3))...)}
			s.bounded, s.watcher = seed%2 == 1, scenegraph.NewWatcher(s.g)
			s.put(plainNode{handle: s.g.Root(), parent: -1, local: affine.Identity()})
			for range 1 + s.IntN(3) {
				s.grow(s.pick().handle, []int{150, 420, 420, 1000, 1000, 2500, 2500, 18_000}[s.IntN(8)])
			}
			order := s.update(scenegraph.Auto)
			var snapshot scenegraph.Snapshot
			var saved []plainNode
			for range 20 {
				edits := s.IntN(2) == 0
				for range 1 + s.IntN(1<<s.IntN(6)) {
					switch {
					case !edits || s.IntN(3) > 0:
						s.move(order)
					case s.IntN(16) > 0:
						s.edit()
					case saved == nil:
						s.g.Snapshot(&snapshot)
						saved, s.edited = slices.Clone(s.nodes), true
					default:
						s.g.Restore(&snapshot)
						s.nodes, s.edited = slices.Clone(saved), true
					}
				}
				order = s.update(scenegraph.Strategy(min(2, s.IntN(8))))
			}
		})
	}
}

// No node in the short rest of the range has turned itself.
func TestATurnReachesTheEndOfARangeThatIsCutIntoBatches(t *testing.T) {
	g := scenegraph.New(scenegraph.WithStrategy(scenegraph.Incremental))
	links := addChain(g, kernel.MaxSlots+50)
	g.Update()
	// The gaps decide how long that rest is.
	for top := 0; top < len(links)/8; top += 200 {
		g.SetRotation(links[top], 1)
		require.Equal(t, len(links)-top, g.Update().Composed)
		require.NoError(t, g.Validate())
	}
}

func TestATurnReachesTheEndOfAShortRangeThatIsCutAfterALongOne(t *testing.T) {
	g := scenegraph.New(scenegraph.WithStrategy(scenegraph.Incremental))
	long := addChain(g, kernel.MaxSlots)
	addChain(g, 10)
	short := addChain(g, 400)
	g.Update()
	for top := 0; top < len(long)/8; top += 200 {
		g.SetPosition(long[top], affine.Vec{X: 2})
		g.SetRotation(short[0], float32(top))
		require.Equal(t, len(long)-top+len(short), g.Update().Composed)
		require.NoError(t, g.Validate())
	}
}
