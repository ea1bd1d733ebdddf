package render

import (
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

// Camera says which part of the world lies where on the screen. It is a plain value
// outside the tree, so moving it makes nothing stale, and a scene can have many.
type Camera struct {
	// Viewport is the part of the screen to fill. Nothing is drawn or picked outside it.
	Viewport affine.Rect
	// Center is the point of the world in the middle of the viewport.
	Center affine.Vec
	// Zoom is the number of pixels to a unit of the world. 0 counts as 1.
	Zoom float32
	// Rotation turns the camera, in radians, so the world seems to turn the other way.
	Rotation float32
	// Anchor, unless it is the zero Node, carries the camera as if that were its
	// child: "the world", in the other fields and in the methods, is then the anchor's
	// own space. What lies near it stays exact however far both are from the origin.
	// It must be alive. If its transform has no inverse, the camera sees nothing.
	Anchor scenegraph.Node
	// Only, unless it is the zero Node, has the camera see that node and what lies beneath it, and nothing
	// else. It must be alive, and may be detached. All shows where and as it would among the rest: with
	// its ancestors' transforms, colours, clips and groups.
	Only scenegraph.Node
	// Without has a bit for each group that the camera leaves out, see [Scene.SetGroups].
	Without uint32
	// Snap puts every corner in a [Mesh] on a whole pixel, and rounds a quad's size up, so that it
	// keeps that size as it moves, and tiles may overlap by a pixel but leave no crack. It shifts
	// each item of a [List] so that its first corner lies on one, and gives an upright one the size of
	// its quad: by its Matrix, or at a whole scale by its Bounds. Picking goes by the unrounded places.
	Snap bool

	// Far from the origin a small step is less than Center can hold. It is carried to the next.
	carry carry
}

// carry is what rounding took from a centre. Along each axis, it counts only while the camera is still there.
type carry struct{ center, lost affine.Vec }

// NewCamera returns the camera for a screen of the given size under which world and
// screen coordinates are the same.
func NewCamera(width, height float32) Camera {
	viewport := affine.Rect{Max: affine.Vec{X: width, Y: height}}
	return Camera{Viewport: viewport, Center: viewport.Center(), Zoom: 1}
}

// Matrix returns the transform from the world to the screen.
func (c Camera) Matrix() affine.Matrix {
	sin, cos := affine.Sincos(c.Rotation)
	sin, cos = float32(sin*c.zoom()), float32(cos*c.zoom())
	m := affine.Matrix{A: cos, B: 0 - sin, C: sin, D: cos}
	offset := c.Viewport.Center().Sub(m.ApplyVector(c.Center))
	m.TX, m.TY = offset.X, offset.Y
	return m
}

// ToScreen converts a point of the world to the screen.
func (c Camera) ToScreen(world affine.Vec) affine.Vec {
	return affine.Rotate(-c.Rotation).ApplyVector(world.Sub(c.Center)).Mul(c.zoom()).Add(c.Viewport.Center())
}

// ToWorld converts a point of the screen to the world.
func (c Camera) ToWorld(screen affine.Vec) affine.Vec {
	return c.Center.Add(c.worldVector(screen.Sub(c.Viewport.Center())))
}

// Pan moves the camera so that the picture shifts by the given pixels, as in a drag.
// Steps that are too small for Center to hold add up.
func (c *Camera) Pan(pixels affine.Vec) { c.shift(c.worldVector(pixels).Mul(-1)) }

// shift carries nothing where the centre holds nearly all of the step, so that cameras near the origin still compare equal.
func (c *Camera) shift(by affine.Vec) {
	const negligible = 1.0 / 1024
	if c.carry.center.X == c.Center.X {
		by.X += c.carry.lost.X
	}
	if c.carry.center.Y == c.Center.Y {
		by.Y += c.carry.lost.Y
	}
	center := c.Center.Add(by)
	lost := by.Sub(center.Sub(c.Center))
	c.Center, c.carry = center, carry{}
	if lost.Len() > by.Len()*negligible {
		c.carry = carry{center, lost}
	}
}

// Fit centres the camera on a box of the world, and zooms so that all of it shows, as large as it
// can with margin pixels left on every side. The rotation stays, and so does the zoom if the box is
// a point or the margin leaves no room. It does nothing if the box is empty or not finite.
func (c *Camera) Fit(world affine.Rect, margin float32) {
	size := world.Size()
	if world.Empty() || !finite(size.X) || !finite(size.Y) {
		return
	}
	c.Center, c.carry = world.Center(), carry{}
	turned := affine.Rotate(-c.Rotation).ApplyRect(affine.Rect{Max: size}).Size()
	room := c.Viewport.Size().Sub(affine.Vec{X: margin, Y: margin}.Mul(2))
	if zoom := min(room.X/turned.X, room.Y/turned.Y); zoom > 0 && finite(zoom) {
		c.Zoom = zoom
	}
}

// ZoomAt multiplies the zoom by factor, and keeps what is under a point of the screen there.
// It does nothing if the zoom would come to 0, or not be finite.
func (c *Camera) ZoomAt(screen affine.Vec, factor float32) {
	// From there, no further scrolling would lead back.
	if zoom := c.zoom() * factor; zoom != 0 && math.Abs(float64(zoom)) <= math.MaxFloat32 {
		c.changeAbout(screen, zoom, c.Rotation)
	}
}

// RotateAt adds to the rotation, and keeps what is under a point of the screen there.
func (c *Camera) RotateAt(screen affine.Vec, radians float32) {
	c.changeAbout(screen, c.Zoom, c.Rotation+radians)
}

func (c *Camera) changeAbout(screen affine.Vec, zoom, rotation float32) {
	arm := screen.Sub(c.Viewport.Center())
	before := c.worldVector(arm)
	c.Zoom, c.Rotation = zoom, rotation
	c.shift(before.Sub(c.worldVector(arm)))
}

func (c Camera) worldVector(pixels affine.Vec) affine.Vec {
	v := affine.Rotate(c.Rotation).ApplyVector(pixels)
	return affine.Vec{X: v.X / c.zoom(), Y: v.Y / c.zoom()}
}

func (c Camera) zoom() float32 {
	if c.Zoom == 0 {
		return 1
	}
	return c.Zoom
}
