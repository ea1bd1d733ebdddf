package render

import (
	"bytes"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/scenegraph"
)

func fileOf(t *testing.T, s *Scene) *bytes.Buffer {
	file := new(bytes.Buffer)
	require.NoError(t, s.Save(file))
	return file
}

func TestLoadResetsWhatItsFileDoesNotMention(t *testing.T) {
	s, parent := family()
	file := fileOf(t, s.Scene)
	s.SetAlpha(parent, 0.5)
	s.SetTriangles(parent, wedge(t))
	require.NoError(t, s.Load(file))
	assert.Equal(t, defaultStyle, s.Style(parent))
	assert.Nil(t, s.Triangles(parent))
}

func TestALoadedSceneAsksForItsComparators(t *testing.T) {
	s, parent := family()
	backwards := func(a, b node) int { return s.g.Compare(b, a) }
	s.SetSort(parent, backwards)
	want := s.drawn()
	file, err := os.ReadFile("testdata/compared1.styles")
	require.NoError(t, err)
	assert.Equal(t, file, fileOf(t, s.Scene).Bytes())

	require.NoError(t, s.Load(bytes.NewReader(file)))
	assert.Equal(t, want, s.drawn(), "one that was set before stays")
	s, _ = family()
	require.NoError(t, s.Load(bytes.NewReader(file)))
	assert.PanicsWithValue(t, "render: node 1v0 had a comparator when the scene was saved, which no file holds; call SetSort for it again", func() { s.drawn() })
	s.SetSort(parent, backwards)
	assert.Equal(t, want, s.drawn())
}

func TestASceneRefusesTheFileOfAnotherGraph(t *testing.T) {
	assert.ErrorContains(t, NewScene(scenegraph.New()).Load(fileOf(t, NewScene(scenegraph.New()))), "saved from another graph")
}

func TestCloneFromCarriesStylesAndTriangles(t *testing.T) {
	from, g := dressed(t), scenegraph.New()
	assert.Panics(t, func() { g.CloneFrom(from.g, from.root, g.Root(), nil) })
	to := NewScene(g)
	g.CloneFrom(from.g, from.root, g.Root(), func(original, clone node) {
		assert.Equal(t, from.Style(original), to.Style(clone))
		assert.Equal(t, from.AppendPoints(nil, original), to.AppendPoints(nil, clone))
	})
	assert.Equal(t, from.g.Len()+1, g.Len())
}
