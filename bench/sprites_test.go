package bench_test

import (
	"cmp"
	"image/color"
	"math/rand/v2"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/bench"
	"github.com/downhill/downhill/internal/lab/shapes"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

const (
	chunkSide    = 256
	chunkColumns = 40
	chunkSprites = 100
)

var spriteBounds = affine.Rect{Min: affine.Vec{X: -8, Y: -8}, Max: affine.Vec{X: 8, Y: 8}}

// sprites is one world, both in the engine and in a Pointer: a grid of square chunks,
// row by row, each a group of turned sprites.
type sprites struct {
	size affine.Vec

	graph *scenegraph.Graph
	scene *render.Scene
	nodes []scenegraph.Node

	tree     *bench.Pointer
	pointers []*bench.PointerNode
	looks    []spriteLook  // by ID, which is the place in pointers, or −1 for a group
	boxes    []affine.Rect // in the world, as it was built
	chunks   []affine.Rect // around each group's boxes
}

type spriteLook struct {
	bounds, region affine.Rect
	color          color.RGBA
}

func newSprites(n int) *sprites {
	random := rand.New(rand.NewPCG(6, 6))
	g := scenegraph.New()
	w := &sprites{graph: g, scene: render.NewScene(g), tree: bench.NewPointer()}
	w.size = affine.Vec{X: chunkColumns * chunkSide, Y: float32(n / chunkSprites / chunkColumns * chunkSide)}
	for chunk := range n / chunkSprites {
		corner := affine.Translate(affine.Vec{X: float32(chunk % chunkColumns), Y: float32(chunk / chunkColumns)}.Mul(chunkSide))
		group, pointerGroup := g.Add(g.Root(), corner), w.tree.Add(w.tree.Root(), corner)
		pointerGroup.ID = shapes.Root
		for range chunkSprites {
			pose := affine.At(affine.Vec{X: random.Float32(), Y: random.Float32()}.Mul(chunkSide))
			pose.Rotation = 6 * random.Float32()
			node, pointer := g.Add(group, affine.Identity()), w.tree.Add(pointerGroup, affine.Identity())
			g.SetPose(node, pose)
			g.SetBounds(node, spriteBounds)
			w.tree.SetPose(pointer, pose)
			pointer.ID = int32(len(w.pointers))
			w.nodes, w.pointers = append(w.nodes, node), append(w.pointers, pointer)
			w.looks = append(w.looks, spriteLook{spriteBounds, w.scene.Style(node).Region, color.RGBA{255, 255, 255, 255}})
		}
	}
	w.tree.Update()
	for _, pointer := range w.pointers {
		w.boxes = append(w.boxes, pointer.World().ApplyRect(spriteBounds))
	}
	for boxes := range slices.Chunk(w.boxes, chunkSprites) {
		around := boxes[0]
		for _, box := range boxes {
			around = around.Union(box)
		}
		w.chunks = append(w.chunks, around)
	}
	return w
}

// wholeView sees every sprite.
func (w *sprites) wholeView() render.Camera {
	camera := render.NewCamera(1600, 1000)
	camera.Center, camera.Zoom = w.size.Mul(0.5), 1500/w.size.X
	return camera
}

// tour returns cameras that see 1% of the world each, on a slow way across it.
func (w *sprites) tour() func() render.Camera {
	const steps = 2000
	camera, step := render.NewCamera(w.size.X/10, w.size.Y/10), 0
	return func() render.Camera {
		step = (step + 1) % steps
		camera.Center = w.size.Mul(0.1 + 0.8*float32(step)/steps)
		return camera
	}
}

// setQuad writes a sprite's vertices, and reports whether they touch the viewport.
func setQuad(quad []render.Vertex, view, world *affine.Matrix, look *spriteLook, viewport *affine.Rect) bool {
	a, b := view.A*world.A+view.C*world.B, view.B*world.A+view.D*world.B
	c, d := view.A*world.C+view.C*world.D, view.B*world.C+view.D*world.D
	tx, ty := view.A*world.TX+view.C*world.TY+view.TX, view.B*world.TX+view.D*world.TY+view.TY
	box, region := &look.bounds, &look.region
	left, right := affine.Vec{X: a*box.Min.X + tx, Y: b*box.Min.X + ty}, affine.Vec{X: a*box.Max.X + tx, Y: b*box.Max.X + ty}
	top, bottom := affine.Vec{X: c * box.Min.Y, Y: d * box.Min.Y}, affine.Vec{X: c * box.Max.Y, Y: d * box.Max.Y}
	set := func(v *render.Vertex, at affine.Vec, u, w float32) {
		v.X, v.Y, v.U, v.V, v.Color = at.X, at.Y, u, w, look.color
	}
	q := (*[4]render.Vertex)(quad)
	set(&q[0], left.Add(top), region.Min.X, region.Min.Y)
	set(&q[1], right.Add(top), region.Max.X, region.Min.Y)
	set(&q[2], right.Add(bottom), region.Max.X, region.Max.Y)
	set(&q[3], left.Add(bottom), region.Min.X, region.Max.Y)
	lo, hi := &viewport.Min, &viewport.Max
	return (q[0].X >= lo.X || q[1].X >= lo.X || q[2].X >= lo.X || q[3].X >= lo.X) &&
		(q[0].X <= hi.X || q[1].X <= hi.X || q[2].X <= hi.X || q[3].X <= hi.X) &&
		(q[0].Y >= lo.Y || q[1].Y >= lo.Y || q[2].Y >= lo.Y || q[3].Y >= lo.Y) &&
		(q[0].Y <= hi.Y || q[1].Y <= hi.Y || q[2].Y <= hi.Y || q[3].Y <= hi.Y)
}

// pointerQuads walks the tree. Like the engine, it has its colours and indices ready.
func (w *sprites) pointerQuads(vertices []render.Vertex, camera render.Camera) []render.Vertex {
	view, used := camera.Matrix(), 0
	for group := w.tree.Root().FirstChild(); group != nil; group = group.NextSibling() {
		for n := group.FirstChild(); n != nil; n = n.NextSibling() {
			if setQuad(vertices[used:], &view, n.World(), &w.looks[n.ID], &camera.Viewport) {
				used += 4
			}
		}
	}
	return vertices[:used]
}

// scanQuads tests every sprite in the cheapest way: by a ready box in a flat slice.
func (w *sprites) scanQuads(vertices []render.Vertex, camera render.Camera) []render.Vertex {
	view, used := camera.Matrix(), 0
	lo, hi := camera.ToWorld(camera.Viewport.Min), camera.ToWorld(camera.Viewport.Max)
	for i := range w.boxes {
		if box := &w.boxes[i]; box.Min.Y <= hi.Y && box.Max.Y >= lo.Y && box.Min.X <= hi.X && box.Max.X >= lo.X &&
			setQuad(vertices[used:], &view, w.pointers[i].World(), &w.looks[i], &camera.Viewport) {
			used += 4
		}
	}
	return vertices[:used]
}

// chunkQuads is what a game with a still map would write: it first tests a ready box for each chunk.
func (w *sprites) chunkQuads(vertices []render.Vertex, camera render.Camera) []render.Vertex {
	view, used := camera.Matrix(), 0
	lo, hi := camera.ToWorld(camera.Viewport.Min), camera.ToWorld(camera.Viewport.Max)
	seen := func(box *affine.Rect) bool {
		return box.Min.Y <= hi.Y && box.Max.Y >= lo.Y && box.Min.X <= hi.X && box.Max.X >= lo.X
	}
	for chunk := range w.chunks {
		if !seen(&w.chunks[chunk]) {
			continue
		}
		for i := chunk * chunkSprites; i < (chunk+1)*chunkSprites; i++ {
			if seen(&w.boxes[i]) && setQuad(vertices[used:], &view, w.pointers[i].World(), &w.looks[i], &camera.Viewport) {
				used += 4
			}
		}
	}
	return vertices[:used]
}

// walkQuads tests the same boxes, but reaches them as a tree does.
func (w *sprites) walkQuads(vertices []render.Vertex, camera render.Camera) []render.Vertex {
	view, used := camera.Matrix(), 0
	lo, hi := camera.ToWorld(camera.Viewport.Min), camera.ToWorld(camera.Viewport.Max)
	for group := w.tree.Root().FirstChild(); group != nil; group = group.NextSibling() {
		for n := group.FirstChild(); n != nil; n = n.NextSibling() {
			if box := &w.boxes[n.ID]; box.Min.Y <= hi.Y && box.Max.Y >= lo.Y && box.Min.X <= hi.X && box.Max.X >= lo.X &&
				setQuad(vertices[used:], &view, n.World(), &w.looks[n.ID], &camera.Viewport) {
				used += 4
			}
		}
	}
	return vertices[:used]
}

// scanPick tests the same boxes, and exactly only the sprites that these leave.
func (w *sprites) scanPick(hits []render.Hit, camera render.Camera, screen affine.Vec) []render.Hit {
	return w.pickAmong(hits, camera.ToWorld(screen), 0, len(w.boxes))
}

// chunkPick scans only the chunks whose box holds the point.
func (w *sprites) chunkPick(hits []render.Hit, camera render.Camera, screen affine.Vec) []render.Hit {
	p := camera.ToWorld(screen)
	for i := len(w.chunks) - 1; i >= 0; i-- {
		if box := &w.chunks[i]; box.Min.Y <= p.Y && box.Max.Y >= p.Y && box.Min.X <= p.X && box.Max.X >= p.X {
			hits = w.pickAmong(hits, p, i*chunkSprites, (i+1)*chunkSprites)
		}
	}
	return hits
}

func (w *sprites) pickAmong(hits []render.Hit, p affine.Vec, start, end int) []render.Hit {
	boxes := w.boxes[start:end]
	for i := len(boxes) - 1; i >= 0; i-- {
		if box := &boxes[i]; box.Min.Y <= p.Y && box.Max.Y >= p.Y && box.Min.X <= p.X && box.Max.X >= p.X {
			if local, ok := affine.Translate(p).RelativeTo(*w.pointers[start+i].World()); ok && w.looks[start+i].bounds.Contains(local.Offset()) {
				hits = append(hits, render.Hit{Node: w.nodes[start+i], Local: local.Offset()})
			}
		}
	}
	return hits
}

// crowd is siblings that walk up and down a screen, by at most a pixel a frame.
type crowd struct {
	graph     *scenegraph.Graph
	nodes     []scenegraph.Node
	positions []affine.Vec
	speeds    []float32
	frame     int
}

func newCrowd(n int, height float32) *crowd {
	random := rand.New(rand.NewPCG(7, 7))
	c := &crowd{graph: scenegraph.New()}
	for range n {
		c.nodes = append(c.nodes, c.graph.Add(c.graph.Root(), affine.Identity()))
		c.positions, c.speeds = append(c.positions, affine.Vec{Y: height * random.Float32()}), append(c.speeds, 2*random.Float32()-1)
	}
	return c
}

func (c *crowd) walk() {
	const stride = 50
	direction := float32(1 - 2*(c.frame/stride%2))
	for i, speed := range c.speeds {
		c.positions[i].Y += direction * speed
	}
	c.frame++
	c.graph.SetPositions(c.nodes, c.positions)
	c.graph.Update()
}

// sortedByEngine returns a function that walks a step, and gives the order.
func (c *crowd) sortedByEngine() func() []scenegraph.Node {
	scene := render.NewScene(c.graph)
	scene.SetYSort(c.graph.Root(), true)
	var order []scenegraph.Node
	return func() []scenegraph.Node {
		c.walk()
		order = scene.AppendChildren(order[:0], c.graph.Root())
		return order
	}
}

type walker struct {
	y     float32
	place int32
}

func sortByLibrary(order []walker) {
	slices.SortStableFunc(order, func(a, b walker) int { return cmp.Compare(a.y, b.y) })
}

// sortByInsertion is the fastest where few change places, and quadratic where many do.
func sortByInsertion(order []walker) {
	for i := 1; i < len(order); i++ {
		next, at := order[i], i
		for ; at > 0 && order[at-1].y > next.y; at-- {
			order[at] = order[at-1]
		}
		order[at] = next
	}
}

// sortedBy sorts small records from their previous order, with each y read once.
func (c *crowd) sortedBy(sort func([]walker)) func() []walker {
	order := make([]walker, len(c.nodes))
	for i := range order {
		order[i].place = int32(i)
	}
	return func() []walker {
		c.walk()
		for i := range order {
			order[i].y = c.positions[order[i].place].Y
		}
		sort(order)
		return order
	}
}
