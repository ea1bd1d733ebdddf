package model

import "github.com/downhill/downhill/affine"

// The limits on atlases.
const (
	MaxAtlases = 256
	MaxRegions = 100_000
)

// Atlas says where images lie in one picture.
type Atlas struct {
	Picture string // a path from the atlas's folder
	Regions []Region
}

// Region is one image.
type Region struct {
	Name   string
	Box    affine.Rect // in the picture, in pixels
	Turned bool        // a quarter turn clockwise
	// frame is the image before its clear edges were trimmed, upright, from the corner of what is left.
	frame affine.Rect
	// unit is the size of a pixel in the armature.
	unit float32
}

// ReadAtlas reads the outermost value of an atlas file.
func ReadAtlas(v value) Atlas {
	if !v.IsObject() || !v.Get("SubTexture").Exists() && !v.Get("imagePath").Exists() {
		v.Fail(`not a DragonBones atlas: it has no "SubTexture"`)
	}
	atlas := Atlas{Picture: v.Get("imagePath").Text("")}
	scale := v.Get("scale").Float(1)
	if scale < 1e-6 {
		v.Get("scale").Fail("a scale of %g is not positive", scale)
	}
	taken := names{}
	for _, item := range limited(v.Get("SubTexture"), MaxRegions, "regions").Items() {
		if name := item.Get("name").Text(""); taken.add(item, name) {
			atlas.Regions = append(atlas.Regions, readRegion(item, name, 1/scale))
		}
	}
	return atlas
}

func readVec(v value, x, y string) affine.Vec {
	return affine.Vec{X: v.Get(x).Float(0), Y: v.Get(y).Float(0)}
}

func readRegion(v value, name string, unit float32) Region {
	corner, size := readVec(v, "x", "y"), readVec(v, "width", "height")
	if size.X < 0 || size.Y < 0 {
		v.Fail("a size of %gx%g is negative", size.X, size.Y)
	}
	r := Region{Name: name, Box: affine.Rect{Min: corner, Max: corner.Add(size)}, Turned: v.Get("rotated").Bool(false), unit: unit}
	switch whole := readVec(v, "frameWidth", "frameHeight"); {
	case whole.X > 0 && whole.Y > 0:
		r.frame.Min = readVec(v, "frameX", "frameY")
		r.frame.Max = r.frame.Min.Add(whole)
	case r.Turned:
		r.frame.Max = affine.Vec{X: size.Y, Y: size.X}
	default:
		r.frame.Max = size
	}
	return r
}

// Place returns a box that Box fills without turning, and the matrix that stands that box upright with the pivot at the origin.
func (r Region) Place(pivot affine.Vec) (affine.Rect, affine.Matrix) {
	whole, size := r.frame.Size(), r.Box.Size()
	at := r.frame.Min.Add(affine.Vec{X: float32(pivot.X * whole.X), Y: float32(pivot.Y * whole.Y)})
	upright := affine.Identity()
	if r.Turned {
		at, upright = affine.Vec{X: size.X - at.Y, Y: at.X}, affine.Matrix{B: -1, C: 1}
	}
	return affine.Rect{Min: at.Mul(-r.unit), Max: size.Sub(at).Mul(r.unit)}, upright
}

// UVs converts fractions of the upright image to fractions of Box.
func (r Region) UVs(upright []affine.Vec) []affine.Vec {
	if !r.Turned {
		return upright
	}
	turned := make([]affine.Vec, len(upright))
	for i, uv := range upright {
		turned[i] = affine.Vec{X: 1 - uv.Y, Y: uv.X}
	}
	return turned
}
