// Package style works out each element's properties from its attributes, its
// style attribute, the style sheets and its parent.
package style

import (
	"image/color"

	"github.com/downhill/downhill/internal/system/region"
	"github.com/downhill/downhill/svg/internal/outline"
	"github.com/downhill/downhill/svg/internal/value"
	"github.com/downhill/downhill/svg/internal/xmltree"
)

// Style is all that is known of one element.
type Style struct {
	Inherited
	Own
	Layout
}

// Inherited are the properties that pass to children.
type Inherited struct {
	Color                      color.NRGBA
	Fill, Stroke               Paint
	FillOpacity, StrokeOpacity float64
	StrokeWidth                value.Length
	MiterLimit                 float64
	Cap                        region.Cap
	Join                       region.Join
	EvenOdd, Hidden            bool
	Dashed, StrokeFirst        bool
	Markers                    [3]bool
	Vertical                   bool // the writing mode

	fontSize  fontSize
	monospace bool
	rootEm    float64
}

// Own are the properties and attributes that do not pass to children.
type Own struct {
	ID      string
	Display Display
	Opacity float64
	// Foreign and Unsupported say that systemLanguage or requiredExtensions rules the element out.
	Foreign, Unsupported bool
	Href                 Reference

	Transform, Translate, Rotate, Scale *value.Transform
	Origin                              *value.Origin
	Box                                 Box

	X, Y, CX, CY, X1, Y1, X2, Y2, R value.Length
	Width, Height, RX, RY           Extent
	Path, Points                    *outline.Shape

	// The frame is given by attributes alone; CSS does not reach it.
	FrameX, FrameY          value.Length
	FrameWidth, FrameHeight Extent
	ViewBox                 value.ViewBox
	Fit                     value.Fit
	Overflows               bool

	// LogicalSize says that Width or Height may stem from inline-size or block-size.
	LogicalSize bool

	Clipped, Masked, Filtered, Blended, NonScalingStroke bool

	StopColor   Paint
	StopOpacity float64
}

// Display says whether an element is drawn.
type Display uint8

// The values of display that differ in SVG.
const (
	Shown Display = iota
	None
	Contents
)

// Box is what transform-origin and a transform's percentages refer to.
type Box uint8

// The values of transform-box.
const (
	ViewBox Box = iota
	FillBox
	StrokeBox
)

// Extent is a length that may be "auto", or not given at all.
type Extent struct {
	value.Length
	Known, Auto bool
	// Reverted says that the browser's own value counts, and not the attribute.
	Reverted bool
}

// Or returns the extent's length, or fallback if it has none.
func (e Extent) Or(fallback value.Length) value.Length {
	if e.Known {
		return e.Length
	}
	return fallback
}

// Reference is a link to an element.
type Reference struct {
	URL    string
	Target xmltree.ID // [xmltree.NoID] if there is none in this file
}

// Paint is the value of fill or stroke.
type Paint struct {
	Color   color.NRGBA
	Present bool // it is not "none"
	Current bool // the colour is that of the property color
	// Server is a gradient or a pattern, or 0, which is the root. Color is then the fallback.
	Server xmltree.ID
}

var black = color.NRGBA{A: 0xff}

// unstyled is the style of an element about which nothing is said.
var unstyled = Style{
	Inherited: Inherited{
		Color: black, Fill: Paint{Color: black, Present: true}, FillOpacity: 1, StrokeOpacity: 1,
		StrokeWidth: value.Length{Px: 1}, MiterLimit: 4,
		fontSize: fontSize{Length: value.Length{Px: medium.usual}, keyword: &medium}, rootEm: medium.usual,
	},
	Own: Own{Opacity: 1, Href: Reference{Target: xmltree.NoID}, StopColor: Paint{Color: black}, StopOpacity: 1},
}

var centre = value.Origin{X: value.Length{Fraction: 0.5}, Y: value.Length{Fraction: 0.5}}

// initial holds CSS's initial values. For a few properties a browser gives SVG elements others.
var initial = func() Style {
	s := unstyled
	s.Origin, s.Overflows = &centre, true
	s.Width.Auto, s.Height.Auto = true, true
	return s
}()

// reverted holds what the keyword revert gives.
var reverted = func() Style {
	s := unstyled
	s.Width.Reverted, s.Height.Reverted = true, true
	return s
}()

// Initial returns the style from which the root inherits.
func Initial() *Style {
	s := initial
	return &s
}

// Plain returns the colour of p, leaving a server aside.
func (s *Style) Plain(p Paint) color.NRGBA {
	if p.Current {
		return s.Color
	}
	return p.Color
}
