package render

import (
	"errors"
	"fmt"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/engine/posing"
	"github.com/downhill/downhill/internal/system/wide"
	"github.com/downhill/downhill/scenegraph"
)

// Triangles is a textured mesh that a node can show in place of a quad. It never changes, so
// any number of nodes and scenes can share one.
type Triangles struct {
	points, uvs []affine.Vec
	indices     []uint32
	box         affine.Rect
}

// NewTriangles copies a mesh. The points lie in a node's own space. Each has a place in the
// node's region, from (0, 0) at its Min to (1, 1) at its Max. Every three indices make a triangle.
func NewTriangles(points, uvs []affine.Vec, indices []uint32) (*Triangles, error) {
	if err := checkTriangles(points, uvs, indices); err != nil {
		return nil, fmt.Errorf("render: NewTriangles: %w", err)
	}
	return &Triangles{slices.Clone(points), slices.Clone(uvs), slices.Clone(indices), posing.Kernel{}.Box(points)}, nil
}

func checkTriangles(points, uvs []affine.Vec, indices []uint32) error {
	switch {
	case len(uvs) != len(points):
		return fmt.Errorf("there are %d points, but %d places in the region", len(points), len(uvs))
	case len(indices) == 0:
		return errors.New("there are no indices")
	case len(indices)%3 != 0:
		return fmt.Errorf("%d indices make no whole triangles", len(indices))
	case uint64(slices.Max(indices)) >= uint64(len(points)):
		return fmt.Errorf("index %d names none of the %d points", slices.Max(indices), len(points))
	}
	return nil
}

// AppendUVs appends the place of each point in a node's region.
func (t *Triangles) AppendUVs(dst []affine.Vec) []affine.Vec { return append(dst, t.uvs...) }

// AppendIndices appends three indices of points for each triangle.
func (t *Triangles) AppendIndices(dst []uint32) []uint32 { return append(dst, t.indices...) }

// SetTriangles has n drawn and picked as a mesh, and sets its bounds to the box around that.
// Smaller bounds that you set afterwards hide nothing of it. With nil, n is a quad again, and keeps its bounds.
func (s *Scene) SetTriangles(n scenegraph.Node, triangles *Triangles) {
	s.edit("SetTriangles", n)
	if triangles != nil && triangles.indices == nil {
		panic("render: SetTriangles: the Triangles were not made by NewTriangles")
	}
	s.setSurface(n, triangles, nil)
	if triangles != nil {
		s.graph.SetBounds(n, triangles.box)
	}
}

// Triangles returns what [Scene.SetTriangles] set, or nil.
func (s *Scene) Triangles(n scenegraph.Node) *Triangles {
	s.live("Triangles", n)
	if own := s.surfaces.of(n); own != nil {
		return own.triangles
	}
	return nil
}

// SetPoints deforms n's triangles, for n alone, and sets its bounds to the box around them. It
// copies the points, and panics unless n has triangles with as many. They are not blended between steps.
func (s *Scene) SetPoints(n scenegraph.Node, points []affine.Vec) {
	s.live("SetPoints", n)
	own := s.surfaces.of(n)
	if own == nil {
		panic(fmt.Sprintf("render: SetPoints: node %v has no triangles", n))
	}
	if len(points) != len(own.triangles.points) {
		panic(fmt.Sprintf("render: SetPoints: %d points for triangles that have %d", len(points), len(own.triangles.points)))
	}
	own.deformed = append(own.deformed[:0], points...)
	own.box, own.measured = s.boxOf(points), true
	s.graph.SetBounds(n, own.box)
	s.overhangs.checked++ // These bounds need no look.
}

func (s *Scene) boxOf(points []affine.Vec) affine.Rect {
	return posing.For(s.nodes.Kernel()).Box(points)
}

// AppendPoints appends the points of n's triangles as they are deformed now, if it has any.
func (s *Scene) AppendPoints(dst []affine.Vec, n scenegraph.Node) []affine.Vec {
	s.live("AppendPoints", n)
	if own := s.surfaces.of(n); own != nil {
		return append(dst, own.points()...)
	}
	return dst
}

// surface is the triangles of one node.
type surface struct {
	node      scenegraph.Node
	triangles *Triangles
	deformed  []affine.Vec // empty until the points are set
	box       affine.Rect  // around the points, once they are measured
	measured  bool
}

func (f *surface) points() []affine.Vec {
	if len(f.deformed) > 0 {
		return f.deformed
	}
	return f.triangles.points
}

func (f *surface) triangle(i int) (corners [3]wide.Point) {
	for j, index := range f.triangles.indices[3*i:][:3] {
		p := f.points()[index]
		corners[j] = wide.PointOf(p)
	}
	return corners
}

// holds reports whether a point lies in a triangle that has an area, or on its edge.
func (f *surface) holds(local affine.Vec) bool {
	x, y := float64(local.X), float64(local.Y)
	for i := range len(f.triangles.indices) / 3 {
		corners, left, right := f.triangle(i), false, false
		for j, from := range corners {
			to := corners[(j+1)%3]
			side := float64((from.X-x)*(to.Y-y)) - float64((from.Y-y)*(to.X-x))
			left, right = left || side > 0, right || side < 0
		}
		if left != right {
			return true
		}
	}
	return false
}

// surfaces holds them without gaps. Those beyond the list's length keep their memory for the next.
type surfaces struct {
	list   []surface
	places []int32 // by ID: the place in list, if the surface there is of a node with that ID
}

func (t *surfaces) withID(n scenegraph.Node) *surface {
	if id := idOf(n); int(id) < len(t.places) && int(t.places[id]) < len(t.list) && idOf(t.list[t.places[id]].node) == id {
		return &t.list[t.places[id]]
	}
	return nil
}

func (t *surfaces) of(n scenegraph.Node) *surface {
	if own := t.withID(n); own != nil && own.node == n {
		return own
	}
	return nil
}

func (t *surfaces) set(n scenegraph.Node, triangles *Triangles, deformed []affine.Vec) {
	own := t.withID(n)
	if own == nil {
		t.places = grow.AtLeast(t.places, int(idOf(n))+1)
		t.places[idOf(n)] = int32(len(t.list))
		t.list = slices.Grow(t.list, 1)[:len(t.list)+1]
		own = &t.list[len(t.list)-1]
	}
	*own = surface{node: n, triangles: triangles, deformed: append(own.deformed[:0], deformed...)}
}

func (t *surfaces) remove(n scenegraph.Node) {
	if own := t.of(n); own != nil {
		last := &t.list[len(t.list)-1]
		t.places[idOf(last.node)] = t.places[idOf(n)]
		*own, *last = *last, surface{deformed: own.deformed}
		t.list = t.list[:len(t.list)-1]
	}
}

func (t *surfaces) copyTo(other *surfaces) {
	for i := range other.list {
		other.list[i].triangles = nil
	}
	other.list = other.list[:0]
	for i := range t.list {
		other.set(t.list[i].node, t.list[i].triangles, t.list[i].deformed)
	}
}

// setSurface needs a node that has a style.
func (s *Scene) setSurface(n scenegraph.Node, triangles *Triangles, deformed []affine.Vec) {
	if triangles == nil && s.surfaces.of(n) == nil {
		return
	}
	s.restyle(idOf(n))
	s.damage.touch(s, idOf(n))
	if triangles == nil {
		s.surfaces.remove(n)
	} else {
		s.surfaces.set(n, triangles, deformed)
		s.overhangs.suspect(idOf(n))
		s.unreported = true
	}
}
