package main

import (
	"math"

	"github.com/downhill/downhill/internal/engine/kernel"
	. "github.com/downhill/downhill/internal/engine/kernel/gen/vec"
)

// record is one world in a vector: A, B, C, D, TX, TY, and two lanes that mean nothing.
type record [Lanes]float32

// tilesInRound is how many tiles are prepared before they are composed, so that neither waits for the other.
const tilesInRound = 8

// streamFrame is the memory of a stream.
type streamFrame struct {
	// Parents is the world of the latest node of each depth, by the low byte of a child's. That of
	// a gap is 255, so it reads the last but one, and writes the last.
	Parents [math.MaxUint8 + 2]record
	Scratch [tilesInRound]kernel.Matrices
	Locals  [tilesInRound]*kernel.Matrices
	First   int // tile
	_       [3]int
}

// composeStreams is compose for so many tiles of each of several streams, side by side. It stops
// before a round that has a root, a node that is too deep, or one that inherits less than
// everything. It returns how many tiles of each it has composed, and how many nodes.
func composeStreams() {
	c := Pointer[kernel.Columns]("c")
	streams, _ := Slice[kernel.Stream]("streams")
	count, frames, done := Integer("tiles"), Local[[kernel.Streams]streamFrame](), NewVar(Int{})
	composed := NewVar(Int{})
	For(Int{}, Const(kernel.Streams), 1, func(i Int) { beginStream(c, streams.Add(i), frames.Index(i)) })
	Block(func(stop Label) {
		While(func() Cond { return done.Get().Less(count) }, func() {
			round := count.Sub(done.Get()).Min(Const(tilesInRound))
			Each(frames.At(0), Const(kernel.Streams), func(frame Ptr) {
				first := frame.Field("First").Int().Add(done.Get())
				stop.JumpIf(suitStreams(c, first, round).Not())
				For(Int{}, round, 1, func(i Int) {
					local := localsToCompose(c, first.Add(i), Const(1<<kernel.Lanes-1), frame.Field("Scratch").Index(i), func() {}, stop.Jump)
					frame.Field("Locals").Index(i).SetPtr(local)
				})
			})
			For(Int{}, round, 1, func(i Int) { composeInStep(c, frames, done.Get().Add(i), i, composed) })
			done.Set(done.Get().Add(round))
		})
	})
	Return(done.Get(), composed.Get())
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

// suitStreams holds if the nodes of some tiles have depths from 1 to 253, which leaves the last records to the gaps.
func suitStreams(c Ptr, first, count Int) Cond {
	least, most := NewVar(Word(1)), NewVar(Word(0))
	Each(depthsOf(c, first), count, func(tile Ptr) {
		low, high := tile.Load(), partOf(tile, 1).Load()
		least.Set(low.MinInt(high).MinInt(least.Get()))
		// A gap's depth wraps around.
		most.Set(low.AddInt(Word(1)).MaxInt(high.AddInt(Word(1))).MaxInt(most.Get()))
	})
	return least.Get().EqualInt(Word(1)).And(Word(math.MaxUint8).GreaterInt(most.Get())).All()
}

// composeInStep composes a tile of each stream, node by node, each as one record. A child waits for
// its parent's record to be stored and loaded again, and the other streams fill that time.
func composeInStep(c, frames Ptr, done, inRound Int, composed Var[Int]) {
	var tiles [kernel.Streams]struct{ parents, depths, local, world Ptr }
	for s := range tiles {
		t, frame := &tiles[s], frames.At(s)
		number := frame.Field("First").Int().Add(done)
		composed.Set(composed.Get().Add(c.Field("Taken").Index(number).Int().OnesCount()))
		t.parents, t.depths = frame.Field("Parents"), depthsOf(c, number)
		t.local, t.world = frame.Field("Locals").Index(inRound).Deref(), c.Field("World").Index(number)
		t.depths.Add(Const(2 * tilesInRound)).Prefetch()
		As[kernel.TileFlags](c.Field("Flags").Deref()).Add(number).Add(Const(2 * tilesInRound)).Prefetch()
	}
	For(Int{}, Const(kernel.Lanes), 4, func(first Int) {
		var fours [kernel.Streams]four
		var depths [kernel.Streams]Ptr
		for s, t := range tiles {
			fours[s], depths[s] = four{local: laneIn(t.local, first), world: laneIn(t.world, first)}, t.depths.Index(first)
		}
		for i := range 4 {
			for s, t := range tiles {
				parent := t.parents.Index(As[uint8](depths[s].Add(Const(i))).Int())
				turned := dot(fours[s].factors(i, parent))
				fours[s].store(i, Halves(turned, 0, turned.Add(parent.Load()), 1), parent.Add(Const(1)))
			}
		}
	})
}

// four is the shuffles that take four neighbouring nodes from columns to records and back.
type four struct {
	local, world Ptr
	held         [3]Vec
	worlds       [4]Vec
}

// factors returns the vectors whose two products add up to a node's record, but for its parent's offset.
func (f *four) factors(i int, parent Ptr) (p, x, q, y Vec) {
	local := func(number int) Ptr { return column(f.local, number) }
	if !Halved() {
		if i == 0 {
			f.held[0], f.held[1] = LoadHalves(local(colA), local(colTX)), LoadHalves(local(colB), local(colTY))
		}
		// AB, AB, AB × aa, cc, xx and CD, CD, CD × bb, dd, yy
		return parent.LoadRepeated(2), Shuffle(f.held[0], local(colC).Load(), i, i, 4+i, 4+i),
			parent.At(colC).LoadRepeated(2), Shuffle(f.held[1], local(colD).Load(), i, i, 4+i, 4+i)
	}
	if i%2 == 0 {
		from := func(number int) Vec { return local(number).Add(Const(i)).LoadRepeated(4) }
		f.held = [3]Vec{
			Shuffle(from(colA), from(colD), 0, 1, 4, 5), Shuffle(from(colB), from(colC), 0, 1, 4, 5),
			Shuffle(from(colTX), local(colTY).LoadRepeated(4), 0, 1, 4+i, 5+i),
		}
	}
	doubled := func(pairs Vec, first int) Vec { return pairs.Swizzle(first, first, first^2, first^2) }
	// AB, CD, AB × aa, dd, xx and CD, AB, CD × bb, cc, yy
	p, i = parent.LoadRepeated(4), i%2
	return p, Halves(doubled(f.held[0], i), 0, doubled(f.held[2], i), 0), p.Swizzle(2, 3, 0, 1), Halves(doubled(f.held[1], i), 0, doubled(f.held[2], i+2), 0)
}

// store puts a node's world into a record, and by the last of the four into the columns.
func (f *four) store(i int, world Vec, record Ptr) {
	record.Store(world)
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
