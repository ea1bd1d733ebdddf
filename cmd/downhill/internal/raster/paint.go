package raster

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"

	"github.com/golang/freetype/raster"
	"golang.org/x/image/math/fixed"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/system/region"
	"github.com/downhill/downhill/internal/system/wide"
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
	stepsPerCell  = 16 // a pixel that an edge crosses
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

// canvas paints with FreeType's rasteriser, which unlike x/image's knows the even-odd rule.
type canvas struct {
	rasterizer raster.Rasterizer
	painter    *raster.RGBAPainter
	work       *region.Budget
}

// clip cuts r to a clip of the draw list and all around it, the viewport included.
func (c *canvas) clip(r *region.Region, clips []render.Clip, place int) {
	for ; !clips[place].Exact && c.work.Err() == nil; place = clips[place].Outer {
		r.Clip(clips[place].Box, clips[place].Matrix)
		for _, corners := range r.Polygons {
			c.work.Add(region.StepsPerPoint * int64(len(corners)+1))
		}
	}
	r.Clip(clips[place].Scissor, affine.Identity())
}

func (c *canvas) fill(l layer) {
	window := c.painter.Image.Rect
	// Clipping a vast shape may round its corners to outside the window.
	snap := func(p wide.Point) fixed.Point26_6 {
		return fixed.Point26_6{
			X: fixed.Int26_6(math.Round(64 * max(0, min(p.X, float64(window.Max.X))))),
			Y: fixed.Int26_6(math.Round(64 * max(0, min(p.Y, float64(window.Max.Y))))),
		}
	}
	top, bottom, left, right := window.Max.Y, 0, window.Max.X, 0
	var cells int64
	for _, corners := range l.Polygons {
		var last fixed.Point26_6
		for i, p := range corners {
			if i == 0 {
				last = snap(corners[len(corners)-1])
			}
			at := snap(p)
			top, bottom = min(top, at.Y.Floor()), max(bottom, at.Y.Ceil())
			left, right = min(left, at.X.Floor()), max(right, at.X.Ceil())
			step := at.Sub(last)
			cells, last = cells+int64(max(step.X, -step.X).Ceil()+max(step.Y, -step.Y).Ceil()), at
		}
	}
	if l.Color.A == 0 || top >= bottom {
		return
	}
	// For each cell, the rasteriser searches a list of those in its row.
	inRow := min(cells/int64(bottom-top), int64(right-left))
	if c.work.Add(cells * (stepsPerCell + inRow)); c.work.Err() != nil {
		return
	}
	// The rasteriser visits every row that it has, so it gets only the shape's.
	r := &c.rasterizer
	r.SetBounds(window.Max.X, bottom-top)
	r.Dy, r.UseNonZeroWinding = top, !l.EvenOdd
	origin := fixed.P(0, top)
	for _, corners := range l.Polygons {
		if len(corners) < 3 || c.work.Err() != nil {
			continue
		}
		r.Start(snap(corners[len(corners)-1]).Sub(origin))
		for _, p := range corners {
			r.Add1(snap(p).Sub(origin))
		}
	}
	c.painter.SetColor(l.Color)
	r.Rasterize(c)
}

// Paint paints spans for the rasteriser, and counts them.
func (c *canvas) Paint(spans []raster.Span, done bool) {
	for _, s := range spans {
		c.work.Add(stepsPerPixel * int64(s.X1-s.X0))
	}
	c.painter.Paint(spans, done)
}
