package ebitengine

import (
	"fmt"
	"image"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

// Drawer is a content that draws with Ebitengine's own calls, in the batch that it has asked
// for with [render.Emitter.Custom].
type Drawer interface {
	render.Content
	// Draw is called at n's place in the order. dst has the screen's coordinates, takes nothing
	// outside n's clips, and is valid until Draw returns. The options hold n's matrix to the
	// screen, its colour and its blend mode. Draw may use the same [Renderer] again.
	Draw(dst *ebiten.Image, n scenegraph.Node, options ebiten.DrawImageOptions)
}

// DrawFunc is a [Drawer] that does nothing but draw. Its node's bounds must hold all that it draws.
type DrawFunc func(dst *ebiten.Image, n scenegraph.Node, options ebiten.DrawImageOptions)

// Emit asks for a batch.
func (DrawFunc) Emit(_ scenegraph.Node, out *render.Emitter) { out.Custom() }

// Draw calls f.
func (f DrawFunc) Draw(dst *ebiten.Image, n scenegraph.Node, options ebiten.DrawImageOptions) {
	f(dst, n, options)
}

func isCustom(batch *render.Batch) bool { return batch.Node != scenegraph.Node{} }

// level holds what a call of [Renderer.Draw] needs while a content draws inside it.
type level struct {
	mesh  render.Mesh
	image *ebiten.Image
}

// descend returns a level that no call under way is using. Give it back with ascend.
func (r *Renderer) descend() *level {
	if r.depth == len(r.levels) {
		r.levels = append(r.levels, new(level))
	}
	r.depth++
	return r.levels[r.depth-1]
}

func (r *Renderer) ascend() { r.depth-- }

func (r *Renderer) drawCustom(to *target, custom *render.Custom) {
	content, isDrawer := custom.Content.(Drawer)
	switch {
	case custom.Group != nil:
		material := entry(r.Materials, to.batch.Texture)
		material.Repeat = false
		r.throughImage(to, custom, &material, premultiplied(custom.Tint, custom.Alpha), func(picture *ebiten.Image) { r.DrawMesh(picture, custom.Group) })
	case isDrawer:
		options := ebiten.DrawImageOptions{Blend: Blend(to.batch.BlendMode)}
		render.SetGeoM(&r.geoM, custom.Matrix)
		options.GeoM = r.geoM
		c := premultiplied(custom.Tint, custom.Alpha)
		options.ColorScale.Scale(shares[c.R], shares[c.G], shares[c.B], shares[c.A])
		if to.mesh.Clips[to.batch.Clip].Exact {
			content.Draw(to.image, custom.Node, options)
			return
		}
		// A sub-image cannot be turned, so the clip is applied to a picture of what was drawn.
		over := ebiten.DrawImageOptions{GeoM: options.GeoM, ColorScale: options.ColorScale}
		r.throughImage(to, custom, &Material{}, color.RGBA{R: 255, G: 255, B: 255, A: 255}, func(picture *ebiten.Image) {
			content.Draw(picture, custom.Node, over)
		})
	default:
		panic(fmt.Sprintf("ebitengine: node %v asks for a custom batch, but its content, a %T, is no Drawer", custom.Node, custom.Content))
	}
}

// throughImage has draw fill a clear image that covers a node on the screen, and draws that in the node's place.
func (r *Renderer) throughImage(to *target, custom *render.Custom, material *Material, c color.RGBA, draw func(*ebiten.Image)) {
	area := pixelsOf(custom, to.image.Bounds())
	if area.Empty() {
		return
	}
	l := r.descend()
	defer r.ascend()
	picture := l.clearImage(area, to.image.Bounds())
	defer picture.Recycle()
	draw(picture)
	identity := affine.Identity()
	r.triangles.addQuad(&identity, Rect(area), Rect(area), c)
	r.flush(to, picture, material, 0)
}

// pixelsOf returns those of within that a custom piece may draw on.
func pixelsOf(custom *render.Custom, within image.Rectangle) (area image.Rectangle) {
	if !custom.Bounds.Empty() {
		area = pixelsIn(custom.Matrix.ApplyRect(custom.Bounds), within)
	}
	mesh := custom.Group
	if mesh == nil {
		return area
	}
	for i := range mesh.Customs {
		if own := pixelsOf(&mesh.Customs[i], within); !own.Empty() {
			area = area.Union(own.Inset(-1)) // A label is moved to whole pixels.
		}
	}
	if len(mesh.Vertices) > 0 {
		low := affine.Vec{X: mesh.Vertices[0].X, Y: mesh.Vertices[0].Y}
		high := low
		for _, v := range mesh.Vertices {
			low.X, high.X = widen(low.X, high.X, v.X)
			low.Y, high.Y = widen(low.Y, high.Y, v.Y)
		}
		// A graphics card rounds corners, and may take in one more pixel.
		margin := affine.Vec{X: 1, Y: 1}
		area = area.Union(pixelsIn(affine.Rect{Min: low.Sub(margin), Max: high.Add(margin)}, within))
	}
	return area.Intersect(within)
}

// clearImage returns a recyclable image with the given bounds. If it has to allocate, it takes all of room.
func (l *level) clearImage(bounds, room image.Rectangle) *ebiten.Image {
	if l.image == nil || !bounds.In(l.image.Bounds()) {
		if l.image != nil {
			room = room.Union(l.image.Bounds())
			l.image.Deallocate()
		}
		l.image = ebiten.NewImageWithOptions(room, &ebiten.NewImageOptions{Unmanaged: true})
	}
	part := l.image.RecyclableSubImage(bounds)
	part.Clear()
	return part
}
