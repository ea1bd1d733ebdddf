package svg

import (
	"iter"
	"slices"
	"sync"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

// Drawing ties the nodes that were made for a file to its elements. It tells
// what the file said, whatever becomes of the nodes, and any number of goroutines
// may read it.
type Drawing struct {
	plan  *plan
	nodes []scenegraph.Node // by part

	indexNodes sync.Once
	byNode     map[scenegraph.Node]partIndex
}

// Root returns the node of the outermost <svg>. Its local transform takes the
// drawing's coordinates to the window's pixels.
func (d *Drawing) Root() scenegraph.Node { return d.nodes[0] }

// Size returns the width and the height that the drawing takes up in the window, in pixels.
func (d *Drawing) Size() affine.Vec { return d.plan.size }

// Corner returns where the top left corner of that area lies in the window. It is
// (0, 0) unless the outermost <svg> has a margin, or runs from right to left.
func (d *Drawing) Corner() affine.Vec { return d.plan.corner }

// Len returns the number of elements, which is the number of nodes that were added.
func (d *Drawing) Len() int { return len(d.nodes) }

// Warnings returns what was ignored or estimated, in the order of the lines. Past
// a hundred, only the first of each further kind is kept.
func (d *Drawing) Warnings() []Warning { return slices.Clone(d.plan.warnings) }

// Elements yields the elements in paint order, each group before its children.
func (d *Drawing) Elements() iter.Seq[Element] {
	return func(yield func(Element) bool) {
		for i := range partIndex(len(d.nodes)) {
			if !yield(Element{d, i}) {
				return
			}
		}
	}
}

// Element returns the element for which n was made, if it belongs to this drawing.
func (d *Drawing) Element(n scenegraph.Node) (Element, bool) {
	// Nodes that were added together mostly have consecutive indices, and need no map.
	if i := n.Index() - d.nodes[0].Index(); 0 <= i && i < len(d.nodes) && d.nodes[i] == n {
		return Element{d, partIndex(i)}, true
	}
	d.indexNodes.Do(func() {
		d.byNode = make(map[scenegraph.Node]partIndex, len(d.nodes))
		for i, n := range d.nodes {
			d.byNode[n] = partIndex(i)
		}
	})
	i, ok := d.byNode[n]
	if !ok {
		return Element{}, false
	}
	return Element{d, i}, true
}

// Find returns the first displayed element with an id. It returns a copy made by
// <use> only if the original is not displayed.
func (d *Drawing) Find(id string) (Element, bool) {
	i, ok := d.plan.find(id)
	if !ok {
		return Element{}, false
	}
	return Element{d, i}, true
}

// Copy adds the drawing, as the file has it, to g as the last child of parent. The
// copy has nodes of its own, and shares everything else.
func (d *Drawing) Copy(g *scenegraph.Graph, parent scenegraph.Node) *Drawing {
	checkAlive("Copy", g, parent)
	return d.plan.addTo(g, parent)
}
