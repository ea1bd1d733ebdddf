// Package paint draws the textured triangles of a scene into a picture, as a graphics card would.
package paint

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/render"
)

// The limits on a picture.
const (
	MaxSide   = 16_384
	MaxPixels = 64 << 20
	// maxCovered is how many pixels the boxes around all triangles may come to.
	maxCovered = 2_000_000_000
)

// Textures returns the picture with a number. It is asked once for each run of triangles.
type Textures func(id uint32) (*image.RGBA, error)

// Scene paints the part of the world in view, at zoom pixels to a unit. Regions are in pixels.
func Scene(ctx context.Context, scene *render.Scene, view affine.Rect, zoom float32, textures Textures, background color.Color) (*image.RGBA, error) {
	size := view.Size().Mul(zoom)
	width, height := max(1, math.Ceil(float64(size.X))), max(1, math.Ceil(float64(size.Y)))
	if !(max(width, height) <= MaxSide && width*height <= MaxPixels) {
		return nil, fmt.Errorf("a picture of %.0fx%.0f pixels passes the limit of %d a side and %d in all; try a smaller --zoom", width, height, MaxSide, MaxPixels)
	}
	camera := render.NewCamera(float32(width), float32(height))
	camera.Center, camera.Zoom = view.Center(), zoom
	var mesh render.Mesh
	scene.Quads(&mesh, camera)

	area := image.Rect(0, 0, int(width), int(height))
	var covered int64
	for i := 0; i < len(mesh.Indices); i += 3 {
		box := triangleAt(&mesh, i).box().Intersect(area)
		covered += int64(box.Dx() * box.Dy())
		if covered > maxCovered {
			return nil, fmt.Errorf("the triangles cover more than the limit of %d pixels; try a smaller --zoom", maxCovered)
		}
	}
	picture := image.NewRGBA(area)
	draw.Draw(picture, area, image.NewUniform(background), image.Point{}, draw.Src)
	for _, batch := range mesh.Batches {
		texture, err := textures(batch.Texture)
		if err != nil {
			return nil, err
		}
		for i := batch.Start; i < batch.End; i += 3 {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			triangleAt(&mesh, i).paint(picture, texture, batch.BlendMode)
		}
	}
	return picture, nil
}

// ToRGBA returns a picture with premultiplied alpha, in which colours can be mixed.
func ToRGBA(picture image.Image) *image.RGBA {
	converted := image.NewRGBA(picture.Bounds())
	draw.Draw(converted, converted.Rect, picture, converted.Rect.Min, draw.Src)
	return converted
}
