package render

import (
	"cmp"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

type node = scenegraph.Node

func vec(x, y float32) affine.Vec { return affine.Vec{X: x, Y: y} }

func box(x0, y0, x1, y1 float32) affine.Rect { return affine.Rect{Min: vec(x0, y0), Max: vec(x1, y1)} }

func degrees(d float64) float32 { return float32(d * math.Pi / 180) }

func assertNear(t *testing.T, want, got affine.Vec) {
	t.Helper()
	assert.InDeltaSlice(t, []float32{want.X, want.Y}, []float32{got.X, got.Y}, 1e-4)
}

// stage is a scene under a camera that shows the world as it is, 2,000 pixels each way.
type stage struct {
	*Scene
	g      *scenegraph.Graph
	root   node
	camera Camera
}

func newStage(options ...scenegraph.Option) *stage {
	g := scenegraph.New(append(options, scenegraph.WithLockstep(0))...)
	return &stage{NewScene(g), g, g.Root(), Camera{Viewport: box(-2000, -2000, 2000, 2000)}}
}

func (s *stage) group(parent node, x, y float32) node {
	return s.g.Add(parent, affine.Translate(vec(x, y)))
}

func (s *stage) shape(parent node, bounds affine.Rect) node {
	n := s.group(parent, 0, 0)
	s.g.SetBounds(n, bounds)
	return n
}

func (s *stage) sprite(parent node, x, y float32) node {
	n := s.shape(parent, box(0, 0, 10, 10))
	s.g.SetPosition(n, vec(x, y))
	return n
}

func (s *stage) list() List {
	var list List
	s.Draw(&list, s.camera)
	return list
}

func (s *stage) drawn() (nodes []node) {
	for _, item := range s.list().Items {
		nodes = append(nodes, item.Node)
	}
	return nodes
}

func (s *stage) picked(x, y float32) (nodes []node) {
	for _, hit := range s.Pick(nil, s.camera, vec(x, y), nil) {
		nodes = append(nodes, hit.Node)
	}
	return nodes
}

func (s *stage) item(t *testing.T, n node) Item {
	t.Helper()
	for _, item := range s.list().Items {
		if item.Node == n {
			return item
		}
	}
	require.Failf(t, "not drawn", "node %v", n)
	return Item{}
}

func TestWhatChangedWhileHiddenIsRightWhenShown(t *testing.T) {
	s := newStage()
	child, parent := s.sprite(s.root, 0, 0), s.group(s.root, 0, 0)
	s.SetAlpha(child, 0.5)
	s.SetAlpha(parent, 0.5)
	s.g.SetVisible(parent, false)
	assert.Equal(t, float32(0.5), s.item(t, child).Alpha)

	require.NoError(t, s.g.Reparent(child, parent))
	assert.Empty(t, s.drawn())
	s.g.SetPosition(parent, vec(7, 0))
	assert.Empty(t, s.drawn())
	s.g.SetVisible(parent, true)
	assert.Equal(t, vec(7, 0), s.item(t, child).Matrix.Offset())
	assert.Equal(t, float32(0.25), s.item(t, child).Alpha)
}

func TestSortingDoesLittle(t *testing.T) {
	const siblings = 50_000
	for _, way := range []string{"y-sort", "comparator"} {
		t.Run(way, func(t *testing.T) {
			s, comparisons := newStage(), 0
			s.camera = NewCamera(10, siblings)
			nodes := make([]node, siblings)
			for i := range nodes {
				nodes[i] = s.sprite(s.root, 0, float32(i))
			}
			s.SetYSort(s.root, true)
			if way == "comparator" {
				s.SetSort(s.root, func(a, b node) int {
					comparisons++
					return cmp.Compare(s.g.Position(a).Y, s.g.Position(b).Y)
				})
			}
			require.Len(t, s.drawn(), siblings)

			comparisons = 0
			s.drawn()
			assert.Less(t, comparisons, siblings, "an idle frame")
			comparisons = 0

			s.g.SetPosition(nodes[100], vec(0, 102.5))
			assert.Equal(t, []node{nodes[99], nodes[101], nodes[102], nodes[100], nodes[103]}, s.drawn()[99:104])
			s.picked(5, 105)
			assert.Less(t, comparisons, 2*siblings+100)

			comparisons = 0
			s.g.SetPosition(nodes[0], vec(0, siblings))
			s.g.Remove(nodes[7])
			fresh := s.sprite(s.root, 0, -1)
			order := s.drawn()
			assert.Equal(t, []node{fresh, nodes[0]}, []node{order[0], order[siblings-1]})
			assert.Less(t, comparisons, 2*siblings+100, "with one gone far, one removed and one added")

			s.camera, comparisons = NewCamera(10, 100), 0
			assert.Less(t, len(s.drawn()), 110)
			assert.Less(t, comparisons, 110, "for what is in view")
		})
	}
}

func TestEmptyGroupsHaveNoBounds(t *testing.T) {
	s := newStage()
	group := s.group(s.root, 0, 0)
	a, b := s.shape(group, box(50, 100, 150, 150)), s.shape(group, box(200, 125, 250, 175))
	empty := s.group(group, -500, -500)
	s.g.SetVisible(s.shape(group, box(900, 900, 950, 950)), false)
	line := s.shape(s.root, box(0, 5, 10, 5))

	bounds, _ := s.g.SubtreeBounds(group)
	assert.Equal(t, box(50, 100, 250, 175), bounds)
	_, ok := s.g.SubtreeBounds(empty)
	assert.False(t, ok)
	_, ok = s.g.SubtreeBounds(line)
	assert.True(t, ok)
	assert.Equal(t, []node{a, b, line}, s.drawn())
	assert.Equal(t, []node{line}, s.picked(3, 5))
	assert.Equal(t, []node{line}, s.PickRect(nil, s.camera, box(3, 0, 3, 9), nil))
}

func TestCullingUnderATurnedCamera(t *testing.T) {
	s := newStage()
	s.camera = Camera{Viewport: box(0, 0, 100, 100), Rotation: degrees(45)}
	near := s.shape(s.root, box(59, -1, 61, 1))
	s.shape(s.root, box(80, -1, 82, 1))
	s.shape(s.root, box(59, 59, 61, 61))
	assert.Equal(t, []node{near}, s.drawn())
}

func TestPickingUnderShear(t *testing.T) {
	s := newStage()
	parent := s.group(s.root, 0, 0)
	child := s.sprite(parent, 0, 0)
	s.g.SetScale(parent, vec(2, 1))
	s.g.SetRotation(child, degrees(45))

	hits := s.Pick(nil, s.camera, vec(12, 7), nil)
	require.Len(t, hits, 1)
	assertNear(t, vec(9.192388, 0.707107), hits[0].Local)
	assert.Empty(t, s.picked(12, 1))
	assert.Empty(t, s.PickRect(nil, s.camera, box(11, 0, 14, 2), nil))
	assert.Equal(t, []node{child}, s.PickRect(nil, s.camera, box(14, 0, 11, 7), nil))
}

func TestClipsHideFromPickingToo(t *testing.T) {
	s := newStage()
	behind, panel := s.shape(s.root, box(0, 0, 500, 500)), s.group(s.root, 0, 0)
	button := s.shape(panel, box(10, 80, 60, 140))
	s.SetClip(panel, box(0, 0, 100, 100))
	assert.Equal(t, []node{button, behind}, s.picked(20, 90))
	assert.Equal(t, []node{behind}, s.picked(20, 120))
	assert.Equal(t, []node{behind}, s.PickRect(nil, s.camera, box(0, 110, 100, 130), nil))
	assert.Equal(t, box(0, 0, 100, 100), s.list().Clips[s.item(t, button).Clip].Scissor)

	inf := float32(math.Inf(1))
	s.SetClip(panel, box(-inf, 0, inf, 100))
	assert.Equal(t, []node{button, behind}, s.picked(20, 90), "a clip with endless sides")
	s.SetClip(panel, box(0, 100, 100, 90))
	assert.Equal(t, []node{behind}, s.drawn(), "an empty clip")
	s.RemoveClip(panel)
	assert.Equal(t, []node{button, behind}, s.picked(20, 120))
}

func TestAnAnchoredCameraIsExactFarAway(t *testing.T) {
	s := newStage()
	parent := s.group(s.root, 1e7, 0)
	child, neighbour := s.sprite(parent, 0.3, 0), s.sprite(s.group(s.root, 1e7+2, 0), 0.3, 0)
	s.camera = Camera{Viewport: box(0, 0, 800, 600), Zoom: 8, Anchor: parent}
	for _, turn := range []float32{0, 1} {
		s.g.SetRotation(s.root, turn)
		assertNear(t, vec(402.4, 300), s.item(t, child).Matrix.Offset())
		assertNear(t, vec(418.4, 300), s.item(t, neighbour).Matrix.Offset())
		assert.Equal(t, []node{child}, s.picked(402.41, 301))
		assert.Empty(t, s.picked(402.39, 301))
	}
}

func TestAnAnchoredCameraSeesWhatRoundingHasLost(t *testing.T) {
	s := newStage()
	anchor := s.group(s.root, 1e7, 0)
	end := anchor
	for range 1000 {
		end = s.group(end, 0.25, 0)
	}
	s.g.SetBounds(end, box(0, 0, 1, 1))
	require.Equal(t, float32(1e7), s.g.World(end).TX)
	s.camera = Camera{Viewport: box(0, 0, 10, 10), Center: vec(250, 0), Anchor: anchor}
	assert.Equal(t, vec(5, 5), s.item(t, end).Matrix.Offset())
}

func TestInterpolationHalfway(t *testing.T) {
	s := newStage()
	mover, jumper, still := s.sprite(s.root, 0, 0), s.sprite(s.root, 0, 0), s.sprite(s.root, 100, 0)
	pooled, cart := s.sprite(s.root, -900, 0), s.group(s.root, 30, 0)
	s.g.Detach(pooled)
	s.BeginStep()
	s.g.SetPosition(mover, vec(10, 0))
	spawned := s.sprite(s.root, 500, 0)
	s.Teleport(jumper)
	s.g.SetPosition(jumper, vec(1000, 0))
	s.g.SetPosition(cart, vec(50, 0))
	require.NoError(t, s.g.ReparentKeepWorld(still, cart))
	require.NoError(t, s.g.Reparent(pooled, s.root))
	s.g.SetPosition(pooled, vec(700, 0))

	s.SetBlend(0.5)
	for n, x := range map[node]float32{mover: 5, spawned: 500, jumper: 1000, still: 100, pooled: 700} {
		assert.Equal(t, vec(x, 0), s.item(t, n).Matrix.Offset())
	}
	assert.Equal(t, []node{mover}, s.picked(6, 1))
	assert.Equal(t, vec(10, 0), s.g.Position(mover))

	s.BeginStep()
	s.g.SetPosition(jumper, vec(1010, 0))
	assert.Equal(t, vec(10, 0), s.item(t, mover).Matrix.Offset(), "at rest")
	assert.Equal(t, vec(1005, 0), s.item(t, jumper).Matrix.Offset(), "a teleport lasts one step")
}

func TestInterpolatingTurns(t *testing.T) {
	halfway := func(from, to affine.Pose, raw bool) (own, child affine.Matrix) {
		s := newStage()
		n := s.sprite(s.root, 0, 0)
		below := s.sprite(n, 10, 0)
		set := s.g.SetPose
		if raw {
			set = func(n node, p affine.Pose) { s.g.SetLocal(n, p.Matrix()) }
		}
		set(n, from)
		s.BeginStep()
		set(n, to)
		s.SetBlend(0.5)
		return s.item(t, n).Matrix, s.item(t, below).Matrix
	}
	pose := func(turn float64, scaleX, skew float32) affine.Pose {
		return affine.Pose{Rotation: degrees(turn), Scale: vec(scaleX, 1), Skew: skew}
	}
	for _, raw := range []bool{false, true} {
		own, child := halfway(pose(0, 1, 0), pose(90, 1, 0), raw)
		assertNear(t, vec(0.707107, 0.707107), vec(own.A, own.B))
		assertNear(t, vec(7.071068, 7.071068), child.Offset())

		_, child = halfway(pose(170, 1, 0), pose(-170, 1, 0), raw)
		assertNear(t, vec(-10, 0), child.Offset())

		own, _ = halfway(pose(0, 1, 0.5), pose(90, 1, 0.5), raw)
		assert.InDelta(t, 0.5, own.Pose().Skew, 1e-4)

		own, _ = halfway(pose(0, 1, 0), pose(0, -1, 0), raw)
		assertNear(t, vec(-1, 1), vec(own.A, own.D))

		_, child = halfway(pose(80, -1, 0), pose(100, -1, 0), raw)
		assertNear(t, vec(0, -10), child.Offset())
	}

	from, to := pose(0, 1, 0), pose(90, 1, 0)
	from.Pivot, to.Pivot = vec(10, 0), vec(10, 0)
	_, child := halfway(from, to, false)
	assertNear(t, vec(0, 0), child.Offset())
}
