package rollback

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"
	"sync"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

var camera = render.Camera{Viewport: affine.Rect{Max: affine.Vec{X: 200, Y: 160}}}

var wedge = sync.OnceValue(func() *render.Triangles {
	t, err := render.NewTriangles([]affine.Vec{{}, {X: 9}, {Y: 9}}, []affine.Vec{{}, {X: 1}, {Y: 1}}, []uint32{0, 1, 2})
	if err != nil {
		panic(err)
	}
	return t
})

func (m *game) style(n scenegraph.Node) {
	s, on := m.scene, m.intn(3) > 0
	switch kind := m.intn(20); kind {
	case 0:
		s.SetAlpha(n, 0.6+m.number(0.4))
	case 1:
		s.SetTint(n, render.Tint{R: 0.5 + m.number(0.5), G: 1, B: 1})
	case 2:
		s.SetOwnColor(n, render.Tint{R: 1, G: 0.5, B: 1}, 0.5+m.number(0.5))
	case 3:
		s.SetLayer(n, int32(m.intn(3)))
	case 4:
		s.SetClip(n, affine.Rect{Min: affine.Vec{X: -60, Y: -60}, Max: m.vec(20).Add(affine.Vec{X: 40, Y: 40})})
	case 5, 6:
		s.SetYSort(n, on)
	case 7:
		s.SetSortThrough(n, on)
	case 8:
		s.SetBehindParent(n, on)
	case 9:
		s.SetScreenSpace(n, !on)
	case 10:
		s.SetScroll(n, m.vec(1))
	case 11:
		s.SetTexture(n, uint32(m.intn(3)))
		s.SetBlendMode(n, render.BlendMode(m.intn(2)))
	case 12:
		if m.ownsBounds(n) {
			s.SetTriangles(n, wedge())
			s.SetPoints(n, []affine.Vec{m.vec(9), m.vec(9), m.vec(9)})
		}
	case 13:
		if m.ownsBounds(n) {
			s.SetTriangles(n, []*render.Triangles{nil, wedge()}[m.intn(2)])
		}
	case 14:
		s.SetStyle(n, s.Style(m.pick()))
	default:
		m.styleUnsaved(n, kind)
	}
}

// styleUnsaved sets what a snapshot holds, and a file does not.
func (m *game) styleUnsaved(n scenegraph.Node, kind int) {
	switch s := m.scene; {
	case m.toBeSaved:
	case kind == 15:
		s.SetSort(n, func(a, b scenegraph.Node) int { return cmp.Compare(m.g.Position(a).X, m.g.Position(b).X) })
	case kind == 16:
		s.Teleport(n)
	case kind == 17:
		s.BeginStep()
	default:
		s.SetBlend(float32(m.intn(5)) / 4)
	}
}

// screen is what a player has before their eyes. No restore reaches it, so damage and uploads
// have to bring it up to date.
type screen struct {
	items     []render.Item
	instances *render.Instances
	uploaded  []render.Instance
}

func (m *game) draw() {
	switch m.intn(3) {
	case 0:
		m.repaint()
	case 1:
		m.upload()
	default:
		var mesh render.Mesh
		m.scene.Quads(&mesh, camera)
		m.say("mesh", crc32.ChecksumIEEE(fmt.Append(nil, mesh.Vertices, mesh.Indices)), mesh.Batches)
		m.say("picked", m.scene.PickRect(nil, camera, affine.Rect{Max: affine.Vec{X: 110, Y: 90}}, nil))
	}
}

func (m *game) repaint() {
	damage, _ := m.scene.Damage(camera)
	var list render.List
	m.scene.Draw(&list, camera)
	checkCovered := func(items, others []render.Item) {
		for _, item := range items {
			box := item.Matrix.ApplyRect(item.Bounds).Intersect(camera.Viewport)
			if item.Clip == 0 && !box.Empty() && !slices.Contains(others, item) && box.Union(damage).Size().Distance(damage.Size()) > 0.01 {
				m.faults = append(m.faults, fmt.Sprintf("node %v has changed in %v, but the damage is %v", item.Node, box, damage))
			}
		}
	}
	checkCovered(list.Items, m.screen.items)
	checkCovered(m.screen.items, list.Items)
	m.screen.items = list.Items
	for _, item := range list.Items {
		item.Triangles = nil
		m.say("item", item)
	}
}

func (m *game) upload() {
	s := &m.screen
	s.instances.Update(camera)
	records := s.instances.Records
	s.uploaded = append(s.uploaded, make([]render.Instance, len(records))...)[:len(records)]
	for _, r := range s.instances.Changed {
		copy(s.uploaded[r.Start:r.End], records[r.Start:])
	}
	if !slices.Equal(s.uploaded, records) {
		m.faults = append(m.faults, "a record has changed that was not to be uploaded")
	}
	for _, record := range records {
		if record != (render.Instance{}) {
			m.say("record", record)
		}
	}
}
