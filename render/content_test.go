package render

import (
	"bytes"
	"image/color"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

type emitFunc func(n node, out *Emitter)

func (f emitFunc) Emit(n node, out *Emitter) { f(n, out) }

func (s *stage) content(parent node, bounds affine.Rect, c Content) node {
	n := s.shape(parent, bounds)
	s.SetContent(n, c)
	return n
}

func TestAPieceHasTheBitsOfAChild(t *testing.T) {
	bounds, region, local := box(1.1, 2.3, 30.7, 9.9), box(3, 4, 5, 6), affine.Translate(vec(3.3, 0.1)).Mul(affine.Rotate(0.4))
	for _, anchored := range []bool{false, true} {
		s := newStage()
		n := s.content(s.root, box(-99, -99, 99, 99), emitFunc(func(_ node, out *Emitter) {
			out.Quad(bounds, region)
			out.Quads(&Pieces{Count: 1, Bounds: []affine.Rect{bounds}, Regions: []affine.Rect{region}})
			out.SetTransform(local)
			out.SetColor(Tint{1, 0.3, 2}, 0.7)
			out.Quad(bounds, region)
		}))
		s.g.SetPose(n, affine.Pose{Position: vec(70.3, 9.1), Rotation: 1, Scale: vec(1.3, 0.9)})
		s.SetTint(n, Tint{0.9, 0.8, 0.4})
		for i := range 3 {
			child := s.shape(n, bounds)
			s.SetRegion(child, region)
			if i == 2 {
				s.g.SetLocal(child, local)
				s.SetTint(child, Tint{1, 0.3, 2})
				s.SetAlpha(child, 0.7)
			}
		}
		s.camera.Zoom, s.camera.Rotation = 1.9392626, 0.3
		if anchored {
			s.camera.Anchor = s.group(s.root, 0.1, 0.2)
		}
		vertices := s.mesh().Vertices
		require.Len(t, vertices, 24)
		assert.Equal(t, vertices[12:], vertices[:12])
	}
}

func TestAContentIsAskedOnlyAboutWhatIsSeen(t *testing.T) {
	s := newStage()
	var views []affine.Rect
	panel := s.group(s.root, 0, 0)
	n := s.content(panel, box(0, 0, 1000, 1000), emitFunc(func(_ node, out *Emitter) { views = append(views, out.View()) }))
	s.g.SetPosition(n, vec(-100, -200))
	s.g.SetScale(n, vec(2, 2))
	s.camera = NewCamera(800, 600)
	s.mesh()
	s.SetClip(panel, box(0, 0, 100, 100))
	s.list()
	assert.Equal(t, []affine.Rect{box(50, 100, 450, 400), box(50, 100, 100, 150)}, views)

	for _, hide := range []func(){
		func() { s.SetClip(panel, box(-300, 0, -200, 100)) },
		func() { s.RemoveClip(panel); s.camera.Center.X = -600 },
		func() { s.camera.Center.X = 400; s.g.SetVisible(panel, false) },
	} {
		hide()
		s.mesh()
		s.list()
		s.picked(50, 50)
		s.Damage(s.camera)
		NewInstances(s.Scene).Update(s.camera)
	}
	assert.Len(t, views, 2)
}

func TestACustomPieceSplitsTheBatches(t *testing.T) {
	s := newStage()
	s.sprite(s.root, 0, 0)
	n := s.content(s.root, box(0, 0, 10, 10), emitFunc(func(_ node, out *Emitter) { out.Custom() }))
	s.sprite(s.root, 0, 0)
	s.g.SetPosition(n, vec(30, 40))
	s.SetAlpha(n, 0.5)
	mesh := s.mesh()
	assert.Equal(t, []Batch{{End: 6}, {Start: 6, End: 6, Node: n}, {Start: 6, End: 12}}, mesh.Batches)
	require.Len(t, mesh.Customs, 1)
	assert.Equal(t, s.item(t, n), mesh.Customs[0].Item)
	assert.Equal(t, []float32{30, 0.5}, []float32{mesh.Customs[0].Matrix.TX, mesh.Customs[0].Alpha})
	assert.Equal(t, []node{n}, s.picked(35, 45))
}

func TestAContentMayBePickedByAnotherShapeThanItShows(t *testing.T) {
	s := newStage()
	n := s.content(s.root, box(0, 0, 100, 100), emitFunc(func(_ node, out *Emitter) {
		if !out.Drawing() {
			out.Quad(box(10, 10, 20, 30), out.Region())
		}
	}))
	assert.Empty(t, s.mesh().Vertices)
	assert.Equal(t, []node{n}, s.picked(20, 30))
	assert.Empty(t, s.picked(21, 30))
	shown, _ := s.ShownBounds(s.root)
	assert.Equal(t, box(10, 10, 20, 30), shown)
	s.SetContent(n, nil)
	assert.Len(t, s.mesh().Vertices, 4)
}

// lanesCrowd gives each node two quads that are placed by its index, in lanes of sixteen.
type lanesCrowd struct {
	across      bool
	nodes       []node
	next, calls int
}

func (c *lanesCrowd) Prepare(nodes []node, _ float32) { c.nodes, c.next = nodes, 0 }

func (c *lanesCrowd) Emit(n node, out *Emitter) {
	if n != c.nodes[c.next] {
		panic("asked out of turn")
	}
	lanes, batch := Lanes{Numbers: make([]float32, 2*6*16), Width: 16, Lane: c.next % 16}, c.nodes[c.next/16*16:]
	for i := range lanes.Numbers {
		if lane := i % 16; lane < len(batch) {
			lanes.Numbers[i] = float32((batch[lane].Index()+i/16)%7) / 7
		}
	}
	pieces, served := &Pieces{Count: 2, Bounds: []affine.Rect{box(0, 0, 4, 5)}, Lanes: lanes}, 1
	if c.across {
		served += out.QuadsAcross(pieces, 15-lanes.Lane)
	} else {
		out.Quads(pieces)
	}
	c.next, c.calls = c.next+served, c.calls+1
}

func TestQuadsAcrossDrawsWhatQuadsWould(t *testing.T) {
	var calls [2]int
	play(t, func(t *testing.T, p *player) func() {
		crowds := [2]*lanesCrowd{{}, {}}
		for _, n := range p.nodes {
			if !p.oneIn(10) {
				p.SetContent(n, crowds[count(p.oneIn(10))])
			}
		}
		return func() {
			var meshes [2]Mesh
			for i := range meshes {
				crowds[0].across, crowds[1].across, crowds[0].calls = i == 1, i == 1, 0
				p.Quads(&meshes[i], p.camera)
				calls[i] += crowds[0].calls
			}
			require.True(t, slices.Equal(meshes[0].Vertices, meshes[1].Vertices) && slices.Equal(meshes[0].Batches, meshes[1].Batches))
		}
	})
	assert.Less(t, calls[1], calls[0]*3/4)
}

type preparerInASlice []node

func (preparerInASlice) Emit(node, *Emitter)     {}
func (preparerInASlice) Prepare([]node, float32) {}

func TestMisuseOfContentsPanicsAndLeavesTheSceneWorking(t *testing.T) {
	s := newStage()
	n, two := s.sprite(s.root, 0, 0), make([]affine.Rect, 2)
	for message, misuse := range map[string]emitFunc{
		"SetAlpha: called by a Content": func(n node, _ *Emitter) { s.SetAlpha(n, 0) },
		"Pick: called by a Content":     func(node, *Emitter) { s.picked(0, 0) },
		"has edited the graph":          func(n node, _ *Emitter) { s.g.SetPosition(n, vec(1, 1)) },
		"for 3 quads: there are 2":      func(_ node, out *Emitter) { out.Quads(&Pieces{Count: 3, Bounds: two}) },
		"0 Bounds":                      func(_ node, out *Emitter) { out.Quads(&Pieces{Count: 1}) },
		"23 Numbers for lane 1 of 2": func(_ node, out *Emitter) {
			out.Quads(&Pieces{Count: 2, Bounds: two, Lanes: Lanes{make([]float32, 23), 2, 1}})
		},
		"1 points for triangles": func(_ node, out *Emitter) { out.Triangles(wedge(t), []affine.Vec{{}}, two[0]) },
		"needs Columns":          (&TileLayer{Cells: []uint32{1}}).Emit,
	} {
		s.SetContent(n, misuse)
		func() {
			defer func() { assert.Contains(t, recover(), message) }()
			s.mesh()
		}()
		s.SetContent(n, nil)
		assert.Len(t, s.mesh().Vertices, 4)
	}
	assert.Panics(t, func() { s.SetContent(n, preparerInASlice{}) })
	s.camera.Only = n
	s.g.Remove(n)
	assert.Panics(t, func() { s.mesh() })
}

func TestSnapshotsAndClonesShareAContentAndFilesLeaveItOut(t *testing.T) {
	s := newStage()
	first, second := &NineSlice{Left: 0.1}, &NineSlice{Left: 0.1, Top: 0.1}
	n := s.content(s.root, box(0, 0, 9, 9), first)
	var snapshot scenegraph.Snapshot
	s.g.Snapshot(&snapshot)
	s.SetContent(n, second)
	assert.Same(t, second, s.Content(s.g.Clone(n, s.root, nil)))
	assert.Len(t, s.drawn(), 8)
	s.g.Remove(n)
	s.drawn()
	s.g.Restore(&snapshot)
	assert.Same(t, first, s.Content(n))
	assert.Len(t, s.drawn(), 2)

	var file bytes.Buffer
	require.NoError(t, scenegraph.Save(&file, s.g))
	require.NoError(t, s.Save(&file))
	g, err := scenegraph.Load(&file)
	require.NoError(t, err)
	loaded := NewScene(g)
	require.NoError(t, loaded.Load(&file))
	assert.Nil(t, loaded.Content(n))
}

func TestARemovedNodeLetsGoOfItsContent(t *testing.T) {
	for _, drawn := range []bool{true, false} {
		s, layer := newStage(), &TileLayer{}
		n, held := s.content(s.root, box(0, 0, 9, 9), layer), weak.Make(layer)
		if drawn {
			s.mesh()
		}
		s.g.Remove(n)
		s.mesh()
		runtime.GC()
		assert.Nil(t, held.Value())
		runtime.KeepAlive(s)
	}
}

func TestNineSliceKeepsItsBorders(t *testing.T) {
	s := newStage()
	n := s.content(s.root, box(0, 0, 100, 50), NineSlice{Left: 2, Top: 3, Right: 4, Bottom: 5, Scale: vec(2, 2)})
	s.SetRegion(n, box(32, 0, 16, 16))
	items := s.list().Items
	require.Len(t, items, 9)
	assert.Equal(t, []affine.Rect{box(0, 0, 4, 6), box(32, 0, 30, 3), box(4, 6, 92, 40), box(30, 3, 20, 11), box(92, 40, 100, 50), box(20, 11, 16, 16)},
		[]affine.Rect{items[0].Bounds, items[0].Region, items[4].Bounds, items[4].Region, items[8].Bounds, items[8].Region})
	s.g.SetBounds(n, box(0, 0, 6, 50))
	items = s.list().Items
	require.Len(t, items, 6)
	assert.Equal(t, []affine.Rect{box(0, 0, 2, 6), box(2, 0, 6, 6)}, []affine.Rect{items[0].Bounds, items[1].Bounds})
}

type steadyCrowd struct {
	pieces    Pieces
	triangles *Triangles
}

func (*steadyCrowd) Prepare([]node, float32) {}

func (c *steadyCrowd) Emit(_ node, out *Emitter) {
	out.Quads(&c.pieces)
	out.Triangles(c.triangles, nil, out.Region())
	out.Custom()
}

func TestSteadyContentsAllocateNothing(t *testing.T) {
	s := newStage()
	for range 20 {
		s.SetAlpha(s.content(s.root, box(0, 0, 20, 20), &steadyCrowd{
			Pieces{Count: 2, Bounds: []affine.Rect{box(0, 0, 9, 9)}, Colors: make([]color.RGBA, 2)}, wedge(t),
		}), 0.5)
	}
	layer := randomLayer(t, rand.New(rand.NewPCG(1, 1)))
	s.content(s.root, layer.Bounds(), layer)
	s.content(s.root, box(0, 0, 9, 9), NineSlice{Left: 0.1})
	var mesh Mesh
	var list List
	var hits []Hit
	var snapshot scenegraph.Snapshot
	buffer := NewInstances(s.Scene)
	frame := func() {
		s.g.Snapshot(&snapshot)
		s.Quads(&mesh, s.camera)
		s.Draw(&list, s.camera)
		hits = s.Pick(hits[:0], s.camera, vec(5, 5), nil)
		s.ShownBounds(s.root)
		s.Damage(s.camera)
		buffer.Update(s.camera)
	}
	frame()
	frame()
	assert.Zero(t, testing.AllocsPerRun(3, frame))
}
