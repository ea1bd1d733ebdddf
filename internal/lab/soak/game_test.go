package soak

import (
	"math/rand/v2"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/spatial"
	"github.com/downhill/downhill/tick"
)

const (
	peak          = 2000
	groupCount    = 24
	editsPerFrame = 40
	worldSize     = 1000
)

// game keeps a root, groups that last, and a changing crowd beneath those.
type game struct {
	tick.Shared
	r       *rand.Rand
	g       *scenegraph.Graph
	scene   *render.Scene
	index   *spatial.Index
	loop    *tick.Loop
	marked  *tick.Tag
	watcher *scenegraph.Watcher
	// neglected is never asked, and must not pile up what it hears.
	neglected *scenegraph.Watcher
	cargo     *scenegraph.Column[*[4]int]
	// trails is rolled back with its slices.
	trails *scenegraph.Column[[]affine.Vec]
	groups []scenegraph.Node

	// other is a second game's graph. Stale holds its handles, and those of lost nodes.
	other  *clipboard
	stale  [64]scenegraph.Node
	guess  scenegraph.Snapshot
	sounds int // that are open
	camera render.Camera

	list  render.List
	mesh  render.Mesh
	nodes []scenegraph.Node
	picks []render.Hit
	hits  []spatial.Hit

	born, watched, mounted, ticks, drawn, found, entered, exited int
	// These count faults.
	lost, misrestored int
}

func newGame() *game {
	g := scenegraph.New(scenegraph.WithWorkers(2))
	m := &game{
		r: rand.New(rand.NewPCG(1, 9)), g: g, scene: render.NewScene(g), index: spatial.NewIndex(g), loop: tick.NewLoop(g),
		watcher: scenegraph.NewWatcher(g), neglected: scenegraph.NewWatcher(g), cargo: scenegraph.NewColumn[*[4]int](g),
		camera: render.NewCamera(800, 600),
	}
	m.marked, m.trails, m.other = tick.NewTag(m.loop), scenegraph.NewColumn[[]affine.Vec](g), newClipboard()
	for i := range groupCount {
		group := g.Add(g.Root(), affine.Translate(m.point(worldSize)))
		m.scene.SetYSort(group, i%3 == 0)
		m.loop.SetStagger(group, 1+i%3)
		m.groups = append(m.groups, group)
	}
	return m
}

func (m *game) point(size float32) affine.Vec {
	return affine.Vec{X: (m.r.Float32() - 0.5) * size, Y: (m.r.Float32() - 0.5) * size}
}

func (m *game) group() scenegraph.Node { return m.groups[m.r.IntN(groupCount)] }

// anyone returns a node of the crowd, which must not be empty.
func (m *game) anyone() scenegraph.Node {
	for {
		if n := m.g.NodeAt(1 + groupCount + m.r.IntN(m.g.IndexLimit()-1-groupCount)); n != (scenegraph.Node{}) {
			return n
		}
	}
}

func (m *game) Mount(scenegraph.Node)   { m.mounted++ }
func (m *game) Unmount(scenegraph.Node) { m.mounted-- }

// Tick edits from within the loop's walk.
func (m *game) Tick(n scenegraph.Node, dt float32) {
	m.ticks++
	m.g.SetRotation(n, m.g.Rotation(n)+dt)
	if m.r.IntN(200) == 0 {
		m.g.Remove(n)
	}
}

// fuse is a behavior with state of its own.
type fuse struct {
	*game
	left int
}

func (f *fuse) Tick(n scenegraph.Node, _ float32) {
	f.trails.Set(n, append(f.trails.Get(n)[:min(len(f.trails.Get(n)), 3)], f.g.Position(n)))
	f.left--
	if f.left < 0 {
		f.g.Remove(n)
	}
}

func (m *game) equip(n scenegraph.Node) {
	m.born++
	m.g.SetBounds(n, affine.Rect{Max: affine.Vec{X: 8, Y: 6}})
	m.cargo.Set(n, new([4]int))
	if m.r.IntN(2) == 0 {
		m.index.Set(n, spatial.Filter{Layer: 1, Mask: 1})
	}
	if m.r.IntN(4) == 0 {
		m.loop.Set(n, []tick.Behavior{m, &fuse{game: m, left: 40}}[m.r.IntN(2)])
		m.marked.Add(n)
	}
	if m.r.IntN(8) == 0 {
		m.sounds++
		m.g.SetCleanup(n, "sound", func() { m.sounds-- })
	}
}

func (m *game) spawn() {
	g := m.g
	switch kind := m.r.IntN(40); {
	case kind == 0:
		block := scenegraph.NewGrid(g, m.group(), 1+m.r.IntN(5), 3, affine.Vec{X: 20, Y: 20}).Block
		for offset := range block.Len {
			m.equip(block.Node(offset))
		}
	case kind < 12 && g.Len() > groupCount:
		m.equip(g.Add(m.anyone(), affine.Translate(m.point(60))))
	case kind < 14 && g.Len() > groupCount:
		g.Clone(m.anyone(), m.group(), func(_, clone scenegraph.Node) { m.equip(clone) })
	default:
		m.equip(g.Add(m.group(), affine.Translate(m.point(400))))
	}
}

func (m *game) edit(n scenegraph.Node) {
	// A cycle or a singular parent is refused, which is part of the play.
	switch g := m.g; m.r.IntN(16) {
	case 0, 1, 2, 3:
		g.Remove(n)
	case 4:
		_ = g.Reparent(n, m.anyone())
	case 5:
		_ = g.ReparentKeepWorld(n, m.group())
	case 6:
		g.Detach(n)
	case 7:
		g.MoveToBack(n)
	case 8:
		g.SetZ(n, float32(m.r.IntN(4)))
	case 9:
		g.SetVisible(n, m.r.IntN(3) > 0)
	case 10:
		g.SetPivot(n, m.point(8))
		g.SetInherit(n, scenegraph.Inherit(m.r.IntN(3)))
	case 11:
		m.scene.SetAlpha(n, m.r.Float32())
		m.scene.SetLayer(n, m.r.Int32N(3))
	case 12:
		m.scene.SetClip(n, affine.Rect{Max: affine.Vec{X: 40, Y: 40}})
		m.scene.SetYSort(n, true)
	case 13:
		m.loop.SetPaused(n, m.r.IntN(2) == 0)
		m.index.Remove(n)
	case 14:
		g.SetPosition(m.group(), m.point(worldSize))
	default:
		g.SetPosition(n, m.point(400))
	}
}

func (m *game) frame(population int) {
	g := m.g
	m.scene.BeginStep()
	for g.Len() < population {
		m.spawn()
	}
	for range editsPerFrame {
		m.edit(m.anyone())
	}
	m.useStaleHandles()
	m.loop.Tick(0.02)
	if m.r.IntN(2) == 0 {
		g.Update()
	}
	changes := m.watcher.Changes()
	m.watched += len(changes.Added) - len(changes.Removed)
	m.draw()
	m.query()
}

func (m *game) draw() {
	m.camera = render.NewCamera(800, 600)
	m.camera.Pan(m.point(worldSize))
	m.scene.SetBlend(m.r.Float32())
	m.scene.Damage(m.camera)
	m.scene.Draw(&m.list, m.camera)
	m.scene.Quads(&m.mesh, m.camera)
	m.picks = m.scene.Pick(m.picks[:0], m.camera, affine.Vec{X: 400, Y: 300}, nil)
	m.drawn += len(m.list.Items)
}

func (m *game) query() {
	m.nodes = m.index.InRadius(m.nodes[:0], m.point(worldSize), 80, 1)
	m.hits = m.index.Nearest(m.hits[:0], m.point(worldSize), 5, 1)
	m.hits = m.index.Ray(m.hits, m.point(worldSize), m.point(2), 500, 1)
	m.found += len(m.nodes) + len(m.hits)
	for _, contact := range m.index.Contacts() {
		switch contact.Phase {
		case spatial.Enter:
			m.entered++
		case spatial.Exit:
			m.exited++
		default:
		}
	}
}
