// Package art paints the game's pictures into one texture, from shapes that are given by
// their distance to a point. It stands in for a sprite sheet, and is no part of the simulation.
package art

import (
	"image"
	"image/color"
	"math"

	"github.com/downhill/downhill/affine"
)

// Density is the number of pixels of the atlas to a unit of the world.
const Density = 2

const (
	atlasWidth = 2000
	margin     = 2 // pixels around each sprite. Saved games hold regions, so the layout must stay.
)

// Sprite is one picture.
type Sprite struct {
	// Bounds is in units of the world, and Region in pixels of the [Atlas].
	Bounds, Region affine.Rect
}

// shape returns how far a point is outside it, or with a negative number inside.
type shape func(x, y float64) float64

// coat is one colour, as 0xRRGGBBAA, in one shape.
type coat struct {
	color uint32
	shape shape
	blur  float64
}

type painting struct {
	Sprite
	coats []coat
}

var (
	paintings   []painting
	shelf       image.Point // where the next sprite goes
	atlasHeight int
)

// sprite finds a place in the atlas for a picture of some coats, from back to front.
func sprite(left, top, right, bottom float32, coats ...coat) Sprite {
	width, height := int((right-left)*Density)+2*margin, int((bottom-top)*Density)+2*margin
	if shelf.X+width > atlasWidth {
		shelf = image.Pt(0, atlasHeight)
	}
	corner := affine.Vec{X: float32(shelf.X + margin), Y: float32(shelf.Y + margin)}
	bounds := affine.Rect{Min: affine.Vec{X: left, Y: top}, Max: affine.Vec{X: right, Y: bottom}}
	s := Sprite{bounds, affine.Rect{Min: corner, Max: corner.Add(bounds.Size().Mul(Density))}}
	shelf.X, atlasHeight = shelf.X+width, max(atlasHeight, shelf.Y+height)
	paintings = append(paintings, painting{s, coats})
	return s
}

// Atlas paints every sprite.
func Atlas() *image.RGBA {
	atlas := image.NewRGBA(image.Rect(0, 0, atlasWidth, atlasHeight))
	for _, p := range paintings {
		corner, size := p.Region.Min, p.Region.Size()
		for row := -margin; row < int(size.Y)+margin; row++ {
			for column := -margin; column < int(size.X)+margin; column++ {
				x, y := float64(p.Bounds.Min.X)+(float64(column)+0.5)/Density, float64(p.Bounds.Min.Y)+(float64(row)+0.5)/Density
				atlas.SetRGBA(int(corner.X)+column, int(corner.Y)+row, p.colorAt(x, y))
			}
		}
	}
	return atlas
}

func (p *painting) colorAt(x, y float64) color.RGBA {
	var mixed [4]float64
	for _, c := range p.coats {
		cover := smooth(0.5-c.shape(x, y)/(c.blur+1)) * float64(c.color&0xff) / 0xff
		for i, channel := range [4]uint32{c.color >> 24, c.color >> 16, c.color >> 8, 0xff} {
			mixed[i] += (float64(channel&0xff) - mixed[i]) * cover
		}
	}
	return color.RGBA{uint8(mixed[0] + 0.5), uint8(mixed[1] + 0.5), uint8(mixed[2] + 0.5), uint8(mixed[3] + 0.5)}
}

func smooth(t float64) float64 {
	t = min(max(t, 0), 1)
	return t * t * (3 - 2*t)
}

func fill(color uint32, shapes ...shape) coat { return coat{color, union(shapes...), 0} }

func blurred(color uint32, blur float64, shapes ...shape) coat {
	return coat{color, union(shapes...), blur}
}

func union(shapes ...shape) shape {
	return func(x, y float64) float64 {
		nearest := math.MaxFloat64
		for _, s := range shapes {
			nearest = min(nearest, s(x, y))
		}
		return nearest
	}
}

func (s shape) grown(by float64) shape { return func(x, y float64) float64 { return s(x, y) - by } }

func (s shape) within(other shape) shape {
	return func(x, y float64) float64 { return max(s(x, y), other(x, y)) }
}

func (s shape) moved(right, down float64) shape {
	return func(x, y float64) float64 { return s(x-right, y-down) }
}

func (s shape) outline(width float64) shape {
	return func(x, y float64) float64 { return math.Abs(s(x, y)) - width/2 }
}

func length(x, y float64) float64 { return math.Sqrt(x*x + y*y) }

func disc(cx, cy, radius float64) shape {
	return func(x, y float64) float64 { return length(x-cx, y-cy) - radius }
}

func oval(cx, cy, rx, ry float64) shape {
	return func(x, y float64) float64 {
		u, v := (x-cx)/rx, (y-cy)/ry+1e-9
		return (length(u, v) - 1) * length(u, v) / length(u/rx, v/ry)
	}
}

// stroke is a line with round ends, whose radius goes from r1 to r2.
func stroke(x1, y1, r1, x2, y2, r2 float64) shape {
	return func(x, y float64) float64 {
		dx, dy := x2-x1, y2-y1
		t := min(max(((x-x1)*dx+(y-y1)*dy)/(dx*dx+dy*dy), 0), 1)
		return length(x-x1-t*dx, y-y1-t*dy) - r1 - t*(r2-r1)
	}
}

func box(left, top, right, bottom, radius float64) shape {
	return func(x, y float64) float64 {
		u, v := max(left-x, x-right)+radius, max(top-y, y-bottom)+radius
		return length(max(u, 0), max(v, 0)) + min(max(u, v), 0) - radius
	}
}
