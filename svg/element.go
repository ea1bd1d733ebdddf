package svg

import (
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

// Element is a displayed element of a [Drawing]. Each copy that a <use> makes is
// an Element of its own. The zero Element is no element, and has no usable methods.
type Element struct {
	drawing *Drawing
	index   partIndex
}

func (e Element) part() *part { return e.drawing.plan.at(e.index) }

// Node returns the element's node. Its local transform includes a <use>'s x and y
// and a viewport's viewBox, and it is invisible if the element has visibility: hidden.
func (e Element) Node() scenegraph.Node { return e.drawing.nodes[e.index] }

// ID returns the id attribute, or "".
func (e Element) ID() string { return e.part().id }

// Tag returns the element's name without a prefix, such as "path".
func (e Element) Tag() string { return tagNames[e.part().tag] }

// IsGroup reports whether the element only holds others: svg, symbol, g, a, switch or use.
func (e Element) IsGroup() bool { return e.part().tag.isGroup() }

// Index returns the element's number in document order, over all elements of any
// namespace, displayed or not. The root is 0.
func (e Element) Index() int { return int(e.part().source) }

// Via returns the [Element.Index] of each <use> through which the element is reached, outermost first.
func (e Element) Via() []int {
	var via []int
	for plan, i := e.drawing.plan, e.part().via; i != noPart; i = plan.at(i).via {
		via = append(via, int(plan.at(i).source))
	}
	slices.Reverse(via)
	return via
}

// Bounds returns the element's exact bounds in its own coordinates, without the
// stroke. Those of its node hold the stroke too, with room for the longest miter. It returns false
// for a group, which has none of its own, and where they cannot be known: for text,
// and for an image without both width and height.
func (e Element) Bounds() (affine.Rect, bool) {
	if p := e.part(); p.bounded {
		return p.shape.Bounds, true
	}
	return affine.Rect{}, false
}

// Clip returns the rectangle, in the element's own coordinates, to which an
// svg or a symbol clips what it holds.
func (e Element) Clip() (affine.Rect, bool) {
	if p := e.part(); p.clips {
		return p.shape.Bounds, true
	}
	return affine.Rect{}, false
}

// Opacity returns the element's own opacity, from 0 to 1, which covers all that it holds.
func (e Element) Opacity() float32 { return e.part().opacity }

// Fill returns how the inside of a shape is painted.
func (e Element) Fill() Fill { return e.part().fill }

// Stroke returns how the outline of a shape is painted.
func (e Element) Stroke() Stroke { return e.part().stroke }

// Omitted names what the element uses that [Element.Outline], [Element.Fill] and
// [Element.Stroke] do not describe: any of "text", "image", "foreignObject",
// "gradient", "pattern", "clip-path", "mask", "filter", "marker", "stroke-dasharray",
// "paint-order", "vector-effect" and "mix-blend-mode".
func (e Element) Omitted() []string {
	var names []string
	for bit, name := range featureNames {
		if e.part().omitted&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return names
}
