package main

import (
	"github.com/downhill/downhill/internal/engine/draw"
	"github.com/downhill/downhill/internal/engine/kernel"
	. "github.com/downhill/downhill/internal/engine/kernel/gen/vec"
)

var drawRoutines = []Routine{
	{Name: "quadsOfPiecesVector", Describe: quadsOfPieces},
	{Name: "quadsOfCellsVector", Describe: quadsOfCells},
}

// cursor walks a draw.Strided.
type cursor struct {
	column Ptr
	at     Var[Ptr]
}

func cursorOf(column Ptr) cursor { return cursor{column, NewVar(column.Field("First").Deref())} }

func (c cursor) advance() { c.at.Set(bytesAfter(c.at.Get(), c.column.Field("Stride").Int())) }

func bytesAfter(p Ptr, bytes Int) Ptr { return As[byte](p).Add(bytes) }

// pairAt repeats two numbers that lie a step apart.
func pairAt(first Ptr, step Int) Vec {
	return Blend(first.Splat(), bytesAfter(first, step).Splat(), 0b10101010)
}

// opposed loads a box as the ends of its first edge, x0 y0 x1 ·, and of its third, x1 y1 x0 ·.
func opposed(box Ptr) (edges, ordered Vec) {
	sides := box.LoadRepeated(4)
	swapped := sides.Swizzle(2, 3, 0, 1)
	return Blend(sides, swapped, 0xf0), sides.LessOrEqual(swapped)
}

// pointMatrix is a matrix for vectors of points, each an x and a y.
type pointMatrix struct{ diagonal, across, offset Vec }

func loadPointMatrix(m Ptr) pointMatrix {
	linear := m.LoadRepeated(4)
	return pointMatrix{linear.Swizzle(0, 3, 0, 3), linear.Swizzle(2, 1, 2, 1), m.Field("TX").LoadRepeated(2)}
}

func (m pointMatrix) apply(points Vec) Vec {
	return dot(points, m.diagonal, points.Swizzle(1, 0, 3, 2), m.across).Add(m.offset)
}

// quadsOfPieces is draw.quadsOfPiecesGo, with the four corners of a quad in one vector.
func quadsOfPieces() {
	dst, _ := Slice[kernel.Quad]("dst")
	job := Pointer[draw.PieceJob]("job")
	world, view := loadPointMatrix(job.Field("World")), loadPointMatrix(job.Field("View"))
	low, high := job.Field("Scissor").Field("Min").LoadRepeated(2), job.Field("Scissor").Field("Max").LoadRepeated(2)
	bounds, regions, colors := cursorOf(job.Field("Bounds")), cursorOf(job.Field("Regions")), cursorOf(job.Field("Colors"))
	linear, offsets := cursorOf(job.Field("Linear")), cursorOf(job.Field("Offsets"))
	to, left := NewVar(dst), NewVar(job.Field("Count").Int())
	each := func(see func(points Vec) Vec) {
		Loop(func(again Label) {
			box, ordered := opposed(bounds.at.Get())
			step, ab := linear.column.Field("Step").Int(), linear.at.Get()
			points := dot(box.Swizzle(0, 0, 2, 2), pairAt(ab, step), box.Swizzle(1, 1, 1, 1), pairAt(bytesAfter(ab, step.Add(step)).Held(), step))
			points = see(world.apply(points.Add(pairAt(offsets.at.Get(), offsets.column.Field("Step").Int()))))
			above, below := low.LessOrEqual(points), points.LessOrEqual(high)
			Block(func(skip Label) {
				// Most quads lie well inside, and the first corner settles it.
				Rarely(above.And(below).And(ordered).LowBits().And(Const(0b11)).Equal(Const(0b11)).Not(), func() {
					sides := above.Bits().Or(below.Bits().Shl(Const(Lanes)))
					sides = sides.Or(sides.Shr(Const(4)))
					sides = sides.Or(sides.Shr(Const(2))).And(ordered.LowBits().Or(Const(0xff00)))
					skip.JumpIf(sides.And(Const(0x303)).Equal(Const(0x303)).Not())
				})
				region, _ := opposed(regions.at.Get())
				quad, color := to.Get(), As[uint32](colors.at.Get()).Int()
				vertices := [2]Vec{Shuffle(points, region, 0, 1, 4, 5), Shuffle(points, region, 2, 3, 6, 5)}
				for i := range 4 {
					quad.At(i).StoreLanes(vertices[i%2], i/2*4, 4)
					quad.At(i).Field("Color").SetInt(color)
				}
				to.Set(quad.Add(Const(1)))
			})
			for _, c := range []cursor{bounds, regions, colors, linear, offsets} {
				c.advance()
			}
			left.Set(left.Get().Sub(Const(1)))
			again.JumpIf(left.Get().NotZero())
		})
	}
	IfElse(job.Field("Upright").Int().NotZero(), func() {
		each(func(points Vec) Vec { return points.Mul(view.diagonal).Add(view.offset) })
	}, func() { each(view.apply) })
	Return(to.Get().Address().Sub(dst.Address()))
}

// quadsOfCells is draw.quadsOfCellsGo.
func quadsOfCells() {
	dst, _ := Slice[kernel.Quad]("dst")
	job := Pointer[draw.CellJob]("job")
	cells, count, edges := job.Field("Cells").Deref(), job.Field("Cells").Len(), job.Field("Edges").Deref()
	looks, known := job.Field("Looks").Deref(), job.Field("Looks").Len()
	texture, color := job.Field("Texture").Int(), job.Field("Color").Int()
	to, done := NewVar(dst), NewVar(Int{})
	Block(func(stop Label) {
		While(func() Cond { return done.Get().Less(count) }, func() {
			cell := cells.Add(done.Get()).Int()
			number := cell.And(Const(draw.TileNumber)).Sub(Const(1))
			If(number.Below(known), func() {
				look := NewVar(looks.Add(number).Held())
				If(look.Get().Field("Animated").Int().NotZero(), func() {
					look.Set(looks.Add(job.Field("Frames").Index(look.Get().Field("Animation").Int()).Int()))
				})
				stop.JumpIf(look.Get().Field("Sized").Int().NotZero())
				stop.JumpIf(look.Get().Field("Texture").Int().Equal(texture).Not())
				// The halves are the cell's left and right edges, each from the top down.
				points := edges.Add(done.Get()).Load()
				texels := look.Get().Field("Corners").Load().Permute(job.Field("Flips").Index(cell.Shr(Const(draw.FlipsShift))).Load())
				top, bottom, quad := Shuffle(points, texels, 0, 1, 4, 5), Shuffle(points, texels, 2, 3, 6, 7), to.Get()
				for i, half := range []int{0, 1, 1, 0} {
					quad.At(i).StoreLanes([]Vec{top, bottom}[i/2], 4*half, 4)
					quad.At(i).Field("Color").SetInt(color)
				}
				to.Set(quad.Add(Const(1)))
			})
			done.Set(done.Get().Add(Const(1)))
		})
	})
	Return(to.Get().Address().Sub(dst.Address()), done.Get())
}
