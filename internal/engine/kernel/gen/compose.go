package main

import (
	"math"

	"github.com/downhill/downhill/internal/engine/kernel"
	. "github.com/downhill/downhill/internal/engine/kernel/gen/vec"
)

// record is one world in a vector: A, B, C, D, TX, TY, and two lanes that mean nothing.
type record [Lanes]float32

const recordShift = 5

// streamFrame is the memory of a stream.
type streamFrame struct {
	// Latest is the world of the latest node of each depth in the window. Lanes that are not
	// to be composed take Zero for their parent, and write to the record after it.
	Latest  [kernel.Window]record
	Zero, _ record
	// Parents is where each lane's parent lies in Latest, in bytes.
	Parents [Lanes]int32
	// Own is the masks of the lanes with OwnLinear and with OwnOffset.
	Own [2][Lanes]int32
	// Shifted stands in for locals that have pivots, and Spare for worlds of which some must stay.
	Shifted, Spare kernel.Matrices
}

// stream is a slice on its way through the kernel, a part at a time.
type stream struct {
	columns, frame Ptr
	at, end        Var[Int]
	// top is the least depth in the window, plus MinInt32, so that a signed comparison finds both ends.
	top Var[Vec]
}

// part is what a stream is to compose next.
type part struct {
	*stream
	first        Int
	lanes, taken Int
	own          Int // not 0 if some lane inherits less than everything
	local, world Ptr
}

func newStream(columns Ptr) *stream {
	s := &stream{columns: columns, frame: Local[streamFrame](), at: NewVar(Int{}), end: NewVar(Int{}), top: NewVar(Word(0))}
	s.frame.Field("Zero").Store(Word(0))
	return s
}

func (s *stream) begin(slice Ptr) {
	s.at.Set(slice.Field("Start").Int())
	s.end.Set(slice.Field("End").Int())
	s.top.Set(Word(math.MaxInt32 - kernel.Window))
}

func (s *stream) hasMore() Cond { return s.at.Get().Less(s.end.Get()) }

// compose is kernel.composeGo.
func compose() {
	columns := Pointer[kernel.Columns]("c")
	first, count := Slice[kernel.Slice]("slices")
	s, composed := newStream(columns), NewVar(Int{})
	Each(first, count, func(slice Ptr) {
		s.begin(slice)
		Loop(func(again Label) {
			p := s.next(composed)
			Block(func(done Label) {
				done.JumpIf(p.lanes.IsZero())
				out := p.output()
				Block(func(stored Label) {
					If(p.own.IsZero(), func() {
						If(p.areSiblings(), func() {
							p.composeSiblings(out)
							stored.Jump()
						})
						composeInTurn([]part{p}, []Ptr{out}, false)
						stored.Jump()
					})
					composeInTurn([]part{p}, []Ptr{out}, true)
				})
				p.merge()
			})
			again.JumpIf(s.hasMore())
		})
	})
	Return(composed.Get())
}

// composeStreams composes independent slices side by side until one ends, and moves their starts on.
func composeStreams() {
	columns, slices := Pointer[kernel.Columns]("c"), Pointer[[kernel.Streams]kernel.Slice]("slices")
	composed := NewVar(Int{})
	var streams []*stream
	for i := range kernel.Streams {
		streams = append(streams, newStream(columns))
		streams[i].begin(slices.At(i))
	}
	Block(func(done Label) {
		Loop(func(again Label) {
			var parts []part
			var outs []Ptr
			var own Int
			for i, s := range streams {
				parts = append(parts, s.next(composed))
				outs, own = append(outs, parts[i].output()), parts[i].own.Or(own)
			}
			Block(func(stored Label) {
				Rarely(own.NotZero(), func() {
					composeInTurn(parts, outs, true)
					stored.Jump()
				})
				composeInTurn(parts, outs, false)
			})
			for _, p := range parts {
				p.merge()
			}
			for _, s := range streams {
				done.JumpIf(s.hasMore().Not())
			}
			again.Jump()
		})
	})
	for i, s := range streams {
		slices.At(i).Field("Start").SetInt(s.at.Get())
	}
	Return(composed.Get())
}

// next finds the lanes to compose and their parents, and readies their locals.
func (s *stream) next(composed Var[Int]) part {
	c, at := s.columns, s.at.Get()
	first := at.And(Const(-Lanes))
	depths, taken := c.Field("Depths").Index(first).Load(), takenIn(c, first)
	levels := func() Vec { return depths.SubInt(s.top.Get()) }
	inWindow := func(levels Vec) Vec { return Word(math.MinInt32 + kernel.Window - 1).GreaterInt(levels) }
	setParents := func(levels, lanes Vec) {
		s.frame.Field("Parents").Store(Select(lanes, levels.Shl(recordShift), Word(kernel.Window<<recordShift)))
	}
	lanes, marks := NewVar(taken), NewVar(inEveryByte(kernel.Moved|kernel.Turned))
	Block(func(found Label) {
		stop := first.Add(Const(Lanes))
		Block(func(partly Label) {
			partly.JumpIf(at.Greater(first))
			partly.JumpIf(stop.Greater(s.end.Get()))
			levels := levels()
			inside := inWindow(levels)
			partly.JumpIf(inside.Bits().Equal(taken).Not())
			setParents(levels, inside)
			s.at.Set(stop)
			found.Jump()
		})
		// The part ends at the first node outside the window, unless the window can move to it.
		low, high := at.Sub(first), s.end.Get().Min(stop).Sub(first)
		wanted := taken.And(Const(-1).Shl(low)).AndNot(Const(-1).Shl(high))
		outside := func() Int { return wanted.AndNot(inWindow(levels()).Bits()) }
		If(outside().Has(wanted.Xor(wanted.WithoutLowest())), func() { s.moveWindow(first.Add(wanted.TrailingZeros())) })
		high = outside().TrailingZeros().Min(high)
		lanes.Set(wanted.AndNot(Const(-1).Shl(high)))
		marks.Set(marks.Get().Shl(low.Shl(Const(3))).And(Const(-1).Shr(Const(64).Sub(high.Shl(Const(3))))))
		setParents(levels(), MaskOf(lanes.Get()))
		s.at.Set(first.Add(high))
	})
	composed.Set(composed.Get().Add(lanes.Get().OnesCount()))

	offset := first.Mul(Const(matrixColumns)).Sub(first.And(Const(Lanes)).Mul(Const(matrixColumns - 1)))
	matrices := func(name string) Ptr { return As[float32](c.Field(name).Deref()).Add(offset).Held() }
	p := part{stream: s, first: first, lanes: lanes.Get(), taken: taken, local: matrices("Local"), world: matrices("World")}
	p.prepareLocals(marks.Get(), depths.EqualInt(Word(0)).Bits())
	return p
}

func inEveryByte(flags kernel.Flags) Int { return Const(int(flags) * (math.MaxUint / 255)) }

// moveWindow makes the parent of the node in a slot the first record. A root gets any.
func (s *stream) moveWindow(at Int) {
	c := s.columns
	parent := c.Field("Links").Index(c.Field("IDs").Index(at).Int()).Field("Parent").Int()
	s.frame.Field("Latest").Store(loadRecord(slotIn(c.Field("World"), c.Field("Slots").Index(parent).Int())))
	s.top.Set(c.Field("Depths").Index(at).Splat().AddInt(Word(math.MinInt32)))
}

func loadRecord(first Ptr) Vec {
	pair := func(number int) Vec {
		return Blend(column(first, number).Splat(), column(first, number+1).Splat(), 0xaa)
	}
	return Halves(Blend(pair(colA), pair(colC), 0x0c), 0, pair(colTX), 1)
}

// prepareLocals turns changed poses into matrices, clears marks, and takes pivots into account.
func (p *part) prepareLocals(marks, roots Int) {
	c, local, own := p.columns, NewVar(p.local), NewVar(roots)
	flagsAt := As[uint64](c.Field("Flags").Index(p.first))
	word := flagsAt.Int()
	If(word.Has(inEveryByte(kernel.Moved|kernel.Turned|kernel.Pivoted|kernel.OwnLinear)), func() {
		If(word.Shr(Const(1)).And(word).And(marks).Has(inEveryByte(kernel.Turned)), func() {
			flags := flagsAt.LoadBytes()
			turned := flagged(flags, kernel.Turned).And(flagged(flags, kernel.Posed)).And(MaskOf(p.lanes))
			for number, v := range linearPart(loader(slotIn(c.Field("Poses"), p.first))) {
				storeWhere(turned, v, column(p.local, number))
			}
		})
		flagsAt.SetInt(word.AndNot(marks))
		own.Set(word.And(inEveryByte(kernel.OwnLinear)).Or(roots))
		If(word.Has(inEveryByte(kernel.Pivoted)), func() {
			shifted, pivots := p.frame.Field("Shifted"), loader(slotIn(c.Field("Pivots"), p.first))
			pivoted := flagged(flagsAt.LoadBytes(), kernel.Pivoted)
			for row := range 2 {
				a, c, position := column(p.local, colA+row).Load(), column(p.local, colC+row).Load(), column(p.local, colTX+row).Load()
				for i, v := range []Vec{a, c, Select(pivoted, position.Sub(dot(a, pivots(colX), c, pivots(colY))), position)} {
					column(shifted, 2*i+row).Store(v)
				}
			}
			local.Set(shifted)
		})
	})
	p.local, p.own = local.Get(), own.Get()
}

// The test for changed poses shifts the one flag onto the other.
const _ = uint(kernel.Posed-2*kernel.Turned) + uint(2*kernel.Turned-kernel.Posed)

// output returns where the worlds go first. What a gap holds may be overwritten.
func (p part) output() Ptr {
	out := NewVar(p.world)
	If(p.lanes.Equal(p.taken).Not(), func() { out.Set(p.frame.Field("Spare")) })
	return out.Get()
}

// merge follows composing, if the part has other nodes too.
func (p part) merge() {
	Rarely(p.lanes.Equal(p.taken).Not(), func() {
		lanes := MaskOf(p.lanes)
		for number := range matrixColumns {
			from := column(p.frame.Field("Spare"), number)
			storeWhere(lanes, LoadHalves(from, from.Bytes(16)), column(p.world, number))
		}
	})
}

func (p part) areSiblings() Cond {
	depths := p.columns.Field("Depths").Index(p.first)
	return depths.Load().EqualInt(depths.Add(p.lanes.TrailingZeros()).Splat()).Bits().And(p.lanes).Equal(p.lanes)
}

func (p part) parentOf(lane Int) Ptr {
	return As[float32](As[byte](p.frame.Field("Latest")).Add(p.frame.Field("Parents").Index(lane).Int()))
}

// composeSiblings composes all lanes at once.
func (p part) composeSiblings(out Ptr) {
	last := p.lanes.Highest()
	parent := p.parentOf(last)
	var m [matrixColumns]Vec
	for number := range m {
		m[number] = parent.Add(Const(number)).Splat()
	}
	for number := colA; number < matrixColumns; number += 2 {
		x, y := column(p.local, number).Load(), column(p.local, number+1).Load()
		for row := range 2 {
			turned := dot(m[colA+row], x, m[colC+row], y)
			if number == colTX {
				turned = turned.Add(m[colTX+row])
			}
			column(out, number+row).Store(turned)
		}
	}
	// Only the last can have children, and a gap may hide that it has.
	If(p.hasMore(), func() {
		depths := p.columns.Field("Depths").Deref()
		If(depths.Add(p.at.Get()).Int().Greater(depths.Add(p.first.Add(last)).Int()), func() {
			parent.Add(Const(Lanes)).Store(loadRecord(As[float32](out).Add(last)))
		})
	})
}

// composeInTurn composes node by node, each as one record. A child waits for its parent's to be
// stored and loaded again, and the nodes of other streams fill that time.
func composeInTurn(parts []part, outs []Ptr, someOwn bool) {
	if someOwn {
		for _, p := range parts {
			flags, roots := p.columns.Field("Flags").Index(p.first).LoadBytes(), p.columns.Field("Depths").Index(p.first).Load().EqualInt(Word(0))
			for i, flag := range []kernel.Flags{kernel.OwnLinear, kernel.OwnOffset} {
				p.frame.Field("Own").At(i).Store(flagged(flags, flag).Or(roots))
			}
		}
	}
	for first := 0; first < Lanes; first += 4 {
		for s, p := range parts {
			var worlds [4]Vec
			local := func(number int) Ptr { return column(p.local, number).Add(Const(first)) }
			// Each half of these has one number of four nodes.
			aTX, bTY := LoadHalves(local(colA), local(colTX)), LoadHalves(local(colB), local(colTY))
			c, d := local(colC).LoadRepeated(4), local(colD).LoadRepeated(4)
			for i := range worlds {
				parent := p.parentOf(Const(first + i))
				x, y := Shuffle(aTX, c, i, i, 4+i, 4+i), Shuffle(bTY, d, i, i, 4+i, 4+i)
				// Adding −0 changes no bit.
				offset := Halves(Word(uint32(1<<31)), 0, parent.Load(), 1)
				worlds[i] = dot(parent.LoadRepeated(2), x, parent.Add(Const(colC)).LoadRepeated(2), y).Add(offset)
				if someOwn {
					own := func(flag int) Vec { return p.frame.Field("Own").At(flag).At(first + i).Splat() }
					worlds[i] = Select(Halves(own(0), 0, own(1), 1), Blend(x, y, 0xaa), worlds[i])
				}
				parent.Add(Const(Lanes)).Store(worlds[i])
			}
			columns := Transpose(worlds)
			for number := range matrixColumns {
				column(outs[s], number).Add(Const(first)).StoreLanes(columns[number%4], number&4, 4)
			}
		}
	}
}
