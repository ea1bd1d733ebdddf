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
	// Calls counts the draw calls that the renderer has made to Ebitengine, which may join some. Set it to 0 when you like.
	Calls int

	levels    []*level
	depth     int // levels in use
	pieces    []piece
	triangles triangles // gathered for the next call
	cutter    cutter
	sampler   sampler
	glyphs    glyphAtlas
	geoM      ebiten.GeoM // A local one would be allocated.
}

// target is where a batch is drawn.
type target struct {
	image *ebiten.Image // cut to the batch's scissor
	mesh  *render.Mesh
	batch *render.Batch
}

// SetTexture puts an image into Textures, which it lengthens if need be.
func (r *Renderer) SetTexture(number uint32, image *ebiten.Image) {
	if missing := int(number) + 1 - len(r.Textures); missing > 0 {
		r.Textures = append(r.Textures, make([]*ebiten.Image, missing)...)
	}
	r.Textures[number] = image
}

// Draw draws what the camera sees over what dst holds. The viewport is in dst's pixels.
func (r *Renderer) Draw(dst *ebiten.Image, scene *render.Scene, camera render.Camera) {
	l := r.descend()
	defer r.ascend()
	scene.Quads(&l.mesh, camera)
	r.DrawMesh(dst, &l.mesh)
}

// DrawMesh draws what [render.Scene.Quads] has made. A clip, turned or not, leaves the pixels
// whose centres lie inside it. It panics at a custom batch whose content is no [Drawer].
func (r *Renderer) DrawMesh(dst *ebiten.Image, mesh *render.Mesh) {
	for rest := mesh.Batches; len(rest) > 0; {
		batch, labels := &rest[0], rest[:labelsAtStart(mesh, rest)]
		rest = rest[max(1, len(labels)):]
		scissor := pixelsIn(mesh.Clips[batch.Clip].Scissor, dst.Bounds())
		if scissor.Empty() {
			continue
		}
		to := target{dst.RecyclableSubImage(scissor), mesh, batch}
		switch {
		case len(labels) > 0:
			r.drawLabels(&to, labels)
		case isCustom(batch):
			r.drawCustom(&to, &mesh.Customs[batch.Custom])
		default:
			r.drawPieces(&to)
		}
		to.image.Recycle()
	}
}

// drawPieces makes one call for each stretch of a batch's pieces with the same mipmap level.
func (r *Renderer) drawPieces(to *target) {
	texture, material := entry(r.Textures, to.batch.Texture), entry(r.Materials, to.batch.Texture)
	if texture == nil {
		texture, material.Mipmaps, material.Repeat = white(), false, false
	}
	vertices, indices := to.mesh.Vertices, to.mesh.Indices[to.batch.Start:to.batch.End]
	levelOf := func(p piece) int {
		// Beyond the image, Ebitengine's mipmaps would show its neighbours in Ebitengine's own atlas.
		if box := region(vertices[p.first : p.last+1]); !material.Repeat && box.Intersect(Rect(texture.Bounds())) != box {
			return 0
		}
		return mipmapLevel(vertices, indices[p.start:p.end])
	}
	r.pieces = appendPieces(r.pieces[:0], indices)
	for rest := r.pieces; len(rest) > 0; {
		count, mipmap := len(rest), 0
		if material.Mipmaps {
			count, mipmap = 1, levelOf(rest[0])
			for count < len(rest) && levelOf(rest[count]) == mipmap {
				count++
			}
		}
		r.triangles.addPieces(vertices, indices, rest[:count], texture.Bounds())
		r.flush(to, texture, &material, mipmap)
		rest = rest[count:]
	}
}

// flush draws the triangles that have been gathered.
func (r *Renderer) flush(to *target, texture *ebiten.Image, material *Material, mipmap int) {
	r.cutter.cut(&r.triangles, to.mesh.Clips, to.batch.Clip)
	t := r.triangles
	r.triangles.clear() // now, since Ebitengine panics at a wrong uniform
	if len(t.indices) > 0 {
		r.Calls++
		r.sampler.draw(to.image, &t, texture, material, mipmap, Blend(to.batch.BlendMode))
	}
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
	box = box.Intersect(Rect(within))
	if box.Empty() {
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
