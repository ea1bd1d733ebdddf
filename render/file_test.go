package render

import (
	"bytes"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/sections"
)

// Every release must read this, whatever fields Style has gained.
func firstFormat(t require.TestingT) *bytes.Reader {
	data, err := os.ReadFile("testdata/format1.styles")
	require.NoError(t, err)
	return bytes.NewReader(data)
}

func family() (s *stage, parent node) {
	s = newStage()
	parent = s.sprite(s.root, 0, 0)
	s.sprite(parent, 0, 5)
	s.sprite(parent, 0, 2)
	return s, parent
}

func TestTheFirstFormatIsStillRead(t *testing.T) {
	s, parent := family()
	require.NoError(t, s.Load(firstFormat(t)))
	want := Style{Alpha: 0.5, Tint: Tint{1, 0.5, 2}, Region: box(1, 2, 3, 4), Layer: -7, Clip: box(0, 0, 8, 8), Clipped: true, YSort: true}
	assert.Equal(t, want, s.Style(parent))
}

// dressed returns what testdata/looks1.styles was saved from.
func dressed(t testing.TB) *stage {
	s, parent := family()
	s.SetStyle(parent, Style{
		Alpha: 1, Tint: white, Region: box(1, 2, 3, 4), SortThrough: true, BehindParent: true, ScreenSpace: true, Scrolled: true, OwnColored: true,
		BlendMode: BlendScreen, Texture: 7, Groups: 9, Scroll: vec(0.5, 2), OwnTint: Tint{1, 0.5, 0}, OwnAlpha: 0.25,
	})
	shared := wedge(t)
	for child := range s.g.Children(parent) {
		s.SetTriangles(child, shared)
	}
	s.SetPoints(s.g.FirstChild(parent), []affine.Vec{vec(1, 1), vec(9, 2), vec(3, 8)})
	return s
}

func looksFile(t require.TestingT) []byte {
	data, err := os.ReadFile("testdata/looks1.styles")
	require.NoError(t, err)
	return data
}

func TestLooksAndTrianglesAreStillRead(t *testing.T) {
	want := dressed(t)
	s, parent := family()
	require.NoError(t, s.Load(bytes.NewReader(looksFile(t))))
	assert.Equal(t, want.Style(parent), s.Style(parent))
	for child := range s.g.Children(parent) {
		assert.Equal(t, want.Triangles(child), s.Triangles(child))
		assert.Equal(t, want.AppendPoints(nil, child), s.AppendPoints(nil, child))
		assert.Same(t, s.Triangles(s.g.FirstChild(parent)), s.Triangles(child), "shared")
	}
}

func TestAFileWithoutNewFeaturesKeepsItsSection(t *testing.T) {
	s, _ := family()
	require.NoError(t, s.Load(firstFormat(t)))
	var file bytes.Buffer
	require.NoError(t, s.Save(&file))
	want, err := styleFormat.Read(firstFormat(t))
	require.NoError(t, err)
	got, err := styleFormat.Read(&file)
	require.NoError(t, err)
	assert.Equal(t, want, got[:len(got)-1], "but for that of the owner")
}

func TestDamagedSectionsAreRefusedByName(t *testing.T) {
	for _, c := range []struct {
		section, at int
		want        string
	}{
		{1, 0, "LOOK names style 200 of 3"},
		{2, 3, "TRIS"},
		{2, 56, "TRIS has triangles in which index 200 names none"},
		{3, 4, "MESH names triangles 200 of 1"},
		{3, 11, "MESH"},
	} {
		file, err := styleFormat.Read(bytes.NewReader(looksFile(t)))
		require.NoError(t, err)
		file[c.section].Data[c.at] = 200
		var damaged bytes.Buffer
		require.NoError(t, styleFormat.Write(&damaged, file))
		s, parent := family()
		require.ErrorContains(t, s.Load(&damaged), c.want)
		assert.Equal(t, defaultStyle, s.Style(parent))
	}
}

func FuzzLoadLooks(f *testing.F) {
	seed, err := styleFormat.Read(bytes.NewReader(looksFile(f)))
	require.NoError(f, err)
	f.Add(seed[1].Data, seed[2].Data, seed[3].Data)
	f.Fuzz(func(t *testing.T, looks, triangles, surfaces []byte) {
		var file bytes.Buffer
		require.NoError(t, styleFormat.Write(&file, []sections.Section{
			seed[0], {Tag: looksTag, Data: looks}, {Tag: trianglesTag, Data: triangles}, {Tag: surfacesTag, Data: surfaces},
		}))
		s, _ := family()
		if before := s.list(); s.Load(&file) != nil {
			require.Equal(t, before, s.list())
		}
		mesh := s.mesh()
		for _, index := range mesh.Indices {
			require.Less(t, int(index), len(mesh.Vertices))
		}
		require.Subset(t, s.drawn(), s.picked(6, 6))
	})
}

func FuzzLoad(f *testing.F) {
	seed, err := styleFormat.Read(firstFormat(f))
	require.NoError(f, err)
	f.Add(seed[0].Data)
	f.Fuzz(func(t *testing.T, data []byte) {
		s, _ := family()
		before := s.list()
		// A wrong checksum would stop nearly every mutation.
		var file bytes.Buffer
		require.NoError(t, styleFormat.Write(&file, []sections.Section{{Tag: stylesTag, Data: data}}))
		if s.Load(bytes.NewReader(data)) != nil && s.Load(&file) != nil {
			require.Equal(t, before, s.list())
			return
		}
		var mesh Mesh
		s.Quads(&mesh, s.camera)
		require.Len(t, mesh.Vertices, 4*len(s.drawn()))
		require.Subset(t, s.drawn(), s.picked(6, 6))
	})
}
