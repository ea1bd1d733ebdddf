package ebitengine

import (
	"image"
	"image/color"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/render"
)

// Renderer draws scenes, with one call to Ebitengine for each batch. The zero Renderer is
// ready. Use the same one for every frame, and its own part of a steady frame allocates
// nothing. It is for one goroutine at a time.
type Renderer struct {
	// Textures holds the image for each number given to [render.Scene.SetTexture]. Regions are in
	// its pixels. A node whose number has no image is drawn in its plain colour.
	Textures []*ebiten.Image
	// Filter is how textures are sampled. The default is the nearest pixel.
	Filter ebiten.Filter
	// Mipmaps says, by texture number, whether a linear filter may read smaller copies of the
	// image. That smooths large pictures that are drawn small, but mixes an atlas's neighbours,
	// and so gives tiles seams. The default is false.
	Mipmaps []bool

	mesh     render.Mesh
	vertices []ebiten.Vertex
	indices  []uint32
	cutter   cutter
	white    *ebiten.Image
}

// Draw draws what the camera sees over what dst holds. The viewport is in dst's pixels.
func (r *Renderer) Draw(dst *ebiten.Image, scene *render.Scene, camera render.Camera) {
	scene.Quads(&r.mesh, camera)
	r.DrawMesh(dst, &r.mesh)
}

// DrawMesh draws what [render.Scene.Quads] has made. A clip, turned or not, leaves the pixels
// whose centres lie inside it.
func (r *Renderer) DrawMesh(dst *ebiten.Image, mesh *render.Mesh) {
	options := ebiten.DrawTrianglesOptions{ColorScaleMode: ebiten.ColorScaleModePremultipliedAlpha, Filter: r.Filter}
	for _, batch := range mesh.Batches {
		clip := &mesh.Clips[batch.Clip]
		scissor := pixelsIn(clip.Scissor, dst.Bounds())
		if scissor.Empty() || batch.Start == batch.End {
			continue
		}
		r.gather(mesh.Vertices, mesh.Indices[batch.Start:batch.End])
		if !clip.Exact {
			r.vertices, r.indices = r.cutter.cut(r.vertices, r.indices, mesh.Clips, batch.Clip)
		}
		texture := entry(r.Textures, batch.Texture)
		if texture == nil {
			texture = r.plainColors()
		}
		options.Blend, options.DisableMipmaps = Blend(batch.BlendMode), !entry(r.Mipmaps, batch.Texture)
		part := dst.RecyclableSubImage(scissor)
		part.DrawTriangles32(r.vertices, r.indices, texture, &options)
		part.Recycle()
	}
}

// gather takes out the vertices of one batch, since Ebitengine copies all that it is given.
func (r *Renderer) gather(vertices []render.Vertex, indices []uint32) {
	first, last := indices[0], indices[0]
	for _, i := range indices {
		first, last = min(first, i), max(last, i)
	}
	r.vertices = render.AppendEbitenVertices(r.vertices[:0], vertices[first:last+1])
	r.indices = append(r.indices[:0], indices...)
	for i := range r.indices {
		r.indices[i] -= first
	}
}

// entry returns the zero value for a number beyond the list.
func entry[T any](list []T, number uint32) (found T) {
	if uint64(number) < uint64(len(list)) {
		found = list[number]
	}
	return found
}

// plainColors points the gathered vertices at a white texture, and returns that.
func (r *Renderer) plainColors() *ebiten.Image {
	if r.white == nil {
		r.white = ebiten.NewImage(3, 3)
		r.white.Fill(color.White)
	}
	for i := range r.vertices {
		r.vertices[i].SrcX, r.vertices[i].SrcY = 1.5, 1.5
	}
	return r.white
}

// pixelsIn returns the pixels of within whose centres lie in box.
func pixelsIn(box affine.Rect, within image.Rectangle) image.Rectangle {
	if box = box.Intersect(Rect(within)); box.Empty() {
		return image.Rectangle{}
	}
	edge := func(at float32) int { return int(math.Ceil(float64(at) - 0.5)) }
	return image.Rect(edge(box.Min.X), edge(box.Min.Y), edge(box.Max.X), edge(box.Max.Y))
}

// Rect converts the bounds of an image, for use as a node's region or bounds, or as a viewport.
func Rect(r image.Rectangle) affine.Rect {
	return affine.Rect{
		Min: affine.Vec{X: float32(r.Min.X), Y: float32(r.Min.Y)},
		Max: affine.Vec{X: float32(r.Max.X), Y: float32(r.Max.Y)},
	}
}

// Blend returns Ebitengine's form of a blend mode, for premultiplied colours.
func Blend(mode render.BlendMode) ebiten.Blend {
	blend := ebiten.BlendSourceOver
	switch mode {
	case render.BlendAdd:
		return ebiten.BlendLighter
	case render.BlendErase:
		return ebiten.BlendDestinationOut
	case render.BlendMultiply:
		blend.BlendFactorSourceRGB = ebiten.BlendFactorDestinationColor
	case render.BlendScreen:
		blend.BlendFactorDestinationRGB = ebiten.BlendFactorOneMinusSourceColor
	default:
	}
	return blend
}
