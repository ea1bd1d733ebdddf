package spatial_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/spatial"
)

var (
	inf = float32(math.Inf(1))
	nan = float32(math.NaN())
)

// world plays random edits on a graph with an index, and answers by brute force.
type world struct {
	*rand.Rand
	g       *scenegraph.Graph
	index   *spatial.Index
	nodes   []scenegraph.Node
	filters map[scenegraph.Node]spatial.Filter
	last    []spatial.Pair
	span    float32 // of the arena
	unit    float32 // a usual body's size
	wild    bool    // with giant, empty and non-finite numbers
	whole   bool    // with whole numbers only, so that edges touch and distances tie
}

func (w *world) number(scale float32) float32 {
	if w.wild && w.IntN(30) == 0 {
		odd := []float32{0, inf, -inf, nan, 3e38, -3e38, 1e20, -1e12, 1e-30, 1e6, scale * 30}
		return odd[w.IntN(len(odd))]
	}
	v := (w.Float32()*2 - 1) * scale
	if w.whole {
		return float32(math.Round(float64(v)))
	}
	return v
}

func (w *world) vec(scale float32) affine.Vec {
	return affine.Vec{X: w.number(scale), Y: w.number(scale)}
}

func (w *world) rect(center affine.Vec, size float32) affine.Rect {
	half := affine.Vec{X: size, Y: size}
	return affine.Rect{Min: center.Sub(half).Add(w.vec(size)), Max: center.Add(half).Add(w.vec(size))}
}

func (w *world) layers() spatial.Layers {
	return []spatial.Layers{spatial.AllLayers, spatial.AllLayers, 1, 1, 2, 3, 1 << 31, 0}[w.IntN(8)]
}

func (w *world) pick() scenegraph.Node { return w.nodes[w.IntN(len(w.nodes))] }

func (w *world) enrol(n scenegraph.Node) {
	w.filters[n] = spatial.Filter{Layer: w.layers(), Mask: w.layers()}
	w.index.Set(n, w.filters[n])
}

func (w *world) spawn() {
	parent, reach := w.g.Root(), w.span
	if len(w.nodes) > 0 && w.IntN(3) == 0 {
		parent, reach = w.pick(), 3*w.unit
	}
	n := w.g.Add(parent, affine.Translate(w.vec(reach)))
	w.nodes = append(w.nodes, n)
	w.g.SetBounds(n, w.rect(affine.Vec{}, w.unit*[]float32{1, 1, 1, 1, 0, 8}[w.IntN(6)]))
	if w.IntN(8) != 0 {
		w.enrol(n)
	}
}

func (w *world) edit() {
	if len(w.nodes) == 0 {
		w.spawn()
	}
	g, n := w.g, w.pick()
	switch w.IntN(20) {
	case 0, 1, 2:
		w.spawn()
	case 3:
		g.Remove(n)
		w.nodes = slices.DeleteFunc(w.nodes, func(n scenegraph.Node) bool { return !g.Alive(n) })
	case 4:
		_ = g.Reparent(n, w.pick())
	case 5:
		_ = g.Reparent(n, g.Root())
	case 6:
		g.Detach(n)
	case 7:
		g.SetZ(n, float32(w.IntN(3)))
	case 8:
		w.enrol(n)
	case 9:
		w.index.Remove(n)
		delete(w.filters, n)
	case 10:
		g.SetBounds(n, w.rect(affine.Vec{}, w.unit))
	case 11:
		g.SetPosition(n, w.vec(w.span))
	case 12:
		g.SetVisible(n, w.IntN(2) == 0)
	case 13:
		if !w.whole {
			g.SetRotation(n, w.number(3))
		}
	case 14:
		g.Update()
	case 15:
		w.index.Touching(nil, n)
	case 16, 17:
		w.index.Slide(n, w.vec(w.unit), 1)
	default:
		g.SetPosition(n, g.Position(n).Add(w.vec(w.unit/4)))
	}
}

type plainBody struct {
	node scenegraph.Node
	box  affine.Rect
	spatial.Filter
}

func (w *world) bodies() (bodies []plainBody) {
	for n := range w.g.Descendants(w.g.Root()) {
		f, isBody := w.filters[n]
		if box, ok := w.worldBox(n); ok && isBody {
			bodies = append(bodies, plainBody{n, box, f})
		}
	}
	return bodies
}

// worldBox is WorldBounds, but that an infinite side is no obstacle.
func (w *world) worldBox(n scenegraph.Node) (affine.Rect, bool) {
	local, ok := w.g.Bounds(n)
	m := w.g.World(n)
	side := func(k, toward, low, high float32) float32 {
		switch {
		case k == 0:
			return 0
		case k*toward > 0:
			return float32(k * high)
		}
		return float32(k * low)
	}
	corner := func(toward float32) affine.Vec {
		return affine.Vec{
			X: side(m.A, toward, local.Min.X, local.Max.X) + side(m.C, toward, local.Min.Y, local.Max.Y) + m.TX,
			Y: side(m.B, toward, local.Min.X, local.Max.X) + side(m.D, toward, local.Min.Y, local.Max.Y) + m.TY,
		}
	}
	box := affine.Rect{Min: corner(-1), Max: corner(1)}
	return box, ok && !box.Empty()
}

func meet(a, b plainBody) bool {
	return a.box.Overlaps(b.box) && a.Mask&b.Layer != 0 && b.Mask&a.Layer != 0
}

func same[T comparable](t *testing.T, want, got []T, what ...any) {
	t.Helper()
	if !slices.Equal(want, got) {
		require.Equal(t, want, got, what...)
	}
}

func (w *world) checkPairs(t *testing.T, bodies []plainBody) {
	var pairs []spatial.Pair
	for i, a := range bodies {
		for _, b := range bodies[i+1:] {
			if meet(a, b) {
				pairs = append(pairs, spatial.Pair{A: a.node, B: b.node})
			}
		}
	}
	if w.IntN(3) == 0 {
		same(t, pairs, w.index.Pairs())
		return
	}
	either := func(pairs []spatial.Pair) map[spatial.Pair]bool {
		set := map[spatial.Pair]bool{}
		for _, p := range pairs {
			set[p], set[spatial.Pair{A: p.B, B: p.A}] = true, true
		}
		return set
	}
	var contacts []spatial.Contact
	before, now := either(w.last), either(pairs)
	for _, p := range w.last {
		if !now[p] {
			contacts = append(contacts, spatial.Contact{Pair: p, Phase: spatial.Exit})
		}
	}
	for _, p := range pairs {
		contacts = append(contacts, spatial.Contact{Pair: p, Phase: map[bool]spatial.Phase{false: spatial.Enter, true: spatial.Stay}[before[p]]})
	}
	w.last = pairs
	same(t, contacts, w.index.Contacts())
}

func isFinite(v affine.Vec) bool {
	return math.Abs(float64(v.X)) <= math.MaxFloat32 && math.Abs(float64(v.Y)) <= math.MaxFloat32
}

func rounded(v float64) float32 {
	if v > math.MaxFloat32 {
		return inf
	}
	return float32(v)
}

func distanceTo(p affine.Vec, box affine.Rect) float32 {
	dx := float64(min(max(p.X, box.Min.X), box.Max.X)) - float64(p.X)
	dy := float64(min(max(p.Y, box.Min.Y), box.Max.Y)) - float64(p.Y)
	return rounded(math.Sqrt(float64(dx*dx) + float64(dy*dy)))
}

func entry(origin, direction affine.Vec, length float32, box affine.Rect) (float32, bool) {
	dx, dy := float64(direction.X), float64(direction.Y)
	norm := math.Sqrt(float64(dx*dx) + float64(dy*dy))
	near, far := 0.0, float64(length)
	for _, axis := range [][4]float32{{origin.X, direction.X, box.Min.X, box.Max.X}, {origin.Y, direction.Y, box.Min.Y, box.Max.Y}} {
		from, step, low, high := float64(axis[0]), float64(axis[1]), float64(axis[2]), float64(axis[3])
		switch {
		case step > 0:
			near, far = max(near, (low-from)/(step/norm)), min(far, (high-from)/(step/norm))
		case step < 0:
			near, far = max(near, (high-from)/(step/norm)), min(far, (low-from)/(step/norm))
		case from < low || from > high:
			return 0, false
		}
	}
	return rounded(near), near <= far && !math.IsInf(near, 1)
}

func (w *world) checkQueries(t *testing.T, bodies []plainBody) {
	p, mask, k := w.vec(w.span*1.2), w.layers(), w.IntN(8)
	reach := []float32{w.unit, 5 * w.unit, w.span, inf}[w.IntN(4)]
	r, radius, direction := w.rect(p, min(reach, w.span)), w.number(reach/2)+reach/2, w.vec(2)
	if reach == inf {
		radius = inf
	}
	var inRect, inRadius []scenegraph.Node
	var nearest, ray []spatial.Hit
	for _, b := range bodies {
		if b.Layer&mask == 0 {
			continue
		}
		if b.box.Overlaps(r) {
			inRect = append(inRect, b.node)
		}
		if !isFinite(p) {
			continue
		}
		nearest = append(nearest, spatial.Hit{Node: b.node, Distance: distanceTo(p, b.box)})
		if distanceTo(p, b.box) <= radius {
			inRadius = append(inRadius, b.node)
		}
		if d, ok := entry(p, direction, radius, b.box); ok && isFinite(direction) {
			ray = append(ray, spatial.Hit{Node: b.node, Distance: d})
		}
	}
	for _, hits := range [][]spatial.Hit{nearest, ray} {
		slices.SortStableFunc(hits, func(a, b spatial.Hit) int { return cmp.Compare(a.Distance, b.Distance) })
	}
	same(t, inRect, w.index.InRect(nil, r, mask), "InRect %v", r)
	same(t, inRadius, w.index.InRadius(nil, p, radius, mask), "InRadius %v %v", p, radius)
	same(t, nearest[:min(k, len(nearest))], w.index.Nearest(nil, p, k, mask), "Nearest %v", p)
	same(t, ray, w.index.Ray(nil, p, direction, radius, mask), "Ray %v %v %v", p, direction, radius)

	if len(bodies) > 0 {
		a := bodies[w.IntN(len(bodies))]
		var touching []scenegraph.Node
		for _, b := range bodies {
			if b.node != a.node && meet(a, b) {
				touching = append(touching, b.node)
			}
		}
		same(t, touching, w.index.Touching(nil, a.node))
	}
}

func TestEveryAnswerEqualsBruteForceThroughMotionAndEdits(t *testing.T) {
	seeds := 96
	if testing.Short() {
		seeds = 24
	}
	for seed := range seeds {
		w := &world{Rand: rand.New(rand.NewPCG(uint64(seed), 1)), filters: map[scenegraph.Node]spatial.Filter{}}
		w.g = scenegraph.New(scenegraph.WithStrategy(scenegraph.Strategy(w.IntN(3))))
		w.index, w.wild, w.whole = spatial.NewIndex(w.g), seed%2 == 0, seed%3 == 0
		count := []int{3, 30, 100, 400}[w.IntN(4)]
		w.unit = []float32{4, 4, 1e5, 1e-3}[w.IntN(4)]
		if w.whole {
			w.unit = 4
		}
		w.span = w.unit * float32(math.Sqrt(float64(count))) * []float32{1, 3, 20}[w.IntN(3)]
		t.Run("", func(t *testing.T) {
			for range count {
				w.spawn()
			}
			for range 30 {
				for range w.IntN(3) * w.IntN(10) {
					w.edit()
				}
				if w.IntN(3) == 0 {
					for _, n := range w.nodes {
						w.g.SetPosition(n, w.g.Position(n).Add(affine.Vec{X: w.unit / 4 * float32(n.Index()%3-1), Y: w.unit / 4}))
					}
				}
				// The index is asked first on a stale graph, and then on a settled one.
				w.index.InRect(nil, affine.Rect{}, spatial.AllLayers)
				require.NoError(t, w.g.Validate())
				bodies := w.bodies()
				if w.IntN(4) != 0 {
					w.checkPairs(t, bodies)
				}
				for range 4 {
					w.checkQueries(t, bodies)
				}
			}
		})
	}
}
