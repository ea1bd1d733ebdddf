package render

import (
	"bytes"
	"cmp"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

var nan = float32(math.NaN())

func TestCameraKeepsThePointUnderTheCursor(t *testing.T) {
	camera, cursor := NewCamera(80, 60), vec(12, 34)
	assert.Equal(t, affine.Identity(), camera.Matrix())
	camera.ZoomAt(cursor, 3)
	camera.RotateAt(cursor, 1)
	camera.ZoomAt(cursor, 0.5)
	assertNear(t, cursor, camera.ToWorld(cursor))
	camera.Pan(vec(5, -7))
	assertNear(t, vec(17, 27), camera.ToScreen(cursor))
	assertNear(t, vec(17, 27), camera.Matrix().Apply(cursor))
	assertNear(t, vec(1.5, 1), vec(camera.Zoom, camera.Rotation))
}

func TestMovingTheCameraComposesNothing(t *testing.T) {
	s := newStage()
	s.sprite(s.root, 0, 0)
	s.drawn()
	s.camera.Pan(vec(10, 0))
	assert.Zero(t, s.g.Update().Composed)
	assert.Equal(t, vec(10, 0), s.list().Items[0].Matrix.Offset())
}

func TestLayersLiftANodeAboveOtherSubtrees(t *testing.T) {
	s := newStage()
	hero := s.sprite(s.root, 0, 0)
	label, shadow, roof := s.sprite(hero, 0, 0), s.sprite(hero, 0, 0), s.sprite(s.root, 0, 0)
	s.SetLayer(label, 1)
	s.SetLayer(shadow, -1)
	assert.Equal(t, []node{shadow, hero, roof, label}, s.drawn())
	assert.Equal(t, []node{label, roof, hero, shadow}, s.picked(1, 1))
	s.SetLayer(hero, math.MaxInt32)
	assert.Equal(t, []node{roof, shadow, hero, label}, s.drawn(), "the sum does not wrap")
}

func TestYSortOrdersEveryNumber(t *testing.T) {
	for _, siblings := range []int{20, 768} {
		s := newStage()
		negativeZero := float32(math.Copysign(0, -1))
		heights := []float32{3, nan, 0, negativeZero, -1e30, float32(math.Inf(-1)), 1e-40, -2, float32(math.Inf(1))}
		var nodes []node
		for i := range siblings {
			nodes = append(nodes, s.group(s.root, 0, heights[i%len(heights)]))
		}
		s.SetYSort(s.root, true)
		slices.SortStableFunc(nodes, func(a, b node) int { return cmp.Compare(s.g.Position(a).Y, s.g.Position(b).Y) })
		assert.Equal(t, nodes, s.AppendChildren(nil, s.root))
	}
}

func TestYSortFollowsACrowdAtAnySpeed(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, siblings := range []int{3, 4, 5, 60, 1000} {
		s := newStage()
		for range siblings {
			s.group(s.root, 0, float32(random.IntN(siblings)))
		}
		s.SetYSort(s.root, true)
		for _, speed := range []int{0, 1, 1, 2, 3, 4, 6, 20, 500, 1} {
			nodes := slices.Collect(s.g.Children(s.root))
			for _, n := range nodes {
				s.g.SetPosition(n, s.g.Position(n).Add(vec(0, float32(random.IntN(2*speed+1)-speed))))
			}
			slices.SortStableFunc(nodes, func(a, b node) int { return cmp.Compare(s.g.Position(a).Y, s.g.Position(b).Y) })
			require.Equal(t, nodes, s.AppendChildren(nil, s.root))
		}
	}
}

func TestAComparatorMayReadAnything(t *testing.T) {
	s := newStage()
	a, b, c := s.sprite(s.root, 0, 0), s.sprite(s.root, 5, 5), s.sprite(s.root, 100, 100)
	rank, buffer := map[node]int{c: 9}, NewInstances(s.Scene)
	s.SetSort(s.root, func(a, b node) int { return rank[a] - rank[b] })
	assert.Equal(t, []node{a, b, c}, s.drawn())
	s.Damage(s.camera)
	buffer.Update(s.camera)
	rank[a] = 1
	assert.Equal(t, []node{a, b}, s.picked(7, 7))
	assert.Equal(t, []node{b, a, c}, s.drawn())
	assert.Equal(t, []node{b, a, c}, s.AppendChildren(nil, s.root))
	assert.Equal(t, []node{b, a, c}, s.retained(buffer))
	region, _ := s.Damage(s.camera)
	assert.Equal(t, box(0, 0, 15, 15), region)
	s.Invalidate(c)
	region, _ = s.Damage(s.camera)
	assert.Equal(t, box(100, 100, 110, 110), region)
}

func TestDamageIsTheOldAndTheNewPlace(t *testing.T) {
	s := newStage()
	n := s.sprite(s.root, 0, 0)
	s.sprite(s.root, 500, 500)
	damage := func() affine.Rect {
		region, _ := s.Damage(s.camera)
		return region
	}
	assert.Equal(t, s.camera.Viewport, damage())
	s.g.SetPosition(n, vec(900, 900))
	s.g.Update()
	s.g.SetPosition(n, vec(30, 0))
	assert.Equal(t, box(0, 0, 40, 10), damage())
	s.SetAlpha(n, 0.5)
	assert.Equal(t, box(30, 0, 40, 10), damage())
	s.g.Remove(n)
	s.sprite(s.root, 30, 50)
	assert.Equal(t, box(30, 0, 40, 60), damage())
	s.camera.Pan(vec(1, 0))
	assert.Equal(t, s.camera.Viewport, damage())
}

func TestAHookRefinesAPickAndMayUseTheScene(t *testing.T) {
	s := newStage()
	behind, disc := s.sprite(s.root, 0, 0), s.sprite(s.root, 0, 0)
	inside := func(hit Hit) bool {
		s.drawn()
		return hit.Node != disc || hit.Local.Sub(vec(5, 5)).Len() <= 5
	}
	earlier := []Hit{{Node: disc}}
	assert.Equal(t, []Hit{{Node: disc}, {behind, vec(1, 1)}}, s.Pick(earlier, s.camera, vec(1, 1), inside))
	assert.Len(t, s.Pick(nil, s.camera, vec(5, 5), inside), 2)
	assert.Equal(t, []node{behind}, s.PickRect(nil, s.camera, box(0, 0, 1, 1), func(n node) bool { return n != disc }))
}

func TestANewNodeInheritsNothingFromItsIndex(t *testing.T) {
	s := newStage()
	old := s.sprite(s.root, 0, 0)
	s.SetStyle(old, Style{Alpha: 0.5, Layer: 3, Clipped: true, YSort: true})
	s.drawn()
	s.g.Remove(old)
	fresh := s.sprite(s.root, 0, 0)
	require.Equal(t, old.Index(), fresh.Index())
	low, high := s.sprite(fresh, 0, 9), s.sprite(fresh, 0, 1)
	assert.Equal(t, defaultStyle, s.Style(fresh))
	assert.Equal(t, []node{fresh, low, high}, s.drawn())
	assert.Zero(t, s.users)
	assert.Empty(t, s.sorting.parents)
}

func TestBadNumbersSpoilOnlyTheirOwnNode(t *testing.T) {
	s := newStage()
	good, bad, flat := s.sprite(s.root, 0, 0), s.sprite(s.root, nan, 0), s.sprite(s.root, 0, 0)
	s.sprite(bad, 0, 0)
	s.g.SetScale(flat, vec(0, 1))
	s.SetAlpha(flat, nan)
	assert.Equal(t, []node{good, flat}, s.drawn())
	assert.Equal(t, []node{good}, s.picked(0, 5))
	assert.Empty(t, s.picked(nan, 5))

	s.BeginStep()
	s.g.SetPosition(bad, vec(3, 0))
	s.SetBlend(0.5)
	assert.Equal(t, vec(3, 0), s.item(t, bad).Matrix.Offset())

	for _, camera := range []Camera{{Viewport: s.camera.Viewport, Zoom: nan}, {Viewport: s.camera.Viewport, Anchor: flat}, {Viewport: box(1, 1, 0, 0)}} {
		s.camera = camera
		assert.Empty(t, s.drawn())
	}
}

func TestMisusePanicsInTheNameOfTheCall(t *testing.T) {
	s := newStage()
	dead := s.sprite(s.root, 0, 0)
	s.g.Remove(dead)
	assert.PanicsWithValue(t, "render: SetAlpha: node 1v0 is dead", func() { s.SetAlpha(dead, 1) })
	s.camera.Anchor = dead
	assert.PanicsWithValue(t, "render: Draw: the camera's anchor 1v0 is dead", func() { s.drawn() })
	s.Close()
	s.Close()
	assert.PanicsWithValue(t, "render: Draw: the Scene is closed, or was not made by NewScene", func() { s.drawn() })
}

func TestTheSceneSurvivesCompaction(t *testing.T) {
	s := newStage()
	keep, crowd := s.sprite(s.root, 0, 0), s.group(s.root, 0, 0)
	for range 5000 {
		s.SetAlpha(s.sprite(crowd, 0, 0), 0.5)
	}
	s.BeginStep()
	s.Damage(s.camera)
	s.SetBlend(0.5)
	s.Teleport(crowd)
	s.g.Remove(crowd)
	s.g.Compact()
	assert.Equal(t, []node{keep}, s.drawn())
	region, _ := s.Damage(s.camera)
	assert.Equal(t, box(0, 0, 10, 10), region)
}

func TestADeepChainWithEveryFeatureTakesLinearTime(t *testing.T) {
	depth := 50_000
	if testing.Short() {
		depth /= 10
	}
	s := newStage()
	s.BeginStep()
	parent := s.root
	for range depth {
		s.SetStyle(parent, Style{Alpha: nan, Layer: 1, Clip: box(0, 0, 9, 9), Clipped: true, YSort: true})
		s.sprite(parent, 0, 1)
		parent = s.sprite(parent, 0, 0)
	}
	s.camera.Anchor = parent
	s.SetBlend(0.5)
	assert.Len(t, s.drawn(), 2*depth)
	assert.Len(t, s.picked(5, 5), 2*depth)
	assert.Len(t, s.PickRect(nil, s.camera, box(4, 4, 5, 5), nil), 2*depth)
	assert.Empty(t, s.picked(9.5, 5))
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	s := newStage()
	sorted, compared := s.group(s.root, 0, 0), s.group(s.root, 0, 0)
	s.SetYSort(sorted, true)
	s.SetSort(compared, func(a, b node) int { return cmp.Compare(s.g.Position(a).Y, s.g.Position(b).Y) })
	s.SetClip(compared, box(0, 0, 500, 500))
	s.g.SetRotation(compared, 0.1)
	var nodes, selected []node
	for i := range 2000 {
		nodes = append(nodes, s.sprite([]node{sorted, compared}[i%2], 0, 0))
		s.SetLayer(nodes[i], int32(i%3))
	}
	var list List
	var mesh Mesh
	var hits []Hit
	step := 0
	frame := func() {
		step++
		s.camera.Anchor = []node{{}, sorted}[step/2%2]
		s.BeginStep()
		for i, n := range nodes[:len(nodes)>>(step%2*5)] {
			s.g.SetPosition(n, vec(5, float32(i*(step%4)%97)))
		}
		s.SetAlpha(sorted, 1/float32(step))
		s.SetBlend(float32(1+step%3) / 3)
		s.Draw(&list, s.camera)
		s.Quads(&mesh, s.camera)
		s.Damage(s.camera)
		hits = s.Pick(hits[:0], s.camera, vec(8, 30), func(hit Hit) bool { return hit.Local.X < float32(step) })
		selected = s.PickRect(selected[:0], s.camera, box(0, 0, 50, 50), nil)
	}
	assert.Zero(t, testing.AllocsPerRun(1, func() {
		for range 24 {
			frame()
		}
	}))
	assert.NotEmpty(t, hits)
}

func TestSaveAndLoadCarryEveryStyle(t *testing.T) {
	s := newStage()
	a := s.sprite(s.root, 0, 0)
	s.sprite(a, 0, 5)
	s.sprite(a, 0, 2)
	style := Style{Alpha: 0.5, Tint: Tint{1, 0.5, 2}, Region: box(1, 2, 3, 4), Layer: -7, Clip: box(0, 0, float32(math.Inf(1)), 8), Clipped: true, YSort: true}
	s.SetStyle(a, style)
	var file bytes.Buffer
	require.NoError(t, s.Save(&file))
	data, want := file.Bytes(), s.list()

	var graph bytes.Buffer
	require.NoError(t, scenegraph.Save(&graph, s.g))
	loaded, err := scenegraph.Load(&graph)
	require.NoError(t, err)
	s.Scene = NewScene(loaded)
	for i := range data {
		require.ErrorIs(t, s.Load(bytes.NewReader(data[:i])), io.ErrUnexpectedEOF)
		damaged := slices.Clone(data)
		damaged[i] ^= 0x10
		require.Error(t, s.Load(bytes.NewReader(damaged)))
	}
	assert.Equal(t, defaultStyle, s.Style(a))
	assert.ErrorContains(t, newStage().Load(bytes.NewReader(data)), "node 1v0, which the graph does not have")

	file.WriteString("more")
	require.NoError(t, s.Load(&file))
	assert.Equal(t, "more", file.String())
	assert.Equal(t, style, s.Style(a))
	assert.Equal(t, want, s.list())
}

type geoM [2][3]float64

func (g *geoM) SetElement(i, j int, element float64) { g[i][j] = element }

func TestEbitengineTypesAreFilled(t *testing.T) {
	var g geoM
	SetGeoM(&g, affine.Matrix{A: 1, B: 2, C: 3, D: 4, TX: 5, TY: 6})
	assert.Equal(t, geoM{{1, 3, 5}, {2, 4, 6}}, g)

	type vertex EbitenVertex
	quad := (&Item{Matrix: affine.Identity(), Bounds: box(1, 2, 3, 4), Region: box(5, 6, 7, 8), Tint: Tint{1, 0, 2}, Alpha: 0.2}).Quad()
	assert.Equal(t, []vertex{{}, {DstX: 3, DstY: 2, SrcX: 7, SrcY: 6, ColorR: 0.2, ColorB: 0.2, ColorA: 0.2}}, AppendEbitenVertices([]vertex{{}}, quad[1:2]))
}

func TestSortingParentsComeAndGoWithoutAllocating(t *testing.T) {
	s := newStage()
	var parent, front node
	var list List
	frame := func() {
		s.g.Remove(parent)
		parent = s.group(s.root, 0, 0)
		s.SetYSort(parent, true)
		front = s.sprite(parent, 0, 5)
		s.sprite(parent, 0, 1)
		s.Draw(&list, s.camera)
	}
	for range 100 {
		frame()
	}
	assert.Zero(t, testing.AllocsPerRun(100, frame))
	assert.Equal(t, front, list.Items[1].Node)
}

func TestZoomingTooFarCanBeUndone(t *testing.T) {
	for _, factor := range []float32{0, 1e-30, 1e30, float32(math.Inf(1)), float32(math.NaN())} {
		camera := NewCamera(100, 100)
		camera.Zoom = 2
		camera.ZoomAt(vec(50, 50), factor)
		before := camera
		camera.ZoomAt(vec(10, 10), factor)
		assert.Equal(t, before, camera, factor)
		assert.Positive(t, camera.Zoom, factor)
	}
}
