package paint

import (
	"image"
	"math"

	"github.com/downhill/downhill/render"
)

// subpixels is how finely corners are placed. With whole numbers, two triangles
// that share an edge agree on which of them has each pixel.
const subpixels = 256

type corner struct{ x, y int64 }

// triangle has its corners clockwise, and the colour of the first.
type triangle struct {
	corners  [3]corner
	vertices [3]render.Vertex
}

func triangleAt(mesh *render.Mesh, start int) (t triangle) {
	snap := func(x float32) int64 {
		const far = 1 << 20
		if math.IsNaN(float64(x)) {
			return 0
		}
		return int64(math.Round(subpixels * float64(max(-far, min(far, x)))))
	}
	for i := range 3 {
		v := mesh.Vertices[mesh.Indices[start+i]]
		t.vertices[i], t.corners[i] = v, corner{snap(v.X), snap(v.Y)}
	}
	if side(t.corners[0], t.corners[1], t.corners[2]) < 0 {
		t.corners[1], t.corners[2] = t.corners[2], t.corners[1]
		t.vertices[1], t.vertices[2] = t.vertices[2], t.vertices[1]
	}
	return t
}

// side is twice the area of a triangle, and positive if its corners go clockwise.
func side(a, b, c corner) int64 { return (b.x-a.x)*(c.y-a.y) - (b.y-a.y)*(c.x-a.x) }

func (t triangle) box() image.Rectangle {
	a, b, c := t.corners[0], t.corners[1], t.corners[2]
	return image.Rect(int(min(a.x, b.x, c.x)/subpixels), int(min(a.y, b.y, c.y)/subpixels),
		int(max(a.x, b.x, c.x)/subpixels)+1, int(max(a.y, b.y, c.y)/subpixels)+1)
}

// shares returns each corner's share in a point, times twice the area, and whether the triangle has the point.
func (t triangle) shares(p corner) (shares [3]int64, inside bool) {
	for i := range shares {
		from, to := t.corners[(i+1)%3], t.corners[(i+2)%3]
		shares[i] = side(from, to, p)
		topOrLeft := to.y < from.y || to.y == from.y && to.x > from.x
		if shares[i] < 0 || shares[i] == 0 && !topOrLeft {
			return shares, false
		}
	}
	return shares, true
}

func (t triangle) paint(picture, texture *image.RGBA, mode render.BlendMode) {
	area, tint := float64(side(t.corners[0], t.corners[1], t.corners[2])), t.vertices[0].Color
	if area == 0 || tint.A == 0 || texture.Rect.Empty() {
		return
	}
	box := t.box().Intersect(picture.Rect)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			shares, inside := t.shares(corner{int64(x)*subpixels + subpixels/2, int64(y)*subpixels + subpixels/2})
			if !inside {
				continue
			}
			var u, v float64
			for i, share := range shares {
				u, v = u+float64(float64(share)*float64(t.vertices[i].U)), v+float64(float64(share)*float64(t.vertices[i].V))
			}
			source := sample(texture, u/area, v/area)
			for i, factor := range [...]uint8{tint.R, tint.G, tint.B, tint.A} {
				source[i] = times(source[i], int(factor))
			}
			blend((*[4]uint8)(picture.Pix[picture.PixOffset(x, y):]), source, mode)
		}
	}
}

// sample mixes the four pixels around a point.
func sample(texture *image.RGBA, u, v float64) (mixed [4]int) {
	const one = 256
	locate := func(x float64, low, high int) (first, second, share int) {
		at := int(one * (max(float64(low)+0.5, min(float64(high)-0.5, x)) - 0.5))
		return at / one, min(at/one+1, high-1), at % one
	}
	left, right, across := locate(u, texture.Rect.Min.X, texture.Rect.Max.X)
	top, bottom, down := locate(v, texture.Rect.Min.Y, texture.Rect.Max.Y)
	for i := range mixed {
		row := func(y int) int {
			return int(texture.Pix[texture.PixOffset(left, y)+i])*(one-across) + int(texture.Pix[texture.PixOffset(right, y)+i])*across
		}
		mixed[i] = (row(top)*(one-down) + row(bottom)*down + one*one/2) / (one * one)
	}
	return mixed
}

// times multiplies two fractions of 255.
func times(a, b int) int { return (a*b + 127) / 255 }

// blend puts a premultiplied colour on a pixel.
func blend(pixel *[4]uint8, source [4]int, mode render.BlendMode) {
	clearAbove, clearBelow := 255-source[3], 255-int(pixel[3])
	for i, above := range source {
		below := int(pixel[i])
		switch mode {
		case render.BlendAdd:
			below += above
		case render.BlendMultiply:
			below = times(above, below) + times(above, clearBelow) + times(below, clearAbove)
		case render.BlendScreen:
			below += times(above, 255-below)
		case render.BlendErase:
			below = times(below, clearAbove)
		default:
			below = above + times(below, clearAbove)
		}
		pixel[i] = uint8(min(255, below))
	}
}
