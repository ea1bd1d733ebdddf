package raster

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"

	"github.com/golang/freetype/raster"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/system/region"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/svg"
)

// The limits on a picture.
const (
	MaxSide   = 16_384
	MaxPixels = 64 << 20
)

// What painting costs, in the steps of a [region.Budget].
const (
	stepsPerCell  = 32 // a pixel that an edge crosses
	stepsPerPixel = 3
	// Copies within copies may cover the picture four times at no cost to their own limit.
	nestedStepsPerPixel = 4 * stepsPerPixel
)

// Paint returns the picture of a window of the given size, rounded up to whole pixels.
func (s *Stage) Paint(ctx context.Context, size affine.Vec, background color.Color) (*image.RGBA, error) {
	width, height := math.Ceil(float64(size.X)), math.Ceil(float64(size.Y))
	if !(width > 0 && height > 0) {
		return nil, fmt.Errorf("a picture of %.0fx%.0f pixels is empty", width, height)
	}
	if max(width, height) > MaxSide || width*height > MaxPixels {
		return nil, fmt.Errorf("a picture of %.0fx%.0f pixels passes the limit of %d a side and %d in all", width, height, MaxSide, MaxPixels)
	}
	picture := image.NewRGBA(image.Rect(0, 0, int(width), int(height)))
	draw.Draw(picture, picture.Rect, image.NewUniform(background), image.Point{}, draw.Src)

	var list render.List
	s.scene.Draw(&list, render.NewCamera(float32(width), float32(height)))
	c := canvas{painter: raster.NewRGBAPainter(picture), work: region.NewBudget(ctx, nestedStepsPerPixel*int64(width*height))}
	for _, item := range list.Items {
		e, ok := s.drawing.Element(item.Node)
		if !ok || item.Alpha == 0 {
			continue
		}
		fill, stroke := region.ShapeOf(s.picker, e).Regions(item.Matrix, c.work)
		for _, l := range [...]layer{{fill, e.Fill().Paint}, {stroke, e.Stroke().Paint}} {
			if len(l.Polygons) == 0 {
				continue
			}
			c.clip(&l.Region, list.Clips, item.Clip)
			l.Color.A = uint8(math.Round(float64(float32(l.Color.A) * item.Alpha)))
			c.fill(l)
		}
		if err := c.work.Err(); err != nil {
			return nil, err
		}
	}
	return picture, nil
}

// layer is a fill or a stroke.
type layer struct {
	region.Region
	svg.Paint
}
