package main

import (
	"unsafe"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	. "github.com/downhill/downhill/internal/engine/kernel/gen/vec"
)

// bulkPart is a part whose nodes are exactly those of the next handles.
type bulkPart struct {
	job, columns, records Ptr
	first, taken          Int
	// spread takes the records to their nodes' lanes, and ids is the nodes' side by side.
	spread, ids Vec
	stop        Label
}

// bulk returns the loop of kernel.InBulk for records of type R.
func bulk[R any](body func(bulkPart)) func() {
	return func() {
		job := Pointer[kernel.BulkJob]("job")
		firstHandle, count := Slice[[2]uint32]("handles")
		firstRecord, _ := Slice[R]("records")
		c, done := job.Field("Columns").Deref(), NewVar(Int{})
		Block(func(stop Label) {
			For(Integer("at"), c.Field("IDs").Len(), Lanes, func(first Int) {
				taken := takenIn(c, first)
				stop.JumpIf(taken.IsZero())
				stop.JumpIf(done.Get().Add(Const(Lanes)).Greater(count))
				handles := firstHandle.Add(done.Get())
				handle, spread := handles.LoadColumns(), Expanding(taken)
				agree := func(a, b Vec) Cond { return a.EqualInt(b).Bits().And(taken).Equal(taken) }
				ids := c.Field("IDs").Index(first).Load()
				stop.JumpIf(agree(ids, handle[0].Permute(spread)).Not())

				generations, alive := job.Field("Generations"), NewVar(Word(0))
				Block(func(loaded Label) {
					// Nodes that were added in order have neighbouring IDs.
					If(agree(ids, handles.Splat().AddInt(spread)), func() {
						lowest := handles.At(0).Int()
						If(lowest.Add(Const(Lanes)).Greater(generations.Len()).Not(), func() {
							alive.Set(generations.Index(lowest).Load().Permute(spread))
							loaded.Jump()
						})
					})
					alive.Set(generations.Deref().Gather(ids))
				})
				stop.JumpIf(agree(alive.Get(), handle[1].Permute(spread)).Not())
				body(bulkPart{job, c, firstRecord.Add(done.Get()).Held(), first, taken, spread, handle[0], stop})
				done.Set(done.Get().Add(taken.OnesCount()))
			})
		})
		Return(done.Get())
	}
}

func (p bulkPart) flags() Ptr { return p.columns.Field("Flags").Index(p.first) }

// stopUnlessAll leaves the part to the caller if some of its nodes lack a flag.
func (p bulkPart) stopUnlessAll(flag kernel.Flags) {
	p.stop.JumpIf(flagged(p.flags().LoadBytes(), flag).Bits().And(p.taken).Equal(p.taken).Not())
}

// mark lists the nodes as moved, and changes their other flags. It stops if only some are listed already.
func (p bulkPart) mark(unset kernel.Flags, set Vec) {
	flags := p.flags().LoadBytes()
	listed := flagged(flags, kernel.Moved).Bits().And(p.taken)
	If(listed.Equal(p.taken).Not(), func() {
		p.stop.JumpIf(listed.NotZero())
		moved := p.job.Field("Moved")
		length := moved.Len()
		moved.Index(length).Store(p.ids)
		As[int](moved.Bytes(8)).SetInt(length.Add(p.taken.OnesCount()))
	})
	p.flags().StoreBytes(flags.And(Word(^unset)).Or(set.And(MaskOf(p.taken))))
}

// store puts columns of the records into those of a tile. What a gap holds may be overwritten.
func (p bulkPart) store(tiles string, first int, columns ...Vec) {
	at := slotIn(p.columns.Field(tiles), p.first)
	for i, v := range columns {
		column(at, first+i).Store(v.Permute(p.spread))
	}
}

func setPositions(p bulkPart) {
	p.mark(0, Word(kernel.Moved))
	p.store("Local", colTX, p.records.LoadColumns()...)
}

func setPoseColumns(first int) func(bulkPart) {
	return func(p bulkPart) {
		p.stopUnlessAll(kernel.Posed)
		p.mark(0, Word(kernel.Moved|kernel.Turned))
		p.store("Poses", first, p.records.LoadColumns()...)
	}
}

func setLocals(p bulkPart) {
	p.mark(kernel.Posed|kernel.Pivoted, Word(kernel.Moved|kernel.Turned))
	p.store("Local", colA, p.records.LoadColumns()...)
}

func setPoses(p bulkPart) {
	var pose affine.Pose
	columns := p.records.LoadColumns()
	from := func(offset uintptr) []Vec { return columns[offset/4:] }
	pivot := from(unsafe.Offsetof(pose.Pivot))[:2]
	without := pivot[0].Or(pivot[1]).Permute(p.spread).EqualInt(Word(0))
	some := p.taken.AndNot(without.Bits()).NotZero()
	If(some, func() { p.stop.JumpIf(p.columns.Field("Pivots").Len().IsZero()) })
	p.mark(kernel.Pivoted, Word(kernel.Pivoted).AndNot(without).Or(Word(kernel.Moved|kernel.Turned|kernel.Posed)))
	If(some, func() { p.store("Pivots", colX, pivot...) })
	p.store("Local", colTX, from(unsafe.Offsetof(pose.Position))[:2]...)
	scale := from(unsafe.Offsetof(pose.Scale))
	p.store("Poses", colRotation, from(unsafe.Offsetof(pose.Rotation))[0], scale[0], scale[1], from(unsafe.Offsetof(pose.Skew))[0])
}

// getWorlds writes eight records, of which those past the part's nodes mean nothing.
func getWorlds(p bulkPart) {
	world, lanes := loader(slotIn(p.columns.Field("World"), p.first)), Compressing(p.taken)
	var columns []Vec
	for number := range matrixColumns {
		columns = append(columns, world(number).Permute(lanes))
	}
	p.records.StoreColumns(columns...)
}

// listWorlds stores the worlds of one part after another, while there is room for eight. It
// returns their number, and the next slot.
func listWorlds() {
	c := Pointer[kernel.Columns]("c")
	first, room := Slice[affine.Matrix]("worlds")
	at, done := NewVar(Integer("at")), NewVar(Int{})
	While(func() Cond { return done.Get().Add(Const(Lanes)).Greater(room).Not() }, func() {
		taken := takenIn(c, at.Get())
		getWorlds(bulkPart{columns: c, records: first.Add(done.Get()).Held(), first: at.Get(), taken: taken})
		done.Set(done.Get().Add(taken.OnesCount()))
		at.Set(at.Get().Add(Const(Lanes)))
	})
	Return(done.Get(), at.Get())
}
