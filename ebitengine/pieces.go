package ebitengine

import (
	"image"
	"image/color"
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
	for i := 0; i+2 < len(indices); {
		a, b, c := indices[i], indices[i+1], indices[i+2]
		p := piece{i, i + 3, min(a, b, c), max(a, b, c)}
		if rest := indices[i+3:]; len(rest) >= 3 && rest[0] == a && rest[1] == c && rest[2] == p.last+1 { // a quad's other half
			p.end, p.last = i+6, rest[2]
		}
		i = p.end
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

// texels rounds an interval outward to at least one whole texel between the limits.
func texels(low, high float32, lowLimit, highLimit int64) (float32, float32) {
	const slack = 1.0 / 64 // for a region that rounding has taken just past a texel's edge
	first := min(lowLimit+max(int64(low+slack-float32(lowLimit)), 0), highLimit-1)
	end := max(highLimit-max(int64(float32(highLimit)-high+slack), 0), first+1)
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

// addPieces appends consecutive pieces, which may read only their own regions of a texture.
func (t *triangles) addPieces(vertices []render.Vertex, indices []uint32, pieces []piece, texture image.Rectangle) {
	first, last := &pieces[0], &pieces[len(pieces)-1]
	added := t.extend(int(last.last-first.first)+1, indices[first.start:last.end], first.first)
	for _, p := range pieces {
		own := vertices[p.first : p.last+1]
		box := region(own)
		box.Min.X, box.Max.X = texels(box.Min.X, box.Max.X, int64(texture.Min.X), int64(texture.Max.X))
		box.Min.Y, box.Max.Y = texels(box.Min.Y, box.Max.Y, int64(texture.Min.Y), int64(texture.Max.Y))
		convert(added[p.first-first.first:], own, box)
	}
}

// extend appends indices that count from first, and returns room for their vertices.
func (t *triangles) extend(vertices int, indices []uint32, first uint32) []ebiten.Vertex {
	start := len(t.vertices)
	t.vertices, t.indices = slices.Grow(t.vertices, vertices)[:start+vertices], append(t.indices, indices...)
	if shift := uint32(start) - first; shift != 0 {
		added := t.indices[len(t.indices)-len(indices):]
		for i := range added {
			added[i] += shift
		}
	}
	return t.vertices[start:]
}

// convert fills dst with a piece's vertices, which may read only the given texels.
func convert(dst []ebiten.Vertex, vertices []render.Vertex, texels affine.Rect) {
	dst = dst[:len(vertices)]
	for i := range vertices {
		from, to := &vertices[i], &dst[i]
		u, v := from.U, from.V
		to.DstX, to.DstY, to.SrcX, to.SrcY = from.X, from.Y, u, v
		to.ColorR, to.ColorG, to.ColorB, to.ColorA = shares[from.Color.R], shares[from.Color.G], shares[from.Color.B], shares[from.Color.A]
		to.Custom0, to.Custom1, to.Custom2, to.Custom3 = texels.Min.X-u, texels.Min.Y-v, texels.Max.X-u, texels.Max.Y-v
	}
}

// addQuad appends a box, which m takes to the screen, filled with some whole texels.
func (t *triangles) addQuad(m *affine.Matrix, box, texels affine.Rect, c color.RGBA) {
	corner := func(x, y, u, v float32) render.Vertex {
		at := m.Apply(affine.Vec{X: x, Y: y})
		return render.Vertex{X: at.X, Y: at.Y, U: u, V: v, Color: c}
	}
	convert(t.extend(4, []uint32{0, 1, 2, 0, 2, 3}, 0), []render.Vertex{
		corner(box.Min.X, box.Min.Y, texels.Min.X, texels.Min.Y), corner(box.Max.X, box.Min.Y, texels.Max.X, texels.Min.Y),
		corner(box.Max.X, box.Max.Y, texels.Max.X, texels.Max.Y), corner(box.Min.X, box.Max.Y, texels.Min.X, texels.Max.Y),
	}, texels)
}

// shares holds each byte divided by 255.
var shares = func() (shares [256]float32) {
	for i := range shares {
		shares[i] = float32(i) / 255
	}
	return shares
}()
