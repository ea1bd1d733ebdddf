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
// everything. It returns how many tiles of each it has composed.
func composeStreams() {
	c := Pointer[kernel.Columns]("c")
	streams, _ := Slice[kernel.Stream]("streams")
	count, frames, done := Integer("tiles"), Local[[kernel.Streams]streamFrame](), NewVar(Int{})
	For(Int{}, Const(kernel.Streams), 1, func(i Int) { beginStream(c, streams.Add(i), frames.Index(i)) })
	Block(func(stop Label) {
		While(func() Cond { return done.Get().Less(count) }, func() {
			round := count.Sub(done.Get()).Min(Const(tilesInRound))
			Each(frames.At(0), Const(kernel.Streams), func(frame Ptr) {
				first := frame.Field("First").Int().Add(done.Get())
				For(Int{}, round, 1, func(i Int) {
					tile := first.Add(i)
					stop.JumpIf(suitsStreams(c, tile).Not())
					frame.Field("Locals").Index(i).SetPtr(localsToCompose(c, tile, Const(1<<kernel.Lanes-1), frame.Field("Scratch").Index(i), stop.Jump))
				})
			})
			For(Int{}, round, 1, func(i Int) { composeInStep(c, frames, done.Get().Add(i), i) })
			done.Set(done.Get().Add(round))
		})
	})
	Return(done.Get())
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

// suitsStreams holds if the depths of a tile's nodes are from 1 to 253, which leaves the last records to the gaps.
func suitsStreams(c Ptr, tile Int) Cond {
	depths := depthsOf(c, tile)
	depths.Add(Const(tilesInRound)).Prefetch()
	As[kernel.TileFlags](c.Field("Flags").Deref()).Add(tile).Add(Const(tilesInRound)).Prefetch()
	return inParts(func(part int) Vec {
		return within(partOf(depths, part).Load(), Word(math.MinInt32+1), math.MaxUint8-2)
	}).Equal(c.Field("Taken").Index(tile).Int())
}

// composeInStep composes a tile of each stream, node by node, each as one record. A child waits for
// its parent's record to be stored and loaded again, and the other streams fill that time.
func composeInStep(c, frames Ptr, done, inRound Int) {
	var tiles [kernel.Streams]struct{ parents, depths, local, world Ptr }
	for s := range tiles {
		t, frame := &tiles[s], frames.At(s)
		number := frame.Field("First").Int().Add(done)
		t.parents, t.depths = frame.Field("Parents"), depthsOf(c, number)
		t.local, t.world = frame.Field("Locals").Index(inRound).Deref(), c.Field("World").Index(number)
	}
	For(Int{}, Const(kernel.Lanes), 4, func(first Int) {
		var aTX, bTY [kernel.Streams]Vec // each half has one number of the four nodes
		var worlds [kernel.Streams][4]Vec
		for i := range 4 {
			for s, t := range tiles {
				local := func(number int) Ptr { return column(laneIn(t.local, first), number) }
				if i == 0 {
					aTX[s], bTY[s] = LoadHalves(local(colA), local(colTX)), LoadHalves(local(colB), local(colTY))
				}
				parent := t.parents.Index(As[uint8](t.depths.Index(first).Add(Const(i))).Int())
				x, y := Shuffle(aTX[s], local(colC).Load(), i, i, 4+i, 4+i), Shuffle(bTY[s], local(colD).Load(), i, i, 4+i, 4+i)
				// Adding −0 to the linear part changes no bit.
				offset := Halves(Word(uint32(1<<31)), 0, parent.Load(), 1)
				worlds[s][i] = dot(parent.LoadRepeated(2), x, parent.At(colC).LoadRepeated(2), y).Add(offset)
				parent.Add(Const(1)).Store(worlds[s][i])
				if i == 3 {
					columns := Transpose(worlds[s])
					for number := range matrixColumns {
						column(laneIn(t.world, first), number).StoreLanes(columns[number%4], number&4, 4)
					}
				}
			}
		}
	})
}
