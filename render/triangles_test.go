package render

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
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
