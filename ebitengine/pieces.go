package ebitengine

import (
	"image/color"
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/render"
)

// piece is a quad or a mesh: a stretch of a batch's indices that shares no vertex with the rest.
type piece struct {
	start, end  int    // of its indices
	first, last uint32 // of its vertices
}

func appendPieces(pieces []piece, indices []uint32) []piece {
	for i := 0; i+2 < len(indices); i += 3 {
		a, b, c := indices[i], indices[i+1], indices[i+2]
		p := piece{i, i + 3, min(a, b, c), max(a, b, c)}
		for ; len(pieces) > 0 && pieces[len(pieces)-1].last >= p.first; pieces = pieces[:len(pieces)-1] {
			before := &pieces[len(pieces)-1]
			p.start, p.first, p.last = before.start, min(p.first, before.first), max(p.last, before.last)
		}
		pieces = append(pieces, p)
	}
	return pieces
}

// region returns the box around the vertices' places in the texture.
func region(vertices []render.Vertex) affine.Rect {
	low := affine.Vec{X: vertices[0].U, Y: vertices[0].V}
	high := low
	for i := 1; i < len(vertices); i++ {
		low.X, high.X = widen(low.X, high.X, vertices[i].U)
		low.Y, high.Y = widen(low.Y, high.Y, vertices[i].V)
	}
	return affine.Rect{Min: low, Max: high}
}

// widen is faster than min and max, which mind NaN and the sign of 0.
func widen(low, high, value float32) (float32, float32) {
	if value < low {
		return value, high
	}
	if value > high {
		return low, value
	}
	return low, high
}

// texelsOf rounds a region outward to at least one whole texel of a texture.
func texelsOf(region, texture affine.Rect) (whole affine.Rect) {
	whole.Min.X, whole.Max.X = texels(region.Min.X, region.Max.X, texture.Min.X, texture.Max.X)
	whole.Min.Y, whole.Max.Y = texels(region.Min.Y, region.Max.Y, texture.Min.Y, texture.Max.Y)
	return whole
}

func texels(low, high, lowLimit, highLimit float32) (float32, float32) {
	const slack = 1.0 / 64 // for a region that rounding has taken just past a texel's edge
	first, end := math.Floor(float64(low+slack)), math.Ceil(float64(high-slack))
	if first < float64(lowLimit) || end > float64(highLimit) || end <= first {
		first = min(max(first, float64(lowLimit)), float64(highLimit-1))
		end = min(max(end, first+1), float64(highLimit))
	}
	return float32(first), float32(end)
}

// mipmapLevel returns how often the texture can be halved before any edge has more than a pixel
// for each texel. Ebitengine works that out too, but takes the least for a whole call.
func mipmapLevel(vertices []render.Vertex, indices []uint32) int {
	const deepest = 6
	level := deepest
	for i, index := range indices {
		from, to := &vertices[index], &vertices[indices[i-i%3+(i+1)%3]]
		onScreen, inTexture := affine.Vec{X: to.X - from.X, Y: to.Y - from.Y}, affine.Vec{X: to.U - from.U, Y: to.V - from.V}
		for !(onScreen.Dot(onScreen)*float32(int(1)<<(2*level)) < inTexture.Dot(inTexture)) {
			level--
			if level <= 0 {
				return 0
			}
		}
	}
	return level
}

// triangles are what one call to Ebitengine draws.
type triangles struct {
	vertices []ebiten.Vertex
	indices  []uint32
}

func (t *triangles) clear() { t.vertices, t.indices = t.vertices[:0], t.indices[:0] }

// add appends a piece whose indices start at first, and which may read only the given texels.
func (t *triangles) add(vertices []render.Vertex, indices []uint32, first uint32, texels affine.Rect) {
	left, top, right, bottom := texels.Min.X, texels.Min.Y, texels.Max.X, texels.Max.Y
	start := len(t.vertices)
	t.vertices = slices.Grow(t.vertices, len(vertices))[:start+len(vertices)]
	added := t.vertices[start:][:len(vertices)]
	for i := range vertices {
		from, to := &vertices[i], &added[i]
		to.DstX, to.DstY, to.SrcX, to.SrcY = from.X, from.Y, from.U, from.V
		to.ColorR, to.ColorG, to.ColorB, to.ColorA = shares[from.Color.R], shares[from.Color.G], shares[from.Color.B], shares[from.Color.A]
		to.Custom0, to.Custom1, to.Custom2, to.Custom3 = left-from.U, top-from.V, right-from.U, bottom-from.V
	}
	for _, index := range indices {
		t.indices = append(t.indices, index-first+uint32(start))
	}
}

// addQuad appends a box, which m takes to the screen, filled with some whole texels.
func (t *triangles) addQuad(m *affine.Matrix, box, texels affine.Rect, c color.RGBA) {
	corner := func(x, y, u, v float32) render.Vertex {
		at := m.Apply(affine.Vec{X: x, Y: y})
		return render.Vertex{X: at.X, Y: at.Y, U: u, V: v, Color: c}
	}
	t.add([]render.Vertex{
		corner(box.Min.X, box.Min.Y, texels.Min.X, texels.Min.Y), corner(box.Max.X, box.Min.Y, texels.Max.X, texels.Min.Y),
		corner(box.Max.X, box.Max.Y, texels.Max.X, texels.Max.Y), corner(box.Min.X, box.Max.Y, texels.Min.X, texels.Max.Y),
	}, []uint32{0, 1, 2, 0, 2, 3}, 0, texels)
}

// shares holds each byte divided by 255.
var shares = func() (shares [256]float32) {
	for i := range shares {
		shares[i] = float32(i) / 255
	}
	return shares
}()
