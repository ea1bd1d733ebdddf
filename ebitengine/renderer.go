package ebitengine

import (
	"image"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/render"
)

// Renderer draws scenes, as a rule with one call to Ebitengine for each batch. The zero Renderer is
// ready. Use the same one for every frame, and its own part of a steady frame allocates
// nothing. It is for one goroutine at a time.
type Renderer struct {
	// Textures holds the image for each number given to [render.Scene.SetTexture]. Regions are in
	// its pixels. A node whose number has no image is drawn in its plain colour.
	Textures []*ebiten.Image
	// Materials holds, by the same numbers, how each is drawn. A number beyond it has the zero Material.
	Materials []Material

	mesh      render.Mesh
	pieces    []piece
	triangles triangles
	cutter    cutter
	sampler   sampler
}

// Draw draws what the camera sees over what dst holds. The viewport is in dst's pixels.
func (r *Renderer) Draw(dst *ebiten.Image, scene *render.Scene, camera render.Camera) {
	scene.Quads(&r.mesh, camera)
	r.DrawMesh(dst, &r.mesh)
}

// DrawMesh draws what [render.Scene.Quads] has made. A clip, turned or not, leaves the pixels
// whose centres lie inside it.
func (r *Renderer) DrawMesh(dst *ebiten.Image, mesh *render.Mesh) {
	for i := range mesh.Batches {
		batch := &mesh.Batches[i]
		scissor := pixelsIn(mesh.Clips[batch.Clip].Scissor, dst.Bounds())
		if scissor.Empty() {
			continue
		}
		part := dst.RecyclableSubImage(scissor)
		r.drawBatch(part, mesh, batch)
		part.Recycle()
	}
}

// drawBatch makes one call for each stretch of pieces with the same mipmap level.
func (r *Renderer) drawBatch(dst *ebiten.Image, mesh *render.Mesh, batch *render.Batch) {
	texture, material := entry(r.Textures, batch.Texture), entry(r.Materials, batch.Texture)
	if texture == nil {
		texture, material.Mipmaps, material.Repeat = white(), false, false
	}
	bounds, level := Rect(texture.Bounds()), 0
	flush := func() {
		r.cutter.cut(&r.triangles, mesh.Clips, batch.Clip)
		if len(r.triangles.indices) > 0 {
			r.sampler.draw(dst, &r.triangles, texture, &material, level, Blend(batch.BlendMode))
		}
		r.triangles.clear()
	}
	all := mesh.Indices[batch.Start:batch.End]
	r.pieces = appendPieces(r.pieces[:0], all)
	for _, p := range r.pieces {
		vertices, indices := mesh.Vertices[p.first:p.last+1], all[p.start:p.end]
		box, own := region(vertices), 0
		// Beyond the image, Ebitengine's mipmaps would show its neighbours in Ebitengine's own atlas.
		if material.Mipmaps && (material.Repeat || box.Intersect(bounds) == box) {
			own = mipmapLevel(mesh.Vertices, indices)
		}
		if own != level {
			flush()
			level = own
		}
		r.triangles.add(vertices, indices, p.first, box, bounds)
	}
	flush()
}

// entry returns the zero value for a number beyond the list.
func entry[T any](list []T, number uint32) (found T) {
	if uint64(number) < uint64(len(list)) {
		found = list[number]
	}
	return found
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
