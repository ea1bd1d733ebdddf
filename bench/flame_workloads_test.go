package bench_test

import (
	"math"
	"math/rand/v2"

	"github.com/downhill/downhill/affine"
)

// flameWorkload sets a scene up, and returns its frame. What that returns is equal
// on both sides.
type flameWorkload struct {
	name, about string
	setUp       func() func() int
}

// flame builds Flame's workloads on one side. Their sizes are those of Flame's own
// benchmarks.
type flame[N any] struct {
	side[N]
	*rand.Rand
	// idle makes a component that does nothing.
	idle func() component
}

func newFlame[N any](s side[N]) *flame[N] {
	return &flame[N]{s, rand.New(rand.NewPCG(7, 8)), func() component { return new(plain) }}
}

func (f *flame[N]) workloads() []flameWorkload {
	updating := func(shape func(func() component), c func() func() component) func() func() int {
		return func() func() int {
			shape(c())
			return func() int { f.update(); return 0 }
		}
	}
	painting := func(shape func(func() component), paint func(side[N])) func() func() int {
		return func() func() int {
			shape(f.idle)
			f.update()
			return func() int { paint(f.side); return 0 }
		}
	}
	idle := func() func() component { return f.idle }
	return []flameWorkload{
		{"update-wide", "update: 10,000 siblings", updating(f.wide, idle)},
		{"update-nested", "update: 1,000 parents of 10", updating(f.nested, idle)},
		{"update-deep", "update: 100 levels of 10", updating(f.deep, idle)},
		{"update-barriers", "update: nested, a tenth time-scaled", updating(f.barriers, idle)},
		{"render-wide", "render: 10,000 siblings", painting(f.wide, side[N].paint)},
		{"render-wide-query", "the same from a `tick.Query`", painting(f.wide, side[N].paintListed)},
		{"render-nested", "render: 1,000 parents of 10", painting(f.nested, side[N].paint)},
		{"render-deep", "render: 100 levels of 10", painting(f.deep, side[N].paint)},
		{"light-wide", "light logic: wide", updating(f.wide, f.bouncers)},
		{"light-nested", "light logic: nested", updating(f.nested, f.bouncers)},
		{"heavy-wide", "heavy logic: wide", func() func() int { return f.hunt(f.wide) }},
		{"heavy-nested", "heavy logic: nested", func() func() int { return f.hunt(f.nested) }},
		{"game-mix", "game-like: 1,000 with input", f.gameMix},
		{"churn-1k", "churn: 100 a tick among 1,000", func() func() int { return f.churn(1000, 100, f.idle) }},
		{"churn-10k", "churn: 100 a tick among 10,000", func() func() int { return f.churn(10_000, 100, f.idle) }},
		{"mass-add-remove", "add 1,000, tick, remove them, tick", f.massAddRemove},
		{"priority", "new z for one child in each of 100 × 50", f.priority},
		{"y-sort", "new z for all of 1,000 siblings", f.ySort},
		{"type-query", "query by type, churning 50 among 1,000", f.typeQuery},
		{"hit-test", "hit test in a tree 10 deep", f.hitTest},
		{"collide-flat", "collisions: 100 blocks", func() func() int { return f.collisions(false) }},
		{"collide-nested", "collisions: 100 under turned parents", func() func() int { return f.collisions(true) }},
	}
}

func (f *flame[N]) fill(parent N, count int, c func() component) (children []N) {
	for range count {
		children = append(children, f.add(parent, affine.Identity(), c()))
	}
	return children
}

func (f *flame[N]) wide(c func() component) { f.fill(f.root(), 10_000, c) }

func (f *flame[N]) groups(c func() component) (parents []N) {
	for i := range 1000 {
		parents = append(parents, f.add(f.root(), affine.Identity(), c()))
		f.fill(parents[i], 10, c)
	}
	return parents
}

func (f *flame[N]) nested(c func() component) { f.groups(c) }

func (f *flame[N]) deep(c func() component) {
	parent := f.root()
	for range 100 {
		parent = f.add(parent, affine.Identity(), c())
		f.fill(parent, 9, c)
	}
}

func (f *flame[N]) barriers(c func() component) {
	for i, parent := range f.groups(c) {
		if i%10 == 0 {
			f.setTimeScale(parent, 0.5)
		}
	}
}

func (f *flame[N]) spot(field affine.Vec) affine.Vec {
	return affine.Vec{X: f.Float32() * field.X, Y: f.Float32() * field.Y}
}

func (f *flame[N]) velocity(most float32) affine.Vec {
	return f.spot(affine.Vec{X: 2, Y: 2}).Sub(affine.Vec{X: 1, Y: 1}).Mul(most)
}

var flameField = affine.Vec{X: 800, Y: 600}

func (f *flame[N]) bouncers() func() component {
	h := hostOf(f.side)
	return func() component {
		return &bouncer{host: h, at: f.spot(flameField), velocity: f.velocity(100), field: flameField}
	}
}

func (f *flame[N]) hunt(shape func(func() component)) func() int {
	h, targets := hostOf(f.side), make([]affine.Vec, 32)
	shape(func() component {
		return &hunter{host: h, at: f.spot(flameField), velocity: f.velocity(100), targets: targets}
	})
	var time float32
	return func() int {
		time += frameTime
		for i := range targets {
			sin, cos := affine.Sincos(time + float32(float32(i)*(math.Pi/16)))
			targets[i] = flameField.Mul(0.5).Add(affine.Vec{X: cos, Y: sin}.Mul(240))
		}
		f.update()
		return 0
	}
}

func (f *flame[N]) gameMix() func() int {
	h := hostOf(f.side)
	var jumpers []*jumper
	f.fill(f.root(), 1000, func() component {
		jumpers = append(jumpers, &jumper{host: h})
		return jumpers[len(jumpers)-1]
	})
	return func() int {
		if f.IntN(4) == 0 {
			jumpers[f.IntN(len(jumpers))].velocity = affine.Vec{X: float32(100*f.IntN(3) - 100), Y: -100}
		}
		f.update()
		return 0
	}
}

// churn removes the oldest of five batches, and adds a new one from a pool.
func (f *flame[N]) churn(still, batchSize int, c func() component) func() int {
	f.fill(f.root(), still, c)
	var batches [5][]N
	var pools [5][]component
	for i := range batches {
		batches[i] = f.fill(f.root(), batchSize, func() component {
			pools[i] = append(pools[i], c())
			return pools[i][len(pools[i])-1]
		})
	}
	root, turn := f.root(), 0
	return func() int {
		batch, pool := batches[turn], pools[turn]
		turn = (turn + 1) % len(batches)
		for _, n := range batch {
			f.remove(n)
		}
		for i := range batch {
			batch[i] = f.add(root, affine.Identity(), pool[i])
		}
		f.update()
		return 0
	}
}

func (f *flame[N]) massAddRemove() func() int {
	root, nodes, pool := f.root(), make([]N, 1000), make([]component, 1000)
	for i := range pool {
		pool[i] = f.idle()
	}
	return func() int {
		for i := range nodes {
			nodes[i] = f.add(root, affine.Identity(), pool[i])
		}
		f.update()
		for _, n := range nodes {
			f.remove(n)
		}
		f.update()
		return 0
	}
}

func (f *flame[N]) priority() func() int {
	type change struct {
		node N
		z    float32
	}
	var script [50][]change
	for range 100 {
		children := f.fill(f.add(f.root(), affine.Identity(), f.idle()), 50, f.idle)
		for i, n := range children {
			f.setZ(n, float32(i))
		}
		for i := range script {
			script[i] = append(script[i], change{children[f.IntN(50)], float32(f.IntN(1000))})
		}
	}
	f.update()
	turn := 0
	return func() int {
		turn = (turn + 1) % len(script)
		for _, c := range script[turn] {
			f.setZ(c.node, c.z)
		}
		f.update()
		return 0
	}
}

func (f *flame[N]) ySort() func() int {
	nodes := f.fill(f.root(), 1000, f.idle)
	var script [30][]int
	for i := range script {
		script[i] = f.Perm(len(nodes))
	}
	turn := 0
	return func() int {
		turn = (turn + 1) % len(script)
		for i, z := range script[turn] {
			f.setZ(nodes[i], float32(z))
		}
		f.update()
		return 0
	}
}

func (f *flame[N]) typeQuery() func() int {
	f.registerQueries()
	made := 0
	frame := f.churn(1000, 50, func() component {
		made++
		if made%5 == 0 {
			return &marked{marker: made}
		}
		return f.idle()
	})
	return func() int { return frame() + f.sumMarked() }
}

func (f *flame[N]) hitTest() func() int {
	var grow func(parent N, at affine.Vec, size float32, depth int)
	grow = func(parent N, at affine.Vec, size float32, depth int) {
		n := f.add(parent, affine.Translate(at), f.idle())
		f.setBounds(n, affine.Rect{Max: affine.Vec{X: size, Y: size}})
		inner := size * (0.3 + 0.3*f.Float32())
		for range (1 + f.IntN(2)) * min(1, 10-depth) {
			grow(n, f.spot(affine.Vec{X: size - inner, Y: size - inner}), inner, depth+1)
		}
	}
	for i := range 4 {
		grow(f.root(), affine.Vec{X: float32(i % 2 * 400), Y: float32(i / 2 * 400)}, 400, 1)
	}
	f.update()
	var points [500]affine.Vec
	for i := range points {
		points[i] = f.spot(affine.Vec{X: 800, Y: 800})
	}
	turn := 0
	return func() int {
		turn = (turn + 1) % len(points)
		return f.pick(points[turn])
	}
}

func (f *flame[N]) collisions(nested bool) func() int {
	h, field := hostOf(f.side), affine.Vec{X: 700, Y: 700}
	for range 100 {
		parent, b := f.root(), &bouncer{host: h, at: f.spot(field), velocity: f.velocity(200), field: field}
		size := f.spot(affine.Vec{X: 50, Y: 50}).Add(affine.Vec{X: 10, Y: 10})
		if nested {
			pose := affine.Pose{Position: b.at, Scale: affine.Vec{X: 1 + f.Float32(), Y: 1 + f.Float32()}, Rotation: 2 * math.Pi * f.Float32()}
			parent, size = f.add(parent, pose.Matrix(), f.idle()), affine.Vec{X: 20, Y: 20}
			b.at, b.velocity, b.field = affine.Vec{}, f.velocity(100), affine.Vec{X: 200, Y: 200}
		}
		f.setBounds(f.add(f.add(parent, affine.Identity(), b), affine.Identity(), f.idle()), affine.Rect{Max: size})
	}
	return func() int {
		f.update()
		return f.collide()
	}
}
