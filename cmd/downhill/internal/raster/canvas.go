package raster

import (
	"math"

	"github.com/golang/freetype/raster"
	"golang.org/x/image/math/fixed"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/system/region"
	"github.com/downhill/downhill/internal/system/wide"
	"github.com/downhill/downhill/render"
)

// canvas paints with FreeType's rasteriser, which unlike x/image's knows the even-odd rule.
type canvas struct {
	rasterizer raster.Rasterizer
	painter    *raster.RGBAPainter
	work       *region.Budget
	edges      []edge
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

// stripWidth is that of the upright strips in which the rasteriser gets the edges, from right
// to left. For each pixel of an edge it searches the row from the left, and so finds it within one strip.
const stripWidth fixed.Int26_6 = 4 << 6

func (c *canvas) fill(l layer) {
	box, cells := c.listEdges(l.Polygons)
	top, bottom := box.Min.Y.Floor(), box.Max.Y.Ceil()
	if l.Color.A == 0 || top >= bottom {
		return
	}
	strips := int64((box.Max.X-box.Min.X)/stripWidth) + 1
	c.work.Add(cells*stepsPerCell + strips*int64(len(c.edges)))
	// The rasteriser visits every row that it has, so it gets only the shape's.
	r := &c.rasterizer
	r.SetBounds(c.painter.Image.Rect.Max.X, bottom-top)
	r.Dy, r.UseNonZeroWinding = top, !l.EvenOdd
	origin := fixed.P(0, top)
	for left := box.Max.X - box.Max.X%stripWidth; left+stripWidth > box.Min.X; left -= stripWidth {
		if c.work.Err() != nil {
			return
		}
		for _, e := range c.edges {
			if max(e.from.X, e.to.X) >= left && min(e.from.X, e.to.X) < left+stripWidth {
				r.Start(e.inStrip(e.from, left).Sub(origin))
				r.Add1(e.inStrip(e.to, left).Sub(origin))
			}
		}
	}
	c.painter.SetColor(l.Color)
	r.Rasterize(c)
}

// listEdges fills c.edges, and returns the box around them and the number of pixels that they cross.
func (c *canvas) listEdges(polygons []region.Polygon) (box fixed.Rectangle26_6, cells int64) {
	window := c.painter.Image.Rect.Max
	// Clipping a vast shape may round its corners to outside the window.
	snap := func(p wide.Point) fixed.Point26_6 {
		return fixed.Point26_6{
			X: fixed.Int26_6(math.Round(64 * max(0, min(p.X, float64(window.X))))),
			Y: fixed.Int26_6(math.Round(64 * max(0, min(p.Y, float64(window.Y))))),
		}
	}
	c.edges, box.Min = c.edges[:0], fixed.P(window.X, window.Y)
	for _, corners := range polygons {
		for i, corner := range corners {
			from, to := snap(corner), snap(corners[(i+1)%len(corners)])
			box.Min.X, box.Min.Y = min(box.Min.X, from.X), min(box.Min.Y, from.Y)
			box.Max.X, box.Max.Y = max(box.Max.X, from.X), max(box.Max.Y, from.Y)
			if step := to.Sub(from); step.Y != 0 { // A level edge covers nothing.
				c.edges = append(c.edges, edge{from, to})
				cells += int64(max(step.X, -step.X).Ceil() + max(step.Y, -step.Y).Ceil())
			}
		}
	}
	return box, cells
}

type edge struct{ from, to fixed.Point26_6 }

// inStrip moves an end of e along e until it is in a strip that e reaches. Two strips agree on where e crosses between them.
func (e edge) inStrip(end fixed.Point26_6, left fixed.Int26_6) fixed.Point26_6 {
	x := max(left, min(end.X, left+stripWidth))
	if x == end.X {
		return end
	}
	way := e.to.Sub(e.from)
	return fixed.Point26_6{X: x, Y: e.from.Y + fixed.Int26_6(math.Round(float64(way.Y)*float64(x-e.from.X)/float64(way.X)))}
}

// Paint paints spans for the rasteriser, and counts them.
func (c *canvas) Paint(spans []raster.Span, done bool) {
	for _, s := range spans {
		c.work.Add(stepsPerPixel * int64(s.X1-s.X0))
	}
	c.painter.Paint(spans, done)
}
