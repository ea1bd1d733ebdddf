package render

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

func wedge(t testing.TB) *Triangles {
	t.Helper()
	triangles, err := NewTriangles([]affine.Vec{vec(0, 0), vec(10, 0), vec(0, 10)}, []affine.Vec{vec(0, 0), vec(1, 0), vec(0, 0.5)}, []uint32{0, 1, 2})
	require.NoError(t, err)
	return triangles
}

func TestTrianglesAreDrawnAndPickedAsTheyAreDeformed(t *testing.T) {
	s := newStage()
	quad, n := s.sprite(s.root, 50, 50), s.group(s.root, 100, 0)
	s.SetTriangles(n, wedge(t))
	s.SetRegion(n, box(10, 20, 30, 60))
	clone := s.g.Clone(n, s.root, nil)
	s.SetPoints(clone, []affine.Vec{vec(0, 0), vec(40, 0), vec(0, 40)})
	mesh := s.mesh()
	assert.Equal(t, []uint32{0, 1, 2, 0, 2, 3, 4, 5, 6, 7, 8, 9}, mesh.Indices)
	assert.Equal(t, []Batch{{End: 12}}, mesh.Batches)
	assert.Equal(t, Vertex{X: 100, Y: 40, U: 10, V: 40, Color: mesh.Vertices[0].Color}, mesh.Vertices[9])
	assert.Equal(t, []node{clone, n}, s.picked(105, 5))
	assert.Equal(t, []node{clone}, s.picked(109, 9))
	assert.Empty(t, s.picked(130, 30))

	assert.PanicsWithValue(t, "render: SetPoints: 1 points for triangles that have 3", func() { s.SetPoints(n, make([]affine.Vec, 1)) })
	assert.PanicsWithValue(t, "render: SetPoints: node 1v0 has no triangles", func() { s.SetPoints(quad, nil) })
	assert.Panics(t, func() { s.SetTriangles(n, new(Triangles)) })
	s.SetPoints(clone, []affine.Vec{vec(0, 0), vec(nan, 0), vec(0, 40)})
	s.SetTriangles(n, nil)
	assert.Equal(t, []node{n}, s.picked(109, 9))
	assert.Len(t, s.mesh().Vertices, 8)
}

func TestNewTrianglesNamesTheFault(t *testing.T) {
	three := make([]affine.Vec, 3)
	for want, indices := range map[string][]uint32{"no indices": nil, "2 indices make no whole": {0, 1}, "index 3 names none of the 3": {0, 1, 3}} {
		_, err := NewTriangles(three, three, indices)
		assert.ErrorContains(t, err, want)
	}
	_, err := NewTriangles(three, nil, []uint32{0, 1, 2})
	assert.ErrorContains(t, err, "3 points, but 0 places")
}

func TestSmallerBoundsHideNothingOfTriangles(t *testing.T) {
	triangles, err := NewTriangles([]affine.Vec{{}, {X: 1000}, {X: 1000, Y: 100}}, make([]affine.Vec, 3), []uint32{0, 1, 2})
	require.NoError(t, err)
	for _, way := range []string{"plain", "blended", "anchored", "restored", "cloned"} {
		s := newStage()
		s.camera = NewCamera(200, 200)
		s.camera.Center.X = 900
		under, n, over := s.sprite(s.root, 900, 0), s.group(s.root, 0, 0), s.sprite(s.root, 900, 0)
		s.SetTriangles(n, triangles)
		buffer := NewInstances(s.Scene)
		buffer.Update(s.camera)
		s.g.SetBounds(n, box(0, 0, 10, 10))
		want := []node{under, n, over}
		switch way {
		case "blended":
			s.g.SetPosition(n, vec(-5000, 0))
			s.BeginStep()
			s.g.SetPosition(n, vec(5000, 0))
			s.SetBlend(0.5)
		case "anchored":
			s.camera.Anchor = s.root
		case "restored":
			var snapshot scenegraph.Snapshot
			s.g.Snapshot(&snapshot)
			s.SetPoints(n, make([]affine.Vec, 3))
			assert.Equal(t, []node{under, over}, s.drawn())
			s.g.Restore(&snapshot)
		case "cloned":
			original := n
			n = s.g.Clone(original, s.root, nil)
			s.g.Remove(original)
			want = []node{under, over, n}
		}
		assert.Equal(t, want, s.drawn(), way)
		assert.Len(t, s.mesh().Vertices, 11, way)
		assert.Equal(t, []node{n}, s.picked(150, 50), way)
		assert.Equal(t, []node{n}, s.PickRect(nil, s.camera, box(150, 50, 160, 60), nil), way)
		shown, _ := s.ShownBounds(s.root)
		assert.Equal(t, box(0, 0, 1000, 100), shown, way)
		buffer.Update(s.camera)
		assert.Equal(t, n, buffer.Batches[1].Triangles, way)
		s.Damage(s.camera)
		s.g.SetVisible(n, false)
		damaged, _ := s.Damage(s.camera)
		assert.Equal(t, box(0, 0, 200, 100), damaged, way)
		assert.Equal(t, []node{under, over}, s.drawn(), way)
	}
}

func TestTrianglesShowBeyondSmallerBoundsAmongMany(t *testing.T) {
	s, shape, nodes := newStage(), wedge(t), make([]node, 2000)
	s.camera = NewCamera(100, 100)
	for i := range nodes {
		nodes[i] = s.sprite(s.root, 500, 0)
		s.SetTriangles(nodes[i], shape)
	}
	var want []node
	for i := 7; i < len(nodes); i += 199 {
		s.SetPoints(nodes[i], []affine.Vec{vec(0, 0), vec(0, 9), vec(-450, 0)})
		want = append(want, nodes[i])
		assert.Equal(t, want, s.drawn())
		s.g.SetBounds(nodes[i], box(0, 0, 1, 1))
		if i%2 == 0 {
			// The node moves to another tile before the scene looks.
			s.g.Update()
			for range 40 {
				s.group(nodes[i-1], 0, 0)
			}
		}
		assert.Equal(t, want, s.drawn())
	}
	s.g.Remove(want[0])
	s.sprite(s.root, 500, 0)
	assert.Equal(t, want[1:], s.drawn())
	s.g.Compact()
	assert.Equal(t, want[1:], s.drawn())
}
