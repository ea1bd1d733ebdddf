package render

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/system/wide"
)

func randomLayer(t *testing.T, random *rand.Rand) *TileLayer {
	t.Helper()
	set, err := NewTileset(vec(16, 12), testTiles[:4+random.IntN(2)])
	require.NoError(t, err)
	layer := &TileLayer{Tileset: set, Columns: 1 + random.IntN(30), Cells: make([]uint32, 1+random.IntN(500)), Time: 8*random.Float64() - 4}
	for i := range layer.Cells {
		layer.Cells[i] = random.Uint32N(7) | random.Uint32N(16)<<28
	}
	return layer
}

var testTiles = []Tile{
	{Region: box(0, 0, 8, 8)},
	{Region: box(8, 0, 16, 8)},
	{Region: box(0, 8, 8, 16), Texture: 7},
	{Frames: []Frame{{1, 0.5}, {2, 0}, {3, 1.5}}},
	{Region: box(16, 0, 24, 24), Bounds: box(-2, -18, 8, 12)},
}

// addCells gives a node a child for each tile, placed and flipped by a matrix as Tiled's manual says.
func (s *stage) addCells(parent node, layer *TileLayer) {
	for i, cell := range layer.Cells {
		number := int(cell & (1<<28 - 1))
		if number == 0 || number > len(layer.Tileset.looks) {
			continue
		}
		tile, bounds := testTiles[number-1], box(0, 0, 16, 12)
		if tile.Frames != nil {
			time := layer.Time + 4
			tile = testTiles[2*count(time-2*float64(int(time/2)) >= 0.5)]
		}
		flip := affine.Identity()
		if tile.Bounds != (affine.Rect{}) {
			bounds = []affine.Rect{tile.Bounds, box(-2, 2, 28, 12)}[count(cell&FlipDiagonal != 0)]
		}
		for j, m := range []affine.Matrix{{B: 1, C: 1}, {A: -1, D: 1}, {A: 1, D: -1}} {
			if cell&[]uint32{FlipDiagonal, FlipHorizontal, FlipVertical}[j] != 0 {
				flip = m.Mul(flip)
			}
		}
		center := bounds.Center().Add(vec(float32(16*(i%layer.Columns)), float32(12*(i/layer.Columns))))
		n := s.g.Add(parent, affine.Matrix{A: bounds.Size().X / 2, D: bounds.Size().Y / 2, TX: center.X, TY: center.Y}.Mul(flip))
		s.g.SetBounds(n, box(-1, -1, 1, 1))
		s.SetRegion(n, tile.Region)
		s.SetTexture(n, max(tile.Texture, 3))
	}
}

func TestATileLayerLooksLikeANodeForEachCell(t *testing.T) {
	viewport := box(0, 0, 200, 150)
	// A quad is its texture, and for each corner of its region the place on the screen.
	quadsOf := func(vertices []Vertex, textureOf func(quad int) uint32) (numbers []float32) {
		for i := range len(vertices) / 4 {
			quad := slices.Clone(vertices[4*i:][:4])
			// A turned quad that narrowly misses the view may be kept or not.
			var outline polygon
			for _, v := range quad {
				outline.points = append(outline.points, wide.Pt(float64(v.X), float64(v.Y)))
			}
			if !outline.cut(viewport) {
				continue
			}
			slices.SortFunc(quad, func(a, b Vertex) int { return int(100*(a.U-b.U) + a.V - b.V) })
			for _, v := range quad {
				numbers = append(numbers, v.X, v.Y, v.U, v.V, float32(v.Color.A), float32(textureOf(i)))
			}
		}
		return numbers
	}
	inMesh := func(mesh Mesh) []float32 {
		return quadsOf(mesh.Vertices, func(quad int) uint32 {
			return mesh.Batches[slices.IndexFunc(mesh.Batches, func(b Batch) bool { return b.End > 6*quad })].Texture
		})
	}
	near := func(a, b float32) bool { return max(a-b, b-a) < 0.01 }
	for seed := range uint64(60) {
		s, random := newStage(), rand.New(rand.NewPCG(seed, 2))
		between := func(low, high float32) float32 { return low + random.Float32()*(high-low) }
		layer, place := randomLayer(t, random), s.group(s.root, between(-90, 30), between(-90, 30))
		n, cells := s.content(place, layer.Bounds(), layer), s.group(place, 0, 0)
		s.addCells(cells, layer)
		s.SetTexture(n, 3)
		s.SetAlpha(place, 0.5)
		s.camera = Camera{Viewport: viewport, Center: vec(50, 50), Zoom: between(0.5, 2)}
		switch seed % 5 {
		case 1:
			s.g.SetRotation(place, between(-1, 1))
		case 2:
			s.camera.Anchor = s.group(s.root, 0.1, 0.2)
		case 3:
			s.SetClip(place, box(20.5, 20.5, 100.5, 90.5))
			s.g.SetScale(place, vec(1, 1.5))
		}
		ours, theirs := s.camera, s.camera
		ours.Only, theirs.Only = n, cells
		s.camera = theirs
		want := inMesh(s.mesh())
		s.camera = ours
		require.True(t, slices.EqualFunc(want, inMesh(s.mesh()), near), "the mesh of seed %d", seed)
		var vertices []Vertex
		items := s.list().Items
		for i := range items {
			quad := items[i].Quad()
			vertices = append(vertices, quad[:]...)
		}
		require.True(t, slices.EqualFunc(want, quadsOf(vertices, func(i int) uint32 { return items[i].Texture }), near), "the list of seed %d", seed)
		for range 30 {
			at := vec(between(0, 200), between(0, 150))
			require.Equal(t, len(s.Pick(nil, theirs, at, nil)) > 0, len(s.Pick(nil, ours, at, nil)) > 0)
		}
		wantBox, _ := s.ShownBounds(cells)
		gotBox, _ := s.ShownBounds(n)
		require.Less(t, wantBox.Min.Distance(gotBox.Min)+wantBox.Max.Distance(gotBox.Max), float32(0.01), "seed %d", seed)
	}
}

func TestTileLayersLeaveNoCracks(t *testing.T) {
	set, err := NewTileset(vec(15.3, 15.3), testTiles[:1])
	require.NoError(t, err)
	for _, turn := range []float32{0, 0.3} {
		s, layer := newStage(), &TileLayer{Tileset: set, Columns: 20, Cells: slices.Repeat([]uint32{1}, 40)}
		s.g.SetPosition(s.content(s.root, layer.Bounds(), layer), vec(3000, 3000))
		s.camera.Center, s.camera.Zoom, s.camera.Rotation = vec(3000, 3000), 1.9392626, turn
		for range 50 {
			s.camera.Center.X += 0.137
			v := s.mesh().Vertices
			require.Len(t, v, 160)
			for i := 0; i < 76; i += 4 {
				require.Equal(t, []float32{v[i+1].X, v[i+1].Y, v[i+2].X, v[i+2].Y}, []float32{v[i+4].X, v[i+4].Y, v[i+84].X, v[i+84].Y})
			}
		}
	}
}

func TestNewTilesetNamesWhatIsWrong(t *testing.T) {
	_, err := NewTileset(vec(0, 16), nil)
	require.ErrorContains(t, err, "cells cannot be 0 by 16")
	for message, tile := range map[string]Tile{
		"tile 1: frame 0 shows tile 2": {Frames: []Frame{{2, 1}}},
		"cannot last for -1":           {Frames: []Frame{{1, -1}}},
		"bounds are empty":             {Bounds: box(0, 0, nan, 1)},
	} {
		_, err := NewTileset(vec(16, 16), []Tile{tile})
		assert.ErrorContains(t, err, message)
	}
}
