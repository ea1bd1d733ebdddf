package render

import (
	"bytes"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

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
