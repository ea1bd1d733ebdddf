package render

import (
	"cmp"
	"math"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/system/wide"
)

// model answers by brute force, from the graph's public face and the styles as they were set.
type model struct {
	*stage
	own      map[node]Style
	byWidth  map[node]bool // parents that sort with compareWidths
	meshes   map[node]modelMesh
	position func(node) affine.Matrix
}

type modelMesh struct {
	triangles *Triangles
	points    []affine.Vec
}

type modelItem struct {
	Item
	points  []affine.Vec
	layer   int32
	clips   []node
	scissor affine.Rect
}

func (m *model) style(n node) Style {
	if style, ok := m.own[n]; ok {
		return style
	}
	return defaultStyle
}

func (m *model) compareWidths(a, b node) int {
	width := func(n node) float32 {
		bounds, _ := m.g.Bounds(n)
		return bounds.Size().X
	}
	return cmp.Compare(width(a), width(b))
}

func (m *model) children(parent node) []node {
	children := slices.Collect(m.g.Children(parent))
	if m.byWidth[parent] {
		slices.SortStableFunc(children, m.compareWidths)
	} else if m.style(parent).YSort {
		slices.SortStableFunc(children, func(a, b node) int { return cmp.Compare(m.g.Position(a).Y, m.g.Position(b).Y) })
	}
	return children
}

// viewOf returns the matrix from n's world to the screen, for a camera without an anchor.
func (m *model) viewOf(n node) affine.Matrix {
	for camera := m.camera; n != (node{}); n = m.g.Parent(n) {
		if style := m.style(n); style.ScreenSpace {
			return affine.Translate(camera.Viewport.Min)
		} else if style.Scrolled {
			half := camera.Viewport.Size().Mul(0.5)
			away := camera.Center.Sub(half)
			camera.Center = half.Add(vec(float32(style.Scroll.X*away.X), float32(style.Scroll.Y*away.Y)))
			return camera.Matrix()
		}
	}
	return m.camera.Matrix()
}

// withCapes returns n after all that is drawn behind it.
func (m *model) withCapes(n node) (order []node) {
	for _, child := range m.children(n) {
		if m.style(child).BehindParent {
			order = append(order, m.order(child)...)
		}
	}
	return append(order, n)
}

// order returns n and all beneath it from back to front, but for layers.
func (m *model) order(n node) []node {
	order := m.withCapes(n)
	if !m.style(n).YSort {
		for _, child := range m.children(n) {
			if !m.style(child).BehindParent {
				order = append(order, m.order(child)...)
			}
		}
		return order
	}
	type member struct {
		y     float32
		order []node
	}
	var members []member
	var collect func(group node, toSorter affine.Matrix)
	collect = func(group node, toSorter affine.Matrix) {
		for child := range m.g.Children(group) {
			switch style, y := m.style(child), toSorter.Apply(m.g.Position(child)).Y; {
			case style.BehindParent:
			case style.SortThrough:
				members = append(members, member{y, m.withCapes(child)})
				collect(child, toSorter.Mul(m.g.Local(child)))
			default:
				members = append(members, member{y, m.order(child)})
			}
		}
	}
	collect(n, affine.Identity())
	slices.SortStableFunc(members, func(a, b member) int { return cmp.Compare(a.y, b.y) })
	for _, each := range members {
		order = append(order, each.order...)
	}
	return order
}

// everything returns all that is drawn, in view or not, from back to front.
func (m *model) everything() (items []modelItem) {
	drawn := map[node]modelItem{}
	var visit func(n node, it modelItem)
	visit = func(n node, it modelItem) {
		style := m.style(n)
		if !m.g.Visible(n) || style.Groups&m.camera.Without != 0 {
			return
		}
		it.Node, it.Matrix, it.Region, it.Texture, it.BlendMode = n, m.position(n), style.Region, style.Texture, style.BlendMode
		it.Triangles, it.points = m.meshes[n].triangles, m.meshes[n].points
		it.Alpha, it.layer = it.Alpha*style.Alpha, it.layer+style.Layer
		it.Tint = Tint{it.Tint.R * style.Tint.R, it.Tint.G * style.Tint.G, it.Tint.B * style.Tint.B}
		if style.Clipped {
			it.clips = append(slices.Clone(it.clips), n)
			it.scissor = it.scissor.Intersect(it.Matrix.ApplyRect(style.Clip))
		}
		var bounded bool
		it.Bounds, bounded = m.g.Bounds(n)
		if bounded && n != m.g.Root() {
			own := it
			if style.OwnColored {
				own.Tint = Tint{it.Tint.R * style.OwnTint.R, it.Tint.G * style.OwnTint.G, it.Tint.B * style.OwnTint.B}
				own.Alpha *= style.OwnAlpha
			}
			drawn[n] = own
		}
		for child := range m.g.Children(n) {
			visit(child, it)
		}
	}
	visit(m.root, modelItem{Item: Item{Alpha: 1, Tint: white}, scissor: m.camera.Viewport})
	for _, n := range m.order(m.root) {
		if it, ok := drawn[n]; ok {
			items = append(items, it)
		}
	}
	slices.SortStableFunc(items, func(a, b modelItem) int { return cmp.Compare(a.layer, b.layer) })
	return items
}

// vertices returns an item's corners, or its points, and the indices of its triangles.
func (it *modelItem) vertices() (local, uvs []affine.Vec, indices []uint32) {
	if it.Triangles != nil {
		return it.points, it.Triangles.AppendUVs(nil), it.Triangles.AppendIndices(nil)
	}
	b := it.Bounds
	return []affine.Vec{b.Min, vec(b.Max.X, b.Min.Y), b.Max, vec(b.Min.X, b.Max.Y)},
		[]affine.Vec{vec(0, 0), vec(1, 0), vec(1, 1), vec(0, 1)}, []uint32{0, 1, 2, 0, 2, 3}
}

func (it *modelItem) screenBox() affine.Rect {
	return it.Matrix.ApplyRect(it.Bounds).Intersect(it.scissor)
}

func (m *model) inView() []modelItem {
	return slices.DeleteFunc(m.everything(), func(it modelItem) bool { return it.screenBox().Empty() })
}

// halfPlane is the points with x·p.x + y·p.y ≥ least, where (x, y) has length 1.
type halfPlane struct{ x, y, least float64 }

func sidesOf(r affine.Rect, m affine.Matrix) (sides []halfPlane) {
	forth := wide.MatrixOf(m)
	back, _ := forth.Inverse()
	add := func(x, y, least float64) {
		length := math.Hypot(x, y)
		sides = append(sides, halfPlane{x / length, y / length, least / length})
	}
	add(back.A, back.C, float64(r.Min.X)-back.TX)
	add(back.B, back.D, float64(r.Min.Y)-back.TY)
	add(-back.A, -back.C, back.TX-float64(r.Max.X))
	add(-back.B, -back.D, back.TY-float64(r.Max.Y))
	return sides
}

// meets reports whether an item shares a point with a box on the screen once all its
// sides have moved out by slack. If it does, a crossing of two sides is such a point.
func (m *model) meets(it *modelItem, screen affine.Rect, slack float64, more ...halfPlane) bool {
	if !it.Matrix.ApplyRect(it.Bounds).Overlaps(affine.Rect{Min: screen.Min.Sub(vec(1, 1)), Max: screen.Max.Add(vec(1, 1))}) {
		return false
	}
	sides := slices.Concat(sidesOf(it.Bounds, it.Matrix), sidesOf(m.camera.Viewport, affine.Identity()), more)
	for _, n := range it.clips {
		sides = append(sides, sidesOf(m.style(n).Clip, m.position(n))...)
	}
	for i := range sides {
		sides[i].least -= slack
	}
	sides = append(sides, sidesOf(screen, affine.Identity())...)
	for i, a := range sides {
		for _, b := range sides[:i] {
			det := a.x*b.y - a.y*b.x
			x, y := (a.least*b.y-a.y*b.least)/det, (a.x*b.least-a.least*b.x)/det
			if !slices.ContainsFunc(sides, func(c halfPlane) bool { return !(c.x*x+c.y*y >= c.least-1e-7) }) {
				return true
			}
		}
	}
	return false
}

// isHit is meets for the triangles of an item that has any.
func (m *model) isHit(it *modelItem, screen affine.Rect, slack float64) bool {
	if it.Triangles == nil {
		return m.meets(it, screen, slack)
	}
	toScreen := wide.MatrixOf(it.Matrix)
	for corners := range slices.Chunk(it.Triangles.AppendIndices(nil), 3) {
		at := func(i int) wide.Point {
			p := it.points[corners[i%3]]
			return toScreen.Apply(wide.PointOf(p))
		}
		var sides []halfPlane
		for i := range 3 {
			a, b, c := at(i), at(i+1), at(i+2)
			x, y := a.Y-b.Y, b.X-a.X
			inward := math.Copysign(math.Hypot(x, y), x*(c.X-a.X)+y*(c.Y-a.Y))
			sides = append(sides, halfPlane{x / inward, y / inward, (x*a.X + y*a.Y) / inward})
		}
		if m.meets(it, screen, slack, sides...) {
			return true
		}
	}
	return false
}
