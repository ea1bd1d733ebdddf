package render

import (
	"cmp"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

// NineSlice is a [Content] that stretches a node's region over its bounds, but keeps the size of the
// corners and the thickness of the edges, as for a panel or a button. Bounds too small for the borders shrink them.
type NineSlice struct {
	// Left, Top, Right and Bottom are the widths of the borders, in the region's units.
	Left, Top, Right, Bottom float32
	// Scale is how large a unit of the region's borders shows in the node's space. 0 counts as 1.
	Scale affine.Vec
}

// Emit gives out those of the nine pieces that have an area.
func (n NineSlice) Emit(_ scenegraph.Node, out *Emitter) {
	bounds, region := out.Bounds(), out.Region()
	xs := divide(bounds.Min.X, bounds.Max.X, n.Left, n.Right, cmp.Or(n.Scale.X, 1))
	ys := divide(bounds.Min.Y, bounds.Max.Y, n.Top, n.Bottom, cmp.Or(n.Scale.Y, 1))
	if scale, snapped := out.snappedScale(); snapped {
		snapCuts(&xs, scale.X)
		snapCuts(&ys, scale.Y)
	}
	us, vs := divide(region.Min.X, region.Max.X, n.Left, n.Right, 1), divide(region.Min.Y, region.Max.Y, n.Top, n.Bottom, 1)
	for row := range 3 {
		for column := range 3 {
			if xs[column] < xs[column+1] && ys[row] < ys[row+1] {
				out.Quad(
					affine.Rect{Min: affine.Vec{X: xs[column], Y: ys[row]}, Max: affine.Vec{X: xs[column+1], Y: ys[row+1]}},
					affine.Rect{Min: affine.Vec{X: us[column], Y: vs[row]}, Max: affine.Vec{X: us[column+1], Y: vs[row+1]}},
				)
			}
		}
	}
}

// divide returns both ends of a stretch, which may run backward, and where its borders end between them.
func divide(from, to, first, last, scale float32) [4]float32 {
	first, last = max(0, float32(first*scale)), max(0, float32(last*scale))
	if length := max(to-from, from-to); first+last > length {
		middle := from + float32((to-from)*(first/(first+last)))
		return [4]float32{from, middle, middle, to}
	}
	if to < from {
		first, last = -first, -last
	}
	return [4]float32{from, from + first, to - last, to}
}
