package rollback

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/anim"
	"github.com/downhill/downhill/pointer"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/svg"
)

func backwards(a, b scenegraph.Node) int { return b.Index() - a.Index() }

func (m *game) addPair(parent scenegraph.Node) []scenegraph.Node {
	return []scenegraph.Node{m.g.Add(parent, affine.Identity()), m.g.Add(parent, affine.Identity())}
}

func TestARevivedNodeLosesAComparatorThatItGotLater(t *testing.T) {
	m := newShownGame(scenegraph.New(lockstep), 0)
	parent := m.g.Add(m.g.Root(), affine.Identity())
	children := m.addPair(parent)
	m.scene.SetLayer(parent, 1)
	var before scenegraph.Snapshot
	m.g.Snapshot(&before)
	m.scene.SetSort(parent, backwards)
	require.NotEqual(t, children, m.scene.AppendChildren(nil, parent))
	m.g.Remove(parent)
	m.g.Restore(&before)
	assert.Equal(t, children, m.scene.AppendChildren(nil, parent))
}

func TestAHandleThatIsGivenOutAgainHasNothingOfItsAbandonedLife(t *testing.T) {
	m := newShownGame(scenegraph.New(lockstep), 0)
	var before scenegraph.Snapshot
	m.g.Snapshot(&before)
	brief := m.g.Add(m.g.Root(), affine.Identity())
	m.scene.SetSort(brief, backwards)
	m.scene.SetTriangles(brief, wedge())
	m.g.Remove(brief)
	m.g.Restore(&before)

	require.Equal(t, brief, m.g.Add(m.g.Root(), affine.Identity()))
	m.scene.SetLayer(brief, 1)
	assert.Equal(t, m.addPair(brief), m.scene.AppendChildren(nil, brief))
	assert.Nil(t, m.scene.Triangles(brief))
}

func TestEveryBoneOfAFigureIsBlendedBetweenSteps(t *testing.T) {
	// The figure begins in each lane of a tile.
	for others := 200; others < 216; others++ {
		m := newShownGame(scenegraph.New(), 0)
		m.g.AddBlock(m.g.Root(), make([]affine.Matrix, others))
		figure := m.animator.Spawn(rigs()[0], m.g.Root())
		m.g.AddBlock(m.g.Root(), make([]affine.Matrix, 2000))
		require.NoError(t, m.animator.Play(figure, "wave", 0))
		arm := m.animator.Bone(figure, "arm")
		for range 4 {
			m.scene.BeginStep()
			m.scene.SetBlend(0)
			start := m.scene.ScreenMatrix(camera, arm)
			m.animator.Advance(0.02)
			require.Equal(t, start, m.scene.ScreenMatrix(camera, arm))
			m.scene.SetBlend(1)
			require.NotEqual(t, start, m.scene.ScreenMatrix(camera, arm))
		}
	}
}

func TestNoSystemTakesTheSceneOfAnotherGraph(t *testing.T) {
	g, scene := scenegraph.New(), render.NewScene(scenegraph.New())
	const cause = ": the scene is of another graph, or is closed"
	assert.PanicsWithValue(t, "anim: NewAnimator"+cause, func() { anim.NewAnimator(g, scene) })
	assert.PanicsWithValue(t, "pointer: NewRouter"+cause, func() { pointer.NewRouter(g, scene) })
	assert.PanicsWithValue(t, "svg: NewPicker"+cause, func() { svg.NewPicker(g, scene) })
}

func TestARunOfAnAbandonedFutureNamesNoOtherAndCountsByItsNumber(t *testing.T) {
	m := newShownGame(scenegraph.New(), 0)
	runs, tween := scenegraph.NewColumn[anim.Run](m.g), anim.RotateTo(m.g.Root(), 1, 1, anim.Ease{})
	var before scenegraph.Snapshot
	m.g.Snapshot(&before)
	abandoned := m.animator.Start(tween)
	runs.Set(m.g.Root(), abandoned)
	want := m.g.Checksum()
	m.g.Restore(&before)
	runs.Set(m.g.Root(), m.animator.Start(tween))
	m.animator.Cancel(abandoned)
	assert.True(t, m.animator.Running(runs.Get(m.g.Root())))
	assert.Equal(t, want, m.g.Checksum())
}
