package rollback

import (
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/spatial"
)

func liveHeap() int {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

type idler struct{}

func (idler) Tick(scenegraph.Node, float32) {}
func (idler) Mount(scenegraph.Node)         {}

func TestCompactGivesBackWhatEverySystemHeld(t *testing.T) {
	for _, frameBetween := range []bool{false, true} {
		m := newShownGame(scenegraph.New(), 0)
		g, empty := m.g, liveHeap()
		frame := func() {
			m.loop.Tick(1)
			m.index.Contacts()
			_ = slices.Collect(m.tags[0].All())
			m.mounted.Len()
			m.animator.Advance(1)
			m.scene.BeginStep()
			m.scene.Damage(camera)
			m.scene.Quads(new(render.Mesh), camera)
			m.screen.instances.Update(camera)
		}
		level := g.Add(g.Root(), affine.Identity())
		m.loop.SetStagger(level, 2)
		m.scene.SetYSort(level, true)
		for range 2000 {
			m.animator.Spawn(rigs()[2], level)
		}
		for i := range 50_000 {
			n := g.Add(level, affine.Translate(affine.Vec{X: float32(3 * i)}))
			g.SetBounds(n, affine.Rect{Max: affine.Vec{X: 1, Y: 1}})
			g.SetZ(n, float32(i%2))
			m.loop.Set(n, idler{})
			m.tags[0].Add(n)
			m.scene.SetAlpha(n, float32(i)/50_000)
			m.index.Set(n, spatial.Filter{Layer: 1, Mask: 1})
			m.index.SetShape(n, spatial.Circle(affine.Vec{}, 1))
		}
		frame()
		full := liveHeap() - empty
		g.Remove(level)
		if frameBetween {
			frame()
		}
		g.Compact()
		assert.Less(t, liveHeap()-empty, full/200)
		frame()
		assert.Less(t, liveHeap()-empty, full/200)
		runtime.KeepAlive(m)
	}
}

func TestCompactKeepsLittleForAFreeIndex(t *testing.T) {
	const indices = 50_000
	g := scenegraph.New()
	scene, empty := render.NewScene(g), liveHeap()
	level := g.Add(g.Root(), affine.Identity())
	for range indices {
		scene.SetAlpha(g.Add(level, affine.Identity()), 0.5)
	}
	last := g.Add(g.Root(), affine.Identity())
	scene.Quads(new(render.Mesh), camera)
	g.Remove(level)
	g.Compact()
	assert.Less(t, liveHeap()-empty, 68*indices)

	var list render.List
	scene.SetAlpha(last, 0.25)
	g.SetBounds(g.AddBlock(last, slices.Repeat([]affine.Matrix{affine.Identity()}, 600)).Node(500), affine.Rect{Max: affine.Vec{X: 1, Y: 1}})
	scene.Draw(&list, camera)
	assert.InDelta(t, 0.25, list.Items[0].Alpha, 0)
}
