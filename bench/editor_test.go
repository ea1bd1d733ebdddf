package bench_test

import (
	"cmp"
	"math/rand/v2"
	"testing"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

const boardGroups, boardColumns, boardCell = 2000, 50, 400

// whiteboard is a document of 100,000 shapes in a grid of groups, whose textures alternate.
type whiteboard struct {
	graph  *scenegraph.Graph
	scene  *render.Scene
	shapes []scenegraph.Node
	buffer *render.Instances
	camera render.Camera // sees one group
}

func newWhiteboard() *whiteboard {
	g, random := scenegraph.New(), rand.New(rand.NewPCG(8, 8))
	w := &whiteboard{graph: g, scene: render.NewScene(g), camera: render.NewCamera(boardCell/2, boardCell/2)}
	for i := range boardGroups {
		group := g.Add(g.Root(), affine.Translate(affine.Vec{X: float32(i % boardColumns), Y: float32(i / boardColumns)}.Mul(boardCell)))
		for range standard / boardGroups {
			shape := g.Add(group, affine.Translate(affine.Vec{X: random.Float32(), Y: random.Float32()}.Mul(boardCell/2)))
			g.SetBounds(shape, spriteBounds)
			w.scene.SetTexture(shape, uint32(i%2))
			w.shapes = append(w.shapes, shape)
		}
	}
	w.camera.Center = w.camera.Center.Add(affine.Vec{X: 20 * boardCell, Y: 20 * boardCell})
	w.buffer = render.NewInstances(w.scene)
	w.upload()
	return w
}

// upload updates the buffer, and returns the number of records to upload.
func (w *whiteboard) upload() (records int) {
	w.buffer.Update(w.camera)
	for _, r := range w.buffer.Changed {
		records += len(w.buffer.Bytes(r)) / render.InstanceSize
	}
	return records
}

// toggling returns frames that each do or undo something to one shape.
func (w *whiteboard) toggling(edit func(shape scenegraph.Node, on bool)) func() int {
	step := 0
	return func() int {
		edit(w.shapes[step/2*7919%(len(w.shapes)-1)+1], step%2 == 0)
		step = (step + 1) % standard
		return w.upload()
	}
}

// BenchmarkPictureEditor makes small edits to a large document in the retained buffer.
func BenchmarkPictureEditor(b *testing.B) {
	const of = "100,000 shapes in 2,000 groups"
	hiding := func(layer int32) func() {
		w := newWhiteboard()
		w.scene.SetLayer(w.shapes[0], layer)
		frame := w.toggling(func(shape scenegraph.Node, on bool) { w.graph.SetVisible(shape, !on) })
		return func() { frame() }
	}
	layered := hiding(1)
	ns := race(b, layered, hiding(0))
	report(b, figure{row: "hiding or showing one while another is on a layer: µs", of: of, value: ns[0] / 1000})
	report(b, figure{row: "the same: time over that with no layers", of: of, unit: "of-plain", value: ns[0] / ns[1], goal: atMost(5)})
	report(b, figure{row: "the same: allocations", of: of, unit: "allocs/frame", value: allocations(200, layered), goal: atMost(0)})

	w, most := newWhiteboard(), 0
	for _, layer := range []int32{1, -1} {
		lifting := w.toggling(func(shape scenegraph.Node, on bool) { w.scene.SetLayer(shape, map[bool]int32{true: layer}[on]) })
		for range 200 {
			most = max(most, lifting())
		}
	}
	report(b, figure{row: "most records to upload when one goes to a layer, or back", of: of, unit: "records", value: float64(most), goal: atMost(500)})
	report(b, figure{row: "batches with one group in view, when textures alternate", of: of, unit: "batches", value: float64(len(w.buffer.Batches)), goal: atMost(10)})
}

// BenchmarkPictureComparator draws a still document in which every group has a comparator.
func BenchmarkPictureComparator(b *testing.B) {
	const of = "100,000 shapes in 2,000 groups"
	w := newWhiteboard()
	for group := range w.graph.Children(w.graph.Root()) {
		w.scene.SetSort(group, func(a, b scenegraph.Node) int { return cmp.Compare(w.graph.Position(a).X, w.graph.Position(b).X) })
	}
	w.upload()
	var list render.List
	ns := race(b, func() { w.upload() }, func() { w.scene.Draw(&list, w.camera) })
	report(b, figure{row: "a still frame with a comparator on every group, in the retained buffer: µs", of: of, value: ns[0] / 1000})
	report(b, figure{row: "the same as a draw list, with one group in view: µs", of: of, value: ns[1] / 1000})
}

// BenchmarkPictureShownBounds measures a whole document, as for zooming to fit it.
func BenchmarkPictureShownBounds(b *testing.B) {
	for _, has := range []string{"nothing else", "a HUD", "a clip on each group"} {
		b.Run("with="+has, func(b *testing.B) {
			w := newWhiteboard()
			g, whole := w.graph, render.NewCamera(1600, 1000)
			for group := range g.Children(g.Root()) {
				if has == "a clip on each group" {
					w.scene.SetClip(group, affine.Rect{Max: affine.Vec{X: boardCell / 4, Y: boardCell / 4}})
				}
			}
			if has == "a HUD" {
				hud := g.Add(g.Root(), affine.Identity())
				g.SetBounds(hud, affine.Rect{Min: affine.Vec{X: -1e5, Y: -1e5}, Max: affine.Vec{X: 1e5, Y: 1e5}})
				w.scene.SetScreenSpace(hud, true)
			}
			box, _ := w.scene.ShownBounds(g.Root())
			whole.Fit(box, 0)
			var list render.List
			ns := race(b, func() { w.scene.ShownBounds(g.Root()) }, func() { w.scene.Draw(&list, whole) })
			const what = "the shown bounds of 100,000 shapes: "
			report(b, figure{row: what + "µs", of: has, value: ns[0] / 1000})
			report(b, figure{row: what + "time over a Draw of all", of: has, unit: "of-draw", value: ns[0] / ns[1], goal: atMost(1)})
		})
	}
}
