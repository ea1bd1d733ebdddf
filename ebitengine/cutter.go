package ebitengine

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/render"
)

// cutter cuts triangles to turned clips. Unlike a mask, that needs no image in between, so
// each blend mode still meets what lies behind the clip.
type cutter struct {
	sides         []side
	polygon, next []ebiten.Vertex
	spare         triangles
}

// side is one edge of a clip on the screen. Inside it, x·X + y·Y + offset is not negative.
type side struct{ x, y, offset float64 }

func (s side) depth(v *ebiten.Vertex) float64 {
	return float64(s.x*float64(v.DstX)) + float64(s.y*float64(v.DstY)) + s.offset
}

// cut replaces triangles with what a clip and those around it leave of them, besides the scissor.
func (c *cutter) cut(t *triangles, clips []render.Clip, clip int) {
	if clips[clip].Exact {
		return
	}
	c.sides = c.sides[:0]
	for ; !clips[clip].Exact; clip = clips[clip].Outer {
		if !c.addSides(clips[clip].Box, clips[clip].Matrix) {
			t.clear()
			return
		}
	}
	vertices, indices, left := t.vertices, t.indices, c.spare
	left.clear()
	for i := 0; i+2 < len(indices); i += 3 {
		c.polygon = append(c.polygon[:0], vertices[indices[i]], vertices[indices[i+1]], vertices[indices[i+2]])
		for _, s := range c.sides {
			c.cutPolygon(s)
		}
		first := uint32(len(left.vertices))
		for corner := 2; corner < len(c.polygon); corner++ {
			left.indices = append(left.indices, first, first+uint32(corner)-1, first+uint32(corner))
		}
		left.vertices = append(left.vertices, c.polygon...)
	}
	*t, c.spare = left, *t
}

// addSides reports false if the clip is flat, and so leaves nothing.
func (c *cutter) addSides(box affine.Rect, toScreen affine.Matrix) bool {
	m, ok := toScreen.Inverse()
	a, b, cc, d := float64(m.A), float64(m.B), float64(m.C), float64(m.D)
	// The inverse's own offset would have lost digits to float32.
	tx := -float64(a*float64(toScreen.TX)) - float64(cc*float64(toScreen.TY))
	ty := -float64(b*float64(toScreen.TX)) - float64(d*float64(toScreen.TY))
	c.sides = append(c.sides,
		side{a, cc, tx - float64(box.Min.X)}, side{-a, -cc, float64(box.Max.X) - tx},
		side{b, d, ty - float64(box.Min.Y)}, side{-b, -d, float64(box.Max.Y) - ty})
	return ok
}

func (c *cutter) cutPolygon(s side) {
	c.next = c.next[:0]
	for i := range c.polygon {
		from, to := &c.polygon[i], &c.polygon[(i+1)%len(c.polygon)]
		here, there := s.depth(from), s.depth(to)
		// Going from the inside out, two triangles that share an edge cut it at the same bits.
		switch {
		case here >= 0 && there < 0:
			c.next = append(c.next, *from, between(from, to, here/(here-there)))
		case here >= 0:
			c.next = append(c.next, *from)
		case there >= 0:
			c.next = append(c.next, between(to, from, there/(there-here)))
		}
	}
	c.polygon, c.next = c.next, c.polygon
}

// between leaves the colour as it is, since all of a piece's vertices have the same.
func between(from, to *ebiten.Vertex, share float64) ebiten.Vertex {
	mix := func(a, b float32) float32 { return float32(float64(a) + float64(share*(float64(b)-float64(a)))) }
	v := *from
	v.DstX, v.DstY = mix(from.DstX, to.DstX), mix(from.DstY, to.DstY)
	v.SrcX, v.SrcY = mix(from.SrcX, to.SrcX), mix(from.SrcY, to.SrcY)
	v.Custom0, v.Custom1 = mix(from.Custom0, to.Custom0), mix(from.Custom1, to.Custom1)
	v.Custom2, v.Custom3 = mix(from.Custom2, to.Custom2), mix(from.Custom3, to.Custom3)
	return v
}
