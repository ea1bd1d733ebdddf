package style

import (
	"image/color"

	"github.com/downhill/downhill/internal/system/region"
	"github.com/downhill/downhill/svg/internal/outline"
	"github.com/downhill/downhill/svg/internal/value"
)

func (t *table) addStructure() {
	t.attribute("id", own(t, func(s *Style) *string { return &s.ID }).readBy(parseID).notCSS())
	t.both("display", own(t, func(s *Style) *Display { return &s.Display }).readBy(parseDisplay))
	t.both("visibility", inherited(t, func(s *Style) *bool { return &s.Hidden }).
		readBy(oneOf(map[string]bool{"visible": false, "hidden": true, "collapse": true})))

	conditional := []string{
		"a", "circle", "defs", "ellipse", "foreignObject", "g", "image", "line", "mask", "path", "pattern",
		"polygon", "polyline", "rect", "svg", "switch", "symbol", "text", "use",
	}
	t.attribute("systemLanguage", own(t, func(s *Style) *bool { return &s.Foreign }).readBy(parseLanguages).notCSS().on(conditional...))
	t.attribute("requiredExtensions", own(t, func(s *Style) *bool { return &s.Unsupported }).readBy(parseExtensions).notCSS().on(conditional...))

	href := own(t, func(s *Style) *Reference { return &s.Href }).readBy(parseReference).notCSS().on("use", "linearGradient", "radialGradient")
	t.attribute("href", href)
	t.attribute("xlink:href", href)
}

func (t *table) addFont() {
	size, monospace := inherited(t, func(s *Style) *fontSize { return &s.fontSize }), inherited(t, func(s *Style) *bool { return &s.monospace })
	t.both("font-size", size.readBy(parseFontSize))
	t.both("font-family", monospace.readBy(parseFontFamily))
	t.declare("font", size.readBy(partOf(parseFont, func(f font) fontSize { return f.size })))
	t.declare("font", monospace.readBy(partOf(parseFont, func(f font) bool { return f.monospace })))

	vertical := inherited(t, func(s *Style) *bool { return &s.Vertical }).readBy(quietly(oneOf(map[string]bool{
		"horizontal-tb": false, "lr": false, "lr-tb": false, "rl": false, "rl-tb": false,
		"vertical-rl": true, "vertical-lr": true, "sideways-rl": true, "sideways-lr": true, "tb": true, "tb-rl": true,
	})))
	t.both("writing-mode", vertical)
	t.declare("-webkit-writing-mode", vertical)
}

func (t *table) addTransforms() {
	transform := own(t, func(s *Style) **value.Transform { return &s.Transform })
	t.attribute("transform", transform.readBy(parseTransformAttribute).notCSS())
	t.declare("transform -webkit-transform", transform.readBy(withUnits(inContext(value.ParseTransform))))
	t.declare("translate", own(t, func(s *Style) **value.Transform { return &s.Translate }).readBy(withUnits(inContext(value.ParseTranslate))))
	t.declare("rotate", own(t, func(s *Style) **value.Transform { return &s.Rotate }).readBy(withUnits(inContext(value.ParseRotate))))
	t.declare("scale", own(t, func(s *Style) **value.Transform { return &s.Scale }).readBy(withUnits(inContext(value.ParseScale))))

	origin := own(t, func(s *Style) **value.Origin { return &s.Origin })
	t.attribute("transform-origin", origin.readBy(pointer(inContext(value.ParseOrigin))))
	t.declare("transform-origin -webkit-transform-origin", origin.readBy(pointer(withUnits(inContext(value.ParseOrigin)))))
	t.declare("transform-box", own(t, func(s *Style) *Box { return &s.Box }).readBy(oneOf(map[string]Box{
		"view-box": ViewBox, "fill-box": FillBox, "content-box": FillBox, "stroke-box": StrokeBox, "border-box": StrokeBox,
	})))
}

func (t *table) addGeometry() {
	coordinate := func(at func(*Style) *value.Length) property { return own(t, at).readBy(unitless(parseLength)) }
	t.geometric("x", coordinate(func(s *Style) *value.Length { return &s.X }).on("rect", "image", "foreignObject", "use", "svg"))
	t.geometric("y", coordinate(func(s *Style) *value.Length { return &s.Y }).on("rect", "image", "foreignObject", "use", "svg"))
	t.geometric("cx", coordinate(func(s *Style) *value.Length { return &s.CX }).on("circle", "ellipse"))
	t.geometric("cy", coordinate(func(s *Style) *value.Length { return &s.CY }).on("circle", "ellipse"))
	t.attribute("x1", coordinate(func(s *Style) *value.Length { return &s.X1 }).plain().on("line"))
	t.attribute("y1", coordinate(func(s *Style) *value.Length { return &s.Y1 }).plain().on("line"))
	t.attribute("x2", coordinate(func(s *Style) *value.Length { return &s.X2 }).plain().on("line"))
	t.attribute("y2", coordinate(func(s *Style) *value.Length { return &s.Y2 }).plain().on("line"))

	t.geometric("r", own(t, func(s *Style) *value.Length { return &s.R }).readBy(unitless(parseSize)).on("circle"))
	rx, ry := own(t, func(s *Style) *Extent { return &s.RX }), own(t, func(s *Style) *Extent { return &s.RY })
	t.declare("rx", rx.readBy(unitless(parseExtent)))
	t.declare("ry", ry.readBy(unitless(parseExtent)))
	t.attribute("rx", rx.readBy(parseRadiusAttribute).plain().on("rect", "ellipse"))
	t.attribute("ry", ry.readBy(parseRadiusAttribute).plain().on("rect", "ellipse"))
	logical := own(t, func(s *Style) *bool { return &s.LogicalSize }).readBy(otherThan()).plain()
	size := func(name, logicalNames string, f field[Extent]) {
		t.geometric(name, f.readBy(parseExtent).on("rect", "image", "foreignObject"))
		t.declare(logicalNames, f.readBy(parseLogicalSize))
		t.declare(logicalNames, logical)
	}
	size("width", "inline-size -webkit-logical-width", own(t, func(s *Style) *Extent { return &s.Width }))
	size("height", "block-size -webkit-logical-height", own(t, func(s *Style) *Extent { return &s.Height }))

	t.attribute("points", own(t, func(s *Style) **outline.Shape { return &s.Points }).readBy(shape(outline.Polyline)).notCSS().on("polyline", "polygon"))
	path := own(t, func(s *Style) **outline.Shape { return &s.Path })
	t.attribute("d", path.readBy(parsePathAttribute).notCSS().on("path"))
	t.declare("d", path.readBy(parsePathProperty))
}

func (t *table) addFrames() {
	t.attribute("x", own(t, func(s *Style) *value.Length { return &s.FrameX }).readBy(parseLength).plain().on("svg", "symbol"))
	t.attribute("y", own(t, func(s *Style) *value.Length { return &s.FrameY }).readBy(parseLength).plain().on("svg", "symbol"))
	width := own(t, func(s *Style) *Extent { return &s.FrameWidth })
	height := own(t, func(s *Style) *Extent { return &s.FrameHeight })
	t.attribute("width", width.readBy(parseFrameExtent).plain().on("svg", "symbol"))
	t.attribute("height", height.readBy(parseFrameExtent).plain().on("svg", "symbol"))
	t.attribute("width", width.readBy(parseUseExtent).plain().on("use"))
	t.attribute("height", height.readBy(parseUseExtent).plain().on("use"))
	t.attribute("viewBox", own(t, func(s *Style) *value.ViewBox { return &s.ViewBox }).readBy(inContext(value.ParseViewBox)).notCSS().on("svg", "symbol"))
	t.attribute("preserveAspectRatio", own(t, func(s *Style) *value.Fit { return &s.Fit }).readBy(inContext(value.ParseFit)).notCSS().on("svg", "symbol"))
	t.both("overflow", own(t, func(s *Style) *bool { return &s.Overflows }).
		readBy(oneOf(map[string]bool{"visible": true, "auto": true, "hidden": false, "scroll": false, "clip": false})))
}

func (t *table) addPaint() {
	t.both("color", inherited(t, func(s *Style) *color.NRGBA { return &s.Color }).readBy(parseColor))
	t.both("fill", inherited(t, func(s *Style) *Paint { return &s.Fill }).readBy(parsePaint))
	t.both("stroke", inherited(t, func(s *Style) *Paint { return &s.Stroke }).readBy(parsePaint))
	t.both("stop-color", own(t, func(s *Style) *Paint { return &s.StopColor }).readBy(parsePaint))
	t.both("opacity", own(t, func(s *Style) *float64 { return &s.Opacity }).readBy(parseOpacity))
	t.both("fill-opacity", inherited(t, func(s *Style) *float64 { return &s.FillOpacity }).readBy(parseOpacity))
	t.both("stroke-opacity", inherited(t, func(s *Style) *float64 { return &s.StrokeOpacity }).readBy(parseOpacity))
	t.both("stop-opacity", own(t, func(s *Style) *float64 { return &s.StopOpacity }).readBy(parseOpacity))
	t.both("fill-rule", inherited(t, func(s *Style) *bool { return &s.EvenOdd }).
		readBy(oneOf(map[string]bool{"nonzero": false, "evenodd": true})))
	t.both("stroke-width", inherited(t, func(s *Style) *value.Length { return &s.StrokeWidth }).readBy(unitless(parseSize)))
	t.both("stroke-miterlimit", inherited(t, func(s *Style) *float64 { return &s.MiterLimit }).readBy(parseMiterLimit))
	t.both("stroke-linecap", inherited(t, func(s *Style) *region.Cap { return &s.Cap }).
		readBy(oneOf(map[string]region.Cap{"butt": region.ButtCap, "round": region.RoundCap, "square": region.SquareCap})))
	t.both("stroke-linejoin", inherited(t, func(s *Style) *region.Join { return &s.Join }).
		readBy(oneOf(map[string]region.Join{"miter": region.MiterJoin, "round": region.RoundJoin, "bevel": region.BevelJoin})))
}

// addEffects adds the properties of which we note only whether they are in use.
func (t *table) addEffects() {
	t.both("stroke-dasharray", inherited(t, func(s *Style) *bool { return &s.Dashed }).readBy(otherThan("none", "0")))
	t.both("paint-order", inherited(t, func(s *Style) *bool { return &s.StrokeFirst }).readBy(parsePaintOrder))
	for i, name := range []string{"marker-start", "marker-mid", "marker-end"} {
		marker := inherited(t, func(s *Style) *bool { return &s.Markers[i] }).readBy(otherThan("none"))
		t.both(name, marker)
		t.declare("marker", marker)
	}
	t.both("clip-path", own(t, func(s *Style) *bool { return &s.Clipped }).readBy(otherThan("none")))
	t.both("mask", own(t, func(s *Style) *bool { return &s.Masked }).readBy(otherThan("none")))
	t.both("filter", own(t, func(s *Style) *bool { return &s.Filtered }).readBy(otherThan("none")))
	t.both("vector-effect", own(t, func(s *Style) *bool { return &s.NonScalingStroke }).
		readBy(quietly(oneOf(map[string]bool{"none": false, "non-scaling-stroke": true}))))
	t.declare("mix-blend-mode", own(t, func(s *Style) *bool { return &s.Blended }).readBy(otherThan("normal")))
}
