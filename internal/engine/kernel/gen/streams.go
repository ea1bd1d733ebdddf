package main

import (
	"math"

	"github.com/downhill/downhill/internal/engine/kernel"
	. "github.com/downhill/downhill/internal/engine/kernel/gen/vec"
	"github.com/downhill/downhill/internal/slot"
)

// record is one world in a vector: A, B, C, D, TX, TY, and two lanes that mean nothing.
type record [Lanes]float32

// tilesInRound is how many tiles are prepared before they are composed, so that neither waits for the other.
const tilesInRound = 8

// deepestStart is the depth from which a round cannot reach the records of the gaps.
const deepestStart = math.MaxUint8 - tilesInRound*kernel.Lanes

// streamFrame is the memory of a stream.
type streamFrame struct {
	// Parents is the world of the latest node of each depth, by the low byte of a child's. That of
	// a gap is 255, so it reads the last but one, and writes the last.
	Parents [math.MaxUint8 + 2]record
	Scratch [tilesInRound]kernel.Matrices
	Locals  *kernel.Matrices // of the round
	First   int              // tile
	_       [2]int
}

// composeStreams is compose for so many tiles of each of several streams, side by side. It stops
// before a round that may be too deep. It returns how many tiles of each it has composed, and how many nodes.
func composeStreams() {
	c := Pointer[kernel.Columns]("c")
	streams, _ := Slice[kernel.Stream]("streams")
	count, frames, done := Integer("tiles"), Local[[kernel.Streams]streamFrame](), NewVar(Int{})
	composed := NewVar(Int{})
	For(Int{}, Const(kernel.Streams), 1, func(i Int) { beginStream(c, streams.Add(i), frames.Index(i)) })
	Block(func(stop Label) {
		While(func() Cond { return done.Get().Less(count) }, func() {
			round, nodes, all := count.Sub(done.Get()).Min(Const(tilesInRound)), NewVar(composed.Get()), NewVar(Int{})
			Each(frames.At(0), Const(kernel.Streams), func(frame Ptr) {
				first := frame.Field("First").Int().Add(done.Get())
				all.Set(prepareRound(c, frame, first, first.Add(round), nodes, stop).Or(all.Get()))
			})
			composed.Set(nodes.Get())
			compose := func(allInherit bool) func() {
				return func() { composeRound(c, frames, done.Get(), round, allInherit) }
			}
			IfElse(all.Get().Has(inEveryByte(kernel.OwnLinear)), compose(false), compose(true))
			done.Set(done.Get().Add(round))
		})
	})
	Return(done.Get(), composed.Get())
}

func depthsOf(c Ptr, tile Int) Ptr {
	return As[[kernel.Lanes]int32](c.Field("Depths").Deref()).Add(tile).Held()
}

func beginStream(c, stream, frame Ptr) {
	frame.Field("First").SetInt(stream.Field("First").Int())
	frame.Field("Parents").At(math.MaxUint8).Store(Word(0))
	For(Int{}, stream.Field("Depth").Int(), 1, func(depth Int) {
		world, to := slotIn(c.Field("World"), stream.Field("Ancestors").Index(depth).Int()), frame.Field("Parents").Index(depth).Add(Const(1))
		to.Store(Word(0))
		for number := range matrixColumns {
			to.At(number).SetInt(column(world, number).Int())
		}
	})
}

// prepareRound counts the nodes of some tiles of a stream, and readies their locals. It returns
// a word whose bytes together have all their flags.
func prepareRound(c, frame Ptr, first, end Int, nodes Var[Int], tooDeep Label) Int {
	// A node is at most one deeper than the node before, so the first stands for all.
	depth := NewVar(depthsOf(c, first).At(0))
	Rarely(depth.Get().Int().Greater(Const(deepestStart)), func() {
		Block(func(allGaps Label) {
			While(func() Cond { return depth.Get().Int().Equal(Const(slot.GapDepth)) }, func() {
				depth.Set(depth.Get().Add(Const(1)))
				allGaps.JumpIf(depth.Get().Address().Equal(depthsOf(c, end).Address()))
			})
			tooDeep.JumpIf(depth.Get().Int().Greater(Const(deepestStart)))
		})
	})
	some, flags := NewVar(Int{}), NewVar(flagsOf(c, first))
	Each(c.Field("Taken").Index(first), end.Sub(first), func(taken Ptr) {
		some.Set(someFlags(flags.Get()).Or(some.Get()))
		nodes.Set(nodes.Get().Add(taken.Int().OnesCount()))
		flags.Set(flags.Get().Add(Const(1)))
	})
	flags.Get().Add(Const(tilesInRound)).Prefetch()
	flags.Get().Add(Const(tilesInRound + tilesInRound/2)).Prefetch()
	frame.Field("Locals").SetPtr(c.Field("Local").Index(first))
	start, stop := first.Shl(Const(4)), end.Shl(Const(4))
	If(some.Get().Has(inEveryByte(extraFlags)), func() {
		For(start, stop, Lanes, func(at Int) { turnLocals(c, at) })
		If(some.Get().Has(inEveryByte(kernel.Pivoted)), func() {
			For(start, stop, Lanes, func(at Int) { shiftByPivots(c, at, slotIn(frame.Field("Scratch"), at.Sub(start))) })
			frame.Field("Locals").SetPtr(frame.Field("Scratch"))
		})
	})
	If(some.Get().Has(inEveryByte(marks)), func() { clearMarks(c, start, stop) })
	return some.Get()
}

// streamTile is where a stream stands in each array.
type streamTile struct{ depths, flags, local, world Var[Ptr] }

// composeRound composes so many tiles of each stream, node by node, each as one record. A child waits
// for its parent's record to be stored and loaded again, and the other streams fill that time.
func composeRound(c, frames Ptr, done, count Int, allInherit bool) {
	var tiles [kernel.Streams]streamTile
	for s := range tiles {
		t, number := &tiles[s], frames.At(s).Field("First").Int().Add(done)
		t.depths, t.local, t.world = NewVar(depthsOf(c, number)), NewVar(frames.At(s).Field("Locals").Deref()), NewVar(c.Field("World").Index(number))
		if !allInherit {
			t.flags = NewVar(flagsOf(c, number))
		}
	}
	end := tiles[0].depths.Get().Add(count).Address()
	Loop(func(again Label) {
		For(Int{}, Const(kernel.Lanes), groupSize(), func(first Int) { composeGroups(frames, tiles, first, allInherit) })
		for _, t := range tiles {
			for _, p := range []Var[Ptr]{t.depths, t.local, t.world} {
				p.Set(p.Get().Add(Const(1)))
			}
			if !allInherit {
				t.flags.Set(t.flags.Get().Add(Const(1)))
			}
		}
		again.JumpIf(tiles[0].depths.Get().Address().Below(end))
	})
}

// composeGroups composes the group that starts at lane first in the tile of each stream.
func composeGroups(frames Ptr, tiles [kernel.Streams]streamTile, first Int, allInherit bool) {
	var groups [kernel.Streams]group
	// Each stream is a node behind the one before, so that fewer hold vectors at a time.
	for step := range groupSize() + kernel.Streams - 1 {
		for s := min(step, kernel.Streams-1); s >= max(0, step-groupSize()+1); s-- {
			i, g, t := step-s, &groups[s], tiles[s]
			if i == 0 {
				g.depths, g.local = t.depths.Get().Index(first), laneIn(t.local.Get(), first)
			}
			if i == groupSize()-1 {
				g.world = laneIn(t.world.Get(), first)
			}
			parent := frames.At(s).Field("Parents").Index(As[uint8](g.depths.Add(Const(i))).Int())
			turned := g.turned(i, parent)
			moved := turned.Add(parent.At(colTX).LoadRepeated(4))
			if !allInherit {
				turned, moved = g.inherit(i, As[kernel.Flags](t.flags.Get()).Add(first).Add(Const(i)).Int(), turned, moved)
			}
			g.store(i, turned, moved, parent.Add(Const(1)))
		}
	}
}

// groupSize is how many neighbouring nodes share the shuffles between columns and records.
func groupSize() int {
	if ShufflesAreSlow() {
		return 2
	}
	return 4
}

// group is the shuffles that take a few neighbouring nodes from columns to records and back.
type group struct {
	depths, local, world Ptr
	held                 [3]Vec
	worlds               [4]Vec
}

// turned returns a node's record, but for its parent's offset.
func (f *group) turned(i int, parent Ptr) Vec {
	local := func(number int) Ptr { return column(f.local, number) }
	if !Halved() {
		if i == 0 {
			f.held[0], f.held[1] = LoadHalves(local(colA), local(colTX)), LoadHalves(local(colB), local(colTY))
		}
		// AB, AB, AB × aa, cc, xx and CD, CD, CD × bb, dd, yy
		return dot(parent.LoadRepeated(2), Shuffle(f.held[0], local(colC).Load(), i, i, 4+i, 4+i),
			parent.At(colC).LoadRepeated(2), Shuffle(f.held[1], local(colD).Load(), i, i, 4+i, 4+i))
	}
	if i%2 == 0 {
		pairs := func(low, high int) Vec {
			if ShufflesAreSlow() {
				return Shuffle(local(low).LoadRepeated(4), local(high).LoadRepeated(2), 0, 1, 4, 5)
			}
			return Shuffle(local(low).Add(Const(i)).LoadRepeated(4), local(high).LoadRepeated(4), 0, 1, 4+i, 5+i)
		}
		f.held = [3]Vec{pairs(colA, colD), pairs(colB, colC), pairs(colTX, colTY)}
	}
	doubled := func(pairs int) Vec { return f.held[pairs].Swizzle(i%2, i%2, 2+i%2, 2+i%2) }
	// AB, CD × aa, dd and CD, AB × bb, cc give the linear part, and the two pairs of AB, CD × xx, yy the offset.
	p := parent.LoadRepeated(4)
	products := p.Mul(Halves(doubled(0), 0, doubled(2), 0))
	return products.Add(Halves(p.Swizzle(2, 3, 0, 1).Mul(doubled(1)), 0, products.Swizzle(2, 3, 0, 1), 1))
}

// inherit replaces what a node does not take from its parent.
func (f *group) inherit(i int, flags Int, turned, moved Vec) (linear, offset Vec) {
	linearVar, offsetVar := NewVar(turned), NewVar(moved)
	Rarely(flags.Has(Const(kernel.OwnLinear)), func() {
		local := splatter(f.local.Add(Const(i)))
		own := local(colA)
		for number := colB; number < matrixColumns; number++ {
			own = Blend(own, local(number), 1<<number)
		}
		linearVar.Set(own)
		If(flags.Has(Const(kernel.OwnOffset)), func() { offsetVar.Set(own) })
	})
	return linearVar.Get(), offsetVar.Get()
}

// store puts a node's world, the low half of turned and the high half of moved, into a record, and by
// the last of the group into the columns.
func (f *group) store(i int, turned, moved Vec, record Ptr) {
	// The linear part has a store of its own, so that a child need not wait for the offset's sum.
	if Halved() {
		record.StoreLanes(turned, 0, 4)
		record.At(colTX).StoreLanes(moved, 4, 4)
	} else {
		record.Store(moved)
		record.StoreLanes(turned, 0, 4)
	}
	world := Halves(turned, 0, moved, 1)
	f.worlds[i] = world
	switch {
	case ShufflesAreSlow() && i%2 == 1:
		for number := 0; number < matrixColumns; number += 2 {
			pair := number % 4
			both := Shuffle(f.worlds[i-1], world, pair, pair+1, 4+pair, 5+pair).Swizzle(0, 2, 1, 3)
			for row := range 2 {
				column(f.world, number+row).Add(Const(i-1)).StoreLanes(both, number&4+2*row, 2)
			}
		}
	case i == len(f.worlds)-1:
		columns := Transpose(f.worlds)
		for number := range matrixColumns {
			column(f.world, number).StoreLanes(columns[number%4], number&4, 4)
		}
	}
}
