package anim

import (
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/render"
)

// RigData describes a rig to [NewRig]. Names are unique among their kind, so a bone and a
// slot may share one.
type RigData struct {
	// Name is how a saved game finds the rig again.
	Name  string
	Bones []Bone
	// Slots are drawn in this order, from back to front, whichever bones they are on.
	Slots []Slot
	// Constraints on one bone apply in this order. NewRig orders the rest by what they depend on.
	Constraints []Constraint
	Clips       []Clip
	// MaxTableBytes, if positive, limits the tables that make clips faster to play. A clip
	// whose table does not fit is played from its keys.
	MaxTableBytes int
}

// Transform places a bone in its parent. Angles are in radians, from +x toward +y.
type Transform struct {
	Position affine.Vec
	// Scale counts as 1 if it is left out. To scale both axes to nothing, make one a negative zero.
	Scale    affine.Vec
	Rotation float32
	// Skew turns the y axis further than the x axis. Unlike that of an [affine.Pose], it is an
	// angle, and keeps the length of the axis.
	Skew float32
}

// At returns the transform at position with scale 1.
func At(position affine.Vec) Transform {
	return Transform{Position: position, Scale: affine.Vec{X: 1, Y: 1}}
}

// scale returns the scale that t stands for.
func (t Transform) scale() affine.Vec {
	if math.Float32bits(t.Scale.X)|math.Float32bits(t.Scale.Y) == 0 {
		return affine.Vec{X: 1, Y: 1}
	}
	// Adding 0 does away with −0.
	return t.Scale.Add(affine.Vec{})
}

// Matrix returns the matrix that t stands for.
func (t Transform) Matrix() (m affine.Matrix) {
	t.Scale = t.scale()
	sin, cos := affine.Sincos(t.Rotation)
	m.A, m.B, m.TX, m.TY = cos*t.Scale.X, sin*t.Scale.X, t.Position.X, t.Position.Y
	sin, cos = affine.Sincos(t.Rotation + t.Skew)
	m.C, m.D = 0-float32(sin*t.Scale.Y), cos*t.Scale.Y
	return m
}

// Bone is one joint of a rig.
type Bone struct {
	Name string
	// Parent names another bone, or is empty for one that hangs from the figure.
	Parent string
	// Rest holds wherever no clip says otherwise.
	Rest Transform
	// Length is how far along the x axis the tip lies, which two bones reach out with.
	Length  float32
	Ignores Ignore
}

// Ignore is a set of things that a bone does not take from its parent. It takes them from the
// figure's node all the same, so a figure can be moved, scaled and mirrored as a whole.
type Ignore uint8

const (
	// IgnorePosition makes the bone's position one in the figure's space.
	IgnorePosition Ignore = 1 << iota
	// IgnoreRotation turns the bone against its parent's rotation.
	IgnoreRotation
	// IgnoreScale keeps the bone's own size and shear. A mirrored parent still mirrors it.
	IgnoreScale
	// IgnoreMirror has a mirrored parent only reverse the rotation of a bone that has IgnoreScale.
	IgnoreMirror
)

// Slot is a place on a bone that shows one image at a time.
type Slot struct {
	// Without a Bone, the slot lies on the figure itself.
	Name, Bone string
	Images     []Image
	// Shown is the index of the image at rest. One that is out of range shows nothing.
	Shown int
	// Color is the colour at rest. Nil is opaque white.
	Color *Color
	Blend render.BlendMode
}

// Color multiplies what a slot shows, and all beneath it.
type Color struct {
	Tint  render.Tint
	Alpha float32
}

// Image is what a slot can show: a mesh, another rig, or else a rectangle.
type Image struct {
	Name string
	// Transform leads from the image's space to the bone's. The zero Matrix counts as the
	// identity. A skinned mesh has no use for it.
	Transform affine.Matrix
	// Bounds is the rectangle. The zero Rect shows nothing, as does an empty one.
	Bounds affine.Rect
	// Region and Texture are those of a [render.Scene]. The zero Region counts as the default.
	Region  affine.Rect
	Texture uint32
	Mesh    *Mesh
	// Rig is a figure of its own in the slot, and is visible while this image is shown. Each time that
	// it appears it starts Clip, unless that is empty.
	Rig  *Rig
	Clip string
}

// Mesh is an image made of triangles.
type Mesh struct {
	// Points may be nil if there are Weights. UVs are fractions of the image's Region.
	Points, UVs []affine.Vec
	Indices     []uint32
	// Weights skins the mesh. Each vertex has a list, and lies at the sum of its parts.
	Weights [][]Weight
}

// Weight is one bone's part in a vertex: where it puts a point of its own space, times a weight.
type Weight struct {
	Bone   string
	Point  affine.Vec
	Weight float32
}

// Constraint turns a bone's x axis toward another bone, after the clips have posed both.
type Constraint struct {
	// Name is needed only by tracks.
	Name         string
	Bone, Target string
	// TwoBones bends the bone and its parent, so that the bone's tip comes as near to the target
	// as it can. The bone then turns from +x toward +y against its parent, unless BendNegative is set.
	TwoBones, BendNegative bool
	// Slack is the share of the turn that is left out, from 0 to 1.
	Slack float32
}
