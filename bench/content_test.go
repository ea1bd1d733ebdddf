package bench_test

import (
	"image/color"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

const cellSize = 16

// contentFrame returns frames in which a content fills a mesh.
func contentFrame(c render.Content, bounds affine.Rect, camera render.Camera, mesh *render.Mesh) func() {
	g := scenegraph.New()
	scene, n := render.NewScene(g), g.Add(g.Root(), affine.Identity())
	g.SetBounds(n, bounds)
	scene.SetContent(n, c)
	return func() { scene.Quads(mesh, camera) }
}

func setCorner(v *render.Vertex, x, y, u, w float32, c color.RGBA) {
	v.X, v.Y, v.U, v.V, v.Color = x, y, u, w, c
}

// tileMap has the same cells in its top left corner at any size.
type tileMap struct {
	render.TileLayer
	regions []affine.Rect
}

func newTileMap(b *testing.B, side int) *tileMap {
	b.Helper()
	m, tiles := &tileMap{regions: make([]affine.Rect, 256)}, make([]render.Tile, 256)
	for i := range tiles {
		corner := affine.Vec{X: float32(i % 16 * cellSize), Y: float32(i / 16 * cellSize)}
		m.regions[i] = affine.Rect{Min: corner, Max: corner.Add(affine.Vec{X: cellSize, Y: cellSize})}
		tiles[i].Region = m.regions[i]
	}
	set, err := render.NewTileset(affine.Vec{X: cellSize, Y: cellSize}, tiles)
	require.NoError(b, err)
	m.TileLayer = render.TileLayer{Tileset: set, Columns: side, Cells: make([]uint32, side*side)}
	for i := range m.Cells {
		m.Cells[i] = 1 + uint32(i%side*7+i/side*131)*2654435761>>24
	}
	return m
}

// plainQuads knows neither flips, animations nor a turned camera.
func (m *tileMap) plainQuads(vertices []render.Vertex, camera render.Camera) []render.Vertex {
	view, from, to := camera.Matrix(), camera.ToWorld(camera.Viewport.Min), camera.ToWorld(camera.Viewport.Max)
	left, right, top, bottom := int(from.X/cellSize), int(to.X/cellSize)+1, int(from.Y/cellSize), int(to.Y/cellSize)+1
	white, n := color.RGBA{R: 255, G: 255, B: 255, A: 255}, 0
	for row := top; row < bottom; row++ {
		y0, y1 := float32(float32(row*cellSize)*view.D)+view.TY, float32(float32((row+1)*cellSize)*view.D)+view.TY
		x1 := float32(float32(left*cellSize)*view.A) + view.TX
		for i, cell := range m.Cells[row*m.Columns:][left:right] {
			x0 := x1
			x1 = float32(float32((left+i+1)*cellSize)*view.A) + view.TX
			if cell == 0 {
				continue
			}
			r, q := &m.regions[cell-1], (*[4]render.Vertex)(vertices[n:])
			setCorner(&q[0], x0, y0, r.Min.X, r.Min.Y, white)
			setCorner(&q[1], x1, y0, r.Max.X, r.Min.Y, white)
			setCorner(&q[2], x1, y1, r.Max.X, r.Max.Y, white)
			setCorner(&q[3], x0, y1, r.Min.X, r.Max.Y, white)
			n += 4
		}
	}
	return vertices[:n]
}

// BenchmarkPictureTiles draws a screen of a tile layer.
func BenchmarkPictureTiles(b *testing.B) {
	camera := render.NewCamera(1280, 720)
	camera.Center, camera.Zoom = affine.Vec{X: 1003, Y: 1001}, 0.9
	var mesh, other render.Mesh
	large, small, vertices := newTileMap(b, 4096), newTileMap(b, 128), make([]render.Vertex, 1<<15)
	frame := contentFrame(large, large.Bounds(), camera, &mesh)
	frame()
	require.Equal(b, large.plainQuads(vertices, camera), mesh.Vertices)
	ns := race(b, frame, contentFrame(small, small.Bounds(), camera, &other), func() { large.plainQuads(vertices, camera) })
	const what, of = "one content to quads: ", "4,096 × 4,096 tiles"
	report(b, figure{row: what + "ns per quad in view", of: of, unit: "ns/quad", value: ns[0] * 4 / float64(len(mesh.Vertices))})
	report(b, figure{row: what + "times as fast as a plain loop", of: of, unit: "x-plain", value: ns[2] / ns[0], goal: atLeast(1)})
	report(b, figure{row: what + "time over 128 × 128", of: of, unit: "of-small", value: ns[0] / ns[1], goal: atMost(1.2)})
	report(b, figure{row: what + "allocations", of: of, unit: "allocs/frame", value: allocations(20, frame), goal: atMost(0)})
}

type particles struct{ render.Pieces }

func (p *particles) Emit(_ scenegraph.Node, out *render.Emitter) { out.Quads(&p.Pieces) }

// singleParticles emits the same one by one, in one colour.
type singleParticles struct{ *particles }

func (p singleParticles) Emit(_ scenegraph.Node, out *render.Emitter) {
	box, region := p.Bounds[0], p.Regions[0]
	for _, at := range p.Positions {
		out.Quad(affine.Rect{Min: box.Min.Add(at), Max: box.Max.Add(at)}, region)
	}
}

// plainQuads leaves out no particle, and knows no turned camera.
func (p *particles) plainQuads(vertices []render.Vertex, camera render.Camera) []render.Vertex {
	view, box, r, colors := camera.Matrix(), p.Bounds[0], p.Regions[0], p.Colors[:len(p.Positions)]
	for i, at := range p.Positions {
		x0, x1 := float32((box.Min.X+at.X)*view.A)+view.TX, float32((box.Max.X+at.X)*view.A)+view.TX
		y0, y1 := float32((box.Min.Y+at.Y)*view.D)+view.TY, float32((box.Max.Y+at.Y)*view.D)+view.TY
		q, c := (*[4]render.Vertex)(vertices[4*i:]), colors[i]
		setCorner(&q[0], x0, y0, r.Min.X, r.Min.Y, c)
		setCorner(&q[1], x1, y0, r.Max.X, r.Min.Y, c)
		setCorner(&q[2], x1, y1, r.Max.X, r.Max.Y, c)
		setCorner(&q[3], x0, y1, r.Min.X, r.Max.Y, c)
	}
	return vertices
}

// BenchmarkPictureParticles draws particles that each have a place and a colour.
func BenchmarkPictureParticles(b *testing.B) {
	const count = 12_800
	camera, random := render.NewCamera(1280, 720), rand.New(rand.NewPCG(1, 2))
	camera.Zoom = 0.9
	p := &particles{render.Pieces{
		Count:   count,
		Bounds:  []affine.Rect{{Min: affine.Vec{X: -2, Y: -2}, Max: affine.Vec{X: 2, Y: 2}}},
		Regions: []affine.Rect{{Max: affine.Vec{X: 8, Y: 8}}},
	}}
	for range count {
		alpha := uint8(random.Uint32())
		p.Positions = append(p.Positions, affine.Vec{X: 1280 * random.Float32(), Y: 720 * random.Float32()})
		p.Colors = append(p.Colors, color.RGBA{R: alpha, G: alpha / 2, A: alpha})
	}
	var mesh render.Mesh
	area, vertices := affine.Rect{Min: affine.Vec{X: -2, Y: -2}, Max: affine.Vec{X: 1282, Y: 722}}, make([]render.Vertex, 4*count)
	frame := contentFrame(p, area, camera, &mesh)
	frame()
	require.Equal(b, p.plainQuads(vertices, camera), mesh.Vertices)
	ns := race(b, frame, func() { p.plainQuads(vertices, camera) }, contentFrame(singleParticles{p}, area, camera, &mesh))
	const what, of = "one content to quads: ", "12,800 particles"
	report(b, figure{row: what + "ns per quad in view", of: of, unit: "ns/quad", value: ns[0] / count})
	report(b, figure{row: what + "times as fast as a plain loop", of: of, unit: "x-plain", value: ns[1] / ns[0], goal: atLeast(1)})
	report(b, figure{row: what + "the same, with a call for each quad", of: of, unit: "x-plain-singly", value: ns[1] / ns[2]})
	report(b, figure{row: what + "allocations", of: of, unit: "allocs/frame", value: allocations(20, frame), goal: atMost(0)})
}
