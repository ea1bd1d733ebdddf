package bench_test

import (
	"cmp"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/bench"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/spatial"
	"github.com/downhill/downhill/tick"
)

const frameTime = 1.0 / 60

// side is a component tree as Flame's workloads use one, with handles of type N.
type side[N any] interface {
	root() N
	add(parent N, local affine.Matrix, c component) N
	remove(N)
	setTimeScale(N, float32)
	setZ(N, float32)
	setBounds(N, affine.Rect)
	// update ticks every component, and then brings the worlds up to date.
	update()
	// paint calls every component in drawing order.
	paint()
	// paintListed does the same from a list, if the side keeps one.
	paintListed()
	// registerQueries starts to keep the plain components, and the marked ones, by type.
	registerQueries()
	// sumMarked reads the second of those.
	sumMarked() int
	// collide counts the overlapping pairs among the nodes with bounds.
	collide() int
	// pick counts the nodes with bounds under a point.
	pick(affine.Vec) int
}

// component is written once for each side, so that neither pays for an adapter.
type component interface {
	tick.Behavior
	TickPointer(n *bench.PointerNode, dt float32)
	Paint()
}

type engineSide struct {
	graph      *scenegraph.Graph
	loop       *tick.Loop
	components []component // by index, for paint
	painters   *tick.Query[component]
	marked     *tick.Query[*marked]
	index      *spatial.Index
	scene      *render.Scene
	hits       []render.Hit
}

func newEngineSide() *engineSide {
	g := scenegraph.New()
	return &engineSide{graph: g, loop: tick.NewLoop(g)}
}

func (s *engineSide) root() scenegraph.Node { return s.graph.Root() }

func (s *engineSide) add(parent scenegraph.Node, local affine.Matrix, c component) scenegraph.Node {
	n := s.graph.Add(parent, local)
	s.loop.Set(n, c)
	return n
}

func (s *engineSide) remove(n scenegraph.Node)                      { s.graph.Remove(n) }
func (s *engineSide) setTimeScale(n scenegraph.Node, scale float32) { s.loop.SetTimeScale(n, scale) }
func (s *engineSide) setZ(n scenegraph.Node, z float32)             { s.graph.SetZ(n, z) }
func (s *engineSide) setBounds(n scenegraph.Node, box affine.Rect)  { s.graph.SetBounds(n, box) }

func (s *engineSide) update() {
	s.loop.Tick(frameTime)
	s.graph.Update()
}

func (s *engineSide) paint() {
	if s.components == nil {
		s.components = make([]component, s.graph.IndexLimit())
		for n := range s.graph.DrawOrder() {
			s.components[n.Index()] = s.loop.Get(n).(component)
		}
	}
	components := s.components
	for n := range s.graph.DrawOrder() {
		components[n.Index()].Paint()
	}
}

func (s *engineSide) paintListed() {
	if s.painters == nil {
		s.painters = tick.NewQuery[component](s.loop)
	}
	for _, c := range s.painters.All() {
		c.Paint()
	}
}

func (s *engineSide) registerQueries() {
	tick.NewQuery[*plain](s.loop)
	s.marked = tick.NewQuery[*marked](s.loop)
}

func (s *engineSide) sumMarked() (sum int) {
	for _, m := range s.marked.All() {
		sum += m.marker
	}
	return sum
}

func (s *engineSide) collide() int {
	if s.index == nil {
		s.index = spatial.NewIndex(s.graph)
		for n := range s.graph.DrawOrder() {
			if _, ok := s.graph.Bounds(n); ok {
				s.index.Set(n, spatial.Filter{Layer: 1, Mask: 1})
			}
		}
	}
	return len(s.index.Pairs())
}

func (s *engineSide) pick(p affine.Vec) int {
	if s.scene == nil {
		s.scene = render.NewScene(s.graph)
	}
	s.hits = s.scene.Pick(s.hits[:0], render.NewCamera(800, 800), p, nil)
	return len(s.hits)
}

// pointerSide gets every break: it edits at once, has no events, no stale handles
// and no care for edits during a walk, and finds its pairs in no particular order.
type pointerSide struct {
	tree       *bench.Pointer
	components []component // by ID, as are the next
	scales     []float32
	ranks      []rank
	boxes      []affine.Rect // in world space
	freeIDs    []int32
	added      int

	reranked []*bench.PointerNode
	sorting  []rankedNode
	children []*bench.PointerNode

	querying bool
	plains   typeList[plain]
	markeds  typeList[marked]
	places   []int32 // by ID: where it lies in its typeList

	hitboxes []hitbox // by the left edge
	placed   bool     // boxes is filled
	hits     []*bench.PointerNode
}

type rank struct {
	z     float32
	place int32
}

type rankedNode struct {
	rank
	node *bench.PointerNode
}

func (r rank) compare(other rank) int {
	if r.z != other.z {
		return cmp.Compare(r.z, other.z)
	}
	return int(r.place - other.place)
}

type hitbox struct {
	world, local affine.Rect
	node         *bench.PointerNode
}

func newPointerSide() *pointerSide {
	s := &pointerSide{tree: bench.NewPointer()}
	s.newID() // the root's
	return s
}

func (s *pointerSide) newID() int32 {
	if last := len(s.freeIDs) - 1; last >= 0 {
		id := s.freeIDs[last]
		s.freeIDs = s.freeIDs[:last]
		return id
	}
	s.components, s.scales, s.ranks = append(s.components, nil), append(s.scales, 0), append(s.ranks, rank{})
	s.places = append(s.places, 0)
	return int32(len(s.components) - 1)
}

func (s *pointerSide) root() *bench.PointerNode { return s.tree.Root() }

func (s *pointerSide) add(parent *bench.PointerNode, local affine.Matrix, c component) *bench.PointerNode {
	n := s.tree.Add(parent, local)
	n.ID = s.newID()
	s.added++
	s.components[n.ID], s.scales[n.ID], s.ranks[n.ID] = c, 0, rank{place: int32(s.added)}
	if s.querying {
		s.plains.add(c, n.ID, s.places)
		s.markeds.add(c, n.ID, s.places)
	}
	return n
}

// remove takes leaves only, as do the workloads.
func (s *pointerSide) remove(n *bench.PointerNode) {
	if s.querying {
		s.plains.remove(s.components[n.ID], n.ID, s.places)
		s.markeds.remove(s.components[n.ID], n.ID, s.places)
	}
	s.components[n.ID], s.freeIDs = nil, append(s.freeIDs, n.ID)
	s.tree.Remove(n)
}

func (s *pointerSide) setTimeScale(n *bench.PointerNode, scale float32) { s.scales[n.ID] = scale }

func (s *pointerSide) setZ(n *bench.PointerNode, z float32) {
	s.ranks[n.ID].z, s.reranked = z, append(s.reranked, n)
}

func (s *pointerSide) setBounds(n *bench.PointerNode, box affine.Rect) {
	s.hitboxes = append(s.hitboxes, hitbox{local: box, node: n})
}

// sort sifts a child that changed alone, and otherwise sorts its parent once. The
// workloads change one parent after another.
func (s *pointerSide) sort() {
	for changed := s.reranked; len(changed) > 0; {
		parent, count := changed[0].Parent(), 1
		for count < len(changed) && changed[count].Parent() == parent {
			count++
		}
		if count == 1 {
			s.tree.Sift(changed[0], func(a, b *bench.PointerNode) bool { return s.ranks[a.ID].compare(s.ranks[b.ID]) < 0 })
		} else {
			s.sorting, s.children = s.sorting[:0], s.children[:0]
			for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
				s.sorting = append(s.sorting, rankedNode{s.ranks[n.ID], n})
			}
			slices.SortFunc(s.sorting, func(a, b rankedNode) int { return a.compare(b.rank) })
			for _, r := range s.sorting {
				s.children = append(s.children, r.node)
			}
			s.tree.Arrange(parent, s.children)
		}
		changed = changed[count:]
	}
	s.reranked = s.reranked[:0]
}

func (s *pointerSide) update() {
	s.sort()
	s.tickBeneath(s.root(), frameTime)
	s.tree.Update()
}

// tickBeneath recurses for parents only, and looks for a time scale only in them.
func (s *pointerSide) tickBeneath(parent *bench.PointerNode, dt float32) {
	components := s.components
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		if n.FirstChild() == nil {
			components[n.ID].TickPointer(n, dt)
			continue
		}
		dt := dt
		if scale := s.scales[n.ID]; scale != 0 {
			dt *= scale
		}
		components[n.ID].TickPointer(n, dt)
		s.tickBeneath(n, dt)
	}
}

func (s *pointerSide) paint() { paintBeneath(s.root(), s.components) }

func (s *pointerSide) paintListed() { s.paint() }

func paintBeneath(parent *bench.PointerNode, components []component) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		components[n.ID].Paint()
		if n.FirstChild() != nil {
			paintBeneath(n, components)
		}
	}
}

// typeList holds the components of one type in the order of their adding, with
// tombstones.
type typeList[T any] struct {
	values     []*T
	ids        []int32
	tombstones int
}

func (l *typeList[T]) add(c any, id int32, places []int32) {
	if value, ok := c.(*T); ok {
		places[id], l.values, l.ids = int32(len(l.values)), append(l.values, value), append(l.ids, id)
	}
}

func (l *typeList[T]) remove(c any, id int32, places []int32) {
	if _, ok := c.(*T); !ok {
		return
	}
	l.values[places[id]] = nil
	l.tombstones++
	if l.tombstones > len(l.values)/4 {
		kept := 0
		for i, value := range l.values {
			if value != nil {
				l.values[kept], l.ids[kept], places[l.ids[i]] = value, l.ids[i], int32(kept)
				kept++
			}
		}
		l.values, l.ids, l.tombstones = l.values[:kept], l.ids[:kept], 0
	}
}

func (s *pointerSide) registerQueries() { s.querying = true }

func (s *pointerSide) sumMarked() (sum int) {
	for _, m := range s.markeds.values {
		if m != nil {
			sum += m.marker
		}
	}
	return sum
}

func worldBox(m *affine.Matrix, r affine.Rect) affine.Rect {
	center, half := m.Apply(r.Center()), r.Size().Mul(0.5)
	abs := func(v float32) float32 {
		if v < 0 {
			return -v
		}
		return v
	}
	reach := affine.Vec{X: abs(m.A)*half.X + abs(m.C)*half.Y, Y: abs(m.B)*half.X + abs(m.D)*half.Y}
	return affine.Rect{Min: center.Sub(reach), Max: center.Add(reach)}
}

// collide sweeps and prunes, as Flame does.
func (s *pointerSide) collide() (pairs int) {
	boxes := s.hitboxes
	for i := range boxes {
		boxes[i].world = worldBox(boxes[i].node.World(), boxes[i].local)
		for j := i; j > 0 && boxes[j-1].world.Min.X > boxes[j].world.Min.X; j-- {
			boxes[j-1], boxes[j] = boxes[j], boxes[j-1]
		}
	}
	for i := range boxes {
		a := &boxes[i].world
		for j := i + 1; j < len(boxes) && boxes[j].world.Min.X <= a.Max.X; j++ {
			if b := &boxes[j].world; a.Min.Y <= b.Max.Y && b.Min.Y <= a.Max.Y {
				pairs++
			}
		}
	}
	return pairs
}

// pick walks the whole tree, as Flame does, but over boxes that it has cached.
func (s *pointerSide) pick(p affine.Vec) int {
	if !s.placed {
		s.placed, s.boxes = true, make([]affine.Rect, len(s.components))
		for _, h := range s.hitboxes {
			s.boxes[h.node.ID] = worldBox(h.node.World(), h.local)
		}
	}
	s.hits = s.hits[:0]
	s.pickBeneath(s.root(), p)
	slices.Reverse(s.hits)
	return len(s.hits)
}

func (s *pointerSide) pickBeneath(parent *bench.PointerNode, p affine.Vec) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		if s.boxes[n.ID].Contains(p) {
			s.hits = append(s.hits, n)
		}
		if n.FirstChild() != nil {
			s.pickBeneath(n, p)
		}
	}
}
