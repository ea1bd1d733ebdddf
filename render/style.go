package render

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/slot"
	"github.com/downhill/downhill/scenegraph"
)

// Tint multiplies each channel of a colour.
type Tint struct{ R, G, B float32 }

var white = Tint{1, 1, 1}

// Style is all that a [Scene] holds for one node, besides a comparator, triangles and a content. Each
// field is explained at its setter. The zero Style is transparent, so start from [Scene.Style].
type Style struct {
	Alpha  float32
	Tint   Tint
	Region affine.Rect
	Layer  int32
	// Clip counts only if Clipped is set.
	Clip    affine.Rect
	Clipped bool
	YSort   bool

	SortThrough  bool
	BehindParent bool
	ScreenSpace  bool
	// Scroll counts only if Scrolled is set.
	Scrolled bool
	// OwnTint and OwnAlpha count only if OwnColored is set.
	OwnColored bool
	BlendMode  BlendMode
	Texture    uint32
	Groups     uint32
	Scroll     affine.Vec
	OwnTint    Tint
	OwnAlpha   float32
}

var defaultStyle = Style{Alpha: 1, Tint: white, Region: affine.Rect{Max: affine.Vec{X: 1, Y: 1}}}

// BlendMode says how a node's colours mix with those behind it. The scene only hands it on. In
// the formulas s is the node's premultiplied colour, a its alpha, and d what lies behind.
type BlendMode uint8

// The blend modes. A renderer may give higher numbers a meaning of its own.
const (
	BlendNormal   BlendMode = iota // s + d·(1 − a)
	BlendAdd                       // s + d
	BlendMultiply                  // s·d + d·(1 − a)
	BlendScreen                    // s + d·(1 − s)
	BlendErase                     // d·(1 − a)
)

// Style returns what was set for n itself.
func (s *Scene) Style(n scenegraph.Node) Style {
	s.live("Style", n)
	return *s.styles.of(n)
}

// SetStyle sets all of n's style at once. A comparator stays, unless YSort is set.
func (s *Scene) SetStyle(n scenegraph.Node, style Style) {
	own := s.edit("SetStyle", n)
	if style.YSort {
		s.setComparator(n, nil)
	}
	if style.Clip != own.Clip || style.Clipped != own.Clipped ||
		style.Scroll != own.Scroll || style.ScreenSpace != own.ScreenSpace || style.Scrolled != own.Scrolled ||
		style.YSort != own.YSort || style.SortThrough != own.SortThrough || style.BehindParent != own.BehindParent {
		s.damageSubtree(idOf(n))
	}
	*own = style
}

// SetAlpha sets n's opacity, from 0 to the default of 1. It multiplies that of all
// beneath n. A node of alpha 0 is still listed and picked, unlike a hidden one.
func (s *Scene) SetAlpha(n scenegraph.Node, alpha float32) { s.edit("SetAlpha", n).Alpha = alpha }

// SetTint sets n's tint, by default 1 in each channel. It multiplies that of all beneath n.
// Vertices and instances clamp the product to between 0 and 1, so there a tint cannot brighten a
// picture. Only an [Item] has it unclamped.
func (s *Scene) SetTint(n scenegraph.Node, tint Tint) { s.edit("SetTint", n).Tint = tint }

// SetOwnColor sets a tint and an alpha that multiply n's colour alone, and are not inherited:
// a panel can fade while its buttons stay. White and 1 undo it.
func (s *Scene) SetOwnColor(n scenegraph.Node, tint Tint, alpha float32) {
	own := s.edit("SetOwnColor", n)
	own.OwnTint, own.OwnAlpha, own.OwnColored = tint, alpha, true
	if tint == white && alpha == 1 {
		own.OwnTint, own.OwnAlpha, own.OwnColored = Tint{}, 0, false
	}
}

// SetTexture sets your own number for n's texture, by default 0, which [Item] and [Batch]
// give back. It is not inherited. The node needs a region too, see [Scene.SetRegion]: where that
// counts pixels, as on Ebitengine, the default shows a single one.
func (s *Scene) SetTexture(n scenegraph.Node, id uint32) { s.edit("SetTexture", n).Texture = id }

// SetBlendMode sets how n mixes with what lies behind it. It is not inherited.
// It has nothing to do with [Scene.SetBlend], which interpolates between fixed steps.
func (s *Scene) SetBlendMode(n scenegraph.Node, mode BlendMode) {
	s.edit("SetBlendMode", n).BlendMode = mode
}

// SetGroups puts n, and all beneath it, into the groups whose bits are set. A camera leaves
// out what is in any group of its Without.
func (s *Scene) SetGroups(n scenegraph.Node, groups uint32) { s.edit("SetGroups", n).Groups = groups }

// SetRegion sets the part of a texture that fills n's bounds, in the units that your
// renderer takes. The default is from (0, 0) to (1, 1). It is not inherited, and a
// Min beyond its Max flips the picture.
func (s *Scene) SetRegion(n scenegraph.Node, region affine.Rect) {
	s.edit("SetRegion", n).Region = region
}

// SetLayer lifts n and all beneath it by so many layers, or with a negative number
// lowers them. Layers add up down the tree. A node is drawn over all in lower layers,
// wherever they are in the tree, and keeps its ancestors' transform, colour and clips.
func (s *Scene) SetLayer(n scenegraph.Node, layer int32) { s.edit("SetLayer", n).Layer = layer }

// SetClip confines the drawing and picking of n, and of all beneath it, to a box in
// n's own space. An empty box leaves nothing of them.
func (s *Scene) SetClip(n scenegraph.Node, local affine.Rect) {
	own := s.edit("SetClip", n)
	if own.Clip != local || !own.Clipped {
		s.damageSubtree(idOf(n))
	}
	own.Clip, own.Clipped = local, true
}

// RemoveClip undoes [Scene.SetClip].
func (s *Scene) RemoveClip(n scenegraph.Node) {
	s.editSubtree("RemoveClip", n, func(own *Style) bool {
		own.Clip = affine.Rect{}
		return replace(&own.Clipped, false)
	})
}

// edit returns n's style, for the caller to change.
func (s *Scene) edit(call string, n scenegraph.Node) *Style {
	s.checkNotEmitting(call)
	s.restyle(s.live(call, n))
	return s.styles.edit(n)
}

// editSubtree is edit for what changes the place or the order of all beneath n.
func (s *Scene) editSubtree(call string, n scenegraph.Node, changes func(*Style) bool) {
	if changes(s.edit(call, n)) {
		s.damageSubtree(idOf(n))
	}
}

// replace sets a field, and reports whether that has changed it.
func replace[T comparable](field *T, value T) bool {
	changed := *field != value
	*field = value
	return changed
}

func (s *Scene) restyle(id slot.ID) {
	s.grow()
	s.restyled.Add(int(id))
}
