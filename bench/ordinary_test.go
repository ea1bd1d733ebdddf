package bench_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/bench"
	"github.com/downhill/downhill/internal/lab/shapes"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

// twins is one scene in the engine and in PointerQueue.
type twins struct {
	scene    shapes.Scene
	graph    *scenegraph.Graph
	nodes    []scenegraph.Node
	tree     *bench.Pointer
	pointers []*bench.PointerNode
	drawn    bool
	sum      float32 // of what the frames read
}

var smallBox = affine.Rect{Max: affine.Vec{X: 8, Y: 8}}

func newTwins(shape shapes.Shape, n int, drawn bool) *twins {
	t := &twins{scene: shape.Scene(n), tree: bench.NewPointerQueue(), drawn: drawn}
	t.graph, t.nodes = t.scene.Build()
	t.pointers = t.tree.Load(t.scene)
	for i, n := range t.nodes {
		t.show(n)
		t.pointers[i].SetBounds(smallBox)
	}
	return t
}

func (t *twins) show(n scenegraph.Node) scenegraph.Node {
	if t.drawn {
		t.graph.SetBounds(n, smallBox)
	}
	return n
}

func (t *twins) addPointer(parent *bench.PointerNode) *bench.PointerNode {
	n := t.tree.Add(parent, affine.Identity())
	n.SetBounds(smallBox)
	return n
}

func (t *twins) leaves() []int32 {
	leaves, _ := t.scene.Split()
	return leaves
}

func (t *twins) tops() (tops []int32) {
	for i, parent := range t.scene.Parents {
		if parent == shapes.Root {
			tops = append(tops, int32(i))
		}
	}
	return tops
}

// draws returns what gives each frame another count of the pool, in random order.
func draws(pool []int32, count int) func(frame int) []int32 {
	var all []int32
	for random := rand.New(rand.NewPCG(9, uint64(len(pool)))); len(all) < 1<<16; {
		random.Shuffle(len(pool), func(i, j int) { pool[i], pool[j] = pool[j], pool[i] })
		all = append(all, pool...)
	}
	frames := len(all) / count
	return func(frame int) []int32 { return all[frame%frames*count:][:count] }
}

// plays is what one frame does on each side, before the update.
type plays struct{ engine, pointer func(frame int) }

type ordinaryFrame struct {
	name, about string
	shape       shapes.Shape
	toUpdate    float64
	script      func(t *twins) plays
}

const rigBones = 24

var ordinaryFrames = []ordinaryFrame{
	{"nested-1", "a scattered 1% move, all of them leaves", shapes.Nested, 0.55, func(t *twins) plays { return t.move(t.leaves(), 100) }},
	{"rigs-1", "a scattered 1% move, all of them tips of rigs", shapes.Rigs, 0.55, func(t *twins) plays { return t.move(t.leaves(), 100) }},
	{"nested-10", "a scattered 10% move", shapes.Nested, 0.8, func(t *twins) plays { return t.move(t.leaves(), 10) }},
	{"figures", "a tenth of the rigs move", shapes.Rigs, 1, func(t *twins) plays { return t.move(t.tops(), 10*rigBones) }},
	{"drift", "every position is read, added to and written", shapes.Nested, 1.3, (*twins).drift},
	{"spin", "all move and turn, by single setters", shapes.Rigs, 2, (*twins).spin},
	{"aim", "each rig reads where its hands are, then moves", shapes.Rigs, 1, (*twins).aim},
	{"bullets", "all siblings move, and 2% are replaced", shapes.Wide, 1.3, (*twins).bullets},
	{"churn", "100 leaves go, and 100 come", shapes.Nested, 0.3, (*twins).churn},
	{"spawn", "ten rigs go, and ten clones come", shapes.Rigs, 0.3, (*twins).spawn},
}

// move shifts one in so many nodes of the scene, drawn from a pool.
func (t *twins) move(pool []int32, oneIn int) plays {
	next := draws(pool, len(t.nodes)/oneIn)
	return plays{func(frame int) {
		for _, i := range next(frame) {
			t.graph.SetPosition(t.nodes[i], shapes.Position(frame))
		}
	}, func(frame int) {
		for _, i := range next(frame) {
			t.tree.SetPosition(t.pointers[i], shapes.Position(frame))
		}
	}}
}

// drift reads the worlds of the last frame, which the engine gives only before the first write.
func (t *twins) drift() plays {
	step := func(frame int) affine.Vec { return affine.Vec{X: 0.25 - 0.5*float32(frame>>6&1)} }
	return plays{func(frame int) {
		g, by, sum := t.graph, step(frame), affine.Vec{}
		for _, n := range t.nodes {
			sum = sum.Add(g.WorldPosition(n))
		}
		for _, n := range t.nodes {
			g.SetPosition(n, g.Position(n).Add(by))
		}
		t.sum = sum.X + sum.Y
	}, func(frame int) {
		tree, by, sum := t.tree, step(frame), affine.Vec{}
		for _, n := range t.pointers {
			sum = sum.Add(affine.Vec{X: n.World().TX, Y: n.World().TY})
			tree.SetPosition(n, n.Position().Add(by))
		}
		t.sum = sum.X + sum.Y
	}}
}

func (t *twins) spin() plays {
	angle := func(frame, i int) float32 { return float32((frame+i)&255) * 0.02 }
	return plays{func(frame int) {
		g, at := t.graph, shapes.Position(frame)
		for i, n := range t.nodes {
			g.SetPosition(n, at)
			g.SetRotation(n, angle(frame, i))
		}
	}, func(frame int) {
		tree, at := t.tree, shapes.Position(frame)
		for i, n := range t.pointers {
			tree.SetPosition(n, at)
			tree.SetRotation(n, angle(frame, i))
		}
	}}
}

func (t *twins) aim() plays {
	const left, right = 8, 13
	return plays{func(frame int) {
		for rig := range slices.Chunk(t.nodes[:len(t.nodes)/rigBones*rigBones], rigBones) {
			t.sum = t.graph.WorldPosition(rig[left]).X + t.graph.WorldPosition(rig[right]).X
			t.graph.SetPosition(rig[0], shapes.Position(frame))
		}
	}, func(frame int) {
		for rig := range slices.Chunk(t.pointers[:len(t.nodes)/rigBones*rigBones], rigBones) {
			t.sum = rig[left].World().TX + rig[right].World().TX
			t.tree.SetPosition(rig[0], shapes.Position(frame))
		}
	}}
}

func (t *twins) bullets() plays {
	next := draws(t.leaves(), len(t.nodes)/50)
	return plays{func(frame int) {
		g, at := t.graph, shapes.Position(frame)
		for _, i := range next(frame) {
			g.Remove(t.nodes[i])
			t.nodes[i] = t.show(g.Add(t.nodes[0], affine.Identity()))
		}
		for _, n := range t.nodes[1:] {
			g.SetPosition(n, at)
		}
	}, func(frame int) {
		tree, at := t.tree, shapes.Position(frame)
		for _, i := range next(frame) {
			tree.Remove(t.pointers[i])
			t.pointers[i] = t.addPointer(t.pointers[0])
		}
		for _, n := range t.pointers[1:] {
			tree.SetPosition(n, at)
		}
	}}
}

func (t *twins) churn() plays {
	const edits = 100
	leaves, groups := draws(t.leaves(), edits), draws(t.tops(), edits)
	return plays{func(frame int) {
		to := groups(frame)
		for j, i := range leaves(frame) {
			t.graph.Remove(t.nodes[i])
			t.nodes[i] = t.show(t.graph.Add(t.nodes[to[j]], affine.Identity()))
		}
	}, func(frame int) {
		to := groups(frame)
		for j, i := range leaves(frame) {
			t.tree.Remove(t.pointers[i])
			t.pointers[i] = t.addPointer(t.pointers[to[j]])
		}
	}}
}

func (t *twins) spawn() plays {
	next := draws(t.tops()[1:], 10)
	return plays{func(frame int) {
		for _, i := range next(frame) {
			t.graph.Remove(t.nodes[i])
			t.nodes[i] = t.graph.Clone(t.nodes[0], t.graph.Root(), nil)
		}
	}, func(frame int) {
		for _, i := range next(frame) {
			t.tree.Remove(t.pointers[i])
			t.pointers[i] = t.tree.Clone(t.pointers[0], t.tree.Root())
		}
	}}
}

// frames returns whole frames, which give their vertices if the scene is drawn.
func (t *twins) frames(p plays) (engine, pointer func() []render.Vertex) {
	var scene *render.Scene
	var mesh render.Mesh
	var vertices []render.Vertex
	if t.drawn {
		scene, vertices = render.NewScene(t.graph), make([]render.Vertex, 4*(len(t.nodes)+rigBones))
	}
	camera := render.NewCamera(40_000, 40_000)
	camera.Center = affine.Vec{}
	var engineFrame, pointerFrame int
	return func() []render.Vertex {
			p.engine(engineFrame)
			engineFrame++
			if t.drawn {
				scene.Quads(&mesh, camera)
			} else {
				t.graph.Update()
			}
			return mesh.Vertices
		}, func() []render.Vertex {
			p.pointer(pointerFrame)
			pointerFrame++
			t.tree.Update()
			if t.drawn {
				return t.tree.Quads(vertices, camera)
			}
			return nil
		}
}

func BenchmarkOrdinary(b *testing.B) {
	for _, end := range []string{"update", "quads"} {
		var logSum float64
		var count int
		for _, f := range ordinaryFrames {
			for _, n := range []int{5000, standard} {
				b.Run(fmt.Sprintf("to=%s/frame=%s/n=%d", end, f.name, n), func(b *testing.B) {
					t := newTwins(f.shape, n, end == "quads")
					engine, pointer := t.frames(f.script(t))
					for range 200 {
						engine()
						pointer()
					}
					ns, target := race(b, func() { engine() }, func() { pointer() }), atLeast(f.toUpdate)
					if t.drawn {
						target = atLeast(1.5)
					}
					row, of := f.name+": "+f.about, fmt.Sprintf("to %s, %s", end, abbreviate(n))
					report(b, figure{row: row, of: of, unit: "x-queue", value: ns[1] / ns[0], goal: target, nanos: ns[0]})
					b.ReportMetric(allocations(20, func() { engine() }), "allocs/frame")
					logSum, count = logSum+math.Log(ns[1]/ns[0]), count+1
				})
			}
		}
		if count == 2*len(ordinaryFrames) {
			target := map[string]goal{"quads": atLeast(2.2)}[end]
			report(b, figure{row: "geometric mean of the twenty speed-ups", of: "to " + end, unit: "x-mean", value: math.Exp(logSum / float64(count)), goal: target})
		}
	}
}

func TestBothSidesPlayTheOrdinaryFramesAlike(t *testing.T) {
	for _, f := range ordinaryFrames {
		twins := newTwins(f.shape, 1210, true)
		engine, pointer := twins.frames(f.script(twins))
		for range 30 {
			got, ours := engine(), twins.sum
			sameVertices(t, pointer(), got, 0.02)
			require.InDelta(t, twins.sum, ours, 1, f.name)
		}
		require.NoError(t, twins.graph.Validate())
	}
}
